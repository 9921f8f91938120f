"""The Leiden algorithm, which maximises modularity, by igraph."""

import random
from collections.abc import Iterator
from functools import partial

import numpy as np

from slepwidget.checks import real_number, whole_number
from slepwidget.community.partition import EQUAL_MODULARITY, Partition
from slepwidget.community.to_igraph import to_igraph
from slepwidget.graph import GraphLike, as_graph
from slepwidget.memory import require_memory
from slepwidget.progress import progress
from slepwidget.spectral.operators import require_edges

# A larger graph gets fewer starts.
_MAX_STARTS, _EDGES_OVER_ALL_STARTS = 10, 100_000
# A start ends with the first round that raises its quality by less than this.
_LEAST_GAIN = 1e-5
_MAX_ROUNDS = 10
_BYTES_PER_EDGE = 300


def leiden(graph: GraphLike, *, resolution: float = 1.0, seed: int = 0) -> Partition:
    """Connected groups of high modularity, with no k to choose (Traag, Waltman and van Eck 2019).

    A `resolution` γ above 1 gives more and smaller groups; the result's `modularity` is always
    the plain Q. Small graphs get the best of up to ten starts. This is the method for large ones.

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
    import igraph

    graph = as_graph(graph)
    require_edges(graph)
    resolution = real_number(resolution, "resolution", above=0)
    require_memory(
        _BYTES_PER_EDGE * graph.n_edges,
        f"Leiden on {graph.n_edges:,} edges",
        "Keep the strongest edges with graph.threshold().",
    )
    network, weights = to_igraph(graph)
    starts = int(np.clip(_EDGES_OVER_ALL_STARTS // graph.n_edges, 1, _MAX_STARTS))
    run_round = partial(network.community_leiden, "modularity", weights, resolution, n_iterations=2)

    def rounds_of_one_start() -> Iterator[igraph.VertexClustering]:
        membership, quality = None, -np.inf
        for _ in range(_MAX_ROUNDS):
            found = run_round(initial_membership=membership)
            yield found
            if found.quality < quality + _LEAST_GAIN:
                return
            membership, quality = found.membership, found.quality

    highest, best = -np.inf, None
    # igraph gets a generator of its own, so that the user's `random` state is left alone.
    igraph.set_random_number_generator(random.Random(whole_number(seed, "seed", 0)))
    try:
        with progress("Leiden") as report:
            for start in range(starts):
                for done, found in enumerate(rounds_of_one_start(), 1):
                    if found.quality > highest + EQUAL_MODULARITY:
                        highest, best = found.quality, found.membership
                    report((start + done / _MAX_ROUNDS) / starts)
    finally:
        igraph.set_random_number_generator(random)
    repeat = partial(leiden, resolution=resolution, seed=seed)
    return Partition.of("leiden", graph, np.array(best), repeat=repeat)
