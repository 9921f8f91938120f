"""Which column of a node table holds the nodes' labels, and which row is each node's."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, parse_integer, tidy
from slepwidget.tables.labels import is_numbering, is_shuffled_numbering, label_index, locate
from slepwidget.tables.names import ROW_NAMES, kind_of_node, words_of
from slepwidget.tables.roles import is_own_id_name, is_row_counter
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

# The evidence that a column holds the labels, strongest first. docs/tables.md lists them in order.
CHOSEN, NAMED_AS_ENDS, NAMED_AS_ID, SAME_AS_LABELS, ANY_COLUMN, ROW_NUMBERS = range(6)
_ADDED_BY_PROGRAMS = re.compile(r"(?i)|x|\.\.\.1|index|row[._]?names?|unnamed: \d+")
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
    best, *rivals = _best_and_rivals(keys)
    if rivals:
        columns = [key.name for key in (best, *rivals) if key.name is not None]
        has_index = any(key.name is None for key in (best, *rivals))
        or_index = " or in the index, if you give it a name" if has_index else ""
        cause = f"the labels could be in {quote_some(columns)}{or_index}, and they disagree."
        cause += " Which one names each row's own node?"
        raise table.error(cause, *[Advice(key=name) for name in dict.fromkeys(columns)])
    if best.evidence != ANY_COLUMN or best.name is None:
        return best
    if keys[0].name is None and np.array_equal(keys[0].nodes, best.nodes):
        return keys[0]  # a column that only repeats the index may be data, and stays in the table
    row_numbers = [key.name for key in keys if key.evidence == ROW_NUMBERS]
    is_first = best.name == next(name for name in table.frame if name not in row_numbers)
    may_be_data = is_shuffled_numbering(best.values) or best.values.hasnans
    if may_be_data and not is_first:
        others = [k for k in keys if k is not best and 2 * k.n_matched >= best.n_matched]
        raise table.error(
            f"{quote(best.name)} fits the labels, but it may be a ranking, or name each row's "
            "partner. For a DataFrame in node order, use .set_axis(graph.labels).",
            Advice("if it names each row's own node", key=best.name),
            *[Advice("if that does", key=key.name) for key in others if key.name is not None],
        )
    return best


def _best_and_rivals(keys: list[KeyColumn]) -> list[KeyColumn]:
    """The key with the best evidence, and those that disagree with it and fit about as well."""
    most = max(key.n_matched for key in keys)
    # A key must match half as many nodes as the best, or 80% if matching is its only evidence.
    keys = [k for k in keys if k.n_matched >= (0.8 if k.evidence == ANY_COLUMN else 0.5) * most]

    def rank(key: KeyColumn) -> tuple[int, bool]:
        # One repeated row is a slip, but many are the mark of a column such as an age.
        return key.evidence, key.n_matched < 0.9 * (key.nodes >= 0).sum()

    best = min(keys, key=lambda key: (rank(key), -key.n_matched))

    # An `ID` that counts the rows is what forms and databases add to any table.
    counts_rows = is_numbering(best.values) and best.values.is_monotonic_increasing
    is_bare_counter = counts_rows and best.evidence == NAMED_AS_ID and not kind_of_node(best.name)
    to_match = (ANY_COLUMN, False) if is_bare_counter else rank(best)

    def is_rival(key: KeyColumn) -> bool:
        # Values outrank a heading, and row numbers that a program added fit any numbered nodes.
        fits_better = key.n_matched > best.n_matched and best.evidence > CHOSEN
        if key.evidence == ROW_NUMBERS and best.evidence != ROW_NUMBERS:
            return fits_better and best.evidence == ANY_COLUMN and key.name is not None
        return fits_better or rank(key) <= to_match

    return [best, *(k for k in keys if is_rival(k) and not np.array_equal(k.nodes, best.nodes))]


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
    may_be_fractions = holds_fractions(labels.to_series())
    for name, column in table.frame.items():
        if not _could_hold(column, may_be_fractions):
            continue
        values = table.labels(column)
        kind, is_own = kind_of_node(name), is_own_id_name(name)
        ends = [end for end in end_names if kind and {*words_of(name)} <= {*words_of(end)}]
        # Beside the ends `Pupil ID` and `Friend ID`, a pupil's row may also name a friend.
        evidence = NAMED_AS_ENDS if ends and (is_own or len(ends) == 2) else ANY_COLUMN
        if ends:
            yield name, values, evidence
            if str(labels[0]).startswith(kind) or str(labels[-1]).startswith(kind):
                # In a two-mode graph, the movieId 7 has become the node "movie 7".
                yield name, f"{kind} " + values.astype(str), NAMED_AS_ENDS
        elif _ADDED_BY_PROGRAMS.fullmatch(str(name)) and is_row_counter(
            values.to_series(name=name)
        ):
            yield name, values, ROW_NUMBERS
        elif is_own:
            yield name, values, NAMED_AS_ID
        # If the index fits the labels, a table's only column is its data.
        elif table.frame.shape[1] > 1 or not table.index.isin(labels).all():
            yield name, values, ANY_COLUMN


def _could_hold(column: pd.Series, may_be_fractions: bool) -> bool:
    """Whether a column has the type of labels, and holds no measurements or categories."""
    is_plain = column.dtype.kind in "iufO" and all(map(pd.api.types.is_hashable, column[:20]))
    if not is_plain or (holds_fractions(column) and not may_be_fractions):
        return False
    return column.nunique() >= _MOSTLY_DISTINCT * column.count() or is_own_id_name(column.name)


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
