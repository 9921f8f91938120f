"""Lanczos quadrature: how one vector's energy is spread over a matrix's eigenvalues."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, eigh_tridiagonal

from slepwidget.arrays import Floats
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix, deflated

# A Ritz value with a smaller residual is an eigenvalue.
CONVERGED = 1e-11
# An upper bound on the spectrum has a margin of this share of its width.
_TOP_MARGIN = 0.005


class GaussRule(NamedTuple):
    """Ascending Ritz values, the share of the energy that each stands for, and their residuals."""

    values: Floats
    weights: Floats
    residuals: Floats

    def merged(self, tolerance: float) -> "GaussRule":
        """The rule with one value for each group whose gaps are within `tolerance`.

        Without reorthogonalisation a converged Ritz value gets copies, which share its weight.
        """
        firsts = np.flatnonzero(np.append(True, np.diff(self.values) > tolerance))
        weights = np.add.reduceat(self.weights, firsts)
        # The copy with the smallest residual is the most accurate.
        groups = np.searchsorted(firsts, np.arange(len(self.values)), side="right")
        best = np.lexsort((self.residuals, groups))[firsts]
        return GaussRule(self.values[best], weights, self.residuals[best])

    def upper_bound(self) -> float:
        """A level a little above the largest eigenvalue, if the rule came from a random vector."""
        width = self.values[-1] - self.values[0]
        return float(self.values[-1] + self.residuals[-1] + _TOP_MARGIN * width)


class LanczosQuadrature:
    """The Lanczos recurrence from the unit vector `start`, on the operator that `times` applies.

    The alphas and betas are the diagonal and the off-diagonal of its tridiagonal matrix. Steps are
    taken when they are first needed, and an answer does not depend on how many more were taken.
    With `locked`, the recurrence stays orthogonal to those rows, and `start` may be any vector.
    """

    def __init__(
        self, times: Callable[[Floats], Floats], start: Floats, locked: Floats | None = None
    ) -> None:
        self._times, self._locked = times, locked
        if locked is not None:
            start = deflated(deflated(start, locked), locked)
            start /= np.linalg.norm(start)
        # (previous, current, alphas, betas), replaced at once so that an interrupt cannot split it.
        self._state: tuple[Floats, Floats, list[float], list[float]]
        self._state = np.zeros(len(start)), start, [], []

    def step(self) -> tuple[float, float]:
        """Take one more step, and return its alpha and beta."""
        previous, current, alphas, betas = self._state
        following = self._times(current)
        following -= (betas[-1] if betas else 0.0) * previous
        alpha = float(following @ current)
        following -= alpha * current
        if self._locked is not None:
            following = deflated(following, self._locked)
        beta = float(np.linalg.norm(following))
        self._state = current, following / (beta or 1.0), [*alphas, alpha], [*betas, beta]
        return alpha, beta

    def gauss_rule(self, steps: int) -> GaussRule:
        """The rule has fewer than `steps` values if it became exact earlier."""
        alphas, betas = self._coefficients(steps)
        try:
            values, vectors = eigh_tridiagonal(alphas, betas[:-1])
        except LinAlgError:  # Divide and conquer can fail on many ties, and the slower QR does not.
            values, vectors = eigh_tridiagonal(alphas, betas[:-1], lapack_driver="stev")
        return GaussRule(
            values.astype(np.float64), vectors[0] ** 2, betas[-1] * np.abs(vectors[-1])
        )

    def energy_below(self, levels: Floats, steps: int) -> tuple[Floats, Floats]:
        """An estimate of the share of the energy below each of the rising levels, and its "doubt".

        The doubt is the Christoffel function: the most energy that could lie exactly at the level.
        The truth is in an interval of that length (Chebyshev–Markov–Stieltjes), and the estimate is
        about its middle. The doubt is near 0 in a gap, and elsewhere falls as 1 / steps.
        """
        alphas, betas = self._coefficients(steps)
        # The doubt is 1 / Σp², over the Lanczos polynomials p. In a gap they overflow.
        previous, current, total = 0 * levels, np.ones(len(levels)), np.ones(len(levels))
        with np.errstate(over="ignore", invalid="ignore"):
            for alpha, beta in zip(alphas, betas.clip(CONVERGED), strict=True):
                previous, current = beta * current, ((levels - alpha) * current - previous) / beta
                total += current * current
        doubts = np.nan_to_num(1 / total)

        values, weights, _ = self.gauss_rule(steps)
        passed, weights = np.searchsorted(values, levels), np.pad(weights, 1)
        # From −½ at the Ritz value below a level to ½ at that above.
        place = np.interp(levels, values, np.arange(len(values))) + 0.5 - passed
        shift = np.clip(place * doubts, -weights[passed] / 2, weights[passed + 1] / 2)
        return np.maximum.accumulate(np.cumsum(weights)[passed] + shift), doubts

    def _coefficients(self, steps: int) -> tuple[Floats, Floats]:
        *_, alphas, betas = self._state
        while len(alphas) < steps and (not betas or betas[-1] > CONVERGED):
            self.step()
            *_, alphas, betas = self._state
        return np.array(alphas[:steps]), np.array(betas[:steps])


def random_quadrature(matrix: SymmetricMatrix, seed: int) -> LanczosQuadrature:
    """Starts from random ±1 entries, so a weight times the order estimates an eigenvalue count."""
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], len(matrix))
    return LanczosQuadrature(matrix.__matmul__, signs / np.sqrt(len(matrix)))
