"""The layout of one connected graph, from a coarse version of it down to its nodes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from slepwidget.layout.forces import loosen, relax

_COARSEST = 80
_BUDGET = 4e6  # edges visited, over the steps of one level
_CHUNK = 50_000


def multilevel(
    weights: sparse.csr_array,
    share: float,
    random: np.random.Generator,
    report: Callable[[float], None],
) -> np.ndarray:
    """One complex number for each node, in time about linear in the edges.

    A component with a small `share` of the picture gets fewer steps.
    """
    size = weights.shape[0]
    degrees = weights.sum(axis=1)
    masses = degrees + 0.15 * degrees.mean()
    # Nothing pulls the branches around hubs apart, so they need evening out. On a ring or a mesh,
    # where degrees are alike, that would only make it buckle.
    counts = np.diff(weights.indptr)
    settle = partial(relax, evenness=min(2.0, 4 * counts.std() / counts.mean()))
    budget = _BUDGET * min(1.0, 10 * share)
    # On millions of edges, smoothing is most of the cost.
    n_probes, smoothing = (12, 12) if weights.nnz < budget else (8, 7)
    probes = random.standard_normal((size, n_probes), dtype=np.float32)
    finer: list[tuple[sparse.csr_array, np.ndarray, np.ndarray]] = []
    while weights.shape[0] > _COARSEST:
        probes = _diffuse(weights, masses, probes, steps=2 if finer else smoothing)
        groups = _group(weights, probes)
        if groups.max() < 3:
            break
        finer.append((weights, masses, groups))
        members = sparse.csr_array((masses, (groups, np.arange(len(groups)))))
        masses = members.sum(axis=1)
        probes = members @ probes / masses[:, None]
        weights = _quotient(weights, groups)
        report(0.6 * (1 - 0.5 ** len(finer)))

    reach = max(0.12, 2 / np.sqrt(size))
    # Stiff springs have few local minima, so they untangle the start.
    points = settle(
        weights, masses, _by_hops(weights, random), reach=2.0, steps=_steps(weights, budget) // 3
    )
    points = settle(weights, masses, points, reach=reach, steps=_steps(weights, budget))
    for weights, masses, groups in reversed(finer):
        points = points[groups] + _noise(len(groups), random) * 0.2 / np.sqrt(len(points))
        points = settle(weights, masses, points, reach=reach, steps=_steps(weights, budget))
        report(0.6 + 0.3 * (len(groups) / size) ** 0.5)
    return loosen(points)


def _steps(weights: sparse.csr_array, budget: float) -> int:
    return int(np.clip(budget / (weights.nnz + 10 * weights.shape[0] + 20_000), 9, 150))


def _noise(size: int, random: np.random.Generator) -> np.ndarray:
    return random.standard_normal(2 * size, dtype=np.float32).view(np.complex64)


def _by_hops(weights: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    """A start without folds: the two main axes of the hop counts from a few pivots."""
    size = weights.shape[0]
    pivots = random.permutation(size)[:_COARSEST]
    squares = csgraph.dijkstra(weights, indices=pivots, unweighted=True).T ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    axes, scales, _ = np.linalg.svd(squares, full_matrices=False)
    points = axes[:, :2] @ (np.sqrt(scales[:2]) * [1, 1j])
    # Where many nodes are alike, as around a hub, the axes single out a few. Rein those in.
    points /= np.maximum(points.std(), np.abs(points) / 2)
    return points + 0.05 * _noise(size, random)


def _diffuse(
    weights: sparse.csr_array, masses: np.ndarray, probes: np.ndarray, steps: int
) -> np.ndarray:
    """Average random signals over neighbours, until they are alike within a community.

    A Chebyshev polynomial of the lazy random walk damps its eigenvalues from −1 to 0.6, the noise,
    in half the steps that the walk itself would take.
    """
    moving = (1 / masses / 0.4)[:, None]
    staying = 1.2 / 0.4 - weights.sum(axis=1)[:, None] * moving

    def twice_the_walk(signals: np.ndarray) -> np.ndarray:
        moved = weights @ signals
        moved *= moving
        moved += staying * signals
        return moved

    previous, current = probes, twice_the_walk(probes) / 2
    for _ in range(steps - 1):
        previous, current = current, twice_the_walk(current) - previous
    return current


def _group(weights: sparse.csr_array, probes: np.ndarray) -> np.ndarray:
    """Join each node to the neighbour most like it (Ron, Safro and Brandt's algebraic distance)."""
    size = weights.shape[0]
    tails = np.repeat(np.arange(size, dtype=np.int32), np.diff(weights.indptr))
    costs = np.empty(weights.nnz, dtype=np.float32)
    for start in range(0, weights.nnz, _CHUNK):
        chunk = slice(start, start + _CHUNK)
        gaps = probes.take(tails[chunk], axis=0) - probes.take(weights.indices[chunk], axis=0)
        costs[chunk] = np.einsum("ij,ij->i", gaps, gaps) / np.sqrt(weights.data[chunk])
    best = np.flatnonzero(costs == np.minimum.reduceat(costs, weights.indptr[:-1])[tails])
    best = best[np.diff(tails[best], prepend=-1) > 0]
    links = sparse.csr_array((np.ones(size), (tails[best], weights.indices[best])), (size, size))
    return csgraph.connected_components(links, directed=False)[1]


def _quotient(weights: sparse.csr_array, groups: np.ndarray) -> sparse.csr_array:
    """The graph of the groups, without the edges inside them."""
    size = len(groups)
    rows = np.arange(size + 1, dtype=groups.dtype)
    membership = sparse.csr_array((np.ones(size, dtype=np.float32), groups, rows))
    renamed = sparse.csr_array(
        (weights.data, groups.take(weights.indices), weights.indptr), membership.shape
    )
    merged = membership.T.tocsr() @ renamed
    merged.data[merged.indices == np.repeat(rows[: merged.shape[0]], np.diff(merged.indptr))] = 0
    merged.eliminate_zeros()
    return merged
