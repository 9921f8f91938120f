"""Spectrum slicing: which filter to use for each slice, from the smallest eigenvalues upwards."""

import math
from typing import Protocol

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.eigensolver.density import SpectralDensity
from slepwidget.eigensolver.filters import ChebyshevFilter, Filter, ShiftInvert, growth_rate
from slepwidget.eigensolver.matrix import SymmetricMatrix
from slepwidget.eigensolver.quadrature import LanczosQuadrature
from slepwidget.eigensolver.workers import Workers
from slepwidget.errors import ConvergenceError

# For each eigenvalue that is wanted, this many lie in the slice, and this many below the cutoff.
_IN_SLICE = 1.3
_BELOW_CUTOFF = 1.7
# The gain that the last wanted eigenvalue should get, and the most that an unlocked one may get.
_LAST_LOG_GAIN = 3.0
_MAX_LOG_GAIN = math.log(5e5)
# Outliers get a slice of their own if they would lower the degree by more than this factor.
_MAX_DEGREE_LOSS = 1.5
# A moving shift takes this many Lanczos steps to see what lies ahead, and then goes this share of
# the way to a cluster of eigenvalues.
_PROBE_STEPS = 30
_SHIFT_ADVANCE = 0.97
_CLOSEST_SHIFT = 1e-12
# Lanczos is slow if many eigenvalues have gains that differ by less than this share.
_ALIKE = 0.3


class FilterSchedule(Protocol):
    """A filter for each slice of the spectrum. The current slice ends at `slice_end`."""

    slice_end: float

    def filter(self, values: Floats, rows: Floats) -> Filter:
        """The filter for the current slice, given the eigenpairs that are locked."""

    def next_slice(self) -> None:
        """Move on, once every eigenvalue below `slice_end` is locked."""


class ShiftInvertSchedule:
    """For a matrix whose lowest eigenvalue is 0: one factorisation, and so a single slice."""

    slice_end = math.inf

    def __init__(self, inverse: ShiftInvert) -> None:
        self.inverse = inverse

    def filter(self, values: Floats, rows: Floats) -> Filter:
        return self.inverse

    def next_slice(self) -> None:
        """There is none."""


class MovingShiftSchedule:
    """Shift-invert for `count` eigenvalues of a matrix whose lowest eigenvalue is unknown.

    An inverse spreads only the eigenvalues near its shift. The first shift is below the spectrum,
    and each slice ends at the next shift, nearer to the last wanted eigenvalue.
    """

    def __init__(self, matrix: SymmetricMatrix, count: int) -> None:
        self._matrix, self._count = matrix, count
        self._locked = np.empty((0, len(matrix)))
        # By Gershgorin's theorem no eigenvalue is below this. The rank-one term lowers none.
        self.slice_end = -1.001 * float(abs(matrix.entries).sum(axis=1).max())
        self.next_slice()

    def filter(self, values: Floats, rows: Floats) -> Filter:
        self._locked = rows
        return self.inverse

    def next_slice(self) -> None:
        shift, locked, order = self.slice_end, self._locked, len(self._matrix)
        self.inverse = ShiftInvert(self._matrix, -shift)

        def deflated(vector: Floats) -> Floats:
            return vector - (locked @ vector) @ locked

        start = deflated(np.random.default_rng(1).standard_normal(order))
        start /= np.linalg.norm(start)
        probe = LanczosQuadrature(lambda vector: deflated(self.inverse(vector)), start)
        gains, weights, residuals = (array[::-1] for array in probe.gauss_rule(_PROBE_STEPS))
        counts = len(locked) + order * np.cumsum(weights)
        last = min(int(np.searchsorted(counts, self._count + 4)), len(gains) - 1)
        # The cluster is the unconverged values whose gains are like that of the last wanted one.
        is_alike = np.abs(gains - gains[last]) < _ALIKE * gains[last]
        cluster = np.flatnonzero(is_alike & (residuals > 1e-8 * gains))
        self.slice_end = math.inf
        if last in cluster and order * weights[cluster].sum() > 2 * self._count + 20:
            first = cluster[0]
            distance = _SHIFT_ADVANCE / (gains[first] + residuals[first])
            self.slice_end = shift + distance if distance > _CLOSEST_SHIFT else math.inf


class ChebyshevSchedule:
    """Chebyshev filters for `count` eigenvalues, placed by an estimate of the spectral density.

    A high degree needs fewer Lanczos vectors. But it amplifies eigenvalues far below the rest so
    much that their rounding errors hide the others. Such outliers are found first, at a low degree.
    It raises `ConvergenceError` if the density needs more than `most_steps` Lanczos steps.
    """

    def __init__(
        self, matrix: SymmetricMatrix, count: int, workers: Workers, most_steps: float = math.inf
    ) -> None:
        self._matrix, self._workers, self._density = matrix, workers, SpectralDensity(matrix)
        self._wanted = float(count)
        self._slice_start = self._density.lowest
        self._plan_slice(most_steps)

    def filter(self, values: Floats, rows: Floats) -> Filter:
        self._filter.deflate(values, rows)
        return self._filter

    def next_slice(self) -> None:
        self._slice_start = self.slice_end
        if not self._is_for_outliers:
            self._wanted *= 1.5
        self._plan_slice()

    def _plan_slice(self, most_steps: float = math.inf) -> None:
        matrix, density, start = self._matrix, self._density, self._slice_start
        while True:
            in_slice = _IN_SLICE * self._wanted + 12
            if not density.refine(in_slice, most_steps):
                raise ConvergenceError("The leading eigenvalues lie too close together.")
            end = density.quantile(in_slice, 0.25)
            cutoff = density.quantile(_BELOW_CUTOFF * self._wanted + 30, 1.0)
            if end > start or in_slice > len(matrix):
                break
            self._wanted *= 1.5
        lowest, top = density.lowest, density.highest
        self._is_for_outliers = False
        if not start < end < cutoff < (lowest + 3 * top) / 4:
            # Most of the spectrum is wanted, so this is plain Lanczos: a filter of degree 1.
            self.slice_end, self.full_degree = math.inf, 1.0
            self._filter = ChebyshevFilter(matrix, lowest, lowest + 1, 1, self._workers)
            return

        last_wanted = min(density.quantile(self._wanted + 4, 0.0), end)
        degree = _LAST_LOG_GAIN / growth_rate(last_wanted, cutoff, top)
        safe_degree = _MAX_LOG_GAIN / growth_rate(start, cutoff, top)
        if degree > _MAX_DEGREE_LOSS * safe_degree:
            # End the slice where the next one can have the full degree.
            end = cutoff - (math.cosh(_MAX_LOG_GAIN / degree) - 1) * (top - cutoff) / 2
            self._is_for_outliers = True
        self.slice_end, self.full_degree = end, degree
        degree = min(degree, safe_degree)
        self._filter = ChebyshevFilter(matrix, cutoff, top, int(degree), self._workers)
