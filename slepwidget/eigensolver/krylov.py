"""The Ritz pairs of a block Krylov space that is grown from given vectors.

They need not converge to eigenpairs. They approximate the part of each eigenspace that the given
vectors touch.
"""

import math
from collections.abc import Callable

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.filters import ChebyshevFilter
from slepwidget.eigensolver.lanczos import project_out
from slepwidget.eigensolver.workers import Workers

# A direction is dropped if orthogonalisation leaves less than this share of its length.
_DEPENDENT = 1e-6
# The same for a second orthogonalisation, where a direction that shrinks so much is rounding error.
_DEPENDENT_IN_SECOND_PASS = 0.1


class BlockKrylov:
    """Block Lanczos on a filter, with full reorthogonalisation, from the rows of `start`.

    A block shrinks when its vectors become dependent, as they do in small or symmetric matrices.
    After `grow_to`, `values` are the ascending Ritz values, as eigenvalues of the filter's matrix.
    Those above `cutoff` are left out, since the polynomial cannot be inverted there.
    """

    def __init__(self, filter_: ChebyshevFilter, start: Floats, workers: Workers) -> None:
        self.cutoff = math.inf if filter_.degree == 1 else filter_.cutoff
        self._filter, self._workers, self.degree = filter_, workers, filter_.degree
        self._block = _orthonormal(start, _DEPENDENT * np.linalg.norm(start, axis=1).max())
        # The Lanczos vectors as rows, and the filter in that basis.
        self._basis, self._projected = np.empty((0, start.shape[1])), np.empty((0, 0))
        self.steps = self._last_block_start = 0

    @property
    def is_invariant(self) -> bool:
        """Whether the space has stopped growing, so that the Ritz pairs are exact."""
        return not len(self._block)

    def grow_to(self, steps: int, report: Callable[[float], None]) -> None:
        """Go on until `steps` steps are taken in all."""
        size, block, previous = len(self._basis), self._block, self._last_block_start
        added = (steps - self.steps) * len(block)
        basis = np.empty((size + added, block.shape[1]))
        basis[:size] = self._basis
        self._basis, projected = basis, np.pad(self._projected, (0, added))
        for step in range(self.steps, steps):
            if not len(block):
                break
            end = size + len(block)
            basis[size:end] = block
            image = self._filtered(block)
            coupling = projected[size:end, previous:end] = image @ basis[previous:end].T
            image = image - coupling @ basis[previous:end]
            block = _orthonormal(image, _DEPENDENT * max(1.0, np.abs(coupling).max()))
            project_out(basis[:end], block, self._workers)
            block = _orthonormal(block, _DEPENDENT_IN_SECOND_PASS)
            previous, size = size, end
            report(step / steps)
        self._basis, self._projected = basis[:size], projected[:size, :size]
        self.steps, self._block, self._last_block_start = steps, block, previous

        gains, ritz = np.linalg.eigh(self._projected, UPLO="L")
        kept = np.flatnonzero((gains > 1) | (self.degree == 1))[::-1]
        self.values, self._ritz = self._filter.values_at(gains[kept]), ritz[:, kept]

    def _filtered(self, block: Floats) -> Floats:
        """The filter times each row, with half of the rows in each of two threads."""
        halves = [np.ascontiguousarray(half.T) for half in np.array_split(block, 2) if len(half)]
        return np.vstack([image.T for image in self._workers.map(self._filter, halves)])

    def vectors(self, mixing: Floats) -> Floats:
        """Combinations of the first Ritz vectors, as rows. Each column of `mixing` gives one."""
        return (self._ritz[:, : len(mixing)] @ mixing).T @ self._basis

    def entries(self, indices: Ints, count: int) -> Floats:
        """The entries at `indices` of the first `count` Ritz vectors, with a column for each."""
        return self._basis[:, indices].T @ self._ritz[:, :count]


def _orthonormal(rows: Floats, least: float) -> Floats:
    """Orthonormal rows that span the directions of `rows` with a singular value above `least`."""
    squares, directions = np.linalg.eigh(rows @ rows.T)
    kept = squares > least**2
    rows = (directions[:, kept] / np.sqrt(squares[kept])).T @ rows
    if kept.any() and squares[kept][0] < 1e-2 * squares[-1]:
        # Squaring the singular values lost digits, which a second pass restores.
        return _orthonormal(rows, _DEPENDENT_IN_SECOND_PASS)
    return rows
