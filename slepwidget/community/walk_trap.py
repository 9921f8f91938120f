"""WalkTrap, by igraph, as in R's `cluster_walktrap`. P is the random walk's transition matrix."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse.csgraph import dijkstra

from slepwidget.checks import whole_number
from slepwidget.community.partition import MergeTree, Partition
from slepwidget.community.to_igraph import to_igraph
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.graph.core import refuse_repelling
from slepwidget.memory import require_memory
from slepwidget.parallel import call_in_process
from slepwidget.spectral.operators import require_edges

_SAMPLED_WALKS = 16  # the memory is estimated from the walks of this many nodes
# The time is this × edges × the mean bytes in a row of Pᵗ, to within a factor of three.
_SECONDS_PER_EDGE_BYTE = 7e-9
# igraph cannot be interrupted here, so longer work runs in a process that can be ended.
_LONGEST_WAIT = 2.0  # seconds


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

    graph = as_graph(graph)
    require_edges(graph)
    refuse_repelling(graph, "WalkTrap's random walks cannot use signs", "Leiden")
    steps = whole_number(steps, "steps")
    n_bytes = _bytes_of_walks(graph, steps)
    require_memory(
        n_bytes,
        f"WalkTrap on {len(graph):,} nodes",
        "Use sw.community.leiden, which needs little, or fewer steps.",
    )
    network, weights = to_igraph(graph)
    # The base class also returns Q at each level, which `Graph.community_walktrap` drops.
    merge = partial(igraph.GraphBase.community_walktrap, network, weights, steps)
    seconds = _SECONDS_PER_EDGE_BYTE * graph.n_edges * n_bytes / len(graph)
    task = f"WalkTrap (roughly {seconds / 3:,.0f} to {seconds * 3:,.0f} s)"
    merges, scores = call_in_process(merge, task, seconds) if seconds > _LONGEST_WAIT else merge()
    repeat = partial(walktrap, steps=steps)
    tree = MergeTree(graph, np.array(merges, dtype=np.intp), np.array(scores), repeat)
    return replace(tree.cut(tree.best), repeat=repeat)


def _bytes_of_walks(graph: Graph, steps: int) -> float:
    """The memory for igraph's rows of Pᵗ: 12 bytes an entry, or dense once half full."""
    n = len(graph)
    sample = np.linspace(0, n - 1, _SAMPLED_WALKS).astype(np.intp)
    hops = dijkstra(graph.adjacency, indices=sample, unweighted=True, limit=steps)
    reach = np.isfinite(hops).sum(axis=1)
    return n * float(np.where(reach > n / 2, 8 * n, 12 * reach).mean())
