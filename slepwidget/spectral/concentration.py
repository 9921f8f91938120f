"""The concentration matrix C = UᵀSU, and its eigenvalues at every bandwidth."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats, batches
from slepwidget.progress import progress
from slepwidget.spectral.bandwidth import checked_bandwidth
from slepwidget.spectral.basis import Basis, cut_for

_ROWS_AT_ONCE = 2048
# From this many columns for each selected row, the rows' SVD is quicker than the eigenvectors of C.
_COLUMNS_PER_ROW = 2
# Below this many selected entries of U, C is built anew: that is quick, and exactly repeatable.
_FEWEST_ENTRIES_TO_CACHE = 1e6
# Each update adds about one rounding error; this many stay far below `EQUAL_CONCENTRATION`.
_UPDATES_BEFORE_REBUILD = 64


class _CachedGram(NamedTuple):
    """The `_gram` of `weights`, which may be a selection's complement, after some `updates`."""

    weights: Floats
    is_complement: bool
    gram: Floats
    updates: int


_latest: WeakKeyDictionary[Basis, _CachedGram] = WeakKeyDictionary()


def concentration_matrix(basis: Basis, weights: Floats, size: int, cache: bool = True) -> Floats:
    """C for the first `size` vectors of the basis.

    On a large graph, C for the whole basis is cached for the latest selection. Another bandwidth
    takes its leading block, and another selection updates it by the rows that changed.
    """
    side, is_complement = _smaller_side(weights[basis.rows])
    if not cache or np.count_nonzero(side) * size < _FEWEST_ENTRIES_TO_CACHE:
        gram = _gram(basis.row_vectors[:, :size], side)
    else:
        gram = _cached_gram(basis, side, is_complement)[:size, :size]
    return np.eye(size) - gram if is_complement else gram.copy()


def few_rows(basis: Basis, weights: Floats, size: int) -> Floats | None:
    """The m selected rows R of S^½U, if they are few enough to be quicker than C = RᵀR.

    C then has the m eigenvalues of RRᵀ, and zeros.
    """
    rows = np.flatnonzero(weights := weights[basis.rows])
    if _COLUMNS_PER_ROW * len(rows) > size:
        return None
    return basis.row_vectors[rows, :size] * np.sqrt(weights[rows])[:, None]


def concentrations(basis: Basis, weights: Floats, size: int) -> Floats:
    """The eigenvalues of C, largest first. It leaves the cache to the selection on screen."""
    rows = few_rows(basis, weights, size)
    matrix = concentration_matrix(basis, weights, size, False) if rows is None else rows @ rows.T
    return _eigenvalues(matrix, size)


def _eigenvalues(matrix: Floats, size: int) -> Floats:
    """The largest `size`, with zeros after the last."""
    values = np.clip(np.linalg.eigvalsh(matrix)[::-1][:size], 0.0, 1.0)
    return np.pad(values, (0, size - len(values)))


def concentration_table(basis: Basis, weights: Floats, up_to: int | None = None) -> pd.DataFrame:
    """The concentrations μ by rank k (rows, from 1) and bandwidth W (columns, from 1).

    This is Figs. 4 A and 6 of Van De Ville 2016. A cell with k > W is NaN. A bandwidth inside a tie
    repeats the column at the tie's end. `up_to` rounds up likewise, and defaults to the widest W.
    A focused basis gives a column for each of its cuts only.

    >>> import slepwidget as sw
    >>> basis = sw.eigenbasis(sw.datasets.depression())
    >>> group = basis.slepians(range(1, 9)).weights
    >>> concentration_table(basis, group, up_to=10).shape
    (10, 10)
    """
    if up_to is not None:
        basis = basis.covering(checked_bandwidth(up_to, len(weights)))
    size, last = cut_for(basis, up_to or int(basis.bandwidths[-1]))
    rows = few_rows(basis, weights, size)
    matrix = concentration_matrix(basis, weights, size) if rows is None else rows
    ends = basis.tie_ends[basis.tie_ends <= size]
    table = np.full((size, len(ends)), np.nan)
    with progress("Concentration map") as report:
        for column, end in enumerate(ends):
            block = matrix[:end, :end] if rows is None else rows[:, :end] @ rows[:, :end].T
            table[:end, column] = _eigenvalues(block, end)
            report((end / size) ** 4)  # The sum of the cubic costs so far.
    columns = pd.Index(basis.bandwidths[: len(ends)], name="bandwidth")
    frame = pd.DataFrame(table, index=pd.RangeIndex(1, size + 1, name="k"), columns=columns)
    if basis.exact:
        return frame.reindex(columns=pd.RangeIndex(1, last + 1, name="bandwidth"), method="bfill")
    return frame


def _smaller_side(weights: Floats) -> tuple[Floats, bool]:
    """The weights, or their complement if that has fewer non-zeros: UᵀSU = I − Uᵀ(I − S)U."""
    if np.count_nonzero(weights != 1) < np.count_nonzero(weights != 0):
        return 1 - weights, True
    return weights, False


def _gram(vectors: Floats, weights: Floats) -> Floats:
    """Σ wᵢ uᵢuᵢᵀ over the rows with a positive weight."""
    rows = np.flatnonzero(weights > 0)
    gram = np.zeros((vectors.shape[1],) * 2)
    for batch in batches(len(rows), _ROWS_AT_ONCE):
        some = rows[batch]
        block = np.asarray(vectors[some], dtype=np.float64)
        block *= np.sqrt(weights[some])[:, None]
        gram += block.T @ block
    return gram


def _cached_gram(basis: Basis, weights: Floats, is_complement: bool) -> Floats:
    cached = _latest.get(basis)
    if cached is not None and cached.is_complement == is_complement:
        change = weights - cached.weights
        if not change.any():
            return cached.gram
        is_quicker = np.count_nonzero(change) < np.count_nonzero(weights)
        if is_quicker and cached.updates < _UPDATES_BEFORE_REBUILD:
            gained, lost = _gram(basis.row_vectors, change), _gram(basis.row_vectors, -change)
            gram = cached.gram + (gained - lost)
            _latest[basis] = _CachedGram(weights.copy(), is_complement, gram, cached.updates + 1)
            return gram
    gram = _gram(basis.row_vectors, weights)
    _latest[basis] = _CachedGram(weights.copy(), is_complement, gram, 0)
    return gram
