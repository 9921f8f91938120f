"""The result of every method: nodes in numbered groups, and for WalkTrap their tree of merges.

A result numbers its groups from 1. Inside a method, `codes` holds each node's group from 0.
Q is modularity, and WSS is the within-cluster sum of squares.
"""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from slepwidget.checks import whole_number
from slepwidget.community.branches import Branches
from slepwidget.community.description import describe_groups
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.spectral.operators import degrees_by_sign
from slepwidget.wording import count

# Two values of Q that differ by less than this are equal but for rounding.
EQUAL_MODULARITY = 1e-12
_SIZES_IN_REPR = 8


def number_by_first_node(codes: np.ndarray) -> np.ndarray:
    return pd.factorize(codes)[0] + 1


def weighted_modularity(graph: Graph, groups: np.ndarray, resolution: float = 1.0) -> float:
    """Q of the non-negative group numbers `groups`, in matrix order."""
    edges = graph.attraction.tocoo()
    total = graph.degrees.sum()
    inside = edges.data[groups[edges.row] == groups[edges.col]].sum() / total
    chance = 0.0
    for sign, degrees in degrees_by_sign(graph):
        shares = np.bincount(groups, weights=degrees) / degrees.sum()
        chance += sign * degrees.sum() / total * (shares @ shares)
    score = float(inside - resolution * chance)
    return 0.0 if abs(score) < 1e-14 else score  # rounding would print as -0.000


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """Nodes in groups, numbered from 1 in order of each group's first node.

    The branches that `within` finds are numbered in their order round the circle.

    Attributes:
        method: The name of the function that found it, such as `"walktrap"`.
        graph: The graph that was divided, or None for a table of points.
        wss: The within-cluster sum of squares, from k-means.
        objective, m: The fuzzy WSS that fuzzy c-means reached, and its fuzzifier.
        tree: Every merge of WalkTrap.
        notes: Warnings about the groups, one sentence each.
        repeat: The same method with the same settings, to call on another graph.
        whole: For `within`, the whole graph. `graph` is then the subgraph of the selected nodes.

    >>> import slepwidget as sw
    >>> found = sw.community.walktrap(sw.datasets.depression())
    >>> found
    <Partition by walktrap: 4 groups of 8, 8, 8, 8; Q = 0.594>
    >>> found.members(2)
    [9, 10, 11, 12, 13, 14, 15, 16]
    """

    method: str
    _index: pd.Index
    _groups: np.ndarray
    graph: Graph | None = None
    wss: float | None = None
    objective: float | None = None
    tree: MergeTree | None = None
    notes: tuple[str, ...] = ()
    _memberships: np.ndarray | None = None
    repeat: Callable[[Graph], Partition] | None = None
    whole: Graph | None = None
    m: float | None = None
    _branches: Branches | None = None

    def __post_init__(self) -> None:
        for array in (self._groups, self._memberships):
            if array is not None:
                array.setflags(write=False)

    @classmethod
    def of(
        cls,
        method: str,
        graph: Graph,
        codes: np.ndarray,
        notes: Iterable[str] = (),
        repeat: Callable[[Graph], Partition] | None = None,
    ) -> Partition:
        """A partition of `graph` from any group codes in matrix order."""
        groups = number_by_first_node(codes)
        return cls(method, graph.labels, groups, graph, notes=tuple(notes), repeat=repeat)

    @property
    def labels(self) -> pd.Series:
        """Each node's group number, by node label."""
        return pd.Series(self._groups, index=self._index.copy(), name="community", copy=False)

    @property
    def k(self) -> int:
        """The number of groups."""
        return int(self._groups.max())

    @property
    def sizes(self) -> pd.Series:
        """The number of nodes in each group."""
        numbers = pd.RangeIndex(1, self.k + 1, name="community")
        return pd.Series(np.bincount(self._groups)[1:], index=numbers, name="size")

    @cached_property
    def modularity(self) -> float | None:
        """Weighted modularity Q, signed if the graph `repels`. None if there are no edges."""
        if self.graph is None or self.graph.n_edges == 0:
            return None
        return weighted_modularity(self.graph, self._groups)

    @property
    def is_signed(self) -> bool:
        """Whether the graph's negative edges repel, so that `modularity` is the signed Q."""
        return self.graph is not None and self.graph.repels

    @cached_property
    def cut_size(self) -> float | None:
        """The weight between groups, less that of edges that repel. None for a table of points."""
        if self.graph is None:
            return None
        edges = self.graph.attraction.tocoo()
        return float(edges.data[self._groups[edges.row] != self._groups[edges.col]].sum() / 2)

    @property
    def memberships(self) -> pd.DataFrame | None:
        """Fuzzy membership degrees, a column per group number. Each can serve as a selection."""
        if self._memberships is None:
            return None
        numbers = pd.RangeIndex(1, self._memberships.shape[1] + 1, name="community")
        return pd.DataFrame(self._memberships, self._index.copy(), numbers, copy=False)

    def members(self, group: int) -> list[Hashable]:
        """The labels of the nodes in one group, ready to use as a selection."""
        if group not in range(1, self.k + 1):
            raise InputError(f"There is no group {group!r}: the groups are 1 to {self.k}.")
        return self._index[self._groups == group].tolist()

    def describe(self, columns: str | Iterable[Hashable] | None = None) -> pd.DataFrame:
        """A row for each group, which says what it is.

        - `name`: the value that most of it has and that marks it out, or else its first tip.
        - `size`: its number of nodes.
        - `tips`: the three nodes farthest out on a branch, or with most weight inside a group.
        - `marks`: up to three values that are clearly more common in it than in the other groups,
          each with the share of the group that has it.
        - `between`, for branches: up to three nodes that lie between it and the next.
        - `reaching_in`, for branches: up to three unselected nodes that reach into it.

        Args:
            columns: The node columns to take the marks from. By default, all that hold categories.

        >>> import slepwidget as sw
        >>> sw.community.leiden(sw.datasets.depression()).describe().loc[1, "marks"]
        'group 1, 100%'
        """
        graph = self.graph if self.whole is None else self.whole
        return describe_groups(self.labels, graph, columns, self._branches)

    def cut(self, k: int) -> Partition:
        """The level of WalkTrap's merge tree that has `k` groups."""
        if self.tree is None:
            raise InputError(
                f"A partition by {self.method} has no merge tree to cut. "
                "Use sw.community.walktrap(graph).cut(k)."
            )
        return self.tree.cut(k)

    def to_frame(self) -> pd.DataFrame:
        """A table by node label: the community, and any membership degrees."""
        table = self.labels.to_frame().copy()
        if (degrees := self.memberships) is not None:
            table[[f"membership {number}" for number in degrees]] = degrees.to_numpy()
        return table

    def to_categorical(self) -> pd.Series:
        """`labels` as the categories "1", "2", …, which is how scanpy keeps clusters in `obs`."""
        numbers = [str(number) for number in range(1, self.k + 1)]
        categories = pd.Categorical.from_codes(self._groups - 1, pd.Index(numbers, dtype=object))
        return pd.Series(categories, index=self._index.copy(), name="community")

    def __len__(self) -> int:
        return len(self._groups)

    def __repr__(self) -> str:
        sizes = self.sizes
        if self.k <= _SIZES_IN_REPR:
            size_text = ", ".join(map(str, sizes))
        elif sizes.min() == sizes.max():
            size_text = f"{sizes.min():,}"
        else:
            size_text = f"{sizes.min():,} to {sizes.max():,} nodes"
        parts = [f"{count(self.k, 'group')} of {size_text}"]
        if self.modularity is not None:
            parts.append(f"{'signed ' * self.is_signed}Q = {self.modularity:.3f}")
        if self.wss is not None:
            parts.append(f"WSS = {self.wss:.7g}")
        if self.objective is not None:
            parts.append(f"m = {self.m:g}; fuzzy WSS = {self.objective:.7g}")
        notes = [textwrap.fill(note, 88, break_on_hyphens=False) for note in self.notes]
        return "\n".join([f"<Partition by {self.method}: {'; '.join(parts)}>", *notes])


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
    _scores: np.ndarray  # Q before any merge, and after each
    _repeat: Callable[[Graph], Partition]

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
        repeat = partial(_cut_again, self._repeat, k)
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


def _cut_again(method: Callable[[Graph], Partition], k: int, graph: Graph) -> Partition:
    # Another graph may have more components than k, and they are never merged.
    return method(graph).cut(max(k, graph.n_components))
