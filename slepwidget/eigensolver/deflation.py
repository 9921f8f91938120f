"""The outer loop: run Lanczos, lock the converged eigenpairs, and repeat until none is missing.

To lock an eigenpair is to keep it as found, and to make later runs orthogonal to it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slepwidget.arrays import Floats
from slepwidget.eigensolver.completeness import none_missing
from slepwidget.eigensolver.eigenpairs import (
    MAX_RESIDUAL,
    MAX_TIE_GAP,
    ROUNDING,
    Eigenpairs,
    LargeTie,
    Request,
    just_above,
    just_below,
    tie_ends,
    tie_spans,
)
from slepwidget.eigensolver.lanczos import BlockLanczos
from slepwidget.eigensolver.schedule import FilterSchedule
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers
from slepwidget.errors import ConvergenceError

_SMALLEST_BLOCK = 2
_LARGEST_BLOCK = 64
_MOST_BLOCK_ENTRIES = 8_000_000
# After a run that locks nothing (a failure), the Lanczos block is this many times as large.
_BLOCK_GROWTH = 4
_MOST_FAILED_RUNS = 4
# A dense solve is quicker if more than one eigenpair in this many is wanted.
DENSE_FROM_ONE_IN = 5
# Past this share of all eigenpairs, the space orthogonal to them is too small for Lanczos.
_LARGEST_SHARE = 0.8


def with_extras(count: int) -> int:
    """A few more than `count`. The gap after the last wanted eigenvalue makes the check quick."""
    return count + count // 20 + 4


class DenseIsFaster(Exception):
    """Iterating would take longer than a dense solve of the whole matrix."""


@dataclass(frozen=True)
class _Target:
    """The next aim: lock every eigenvalue below `level`. Its ties lack about `missing` members.

    The first `size` eigenpairs are then the result. `size` is None while too few are locked.
    """

    level: float
    size: int | None = None
    blocked_by: LargeTie | None = None
    missing: int = 0


class DeflatedSolver:
    """Solves a request for one matrix, with the filters of a schedule.

    With `has_dense_fallback`, it raises `DenseIsFaster` as soon as convergence is slow.
    """

    def __init__(
        self,
        matrix: SymmetricMatrix,
        request: Request,
        schedule: FilterSchedule,
        has_dense_fallback: bool,
        workers: Workers,
    ) -> None:
        self._matrix, self._request, self._schedule = matrix, request, schedule
        self._has_dense_fallback, self._workers = has_dense_fallback, workers
        self._random = np.random.default_rng(0)
        # The locked eigenpairs, in ascending order.
        self._rows = np.empty((0, len(matrix)))
        self._values, self._residuals = np.empty(0), np.empty(0)
        # The ties that probably have more members than are locked.
        self._incomplete_ties: list[LargeTie] = []
        # The count of the last run that filled in missed eigenpairs, if it found them all; else 0.
        self._last_full_count = 0
        if matrix.null_vector is not None:
            self._lock(matrix.null_vector[None], np.ones(1))

    def solve(self, report: Callable[[float], None]) -> Eigenpairs:
        failures = 0
        while failures < _MOST_FAILED_RUNS:
            target = self._target()
            if self._is_complete_below(target.level):
                self._incomplete_ties = [
                    tie for tie in self._incomplete_ties if tie.value >= target.level
                ]
                if target.size is None:
                    self._schedule.next_slice()
                elif target.blocked_by is not None or target.size >= self._request.count:
                    kept = slice(target.size)
                    pairs = self._values[kept], self._residuals[kept], self._rows[kept]
                    return Eigenpairs(*pairs, target.level, target.blocked_by)
                continue
            before = len(self._values)
            self._run_lanczos(target, failures, report)
            failures = failures + 1 if len(self._values) == before else 0
        raise ConvergenceError(
            f"The residuals stayed above {MAX_RESIDUAL:g} of the operator's norm."
        )

    def _is_complete_below(self, level: float) -> bool:
        if self._matrix.null_vector is not None and level <= 0:
            return True
        filter_ = self._schedule.filter(self._values, self._rows)
        return level < math.inf and none_missing(
            filter_, self._rows, level, self._workers, self._random
        )

    def _target(self) -> _Target:
        """The next aim, given the locked eigenvalues and the estimated sizes of their ties."""
        values, total, missing = self._values, 0, 0
        for span in tie_spans(tie_ends(values, self._residuals)):
            locked = span.stop - span.start
            tie = self._incomplete_tie(values[span]) or LargeTie(values[span.start], locked, locked)
            total += max(locked, tie.at_least)
            if total > self._request.most:
                return _Target(just_below(values, span.start), span.start, tie, missing)
            missing += max(0, tie.about - locked)
            if total >= self._request.count:
                return _Target(just_above(values, span.stop - 1), span.stop, missing=missing)
        return _Target(self._schedule.slice_end, missing=missing)

    def _incomplete_tie(self, tied: Floats) -> LargeTie | None:
        """The estimate, if there is one, for the tie whose locked values are `tied`."""
        low, high = tied[0] - ROUNDING, tied[-1] + ROUNDING
        return next((tie for tie in self._incomplete_ties if low <= tie.value <= high), None)

    def _run_lanczos(self, target: _Target, failures: int, report: Callable[[float], None]) -> None:
        locked, wanted = len(self._values), self._request.count
        share = (locked + target.missing) / len(self._matrix)
        is_slow = failures > 0 or share > 1 / DENSE_FROM_ONE_IN
        if share > _LARGEST_SHARE or (is_slow and self._has_dense_fallback):
            raise DenseIsFaster
        block = self._block_size(target.level, failures)
        if target.size is None:
            count = max(with_extras(wanted) - locked, 2 * block)
        else:
            # Enough eigenpairs are locked, so this run only fills in those missed among them.
            count = max(min(2 * target.missing, wanted), 2 * block, 8)
            # Many nearly equal eigenvalues form one tie of unknown size, so the count doubles.
            count = max(count, min(2 * self._last_full_count, locked // 2))

        filter_ = self._schedule.filter(self._values, self._rows)
        least_gain = filter_.gain(target.level) if math.isfinite(target.level) else -math.inf
        done = min(locked / (locked + max(count, target.missing)), 0.9)
        lanczos = BlockLanczos(filter_, self._rows, block, self._workers, self._random)
        rows, weights = lanczos.run(
            count, least_gain, lambda fraction: report(done + (1 - done) * fraction)
        )
        self._last_full_count = count if len(rows) == count and target.size is not None else 0
        self._estimate_ties(*self._lock(rows, weights), block)

    def _block_size(self, level: float, failures: int) -> int:
        """Large enough to finish every incomplete tie below `level`, if memory allows."""
        order = len(self._matrix)
        # A small matrix must have room for many steps of the block.
        largest = min(_LARGEST_BLOCK, _MOST_BLOCK_ENTRIES // order, order // 50)
        missing = max(
            (
                tie.about - np.count_nonzero(np.abs(self._values - tie.value) <= MAX_TIE_GAP)
                for tie in self._incomplete_ties
                if tie.value < level
            ),
            default=0,
        )
        wanted = max(missing + missing // 4, _SMALLEST_BLOCK) * _BLOCK_GROWTH**failures
        return int(min(wanted, max(largest, _SMALLEST_BLOCK)))

    def _lock(self, rows: Floats, weights: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """Lock the `rows` whose residual is small for the matrix, and not only for the filter.

        It returns each locked row's quadrature weight (1 for an old row), and whether it is new.
        """

        def value_and_residual(row: Floats) -> tuple[float, float]:
            image = self._matrix @ row
            value = float(image @ row)
            return value, float(np.linalg.norm(image - value * row))

        values, residuals = np.array(self._workers.map(value_and_residual, rows)).reshape(-1, 2).T
        old = len(self._values)
        values = np.concatenate([self._values, values])
        residuals = np.concatenate([self._residuals, residuals])
        order = np.argsort(values, kind="stable")
        order = order[residuals[order] <= MAX_RESIDUAL]
        # Row by row, since concatenating and then sorting would hold a further copy.
        merged = np.empty((len(order), rows.shape[1]))
        for place, index in enumerate(order):
            merged[place] = self._rows[index] if index < old else rows[index - old]
        self._values, self._residuals, self._rows = values[order], residuals[order], merged
        return np.concatenate([np.ones(old), weights])[order], order >= old

    def _estimate_ties(self, weights: Floats, is_new: NDArray[np.bool_], block: int) -> None:
        """Estimate the size of each tie that gained a whole block of members, and may have more."""
        for span in tie_spans(tie_ends(self._values, self._residuals)):
            if not is_new[span].any():
                continue
            while (outdated := self._incomplete_tie(self._values[span])) is not None:
                self._incomplete_ties.remove(outdated)
            if is_new[span].sum() >= block:
                locked, about = span.stop - span.start, float(weights[span].sum())
                # Six standard deviations below the estimate.
                at_least = about - 6 * math.sqrt(2 * about / block)
                value = float(self._values[span.start])
                self._incomplete_ties.append(
                    LargeTie(value, max(locked, int(at_least)), max(locked + 1, round(about)))
                )
