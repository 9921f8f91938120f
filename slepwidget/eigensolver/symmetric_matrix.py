"""The matrix that the eigensolver takes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from slepwidget.arrays import Floats, Ints, batches

# This many entries of a vector fit in one core's cache.
_CACHED_ENTRIES = 65_536
# A vector shorter than this many times that fits in the cache that the cores share.
_FEWEST_BLOCKS = 6


@dataclass(frozen=True)
class SymmetricMatrix:
    """The sparse matrix `entries`, plus c·vvᵀ for each pair (c, v) in `rank_ones`.

    `null_vector` is given if the matrix is positive semidefinite and this unit vector spans its
    null space, as for a connected graph's Laplacian.
    """

    entries: sparse.csr_array
    rank_ones: tuple[tuple[float, Floats], ...] = ()
    null_vector: Floats | None = None

    def __len__(self) -> int:
        return int(self.entries.shape[0])

    def __matmul__(self, columns: Floats) -> Floats:
        product = (self._cache_blocked if columns.ndim == 1 else self.entries) @ columns
        for factor, vector in self.rank_ones:
            product += np.multiply.outer(vector, factor * (vector @ columns))
        return np.asarray(product)

    @cached_property
    def _cache_blocked(self) -> sparse.csr_array | sparse.coo_array:
        return cache_blocked(self.entries)

    def dense(self) -> Floats:
        array = self.entries.toarray()
        for factor, vector in self.rank_ones:
            array += np.outer(factor * vector, vector)
        return np.asarray(array)

    def submatrix(self, indices: Ints) -> SymmetricMatrix:
        """The rows and columns at `indices`, in that order."""
        rank_ones = tuple((factor, vector[indices]) for factor, vector in self.rank_ones)
        return SymmetricMatrix(self.entries[indices][:, indices].sorted_indices(), rank_ones)


def deflated(vector: Floats, rows: Floats) -> Floats:
    """`vector` without its components along the orthonormal `rows`."""
    return vector - (rows @ vector) @ rows


def cache_blocked(entries: sparse.csr_array) -> sparse.csr_array | sparse.coo_array:
    """The same matrix, stored in the order that makes a product with a vector quickest.

    If a huge matrix has entries far from its diagonal, nearly every read of the vector misses the
    cache. Storing each block of rows by column makes the reads sequential, and keeps the writes
    within a range that the cache holds.
    """
    order = entries.shape[0]
    if order < _FEWEST_BLOCKS * _CACHED_ENTRIES:
        return entries
    sample = np.arange(0, entries.nnz, entries.nnz // 1000 + 1)
    rows = np.searchsorted(entries.indptr, sample, side="right") - 1
    distance_from_diagonal = np.median(np.abs(entries.indices[sample] - rows))
    if distance_from_diagonal < _CACHED_ENTRIES / 4:
        return entries
    blocks = [entries[some].tocsc().tocoo() for some in batches(order, _CACHED_ENTRIES)]
    return sparse.vstack(blocks, format="coo")
