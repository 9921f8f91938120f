"""The nodes around a selection, for working on part of a large graph."""

from typing import NamedTuple

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.graph import Graph

# On a path graph a round adds only two nodes. Past this many, taking the whole graph is quicker.
_MOST_ROUNDS = 3000


class Region(NamedTuple):
    """The operator's `matrix` on the nodes `rows`.

    `selected` are the selected nodes' positions in `rows`, and `sqrt_weights` is S^½ there.
    """

    rows: Ints
    matrix: SymmetricMatrix
    selected: Ints
    sqrt_weights: Floats

    @classmethod
    def around(cls, graph: Graph, whole: SymmetricMatrix, weights: Floats, size: int) -> "Region":
        """About `size` nodes, among which is every node with a weight."""
        rows = _nearest(graph, weights, size)
        matrix = whole if len(rows) == len(whole) else whole.submatrix(rows)
        selected = np.flatnonzero(weights[rows])
        return cls(rows, matrix, selected, np.sqrt(weights[rows[selected]]))

    def spread(self, directions: Floats) -> Floats:
        """S^½ times columns that are given on the selected nodes, as rows on the whole region."""
        rows = np.zeros((directions.shape[1], len(self.rows)))
        rows[:, self.selected] = directions.T * self.sqrt_weights
        return rows


def _nearest(graph: Graph, weights: Floats, size: int) -> Ints:
    """The sorted positions of `size` nodes that hold the selection, or of its whole components.

    Nodes join in the order of the probability that a random walk from the selection reaches them,
    so the set follows strong edges and does not fan out from a hub.
    """
    if 2 * size > len(graph):  # Over half of the graph would save little.
        return np.arange(len(graph))
    inside, probability = weights > 0, weights.copy()
    added = np.flatnonzero(inside)
    count, frontier = len(added), added[:0]
    for _ in range(_MOST_ROUNDS):
        edges = graph.adjacency[added].tocoo()
        leaving = ~inside[edges.col]
        sources, targets = added[edges.row[leaving]], edges.col[leaving]
        transitions = edges.data[leaving] / graph.degrees[sources]
        np.add.at(probability, targets, probability[sources] * transitions)
        frontier = np.union1d(frontier, targets)
        ranked = frontier[np.argsort(-probability[frontier], kind="stable")]
        taken = min(max(count // 2, 1), size - count)
        added, frontier = ranked[:taken], ranked[taken:]
        inside[added] = True
        count += len(added)
        if count == size or not len(added):
            return np.flatnonzero(inside)
    return np.arange(len(graph))
