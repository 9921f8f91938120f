"""The choices that make eigenvectors repeatable: a basis for each tie, and a sign for each vector.

The browser's solver follows the same two rules, with the same thresholds.
"""

import numpy as np

from slepwidget.arrays import Floats, batches
from slepwidget.eigensolver.symmetric_matrix import deflated

_NEGLIGIBLE_RESIDUAL = 1e-6
# A row is orthogonalised again if its cosine with earlier rows is above this.
_LOST_ORTHOGONALITY = 2e-15
_NEGLIGIBLE_CUBE_SUM = 1e-5
_LARGE_ENTRY = 0.3
_ROWS_AT_ONCE = 128
_ENTRIES_AT_ONCE = 2**20


def settle_by_node_order(rows: Floats, mixing: Floats | None = None) -> Floats:
    """The m × m rotation that gives a tied subspace its canonical basis.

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
    for some in batches(len(rows), _ROWS_AT_ONCE):
        if count == size:
            break
        block = rows[some]
        block = np.array(block, dtype=np.float64) if mixing is None else block @ mixing
        block = block[_squared_norms(block) >= _NEGLIGIBLE_RESIDUAL**2]
        earlier = found[:count]
        for _ in range(2):
            block -= (block @ earlier.T) @ earlier
        count = _gram_schmidt(block, found, count)
    return found.T


def signs(vectors: Floats) -> Floats:
    """The factor, +1 or −1, that gives each column its canonical sign.

    It makes the sum of the cubed entries positive. Where that sum is within 1e-5 of zero, it makes
    positive the first entry whose size is above 0.3 of the largest.

    >>> signs(np.array([[0.6, -0.7], [-0.8, 0.7]]))
    array([-1., -1.])
    """
    cubes = np.einsum("ij,ij,ij->j", vectors, vectors, vectors)
    balanced = np.flatnonzero(np.abs(cubes) <= _NEGLIGIBLE_CUBE_SUM)
    for some in batches(len(balanced), _ENTRIES_AT_ONCE // max(1, len(vectors))):
        columns = balanced[some]
        sizes = np.abs(vectors[:, columns])
        first = np.argmax(sizes > _LARGE_ENTRY * sizes.max(axis=0), axis=0)
        cubes[columns] = vectors[first, columns]
    return np.where(cubes < 0, -1.0, 1.0)


def _squared_norms(block: Floats) -> Floats:
    return np.einsum("ij,ij->i", block, block)


def _gram_schmidt(block: Floats, found: Floats, first: int) -> int:
    """Fill `found[first:]` from the rows of `block`, which are orthogonal to `found[:first]`.

    It returns how many rows are filled.
    """
    earlier, count = found[:first], first
    # The sines stand in for random coefficients.
    earlier_mix = np.sin(np.arange(1, first + 1)) @ earlier
    while count < len(found):
        usable = np.flatnonzero(_squared_norms(block) >= _NEGLIGIBLE_RESIDUAL**2)
        if not len(usable):
            break
        row, block = block[usable[0]], block[usable[1:]]
        # Dividing by a small residual magnifies rounding errors. One product with a mix of the
        # earlier rows tells whether this row must be orthogonalised against them again.
        is_orthogonal = abs(row @ earlier_mix) <= _LOST_ORTHOGONALITY * np.linalg.norm(row)
        row = deflated(row, found[first if is_orthogonal else 0 : count])
        found[count] = row / np.linalg.norm(row)
        block -= np.outer(block @ found[count], found[count])
        count += 1
    return count
