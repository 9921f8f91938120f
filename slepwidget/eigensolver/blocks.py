"""The smallest eigenpairs of a block-diagonal matrix, solved one block at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slepwidget.arrays import Floats, Ints, batches
from slepwidget.eigensolver.eigenpairs import MAX_TIE_GAP, Eigenpairs, LargeTie, Request, tie_ends
from slepwidget.eigensolver.routes import Route, smallest_eigenpairs
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix

# A block with a share s of the rows is first solved for 1.5 s × the count wanted, plus 8.
_SHARE_MARGIN = 1.5
_SPARE = 8
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Block:
    """A diagonal block, and the `indices` of its rows in the whole matrix."""

    indices: Ints
    matrix: SymmetricMatrix


def solve_blocks(
    blocks: list[Block], request: Request, report: Callable[[float], None], route: Route
) -> Eigenpairs:
    """As `smallest_eigenpairs`. Several blocks must each be positive semidefinite.

    The result's `rows` are the transpose of a row-major array with a column for each eigenvector.
    """
    order = sum(len(block.indices) for block in blocks)
    shares = [len(block.indices) / order for block in blocks]
    # Each other block with a null vector supplies at least one of the wanted eigenvalues: its 0.
    others = max(sum(block.matrix.null_vector is not None for block in blocks) - 1, 0)
    enough = max(request.count - others, 1)
    pending = {
        index: min(enough, _SPARE + math.ceil(_SHARE_MARGIN * enough * share))
        for index, share in enumerate(shares)
    }
    solved: dict[int, Eigenpairs] = {}
    done = share = 0.0

    def report_block(fraction: float) -> None:
        report(min(done + share * fraction, 0.99))

    while pending:
        for index, count in pending.items():
            share, own = shares[index], Request(count, request.most - others)
            solved[index] = smallest_eigenpairs(blocks[index].matrix, own, report_block, route)
            done += share
        results = list(solved.values())
        values = np.concatenate([result.values for result in results])
        ranking = np.argsort(values, kind="stable")
        values = values[ranking]
        residuals = np.concatenate([result.residuals for result in results])[ranking]
        ends = tie_ends(values, residuals)
        last_wanted = values[ends[ends >= request.count] - 1].min(initial=math.inf)
        large_tie_at = min(
            (result.blocked_by.value for result in results if result.blocked_by), default=math.inf
        )
        # A block is solved further if it may have more eigenvalues among those wanted.
        pending = {
            index: 2 * len(result.values)
            for index, result in solved.items()
            if result.blocked_by is None
            and math.isfinite(result.complete_below)
            and result.complete_below <= min(last_wanted, large_tie_at)
        }

    level = min(result.complete_below for result in results)
    if last_wanted < level:
        size, blocked_by = request.cut(values, ends)
    else:
        # One block stopped before a tie that is too large, so the whole result stops there.
        size = int(ends[ends <= np.searchsorted(values, level)].max(initial=0))
        blocked_by = _merged_tie(results, values[size:], large_tie_at)
    level = min(level, values[size:].min(initial=math.inf))
    vectors = _assemble(blocks, results, ranking[:size])
    return Eigenpairs(values[:size], residuals[:size], vectors.T, level, blocked_by)


def _merged_tie(results: list[Eigenpairs], remaining: Floats, value: float) -> LargeTie:
    """The tie at `value` over all blocks: its members in `remaining`, plus the uncomputed ones."""
    computed = int(np.count_nonzero(remaining <= value + MAX_TIE_GAP))
    ties = [result.blocked_by for result in results if result.blocked_by]
    ties = [tie for tie in ties if tie.value <= value + MAX_TIE_GAP]
    at_least, about = sum(tie.at_least for tie in ties), sum(tie.about for tie in ties)
    return LargeTie(value, computed + at_least, computed + about)


def _assemble(blocks: list[Block], results: list[Eigenpairs], chosen: Ints) -> Floats:
    """The eigenvectors as columns. `chosen` indexes the concatenation of the blocks' results."""
    vectors = np.zeros((sum(len(block.indices) for block in blocks), len(chosen)))
    owners = np.repeat(np.arange(len(results)), [len(result.values) for result in results])[chosen]
    for owner, (block, result) in enumerate(zip(blocks, results, strict=True)):
        columns = np.flatnonzero(owners == owner)
        for some in batches(len(block.indices), _ROWS_AT_ONCE):
            vectors[np.ix_(block.indices[some], columns)] = result.rows[: len(columns), some].T
    return vectors
