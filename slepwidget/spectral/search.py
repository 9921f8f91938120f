"""The lowest eigenpairs of one large matrix, with none missed."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slepwidget.errors import ConvergenceError
from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.crew import Crew
from slepwidget.spectral.lanczos import Lanczos, nothing_missed
from slepwidget.spectral.operators import Matrix
from slepwidget.spectral.strategy import Strategy
from slepwidget.spectral.ties import ROUNDING, LargeTie, tie_ends, tie_spans

# The largest residual that is accepted. Most are a thousand times smaller.
RESIDUAL = 2e-11
# Eigenvalues this much above one that was accepted cannot be tied with it.
CLEARANCE = 2 * RESIDUAL + ROUNDING

_FIRST_BLOCK = 2
_LARGEST_BLOCK = 64
_BLOCK_ENTRIES = 8_000_000
_MOST_IDLE_ROUNDS = 4


class DenseIsFaster(Exception):
    """The search found that it would take longer than solving the whole matrix."""


@dataclass(frozen=True)
class Found:
    """Every eigenpair up to the end of a tie, with the vectors as rows.

    No eigenvalue that is left out lies below `beyond`. If the search stopped at a tie too large to
    hold, that is `blocked_by`.
    """

    values: Floats
    residuals: Floats
    rows: Floats
    beyond: float
    blocked_by: LargeTie | None = None


@dataclass(frozen=True)
class _Goal:
    """Find every eigenvalue below `level`. With `size`, that many then finish the search."""

    level: float
    size: int | None = None
    blocked_by: LargeTie | None = None
    missing: int = 0


class Search:
    """Rounds of Lanczos, each deflated by all before it, until a check finds nothing missing.

    It wants `count` eigenpairs and the rest of their last tie, unless that runs past `most`. If
    it `has_fallback`, it raises `DenseIsFaster` as soon as the going is hard.
    """

    def __init__(
        self, matrix: Matrix, count: int, most: int, has_fallback: bool, crew: Crew
    ) -> None:
        self._matrix, self._count, self._most = matrix, count, most
        self._has_fallback, self._crew = has_fallback, crew
        self._random = np.random.default_rng(0)
        self._rows = np.empty((0, len(matrix)))
        self._values, self._residuals = np.empty(0), np.empty(0)
        self._unfinished: list[LargeTie] = []
        self._filled = 0
        if matrix.null is not None:
            self._accept(matrix.null[None])

    def run(self, strategy: Strategy, report: Callable[[float], None]) -> Found:
        idle = 0
        while idle < _MOST_IDLE_ROUNDS:
            goal = self._goal(strategy.reach)
            if self._is_complete_below(goal.level, strategy):
                short = [tie for tie in self._unfinished if tie.value < goal.level]
                self._unfinished = [tie for tie in self._unfinished if tie not in short]
                if goal.size is None:
                    strategy.advance()
                elif goal.blocked_by is not None or goal.size >= self._count:
                    kept = slice(goal.size)
                    found = self._values[kept], self._residuals[kept], self._rows[kept]
                    return Found(*found, goal.level, goal.blocked_by)
                continue
            before = len(self._values)
            self._round(strategy, goal, idle, report)
            idle = idle + 1 if len(self._values) == before else 0
        raise ConvergenceError(f"The residuals stayed above {RESIDUAL:g} of the operator's norm.")

    def _is_complete_below(self, level: float, strategy: Strategy) -> bool:
        if self._matrix.null is not None and level <= 0:
            return True
        filter_ = strategy.filter(self._values, self._rows)
        return level < math.inf and nothing_missed(
            filter_, self._rows, level, self._crew, self._random
        )

    def _goal(self, reach: float) -> _Goal:
        """The level that the eigenvalues found so far, and the sizes of their ties, call for."""
        values, total, missing = self._values, 0, 0
        for span in tie_spans(tie_ends(values, self._residuals)):
            held = span.stop - span.start
            tie = self._estimate(values[span]) or LargeTie(values[span.start], held, held)
            if total + max(held, tie.at_least) > self._most:
                return _Goal(just_below(values, span.start), int(span.start), tie, missing)
            total += max(held, tie.at_least)
            missing += max(0, tie.about - held)
            if total >= self._count:
                following = values[span.stop] if span.stop < len(values) else None
                level = _between(values[span.stop - 1], following)
                return _Goal(level, int(span.stop), missing=missing)
        return _Goal(reach, missing=missing)

    def _estimate(self, tied: Floats) -> LargeTie | None:
        low, high = tied[0] - ROUNDING, tied[-1] + ROUNDING
        return next((tie for tie in self._unfinished if low <= tie.value <= high), None)

    def _round(
        self, strategy: Strategy, goal: _Goal, idle: int, report: Callable[[float], None]
    ) -> None:
        held, order = len(self._values), len(self._matrix)
        expected = (held + goal.missing) / order
        if expected > 0.8 or (self._has_fallback and (idle or expected > 1 / 7)):
            raise DenseIsFaster
        largest = max(_FIRST_BLOCK, min(_LARGEST_BLOCK, _BLOCK_ENTRIES // order, order // 50))
        deepest = max(
            (
                tie.about - np.count_nonzero(np.abs(self._values - tie.value) <= CLEARANCE)
                for tie in self._unfinished
                if tie.value < goal.level
            ),
            default=0,
        )
        filter_ = strategy.filter(self._values, self._rows)
        block = int(
            min(max(deepest + deepest // 4, _FIRST_BLOCK, filter_.width) * 4**idle, largest)
        )
        # A few vectors more than are wanted open a gap, which makes the check quick.
        count = max(self._count + 4 + self._count // 20 - held, 2 * block)
        if goal.size is not None:
            count = max(min(2 * goal.missing, self._count), 2 * block, 8)
            # A long chain of nearly equal eigenvalues is one tie, of a size that nothing foretells.
            count = max(count, min(2 * self._filled, held // 2))

        above = filter_.gain(goal.level) if math.isfinite(goal.level) else -math.inf
        done = min(held / (held + max(count, goal.missing)), 0.9)
        rows, shares = Lanczos(filter_, self._rows, block, self._crew, self._random).converge(
            count, above, lambda fraction: report(done + (1 - done) * fraction)
        )
        self._filled = count if len(rows) == count and goal.size is not None else 0
        self._estimate_ties(*self._accept(rows, shares), block)

    def _accept(self, rows: Floats, shares: Floats | None = None) -> tuple[Floats, np.ndarray]:
        """Keep the rows whose true residual is small. Gives each known row's share, and if new."""

        def measure(row: Floats) -> tuple[float, float]:
            image = self._matrix @ row
            value = float(image @ row)
            return value, float(np.linalg.norm(image - value * row))

        values, residuals = np.array(self._crew.map(measure, rows)).reshape(-1, 2).T
        held = len(self._values)
        values = np.concatenate([self._values, values])
        residuals = np.concatenate([self._residuals, residuals])
        order = np.argsort(values, kind="stable")
        order = order[residuals[order] <= RESIDUAL]
        merged = np.empty((len(order), rows.shape[1]))
        for place, index in enumerate(order):
            merged[place] = self._rows[index] if index < held else rows[index - held]
        self._values, self._residuals, self._rows = values[order], residuals[order], merged
        shares = np.ones(len(rows)) if shares is None else shares
        return np.concatenate([np.ones(held), shares])[order], order >= held

    def _estimate_ties(self, shares: Floats, new: np.ndarray, block: int) -> None:
        """Record the likely size of each tie that filled the block, and so may have more."""
        for span in tie_spans(tie_ends(self._values, self._residuals)):
            if not new[span].any():
                continue
            while (stale := self._estimate(self._values[span])) is not None:
                self._unfinished.remove(stale)
            if new[span].sum() >= block:
                held, about = int(span.stop - span.start), float(shares[span].sum())
                at_least = about - 6 * math.sqrt(2 * about / block)
                value = float(self._values[span.start])
                self._unfinished.append(
                    LargeTie(value, max(held, int(at_least)), max(held + 1, round(about)))
                )


def _between(value: float, following: float | None) -> float:
    """A level that is clear of `value`'s tie, and well short of the `following` eigenvalue."""
    if following is None:
        return value + 2 * CLEARANCE
    return value + min((following - value) / 2, max(2 * CLEARANCE, (following - value) / 100))


def just_below(values: Floats, index: int) -> float:
    """A level that parts `values[index]` and its tie from the values before it."""
    gap = values[index] - values[index - 1] if index else math.inf
    return float(values[index] - min(gap / 2, 2 * CLEARANCE))
