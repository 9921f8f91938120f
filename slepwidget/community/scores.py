"""Scores of a partition: against the graph, against another partition, and side by side."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from slepwidget.checks import column_named, real_number
from slepwidget.community.partition import Partition, weighted_modularity
from slepwidget.errors import InputError
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.graph.alignment import align
from slepwidget.spectral.operators import require_edges

# A Partition, a node column's name, a Series or dict by label, or a list in node order.
Grouping: TypeAlias = Partition | Iterable[Hashable]


def node_groups(graph: Graph, groups: Grouping, what: str) -> pd.Series:
    """Each node's group in node order, or NaN if it has none. `what` names `groups` in errors."""
    if isinstance(groups, Partition):
        groups = groups.labels
    elif isinstance(groups, str):
        return graph.nodes[column_named(groups, graph.nodes.columns, what)]
    return align(graph.labels, groups, what)


def from_labels(graph: GraphLike, labels: Grouping) -> Partition:
    """Groups that you already have, as a `Partition` to score, plot and compare.

    `labels` is a column's name, a Series or dict by node label, or a list in matrix order.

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

    Partitions, Series and dicts align by label, and one may cover a part of the other's nodes.
    A list aligns by position. Nodes with a missing group are left out.

    >>> adjusted_rand_index([0, 0, 1, 1], [0, 1, 0, 1])
    -0.5
    """
    first, second = (pd.factorize(groups)[0] for groups in _aligned(a, b))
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
    return (index - expected) / (maximum - expected) if maximum != expected else 1.0


def _n_pairs_in_same_group(codes: np.ndarray) -> int:
    sizes = np.unique(codes, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def compare(
    partitions: Sequence[Partition] | Mapping[str, Partition], truth: Grouping | None = None
) -> pd.DataFrame:
    """One row per partition: its k, its Q, and its ARI with the truth and with each other.

    Pass a dict to name the rows. `truth` may be the name of a node column.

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
    if truth is not None:
        graphs = [found.graph for found in named.values() if found.graph is not None]
        if graphs and isinstance(truth, str):
            truth = node_groups(max(graphs, key=len), truth, "truth")
        references.insert(0, ("truth", truth))
    rows = [
        [found.k, np.nan if found.modularity is None else found.modularity]
        + [adjusted_rand_index(found, other) for _, other in references]
        for found in named.values()
    ]
    columns = ["k", "Q", *(f"ARI {name}" for name, _ in references)]
    return pd.DataFrame(rows, index=list(named), columns=columns)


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
    first, second = _series(a), _series(b)
    if not all(isinstance(groups, Partition | pd.Series | Mapping) for groups in (a, b)):
        if len(first) != len(second):
            raise InputError(
                f"The groupings have {len(first):,} and {len(second):,} nodes. "
                "Give lists of one length, or two Series, which align by label."
            )
        return first, second
    if not (first.index.is_unique and second.index.is_unique):
        raise InputError("A node label appears twice in a grouping. Give each node one group.")
    fewer, more = sorted((first, second), key=len)
    positions = more.index.get_indexer(fewer.index)
    if (positions < 0).any():
        unmatched = fewer.index[positions < 0].tolist()[0]
        raise InputError(
            f"The groupings name different nodes: only one has {unmatched!r}. "
            "Index both by node label, or pass a list to align by position."
        )
    return fewer, more.iloc[positions]


def _series(groups: Grouping) -> pd.Series:
    if isinstance(groups, Partition):
        return groups.labels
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
