"""The Ritz pairs of a block Krylov space that is grown from given vectors.

They need not converge to eigenpairs. They approximate the part of each eigenspace that the given
vectors touch.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import linalg

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.counting import TIED
from slepwidget.eigensolver.filters import ChebyshevFilter, growth_rate
from slepwidget.eigensolver.lanczos import project_out
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers

# A direction is dropped if orthogonalisation leaves less than this share of its length.
_DEPENDENT = 1e-6
# The same for a second orthogonalisation, where a direction that shrinks so much is rounding error.
_DEPENDENT_IN_SECOND_PASS = 0.1
# A filter's cutoff is this many times as far from the lowest eigenvalue as the last wanted level.
# Up to that level the polynomial is then steep enough to be inverted.
_CUTOFF_DISTANCE = 4
# The logarithm of a filter's gain at the lowest eigenvalue. More would drown the higher ones.
_LOG_GAIN = 2.5
# A higher degree means that the wanted level is the lowest eigenvalue, and needs no filter.
_MOST_DEGREE = 5000


class BlockKrylov:
    """Block Lanczos on a filter, with full reorthogonalisation, from the rows of `start`.

    A block shrinks when its vectors become dependent, as they do in small or symmetric matrices.
    `values` are the ascending Ritz values, as eigenvalues of the filter's matrix. Those above the
    filter's cutoff are left out, since the polynomial cannot be inverted there.
    """

    def __init__(
        self,
        filter_: ChebyshevFilter,
        start: Floats,
        steps: int,
        workers: Workers,
        report: Callable[[float], None],
    ) -> None:
        block = _orthonormal(start, _DEPENDENT * np.linalg.norm(start, axis=1).max())
        # The Lanczos vectors as rows, and the filter in that basis.
        basis = np.empty((steps * len(block), block.shape[1]))
        projected, previous, size = np.zeros((len(basis), len(basis))), 0, 0
        for step in range(steps):
            if not len(block):
                break
            end = size + len(block)
            basis[size:end] = block
            # Each of two threads filters half of the rows.
            halves = [half.T.copy() for half in np.array_split(block, 2) if len(half)]
            image = np.vstack([half.T for half in workers.map(filter_, halves)])
            coupling = projected[size:end, previous:end] = image @ basis[previous:end].T
            image = image - coupling @ basis[previous:end]
            block = _orthonormal(image, _DEPENDENT * max(1.0, np.abs(coupling).max()))
            project_out(basis[:end], block, workers)
            block = _orthonormal(block, _DEPENDENT_IN_SECOND_PASS)
            previous, size = size, end
            report(step / steps)
        # NumPy's divide and conquer can fail to converge on a matrix with many ties.
        gains, ritz = linalg.eigh(projected[:size, :size], lower=True, driver="evr")
        kept = np.flatnonzero((gains > 1) | (filter_.degree == 1))[::-1]
        self.values = filter_.values_at(gains[kept])
        self._basis, self._ritz = basis[:size], ritz[:, kept]

    @property
    def tie_ends(self) -> Ints:
        """Each number of leading Ritz vectors that splits no tie."""
        return np.flatnonzero(np.diff(self.values, append=np.inf) > TIED) + 1

    def vectors(self, count: int) -> Floats:
        """The first `count` Ritz vectors, as columns."""
        return self._basis.T @ self._ritz[:, :count]

    def entries(self, indices: Ints) -> Floats:
        """The entries at `indices` of the Ritz vectors, with a column for each."""
        return self._basis[:, indices].T @ self._ritz


def low_pass(
    matrix: SymmetricMatrix, lowest: float, level: float, top: float, workers: Workers
) -> ChebyshevFilter:
    """A filter that saves Lanczos vectors if `level` is near the `lowest` end of the spectrum."""
    cutoff = lowest + _CUTOFF_DISTANCE * (level - lowest)
    rate = growth_rate(lowest, cutoff, top) if cutoff < top else math.inf
    if _LOG_GAIN / _MOST_DEGREE < rate < _LOG_GAIN / 2:
        return ChebyshevFilter(matrix, cutoff, top, int(_LOG_GAIN / rate), workers)
    return ChebyshevFilter.linear(matrix, lowest, workers)


def _orthonormal(rows: Floats, least: float) -> Floats:
    """Orthonormal rows that span the directions of `rows` with a singular value above `least`."""
    squares, directions = np.linalg.eigh(rows @ rows.T)
    kept = squares > least**2
    rows = (directions[:, kept] / np.sqrt(squares[kept])).T @ rows
    if kept.any() and squares[kept][0] < 1e-2 * squares[-1]:
        # Squaring the singular values lost digits, which a second pass restores.
        return _orthonormal(rows, _DEPENDENT_IN_SECOND_PASS)
    return rows
