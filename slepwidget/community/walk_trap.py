"""WalkTrap, by the igraph core that R's `cluster_walktrap` also calls."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from slepwidget.checks import whole_number
from slepwidget.community.arguments import require_edges
from slepwidget.community.partition import MergeTree, Partition
from slepwidget.community.to_igraph import to_igraph
from slepwidget.graph import Graph, GraphLike
from slepwidget.memory import require_memory

_SAMPLED_WALKS = 16


def walktrap(graph: GraphLike, steps: int = 4) -> Partition:
    """Merge the groups whose random walks end most alike, and keep the level with the highest Q.

    Each merge joins two neighbouring groups by Ward's criterion on the `walk_distances` of
    `steps` steps (Pons and Latapy 2005). As in their program, every node first gets a loop of its
    edges' mean weight. The result's `tree` holds all merges, and `cut(k)` gives any other level.

    >>> import slepwidget as sw
    >>> found = sw.community.walktrap(sw.datasets.depression())
    >>> found.k, round(found.modularity, 3), found.cut(2).k
    (4, 0.594, 2)
    """
    import igraph

    graph = require_edges(graph, "WalkTrap")
    steps = whole_number(steps, "steps")
    require_memory(
        _bytes_of_walks(graph, steps),
        f"WalkTrap on {len(graph):,} nodes",
        "Use sw.community.leiden, which needs little, or fewer steps.",
    )
    network, weights = to_igraph(graph)
    # The base class also returns Q at each level, which `Graph.community_walktrap` drops.
    merges, scores = igraph.GraphBase.community_walktrap(network, weights, steps)
    tree = MergeTree(graph, np.array(merges, dtype=np.intp), np.array(scores))
    return tree.cut(tree.best)


def _bytes_of_walks(graph: Graph, steps: int) -> float:
    """The memory for igraph's rows of Pᵗ, each sparse until it is half full and then dense."""
    n = len(graph)
    sample = np.linspace(0, n - 1, _SAMPLED_WALKS).astype(np.intp)
    hops = dijkstra(graph.adjacency, indices=sample, unweighted=True, limit=steps)
    reach = np.isfinite(hops).sum(axis=1)
    return n * float(np.where(reach > n / 2, 8 * n, 12 * reach).mean())
