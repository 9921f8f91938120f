"""Functions of a matrix that turn its lowest eigenvalues into large, well-spaced ones."""

import math
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.crew import Crew
from slepwidget.spectral.operators import Matrix, for_products

# Beyond this gain, the trace that rounding leaves of a known eigenvector spoils the others.
_LOUD = math.log(1e7)
_SHIFT = 1e-12


class Filter(Protocol):
    """f(M), where f falls as the eigenvalue rises through the part of the spectrum wanted.

    It takes one vector, or as rows up to `width` of them.
    """

    width: int

    def __call__(self, vectors: Floats, /) -> Floats: ...

    def gain(self, value: float) -> float:
        """f(value)."""


class Chebyshev:
    """The Chebyshev polynomial that stays within ±1 from `cut` to `top`, and soars below `cut`.

    The degree is odd, so an eigenvalue beyond an underestimated `top` is never taken for a low one.
    """

    width = 1

    def __init__(self, matrix: Matrix, cut: float, top: float, degree: int, crew: Crew) -> None:
        self.cut, self.top, self.degree, self._crew = cut, top, degree | 1, crew
        scale = 4 / (top - cut)
        middle = sparse.eye_array(len(matrix), format="csr") * ((top + cut) / 2)
        self._doubled = for_products(middle - matrix.entries)
        self._doubled.data *= scale
        self._spike = None if matrix.spike is None else matrix.spike * math.sqrt(scale)
        self._muted = np.empty((0, len(matrix)))
        self._mute_every = self.degree

    def mute(self, values: Floats, rows: Floats) -> None:
        """Keep these known eigenvectors, lowest first, from growing inside the recurrence."""
        rates = [growth_rate(value, self.cut, self.top) for value in values]
        loud = sum(rate * self.degree > _LOUD for rate in rates)
        self._muted = rows[:loud]
        self._mute_every = max(1, int(_LOUD / rates[0])) if loud else self.degree

    def gain(self, value: float) -> float:
        if self.degree == 1 or value > self.cut:
            place = 1 + 2 * (self.cut - value) / (self.top - self.cut)
            return place if self.degree == 1 else math.cos(self.degree * math.acos(place))
        return math.cosh(min(self.degree * growth_rate(value, self.cut, self.top), 700))

    def __call__(self, vector: Floats) -> Floats:
        previous, current = vector, self._step(vector) / 2
        for done in range(1, self.degree):
            self._crew.checkpoint()
            if done % self._mute_every == 0:
                previous = previous - (self._muted @ previous) @ self._muted
                current -= (self._muted @ current) @ self._muted
            following = self._step(current)
            following -= previous
            previous, current = current, following
        return current

    def _step(self, vector: Floats) -> Floats:
        product = self._doubled @ vector
        if self._spike is not None:
            product -= (self._spike @ vector) * self._spike
        return product


def growth_rate(value: float, cut: float, top: float) -> float:
    """The logarithm of the factor by which each degree of `Chebyshev` amplifies `value`."""
    return math.acosh(max(1.0, 1 + 2 * (cut - value) / (top - cut)))


class Inverse:
    """The inverse of a Laplacian, shifted to be definite, by sparse LU."""

    width = 1

    def __init__(self, matrix: Matrix, shift: float = _SHIFT) -> None:
        self._shift = shift
        shifted = matrix.entries + shift * sparse.eye_array(len(matrix))
        self._factors = splu(
            sparse.csc_array(shifted),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
        self.fill = int(self._factors.nnz)

    def gain(self, value: float) -> float:
        return 1 / (value + self._shift)

    def __call__(self, vector: Floats) -> Floats:
        return self._factors.solve(vector)
