"""What each group of a partition is. js/src/branches/description.ts does the same for branches."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats, Ints
from slepwidget.checks import column_named
from slepwidget.community.branches import Branches
from slepwidget.community.branches.groups import first_best
from slepwidget.graph import Graph
from slepwidget.graph.categories import categories_of

# How many nodes or marks a list holds. More would not fit on a line.
_LISTED = 3
# A mark's share in the group exceeds its share in the other groups by at least this.
_LEAST_EXCESS = 0.2
# One or two nodes with a rare value say nothing about a group.
_FEWEST_MARKED = 3
# Chance marks any group by a column less than once in this many times (Bonferroni's bound).
_ODDS = 20
# A node lies between two branches if the second pulls at least half as much as its own.
_LEAST_LEAN = 0.333
# A branch is around its tip only if this share of it is in the tip's connected component.
_AROUND_TIP = 0.9
# A value such as "3", "F", "yes" or "NA" means nothing without its column's name.
_NEEDS_COLUMN = re.compile(
    r"[-0-9.]*|[a-z]|true|false|yes|no|n/?a|none|other|unknown", re.IGNORECASE | re.ASCII
)


class Mark(NamedTuple):
    """A value that is clearly more common in a group. `evidence` is the log likelihood ratio."""

    column: str
    text: str
    share: float
    evidence: float

    def __str__(self) -> str:
        return f"{self.text}, {int(100 * self.share + 0.5)}%"


def describe_groups(
    numbers: pd.Series,
    graph: Graph | None,
    columns: str | Iterable[Hashable] | None,
    branches: Branches | None,
    names_of: Callable[[Ints], list[str]] | None = None,
) -> pd.DataFrame:
    """The table of `Partition.describe`. `numbers` has the groups of some or all of the nodes.

    `names_of` gives the names of the nodes at some positions, where a view has chosen others.
    """
    nodes = pd.DataFrame(index=numbers.index) if graph is None else graph.nodes
    wanted = nodes.columns if columns is None else columns
    chosen = list(wanted) if pd.api.types.is_list_like(wanted) else [wanted]
    groups = numbers.reindex(nodes.index, fill_value=0).to_numpy() - 1
    count = int(groups.max()) + 1

    if branches is None:
        tips = _leading(groups, _weight_inside(graph, groups), count)
        others = {}
    else:
        tips = _leading(groups, branches.reach, count)
        outside = np.where(groups < 0, branches.branch, -1)
        others = {
            "between": _leading(_gaps(branches, groups), branches.reach, count),
            "reaching_in": _leading(outside, np.hypot(branches.x, branches.y), count),
        }
    marks: list[list[Mark]] = [[] for _ in range(count)]
    for column in [column_named(name, nodes.columns, "columns") for name in chosen]:
        for group, mark in _marks(str(column), nodes[column], groups):
            marks[group].append(mark)
    marks = [sorted(some, key=lambda mark: -round(mark.evidence, 6))[:_LISTED] for some in marks]
    firsts = np.array([some[0] for some in tips])
    first_tips = names_of(firsts) if names_of else [_shown(nodes, tip) for tip in firsts]
    # "Around 552" and "Ward A (552)" would read as counts.
    first_tips = [f"node {tip}" if re.fullmatch("[0-9]+", tip) else tip for tip in first_tips]
    unmarked = [f"Around {tip}" for tip in first_tips]
    if branches and graph:
        for group, tip in enumerate(firsts):
            pieces = graph.components[groups == group]
            if np.mean(pieces == graph.components[tip]) < _AROUND_TIP:
                unmarked[group] = f"{len(np.unique(pieces))} separate pieces"

    def labelled(lists: list[list[int]]) -> list[list[Hashable]]:
        return [nodes.index[some].tolist() for some in lists]

    table = {
        "name": _names(marks, first_tips, unmarked),
        "size": np.bincount(groups[groups >= 0]),
        "tips": labelled(tips),
        "marks": ["; ".join(map(str, some)) for some in marks],
        **{name: labelled(lists) for name, lists in others.items()},
    }
    return pd.DataFrame(table, pd.RangeIndex(1, count + 1, name="community"))


def _shown(nodes: pd.DataFrame, position: int) -> str:
    """A node's name in pictures."""
    name = nodes["label"].iloc[position] if "label" in nodes else None
    return str(nodes.index[position] if pd.isna(name) else name)


def _weight_inside(graph: Graph | None, groups: Ints) -> Floats:
    if graph is None or not graph.n_edges:
        return np.zeros(len(groups))
    edges = graph.attraction.tocoo()
    inside = edges.data * (groups[edges.row] == groups[edges.col])
    return np.bincount(edges.row, inside, len(groups)) / graph.adjacency.data.max()


def _gaps(branches: Branches, groups: Ints) -> Ints:
    """For a selected node between two neighbouring branches, the earlier of them. Else -1."""
    is_between = (groups >= 0) & (branches.lean > _LEAST_LEAN)
    to_next = is_between & (branches.second == (groups + 1) % branches.count)
    to_previous = is_between & (groups == (branches.second + 1) % branches.count)
    gaps = np.select([to_next, to_previous], [groups, branches.second], -1)
    # Two branches have only one gap, which is listed with the first.
    return np.minimum(gaps, 0) if branches.count == 2 else gaps


def _leading(groups: Ints, scores: Floats, count: int) -> list[list[int]]:
    """The positions of the nodes with the highest scores in each group. Group -1 is left out."""
    members = pd.Series(groups).groupby(groups).indices
    lists = []
    for group in range(count):
        nodes = [int(node) for node in members.get(group, ())]
        lists.append([nodes.pop(first_best(scores[nodes])) for _ in nodes[:_LISTED]])
    return lists


def _marks(column: str, values: pd.Series, groups: Ints) -> list[tuple[int, Mark]]:
    """Each group's marks in one column, by the G-test of the group against all the others."""
    if (categories := categories_of(values)) is None:
        return []
    texts, codes = categories
    known = (groups >= 0) & (codes >= 0)
    groups, codes = groups[known], codes[known]
    pairs, here = np.unique(groups * len(texts) + codes, return_counts=True)
    group, code = np.divmod(pairs, len(texts) or 1)
    sizes, totals = np.bincount(groups), np.bincount(codes)
    size, rest, elsewhere = sizes[group], len(groups) - sizes[group], totals[code] - here
    evidence = _log_likelihood(here, size) + _log_likelihood(elsewhere, rest)
    evidence -= _log_likelihood(totals[code], size + rest)
    tests = int(np.count_nonzero(sizes) * np.count_nonzero(totals >= _FEWEST_MARKED))
    is_mark = (
        (here >= _FEWEST_MARKED)
        & (here * rest - elsewhere * size >= _LEAST_EXCESS * size * rest)
        & (evidence > np.log(_ODDS * max(tests, 1)))
    )
    return [
        (group[i], Mark(column, _text(column, texts[code[i]]), here[i] / size[i], evidence[i]))
        for i in np.flatnonzero(is_mark)
    ]


def _log_likelihood(hits: Ints, trials: Ints) -> np.ndarray:
    hit, missed, tried = (n * np.log(np.maximum(n, 1)) for n in (hits, trials - hits, trials))
    return hit + missed - tried


def _text(column: str, value: str) -> str:
    gap = ": " if re.search("[0-9]$", column) else " "
    return column + gap + value if _NEEDS_COLUMN.fullmatch(value) else value


def _names(marks: list[list[Mark]], tips: list[str], unmarked: list[str]) -> list[str]:
    """A group is named by one or two values that half of it has. Its tip tells namesakes apart."""
    names = []
    for some in marks:
        pair = [mark for mark in some if mark.column == some[0].column][:2]
        enough = [[mark] for mark in some if mark.share >= 0.5]
        if not enough and sum(mark.share for mark in pair) >= 0.5:
            enough = [pair]
        names.append(" and ".join(mark.text for mark in enough[0]) if enough else "")
    uses = Counter(names)
    names = [
        other if not name else f"{name} ({tip})" if uses[name] > 1 else name
        for name, tip, other in zip(names, tips, unmarked, strict=True)
    ]
    # Tips can have the same name too, and then the group's number tells them apart.
    uses = Counter(names)
    return [f"{name} #{at}" if uses[name] > 1 else name for at, name in enumerate(names, 1)]
