"""The parts of one graph made from those of another."""

from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph.alignment import marked
from slepwidget.graph.assembly import NodeData, Parts, with_table
from slepwidget.tables.labels import label_index, require_distinct
from slepwidget.tables.options import Options
from slepwidget.wording import count, quote


def checked(parts: Parts) -> Parts:
    """A private copy of parts that are said to obey the rule, after checks in linear time."""
    adjacency = _canonical(parts.adjacency, np.float64)
    size = len(parts.nodes)
    if adjacency.shape != (size, size):
        raise InputError(f"The matrix has the shape {adjacency.shape} for {count(size, 'node')}.")
    if not (np.isfinite(adjacency.data) & (adjacency.data > 0)).all():
        raise InputError("The weights must be finite and positive. sw.Graph(matrix) says more.")
    if adjacency.diagonal().any() or (adjacency - adjacency.T).count_nonzero():
        raise InputError(
            "The matrix must be symmetric with a zero diagonal. sw.Graph(matrix) makes it so."
        )
    signs = None if parts.signs is None else _canonical(parts.signs, np.int8)
    if signs is not None and not (
        np.array_equal(signs.indptr, adjacency.indptr)
        and np.array_equal(signs.indices, adjacency.indices)
        and (np.abs(signs.data) == 1).all()
    ):
        raise InputError("The signs must be +1 or −1 on exactly the matrix's entries.")
    nodes = pd.DataFrame(parts.nodes).set_axis(marked(label_index(parts.nodes.index))).copy()
    require_distinct(nodes.index, "The node table")
    return parts._replace(adjacency=adjacency, nodes=nodes, signs=signs)


def _canonical(
    matrix: sparse.csr_array, dtype: type[np.float64] | type[np.int8]
) -> sparse.csr_array:
    own = sparse.csr_array(matrix).astype(dtype, copy=True)
    try:
        own.check_format(full_check=True)
    except ValueError as error:
        raise InputError(f"The sparse matrix is damaged: {error}.") from None
    own.sum_duplicates()
    own.eliminate_zeros()
    return own


def with_nodes(parts: Parts, table: NodeData, options: Options) -> Parts:
    """Join a table. The node table is then no longer a public data set's own."""
    nodes, notes = with_table(parts.nodes, table, options)
    origin = replace(parts.origin, public=False)
    return parts._replace(nodes=nodes, notes=(*parts.notes, *notes), origin=origin)


def restricted(parts: Parts, kept: np.ndarray, what: str) -> Parts:
    """Only the nodes in the mask `kept`."""
    if kept.all():
        return parts
    if not kept.any():
        raise InputError("The selection is empty, and a subgraph needs at least one node.")
    note = f"Kept {what}: {int(kept.sum()):,} of {count(len(kept), 'node')}."
    return parts._replace(
        adjacency=parts.adjacency[kept][:, kept],
        signs=None if parts.signs is None else _if_negative(parts.signs[kept][:, kept]),
        nodes=parts.nodes[kept],
        notes=(*parts.notes, note),
    )


def _if_negative(signs: sparse.csr_array) -> sparse.csr_array | None:
    return signs if (signs.data < 0).any() else None


def _with_entries(parts: Parts, kept: np.ndarray, note: str) -> Parts:
    def keep(matrix: sparse.csr_array) -> sparse.csr_array:
        fewer = matrix.copy()
        fewer.data[~kept] = 0
        fewer.eliminate_zeros()
        return fewer

    signs = None if parts.signs is None else _if_negative(keep(parts.signs))
    return parts._replace(adjacency=keep(parts.adjacency), signs=signs, notes=(*parts.notes, note))


def positive_only(parts: Parts) -> Parts:
    """Without the edges whose sign is negative."""
    if parts.signs is None:
        return parts
    kept = parts.signs.data > 0
    return _with_entries(parts, kept, f"Dropped {count((~kept).sum() // 2, 'negative weight')}.")


def thresholded(parts: Parts, weight: float | None, density: float | None) -> Parts:
    """Only the edges of at least `weight`, or the strongest `density` of all pairs."""
    if (weight is None) == (density is None):
        raise InputError("Give one of weight= (the least to keep) and density= (a share of pairs).")
    weights, size = parts.adjacency.data, len(parts.nodes)
    pairs = size * (size - 1) // 2
    if density is not None:
        if not isinstance(density, Real) or not 0 < float(density) <= 1:
            raise InputError(
                f"density= is a share of all pairs of nodes, above 0 and at most 1 (0.1 for 10%), "
                f"not {quote(density)}."
            )
        entries = min(2 * max(round(float(density) * pairs), 1), len(weights))
        weight = np.partition(weights, -entries)[-entries] if entries else 0.0
    elif not isinstance(weight, Real) or np.isnan(float(weight)):
        raise InputError(f"weight= is the least weight to keep, a number, not {quote(weight)}.")
    kept = weights >= weight
    if not kept.any():
        raise InputError(
            f"No edge has a weight of {float(weight):g} or more: the largest is "
            f"{weights.max(initial=0):g}. Choose a lower threshold."
        )
    edges = int(kept.sum()) // 2
    note = (
        f"Kept {edges:,} of {count(len(weights) // 2, 'edge')}: those of weight "
        f"{float(weight):.6g} or more (density {edges / pairs:.3g})."
    )
    return _with_entries(parts, kept, note)


def binary(parts: Parts) -> Parts:
    """Every weight set to 1."""
    if (parts.adjacency.data == 1).all():
        return parts
    return parts._replace(
        adjacency=parts.adjacency.sign(),
        notes=(*parts.notes, "Set every weight to 1."),
        origin=replace(parts.origin, weight=None),
    )
