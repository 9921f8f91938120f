"""The steps that lead to WalkTrap: the transition matrix, its powers and the walk distances."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from slepwidget.checks import whole_number
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.graph.core import refuse_repelling
from slepwidget.graph.selection import label_positions
from slepwidget.memory import require_memory

# Beyond this many nodes, taking the difference of each pair of rows is too slow.
_MOST_NODES_FOR_DIFFERENCES = 500


def transition_matrix(graph: GraphLike, steps: int = 1) -> pd.DataFrame:
    """Pᵗ for P = D⁻¹A: the chance that a walk from the row's node ends at the column's.

    A walker on an isolated node stays there. The table is dense; `random_walk` gives one row of
    it on a graph of any size.

    >>> import slepwidget as sw
    >>> chances = sw.community.transition_matrix(sw.datasets.depression())
    >>> round(float(chances.loc[1, 3]), 3)  # 3 of person 1's 18 shared symptoms
    0.167
    """
    graph = as_graph(graph)
    return _table(graph, _power(graph, steps, "The transition matrix"))


def random_walk(graph: GraphLike, start: Hashable, steps: int = 4) -> pd.DataFrame:
    """Where a walk from the node labelled `start` may be: column t is that node's row of Pᵗ.

    >>> import slepwidget as sw
    >>> walk = sw.community.random_walk(sw.datasets.depression(), start=1)
    >>> walk.loc[1:8].sum().round(2).tolist()  # the chance of being in the first group
    [1.0, 0.94, 0.81, 0.72, 0.64]
    """
    graph = as_graph(graph)
    steps = whole_number(steps, "steps", 0)
    require_memory(8 * len(graph) * (steps + 1), f"A walk of {steps:,} steps", "Use fewer steps.")
    chances = np.zeros((steps + 1, len(graph)))
    chances[0, label_positions(graph, [start])] = 1
    forward = _one_step(graph).T
    for step in range(steps):
        chances[step + 1] = forward @ chances[step]
    columns = pd.RangeIndex(steps + 1, name="step")
    return pd.DataFrame(chances.T, graph.labels, columns, copy=False)


def walk_distances(graph: GraphLike, steps: int = 4) -> pd.DataFrame:
    """r²ᵢⱼ = Σₖ (Pᵗᵢₖ − Pᵗⱼₖ)² / dₖ, small where walks end alike (Pons and Latapy 2005).

    An isolated node counts as having degree 1.

    >>> import slepwidget as sw
    >>> distances = sw.community.walk_distances(sw.datasets.depression())
    >>> bool(distances.loc[1, 2] < distances.loc[1, 9] / 10)
    True
    """
    graph = as_graph(graph)
    profiles = _power(graph, steps, "The table of walk distances")
    profiles /= np.sqrt(np.where(graph.degrees > 0, graph.degrees, 1))
    if len(graph) <= _MOST_NODES_FOR_DIFFERENCES:
        distance = scipy.spatial.distance
        return _table(graph, distance.squareform(distance.pdist(profiles, "sqeuclidean")))
    # One matrix product is far quicker, and loses digits only on nearly equal rows.
    squares = profiles @ profiles.T
    lengths = squares.diagonal().copy()
    squares *= -2
    squares += lengths[:, None] + lengths
    return _table(graph, np.maximum(squares, 0, out=squares))


def _one_step(graph: Graph) -> sparse.csr_array:
    """P = D⁻¹A, with a loop at each isolated node."""
    refuse_repelling(graph, "a random walk cannot use signs")
    isolated = (graph.degrees == 0).astype(np.float64)
    with_loops = graph.adjacency + sparse.diags_array(isolated)
    return sparse.csr_array(sparse.diags_array(1 / (graph.degrees + isolated)) @ with_loops)


def _power(graph: Graph, steps: int, task: str) -> np.ndarray:
    steps = whole_number(steps, "steps", 0)
    require_memory(
        3 * 8 * len(graph) ** 2,  # three N × N arrays of float64
        f"{task} of {len(graph):,} nodes",
        "Follow one node with sw.community.random_walk, or take a subgraph.",
    )
    one_step, power = _one_step(graph), np.eye(len(graph))
    for _ in range(steps):
        power = one_step @ power
    return power


def _table(graph: Graph, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, graph.labels, graph.labels, copy=False)
