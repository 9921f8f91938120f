"""The choices that make eigenvectors repeatable: a basis for each tie, and a sign for each vector.

The browser's solver follows the same two rules, with the same thresholds.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NEGLIGIBLE_RESIDUAL = 1e-6
_BALANCED_CUBES = 1e-5
_PROMINENT = 0.3
_ROWS_AT_ONCE = 128


def settle_by_node_order(rows: Floats, mixing: Floats | None = None) -> Floats:
    """The m × m rotation that gives a tied subspace its one agreed basis.

    `rows` is N × W with orthonormal columns, and the W × m `mixing` picks the subspace (None is
    all of it). The columns of `rows @ mixing @ rotation` are Gram–Schmidt on the projections of
    e₁, e₂, … onto the subspace, skipping residuals below 1e-6. Only the rows needed are read.

    >>> settle_by_node_order(np.array([[0.0, -1.0], [1.0, 0.0]])) + 0.0
    array([[ 0.,  1.],
           [-1.,  0.]])
    """
    size = rows.shape[1] if mixing is None else mixing.shape[1]
    found = np.empty((size, size))
    count = 0
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        if count == size:
            break
        block = rows[start : start + _ROWS_AT_ONCE]
        block = np.array(block, dtype=np.float64) if mixing is None else block @ mixing
        block = block[_squares(block) >= _NEGLIGIBLE_RESIDUAL**2]
        earlier = found[:count]
        for _ in range(2):
            block -= (block @ earlier.T) @ earlier
        fresh = _gram_schmidt(block, size - count)
        if len(fresh):
            # Dividing by a small residual magnified the rounding errors, so remove them again.
            fresh -= (fresh @ earlier.T) @ earlier
            found[count : count + len(fresh)] = fresh
            count += len(fresh)
    return found.T


def signs(vectors: Floats) -> Floats:
    """The factor, +1 or −1, that gives each column its agreed sign.

    The sum of cubes is positive. Where it is within 1e-5 of zero, the first entry above 0.3 of the
    largest is.

    >>> signs(np.array([[0.6, -0.7], [-0.8, 0.7]]))
    array([-1., -1.])
    """
    deciders = np.einsum("ij,ij,ij->j", vectors, vectors, vectors)
    balanced = np.flatnonzero(np.abs(deciders) <= _BALANCED_CUBES)
    step = max(1, 2**20 // max(1, len(vectors)))
    for start in range(0, len(balanced), step):
        columns = balanced[start : start + step]
        sizes = np.abs(vectors[:, columns])
        first = np.argmax(sizes > _PROMINENT * sizes.max(axis=0), axis=0)
        deciders[columns] = vectors[first, columns]
    return np.where(deciders < 0, -1.0, 1.0)


def _squares(block: Floats) -> Floats:
    return np.einsum("ij,ij->i", block, block)


def _gram_schmidt(block: Floats, most: int) -> Floats:
    """Up to `most` orthonormal rows from those of `block`, in order."""
    fresh = np.empty((min(most, len(block)), block.shape[1]))
    count = 0
    while count < len(fresh):
        usable = np.flatnonzero(_squares(block) >= _NEGLIGIBLE_RESIDUAL**2)
        if not len(usable):
            break
        row, block = block[usable[0]], block[usable[1:]]
        row = row - (fresh[:count] @ row) @ fresh[:count]
        fresh[count] = row / np.linalg.norm(row)
        block -= np.outer(block @ fresh[count], fresh[count])
        count += 1
    return fresh[:count]
