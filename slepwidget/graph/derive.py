"""The parts of one graph made from those of another, such as a subgraph or a checked copy."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.checks import one_of, real_number
from slepwidget.errors import InputError
from slepwidget.graph.alignment import with_index_name
from slepwidget.graph.assembly import GraphParts, NodeData, joined
from slepwidget.graph.layer_table import LayerTable
from slepwidget.graph.rule import negative_note
from slepwidget.tables.labels import label_index, require_distinct
from slepwidget.tables.options import Negative, Options
from slepwidget.wording import count, quote_some


def checked(parts: GraphParts) -> GraphParts:
    """A private copy of parts that should obey the adjacency rule. The checks take linear time."""
    adjacency = _canonical_copy(parts.adjacency, np.float64)
    size = len(parts.nodes)
    if adjacency.shape != (size, size):
        raise InputError(f"The matrix has the shape {adjacency.shape} for {count(size, 'node')}.")
    if not (np.isfinite(adjacency.data) & (adjacency.data > 0)).all():
        raise InputError("The weights must be finite and positive. sw.Graph(matrix) says more.")
    if adjacency.diagonal().any() or (adjacency - adjacency.T).count_nonzero():
        raise InputError(
            "The matrix must be symmetric with a zero diagonal. sw.Graph(matrix) makes it so."
        )
    signs = None if parts.signs is None else _canonical_copy(parts.signs, np.int8)
    if signs is not None and not (
        np.array_equal(signs.indptr, adjacency.indptr)
        and np.array_equal(signs.indices, adjacency.indices)
        and (np.abs(signs.data) == 1).all()
    ):
        raise InputError("The signs must be +1 or −1 on exactly the matrix's entries.")
    if parts.layers is not None:
        _require_sum(parts.layers, adjacency)
    labels = with_index_name(label_index(parts.nodes.index))
    require_distinct(labels, "The node table")
    nodes = pd.DataFrame(parts.nodes).set_axis(labels).copy()
    return parts._replace(adjacency=adjacency, nodes=nodes, signs=signs)


def _require_sum(layers: LayerTable, adjacency: sparse.csr_array) -> None:
    size, heaviest = adjacency.shape[0], np.abs(layers.weights).max(initial=0)
    fits = (
        len({*layers.names}) == len(layers.names)
        and all(isinstance(name, str) for name in layers.names)
        and (np.diff(layers.layer, prepend=0, append=len(layers.names) - 1) >= 0).all()
        and len(layers.layer) == len(layers.weights)
        and (layers.rows < layers.columns).all()
    )
    if not fits or not np.allclose((layers.summed(size)[0] - adjacency).data / heaviest, 0):
        raise InputError("The layers must have distinct names, and add up to the matrix.")


def _canonical_copy(matrix: sparse.csr_array, dtype: type[np.number]) -> sparse.csr_array:
    """A copy with sorted entries, none of them repeated or zero."""
    own = sparse.csr_array(matrix).astype(dtype, copy=True)
    try:
        own.check_format(full_check=True)
    except ValueError as error:
        raise InputError(f"The sparse matrix is damaged: {error}.") from None
    own.sum_duplicates()
    own.eliminate_zeros()
    return own


def with_nodes(parts: GraphParts, table: NodeData, options: Options) -> GraphParts:
    """Join a table. It may hold private data, so the graph is no longer `public`."""
    nodes, notes = joined(parts.nodes, table, options)
    origin = replace(parts.origin, public=False)
    return parts._replace(nodes=nodes, notes=(*parts.notes, *notes), origin=origin)


def restricted(parts: GraphParts, kept: np.ndarray, what: str) -> GraphParts:
    """Only the nodes in the mask `kept`, which the note calls `what`."""
    if kept.all():
        return parts
    if not kept.any():
        raise InputError("The selection is empty, and a subgraph needs at least one node.")
    note = f"Kept {what}: {int(kept.sum()):,} of {count(len(kept), 'node')}."
    return parts._replace(
        adjacency=parts.adjacency[kept][:, kept],
        signs=None if parts.signs is None else _if_negative(parts.signs[kept][:, kept]),
        nodes=parts.nodes[kept],
        layers=parts.layers and parts.layers.among(kept),
        notes=(*parts.notes, note),
    )


def _summing(parts: GraphParts, layers: LayerTable, note: str) -> GraphParts:
    """The sum of other layers on the same nodes."""
    adjacency, signs = layers.summed(len(parts.nodes))
    return parts._replace(
        adjacency=adjacency, signs=signs, layers=layers, notes=(*parts.notes, note)
    )


def of_layers(parts: GraphParts, layers: LayerTable, positions: Sequence[int]) -> GraphParts:
    """The sum of some of the graph's `layers`, as a graph without layers."""
    names = quote_some((layers.names[at] for at in positions), 12)
    note = f"Kept the layer {names}." if len(positions) == 1 else f"Added up the layers {names}."
    return _summing(parts, layers.only(positions), note)._replace(layers=None)


def _if_negative(signs: sparse.csr_array) -> sparse.csr_array | None:
    """A graph has signs only if one of them is negative."""
    return signs if (signs.data < 0).any() else None


def _with_entries(parts: GraphParts, kept: np.ndarray, note: str) -> GraphParts:
    """Only the matrix's stored entries in the mask `kept`. Each edge has two."""

    def keep(matrix: sparse.csr_array) -> sparse.csr_array:
        fewer = matrix.copy()
        fewer.data[~kept] = 0
        fewer.eliminate_zeros()
        return fewer

    signs = None if parts.signs is None else _if_negative(keep(parts.signs))
    adjacency, layers = keep(parts.adjacency), parts.layers
    if layers is not None and len(layers.rows):
        layers = layers.where(adjacency[layers.rows, layers.columns] > 0)
    return parts._replace(
        adjacency=adjacency, signs=signs, layers=layers, notes=(*parts.notes, note)
    )


def with_negative(parts: GraphParts, negative: Negative | None) -> GraphParts:
    """With another choice for the negative edges."""
    if parts.layers is not None:
        kept = parts.layers.weights > 0
        number = int((~kept).sum())
    else:
        kept = np.ones(0, bool) if parts.signs is None else parts.signs.data > 0
        number = int((~kept).sum()) // 2
    if not number or negative in (None, "repel" if parts.repels else "absolute"):
        return parts
    note = negative_note(negative, number)
    if negative == "drop" and parts.layers is not None:
        return _summing(parts, parts.layers.where(kept), note)
    if negative == "drop":
        return _with_entries(parts, kept, note)
    return parts._replace(repels=negative == "repel", notes=(*parts.notes, note))


def thresholded(parts: GraphParts, weight: float | None, density: float | None) -> GraphParts:
    """Only the edges of at least `weight`, or the strongest `density` of all pairs."""
    if (weight is None) == (density is None):
        raise InputError("Give one of weight= (the least to keep) and density= (a share of pairs).")
    weights, size = parts.adjacency.data, len(parts.nodes)
    pairs = size * (size - 1) // 2
    if density is not None:
        share = real_number(density, "density (0.1 for 10% of all pairs of nodes)", above=0, most=1)
        wanted = max(round(share * pairs), 1)
        entries = min(2 * wanted, len(weights))
        weight = np.partition(weights, -entries)[-entries] if entries else 0.0
    if not (isinstance(weight, float) and weight == -np.inf):  # −∞ is allowed, and keeps all
        weight = real_number(weight, "weight, the least to keep,")
    kept = weights >= weight
    if not kept.any():
        raise InputError(
            f"No edge has a weight of {weight:g} or more: the largest is "
            f"{weights.max(initial=0):g}. Choose a lower threshold."
        )
    edges = int(kept.sum()) // 2
    note = (
        f"Kept {edges:,} of {count(len(weights) // 2, 'edge')}: those of weight "
        f"{weight:.6g} or more (density {edges / pairs:.3g})."
    )
    return _with_entries(parts, kept, note)


def binary(parts: GraphParts) -> GraphParts:
    if (_sizes(parts) == 1).all():
        return parts
    parts = _resized(parts, np.ones_like, "Set every weight to 1")
    return parts._replace(origin=replace(parts.origin, weight=None))


def reweighted(parts: GraphParts, scale: str) -> GraphParts:
    scale = one_of(scale, "scale", ("log", "sqrt"))
    if not parts.adjacency.nnz:
        return parts
    if scale == "sqrt":
        return _resized(parts, np.sqrt, "Replaced each weight w by √w")
    median = np.median(_sizes(parts))
    change = f"Replaced each weight w by log₂(1 + w / {median:.6g})"
    return _resized(parts, lambda sizes: np.log1p(sizes / median) / np.log(2), change)


def _sizes(parts: GraphParts) -> np.ndarray:
    """The weights without their signs: those in the layers, if there are layers."""
    return parts.adjacency.data if parts.layers is None else np.abs(parts.layers.weights)


def _resized(
    parts: GraphParts, resize: Callable[[np.ndarray], np.ndarray], change: str
) -> GraphParts:
    """Each weight resized. With layers that is each layer's, and the graph stays their sum."""
    sizes = resize(_sizes(parts))
    if parts.layers is not None:
        layers = parts.layers._replace(weights=np.copysign(sizes, parts.layers.weights))
        return _summing(parts, layers, f"{change} in each layer, and added up the layers again.")
    adjacency = parts.adjacency.copy()
    adjacency.data = sizes
    return parts._replace(adjacency=adjacency, notes=(*parts.notes, f"{change}."))
