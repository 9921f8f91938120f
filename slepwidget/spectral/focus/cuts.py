"""Converting between bandwidths and cuts of the Ritz values, by counting eigenvalues.

A cut keeps the Ritz values below a level. Its W is the estimated number of eigenvalues there.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.counting import CountingFunction, EigenvalueCounter
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.graph import Graph
from slepwidget.spectral.operators import Operator, operator_matrix

# Ritz values that differ by less than this share of the norm are tied.
_TIED = 1e-9


class CountedOperator(NamedTuple):
    """The result of `operator_matrix`, and the counter of its eigenvalues."""

    matrix: SymmetricMatrix
    scale: float
    counter: EigenvalueCounter


_operators: WeakKeyDictionary[Graph, dict[Operator, CountedOperator]] = WeakKeyDictionary()


def counted_operator(graph: Graph, operator: Operator) -> CountedOperator:
    """All selections in a graph share it, so it is kept for as long as the graph is."""
    known = _operators.setdefault(graph, {})
    if operator not in known:
        matrix, scale = operator_matrix(graph, operator)
        known[operator] = CountedOperator(matrix, scale, EigenvalueCounter(matrix))
    return known[operator]


class BandEnd(NamedTuple):
    """A `bandwidth`, the `level` below which there are that many eigenvalues, and their count."""

    bandwidth: int
    level: float
    counting: CountingFunction

    @classmethod
    def at(cls, bandwidth: int, counting: CountingFunction) -> "BandEnd":
        """A bandwidth inside a large tie is rounded up to the tie's end."""
        level = counting.outside_ties(counting.level_of(bandwidth))
        return cls(max(bandwidth, round(counting.count_below(level))), level, counting)

    def level_at(self, multiple: float) -> float:
        """Where a band ends that is `multiple` times as wide."""
        return self.counting.level_of(multiple * self.bandwidth)


class Cuts(NamedTuple):
    """For each cut, how many Ritz values it keeps and its estimated W. Both ascend strictly."""

    ends: Ints
    bandwidths: Ints

    def up_to(self, bandwidth: float) -> "Cuts":
        kept = self.bandwidths <= bandwidth
        return Cuts(self.ends[kept], self.bandwidths[kept])


def size_at(values: Floats, level: float) -> int:
    """How many Ritz values lie below `level`, with the rest of their last tie."""
    size = int(np.searchsorted(values, level + _TIED))
    while 0 < size < len(values) and values[size] - values[size - 1] <= _TIED:
        size += 1
    return size


def cuts_around(band: BandEnd, values: Floats, widest: float) -> Cuts:
    """The cut at the band's end, and the others with a W up to `widest`.

    Each of the others gets the W at the level halfway between its last Ritz value and the next.
    """
    bandwidth, counting, size = band.bandwidth, band.counting, size_at(values, band.level)
    found = {bandwidth: size}
    for end in map(int, np.flatnonzero(np.diff(values) > _TIED) + 1):
        level = (values[end - 1] + values[end]) / 2
        # There are at least as many eigenvalues below a level as Ritz values.
        count = max(round(counting.count_below(level)), end)
        if count > widest:
            break
        # It must be on the same side of the band's own cut, both in W and in columns.
        is_in_order = (count - bandwidth) * (end - size) > 0
        if is_in_order and counting.outside_ties(level) == level:
            found[count] = end
    bandwidths = sorted(found)
    return Cuts(np.array([found[count] for count in bandwidths]), np.array(bandwidths))
