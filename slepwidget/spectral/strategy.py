"""Which filter a search should use, as it works its way up the spectrum."""

import math
from typing import Protocol

from slepwidget.errors import ConvergenceError
from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.crew import Crew
from slepwidget.spectral.filters import Chebyshev, Filter, growth_rate
from slepwidget.spectral.operators import Matrix
from slepwidget.spectral.survey import Survey

# Per eigenvalue wanted, how many a filter is good for and how many it amplifies at all.
_REACH = 1.3
_CUT = 1.7
# The logarithms of the gain at the last eigenvalue wanted, and of the most at any unknown one.
_LAST_GAIN = 3.0
_MOST_GAIN = math.log(5e5)
_WORTH_A_STAGE = 1.5


class Strategy(Protocol):
    """Filters that are good for the eigenvalues up to `reach`."""

    reach: float

    def filter(self, values: Floats, rows: Floats) -> Filter:
        """The filter to use when these eigenpairs are known."""

    def advance(self) -> None:
        """Move on, now that all the eigenvalues below `reach` are known."""


class ByInverse:
    """One factorisation serves the whole spectrum of a Laplacian."""

    reach = math.inf

    def __init__(self, inverse: Filter) -> None:
        self._inverse = inverse

    def filter(self, values: Floats, rows: Floats) -> Filter:
        return self._inverse

    def advance(self) -> None:
        """Nothing lies beyond its reach."""


class ByPolynomial:
    """Chebyshev filters, placed by a survey.

    A high degree saves Lanczos vectors, but it amplifies outlying eigenvalues until their rounding
    errors drown the rest. So outliers get a stage of their own at a low degree.
    """

    def __init__(self, matrix: Matrix, count: int, crew: Crew, patience: float = math.inf) -> None:
        self._matrix, self._crew, self._survey = matrix, crew, Survey(matrix)
        self._expected = float(count)
        self._floor = self._survey.lowest
        self._plan(patience)

    def filter(self, values: Floats, rows: Floats) -> Filter:
        self._filter.mute(values, rows)
        return self._filter

    def advance(self) -> None:
        self._floor = self.reach
        if not self._staged:
            self._expected *= 1.5
        self._plan()

    def _plan(self, patience: float = math.inf) -> None:
        survey = self._survey
        while True:
            within, before_cut = _REACH * self._expected + 12, _CUT * self._expected + 30
            if not survey.resolve(within, patience):
                raise ConvergenceError("The leading eigenvalues lie too close together.")
            top = survey.highest
            reach, cut = survey.place(within, 0.25), survey.place(before_cut, 1.0)
            if reach > self._floor or within > len(self._matrix):
                break
            self._expected *= 1.5
        self._staged = False
        if not reach < cut < (survey.lowest + 3 * top) / 4 or reach <= self._floor:
            self.reach, self.full_degree = math.inf, 1.0
            self._filter = Chebyshev(self._matrix, survey.lowest, survey.lowest + 1, 1, self._crew)
            return

        last = min(survey.place(self._expected + 4, 0.0), reach)
        degree = _LAST_GAIN / growth_rate(last, cut, top)
        bearable = _MOST_GAIN / growth_rate(self._floor, cut, top)
        if degree > _WORTH_A_STAGE * bearable:
            # Far enough up that the next stage can have the full degree.
            reach = cut - (math.cosh(_MOST_GAIN / degree) - 1) * (top - cut) / 2
            self._staged = True
        self.reach, self.full_degree = reach, degree
        self._filter = Chebyshev(self._matrix, cut, top, int(min(degree, bearable)), self._crew)
