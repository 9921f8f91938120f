"""Which column of a node table holds the nodes' labels, and which row is each node's."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, parse_integer, tidy
from slepwidget.tables.labels import label_index, locate
from slepwidget.tables.roles import counts_up, holds_row_numbers, is_id_name, plain_name, words_of
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

KEY_NAMES = re.compile(r"(node|vertex)?ids?|nodes?|vertex")

# The evidence that a column holds the labels, strongest first.
_CHOSEN_INDEX, _NAMED_AS_ENDS, _NAMED_AS_ID, _ANY_COLUMN, _ROW_NUMBERS = range(5)
# A column with a smaller share of distinct values holds categories.
_MOSTLY_DISTINCT = 0.7


class Key(NamedTuple):
    """A column, or the index if `name` is None, and the node of each of its rows, or −1."""

    name: Hashable
    values: pd.Index
    nodes: np.ndarray
    evidence: int

    @property
    def n_matched(self) -> int:
        return int(np.count_nonzero(np.bincount(self.nodes + 1)[1:]))

    @property
    def rank(self) -> tuple[int, bool]:
        return self.evidence, not self.values.dropna().is_unique

    def agrees_with(self, other: "Key") -> bool:
        return np.array_equal(self.nodes, other.nodes)


def find_key(
    table: Table, names: Sequence[pd.Index], wanted: Hashable, end_names: Sequence[object]
) -> Key:
    """The key that joins a table to nodes with the labels `names[0]`, or the other `names`."""
    keys = list(_candidates(table, names, wanted, end_names))
    most = max((key.n_matched for key in keys), default=0)
    if not most:
        shown = table.frame.iloc[:, 0] if table.from_text else table.index
        raise table.error(
            f"it does not match the nodes. It starts with {quote_some(shown)}, and the labels are "
            f"{quote_some(names[0])}. Give it a column of labels"
            + ("." if table.from_text else ", or if it is in node order use .set_axis(labels).")
        )
    keys = [
        key for key in keys if key.n_matched >= most * (0.8 if key.evidence == _ANY_COLUMN else 0.5)
    ]
    if any(key.evidence == _ROW_NUMBERS for key in keys):
        # A column that is named for nothing must fit as well as the row numbers to replace them.
        weak = [key for key in keys if key.evidence == _ANY_COLUMN and key.n_matched < most]
        keys = [key._replace(evidence=_ROW_NUMBERS) if key in weak else key for key in keys]
    best = min(key.rank for key in keys)
    index = next((key for key in keys if key.name is None), None)
    keys = [key for key in keys if key.rank == best]
    if index and best[0] >= _ANY_COLUMN and all(index.agrees_with(key) for key in keys):
        return index  # a column that only repeats it may be data
    if not all(map(keys[0].agrees_with, keys)):
        listed = ", ".join("its index" if key.name is None else quote(key.name) for key in keys)
        raise table.error(
            f"the nodes' labels could be in any of {listed}, which disagree."
            + " If the index holds them, give it a name." * (keys[0].name is None),
            *[Advice(key=key.name) for key in keys if key.name is not None],
        )
    return keys[0]


def matches_all(table: Table, labels: pd.Index, wanted: Hashable) -> bool:
    """Whether something other than its row numbers gives the table a row for every label."""
    keys = _candidates(table, [labels], wanted, ())
    return any(key.n_matched == len(labels) and key.evidence != _ROW_NUMBERS for key in keys)


def _candidates(
    table: Table, names: Sequence[pd.Index], wanted: Hashable, end_names: Sequence[object]
) -> Iterator[Key]:
    def key(name: Hashable, values: pd.Index, evidence: int) -> Key:
        # Only labels count for row numbers, because they would match any file's serial numbers.
        tried = [
            _nodes_of(values, each) for each in names[: 1 if evidence == _ROW_NUMBERS else None]
        ]
        return Key(name, values, next((n for n in tried if (n >= 0).any()), tried[0]), evidence)

    if wanted is not None:
        name = table.column(wanted, "key")
        yield key(name, table.labels(table.frame[name]), _CHOSEN_INDEX)
        return
    index, labels = table.index, names[0]
    if not table.from_text:
        is_copied = index.is_(labels) or (index.equals(labels) and not counts_up(index))
        is_chosen = is_copied or index.name is not None or index.dtype.kind not in "iu"
        is_counted = (
            not is_chosen and len(index) and index.min() == 0 == index.max() - len(index) + 1
        )
        found = key(None, label_index(index), (_ANY_COLUMN, _CHOSEN_INDEX)[is_chosen])
        if is_counted:
            found = found._replace(evidence=_ROW_NUMBERS)
        # Row numbers are labels only for nodes that count from 0 and all have a row.
        is_whole = found.n_matched == min(len(index), len(labels)) and labels.name is None
        if is_whole or not is_counted:
            yield found
        if found.n_matched and (is_chosen or table.frame.shape[1] == 1):
            return
    end_words = [{*words_of(name)} for name in end_names]
    for name, column in table.frame.items():
        if column.dtype.kind not in "iufO" or holds_fractions(column) != holds_fractions(
            labels.to_series()
        ):
            continue
        if not all(map(pd.api.types.is_hashable, column.head(20))):
            continue
        words = {*words_of(name)}
        is_end = bool(words - {"id"}) and any(words <= each for each in end_words)
        if column.nunique() >= _MOSTLY_DISTINCT * column.count() or KEY_NAMES.fullmatch(
            plain_name(name)
        ):
            values = table.labels(column)
            evidence = (
                _NAMED_AS_ID
                if is_id_name(name) or KEY_NAMES.fullmatch(plain_name(name))
                else _ANY_COLUMN
            )
            if holds_row_numbers(values.to_series(name=name)):
                evidence = _ROW_NUMBERS
            yield key(name, values, _NAMED_AS_ENDS if is_end else evidence)


def _nodes_of(values: pd.Index, labels: pd.Index) -> np.ndarray:
    """The position of each value among the labels, where one side may hold the other as text."""
    nodes = locate(labels, values)
    if (nodes >= 0).all() or (labels.dtype.kind in "iuf" and values.dtype.kind in "iuf"):
        return nodes
    texts = pd.Index(map(_as_text, labels), dtype=object)
    if not texts.is_unique:
        return nodes
    return np.where(
        nodes < 0, texts.get_indexer(pd.Index(map(_as_text, values), dtype=object)), nodes
    )


def _as_text(label: object) -> str:
    if pd.isna(label) is True:
        return "\0"
    text = tidy(str(label))
    return text if (number := parse_integer(text)) is None else str(number)
