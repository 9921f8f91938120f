"""Estimating how many eigenvalues lie below a level, without computing them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slepwidget.arrays import Floats
from slepwidget.eigensolver.quadrature import GaussRule, LanczosQuadrature, random_quadrature
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers

# A count k from p random vectors ("probes") has a relative error √(2/kp). This kp gives 1.4%.
_COUNT_TIMES_PROBES = 10_000
_MOST_PROBES = 16
_MOST_STEPS = 2000
# The first number of Lanczos steps is `_FIRST_WORK` / non-zeros, clipped to this range.
_FIRST_WORK = 40_000_000
_FIRST_STEPS_RANGE = 32, 128
# Steps are added until a Ritz value stands for at most this share of the count, or for a tie.
_RESOLUTION = 0.5
# A level lies inside a large tie if the tie makes up more than this share of the count.
_LARGE_TIE = 0.05
# For counting, a Ritz value with a smaller residual is an eigenvalue.
_CONVERGED = 1e-9


@dataclass(frozen=True)
class CountingFunction:
    """The number of eigenvalues below a level: `counts` at `levels`, and linear between them.

    `tied[i]` is the size of the tie that lies between levels i − 1 and i, or 0 if there is none.
    `lowest` and `highest` are the ends of the spectrum, and `steps` the number of Lanczos steps.
    """

    levels: Floats
    counts: Floats
    tied: Floats
    lowest: float
    highest: float
    steps: int

    @classmethod
    def summing(cls, rules: list[GaussRule], totals: list[float]) -> "CountingFunction":
        """The sum of the rules, scaled to `totals`, with each weight spread around its value."""
        intervals = [_intervals(rule) for rule in rules]
        levels = np.unique(np.concatenate(intervals))
        counts, tied = np.zeros((2, len(levels)))
        for rule, total, ends in zip(rules, totals, intervals, strict=True):
            # The count is constant between intervals, and rises by the weight across each.
            rises = np.column_stack([0 * rule.weights, total * rule.weights]).ravel()
            counts += np.interp(levels, ends, np.cumsum(rises))
            tied_rises = np.append(rises * np.repeat(_are_ties(rule), 2), 0)
            tied += tied_rises[np.searchsorted(ends, levels)]
        lowest = min(float(rule.values[0]) for rule in rules)
        highest = max(rule.upper_bound() for rule in rules)
        steps = max(len(rule.values) for rule in rules)
        return cls(levels, counts, tied, lowest, highest, steps)

    def count_below(self, level: float) -> float:
        return float(np.interp(level, self.levels, self.counts))

    def level_of(self, count: float) -> float:
        return float(np.interp(count, self.counts, self.levels))

    def outside_ties(self, level: float, direction: int = 1) -> float:
        """`level`, or if it is inside a large tie, the tie's upper (1) or lower (−1) end."""
        index = int(np.searchsorted(self.levels, level))
        is_clear = np.append(self.tied <= _LARGE_TIE * max(self.count_below(level), 1), True)
        if is_clear[index]:
            return level
        if direction < 0:
            return float(self.levels[np.flatnonzero(is_clear[:index]).max(initial=0)])
        return float(self.levels[index + np.argmax(is_clear[index:]) - 1])


class EigenvalueCounter:
    """Counts the eigenvalues of one matrix, by stochastic Lanczos quadrature.

    It keeps its Lanczos runs, so later calls are quick. No answer depends on an earlier call.
    """

    def __init__(self, matrix: SymmetricMatrix) -> None:
        self.matrix = matrix
        self._runs: dict[int, LanczosQuadrature] = {}
        self._rules: dict[tuple[int, int], GaussRule] = {}

    def near(self, count: float, workers: Workers) -> CountingFunction:
        """The number of eigenvalues below each level, accurate around the `count`-th."""
        steps = int(np.clip(_FIRST_WORK // self.matrix.entries.nnz, *_FIRST_STEPS_RANGE))
        times_in_tie = 0
        while steps < _MOST_STEPS and times_in_tie < 2:
            rule = self._rule(0, steps)
            counts = len(self.matrix) * rule.weights
            index = min(int(np.searchsorted(np.cumsum(counts), count)), len(counts) - 1)
            if counts[index] <= _RESOLUTION * count or rule.residuals[index] < _CONVERGED:
                break
            # More steps cannot split a tie, but two more rounds separate it from nearby values.
            times_in_tie += int(_are_ties(rule)[index])
            steps += steps // 2
        probes = min(math.ceil(_COUNT_TIMES_PROBES / count), _MOST_PROBES)
        rules = workers.map(lambda probe: self._rule(probe, steps), range(probes))
        return CountingFunction.summing(rules, [len(self.matrix) / probes] * probes)

    def _rule(self, probe: int, steps: int) -> GaussRule:
        if probe not in self._runs:
            self._runs[probe] = random_quadrature(self.matrix, seed=probe)
        if (probe, steps) not in self._rules:
            self._rules[probe, steps] = _without_copies(self._runs[probe].gauss_rule(steps))
        return self._rules[probe, steps]


def _without_copies(rule: GaussRule) -> GaussRule:
    """Merge spurious copies: Ritz values far closer to each other than to their neighbours."""
    gaps = np.pad(np.diff(rule.values), 1)
    return rule.merged(np.maximum(gaps[:-2], gaps[2:]) / 100 + 10 * _CONVERGED)


def _are_ties(rule: GaussRule) -> NDArray[np.bool_]:
    """Which Ritz values stand for a tie: they have converged, or far outweigh both neighbours."""
    beside = np.pad(rule.weights, 1, constant_values=1)
    stands_out = rule.weights > 4 * np.maximum(beside[:-2], beside[2:])
    return stands_out | (rule.residuals < _CONVERGED)


def _intervals(rule: GaussRule) -> Floats:
    """The start and end of each Ritz value ± its residual, clipped halfway to its neighbours."""
    values, half_widths = rule.values, rule.residuals + _CONVERGED
    middles = (values[1:] + values[:-1]) / 2
    starts = np.maximum(values - half_widths, np.append(values[0] - _CONVERGED, middles))
    ends = np.minimum(values + half_widths, np.append(middles, np.inf))
    return np.column_stack([starts, ends]).ravel()
