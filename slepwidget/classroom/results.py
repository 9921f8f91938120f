"""The lab's numbers. Each is computed once, so going back to a setting is instant."""

import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from slepwidget import community
from slepwidget.community import Partition
from slepwidget.community.fuzzy_c_means import fuzzy_from_groups
from slepwidget.community.points import Points
from slepwidget.community.scores import node_groups
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.progress import progress, report_progress_to
from slepwidget.scene.view_table import METHOD_TITLES
from slepwidget.spectral.operators import require_edges

METHODS = {
    name: METHOD_TITLES[name]
    for name in ("kmeans", "fuzzy_cmeans", "walktrap", "leiden", "spectral")
}
MAX_NODES = 500
MAX_TIME = 20  # The most steps that the random walker takes.
# The scree and the modularity curves end at a k in this range.
_LAST_K_RANGE = (11, 24)

# The known groups: a column's name, a Partition, or a group for each node, by label or in order.
Truth: TypeAlias = str | Partition | Iterable[Hashable] | None


class Results:
    """Everything that the lab can show about one graph. `names` are the nodes' names on screen."""

    def __init__(self, graph: Graph, truth: Truth) -> None:
        require_edges(graph)
        if len(graph) > MAX_NODES:
            raise InputError(
                f"The lab draws every node and matrix cell, so it takes up to {MAX_NODES} nodes, "
                f"and this graph has {len(graph):,}. Give it a graph.subgraph(), or look at the "
                "whole with sw.explore(graph, color=sw.community.leiden(graph))."
            )
        self.graph, self.names = graph, _names_on_screen(graph)
        self.truth = None if truth is None else node_groups(graph, truth, "truth")
        if self.truth is not None and self.truth.isna().all():
            raise InputError("truth gives no node a group. Index it by the graph's node labels.")
        self._points = Points.of(graph)
        self.kmeans = cache(partial(community.kmeans, self._points))
        self.kmeans_steps = cache(partial(community.kmeans_steps, self._points))
        self.walktrap = cache(partial(community.walktrap, graph))
        self.walk = cache(partial(community.random_walk, graph, steps=MAX_TIME))
        self.fuzzy = cache(self._fuzzy)
        self._spectral = cache(partial(community.spectral, graph))
        self._leiden = cache(partial(community.leiden, graph))
        self._cut = cache(community.MergeTree.cut)

        # An elbow shows only if the scree goes well past the likely number of groups.
        likely_k = self.tree(steps=4).best
        self.last_k = min(int(np.clip(2 * likely_k, *_LAST_K_RANGE)), self._points.n_distinct)
        self.k_max = max(self.last_k, likely_k)
        sums: list[float] = []
        with (
            progress("Scree") as report,
            report_progress_to(lambda _, fraction: report((len(sums) + fraction) / self.last_k)),
        ):
            for k in range(1, self.last_k + 1):
                sums.append(self.wss(self.kmeans(k)))
        self.scree = community.Scree(tuple(sums))

    @property
    def by_name(self) -> list[int]:
        """The nodes' positions in a menu's order: "b" follows "A", and "10" follows "9"."""

        def key(node: int) -> list[object]:
            parts = re.split(r"(\d+)", self.names[node].casefold())
            return [int(part) if at % 2 else part for at, part in enumerate(parts)]

        return sorted(range(len(self.names)), key=key)

    def tree(self, steps: int) -> community.MergeTree:
        tree = self.walktrap(steps).tree
        assert tree is not None
        return tree

    def partition(self, method: str, k: int, m: float, steps: int) -> Partition:
        if method == "walktrap":
            return self._cut(self.tree(steps), max(k, self.graph.n_components))
        if method == "fuzzy_cmeans":
            return self.fuzzy(k, m)
        if method == "leiden":
            return self._leiden()
        return self.kmeans(k) if method == "kmeans" else self._spectral(k)

    def modularity(self, method: str, k: int, m: float, steps: int) -> float | None:
        """None if the method cannot reach k, e.g. spectral with too few distinct rows."""
        with suppress(InputError):
            return self.partition(method, k, m, steps).modularity
        return None

    def modularity_curve(self, method: str, m: float, steps: int) -> pd.Series:
        """The method's Q at each k. Leiden has only the k that it chooses."""
        if method == "walktrap":
            return self.tree(steps).modularity
        if method == "leiden":
            return pd.Series({self._leiden().k: self._leiden().modularity})
        scores = {k: self.modularity(method, k, m, steps) for k in range(1, self.last_k + 1)}
        return pd.Series(scores).dropna()

    def peak(self, curve: pd.Series) -> int:
        """The least k with the highest Q, among those that the slider reaches."""
        reached = curve.loc[: max(self.k_max, curve.index[0])]
        return int(reached.index[int(reached.round(12).argmax())])

    def best_k(self, method: str, m: float, steps: int) -> int:
        return min(self.peak(self.modularity_curve(method, m, steps)), self.k_max)

    def first_method(self) -> str:
        """k-means, where the lesson begins, unless it does clearly worse here than WalkTrap."""
        best = {name: self.modularity_curve(name, 2, 4).max() for name in ("kmeans", "walktrap")}
        return "kmeans" if best["kmeans"] >= 0.95 * best["walktrap"] else "walktrap"

    def wss(self, partition: Partition) -> float:
        """The within-cluster sum of squares of any method's groups."""
        return self._points.wss(partition.labels.to_numpy() - 1)

    def _fuzzy(self, k: int, m: float | None) -> Partition:
        """What `fuzzy_cmeans` gives, without running its k-means again."""
        found = fuzzy_from_groups(self._points, self.kmeans(k).labels.to_numpy() - 1, m)
        return replace(found, repeat=partial(community.fuzzy_cmeans, k=k, m=found.m))


def membership_matrix(partition: Partition) -> np.ndarray:
    """N × k, with 0 and 1 for hard groups. A fuzzy cluster with no members keeps its column."""
    fuzzy = partition.memberships
    return np.eye(partition.k)[partition.labels - 1] if fuzzy is None else fuzzy.to_numpy()


def _names_on_screen(graph: Graph) -> list[str]:
    """Each node's value in the column "label", else its label."""
    labels, nodes = graph.labels.astype(object).to_series(), graph.nodes
    shown = nodes["label"].astype(object).fillna(labels) if "label" in nodes else labels
    return [str(name) for name in shown]
