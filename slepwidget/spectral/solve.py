"""A graph's leading eigenpairs: modularity as a whole, a Laplacian component by component."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from slepwidget.errors import ConvergenceError
from slepwidget.memory import available_memory, require_memory
from slepwidget.progress import progress
from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.operators import Matrix, operator_matrix
from slepwidget.spectral.routes import lowest, working_bytes
from slepwidget.spectral.search import CLEARANCE, Found
from slepwidget.spectral.spectrum import (
    Request,
    Spectrum,
    apply_conventions,
    equalised,
    repeatable_columns,
)
from slepwidget.spectral.ties import Ints, LargeTie, tie_ends

if TYPE_CHECKING:
    from slepwidget.graph import Graph

_MATRIX_BYTES_PER_ENTRY = 80
_NODES_AT_ONCE = 4096


@dataclass
class _Part:
    """A block of the operator that no other is coupled to, and what is known of it so far."""

    nodes: Ints
    matrix: Matrix
    found: Found | None = None


def solve(graph: Graph, operator: str, request: Request) -> Spectrum:
    """Solve `request` afresh. The same graph always gives the same numbers."""
    groups = np.zeros(len(graph), np.int32) if operator == "modularity" else graph.components
    sizes = np.bincount(groups)
    if len(sizes) > request.most:
        zeros = LargeTie(0.0, len(sizes), len(sizes))
        nothing = np.empty(0), np.empty((len(graph), 0)), np.empty(0, np.int64)
        return Spectrum(*nothing, request.count, 0, zeros)
    _require_room(graph, operator, sizes, request.count)

    parts, unit = _split(graph, operator, groups)
    with progress(f"Solving for {request.count:,} eigenvectors") as report:
        try:
            found, size, blocked_by = _solve_parts(parts, request, report)
        except ConvergenceError as error:
            raise ConvergenceError(
                f"The {operator} basis of {request.count:,} vectors did not converge. {error} "
                "Very uneven weights can cause this: try graph.binary(), or another operator."
            ) from None
    nodes = [part.nodes for part in parts]
    del parts

    values, residuals, order = _merged(found)
    values, residuals = values[:size], residuals[:size]
    vectors = _assemble(nodes, found, order[:size])
    own_values, ends = equalised(values, residuals, unit)
    apply_conventions(vectors, ends)
    if blocked_by is not None:
        value = 0.0 if abs(blocked_by.value) < CLEARANCE else blocked_by.value * unit
        blocked_by = LargeTie(value, blocked_by.at_least, blocked_by.about)
    repeatable = repeatable_columns(values, ends)
    return Spectrum(own_values, vectors, ends, request.count, repeatable, blocked_by)


def _require_room(graph: Graph, operator: str, sizes: Ints, count: int) -> None:
    def needed(vectors: int) -> int:
        largest = int(sizes.max())
        held = 8 * len(graph) * max(vectors, len(sizes))
        solving = working_bytes(largest, vectors) + held * (len(graph) - largest) // len(graph)
        return max(solving, 2 * held) + _MATRIX_BYTES_PER_ENTRY * graph.adjacency.nnz

    # Leave some of the memory for whatever will use the basis.
    fits = bisect_right(range(1, count), 0.8 * available_memory(), key=needed)
    fits -= fits % 10 if fits > 10 else 0
    way_out = (
        f"Try size={fits}, as in "
        f'sw.explore(sw.eigenbasis(graph, "{operator}", size={fits}), bandwidth={fits}).'
        if fits
        else "Take a part of the graph, with graph.subgraph()."
    )
    task = f"A basis of {count:,} vectors on {len(graph):,} nodes"
    require_memory(needed(count), task, way_out)


def _split(graph: Graph, operator: str, groups: np.ndarray) -> tuple[list[_Part], float]:
    matrix, unit = operator_matrix(graph, operator)
    order = _fast_order(graph, groups)
    matrix = matrix.take(order)
    if operator == "modularity":
        return [_Part(order, matrix)], unit
    roots = np.sqrt(graph.degrees[order] / graph.degrees.max())
    parts = []
    sizes = np.bincount(groups)
    for end, size in zip(np.cumsum(sizes), sizes, strict=True):
        span = slice(end - size, end)
        null = roots[span] if operator == "normalized" and size > 1 else np.ones(size)
        block = Matrix(matrix.entries[span, span], null=null / np.linalg.norm(null))
        parts.append(_Part(order[span], block))
    return parts, unit


def _fast_order(graph: Graph, groups: np.ndarray) -> Ints:
    """The nodes by group, with neighbours near each other and rows of equal length in runs.

    A sparse product then misses the cache less often, and mispredicts fewer branches.
    """
    start = np.argmax(graph.components == np.argmax(np.bincount(graph.components)))
    reached = breadth_first_order(graph.adjacency, start, return_predecessors=False)
    batches = np.full(len(graph), -1)
    batches[reached] = np.arange(len(reached)) // _NODES_AT_ONCE
    return np.lexsort((np.diff(graph.adjacency.indptr), batches, groups))


def _solve_parts(
    parts: list[_Part], request: Request, report: Callable[[float], None]
) -> tuple[list[Found], int, LargeTie | None]:
    """Solve each part as far as the whole needs. Gives the size, and the tie that blocked it."""
    total = sum(len(part.nodes) for part in parts)
    # Each of the other components takes one place, with its zero.
    others = len(parts) - 1
    enough = max(request.count - others, 1)
    pending = [
        (part, min(enough, 8 + math.ceil(1.5 * enough * len(part.nodes) / total))) for part in parts
    ]
    done = 0.0
    while True:
        for part, count in pending:
            share = len(part.nodes) / total

            def report_part(fraction: float, done: float = done, share: float = share) -> None:
                report(min(done + share * fraction, 0.99))

            part.found = lowest(part.matrix, count, request.most - others, report_part)
            done += share
        found = [part.found for part in parts if part.found is not None]
        values, residuals, _ = _merged(found)
        ends = np.append(0, tie_ends(values, residuals))
        last = int(np.searchsorted(ends, request.count))

        edge = values[ends[last] - 1] if last < len(ends) else math.inf
        blocked_at = min((f.blocked_by.value for f in found if f.blocked_by), default=math.inf)
        pending = [
            (part, 2 * len(f.values))
            for part, f in zip(parts, found, strict=True)
            if f.blocked_by is None and f.beyond <= min(edge, blocked_at) and f.beyond < math.inf
        ]
        if pending:
            continue
        horizon = min(f.beyond for f in found)
        if edge < horizon:
            if ends[last] <= request.most:
                return found, int(ends[last]), None
            members = int(ends[last] - ends[last - 1])
            return found, int(ends[last - 1]), LargeTie(float(edge), members, members)
        size = int(ends[ends <= np.searchsorted(values, horizon)].max())
        return found, size, _whole_tie(found, values[size:], blocked_at)


def _whole_tie(found: list[Found], held: Floats, value: float) -> LargeTie:
    """The members of the tie at `value` in every part, whether computed or only measured."""
    computed = int(np.count_nonzero(held <= value + CLEARANCE))
    ties = [f.blocked_by for f in found if f.blocked_by and f.blocked_by.value <= value + CLEARANCE]
    at_least, about = sum(tie.at_least for tie in ties), sum(tie.about for tie in ties)
    return LargeTie(value, computed + at_least, computed + about)


def _merged(found: list[Found]) -> tuple[Floats, Floats, Ints]:
    values = np.concatenate([f.values for f in found])
    order = np.argsort(values, kind="stable")
    return values[order], np.concatenate([f.residuals for f in found])[order], order


def _assemble(nodes: list[Ints], found: list[Found], chosen: Ints) -> Floats:
    """Row-major N × size, from the `chosen` of all the parts' vectors laid end to end."""
    vectors = np.zeros((sum(map(len, nodes)), len(chosen)))
    counts = [len(f.values) for f in found]
    owners = np.repeat(np.arange(len(found)), counts)[chosen]
    for owner, (members, part) in enumerate(zip(nodes, found, strict=True)):
        columns = np.flatnonzero(owners == owner)
        for first in range(0, len(members), _NODES_AT_ONCE):
            some = slice(first, first + _NODES_AT_ONCE)
            vectors[np.ix_(members[some], columns)] = part.rows[: len(columns), some].T
    return vectors
