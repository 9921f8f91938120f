"""The layout of one connected graph, from a coarse version of it down to its nodes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from slepwidget.arrays import batches
from slepwidget.layout.forces import relax, spread_crowds

_COARSEST_SIZE = 80
_EDGE_VISITS_PER_LEVEL = 4e6  # a budget, which sets the number of steps
_EDGES_AT_ONCE = 50_000


def multilevel_layout(
    weights: sparse.csr_array,
    share: float,
    random: np.random.Generator,
    report: Callable[[float], None],
) -> np.ndarray:
    """Each node's position x + iy, in time about linear in the edges.

    A component with a small `share` of the picture gets fewer steps.
    """
    size = weights.shape[0]
    degrees = weights.sum(axis=1)
    masses = degrees + 0.15 * degrees.mean()  # a node pushes in proportion to its mass
    # Branches around hubs bunch up unless they are spread evenly. That would distort a ring or a
    # mesh, so the spreading grows with the variation of the degrees.
    counts = np.diff(weights.indptr)
    settle = partial(relax, evenness=min(2.0, 4 * counts.std() / counts.mean()))
    budget = _EDGE_VISITS_PER_LEVEL * min(1.0, 10 * share)
    # Random test vectors, once smoothed, show which nodes to merge. On millions of edges the
    # smoothing is most of the cost, so it gets fewer vectors and steps.
    n_vectors, smoothing_steps = (12, 12) if weights.nnz < budget else (8, 7)
    test_vectors = random.standard_normal((size, n_vectors), dtype=np.float32)
    # For each level: its graph, its masses, and the node of the next level that each node joins.
    finer: list[tuple[sparse.csr_array, np.ndarray, np.ndarray]] = []
    while weights.shape[0] > _COARSEST_SIZE:
        test_vectors = _smooth(weights, masses, test_vectors, steps=2 if finer else smoothing_steps)
        groups = _aggregate(weights, test_vectors)
        if groups.max() < 3:  # too few nodes would be left to show a shape
            break
        finer.append((weights, masses, groups))
        members = sparse.csr_array((masses, (groups, np.arange(len(groups)))))
        masses = members.sum(axis=1)
        test_vectors = members @ test_vectors / masses[:, None]
        weights = _coarse_graph(weights, groups)
        report(0.6 * (1 - 0.5 ** len(finer)))

    reach = max(0.12, 2 / np.sqrt(size))
    # With a long reach the springs are linear and have few local minima, so start with those.
    points = settle(
        weights, masses, _pivot_mds(weights, random), reach=2.0, steps=_steps(weights, budget) // 3
    )
    points = settle(weights, masses, points, reach=reach, steps=_steps(weights, budget))
    for weights, masses, groups in reversed(finer):
        points = points[groups] + _noise(len(groups), random) * 0.2 / np.sqrt(len(points))
        points = settle(weights, masses, points, reach=reach, steps=_steps(weights, budget))
        report(0.6 + 0.3 * (len(groups) / size) ** 0.5)
    return spread_crowds(points)


def _steps(weights: sparse.csr_array, budget: float) -> int:
    """The steps that `budget` allows. A node costs as much as 10 edges, and a step 20,000 more."""
    return int(np.clip(budget / (weights.nnz + 10 * weights.shape[0] + 20_000), 9, 150))


def _noise(size: int, random: np.random.Generator) -> np.ndarray:
    return random.standard_normal(2 * size, dtype=np.float32).view(np.complex64)


def _pivot_mds(weights: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    """Starting positions by pivot MDS: the two main axes of the hop counts from a few nodes."""
    size = weights.shape[0]
    pivots = random.permutation(size)[:_COARSEST_SIZE]
    squares = csgraph.dijkstra(weights, indices=pivots, unweighted=True).T ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    axes, scales, _ = np.linalg.svd(squares, full_matrices=False)
    points = axes[:, :2] @ (np.sqrt(scales[:2]) * [1, 1j])
    # Where many nodes are alike, as around a hub, a few land far out. Limit their distance.
    points /= np.maximum(points.std(), np.abs(points) / 2)
    return points + 0.05 * _noise(size, random)


def _smooth(
    weights: sparse.csr_array, masses: np.ndarray, test_vectors: np.ndarray, steps: int
) -> np.ndarray:
    """Average the test vectors over neighbours, until they are alike within a community.

    A Chebyshev polynomial of the lazy random walk damps the eigenvalues from −1 to 0.6, which
    carry no community structure, in half the steps that the walk itself would take.
    """
    # For the lazy walk P, this is 2(P + 0.2) / 0.8, which maps those eigenvalues to ±2.
    moving = (1 / masses / 0.4)[:, None]
    staying = 1.2 / 0.4 - weights.sum(axis=1)[:, None] * moving

    def chebyshev_step(signals: np.ndarray) -> np.ndarray:
        moved = weights @ signals
        moved *= moving
        moved += staying * signals
        return moved

    previous, current = test_vectors, chebyshev_step(test_vectors) / 2
    for _ in range(steps - 1):
        previous, current = current, chebyshev_step(current) - previous
    return current


def _aggregate(weights: sparse.csr_array, test_vectors: np.ndarray) -> np.ndarray:
    """Join each node to the neighbour most like it (Ron, Safro and Brandt's algebraic distance)."""
    size = weights.shape[0]
    sources = np.repeat(np.arange(size, dtype=np.int32), np.diff(weights.indptr))
    costs = np.empty(weights.nnz, dtype=np.float32)
    for chunk in batches(weights.nnz, _EDGES_AT_ONCE):
        gaps = test_vectors.take(sources[chunk], axis=0)
        gaps -= test_vectors.take(weights.indices[chunk], axis=0)
        costs[chunk] = np.einsum("ij,ij->i", gaps, gaps) / np.sqrt(weights.data[chunk])
    best = np.flatnonzero(costs == np.minimum.reduceat(costs, weights.indptr[:-1])[sources])
    best = best[np.diff(sources[best], prepend=-1) > 0]  # the first of equals
    links = sparse.csr_array((np.ones(size), (sources[best], weights.indices[best])), (size, size))
    return csgraph.connected_components(links, directed=False)[1]


def _coarse_graph(weights: sparse.csr_array, groups: np.ndarray) -> sparse.csr_array:
    """The graph of the groups, without the edges inside them."""
    size = len(groups)
    rows = np.arange(size + 1, dtype=groups.dtype)
    membership = sparse.csr_array((np.ones(size, dtype=np.float32), groups, rows))
    renamed = sparse.csr_array(
        (weights.data, groups.take(weights.indices), weights.indptr), membership.shape
    )
    merged = membership.T.tocsr() @ renamed
    entry_rows = np.repeat(rows[: merged.shape[0]], np.diff(merged.indptr))
    merged.data[merged.indices == entry_rows] = 0
    merged.eliminate_zeros()
    return merged
