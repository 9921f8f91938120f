"""The smallest eigenpairs of a block-diagonal matrix, solved one block at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slepwidget.arrays import Floats, Ints, batches
from slepwidget.eigensolver.eigenpairs import MAX_TIE_GAP, Eigenpairs, LargeTie, Request, tie_ends
from slepwidget.eigensolver.routes import Route, smallest_eigenpairs
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix

# A block is first solved for this multiple of its share of the eigenpairs, and this many more.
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
    """As `smallest_eigenpairs`. Where there are several blocks, each must have the eigenvalue 0.

    The result's `rows` are the transpose of a row-major array with a column for each eigenvector.
    """
    order = sum(len(block.indices) for block in blocks)
    shares = [len(block.indices) / order for block in blocks]
    # The zeros of the other blocks take one place each.
    others = len(blocks) - 1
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
        parts = list(solved.values())
        values = np.concatenate([part.values for part in parts])
        ranking = np.argsort(values, kind="stable")
        values = values[ranking]
        residuals = np.concatenate([part.residuals for part in parts])[ranking]
        ends = tie_ends(values, residuals)
        last_wanted = values[ends[ends >= request.count] - 1].min(initial=math.inf)
        blocked_at = min(
            (part.blocked_by.value for part in parts if part.blocked_by), default=math.inf
        )
        # A block is solved further if it may have more eigenvalues among those wanted.
        pending = {
            index: 2 * len(part.values)
            for index, part in solved.items()
            if part.blocked_by is None
            and math.isfinite(part.complete_below)
            and part.complete_below <= min(last_wanted, blocked_at)
        }

    level = min(part.complete_below for part in parts)
    if last_wanted < level:
        size, blocked_by = request.cut(values, ends)
    else:
        # One block stopped before a tie that is too large, so the whole result stops there.
        size = int(ends[ends <= np.searchsorted(values, level)].max(initial=0))
        blocked_by = _merged_tie(parts, values[size:], blocked_at)
    level = min(level, values[size:].min(initial=math.inf))
    vectors = _assemble(blocks, parts, ranking[:size])
    return Eigenpairs(values[:size], residuals[:size], vectors.T, level, blocked_by)


def _merged_tie(parts: list[Eigenpairs], remaining: Floats, value: float) -> LargeTie:
    """The tie at `value` over all blocks: its members among the `remaining`, and those counted."""
    computed = int(np.count_nonzero(remaining <= value + MAX_TIE_GAP))
    ties = [part.blocked_by for part in parts if part.blocked_by]
    ties = [tie for tie in ties if tie.value <= value + MAX_TIE_GAP]
    at_least, about = sum(tie.at_least for tie in ties), sum(tie.about for tie in ties)
    return LargeTie(value, computed + at_least, computed + about)


def _assemble(blocks: list[Block], parts: list[Eigenpairs], chosen: Ints) -> Floats:
    """The `chosen` eigenvectors as columns. They are numbered through the blocks in turn."""
    vectors = np.zeros((sum(len(block.indices) for block in blocks), len(chosen)))
    owners = np.repeat(np.arange(len(parts)), [len(part.values) for part in parts])[chosen]
    for owner, (block, part) in enumerate(zip(blocks, parts, strict=True)):
        columns = np.flatnonzero(owners == owner)
        for some in batches(len(block.indices), _ROWS_AT_ONCE):
            vectors[np.ix_(block.indices[some], columns)] = part.rows[: len(columns), some].T
    return vectors
