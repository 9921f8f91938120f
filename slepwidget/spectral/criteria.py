"""The criteria: the ways to turn a band of eigenvectors into Slepian vectors.

A criterion is a name in `Criterion`, a function, and a row of `CRITERIA`.
js/src/solver/criteria.ts does the same, with the same thresholds.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.checks import one_of
from slepwidget.errors import Advice, InputError
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.concentration import concentration_matrix, few_rows
from slepwidget.spectral.conventions import settle_by_node_order
from slepwidget.spectral.operators import OPERATORS, Operator

Criterion = Literal["concentration", "local", "distance"]
DEFAULT_CRITERION: Criterion = "concentration"

#: A vector is concentrated above this. The margin keeps an exact ½ out, however it was rounded.
CONCENTRATED = 0.5 + 1e-6

# Values within these of each other are tied. The second is a share of the largest eigenvalue.
EQUAL_CONCENTRATION = 1e-10
_EQUAL_EIGENVALUE = 1e-9
# The "local" criterion takes at least this many vectors, since a picture needs two axes.
_FEWEST_MODES = 2


class Solution(NamedTuple):
    """Column k of `mixing` combines the band's vectors into ±sₖ.

    It may end before the vectors with μ = 0, which `Band.completed` adds.
    """

    values: Floats
    concentrations: Floats
    mixing: Floats


class Band:
    """The first `size` columns of a basis, on the rows where they are not zero."""

    def __init__(self, basis: Basis, size: int) -> None:
        self.basis, self.size = basis, size
        self.vectors, self.values = basis.row_vectors[:, :size], basis.values[:size]
        self._ascending = -self.values if OPERATORS[basis.operator].largest_first else self.values

    def by_operator(self, span: Floats) -> Floats:
        """The basis of `span` that diagonalises the operator, with ties settled by node order."""
        if span.shape[1] == self.size:
            return np.eye(self.size)
        values, rotation = np.linalg.eigh((span.T * self._ascending) @ span)
        span = span @ rotation
        for tie in _ties(values, _EQUAL_EIGENVALUE * np.abs(self.values).max()):
            span[:, tie] = span[:, tie] @ settle_by_node_order(self.vectors, span[:, tie])
        return span

    def ranked(self, matrix: Floats) -> tuple[Floats, Floats]:
        """Eigenpairs of a matrix between 0 and I, largest first, ties ordered by the operator."""
        values, mixing = np.linalg.eigh(matrix)
        return self._with_ties_ordered(values[::-1], mixing[:, ::-1])

    def ranked_by_rows(self, rows: Floats) -> tuple[Floats, Floats]:
        """`ranked` for the matrix RᵀR, without the vectors of its tie at 0."""
        _, singular, mixing = np.linalg.svd(rows, full_matrices=False)
        values = np.pad(np.square(singular), (0, self.size - len(singular)))
        rank = np.flatnonzero(np.diff(values, prepend=np.inf) < -EQUAL_CONCENTRATION)[-1]
        leading, mixing = self._with_ties_ordered(values[:rank], mixing[:rank].T)
        return np.append(leading, values[rank:]), mixing

    def completed(self, mixing: Floats) -> Floats:
        """The square mixing whose other columns are one tie."""
        if (known := mixing.shape[1]) == self.size:
            return mixing
        rest = np.linalg.qr(mixing, mode="complete")[0][:, known:]
        return np.hstack([mixing, self.by_operator(rest)])

    def _with_ties_ordered(self, values: Floats, mixing: Floats) -> tuple[Floats, Floats]:
        values, mixing = np.clip(values, 0.0, 1.0), np.ascontiguousarray(mixing)
        for tie in _ties(values, EQUAL_CONCENTRATION):
            mixing[:, tie] = self.by_operator(mixing[:, tie])
        return values, mixing


def by_concentration(band: Band, weights: Floats) -> Solution:
    """The paper's criterion: C v = μ v."""
    if (rows := few_rows(band.basis, weights, band.size)) is None:
        mu, mixing = band.ranked(concentration_matrix(band.basis, weights, band.size))
    else:
        mu, mixing = band.ranked_by_rows(rows)
    return Solution(mu, mu, mixing)


def by_local_modes(band: Band, weights: Floats) -> Solution:
    """Diagonalises the operator on the span of the concentrated vectors. The rest are unchanged."""
    matrix = concentration_matrix(band.basis, weights, band.size)
    mu, mixing = band.ranked(matrix)
    count = min(max(int(np.count_nonzero(mu > CONCENTRATED)), _FEWEST_MODES), band.size)
    while count < band.size and mu[count - 1] - mu[count] <= EQUAL_CONCENTRATION:
        count += 1
    mixing[:, :count] = band.by_operator(mixing[:, :count])
    mu[:count] = _energies(matrix, mixing[:, :count])
    return Solution(band.values @ mixing**2, mu, mixing)


def by_distance(band: Band, weights: Floats) -> Solution:
    """Embedded distance: Λ^½ C Λ^½ v = ξ v."""
    matrix = concentration_matrix(band.basis, weights, band.size)
    eigenvalues = np.maximum(band.values, 0.0)
    largest = eigenvalues.max() or 1.0
    roots = np.sqrt(eigenvalues / largest)
    xi, mixing = band.ranked(roots[:, None] * matrix * roots)
    return Solution(xi * largest, _energies(matrix, mixing), mixing)


class Definition(NamedTuple):
    """A criterion's name in a sentence, and its solver, which takes the band and the weights."""

    title: str
    solve: Callable[[Band, Floats], Solution]
    needs_laplacian: bool = False


CRITERIA: dict[Criterion, Definition] = {
    "concentration": Definition("energy concentration", by_concentration),
    "local": Definition("local modes", by_local_modes),
    "distance": Definition("embedded distance", by_distance, needs_laplacian=True),
}


def check_criterion(criterion: object, operator: Operator) -> Criterion:
    """`criterion`, unless it is unknown or is not defined for the operator."""
    checked = one_of(criterion, "criterion", CRITERIA)
    if CRITERIA[checked].needs_laplacian and OPERATORS[operator].largest_first:
        raise InputError(
            f"The criterion {checked!r} needs a Laplacian, whose eigenvalues are never negative.",
            Advice("to keep the criterion", operator="normalized"),
            Advice("to keep modularity", criterion="local"),
        )
    return checked


def _ties(values: Floats, tolerance: float) -> list[slice]:
    """The runs of two or more sorted values in which each is within `tolerance` of the next."""
    starts = np.flatnonzero(np.abs(np.diff(values)) > tolerance) + 1
    return [slice(a, b) for a, b in pairwise([0, *starts.tolist(), len(values)]) if b - a > 1]


def _energies(matrix: Floats, mixing: Floats) -> Floats:
    """vᵀCv for each column v: its vector's energy in the selection."""
    return np.clip(np.einsum("ij,ij->j", mixing, matrix @ mixing), 0.0, 1.0)
