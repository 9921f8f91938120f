"""A table of nodes, joined to a graph's nodes by label, or by order where they have no labels."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.attributes import standardized, with_display_names
from slepwidget.tables.cells import holds_fractions, typed
from slepwidget.tables.keys import KEY_NAMES, find_key, matches_all
from slepwidget.tables.labels import has_row_numbers, label_index, require_same_start, take
from slepwidget.tables.matrix import is_total
from slepwidget.tables.options import Options
from slepwidget.tables.roles import holds_row_numbers, is_id_name, numbers_rows, plain_name
from slepwidget.tables.table import Table
from slepwidget.wording import count, quote

_POSITIONS = {"x", "y", "z", "lat", "lon", "lng", "long", "latitude", "longitude"}


def joined(
    table: Table, nodes: pd.DataFrame, options: Options, end_names: Sequence[object] = ()
) -> pd.DataFrame:
    """The table's columns with one row for each of `nodes`. Its notes record the join."""
    labels = nodes.index
    _drop_totals(table, labels)
    # A graph's file may know each node by a number and by a name, and the table may use either.
    others = [label_index(nodes[name]) for name in ("id", "label") if name in nodes]
    key = find_key(table, [labels, *(o for o in others if o.is_unique)], options.key, end_names)
    _require_distinct(table, key.values, key.name, may_lack=True)
    require_same_start(labels, key.values, "The node table")
    if key.name is not None:
        table.notes.append(f"Joined the node table by its column {quote(key.name)}.")
    rows = np.full(len(labels), -1)
    rows[key.nodes[key.nodes >= 0]] = np.flatnonzero(key.nodes >= 0)
    if lacking := int((rows < 0).sum()):
        table.notes.append(f"The node table has no row for {count(lacking, 'node')}.")
    if extra := len(key.nodes) - len(labels) + lacking:
        table.notes.append(
            f"Left out {count(extra, 'row')} of the node table that matched no node."
        )
    columns = _columns(table, key.name, key.values)
    taken = {name: take(column, rows) for name, column in columns.items()}
    return pd.DataFrame(taken, pd.RangeIndex(len(labels)), columns.columns).set_axis(labels)


def in_order(table: Table, options: Options, size: int | None = None) -> pd.DataFrame:
    """The table indexed by its own labels, for the `size` rows of a matrix that has none."""
    _drop_totals(table, pd.Index([]))
    if size is not None and len(table.frame) != size:
        raise table.error(
            f"the matrix has {count(size, 'row')} and no labels of its own, so the node table "
            f"must have {count(size, 'row')} in the same order. It has {len(table.frame):,}."
        )
    key, labels = _own_labels(table, options)
    _require_distinct(table, labels, key)
    columns = _columns(table, key, labels).set_axis(labels.rename(key if size is None else None))
    if size is None:
        return columns
    is_unordered = numbers_rows(labels) and not labels.is_monotonic_increasing
    if table.from_text and is_unordered and options.node_order is None:
        raise table.error(
            f"its {quote(key)} runs from {labels.min()} to {labels.max():,} out of order, and "
            "the matrix has no labels.",
            Advice("if the matrix follows those numbers", node_order="ids"),
            Advice("if it follows the table's rows", node_order="rows"),
        )
    is_sorted = options.node_order == "ids"
    table.notes.append(
        f"The matrix has no labels, so its rows took the node table's"
        f"{'' if key is None else f' {quote(key)}'}, in {'rising ' * is_sorted}order."
    )
    return columns.sort_index() if is_sorted else columns


def follows_order(table: Table, labels: pd.Index, options: Options) -> bool:
    """Whether a table gives its labels to nodes that are only numbered, or joins by the numbers."""
    if has_row_numbers(labels):
        return True
    _drop_totals(table, labels)
    if len(table.frame) != len(labels) or matches_all(table, labels, options.key):
        return False
    _, own = _own_labels(table, options)
    return numbers_rows(own) or not own.isin(labels).any()


def _own_labels(table: Table, options: Options) -> tuple[Hashable, pd.Index]:
    key = _own_key(table) if options.key is None else table.column(options.key, "key")
    return key, label_index(table.index) if key is None else table.labels(table.frame[key])


def _own_key(table: Table) -> Hashable:
    """The column that labels a table's rows, judged with no labels to match."""
    frame = table.frame
    if table.index.name is not None or table.index.dtype.kind not in "iu":
        return None
    usual = [name for name in frame.columns if KEY_NAMES.fullmatch(plain_name(name))]
    if usual or not table.from_text:
        return next(iter(usual), None)
    # The row numbers that R and pandas add come after the column beside them.
    is_counted = holds_row_numbers(table.labels(frame.iloc[:, 0]).to_series(name=frame.columns[0]))
    names = [
        *filter(is_id_name, frame.columns),
        *frame.columns[1 : 1 + is_counted],
        frame.columns[0],
    ]
    fitting = (n for n in names if frame[n].is_unique and not holds_fractions(frame[n]))
    return next((name for name in fitting if plain_name(name) not in _POSITIONS), None)


def _drop_totals(table: Table, labels: pd.Index) -> None:
    last = len(table.frame) - 1
    words = [
        cell for cell in table.frame.iloc[last:, :3].to_numpy().ravel() if isinstance(cell, str)
    ]
    if last > 0 and words and is_total(words[0]) and words[0] not in labels:
        column = table.frame.iloc[:, :3].eq(words[0]).sum().max()
        if column == 1 and plain_name(words[0]) != "all":
            table.notes.append(f"Left out the totals in {table.place(last)} of the node table.")
            table.frame, table.index = table.frame.iloc[:-1], table.index[:-1]


def _require_distinct(
    table: Table, labels: pd.Index, key: Hashable, may_lack: bool = False
) -> None:
    missing = labels.isna()
    faulty = np.where(missing, not may_lack, labels.duplicated())
    if faulty.any():
        row = int(faulty.argmax())
        fault = "there is no label" if missing[row] else f"{quote(labels[row])} comes twice"
        where = "the index" if key is None else f"the column {quote(key)}"
        raise table.error(
            f"{fault} in {where}. Give each node one row and one label.",
            row=None if key is None else row,
        )


def _columns(table: Table, key: Hashable, labels: pd.Index) -> pd.DataFrame:
    """The table without its key. A file's columns get their types and their standard names."""
    frame = table.frame if key is None else table.frame.drop(columns=[key])
    if not table.from_text:
        return frame.copy()
    converted = {n: typed(cells, table.decimal, table.doubtful_marks) for n, cells in frame.items()}
    frame = pd.DataFrame(converted, index=frame.index)
    are_points = frame.shape[1] in (2, 3) and all(dtype.kind in "if" for dtype in frame.dtypes)
    if table.headings is None and key is None and are_points:
        frame.columns = pd.Index(list("xyz"[: frame.shape[1]]))
    return with_display_names(standardized(frame), labels)
