"""Spectrum slicing: which filter to use for each slice, from the smallest eigenvalues upwards.

In either schedule, the current slice ends at `slice_end`, and `filter` gives its filter, given the
eigenpairs that are locked. `next_slice` moves on, once every eigenvalue in the slice is locked.
"""

import math

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.eigensolver.density import SpectralDensity
from slepwidget.eigensolver.filters import ChebyshevFilter, Filter, ShiftInvert, growth_rate
from slepwidget.eigensolver.quadrature import LanczosQuadrature
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix, deflated
from slepwidget.eigensolver.workers import Workers
from slepwidget.errors import ConvergenceError

# A schedule aims this many eigenvalues past the last that is wanted.
_SPARE = 4

# For n wanted eigenvalues, a Chebyshev slice holds 1.3 n + 12, and 1.7 n + 30 are below its cutoff.
_IN_SLICE, _EXTRA_IN_SLICE = 1.3, 12
_BELOW_CUTOFF, _EXTRA_BELOW_CUTOFF = 1.7, 30
# If a slice holds too few eigenvalues, the next aims at this many times as many.
_GROWTH = 1.5
# Logarithms of the gain for the last wanted eigenvalue, and of the most for an unlocked one.
_LAST_LOG_GAIN = 3.0
_MAX_LOG_GAIN = math.log(5e5)
# Eigenvalues far below the rest get their own slice if they would lower the degree by this factor.
_MAX_DEGREE_LOSS = 1.5

# The least distance between a shift and an eigenvalue.
_CLOSEST_SHIFT = 1e-12
# Before the shift moves, this many Lanczos steps look for a cluster of eigenvalues above it. The
# shift then goes this share of the way to the cluster.
_PROBE_STEPS = 30
_SHIFT_ADVANCE = 0.97
# As shares of the gain: how close a cluster's Ritz values are, and the least residual of each.
_CLUSTER_WIDTH = 0.3
_CLUSTER_RESIDUAL = 1e-8


class ShiftInvertSchedule:
    """Shift-invert for `count` eigenvalues. An inverse spreads only those near its shift.

    Where the lowest eigenvalue is known to be 0, one shift just below it serves for all. Otherwise
    the shift starts below the spectrum and moves: each slice ends at the next shift.
    """

    def __init__(self, matrix: SymmetricMatrix, count: int) -> None:
        self._matrix, self._count = matrix, count
        self._locked = np.empty((0, len(matrix)))
        if matrix.null_vector is not None:
            self.inverse, self.slice_end = ShiftInvert(matrix, _CLOSEST_SHIFT), math.inf
        else:
            # No eigenvalue is below Gershgorin's bound, less the norms of the negative terms.
            lowered = sum(max(-factor, 0) * (term @ term) for factor, term in matrix.rank_ones)
            self.slice_end = -1.001 * float(abs(matrix.entries).sum(axis=1).max() + lowered)
            self.next_slice()

    def filter(self, values: Floats, rows: Floats) -> Filter:
        self._locked = rows
        return self.inverse

    def next_slice(self) -> None:
        shift = self.slice_end
        self.inverse = ShiftInvert(self._matrix, -shift)
        gain = self._gain_at_cluster()
        distance = math.inf if gain is None else _SHIFT_ADVANCE / gain
        self.slice_end = shift + distance if distance > _CLOSEST_SHIFT else math.inf

    def _gain_at_cluster(self) -> float | None:
        """The largest gain in a large cluster around the last wanted eigenvalue, if there is one.

        Lanczos would be slow on such a cluster, until the shift is near enough to spread it.
        """
        order, locked = len(self._matrix), self._locked
        start = deflated(np.random.default_rng(1).standard_normal(order), locked)
        start /= np.linalg.norm(start)
        probe = LanczosQuadrature(lambda vector: deflated(self.inverse(vector), locked), start)
        gains, weights, residuals = (array[::-1] for array in probe.gauss_rule(_PROBE_STEPS))
        counts = len(locked) + order * np.cumsum(weights)
        last = min(int(np.searchsorted(counts, self._count + _SPARE)), len(gains) - 1)
        is_alike = np.abs(gains - gains[last]) < _CLUSTER_WIDTH * gains[last]
        cluster = np.flatnonzero(is_alike & (residuals > _CLUSTER_RESIDUAL * gains))
        is_large = order * weights[cluster].sum() > 2 * self._count + 20
        return float((gains + residuals)[cluster[0]]) if last in cluster and is_large else None


class ChebyshevSchedule:
    """Chebyshev filters for `count` eigenvalues, placed by an estimate of the spectral density.

    A high degree needs fewer Lanczos vectors. But it amplifies eigenvalues far below the rest so
    much that their rounding errors hide the others. Such outliers are found first, at a low degree.
    `full_degree` is the degree without outliers, which tells what a Lanczos step will cost.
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
            self._wanted *= _GROWTH
        self._plan_slice()

    def _plan_slice(self, most_steps: float = math.inf) -> None:
        matrix, density, start = self._matrix, self._density, self._slice_start
        while True:
            in_slice = _IN_SLICE * self._wanted + _EXTRA_IN_SLICE
            if not density.refine(in_slice, most_steps):
                raise ConvergenceError("The leading eigenvalues lie too close together.")
            end = density.quantile(in_slice, into_gap=0.25)
            cutoff = density.quantile(
                _BELOW_CUTOFF * self._wanted + _EXTRA_BELOW_CUTOFF, into_gap=1
            )
            if end > start or in_slice > len(matrix):
                break
            self._wanted *= _GROWTH
        lowest, top = density.lowest, density.highest
        self._is_for_outliers = False
        if not start < end < cutoff < (lowest + 3 * top) / 4:
            # Most of the spectrum is wanted, so a polynomial would not help.
            self.slice_end, self.full_degree = math.inf, 1.0
            self._filter = ChebyshevFilter.linear(matrix, lowest, self._workers)
            return

        last_wanted = min(density.quantile(self._wanted + _SPARE, into_gap=0), end)
        degree = _LAST_LOG_GAIN / growth_rate(last_wanted, cutoff, top)
        safe_degree = _MAX_LOG_GAIN / growth_rate(start, cutoff, top)
        if degree > _MAX_DEGREE_LOSS * safe_degree:
            # End the slice where the next one can have the full degree.
            end = cutoff - (math.cosh(_MAX_LOG_GAIN / degree) - 1) * (top - cutoff) / 2
            self._is_for_outliers = True
        self.slice_end, self.full_degree = end, degree
        degree = min(degree, safe_degree)
        self._filter = ChebyshevFilter(matrix, cutoff, top, int(degree), self._workers)


FilterSchedule = ChebyshevSchedule | ShiftInvertSchedule
