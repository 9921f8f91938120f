"""The three ways to turn a band of eigenvectors into Slepian vectors, and how ties are broken.

js/src/solver/criteria.ts does the same, with the same thresholds.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from slepwidget.errors import InputError
from slepwidget.spectral.conventions import Floats, settle_by_node_order

if TYPE_CHECKING:
    from slepwidget.spectral import Eigenbasis

Criterion = Literal["concentration", "local", "distance"]

#: A vector is concentrated above this. The margin keeps an exact ½ out, however it was rounded.
CONCENTRATED = 0.5 + 1e-6

EQUAL_CONCENTRATION = 1e-10
_EQUAL_EIGENVALUE = 1e-9
_FEWEST_MODES = 2


class Solution(NamedTuple):
    """`mixing` is W × W. Its column k combines the eigenvectors into ±sₖ."""

    mixing: Floats
    values: Floats
    concentrations: Floats


class Band:
    """The first W eigenpairs of a basis."""

    def __init__(self, basis: Eigenbasis, bandwidth: int) -> None:
        ends = basis.tie_ends[basis.tie_ends <= bandwidth]
        lengths = np.diff(ends, prepend=0)
        self.size = bandwidth
        self.vectors = basis.vectors[:, :bandwidth]
        # The members of a tie share one value, so rounding cannot order them.
        self.values = np.repeat(basis.values[ends - lengths], lengths)
        self._rising = -self.values if basis.operator == "modularity" else self.values

    def by_operator(self, span: Floats) -> Floats:
        """The basis of `span` that diagonalises the operator, with ties settled by node order."""
        if span.shape[1] == self.size:
            return np.eye(self.size)
        values, rotation = np.linalg.eigh((span.T * self._rising) @ span)
        span = span @ rotation
        for tie in _ties(values, _EQUAL_EIGENVALUE * np.abs(self.values).max()):
            span[:, tie] = span[:, tie] @ settle_by_node_order(self.vectors, span[:, tie])
        return span

    def ranked(self, matrix: Floats) -> tuple[Floats, Floats]:
        """Eigenpairs of a matrix between 0 and I, largest first, ties ordered by the operator."""
        values, mixing = np.linalg.eigh(matrix)
        values, mixing = np.clip(values[::-1], 0.0, 1.0), np.ascontiguousarray(mixing[:, ::-1])
        for tie in _ties(values, EQUAL_CONCENTRATION):
            mixing[:, tie] = self.by_operator(mixing[:, tie])
        return values, mixing


def by_concentration(band: Band, matrix: Floats) -> Solution:
    """The paper's criterion: C v = μ v."""
    mu, mixing = band.ranked(matrix)
    return Solution(mixing, mu, mu)


def by_local_modes(band: Band, matrix: Floats) -> Solution:
    """The operator's own modes in the span of the concentrated vectors. The others follow."""
    mu, mixing = band.ranked(matrix)
    count = min(max(int(np.count_nonzero(mu > CONCENTRATED)), _FEWEST_MODES), band.size)
    while count < band.size and mu[count - 1] - mu[count] <= EQUAL_CONCENTRATION:
        count += 1
    mixing[:, :count] = band.by_operator(mixing[:, :count])
    mu[:count] = _energies(matrix, mixing[:, :count])
    return Solution(mixing, band.values @ mixing**2, mu)


def by_distance(band: Band, matrix: Floats) -> Solution:
    """Embedded distance: Λ^½ C Λ^½ v = ξ v."""
    eigenvalues = np.maximum(band.values, 0.0)
    largest = eigenvalues.max() or 1.0
    roots = np.sqrt(eigenvalues / largest)
    xi, mixing = band.ranked(roots[:, None] * matrix * roots)
    return Solution(mixing, xi * largest, _energies(matrix, mixing))


CRITERIA: dict[str, Callable[[Band, Floats], Solution]] = {
    "concentration": by_concentration,
    "local": by_local_modes,
    "distance": by_distance,
}


def check_criterion(criterion: object, operator: str) -> None:
    """Refuse a criterion that is unknown, or that the operator does not have."""
    if not isinstance(criterion, str) or criterion not in CRITERIA:
        raise InputError(f"The criterion is one of {list(CRITERIA)}. It was {criterion!r}.")
    if criterion == "distance" and operator == "modularity":
        raise InputError(
            "The criterion 'distance' needs a Laplacian, whose eigenvalues are squared distances. "
            "Use the operator 'laplacian' or 'normalized', or the criterion 'local'."
        )


def _ties(values: Floats, tolerance: float) -> list[slice]:
    """The runs of two or more sorted values in which each is within `tolerance` of the next."""
    cuts = np.flatnonzero(np.abs(np.diff(values)) > tolerance) + 1
    return [slice(a, b) for a, b in pairwise([0, *cuts.tolist(), len(values)]) if b - a > 1]


def _energies(matrix: Floats, mixing: Floats) -> Floats:
    return np.clip(np.einsum("ij,ij->j", mixing, matrix @ mixing), 0.0, 1.0)
