"""Ever larger sets of nodes around a selection, for working on part of a large graph."""

from collections.abc import Iterator

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.graph import Graph

# The first neighbourhood has 4096 nodes, or 8 for each selected node if that is more.
_SMALLEST = 4096
_NODES_PER_SELECTED = 8
_GROWTH = 4
# Nodes with less than this share of the largest weight need not be in a neighbourhood.
_NEGLIGIBLE_WEIGHT = 1e-3
# On a path graph a round adds only two nodes. Past this many, taking the whole graph is quicker.
_MOST_ROUNDS = 3000


def neighbourhoods(graph: Graph, weights: Floats) -> Iterator[Ints]:
    """Sorted node positions that hold the selection, each set four times as large as the last.

    The last is the whole graph. Nodes join in the order of the probability that a random walk
    from the selection reaches them, so a set follows strong edges and does not fan out from a hub.
    """
    inside = weights >= _NEGLIGIBLE_WEIGHT * weights.max()
    added = np.flatnonzero(inside)
    count, frontier = len(added), added[:0]
    size = max(_SMALLEST, _NODES_PER_SELECTED * count)
    probability = weights.copy()
    for _ in range(_MOST_ROUNDS):
        if 2 * size > len(graph):  # Over half of the graph would save little.
            break
        edges = graph.adjacency[added].tocoo()
        leaving = ~inside[edges.col]
        sources, targets = added[edges.row[leaving]], edges.col[leaving]
        transitions = edges.data[leaving] / graph.degrees[sources]
        np.add.at(probability, targets, probability[sources] * transitions)
        frontier = np.union1d(frontier, targets)
        if not len(frontier):  # The selection's components are used up.
            yield np.flatnonzero(inside)
            break
        ranked = frontier[np.argsort(-probability[frontier], kind="stable")]
        taken = min(max(count // 2, 1), size - count)
        added, frontier = ranked[:taken], ranked[taken:]
        inside[added] = True
        count += len(added)
        if count == size:
            yield np.flatnonzero(inside)
            size *= _GROWTH
    yield np.arange(len(graph))
