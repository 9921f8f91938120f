"""The Leiden algorithm, which maximises modularity, by igraph."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from slepwidget.checks import real_number, whole_number
from slepwidget.community.arguments import require_edges
from slepwidget.community.partition import Partition
from slepwidget.community.to_igraph import to_igraph
from slepwidget.graph import GraphLike
from slepwidget.memory import require_memory
from slepwidget.progress import progress

if TYPE_CHECKING:
    import igraph

_MAX_STARTS = 10
_EDGES_OVER_ALL_STARTS = 100_000
_MAX_ROUNDS = 10
_LEAST_GAIN = 1e-5
_BYTES_PER_EDGE = 300


def leiden(graph: GraphLike, *, resolution: float = 1.0, seed: int = 0) -> Partition:
    """Connected groups of high modularity, with no k to choose (Traag, Waltman and van Eck 2019).

    A `resolution` γ above 1 gives more and smaller groups; the result's `modularity` is always
    the plain Q. Small graphs get the best of up to ten starts. This is the method for large ones.

    >>> import slepwidget as sw
    >>> sw.community.leiden(sw.datasets.depression())
    <Partition by leiden: 4 groups of 8, 8, 8, 8; Q = 0.594>
    """
    graph = require_edges(graph, "Leiden")
    resolution = real_number(resolution, "resolution", above=0)
    require_memory(
        _BYTES_PER_EDGE * graph.n_edges,
        f"Leiden on {graph.n_edges:,} edges",
        "Keep the strongest edges with graph.threshold().",
    )
    network, weights = to_igraph(graph)
    starts = int(np.clip(_EDGES_OVER_ALL_STARTS // graph.n_edges, 1, _MAX_STARTS))
    highest, best = -np.inf, None
    with _seeded_igraph(whole_number(seed, "seed", 0)), progress("Leiden") as report:
        for start in range(starts):
            for done, found in enumerate(_rounds(network, weights, resolution), 1):
                if found.quality > highest + 1e-12:
                    highest, best = found.quality, found.membership
                report((start + done / _MAX_ROUNDS) / starts)
    repeat = partial(leiden, resolution=resolution, seed=seed)
    return Partition.of("leiden", graph, np.array(best), repeat=repeat)


def _rounds(
    network: "igraph.Graph", weights: np.ndarray, resolution: float
) -> Iterator["igraph.VertexClustering"]:
    """The clustering after each round from one start, until the quality stops rising."""
    membership, quality = None, -np.inf
    for _ in range(_MAX_ROUNDS):
        found = network.community_leiden(
            "modularity", weights, resolution, initial_membership=membership, n_iterations=2
        )
        yield found
        if found.quality < quality + _LEAST_GAIN:
            return
        membership, quality = found.membership, found.quality


@contextmanager
def _seeded_igraph(seed: int) -> Iterator[None]:
    """Give igraph its own generator, so that the user's `random` state is left alone."""
    import igraph

    igraph.set_random_number_generator(random.Random(seed))
    try:
        yield
    finally:
        igraph.set_random_number_generator(random)
