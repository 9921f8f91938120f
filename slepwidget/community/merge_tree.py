"""WalkTrap's history of merges, which can be cut at any level."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from slepwidget.checks import whole_number
from slepwidget.community.partition import Partition
from slepwidget.errors import InputError
from slepwidget.graph import Graph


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
        return self.fewest + int(np.argmax(rising >= rising.max() - 1e-12))

    def cut(self, k: int) -> Partition:
        """The level that has `k` groups."""
        k, n = whole_number(k, "k"), len(self.graph)
        if k > n:
            raise InputError(f"k = {k:,} is more than the {n:,} nodes. Use a k of at most {n:,}.")
        if k < self.fewest:
            raise InputError(
                f"The graph has {self.fewest:,} components, and WalkTrap only merges groups that "
                f"share an edge, so it never reaches k = {k:,}. Use a k of at least "
                f"{self.fewest:,}, or run it on graph.largest_component()."
            )
        children = self.merges[: n - k].ravel()
        parents = n + np.arange(len(children)) // 2
        forest = sparse.coo_array((np.ones(len(children)), (children, parents)), (2 * n, 2 * n))
        codes = connected_components(forest, directed=False)[1][:n]
        return Partition.of("walktrap", self.graph, codes, tree=self)

    def leaf_order(self) -> np.ndarray:
        """Node positions in an order in which no branches cross, earlier nodes first."""
        n, merges = len(self.graph), self.merges.tolist()
        first = list(range(n))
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
        """The dendrogram, as one bent line from each group to the merge that ends it.

        Returns each line's three levels, its three places along `leaf_order`, and the number in
        `groups` that all its nodes share, or 0. A level is a number of groups, and merges lie
        halfway between two, so a rule drawn at k crosses k lines.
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
        end = np.where(parent == np.arange(count), self.fewest - 0.1, level[parent])
        levels = np.column_stack([level, end, end])
        return levels, np.column_stack([place, place, place[parent]]), shared

    def __repr__(self) -> str:
        return (
            f"<MergeTree: {len(self.merges):,} merges of {len(self.graph):,} nodes; "
            f"Q is highest at k = {self.best:,}>"
        )
