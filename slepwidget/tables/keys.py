"""Which column of a node table holds the nodes' labels, and which row is each node's."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, parse_integer, tidy
from slepwidget.tables.labels import label_index, locate
from slepwidget.tables.roles import counts_up, holds_row_numbers, is_id_name, numbers_rows, words_of
from slepwidget.tables.table import Table
from slepwidget.wording import quote_some

# The evidence that a column holds the labels, strongest first.
CHOSEN, NAMED_AS_ENDS, NAMED_AS_ID, ANY_COLUMN, ROW_NUMBERS = range(5)
# A column with a smaller share of distinct values holds categories.
_MOSTLY_DISTINCT = 0.7


class Key(NamedTuple):
    """A column, or the index if `name` is None, and the node of each of its rows, or −1."""

    name: Hashable
    values: pd.Index
    evidence: int
    nodes: np.ndarray
    n_matched: int


def find_key(
    table: Table, names: Sequence[pd.Index], wanted: Hashable, end_names: Sequence[object] = ()
) -> Key | None:
    """The key that joins a table to nodes with the labels `names[0]`, or the other `names`."""
    keys = []
    for name, values, evidence in _candidates(table, names[0], wanted, end_names):
        # Row numbers would match any file's serial numbers, so they are tried on the labels alone.
        tried = [_nodes_of(values, each) for each in (names, names[:1])[evidence == ROW_NUMBERS]]
        for nodes in [nodes for nodes in tried if (nodes >= 0).any()][:1]:
            keys.append(Key(name, values, evidence, nodes, len(np.unique(nodes[nodes >= 0]))))
    if not keys:
        return None
    most = max(key.n_matched for key in keys)

    def rank(key: Key) -> tuple[int, bool]:
        # A column with a name that says nothing must fit as well as row numbers to replace them.
        is_weak = key.evidence == ANY_COLUMN and key.n_matched < most
        return key.evidence + is_weak, not key.values.dropna().is_unique

    keys = [k for k in keys if k.n_matched >= (0.8 if k.evidence == ANY_COLUMN else 0.5) * most]
    rivals = [key for key in keys if rank(key) == min(map(rank, keys))]
    best = keys[0] if keys[0].name is None and rivals[0].evidence == ANY_COLUMN else rivals[0]
    if all(np.array_equal(key.nodes, rivals[0].nodes) for key in rivals):
        # A column that only repeats the index may be data, and stays in the table.
        return best if np.array_equal(best.nodes, rivals[0].nodes) else rivals[0]
    columns = [key.name for key in rivals if key.name is not None]
    or_index = " or the index, if you give it a name" * (len(columns) < len(rivals))
    cause = f"the labels could be in {quote_some(columns)}{or_index}, and they disagree."
    raise table.error(cause, *[Advice(key=name) for name in columns])


def _candidates(
    table: Table, labels: pd.Index, wanted: Hashable, end_names: Sequence[object]
) -> Iterator[tuple[Hashable, pd.Index, int]]:
    """The index and the columns that could hold labels, each with its evidence."""
    if wanted is not None:
        name = table.column(wanted, "key")
        yield name, table.labels(table.frame[name]), CHOSEN
        return
    index, n_fewer = table.index, min(len(table.index), len(labels))
    is_copied = index.is_(labels) or (index.equals(labels) and not counts_up(index))
    if is_copied or index.name is not None or index.dtype.kind not in "iu":
        yield None, label_index(index), CHOSEN
    elif not numbers_rows(index) or index.min():
        yield None, index, ANY_COLUMN
    elif not table.from_text and labels.name is None and labels.isin(index).sum() == n_fewer:
        yield None, index, ROW_NUMBERS  # the nodes do not count from 1, and one side matches whole
    for name, column in table.frame.items():
        is_plain = column.dtype.kind in "iufO" and all(map(pd.api.types.is_hashable, column[:20]))
        if not is_plain or (holds_fractions(column) and not holds_fractions(labels.to_series())):
            continue
        if column.nunique() < _MOSTLY_DISTINCT * column.count() and words_of(name) != ("id",):
            continue
        values, words = table.labels(column), {*words_of(name)}
        if words - {"id"} and any(words <= {*words_of(end)} for end in end_names):
            yield name, values, NAMED_AS_ENDS
            kind = " ".join(word for word in words_of(name) if word != "id")
            if str(labels[0]).startswith(kind) or str(labels[-1]).startswith(kind):
                yield name, f"{kind} " + values.astype(str), NAMED_AS_ENDS  # as two kinds are named
        elif holds_row_numbers(values.to_series(name=name)):
            yield name, values, ROW_NUMBERS
        elif is_id_name(name) or table.frame.shape[1] > 1 or not index.isin(labels).all():
            yield name, values, NAMED_AS_ID if is_id_name(name) else ANY_COLUMN


def _nodes_of(values: pd.Index, labels: pd.Index) -> np.ndarray:
    """The position of each value among the labels, where one side may hold the other as text."""
    nodes = locate(labels, values)
    if (nodes >= 0).all() or {labels.dtype.kind, values.dtype.kind} <= set("iuf"):
        return nodes
    known, given = (label_index(map(_as_text, each)) for each in (labels, values))
    by_text = known.get_indexer(given) if known.is_unique else nodes
    return np.where((nodes < 0) & values.notna(), by_text, nodes)


def _as_text(label: object) -> str:
    text = tidy(str(label))
    return text if (number := parse_integer(text)) is None else str(number)
