"""Filters: functions of a matrix that map its smallest eigenvalues to large, well-spaced ones.

Calling a filter f of the matrix M gives f(M) times a vector. Its `gain(λ)` is f(λ), the factor by
which it multiplies an eigenvector. The gain decreases over the wanted part of the spectrum.
"""

import math
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from slepwidget.arrays import Floats
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix, cache_blocked, deflated
from slepwidget.eigensolver.workers import Workers

# Rounding leaves a little of each locked eigenvector in a vector. Amplified by more than this, it
# would spoil the accuracy of the rest.
_MAX_LOG_GAIN = math.log(1e7)
# cosh overflows a little above this.
_MAX_EXPONENT = 700


class ChebyshevFilter:
    """The polynomial that stays within ±1 from `cutoff` to `top`, and grows fastest below `cutoff`.

    The degree is odd. If `top` is too low, an eigenvalue above it then gets a negative gain, and is
    not mistaken for a small one.
    """

    def __init__(
        self, matrix: SymmetricMatrix, cutoff: float, top: float, degree: int, workers: Workers
    ) -> None:
        self.cutoff, self.top, self.degree, self._workers = cutoff, top, degree | 1, workers
        # The recurrence multiplies by 2X: X is the matrix with [cutoff, top] mapped to [1, −1].
        scale = 4 / (top - cutoff)
        middle = sparse.eye_array(len(matrix), format="csr") * ((top + cutoff) / 2)
        self._entries = cache_blocked(middle - matrix.entries)
        self._entries.data *= scale
        self._rank_ones = [(factor * scale, term) for factor, term in matrix.rank_ones]
        self._deflated = np.empty((0, len(matrix)))
        self._deflate_every = self.degree

    @classmethod
    def linear(cls, matrix: SymmetricMatrix, lowest: float, workers: Workers) -> Self:
        """Degree 1, which only reverses the spectrum. Lanczos on it is plain Lanczos."""
        return cls(matrix, lowest, lowest + 1, 1, workers)

    def deflate(self, values: Floats, rows: Floats) -> None:
        """Project out, during the recurrence, the locked eigenvectors that would grow too much."""
        rates = [growth_rate(value, self.cutoff, self.top) for value in values]
        count = sum(rate * self.degree > _MAX_LOG_GAIN for rate in rates)
        self._deflated = rows[:count]
        self._deflate_every = max(1, int(_MAX_LOG_GAIN / rates[0])) if count else self.degree

    def gain(self, value: float) -> float:
        if self.degree == 1 or value > self.cutoff:
            mapped = 1 + 2 * (self.cutoff - value) / (self.top - self.cutoff)
            return mapped if self.degree == 1 else math.cos(self.degree * math.acos(mapped))
        return math.cosh(
            min(self.degree * growth_rate(value, self.cutoff, self.top), _MAX_EXPONENT)
        )

    def values_at(self, gains: Floats) -> Floats:
        """The eigenvalues with these gains, which must exceed 1 unless the degree is 1."""
        mapped = gains if self.degree == 1 else np.cosh(np.arccosh(gains) / self.degree)
        return self.cutoff - (mapped - 1) * (self.top - self.cutoff) / 2

    def __call__(self, vector: Floats) -> Floats:
        """`vector` may also be a matrix of columns, unless `deflate` has been called."""
        previous, current = vector, self._times_2x(vector) / 2
        for done in range(1, self.degree):
            self._workers.raise_if_cancelled()
            if done % self._deflate_every == 0:
                previous = deflated(previous, self._deflated)
                current = deflated(current, self._deflated)
            following = self._times_2x(current)
            following -= previous
            previous, current = current, following
        return current

    def _times_2x(self, vector: Floats) -> Floats:
        product = self._entries @ vector
        for factor, term in self._rank_ones:
            product -= np.multiply.outer(term, factor * (term @ vector))
        return product


def growth_rate(value: float, cutoff: float, top: float) -> float:
    """The logarithm of the factor by which each degree of a `ChebyshevFilter` amplifies `value`."""
    return math.acosh(max(1.0, 1 + 2 * (cutoff - value) / (top - cutoff)))


class ShiftInvert:
    """The inverse of the matrix plus `shift` times I, by sparse LU and Sherman–Morrison.

    The LU does not pivot, so it is stable only if few eigenvalues lie below −`shift`.
    """

    def __init__(self, matrix: SymmetricMatrix, shift: float) -> None:
        self._shift = shift
        shifted = matrix.entries + shift * sparse.eye_array(len(matrix))
        self._factors = splu(
            sparse.csc_array(shifted),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
        self.factor_nonzeros = int(self._factors.nnz)
        # Each rank-one term corrects the inverse that holds the terms before it.
        self._corrections: list[tuple[Floats, Floats]] = []
        for factor, term in matrix.rank_ones:
            solved = self(term)
            self._corrections.append((term, solved / (1 / factor + term @ solved)))

    def gain(self, value: float) -> float:
        return 1 / (value + self._shift)

    def __call__(self, vector: Floats) -> Floats:
        solution = self._factors.solve(vector)
        for term, correction in self._corrections:
            solution -= (term @ solution) * correction
        return solution


Filter = ChebyshevFilter | ShiftInvert
