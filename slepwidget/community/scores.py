"""Scores of a partition: against the graph, against another partition, and side by side."""

import sys
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from slepwidget.checks import column_named, real_number
from slepwidget.community.partition import Partition, weighted_modularity
from slepwidget.errors import InputError
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.graph.alignment import align, by_label
from slepwidget.graph.libraries import igraph_labels
from slepwidget.spectral.operators import require_edges
from slepwidget.tables.labels import label_index
from slepwidget.wording import quote

# A Partition, a node column's name, a Series or dict by label, a list in node order, or
# communities as networkx and igraph give them.
Grouping: TypeAlias = Partition | Iterable[Hashable] | Iterable[Iterable[Hashable]]


def node_groups(graph: Graph, groups: Grouping, what: str) -> pd.Series:
    """Each node's group in node order, or NaN if it has none. `what` names `groups` in errors."""
    if isinstance(groups, str):
        return graph.nodes[column_named(groups, graph.nodes.columns, what)]
    return align(graph.labels, _group_of_each(groups), what)


def _group_of_each(groups: Any) -> Any:
    """A Partition, or a collection of communities, as one group for each node."""
    if isinstance(groups, Partition):
        return groups.labels
    if igraph := sys.modules.get("igraph"):
        groups = groups.as_clustering() if isinstance(groups, igraph.VertexDendrogram) else groups
        if isinstance(groups, igraph.VertexClustering):  # it lists positions, and not labels
            labels = igraph_labels(groups.graph)[1]
            return groups.membership if labels is None else pd.Series(groups.membership, labels)
    if isinstance(groups, Iterator | ValuesView):
        groups = list(groups)
    # A tuple may be the name of one node's group, so it is not taken for a community.
    is_collection = isinstance(groups, list | tuple | Set) and len(groups)
    if not (is_collection and all(isinstance(each, Set | list) for each in groups)):
        return groups
    labels = label_index(node for each in groups for node in each)
    if not labels.is_unique:
        twice = quote(labels[labels.duplicated()][0])
        raise InputError(f"The communities overlap: {twice} is in two. Give each node one group.")
    return pd.Series(np.repeat(range(len(groups)), list(map(len, groups))), labels.rename("node"))


def from_labels(graph: GraphLike, labels: Grouping) -> Partition:
    """Groups that you already have, as a `Partition` to score, plot and compare.

    `labels` is a column's name, a Series or dict by node label, a list in matrix order, or the
    communities that networkx or igraph found.

    >>> import slepwidget as sw
    >>> sw.community.from_labels(sw.datasets.depression(), ["a"] * 16 + ["b"] * 16)
    <Partition by from_labels: 2 groups of 16, 16; Q = 0.392>
    """
    graph = as_graph(graph)
    groups = node_groups(graph, labels, "labels")
    if missing := groups.index[groups.isna()].tolist():
        raise InputError(
            f"{len(missing):,} of {len(graph):,} nodes have no group, such as {missing[0]!r}. "
            "Give each a group, or keep the others with graph.subgraph()."
        )
    return Partition.of("from_labels", graph, groups.to_numpy())


def modularity(graph: GraphLike, labels: Grouping, *, resolution: float = 1.0) -> float:
    """Q = (1/2m) Σᵢⱼ (aᵢⱼ − γ dᵢdⱼ/2m) δ(cᵢ, cⱼ), with weights (Newman and Girvan 2004).

    `labels` is a Partition, or anything that `from_labels` takes. γ is `resolution`.

    Where negative edges repel, Q = (m⁺Q⁺ − m⁻Q⁻) / (m⁺ + m⁻), from the total weight and the Q of
    the edges of each sign (Gómez, Jensen and Arenas 2009).

    >>> import slepwidget as sw
    >>> round(sw.community.modularity(sw.datasets.depression(), "group"), 3)
    0.594
    """
    graph = as_graph(graph)
    require_edges(graph)
    resolution = real_number(resolution, "resolution", above=0)
    return weighted_modularity(graph, from_labels(graph, labels).labels.to_numpy(), resolution)


def adjusted_rand_index(a: Grouping, b: Grouping) -> float:
    """The share of node pairs on which two groupings agree, corrected for chance.

    ARI = (index − expected) / (maximum − expected) (Hubert and Arabie 1985). It is 1 for the same
    groups under any names, about 0 for chance, and negative for less agreement than chance.

    Partitions, Series and dicts align by label, and so do networkx's and igraph's communities. A
    list aligns by position. Only the nodes with a group in both count, and a warning gives their
    number if they are not all.

    >>> adjusted_rand_index([0, 0, 1, 1], [0, 1, 0, 1])
    -0.5
    """
    score, n_shared, n_nodes = rand_index_of_shared(a, b)
    if n_shared < n_nodes:
        message = f"The ARI is over the {n_shared:,} of {n_nodes:,} nodes that both groupings have."
        warnings.warn(message, stacklevel=2)
    return score


def rand_index_of_shared(a: Grouping, b: Grouping) -> tuple[float, int, int]:
    """The ARI, the number of nodes with a group in both groupings, and the number in either."""
    first, second = (pd.factorize(groups)[0] for groups in _aligned(a, b))
    n_nodes = int(((first >= 0) | (second >= 0)).sum())
    known = (first >= 0) & (second >= 0)
    if not known.any():
        raise InputError("No node has a group in both groupings, so there is nothing to compare.")
    first, second = first[known], second[known]
    joint = first * len(known) + second  # one code for each combination of two groups
    both, in_first, in_second = map(_n_pairs_in_same_group, (joint, first, second))
    pairs = len(first) * (len(first) - 1) // 2
    # The three terms are multiplied by twice the number of pairs, so that they stay whole numbers.
    expected = 2 * in_first * in_second
    index, maximum = 2 * pairs * both, pairs * (in_first + in_second)
    score = (index - expected) / (maximum - expected) if maximum != expected else 1.0
    return score, len(first), n_nodes


def _n_pairs_in_same_group(codes: np.ndarray) -> int:
    sizes = np.unique(codes, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def compare(
    partitions: Sequence[Partition] | Mapping[str, Partition], truth: Grouping | None = None
) -> pd.DataFrame:
    """One row per partition: its k, its Q, and its ARI with the truth and with each other.

    Pass a dict to name the rows. `truth` may be the name of a node column. Where two groupings
    have different nodes, a column such as `nodes truth` counts the shared ones, which the ARI uses.

    >>> import slepwidget as sw
    >>> graph = sw.datasets.depression()
    >>> found = [sw.community.kmeans(graph, 3), sw.community.walktrap(graph)]
    >>> sw.community.compare(found, truth="group").round(2)
              k     Q  ARI truth  ARI kmeans  ARI walktrap
    kmeans    3  0.50       0.69        1.00          0.69
    walktrap  4  0.59       1.00        0.69          1.00
    """
    named = _named(partitions)
    references: list[tuple[str, Grouping]] = list(named.items())
    if truth is not None and named:
        graphs = [found.graph for found in named.values() if found.graph is not None]
        if graphs and isinstance(truth, str):
            truth = node_groups(max(graphs, key=len), truth, "truth")
        references.insert(0, ("truth", _group_of_each(truth)))
    rows = [
        [found.k, np.nan if found.modularity is None else found.modularity]
        for found in named.values()
    ]
    table = pd.DataFrame(rows, index=list(named), columns=["k", "Q"])
    counts = {}
    for name, other in references:
        scores, shared, either = zip(
            *(rand_index_of_shared(p, other) for p in named.values()), strict=True
        )
        table.insert(table.shape[1], f"ARI {name}", list(scores), allow_duplicates=True)
        if shared != either:
            counts[f"nodes {name}"] = list(shared)
    return table.assign(**counts)


def _named(partitions: Sequence[Partition] | Mapping[str, Partition]) -> dict[str, Partition]:
    """The partitions by name. In a list that is the method, with a number if it repeats."""
    found = list(partitions.values()) if isinstance(partitions, Mapping) else partitions
    if not isinstance(found, Sequence) or not all(isinstance(each, Partition) for each in found):
        raise InputError(
            "compare takes a list or a dict of Partitions. "
            "Turn your own groups into one with sw.community.from_labels(graph, labels)."
        )
    if isinstance(partitions, Mapping):
        return dict(partitions)
    methods, named = [each.method for each in found], {}
    for row, each in enumerate(found):
        number = f" {methods[: row + 1].count(each.method)}"
        named[each.method + (number if methods.count(each.method) > 1 else "")] = each
    return named


def _aligned(a: Grouping, b: Grouping) -> tuple[pd.Series, pd.Series]:
    a, b = _group_of_each(a), _group_of_each(b)
    first, second = _series(a), _series(b)
    if not all(isinstance(groups, pd.Series | Mapping) for groups in (a, b)):
        if len(first) != len(second):
            raise InputError(
                f"The groupings have {len(first):,} and {len(second):,} nodes. "
                "Give lists of one length, or two Series, which align by label."
            )
        return first, second
    if not (first.index.is_unique and second.index.is_unique):
        raise InputError("A node label appears twice in a grouping. Give each node one group.")
    fewer, more = sorted((first, second), key=len)
    extra = fewer.index[more.index.get_indexer(fewer.index) < 0]
    if len(extra) == len(fewer):
        raise InputError(
            f"The groupings name different nodes, such as {quote(more.index[0])} and "
            f"{quote(fewer.index[0])}. Index both by label, or pass a list to align by position."
        )
    if len(extra):  # refuse row numbers, which overlap labels that count from 1
        by_label(first.index, b, "The second grouping")
        by_label(second.index, a, "The first grouping")
    labels = label_index([*more.index, *extra]) if len(extra) else label_index(more.index)
    first, second = (
        each.set_axis(label_index(each.index)).reindex(labels) for each in (first, second)
    )
    return first, second


def _series(groups: Any) -> pd.Series:
    if isinstance(groups, pd.Series):
        return groups
    if isinstance(groups, Mapping):
        return pd.Series(list(groups.values()), pd.Index(list(groups), tupleize_cols=False))
    in_order = pd.api.types.is_list_like(groups, allow_sets=False)
    if not in_order or getattr(groups, "ndim", 1) != 1:
        raise InputError(
            "A grouping is a Partition, a Series, a dict or a list with one group per node, "
            f"not a {type(groups).__name__}."
        )
    return pd.Series(list(groups))
