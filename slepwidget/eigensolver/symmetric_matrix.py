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
    """The sparse matrix `entries`, plus the outer product of `rank_one` with itself.

    `null_vector` is given if the matrix is positive semidefinite and this unit vector spans its
    null space, as for a connected graph's Laplacian.
    """

    entries: sparse.csr_array
    rank_one: Floats | None = None
    null_vector: Floats | None = None

    def __len__(self) -> int:
        return int(self.entries.shape[0])

    def __matmul__(self, columns: Floats) -> Floats:
        product = (self._cache_blocked if columns.ndim == 1 else self.entries) @ columns
        if self.rank_one is not None:
            product += np.multiply.outer(self.rank_one, self.rank_one @ columns)
        return np.asarray(product)

    @cached_property
    def _cache_blocked(self) -> sparse.csr_array | sparse.coo_array:
        return cache_blocked(self.entries)

    def dense(self) -> Floats:
        array = self.entries.toarray()
        if self.rank_one is not None:
            array += np.outer(self.rank_one, self.rank_one)
        return np.asarray(array)

    def submatrix(self, indices: Ints) -> SymmetricMatrix:
        """The rows and columns at `indices`, in that order."""
        rank_one = None if self.rank_one is None else self.rank_one[indices]
        return SymmetricMatrix(self.entries[indices][:, indices].sorted_indices(), rank_one)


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
