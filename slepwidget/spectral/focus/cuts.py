"""Converting between bandwidths and cuts of the Ritz values, by counting eigenvalues.

A cut keeps the Ritz values below a level. Its W is the estimated number of eigenvalues there.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.eigensolver.counting import CountingFunction, EigenvalueCounter
from slepwidget.graph import Graph
from slepwidget.spectral.operators import Operator, operator_matrix

# Ritz values that differ by less than this share of the norm are tied.
_TIED = 1e-9


_counters: WeakKeyDictionary[Graph, dict[Operator, tuple[EigenvalueCounter, float]]]
_counters = WeakKeyDictionary()


def counter_and_scale(graph: Graph, operator: Operator) -> tuple[EigenvalueCounter, float]:
    """A counter for `operator_matrix`, and its scale. Both are cached while the graph lives."""
    known = _counters.setdefault(graph, {})
    if operator not in known:
        matrix, scale = operator_matrix(graph, operator)
        known[operator] = EigenvalueCounter(matrix), scale
    return known[operator]


class BandEnd(NamedTuple):
    """A `bandwidth`, and the `level` with that many eigenvalues below it, as `counting` says."""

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


def size_at(values: Floats, level: float) -> int:
    """How many Ritz values lie below `level`, with the rest of their last tie."""
    size = int(np.searchsorted(values, level + _TIED))
    while 0 < size < len(values) and values[size] - values[size - 1] <= _TIED:
        size += 1
    return size


def cuts_around(band: BandEnd, values: Floats, widest: float) -> dict[int, int]:
    """Maps each cut's W to its number of Ritz values, in rising order of W up to `widest`.

    One cut is the band's end. Each other's level is halfway between its last value and the next.
    """
    bandwidth, counting, size = band.bandwidth, band.counting, size_at(values, band.level)
    found = {bandwidth: size}
    for end in map(int, np.flatnonzero(np.diff(values) > _TIED) + 1):
        level = (values[end - 1] + values[end]) / 2
        # There are at least as many eigenvalues below a level as Ritz values.
        count = max(round(counting.count_below(level)), end)
        if count > widest:
            break
        # A cut with a larger W than the band's must have more columns, and a smaller one fewer.
        is_in_order = (count - bandwidth) * (end - size) > 0
        if is_in_order and counting.outside_ties(level) == level:
            found[count] = end
    return dict(sorted(found.items()))
