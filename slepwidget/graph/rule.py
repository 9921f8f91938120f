"""The adjacency rule: the one way in which edges from any source become a matrix."""

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Negative
from slepwidget.wording import count, quote

# Mirrored entries this close, relative to their size, differ only by single-precision rounding.
_ROUNDING = 1e-6


def apply_rule(
    edges: Edges, labels: pd.Index, negative: Negative | None
) -> tuple[sparse.csr_array, sparse.csr_array | None, list[str]]:
    """The adjacency matrix, its signs if any are negative, and a note for each change."""
    notes: list[str] = []
    matrix, mirrored = _summed(edges, len(labels), notes)
    _require_finite(matrix, labels)
    one_way = not mirrored and not _is_symmetric(matrix)
    signed = None
    if (matrix.data < 0).any():
        signed = _combined(matrix, one_way)
        matrix = _without_negatives(matrix, labels, negative, one_way, notes)
    adjacency = matrix if mirrored else _combined(matrix, one_way)
    if one_way:
        both = matrix.nnz - adjacency.nnz // 2
        notes.append(
            f"Made symmetric: the two directions were added for {count(both, 'pair')} of nodes."
            if both
            else "Made symmetric: each edge was given in one direction and holds in both."
        )
    if not adjacency.nnz:
        raise InputError(
            " ".join(["The graph has no edges.", *notes])
            + " It needs at least one weight above zero between two different nodes."
        )
    with np.errstate(over="ignore"):
        if not np.isfinite(adjacency.data.sum()):
            raise InputError("The weights are too large to add up. Divide them by a constant.")
    signs = _signs(adjacency, signed) if signed is not None and negative == "absolute" else None
    return adjacency, signs, notes


def _summed(edges: Edges, size: int, notes: list[str]) -> tuple[sparse.csr_array, bool]:
    """M without loops or missing weights, and whether it is symmetric by construction."""
    index_type = np.int32 if size < 2**31 else np.int64
    rows = edges.rows.astype(index_type, copy=False)
    columns = edges.columns.astype(index_type, copy=False)
    weights = np.ones(len(rows)) if edges.weights is None else edges.weights
    loops, missing, zero = rows == columns, np.isnan(weights), weights == 0
    if number := int((loops & ~missing & ~zero).sum()):
        notes.append(f"Dropped {count(number, 'self-loop')}.")
    if number := int((zero & ~loops).sum()):
        notes.append(f"Took {count(number, 'weight')} of zero as no edge.")
    kept = ~(loops | missing | zero)
    arcs, lines = kept & edges.directed, kept & np.logical_not(edges.directed)

    shape = (size, size)
    matrix = sparse.csr_array((weights[arcs], (rows[arcs], columns[arcs])), shape=shape)
    distinct = matrix.nnz
    if lines.any():
        ends = np.minimum(rows, columns)[lines], np.maximum(rows, columns)[lines]
        upper = sparse.csr_array((weights[lines], ends), shape=shape)
        distinct += upper.nnz
        matrix = matrix + upper + upper.T
    if repeats := int(kept.sum()) - distinct:
        notes.append(f"Summed {count(repeats, 'repeated edge')}.")
    matrix.eliminate_zeros()
    if (gaps := missing & ~loops).any():
        is_full = (~loops).sum() == size * (size - 1)
        cells = sparse.csr_array((gaps[gaps], (rows[gaps], columns[gaps])), shape=shape)
        matrix = _with_mirrored_gaps(matrix, cells, is_full, notes)
    return matrix, not arcs.any()


def _with_mirrored_gaps(
    matrix: sparse.csr_array, gaps: sparse.csr_array, is_full: bool, notes: list[str]
) -> sparse.csr_array:
    """Fill gaps from their mirror cells if nothing else keeps the matrix from being symmetric."""
    both_ways = gaps.multiply(gaps.T).nnz
    mirrored = matrix.T.multiply(gaps > (matrix != 0))
    # A matrix with no zeros and with pairs that are empty both ways writes its zeros as gaps.
    if mirrored.nnz and not (is_full and both_ways) and _is_symmetric(matrix + mirrored):
        notes.append(f"Filled {count(mirrored.nnz, 'missing weight')} from the other direction.")
        matrix, gaps = matrix + mirrored, gaps.multiply(gaps.T)
    if gaps.nnz:
        notes.append(f"Took {count(gaps.nnz, 'missing weight')} as no edge.")
    return matrix


def _describe_entry(matrix: sparse.csr_array, entry: int, labels: pd.Index) -> str:
    row = int(np.searchsorted(matrix.indptr, entry, side="right")) - 1
    ends = quote(labels[row]), quote(labels[int(matrix.indices[entry])])
    return f"{matrix.data[entry]:g} between {ends[0]} and {ends[1]}"


def _require_finite(matrix: sparse.csr_array, labels: pd.Index) -> None:
    infinite = ~np.isfinite(matrix.data)
    if infinite.any():
        raise InputError(
            f"A weight is infinite: {_describe_entry(matrix, int(infinite.argmax()), labels)}. "
            "Replace it with a finite number, or with 0 for no edge."
        )


def _is_symmetric(matrix: sparse.csr_array) -> bool:
    # An edge list is rarely symmetric, and the sums show that without a transpose.
    sizes = abs(matrix)
    outgoing, incoming = sizes.sum(axis=1), sizes.sum(axis=0)
    if np.abs(outgoing - incoming).max(initial=0) > 0.01 * outgoing.max(initial=0):
        return False
    gaps = abs(matrix - matrix.T)
    if not gaps.nnz:
        return True
    if (matrix.data == np.rint(matrix.data)).all():
        return False  # counts are not rounded
    excess = gaps - _ROUNDING * sizes.maximum(sizes.T)
    return bool(excess.data.max(initial=0) <= _ROUNDING * np.median(sizes.data))


def _combined(matrix: sparse.csr_array, one_way: bool) -> sparse.csr_array:
    """M + Mᵀ, or for a symmetric M its mean with Mᵀ, which removes any rounding."""
    total = matrix + matrix.T
    if not one_way:
        total.data /= 2
    return total


def _without_negatives(
    matrix: sparse.csr_array,
    labels: pd.Index,
    negative: Negative | None,
    one_way: bool,
    notes: list[str],
) -> sparse.csr_array:
    below = int((matrix.data < 0).sum())
    how_many = count(below if one_way else (below + 1) // 2, "negative weight")
    if negative is None:
        lowest = _describe_entry(matrix, int(matrix.data.argmin()), labels)
        raise InputError(
            f"The graph has {how_many}, such as {lowest}.",
            Advice("to use their size and keep their signs", negative="absolute"),
            Advice("to leave them out", negative="drop"),
        )
    if negative == "absolute":
        notes.append(f"Took the absolute value of {how_many}; the signs are kept.")
        return abs(matrix)
    notes.append(f"Dropped {how_many}.")
    positive = matrix.maximum(0)
    positive.eliminate_zeros()
    return positive


def _signs(adjacency: sparse.csr_array, signed: sparse.csr_array) -> sparse.csr_array:
    """±1 on the adjacency's pattern. Two directions that cancel count as positive."""
    return (adjacency.sign() - 2 * (signed < 0)).astype(np.int8)
