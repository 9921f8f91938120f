"""WalkTrap and its tree of merges, by the igraph core that R's `cluster_walktrap` also calls."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from slepwidget.checks import whole_number
from slepwidget.community.partition import EQUAL_MODULARITY, Partition
from slepwidget.community.to_igraph import to_igraph
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.memory import require_memory
from slepwidget.parallel import call_in_process
from slepwidget.spectral.operators import require_edges

_SAMPLED_WALKS = 16
# The time is about this for each edge and each byte of a walk, within a factor of three.
_SECONDS_PER_EDGE_BYTE = 7e-9
# igraph cannot be interrupted here, so longer work runs in a process that can be ended.
_LONGEST_WAIT = 2.0  # seconds


@dataclass(frozen=True, eq=False, repr=False)
class MergeTree:
    """Merges from single nodes up to one group per component.

    Attributes:
        merges: Row i names the two groups that join to form group N + i. Groups 0 to N − 1 are
            the nodes in matrix order, as in SciPy and igraph.

    >>> import slepwidget as sw
    >>> sw.community.walktrap(sw.datasets.depression()).tree
    <MergeTree: 31 merges of 32 nodes; Q is highest at k = 4>
    """

    graph: Graph
    merges: np.ndarray
    _scores: np.ndarray
    _steps: int

    def __post_init__(self) -> None:
        self.merges.setflags(write=False)
        self._scores.setflags(write=False)

    @property
    def fewest(self) -> int:
        """The number of groups after the last merge."""
        return len(self.graph) - len(self.merges)

    @property
    def modularity(self) -> pd.Series:
        """Q at each level, by rising number of groups."""
        levels = pd.RangeIndex(self.fewest, len(self.graph) + 1, name="k")
        return pd.Series(self._scores[::-1], levels, name="modularity", copy=False)

    @property
    def best(self) -> int:
        """The number of groups at which Q is highest; the smallest, if several are."""
        rising = self._scores[::-1]
        return self.fewest + int(np.argmax(rising >= rising.max() - EQUAL_MODULARITY))

    def cut(self, k: int) -> Partition:
        """The level that has `k` groups."""
        k, n = whole_number(k, "k"), len(self.graph)
        if k > n:
            raise InputError(f"k = {k:,} is more than the {n:,} nodes.", Advice("or less", k=n))
        if k < self.fewest:
            raise InputError(
                f"The graph has {self.fewest:,} components, and WalkTrap only merges groups that "
                f"share an edge, so it never reaches k = {k:,}. To divide one component, run "
                "it on graph.largest_component().",
                Advice("or more", k=self.fewest),
            )
        children = self.merges[: n - k].ravel()
        parents = n + np.arange(len(children)) // 2
        forest = sparse.coo_array((np.ones(len(children)), (children, parents)), (2 * n, 2 * n))
        codes = connected_components(forest, directed=False)[1][:n]
        repeat = partial(_cut_again, self._steps, k)
        return replace(Partition.of("walktrap", self.graph, codes, repeat=repeat), tree=self)

    def leaf_order(self) -> np.ndarray:
        """Node positions in an order in which no branches cross, earlier nodes first."""
        n, merges = len(self.graph), self.merges.tolist()
        first = list(range(n))  # each group's first node
        for left, right in merges:
            first.append(min(first[left], first[right]))
        roots = np.setdiff1d(np.arange(len(first)), self.merges).tolist()
        waiting, order = sorted(roots, key=first.__getitem__, reverse=True), []
        while waiting:
            group = waiting.pop()
            if group < n:
                order.append(group)
            else:
                waiting += sorted(merges[group - n], key=first.__getitem__, reverse=True)
        return np.array(order)

    def branches(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The dendrogram, as one L-shaped line from each group to the merge that absorbs it.

        A line has three points. Returns their levels, their places along `leaf_order`, and the
        number in `groups` that all the line's nodes share, or 0. A level is a number of groups.
        Merges lie halfway between levels, so a straight line at level k crosses k branches.
        """
        n, count = len(self.graph), len(self.graph) + len(self.merges)
        place, shared = np.empty(count), np.zeros(count, dtype=np.intp)
        place[self.leaf_order()], shared[:n] = np.arange(n), groups
        parent = np.arange(count)
        for merged, (left, right) in enumerate(self.merges.tolist(), n):
            place[merged] = (place[left] + place[right]) / 2
            shared[merged] = shared[left] if shared[left] == shared[right] else 0
            parent[[left, right]] = merged
        level = np.concatenate([np.full(n, n + 0.5), n - 0.5 - np.arange(count - n)])
        # The line of a group that is never absorbed ends just past the last level.
        end = np.where(parent == np.arange(count), self.fewest - 0.1, level[parent])
        levels = np.column_stack([level, end, end])
        return levels, np.column_stack([place, place, place[parent]]), shared

    def __repr__(self) -> str:
        return (
            f"<MergeTree: {len(self.merges):,} merges of {len(self.graph):,} nodes; "
            f"Q is highest at k = {self.best:,}>"
        )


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
    tree = MergeTree(graph, np.array(merges, dtype=np.intp), np.array(scores), steps)
    return replace(tree.cut(tree.best), repeat=partial(walktrap, steps=steps))


def _cut_again(steps: int, k: int, graph: Graph) -> Partition:
    # Another graph may have more components than k, and they are never merged.
    return walktrap(graph, steps).cut(max(k, graph.n_components))


def _bytes_of_walks(graph: Graph, steps: int) -> float:
    """The memory for igraph's rows of Pᵗ, each sparse until it is half full and then dense."""
    n = len(graph)
    sample = np.linspace(0, n - 1, _SAMPLED_WALKS).astype(np.intp)
    hops = dijkstra(graph.adjacency, indices=sample, unweighted=True, limit=steps)
    reach = np.isfinite(hops).sum(axis=1)
    return n * float(np.where(reach > n / 2, 8 * n, 12 * reach).mean())
