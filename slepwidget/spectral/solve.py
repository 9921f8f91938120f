"""Passing a graph's operator to the eigensolver: by component where it can be, or else whole."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from slepwidget.arrays import Ints
from slepwidget.eigensolver.blocks import Block, solve_blocks
from slepwidget.eigensolver.eigenpairs import MAX_TIE_GAP, LargeTie, Request
from slepwidget.eigensolver.routes import Route, working_bytes
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.errors import Advice, ConvergenceError
from slepwidget.graph import Graph
from slepwidget.memory import available_memory, require_memory
from slepwidget.progress import progress
from slepwidget.spectral.operators import (
    OPERATORS,
    Operator,
    null_count,
    operator_matrix,
    require_edges,
)
from slepwidget.spectral.spectrum import (
    Spectrum,
    apply_conventions,
    operator_eigenvalues,
    repeatable_columns,
)

# Bytes for each non-zero, summed over all the copies of the matrix that a solve holds.
_MATRIX_BYTES_PER_ENTRY = 80
# A suggested size leaves the rest of the memory for whatever will use the basis.
_SHARE_OF_MEMORY = 0.8
_NODES_SORTED_TOGETHER = 4096


def solve_spectrum(
    graph: Graph, operator: Operator, request: Request, route: Route = "cheapest"
) -> Spectrum:
    """Solve `request` without the caches. The same graph always gives the same numbers."""
    require_edges(graph)
    by_component = OPERATORS[operator].null_vector is not None
    block_of = graph.components if by_component else np.zeros(len(graph), np.int64)
    sizes = np.bincount(block_of)
    if (nulls := null_count(graph, operator)) > request.most:
        # So many components have the eigenvalue 0 that the very first tie is too large.
        zeros = LargeTie(value=0.0, at_least=nulls, about=nulls)
        nothing = np.empty(0), np.empty((len(graph), 0)), np.empty(0, np.int64)
        return Spectrum(*nothing, request.count, 0, zeros)
    _require_memory(graph, operator, sizes, request.count)

    blocks, scale = _diagonal_blocks(graph, operator, block_of)
    with progress(f"Solving for {request.count:,} eigenvectors") as report:
        try:
            pairs = solve_blocks(blocks, request, report, route)
        except ConvergenceError as error:
            raise ConvergenceError(
                f"The {operator} basis of {request.count:,} vectors did not converge. {error} "
                "Very uneven weights can cause this: try graph.binary(), or another operator."
            ) from None

    values, tie_ends = operator_eigenvalues(pairs.values, pairs.residuals, scale)
    vectors = pairs.rows.T
    apply_conventions(vectors, tie_ends)
    if (tie := pairs.blocked_by) is not None:
        tie = replace(tie, value=0.0 if abs(tie.value) < MAX_TIE_GAP else tie.value * scale)
    # The leading columns that a solve of another size would give too.
    repeatable = repeatable_columns(pairs.values, tie_ends)
    return Spectrum(values, vectors, tie_ends, request.count, repeatable, tie)


def _require_memory(graph: Graph, operator: Operator, block_sizes: Ints, count: int) -> None:
    """Refuse a solve that cannot fit in memory, and suggest a size that can."""

    def needed(vectors: int) -> int:
        largest = int(block_sizes.max())
        result = 8 * len(graph) * max(vectors, len(block_sizes))
        solving = working_bytes(largest, vectors) + result * (len(graph) - largest) // len(graph)
        return max(solving, 2 * result) + _MATRIX_BYTES_PER_ENTRY * graph.adjacency.nnz

    fits = bisect_right(range(1, count), _SHARE_OF_MEMORY * available_memory(), key=needed)
    fits -= fits % 10 if fits > 10 else 0
    example = f'sw.explore(sw.eigenbasis(graph, "{operator}", size={fits}), bandwidth={fits})'
    way_out = (
        Advice(f"(for an explorer, {example})", "sw.eigenbasis", size=fits)
        if fits
        else "Take a part of the graph, with graph.subgraph()."
    )
    task = f"A basis of {count:,} vectors on {len(graph):,} nodes"
    require_memory(needed(count), task, way_out)


def _diagonal_blocks(graph: Graph, operator: Operator, block_of: Ints) -> tuple[list[Block], float]:
    """The blocks of the operator's matrix, and its scale as in `operator_matrix`."""
    matrix, scale = operator_matrix(graph, operator)
    order = _cache_friendly_order(graph, block_of)
    matrix = matrix.submatrix(order)
    if (null_vector := OPERATORS[operator].null_vector) is None:
        return [Block(order, matrix)], scale
    degrees = graph.degrees[order] / graph.degrees.max()
    blocks = []
    sizes = np.bincount(block_of)
    for end, size in zip(np.cumsum(sizes), sizes, strict=True):
        span = slice(end - size, end)
        null = null_vector(degrees[span]) * graph.camps[order[span]] if size > 1 else np.ones(1)
        unit = null / np.linalg.norm(null) if null.any() else None
        block = SymmetricMatrix(matrix.entries[span, span], null_vector=unit)
        blocks.append(Block(order[span], block))
    return blocks, scale


def _cache_friendly_order(graph: Graph, block_of: Ints) -> Ints:
    """The nodes by block, with neighbours near each other and rows of equal length together.

    A sparse product then misses the cache less often, and mispredicts fewer branches.
    """
    start = np.argmax(graph.components == np.argmax(np.bincount(graph.components)))
    reached = breadth_first_order(graph.adjacency, int(start), return_predecessors=False)
    batch_of = np.full(len(graph), -1)
    batch_of[reached] = np.arange(len(reached)) // _NODES_SORTED_TOGETHER
    return np.lexsort((np.diff(graph.adjacency.indptr), batch_of, block_of))
