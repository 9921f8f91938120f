"""The eigensolver's request and result, its accuracy, and which eigenvalues are equal ("tied")."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from slepwidget.arrays import Floats, Ints

# These three hold for a matrix whose norm is 1.
ROUNDING = 100 * float(np.finfo(float).eps)
# The largest residual that is accepted. Most are a thousand times smaller.
MAX_RESIDUAL = 2e-11
# Two accepted eigenvalues that differ by more than this cannot be tied.
MAX_TIE_GAP = 2 * MAX_RESIDUAL + ROUNDING


@dataclass(frozen=True)
class LargeTie:
    """A multiple eigenvalue whose eigenvectors were counted, and not all computed.

    `about` estimates its multiplicity, and `at_least` is a lower bound. If equal, they are exact.
    """

    value: float
    at_least: int
    about: int


@dataclass(frozen=True)
class Request:
    """`count` eigenpairs, with all of the last tie, or none of it if the total exceeds `most`."""

    count: int
    most: int

    def cut(self, values: Floats, ends: Ints) -> tuple[int, LargeTie | None]:
        """How many `values` to keep, and any dropped tie. Their tie `ends` must reach `count`."""
        tie = tie_spans(ends)[np.searchsorted(ends, self.count)]
        if tie.stop <= self.most:
            return tie.stop, None
        members = tie.stop - tie.start
        return tie.start, LargeTie(float(values[tie.start]), members, members)


@dataclass(frozen=True)
class Eigenpairs:
    """The smallest eigenpairs, up to the end of a tie. The eigenvectors are the `rows`.

    Every eigenvalue that is left out is above `complete_below`. If the solve stopped early, before
    a tie with too many members to hold, that tie is `blocked_by`.
    """

    values: Floats
    residuals: Floats
    rows: Floats
    complete_below: float
    blocked_by: LargeTie | None = None


def tie_ends(values: Floats, residuals: Floats) -> Ints:
    """Each count of the ascending `values` that splits no tie: [1, 3] for 0, 2, 2."""
    apart = np.diff(values) > residuals[:-1] + residuals[1:] + ROUNDING
    return np.flatnonzero(np.append(apart, True)[: len(values)]).astype(np.int64) + 1


def tie_spans(ends: Ints) -> list[slice]:
    """The indices of each tie. A simple eigenvalue counts as a tie of one."""
    return [slice(start, end) for start, end in pairwise([0, *ends.tolist()])]


def just_below(values: Floats, index: int) -> float:
    """A level that separates the tie which starts at `index` from the values before it."""
    gap = values[index] - values[index - 1] if index else math.inf
    return float(values[index] - min(gap / 2, 2 * MAX_TIE_GAP))


def just_above(values: Floats, index: int) -> float:
    """A level above the tie that ends at `index`, and much nearer to it than to the next value."""
    if index + 1 == len(values):
        return float(values[index] + 2 * MAX_TIE_GAP)
    gap = values[index + 1] - values[index]
    return float(values[index] + min(gap / 2, max(2 * MAX_TIE_GAP, gap / 100)))
