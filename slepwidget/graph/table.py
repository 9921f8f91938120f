"""Node tables and other values per node, matched to a graph's nodes by label."""

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.graph.columns import KEY_NAMES, plain_name
from slepwidget.graph.labels import label_index, locate, require_distinct, unknown_labels_message
from slepwidget.wording import count, quote, quote_some


def has_row_numbers(index: pd.Index) -> bool:
    """Whether `index` is only pandas' own numbering 0, 1, 2, …"""
    return (
        isinstance(index, pd.RangeIndex)
        and index.name is None
        and (index.start, index.step) == (0, 1)
    )


def by_label(values: pd.Series | Mapping[Any, Any]) -> pd.Series:
    """A Series or dict as a Series whose index holds the labels unchanged."""
    if isinstance(values, Mapping):
        return pd.Series(list(values.values()), index=label_index(values))
    return values.set_axis(label_index(values.index))


def align(index: pd.Index, values: Any, what: str) -> pd.Series:
    """One value for each label in `index`. `what` names the values in errors.

    A Series or dict is matched by label: a node that it lacks gets a missing value, and a label
    that is no node is left out. An array or list is taken in node order.

    >>> align(pd.Index(["a", "b", "c"]), {"c": 3.0, "a": 1.0}, "color").tolist()
    [1.0, nan, 3.0]
    """
    if type(values).__name__.endswith(("DegreeView", "NodeDataView")):
        values = dict(values)  # networkx's views iterate over pairs of a node and its value
    if not isinstance(values, pd.Series | Mapping):
        return _in_node_order(index, values, what)
    if isinstance(values, pd.Series) and values.index.is_(index):
        return values.copy(deep=False)
    series = by_label(values)
    _refuse_numbering_from_one(index, series.index, what)
    require_distinct(series.index, what)
    positions = locate(series.index, index)
    if len(series) and (positions < 0).all():
        reason = unknown_labels_message(index, series.index)
    elif isinstance(values, pd.Series) and _is_misnumbered(values.index, positions):
        reason = "It is numbered from 0, and the nodes are not."
    else:
        return _take(series, positions).set_axis(index)
    hint = " For values in node order, pass .to_numpy()." if len(series) == len(index) else ""
    raise InputError(f"{what} is matched to the nodes by label. {reason}{hint}")


def _in_node_order(index: pd.Index, values: Any, what: str) -> pd.Series:
    ordered = isinstance(values, Iterable) and not isinstance(values, str | bytes | Set)
    if not ordered or getattr(values, "ndim", 1) != 1:
        raise InputError(
            f"{what} must give one value for each node: a Series or dict by label, or a flat list "
            f"or array in node order. This {type(values).__name__} does not."
        )
    series = pd.Series(values if hasattr(values, "dtype") else list(values), copy=True)
    if len(series) != len(index):
        raise InputError(
            f"{what} has {count(len(series), 'value')} for {count(len(index), 'node')}. Give one "
            "for each node, or a Series or dict by label."
        )
    return series.set_axis(index)


def _is_misnumbered(given: pd.Index, positions: np.ndarray) -> bool:
    """Whether pandas' row numbers match some labels only by chance, as 0…N−1 does 1…N."""
    matched = int((positions >= 0).sum())
    return has_row_numbers(given) and matched < min(len(given), len(positions))


def _refuse_numbering_from_one(index: pd.Index, given: pd.Index, what: str) -> None:
    """Matched to a matrix's bare row numbers, 1…N would give each node its neighbour's value."""
    if not has_row_numbers(index) or len(given) != len(index) or given.dtype.kind != "i":
        return
    if (given.min(), given.max()) == (1, len(index)):
        raise InputError(
            f"{what} is numbered from 1, and the graph's nodes from 0. Label the nodes when you "
            "make the graph, with sw.Graph(matrix, nodes=table), or subtract 1 from the labels."
        )


def _take(column: pd.Series, positions: np.ndarray) -> pd.Series:
    """The values at `positions`, missing at −1. Integers and booleans stay what they are."""
    if column.dtype.kind in "biu" and (positions < 0).any():
        column = column.convert_dtypes()
    taken = column.array.take(positions, allow_fill=True)
    return pd.Series(taken, name=column.name, dtype=column.dtype)


def as_table(table: Any) -> pd.DataFrame:
    """The user's node table as a DataFrame of our own."""
    if isinstance(table, pd.Series):
        table = table.to_frame("value" if table.name is None else table.name)
    elif isinstance(table, list | tuple | range | pd.Index | np.ndarray):
        table = pd.DataFrame(index=label_index(table).rename("label"))
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"A node table is a DataFrame indexed by label, not a {type(table).__name__}. "
            "For a table in a file, use sw.read(edges, nodes=path)."
        )
    require_distinct(label_index(table.columns), "The node table's header")
    return pd.DataFrame(table).copy()


def _key_columns(table: pd.DataFrame) -> list[Hashable]:
    """Columns such as `id`, which label the rows unless the index already does."""
    if table.index.name is not None or table.index.dtype.kind not in "iu":
        return []
    return [name for key in KEY_NAMES for name in table.columns if plain_name(name) == key]


def label_rows(size: int, table: Any) -> tuple[pd.DataFrame, list[str]]:
    """The nodes of a matrix that has no labels of its own, from a table with one row for each."""
    if isinstance(table, Mapping):
        return join(pd.DataFrame(index=pd.RangeIndex(size)), table)
    table = as_table(table)
    if len(table) != size:
        raise InputError(
            f"The matrix has {count(size, 'row')} and no labels of its own, so the node table "
            f"must have {count(size, 'row')} in the same order. It has {len(table):,}."
        )
    keys = _key_columns(table)
    labels = label_index(table.pop(keys[0]) if keys else table.index)
    require_distinct(labels, "The node table")
    table = table.set_axis(labels)
    if labels.dtype.kind == "i" and not labels.is_monotonic_increasing:
        first, last = labels.min(), labels.max()
        if first in (0, 1) and last - first == size - 1:
            note = f"Took the node table's labels {first} to {last:,} as the matrix's row numbers."
            return table.sort_index(), [note]
    return table, ["The matrix has no labels, so its rows took the node table's, in order."]


def join(nodes: pd.DataFrame, table: Any) -> tuple[pd.DataFrame, list[str]]:
    """`nodes` with the columns of `table`, matched by label; and notes of the differences.

    The notes give counts and never labels, because they travel with whatever is exported.
    """
    notes: list[str] = []
    if isinstance(table, Mapping):
        columns = {
            name: align(nodes.index, values, f"The column {quote(name)}")
            for name, values in table.items()
        }
    else:
        table, positions, notes = _match_rows(nodes.index, as_table(table))
        columns = {name: _take(column, positions) for name, column in table.items()}
        if lacking := int((positions < 0).sum()):
            notes.append(f"The node table has no row for {count(lacking, 'node')}.")
        if extra := len(table) - len(nodes) + lacking:
            notes.append(f"Left out {count(extra, 'row')} of the node table that matched no node.")
    if replaced := [name for name in columns if name in nodes.columns]:
        notes.append(f"The node table replaced the earlier {quote_some(replaced)}.")
    joined = dict(nodes.items()) | columns
    rows = pd.RangeIndex(len(nodes))
    series = {name: column.set_axis(rows) for name, column in joined.items()}
    return pd.DataFrame(series, rows, label_index(series)).set_axis(nodes.index), notes


def _match_rows(
    labels: pd.Index, table: pd.DataFrame
) -> tuple[pd.DataFrame, np.ndarray, list[str]]:
    """The table without its key column, and the row of each node in it (or −1), and notes."""
    named = _key_columns(table)
    texts = [
        name
        for name, column in table.items()
        if column.dtype.kind == "O" and name not in named and labels.dtype.kind == "O"
    ]
    texts.sort(key=lambda name: plain_name(name) not in ("name", "label"))
    best: tuple[int, Hashable, pd.Index] = (0, None, table.index)
    for name in [*named, None, *texts]:
        keys = _comparable(table.index if name is None else table[name], labels)
        matched = int(labels.isin(keys).sum())
        if name is None and has_row_numbers(table.index):
            matched *= matched == min(len(table), len(labels))
        if matched > best[0]:
            best = matched, name, keys
        if matched and name not in texts:
            break
    matched, name, keys = best
    if not matched:
        raise InputError(
            f"The node table does not match the nodes. Its labels are {quote_some(table.index)} "
            f"and the graph's are {quote_some(labels)}. Index it by label, with "
            "table.set_index(column) or, if it is in node order, table.set_axis(labels)."
        )
    table = table if name is None else table.drop(columns=[name])
    table, keys = table[keys.notna()], keys[keys.notna()]
    require_distinct(keys, "The node table")
    _refuse_numbering_from_one(labels, keys, "The node table")
    notes = [f"Joined the node table by its column {quote(name)}."] if name in texts else []
    return table, locate(keys, labels), notes


def _comparable(values: pd.Index | pd.Series, labels: pd.Index) -> pd.Index:
    """A table's keys in the type of the labels, where one side holds the other's as text."""
    keys = label_index(values)
    if labels.dtype == "str" and keys.dtype.kind == "i":
        return keys.astype("str")
    if labels.dtype.kind == "i" and keys.dtype == "str":
        numbers = {str(label): label for label in labels.tolist()}
        return label_index(numbers.get(key, key) for key in keys.tolist())
    if labels.dtype == "object":
        return keys.astype(object)
    return keys
