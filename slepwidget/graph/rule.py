"""The adjacency rule: the one way in which edges from any source become a matrix.

The edges are summed into a matrix M. The adjacency is M if M is symmetric, and else M + Mᵀ.
Weights are added with their signs, so opposed ones offset each other.
"""

from typing import NoReturn

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Negative
from slepwidget.wording import count, quote

# Mirrored entries this close, relative to their size, differ only by single-precision rounding.
_ROUNDING = 1e-6
# An edge list is rarely symmetric, and so many of its matrix's rows usually show that.
_FIRST_ROWS = 1000


def apply_rule(
    edges: Edges, labels: pd.Index, negative: Negative | None
) -> tuple[sparse.csr_array, sparse.csr_array | None, list[str]]:
    """The adjacency matrix, its signs if any are negative, and a note for each change."""
    notes: list[str] = []
    matrix, is_undirected = _summed(edges, len(labels), notes)
    _require_finite(matrix, labels)
    mirrored = matrix if is_undirected else matrix.T.tocsr()
    is_asymmetric = not is_undirected and not _is_symmetric(matrix, mirrored)
    if entries := int((matrix.data < 0).sum()):
        number = entries if is_asymmetric else (entries + 1) // 2
        if negative is None:
            _refuse_negatives(matrix, number, labels)
        if negative == "drop":
            for each in (matrix, mirrored):
                each.data[each.data < 0] = 0
                each.eliminate_zeros()
        elif is_asymmetric and (opposed := (matrix > 0).multiply(mirrored < 0).nnz):
            notes.append(opposed_note(opposed, "in the two directions"))
        notes.append(negative_note(negative, number))
    adjacency = matrix if is_undirected else matrix + mirrored
    if is_asymmetric:
        both = matrix.nnz - (abs(matrix) + abs(mirrored) if entries else adjacency).nnz // 2
        notes.append(
            f"Made symmetric: the two directions were added for {count(both, 'pair')} of nodes."
            if both
            else "Made symmetric: each edge was given in one direction and holds in both."
        )
    elif not is_undirected:
        adjacency.data /= 2  # the mean of M and Mᵀ, which removes any rounding
    if not adjacency.nnz:
        raise InputError(
            " ".join(["The graph has no edges.", *notes])
            + " It needs at least one weight above zero between two different nodes."
        )
    signs = adjacency.sign().astype(np.int8) if (adjacency.data < 0).any() else None
    np.abs(adjacency.data, out=adjacency.data)
    with np.errstate(over="ignore"):
        if not np.isfinite(adjacency.data.sum()):
            raise InputError("The weights are too large to add up. Divide them by a constant.")
    return adjacency, signs, notes


def _summed(edges: Edges, size: int, notes: list[str]) -> tuple[sparse.csr_array, bool]:
    """M without loops or missing weights, and whether all of its edges are undirected."""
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
    directed, undirected = kept & edges.directed, kept & np.logical_not(edges.directed)

    shape = (size, size)
    matrix = sparse.csr_array((weights[directed], (rows[directed], columns[directed])), shape=shape)
    distinct = matrix.nnz
    if undirected.any():
        ends = np.minimum(rows, columns)[undirected], np.maximum(rows, columns)[undirected]
        upper = sparse.csr_array((weights[undirected], ends), shape=shape)
        distinct += upper.nnz
        matrix = matrix + upper + upper.T
    if repeats := int(kept.sum()) - distinct:
        notes.append(f"Summed {count(repeats, 'repeated edge')}.")
        if (kept & (weights < 0)).any():
            both_ends = np.array([rows, columns], np.int64)
            pairs = [size, 1] @ np.where(directed, both_ends, np.sort(both_ends, axis=0))
            opposed = np.intersect1d(pairs[kept & (weights > 0)], pairs[kept & (weights < 0)])
            if len(opposed):
                notes.append(opposed_note(len(opposed), "of repeated edges"))
    matrix.eliminate_zeros()
    if (gaps := missing & ~loops).any():
        lists_every_pair = (~loops).sum() == size * (size - 1)
        cells = sparse.csr_array((gaps[gaps], (rows[gaps], columns[gaps])), shape=shape)
        matrix = _with_gaps_filled(matrix, cells, lists_every_pair, notes)
    return matrix, not directed.any()


def _with_gaps_filled(
    matrix: sparse.csr_array, gaps: sparse.csr_array, lists_every_pair: bool, notes: list[str]
) -> sparse.csr_array:
    """Take the missing weights, True in `gaps`, from Mᵀ if that makes the matrix symmetric."""
    gaps_both_ways = gaps.multiply(gaps.T)
    # If every pair is listed and some are missing both ways, the source writes zeros as gaps.
    gaps_are_zeros = lists_every_pair and gaps_both_ways.nnz
    filling = matrix.T.multiply(gaps > (matrix != 0))  # Mᵀ where M has a gap and no other weight
    full = matrix + filling
    if filling.nnz and not gaps_are_zeros and _is_symmetric(full, full.T.tocsr()):
        notes.append(f"Filled {count(filling.nnz, 'missing weight')} from the other direction.")
        matrix, gaps = full, gaps_both_ways
    if gaps.nnz:
        notes.append(f"Took {count(gaps.nnz, 'missing weight')} as no edge.")
    return matrix


def _describe_entry(matrix: sparse.csr_array, entry: int, labels: pd.Index) -> str:
    """`matrix.data[entry]` as in "-2 between 'a' and 'b'"."""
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


def _is_symmetric(matrix: sparse.csr_array, mirrored: sparse.csr_array) -> bool:
    """Whether M equals Mᵀ, which is `mirrored`, apart from rounding."""
    largest = max(matrix.data.max(initial=0), -matrix.data.min(initial=0))
    first = matrix[:_FIRST_ROWS] - mirrored[:_FIRST_ROWS]
    if (np.abs(first.data) > 2 * _ROUNDING * largest).any():
        return False
    differences = abs(matrix - mirrored)
    if not differences.nnz:
        return True
    if (matrix.data == np.rint(matrix.data)).all():
        return False  # whole numbers have no rounding error
    # An entry near zero may carry the rounding error of a typical one.
    sizes = abs(matrix)
    excess = differences - _ROUNDING * sizes.maximum(abs(mirrored))
    return bool(excess.data.max(initial=0) <= _ROUNDING * np.median(sizes.data))


def _refuse_negatives(matrix: sparse.csr_array, number: int, labels: pd.Index) -> NoReturn:
    lowest = _describe_entry(matrix, int(matrix.data.argmin()), labels)
    raise InputError(
        f"The graph has {count(number, 'negative weight')}, such as {lowest}.",
        Advice("if they push nodes apart (as enmity does)", negative="repel"),
        Advice("to count them as positive (as for reversed items)", negative="absolute"),
        Advice("to leave them out", negative="drop"),
    )


def negative_note(negative: Negative | None, number: int) -> str:
    how_many = count(number, "negative weight")
    if negative == "absolute":
        return f"Took the absolute value of {how_many}; the signs are kept."
    return f"Dropped {how_many}." if negative == "drop" else f"Took {how_many} to repel."


def opposed_note(number: int, where: str) -> str:
    return f"Opposite signs {where} offset each other for {count(number, 'pair')} of nodes."
