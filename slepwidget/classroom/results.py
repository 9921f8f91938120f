"""The lab's numbers. Each is computed once, so going back to a setting is instant."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from slepwidget import community
from slepwidget.community import Partition
from slepwidget.community.arguments import require_edges
from slepwidget.community.fuzzy_c_means import soften
from slepwidget.community.points import Points
from slepwidget.community.scores import node_groups
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.progress import progress, report_progress_to

METHODS = {
    "kmeans": "k-means",
    "fuzzy_cmeans": "Fuzzy c-means",
    "walktrap": "WalkTrap",
    "leiden": "Leiden",
    "spectral": "Spectral",
}
MAX_NODES = 500
WALK_STEPS = 20
_CURVE_LENGTHS = (11, 24)
_NEARLY = 0.95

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
        # An elbow shows only if the scree goes well past it. The truth has no say in this.
        suggested = self.tree(4).best
        self._last_k = min(int(np.clip(2 * suggested, *_CURVE_LENGTHS)), self._points.n_distinct)
        self.k_max = max(self._last_k, suggested)
        sums: list[float] = []
        with (
            progress("Scree") as report,
            report_progress_to(lambda _, fraction: report((len(sums) + fraction) / self._last_k)),
        ):
            for k in range(1, self._last_k + 1):
                sums.append(self.wss(self.kmeans(k)))
        self.scree = community.Scree(tuple(sums))

    def walktrap(self, steps: int) -> Partition:
        return self._cached(community.walktrap, steps)

    def tree(self, steps: int) -> community.MergeTree:
        tree = self.walktrap(steps).tree
        assert tree is not None
        return tree

    def kmeans(self, k: int) -> Partition:
        return self._cached(community.kmeans, k)

    def fuzzy(self, k: int, m: float | None) -> Partition:
        return self._cached(_softened, self.kmeans(k), m)

    def partition(self, method: str, k: int, m: float, steps: int) -> Partition:
        if method == "walktrap":
            return self._cached(_cut, self.tree(steps), max(k, self.graph.n_components))
        if method == "fuzzy_cmeans":
            return self.fuzzy(k, m)
        return self._cached(getattr(community, method), *[k] * (method != "leiden"))

    def modularity_curve(self, method: str, m: float, steps: int) -> pd.Series:
        """The method's Q at each k. Leiden has only the k that it chooses."""
        if method == "walktrap":
            return self.tree(steps).modularity
        if method == "leiden":
            found = self.partition(method, 1, m, steps)
            return pd.Series({found.k: found.modularity})
        scores = {}
        for k in range(1, self._last_k + 1):
            # Spectral clustering cannot reach a k above its number of distinct rows.
            with suppress(InputError):
                scores[k] = self.partition(method, k, m, steps).modularity
        return pd.Series(scores)

    def peak(self, curve: pd.Series) -> int:
        """The least k with the highest Q, among those that the slider reaches."""
        reached = curve.loc[: max(self.k_max, curve.index[0])]
        return int(reached.index[int(reached.round(12).argmax())])

    def best_k(self, method: str, m: float, steps: int) -> int:
        return min(self.peak(self.modularity_curve(method, m, steps)), self.k_max)

    def sound_method(self) -> str:
        """k-means, where the lesson begins, unless it does clearly worse here than WalkTrap."""
        best = {name: self.modularity_curve(name, 2, 4).max() for name in ("kmeans", "walktrap")}
        return "kmeans" if best["kmeans"] >= _NEARLY * best["walktrap"] else "walktrap"

    def kmeans_run(self, k: int, seed: int) -> tuple[Partition, ...]:
        return self._cached(community.kmeans_steps, k, seed=seed)

    def walk(self, start: Hashable) -> pd.DataFrame:
        return community.random_walk(self.graph, start, WALK_STEPS)

    def wss(self, partition: Partition) -> float:
        """The WSS of any method's groups."""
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


def _softened(graph: Graph, hard: Partition, m: float | None) -> Partition:
    """What `fuzzy_cmeans` gives, without running its k-means again."""
    found = soften(Points.of(graph), hard.labels.to_numpy() - 1, m)
    return replace(found, repeat=partial(community.fuzzy_cmeans, k=hard.k, m=found.m))


def _cut(_: Graph, tree: community.MergeTree, k: int) -> Partition:
    return tree.cut(k)
