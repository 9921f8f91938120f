"""The Leiden algorithm, which maximises modularity."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from slepwidget.checks import real_number, whole_number
from slepwidget.community.partition import EQUAL_MODULARITY, Partition, weighted_modularity
from slepwidget.community.signed_leiden import Level, improved
from slepwidget.community.to_igraph import to_igraph
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.memory import require_memory
from slepwidget.progress import progress
from slepwidget.spectral.operators import require_edges

# A larger graph gets fewer starts.
_MAX_STARTS, _EDGES_OVER_ALL_STARTS = 10, 100_000
# A start ends with the first round that raises its quality by less than this.
_LEAST_GAIN = 1e-5
_MAX_ROUNDS = 10
_BYTES_PER_EDGE = 300

# From each node's group, or from None for single nodes, to better groups and their quality.
Round = Callable[[list[int] | None], tuple[list[int], float]]


def leiden(graph: GraphLike, *, resolution: float = 1.0, seed: int = 0) -> Partition:
    """Connected groups of high modularity, with no k to choose (Traag, Waltman and van Eck 2019).

    A `resolution` γ above 1 gives more and smaller groups; the result's `modularity` is always
    the plain Q. Small graphs get the best of up to ten starts. This is the method for large ones.

    Where negative edges repel, it maximises signed modularity. That is slower, and a group may
    then be held together by common enemies alone.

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
        _BYTES_PER_EDGE * graph.n_edges,
        f"Leiden on {graph.n_edges:,} edges",
        "Keep the strongest edges with graph.threshold().",
    )
    starts = int(np.clip(_EDGES_OVER_ALL_STARTS // graph.n_edges, 1, _MAX_STARTS))
    rounds = _signed_rounds if graph.repels else _igraph_rounds
    highest, best = -np.inf, None
    with (
        rounds(graph, resolution, whole_number(seed, "seed", 0)) as run_round,
        progress("Leiden") as report,
    ):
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
def _igraph_rounds(graph: Graph, resolution: float, seed: int) -> Iterator[Round]:
    import igraph

    network, weights = to_igraph(graph)

    def run_round(groups: list[int] | None) -> tuple[list[int], float]:
        found = network.community_leiden(
            "modularity", weights, resolution, n_iterations=2, initial_membership=groups
        )
        return found.membership, found.quality

    # igraph gets a generator of its own, so that the user's `random` state is left alone.
    igraph.set_random_number_generator(random.Random(seed))
    try:
        yield run_round
    finally:
        igraph.set_random_number_generator(random)


@contextmanager
def _signed_rounds(graph: Graph, resolution: float, seed: int) -> Iterator[Round]:
    level, generator = Level.of(graph, resolution), np.random.default_rng(seed)

    def run_round(groups: list[int] | None) -> tuple[list[int], float]:
        found = improved(level, np.array(groups or range(len(graph))), generator)
        return found.tolist(), weighted_modularity(graph, found, resolution)

    yield run_round
