"""The lab's numbers. Each is computed once, so going back to a setting is instant."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from slepwidget import community
from slepwidget.community import Partition
from slepwidget.community.arguments import require_edges
from slepwidget.community.points import Points
from slepwidget.community.scores import node_groups
from slepwidget.errors import InputError
from slepwidget.graph import Graph

METHODS = {
    "kmeans": "k-means",
    "fuzzy_cmeans": "Fuzzy c-means",
    "walktrap": "WalkTrap",
    "leiden": "Leiden",
    "spectral": "Spectral",
}
MAX_NODES = 500
WALK_STEPS = 20
_K_MAX_RANGE = (11, 24)

# The known groups: a column's name, a Partition, or a group for each node, by label or in order.
Truth: TypeAlias = str | Partition | Iterable[Hashable] | None
Result = TypeVar("Result")


class Results:
    """Everything that the lab can show about one graph."""

    def __init__(self, graph: Graph, truth: Truth) -> None:
        require_edges(graph, "The lab")
        if len(graph) > MAX_NODES:
            raise InputError(
                f"The lab draws every node and matrix cell, so it takes up to {MAX_NODES} nodes, "
                f"and this graph has {len(graph):,}. Give it a graph.subgraph(), or look at the "
                "whole with sw.explore(graph, color=sw.community.leiden(graph))."
            )
        self.graph = graph
        self.truth = None if truth is None else node_groups(graph, truth, "truth")
        if self.truth is not None and self.truth.isna().all():
            raise InputError("truth gives no node a group. Index it by the graph's node labels.")
        self._points = Points.of(graph)
        self._cache: dict[Hashable, Any] = {}
        expected = max(self.tree(4).best, 0 if self.truth is None else self.truth.nunique())
        self.k_max = min(int(np.clip(expected + 3, *_K_MAX_RANGE)), self._points.n_distinct)
        self.scree = community.scree(graph, self.k_max)

    def tree(self, steps: int) -> community.MergeTree:
        tree = self._cached(community.walktrap, steps).tree
        assert tree is not None
        return tree

    def partition(self, method: str, k: int, m: float, steps: int) -> Partition:
        if method == "walktrap":
            level = max(k, self.graph.n_components)
            return self._cached(_cut, self.tree(steps), level)
        arguments = {"leiden": (), "fuzzy_cmeans": (k, m)}.get(method, (k,))
        return self._cached(getattr(community, method), *arguments)

    def best_k(self, method: str, steps: int) -> int:
        """The scree's elbow for the methods that have centres, and else the highest Q."""
        elbow = self.scree.elbow if method in ("kmeans", "fuzzy_cmeans") else None
        return min(elbow or self.tree(steps).best, self.k_max)

    def kmeans_run(self, k: int, seed: int) -> tuple[Partition, ...]:
        return self._cached(community.kmeans_steps, k, seed=seed)

    def walk(self, start: Hashable) -> pd.DataFrame:
        return community.random_walk(self.graph, start, WALK_STEPS)

    def wss(self, partition: Partition) -> float:
        """The k-means objective of any method's groups."""
        return self._points.wss(partition.labels.to_numpy() - 1)

    def agreement(self, partition: Partition) -> float | None:
        return None if self.truth is None else community.adjusted_rand_index(partition, self.truth)

    def _cached(
        self, method: Callable[..., Result], *arguments: Hashable, **options: Hashable
    ) -> Result:
        key = (method, *arguments, *options.items())
        if key not in self._cache:
            self._cache[key] = method(self.graph, *arguments, **options)
        return self._cache[key]


def _cut(_: Graph, tree: community.MergeTree, k: int) -> Partition:
    return tree.cut(k)
