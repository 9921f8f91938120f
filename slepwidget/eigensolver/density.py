"""An estimate of where a matrix's eigenvalues lie, by stochastic Lanczos quadrature."""

import numpy as np
from scipy.linalg import eigh_tridiagonal

from slepwidget.arrays import Floats
from slepwidget.eigensolver.matrix import SymmetricMatrix

_FIRST_STEPS = 40
_MOST_STEPS = 3000
# A Ritz value is too coarse to locate the k-th eigenvalue if its count is above this share of k.
_COARSE_SHARE = 0.4
_CONVERGED = 1e-11
_NEGLIGIBLE_COUNT = 1e-3


class SpectralDensity:
    """The Ritz `values` of a Lanczos run from one random vector, and their `counts`.

    A count is the Gauss quadrature weight times the matrix's order: an estimate of how many
    eigenvalues lie near that value. A poor estimate makes a solve slower, and never wrong.
    """

    lowest: float
    highest: float
    values: Floats
    counts: Floats

    def __init__(self, matrix: SymmetricMatrix) -> None:
        random = np.random.default_rng(1)
        self._matrix = matrix
        self._current = random.choice([-1.0, 1.0], len(matrix)) / np.sqrt(len(matrix))
        self._previous = np.zeros(len(matrix))
        self._alphas: list[float] = []
        self._betas: list[float] = []
        self._take_steps(_FIRST_STEPS)

    def refine(self, count: float, most_steps: float) -> bool:
        """Take steps until the `count`-th eigenvalue is located. False if they run out first."""
        while self._betas[-1] > _CONVERGED:
            index = self._index_of(count)
            if self.counts[index] <= _COARSE_SHARE * count or self._residuals[index] < _CONVERGED:
                break
            if len(self._alphas) >= min(most_steps, _MOST_STEPS):
                return False
            self._take_steps(len(self._alphas) // 3)
        return True

    def quantile(self, count: float, into_gap: float) -> float:
        """A level with about `count` eigenvalues below it.

        If the count ends inside a tie, the level is the fraction `into_gap` of the way from that
        tie to the next eigenvalue.
        """
        index = self._index_of(count)
        if self.counts[index] <= _COARSE_SHARE * count:
            return float(np.interp(count, np.cumsum(self.counts) - self.counts / 2, self.values))
        following = self.values[index + 1] if index + 1 < len(self.values) else self.highest
        return float(self.values[index] + into_gap * (following - self.values[index]))

    def _index_of(self, count: float) -> int:
        return min(int(np.searchsorted(np.cumsum(self.counts), count)), len(self.values) - 1)

    def _take_steps(self, steps: int) -> None:
        for _ in range(steps):
            following = self._matrix @ self._current
            following -= (self._betas[-1] if self._betas else 0.0) * self._previous
            self._alphas.append(float(following @ self._current))
            following -= self._alphas[-1] * self._current
            self._betas.append(float(np.linalg.norm(following)))
            if self._betas[-1] <= _CONVERGED:
                break
            self._previous, self._current = self._current, following / self._betas[-1]
        self._update_quadrature()

    def _update_quadrature(self) -> None:
        values, vectors = eigh_tridiagonal(np.array(self._alphas), np.array(self._betas[:-1]))
        residuals = self._betas[-1] * np.abs(vectors[-1])
        counts = len(self._matrix) * vectors[0] ** 2
        self.lowest = float(values[0])
        self.highest = float(values[-1] + residuals[-1] + 0.005 * (values[-1] - values[0]))

        # Without reorthogonalisation a converged Ritz value gets copies, which share its count.
        firsts = np.flatnonzero(np.diff(values, prepend=-np.inf) > _CONVERGED)
        counts = np.add.reduceat(counts, firsts)
        kept = counts > _NEGLIGIBLE_COUNT
        self.values, self.counts = values[firsts][kept], counts[kept]
        self._residuals = np.minimum.reduceat(residuals, firsts)[kept]
