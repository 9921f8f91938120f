"""A block Krylov space grown from a selection on a set of nodes, and the Slepian vectors in it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.filters import ChebyshevFilter, growth_rate
from slepwidget.eigensolver.krylov import BlockKrylov
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers
from slepwidget.memory import require_memory
from slepwidget.spectral.criteria import CONCENTRATED
from slepwidget.spectral.focus.cuts import BandEnd, size_at

# The filter's cutoff is 4 times as far from the lowest eigenvalue as the level of 1.5 W is.
_CUTOFF_DISTANCE = 4
_CUTOFF_BANDWIDTHS = 1.5
# The logarithm of the filter's gain at the lowest eigenvalue.
_LOG_GAIN = 2.5
_MOST_DEGREE = 5000
# A float64, and half as much again for the copy while a space grows.
_BYTES_PER_ENTRY = 12


class Region(NamedTuple):
    """The operator's `matrix` on the nodes `rows`.

    `selected` are the selected nodes' positions in `rows`, and `sqrt_weights` is S^½ there.
    """

    rows: Ints
    matrix: SymmetricMatrix
    selected: Ints
    sqrt_weights: Floats

    @classmethod
    def of(cls, whole: SymmetricMatrix, rows: Ints, weights: Floats) -> "Region":
        matrix = whole if len(rows) == len(whole) else whole.submatrix(rows)
        selected = np.flatnonzero(weights[rows])
        return cls(rows, matrix, selected, np.sqrt(weights[rows[selected]]))


class RitzSlepians(NamedTuple):
    """The singular value decomposition of S^½ U, for the Ritz vectors U of a band.

    `directions` are the Slepian vectors' parts in the selection, scaled to unit length.
    Column k of `mixing` combines the Ritz vectors into Slepian vector k.
    """

    directions: Floats
    concentrations: Floats
    mixing: Floats

    @property
    def n_checked(self) -> int:
        """How many vectors are checked for leaks: the concentrated ones, or else the first."""
        return max(int(np.count_nonzero(self.concentrations > CONCENTRATED)), 1)


class KrylovSpace(BlockKrylov):
    """The Krylov space of S^½ times the orthonormal columns of `start`."""

    def __init__(self, region: Region, start: Floats, band: BandEnd, workers: Workers) -> None:
        self.region, self.start = region, start
        rows = np.zeros((start.shape[1], len(region.rows)))
        rows[:, region.selected] = start.T * region.sqrt_weights
        super().__init__(_filter(region.matrix, band, workers), rows, workers)

    def grow_to(self, steps: int, report: Callable[[float], None]) -> None:
        require_memory(
            _BYTES_PER_ENTRY * len(self.region.rows) * self.start.shape[1] * steps,
            f"A focused basis on {len(self.region.rows):,} nodes",
            "Lower the bandwidth, or select fewer nodes.",
        )
        super().grow_to(steps, report)

    def slepians(self, level: float) -> RitzSlepians:
        """The Slepian vectors of the band that ends at `level`."""
        inside = self.entries(self.region.selected, size_at(self.values, level))
        inside *= self.region.sqrt_weights[:, None]
        directions, singular, mixing = np.linalg.svd(inside, full_matrices=False)
        return RitzSlepians(directions, singular**2, mixing.T)


def _filter(matrix: SymmetricMatrix, band: BandEnd, workers: Workers) -> ChebyshevFilter:
    """Where the band is a small part of the spectrum, a polynomial filter saves Lanczos vectors."""
    lowest, top = band.counting.lowest, band.counting.highest
    cutoff = lowest + _CUTOFF_DISTANCE * (band.level_at(_CUTOFF_BANDWIDTHS) - lowest)
    rate = growth_rate(lowest, cutoff, top) if cutoff < top else math.inf
    if _LOG_GAIN / _MOST_DEGREE < rate < _LOG_GAIN / 2:
        return ChebyshevFilter(matrix, cutoff, top, int(_LOG_GAIN / rate), workers)
    return ChebyshevFilter.linear(matrix, lowest, workers)
