"""The Leiden algorithm, which maximises modularity."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from scipy import sparse

from slepwidget.checks import real_number, whole_number
from slepwidget.community.partition import EQUAL_MODULARITY, Partition, weighted_modularity
from slepwidget.community.to_igraph import to_igraph
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.memory import require_memory
from slepwidget.progress import progress
from slepwidget.spectral.operators import degrees_by_sign, require_edges

# A larger graph gets fewer starts.
_MAX_STARTS, _EDGES_OVER_ALL_STARTS = 10, 100_000
# A start ends with the first round that raises its quality by less than this.
_LEAST_GAIN = 1e-5
_MAX_ROUNDS = 10
_BYTES_PER_EDGE = 300
# A node can gain by joining strangers who also have enemies, but igraph tries only its neighbours'
# groups. So it gets this many edges of weight 0 to such nodes. With fewer, Q is often lower.
_STRANGERS = 8

# From each node's group, or from None for single nodes, to better groups and their quality.
Round = Callable[[list[int] | None], tuple[list[int], float]]


def leiden(graph: GraphLike, *, resolution: float = 1.0, seed: int = 0) -> Partition:
    """Connected groups of high modularity, with no k to choose (Traag, Waltman and van Eck 2019).

    A `resolution` γ above 1 gives more and smaller groups; the result's `modularity` is always
    the plain Q. Small graphs get the best of up to ten starts. This is the method for large ones.

    Where negative edges repel, it maximises signed modularity. A group may then be held together
    by common enemies alone.

    igraph cannot tell which generator it has, so after this it has its default, Python's `random`.
    If you gave it another with `igraph.set_random_number_generator`, call that again.

    Args:
        graph: A Graph, or anything that makes one.
        resolution: γ, which multiplies the weight that chance would put inside a group.
        seed: Fixes the random starts. No other generator is drawn from.

    >>> import slepwidget as sw
    >>> sw.community.leiden(sw.datasets.depression())
    <Partition by leiden: 4 groups of 8, 8, 8, 8; Q = 0.594>
    """
    graph = as_graph(graph)
    require_edges(graph)
    resolution = real_number(resolution, "resolution", above=0)
    require_memory(
        _BYTES_PER_EDGE * (graph.n_edges + _STRANGERS * len(graph) * graph.repels),
        f"Leiden on {graph.n_edges:,} edges",
        "Keep the strongest edges with graph.threshold().",
    )
    starts = int(np.clip(_EDGES_OVER_ALL_STARTS // graph.n_edges, 1, _MAX_STARTS))
    seed = whole_number(seed, "seed", 0)
    run_round = (
        _signed_round(graph, resolution, seed) if graph.repels else _plain_round(graph, resolution)
    )
    highest, best = -np.inf, None
    with _seeded_igraph(seed), progress("Leiden") as report:
        for start in range(starts):
            groups, previous = None, -np.inf
            for done in range(1, _MAX_ROUNDS + 1):
                groups, quality = run_round(groups)
                if quality > highest + EQUAL_MODULARITY:
                    highest, best = quality, groups
                report((start + done / _MAX_ROUNDS) / starts)
                if quality < previous + _LEAST_GAIN:
                    break
                previous = quality
    repeat = partial(leiden, resolution=resolution, seed=seed)
    return Partition.of("leiden", graph, np.array(best), repeat=repeat)


@contextmanager
def _seeded_igraph(seed: int) -> Iterator[None]:
    """igraph gets a generator of its own, so that the user's `random` state is left alone."""
    import igraph

    igraph.set_random_number_generator(random.Random(seed))
    try:
        yield
    finally:
        igraph.set_random_number_generator(random)


def _plain_round(graph: Graph, resolution: float) -> Round:
    network, weights = to_igraph(graph)

    def run_round(groups: list[int] | None) -> tuple[list[int], float]:
        found = network.community_leiden(
            "modularity", weights, resolution, n_iterations=2, initial_membership=groups
        )
        return found.membership, found.quality

    return run_round


def _signed_round(graph: Graph, resolution: float, seed: int) -> Round:
    """Signed modularity, as igraph's Potts model for a directed graph.

    Let p and n be the positive and negative degrees d, times √(γ / Σd). Putting i with j gains
    Aᵢⱼ − pᵢpⱼ + nᵢnⱼ. For out-weights o and in-weights t, igraph's gain is Aᵢⱼ − oᵢtⱼ − oⱼtᵢ, which
    is the same with o = (p + n) / 2 and t = p − n.
    """
    import igraph

    unit, chance = graph.adjacency.data.mean(), np.zeros((2, len(graph)))
    for sign, degrees in degrees_by_sign(graph):
        chance[int(sign < 0)] = degrees / np.sqrt(unit) * np.sqrt(resolution / degrees.sum())
    p, n = chance
    edges = sparse.triu(graph.attraction, format="coo")
    sources = np.repeat(np.flatnonzero(n), _STRANGERS)
    targets = np.random.default_rng(seed).choice(len(n), len(sources), p=n / n.sum())
    ends = np.hstack([edges.coords, [sources, targets]]).tolist()
    network = igraph.Graph(len(graph), zip(*ends, strict=True), directed=True)
    weights = np.pad(edges.data / unit, (0, len(sources))).tolist()
    sizes = {"node_weights": ((p + n) / 2).tolist(), "node_in_weights": (p - n).tolist()}

    def run_round(groups: list[int] | None) -> tuple[list[int], float]:
        found = network.community_leiden("CPM", weights, initial_membership=groups, **sizes)
        return found.membership, weighted_modularity(graph, np.array(found.membership), resolution)

    return run_round
