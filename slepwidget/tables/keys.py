"""Which column of a node table holds the nodes' labels, and which row is each node's."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, parse_integer, tidy
from slepwidget.tables.labels import label_index, locate
from slepwidget.tables.names import ROW_NAMES, kind_of_node, plain_name, words_of
from slepwidget.tables.roles import is_id_name, is_numbering, is_row_counter, is_shuffled_numbering
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

# The evidence that a column holds the labels, strongest first. docs/tables.md lists them in order.
CHOSEN, NAMED_AS_ENDS, NAMED_AS_ID, SAME_AS_LABELS, ANY_COLUMN, ROW_NUMBERS = range(6)
_PERSON_WORDS = re.compile(r"person|pupil|student|employee|member|user|patient|author|actor")
_ADDED_BY_PROGRAMS = re.compile(r"|x|1|index|rownames?|unnamed\d+")
# A column with a smaller share of distinct values holds categories.
_MOSTLY_DISTINCT = 0.7


class KeyColumn(NamedTuple):
    """A column that may hold the labels, or the index if `name` is None.

    `nodes` has the position of each row's node, or −1. `n_matched` counts the distinct nodes.
    """

    name: Hashable
    values: pd.Index
    evidence: int
    nodes: np.ndarray
    n_matched: int


def find_key(
    table: Table, label_sets: Sequence[pd.Index], wanted: Hashable, end_names: Sequence[object] = ()
) -> KeyColumn | None:
    """The column that matches the nodes. `label_sets` has their labels, then any other names."""
    keys = []
    for name, values, evidence in _candidates(table, label_sets[0], wanted, end_names):
        # Row numbers would match any file's serial numbers, so they are tried on the labels alone.
        for labels in label_sets[:1] if evidence == ROW_NUMBERS else label_sets:
            if ((nodes := _nodes_of(values, labels)) >= 0).any():
                n_matched = len(np.unique(nodes[nodes >= 0]))
                keys.append(KeyColumn(name, values, evidence, nodes, n_matched))
                break
    if not keys:
        return None
    best, *rivals = _strongest(keys)
    if any(not np.array_equal(rival.nodes, best.nodes) for rival in rivals):
        columns = [key.name for key in (best, *rivals) if key.name is not None]
        has_index = any(key.name is None for key in (best, *rivals))
        or_index = " or in the index, if you give it a name" if has_index else ""
        cause = f"the labels could be in {quote_some(columns)}{or_index}, and they disagree."
        raise table.error(cause, *[Advice(key=name) for name in columns])
    if best.evidence != ANY_COLUMN or best.name is None:
        return best
    if keys[0].name is None and np.array_equal(keys[0].nodes, best.nodes):
        return keys[0]  # a column that only repeats the index may be data, and stays in the table
    row_numbers = [key.name for key in keys if key.evidence == ROW_NUMBERS]
    is_first = best.name == next(name for name in table.frame if name not in row_numbers)
    if not is_first and is_shuffled_numbering(best.values):
        raise table.error(
            f"only {quote(best.name)} fits the labels, and it may be a ranking. For a DataFrame in "
            "node order, use .set_axis(graph.labels).",
            Advice("if it holds the labels", key=best.name),
        )
    return best


def _strongest(keys: list[KeyColumn]) -> list[KeyColumn]:
    """Those with the best evidence, among the keys that match about as many nodes as any."""
    most = max(key.n_matched for key in keys)
    # A key must match half as many nodes as the best, or 80% if matching is its only evidence.
    keys = [k for k in keys if k.n_matched >= (0.8 if k.evidence == ANY_COLUMN else 0.5) * most]
    has_any_column = any(key.evidence == ANY_COLUMN for key in keys)

    def rank(key: KeyColumn) -> tuple[int, bool]:
        evidence = key.evidence
        if evidence == ANY_COLUMN and key.n_matched < most:
            evidence = ROW_NUMBERS  # it outranks row numbers only if no key matches more nodes
        elif evidence == ROW_NUMBERS and has_any_column and key.name is not None:
            # Somebody wrote a column such as `No.`, and may have meant it as the labels.
            is_added = _ADDED_BY_PROGRAMS.fullmatch(plain_name(key.name))
            evidence = ROW_NUMBERS if is_added else ANY_COLUMN
        has_repeats = not key.values.dropna().is_unique
        return evidence, has_repeats

    best = min(map(rank, keys))
    return [key for key in keys if rank(key) == best]


def _candidates(
    table: Table, labels: pd.Index, wanted: Hashable, end_names: Sequence[object]
) -> Iterator[tuple[Hashable, pd.Index, int]]:
    """The index and the columns that could hold labels, each with its evidence."""
    if wanted is not None:
        name = table.column(wanted, "key")
        yield name, table.labels(table.frame[name]), CHOSEN
        return
    evidence = None if table.from_text else _index_evidence(table.index, labels, end_names)
    if evidence is not None:
        yield None, label_index(table.index), evidence
    for name, column in table.frame.items():
        if not _could_hold(column, labels):
            continue
        values = table.labels(column)
        kind = kind_of_node(name)
        if kind and any({*words_of(name)} <= {*words_of(end)} for end in end_names):
            yield name, values, NAMED_AS_ENDS
            if str(labels[0]).startswith(kind) or str(labels[-1]).startswith(kind):
                # In a two-mode graph, the movieId 7 has become the node "movie 7".
                yield name, f"{kind} " + values.astype(str), NAMED_AS_ENDS
        elif is_row_counter(values.to_series(name=name)):
            yield name, values, ROW_NUMBERS
        elif is_id_name(name) or _PERSON_WORDS.fullmatch(kind):
            yield name, values, NAMED_AS_ID
        # If the index fits the labels, a table's only column is its data.
        elif table.frame.shape[1] > 1 or not table.index.isin(labels).all():
            yield name, values, ANY_COLUMN


def _could_hold(column: pd.Series, labels: pd.Index) -> bool:
    """Whether a column has the type of labels, and holds no measurements or categories."""
    is_plain = column.dtype.kind in "iufO" and all(map(pd.api.types.is_hashable, column[:20]))
    if not is_plain or (holds_fractions(column) and not holds_fractions(labels.to_series())):
        return False
    return column.nunique() >= _MOSTLY_DISTINCT * column.count() or words_of(column.name) == ("id",)


def _index_evidence(index: pd.Index, labels: pd.Index, end_names: Sequence[object]) -> int | None:
    """The evidence that a DataFrame's index holds the labels, or None if it cannot."""
    # Rising integers may equal the labels only because pandas numbered the rows.
    is_copied = index.is_(labels) or (index.equals(labels) and not index.is_monotonic_increasing)
    if is_copied or index.name is not None or index.dtype.kind not in "iu":
        return CHOSEN
    n_matched = int(labels.isin(index).sum())
    if ROW_NAMES in end_names and n_matched == len(labels):
        return NAMED_AS_ID  # the labels are themselves the row numbers of a table
    if not (is_numbering(index) and index.min() == 0):
        return SAME_AS_LABELS if n_matched == len(index) == len(labels) else ANY_COLUMN
    # Labels that count from 1 have a name (see `with_index_name`), and are no row numbers.
    fits = labels.name is None and n_matched == min(len(index), len(labels))
    return ROW_NUMBERS if fits else None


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
