"""Estimating how many eigenvalues lie below a level, without computing them."""

import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.quadrature import random_quadrature
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers

#: Ritz values that differ by less than this share of the norm stand for equal eigenvalues.
TIED = 1e-9
# A count k from p random vectors ("probes") has a relative error √(2/kp). This kp gives 1.4%.
_COUNT_TIMES_PROBES = 10_000
_MOST_PROBES = 24
# A Laplacian's last eigenvectors each lie on one hub, so there a count must be right to the unit.
_HUBS = 100
_PROBES_AMONG_HUBS = 8, 64
# Lanczos starts with this many multiplications, some 50 ms, but within this range of steps.
_FIRST_WORK = 40_000_000
_FIRST_STEPS_RANGE = 32, 128
# A Gauss rule costs the square of its steps, which at this many is a third of a second.
_MOST_STEPS = 2000
# The levels between two Ritz values. Where a count is only just resolved, they are 4% of it apart.
_LEVELS_APART = 12


class Counts(NamedTuple):
    """The estimated number of eigenvalues below each of the rising `levels`, after `steps` steps.

    The levels span the spectrum. `errors` come from too few steps, and `noise` is the standard
    error that comes from the random probes.
    """

    levels: Floats
    counts: Floats
    errors: Floats
    noise: Floats
    steps: int

    def index_of(self, count: float | Ints) -> Ints:
        """The first level with `count` eigenvalues below it. So a tie is rounded up."""
        return np.searchsorted(self.counts[:-1], count)

    def level_of(self, count: float) -> float:
        return float(self.levels[self.index_of(count)])


class EigenvalueCounter:
    """Counts the eigenvalues of one matrix, by stochastic Lanczos quadrature.

    It keeps its Lanczos runs, so later calls are quick. No answer depends on an earlier call.
    """

    def __init__(self, matrix: SymmetricMatrix) -> None:
        self.matrix = matrix
        self._run = run = cache(partial(random_quadrature, matrix))
        self._rule = cache(lambda steps: run(0).gauss_rule(steps).merged(TIED))
        self._shares: dict[tuple[int, int], tuple[Floats, Floats]] = {}

    def near(self, count: float, workers: Workers, least_steps: int = 0) -> Counts:
        """Counts in which a Ritz value near `count` stands for at most half of it, or for a tie."""
        order, sizes = len(self.matrix), [math.inf] * 2
        steps = int(np.clip(_FIRST_WORK // self.matrix.entries.nnz, *_FIRST_STEPS_RANGE))
        while steps + steps // 2 <= _MOST_STEPS:
            counts = order * self._rule(steps).weights
            sizes.append(counts[np.searchsorted(np.cumsum(counts[:-1]), count)])
            # Two rounds should halve the eigenvalues that a Ritz value stands for, unless they tie.
            is_tie = sizes[-1] > 0.85 * sizes[-3]
            if steps >= least_steps and (sizes[-1] <= count / 2 or is_tie):
                break
            steps += steps // 2
        rule = self._rule(steps)
        values = np.append(rule.values, rule.upper_bound())
        # No level is on a Ritz value, which may be a tie.
        places = np.arange(0.5, _LEVELS_APART * len(rule.values)) / _LEVELS_APART
        between = np.interp(places, np.arange(len(values)), values)
        levels = np.concatenate([values[:1] - TIED, between])

        def shares(probe: int) -> tuple[Floats, Floats]:
            if (probe, steps) not in self._shares:
                self._shares[probe, steps] = self._run(probe).energy_below(levels, steps)
            return self._shares[probe, steps]

        probes = min(math.ceil(_COUNT_TIMES_PROBES / count), _MOST_PROBES)
        if order - count < _HUBS:
            probes = int(np.clip(_FIRST_WORK // self.matrix.entries.nnz, *_PROBES_AMONG_HUBS))
        found, doubts = order * np.swapaxes(workers.map(shares, range(probes)), 0, 1)
        below = np.append(found.mean(axis=0)[:-1].round().clip(0, order), order)
        noise = np.sqrt(2 * below * (1 - below / order) / probes)
        if probes >= _PROBES_AMONG_HUBS[0]:
            # An eigenvector on one node adds no noise. The factor allows for so small a sample.
            noise = np.minimum(noise, 1.5 * found.std(axis=0, ddof=1) / math.sqrt(probes))
        return Counts(levels, below, quadrature_error(doubts.mean(axis=0)), noise, steps)


def quadrature_error(doubts: Floats) -> Floats:
    """The likely error of `energy_below`, from its doubts at the levels of a `Counts`.

    Beside a tie or a heavy eigenvector it is half of the doubt, which there stands out from the
    doubts one Ritz value away. Where the energy is spread out it is a twentieth or less.
    """
    places = np.arange(doubts.shape[-1])
    before = doubts.take(places - _LEVELS_APART, axis=-1, mode="clip")
    after = doubts.take(places + _LEVELS_APART, axis=-1, mode="clip")
    return (doubts - np.sqrt(before * after)).clip(0) / 2 + doubts / 20
