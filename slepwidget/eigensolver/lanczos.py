"""One run of block Lanczos on a filter, orthogonal to the eigenvectors that are already locked."""

from collections.abc import Callable
from operator import isub

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from slepwidget.arrays import Floats, batches
from slepwidget.eigensolver.filters import Filter
from slepwidget.eigensolver.workers import Workers

_EPSILON = float(np.finfo(float).eps)
# A Ritz pair of the filter has converged at this relative residual.
_TOLERANCE = 1e-13
_MOST_RESTARTS = 20
# Orthogonalisation is repeated while a vector keeps less than this share of its length.
_KEPT_LENGTH = 0.3
_MOST_PASSES = 4
# With fewer rows, one matrix product is slower than a matrix–vector product for each.
_FEWEST_ROWS_TOGETHER = 4
_ENTRIES_AT_ONCE = 2**20


def max_basis_size(count: int, block: int = 2) -> int:
    """How many Lanczos vectors a run holds before it restarts. It trades memory for speed."""
    return int(2.4 * count) + 40 + 8 * block + 12 * min(block, 8)


class BlockLanczos:
    """Block Lanczos with full reorthogonalisation and thick restarts, `block` vectors at a time.

    `_basis` holds the Lanczos vectors as rows, and `_projected` the filter in that basis.
    Eigenvalues of the filter are called gains, to tell them from those of the matrix.
    """

    def __init__(
        self,
        filter_: Filter,
        locked: Floats,
        block: int,
        workers: Workers,
        random: np.random.Generator,
    ) -> None:
        self._filter, self._locked, self._block = filter_, locked, block
        self._workers, self._random = workers, random

    def run(
        self, count: int, least_gain: float, report: Callable[[float], None]
    ) -> tuple[Floats, Floats]:
        """The filter's `count` leading eigenvectors, or those above `least_gain` if they are fewer.

        A block of b vectors may find only b members of a tie. So each eigenvector comes with its
        quadrature weight in the random start, and a tie's weights sum to an estimate of its size.
        """
        block, order = self._block, self._locked.shape[1]
        dimension = order - len(self._locked)
        max_size = min(max_basis_size(count, block), dimension - block)
        self._basis = np.empty((max_size + block, order))
        self._projected = np.zeros((max_size + block, max_size + block))
        self._basis[:block] = self._orthonormal(self._random.standard_normal((block, order)), 0)
        start = np.eye(block, max_size + block)  # The starting block, in terms of the basis.
        size = first_coupled = restarts = steps = 0
        next_check = min(count, 8 * block)
        while True:
            self._extend(size, first_coupled)
            first_coupled, size, steps = size, size + block, steps + block
            # The number of steps is unknown, so the progress bar slows down as it nears its end.
            report(steps / np.hypot(steps, max_basis_size(count, block) / 2))
            is_full = size + block > max_size
            if size < next_check and not is_full:
                continue

            gains, ritz, converged = self._ritz_pairs(size)
            weights = np.square(start[:, :size] @ ritz).mean(axis=0) * dimension
            wanted = min(count, int(np.count_nonzero(gains > least_gain)))
            done = int(np.argmin(np.append(converged, False)))  # Up to the first unconverged.
            # A tie far larger than `count` is left to the caller, which can take a larger block.
            in_large_tie = weights[: min(done, wanted)].sum() > 3 * count + 100
            if 0 < wanted <= done or in_large_tie or (is_full and restarts == _MOST_RESTARTS):
                found = np.flatnonzero(converged[:wanted])
                eigenvectors = ritz[:, found].T @ self._basis[:size]
                del self._basis  # The caller needs the memory.
                return eigenvectors, weights[found]
            if is_full:
                kept = min((wanted + size) // 2, size - block)
                start[:, :kept] = start[:, :size] @ ritz[:, :kept]
                start[:, kept:] = 0
                self._restart(gains[:kept], ritz[:, :kept])
                first_coupled, size, restarts = 0, kept, restarts + 1
            # A convergence check costs O(size³), so a small matrix is checked less often.
            next_check = size + max((wanted - done) // 2, size * size // order)

    def _extend(self, size: int, first_coupled: int) -> None:
        """Add a block after the one that starts at row `size`.

        The recurrence uses the rows from `first_coupled`: one block, or all after a restart.
        """
        basis, projected, end = self._basis, self._projected, size + self._block
        coupled = slice(first_coupled, size)

        def residual(row: int) -> Floats:
            vector = self._filter(basis[row])
            vector -= projected[row, coupled] @ basis[coupled]
            projected[row, size:end] = vector @ basis[size:end].T
            vector -= projected[row, size:end] @ basis[size:end]
            return vector

        residuals = np.vstack(self._workers.map(residual, range(size, end)))
        following = basis[end : end + self._block]
        following[:] = self._orthonormal(residuals.copy(), end)
        projected[end : end + self._block, size:end] = following @ residuals.T

    def _orthonormal(self, block: Floats, size: int) -> Floats:
        """`block`, made orthonormal and orthogonal to the locked and the first `size` vectors."""
        for _ in range(_MOST_PASSES):
            before = np.linalg.norm(block, axis=1)
            for rows in (self._locked, self._basis[:size]):
                if len(rows):
                    project_out(rows, block, self._workers)
            columns, triangle = linalg.qr(
                block.T, mode="economic", overwrite_a=True, check_finite=False
            )
            block, after = np.asarray(columns.T, dtype=np.float64), np.abs(np.diag(triangle))
            if (after > _KEPT_LENGTH * before).all():
                break
            dependent = after <= _EPSILON * before
            block[dependent] = self._random.standard_normal((dependent.sum(), block.shape[1]))
        return block

    def _ritz_pairs(self, size: int) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """The Ritz values, largest first, their vectors in the basis, and which have converged."""
        gains, ritz = np.linalg.eigh(self._projected[:size, :size], UPLO="L")
        gains, ritz = gains[::-1], np.ascontiguousarray(ritz[:, ::-1])
        residuals = self._projected[size : size + self._block, :size] @ ritz
        # Rounding errors from the largest gain limit the accuracy of the others.
        attainable = _TOLERANCE * np.maximum(gains, 1) + _EPSILON * gains[0] / 100
        return gains, ritz, np.linalg.norm(residuals, axis=0) <= attainable

    def _restart(self, gains: Floats, ritz: Floats) -> None:
        """Replace the basis by these Ritz vectors, followed by its last block."""
        (size, kept), basis, block = ritz.shape, self._basis, self._block
        for some in batches(basis.shape[1], _ENTRIES_AT_ONCE // size):
            basis[:kept, some] = ritz.T @ basis[:size, some]
        basis[kept : kept + block] = basis[size : size + block]
        coupling = self._projected[size : size + block, :size] @ ritz
        self._projected[:] = 0
        self._projected[:kept, :kept] = np.diag(gains)
        self._projected[kept : kept + block, :kept] = coupling


def project_out(rows: Floats, block: Floats, workers: Workers) -> None:
    """Subtract from `block` its projection on the orthonormal `rows`, in place."""
    if len(block) < _FEWEST_ROWS_TOGETHER:
        workers.map(lambda row: isub(row, (rows @ row) @ rows), block)
        return
    halves = slice(rows.shape[1] // 2), slice(rows.shape[1] // 2, None)
    overlaps = sum(workers.map(lambda half: block[:, half] @ rows[:, half].T, halves))
    workers.map(lambda half: isub(block[:, half], overlaps @ rows[:, half]), halves)
