"""An estimate of where a matrix's eigenvalues lie, by stochastic Lanczos quadrature."""

import numpy as np

from slepwidget.eigensolver.quadrature import CONVERGED, random_quadrature
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix

_FIRST_STEPS = 40
_MOST_STEPS = 3000
# A Ritz value locates the k-th eigenvalue only if it stands for at most this share of k of them.
_COARSE_SHARE = 0.4
_NEGLIGIBLE_COUNT = 1e-3


class SpectralDensity:
    """The Ritz `values` of a Lanczos run from one random vector, and their `counts`.

    A count is the Gauss quadrature weight times the matrix's order: an estimate of how many
    eigenvalues lie near that value. `lowest` and `highest` are the ends of the spectrum. A poor
    estimate makes a solve slower, and never wrong.
    """

    def __init__(self, matrix: SymmetricMatrix) -> None:
        self._order, self._quadrature = len(matrix), random_quadrature(matrix, seed=1)
        self._steps = 0
        self._take_steps(_FIRST_STEPS)

    def refine(self, count: float, most_steps: float) -> bool:
        """Run Lanczos until the `count`-th eigenvalue is located. False if it takes too long."""
        while True:
            index = self._index_of(count)
            if self.counts[index] <= _COARSE_SHARE * count or self._residuals[index] <= CONVERGED:
                return True
            if self._steps >= min(most_steps, _MOST_STEPS):
                return False
            self._take_steps(self._steps // 3)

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
        self._steps += steps
        rule = self._quadrature.gauss_rule(self._steps)
        self.lowest, self.highest = float(rule.values[0]), rule.upper_bound()
        values, weights, residuals = rule.merged(CONVERGED)
        counts = self._order * weights
        kept = counts > _NEGLIGIBLE_COUNT
        self.values, self.counts, self._residuals = values[kept], counts[kept], residuals[kept]
