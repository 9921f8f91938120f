"""A table of nodes, joined to a graph's nodes by label, or by order where they have no labels."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.attributes import is_position_name, standardized, with_display_names
from slepwidget.tables.cells import holds_fractions, is_date, share_of, typed
from slepwidget.tables.keys import ROW_NUMBERS, KeyColumn, find_key
from slepwidget.tables.labels import (
    has_row_numbers,
    is_numbering,
    is_shuffled_numbering,
    label_index,
    require_same_start,
    take,
)
from slepwidget.tables.names import names_totals, plain_name
from slepwidget.tables.options import Options
from slepwidget.tables.roles import is_id_name, is_own_id_name, is_row_counter
from slepwidget.tables.table import Table
from slepwidget.wording import count, quote, quote_some

KEY_NAMES = re.compile(r"(node|vertex)?ids?|nodes?|vertex")


def node_columns(
    table: Table, nodes: pd.DataFrame, options: Options, numbered: bool, end_names: Sequence[object]
) -> pd.DataFrame:
    """The table with a row for each of `nodes`. `numbered` nodes may take its labels."""
    labels = nodes.index
    _drop_totals(table, labels)
    if numbered and has_row_numbers(labels):
        return _in_order(table, options, len(labels))
    # A graph's file may know each node by a number and by a name, and the table may use either.
    others = [label_index(nodes[name]) for name in ("id", "label") if name in nodes]
    key = find_key(table, [labels, *(o for o in others if o.is_unique)], options.key, end_names)
    matches_all = key is not None and key.n_matched == len(labels) and key.evidence != ROW_NUMBERS
    if numbered and len(table.frame) == len(labels) and not matches_all:
        # The table's own labels replace the nodes' numbers, unless they partly match those numbers.
        own = labelled(table, options).index
        if is_numbering(own) or not own.isin(labels).any():
            return _in_order(table, options, len(labels))
    if key is None:
        raise table.error(
            f"it does not match the nodes, whose labels are {quote_some(labels)}. Give it a column "
            "of those or, for a DataFrame in node order, use .set_axis(labels)."
        )
    key = _without_copies(table, key)
    require_same_start(labels, key.values, "The node table")
    # Drop unmatched rows first, so that a row of units, say, does not decide a column's type.
    table.frame, rows = table.frame[key.nodes >= 0], np.full(len(labels), -1)
    rows[key.nodes[key.nodes >= 0]] = np.arange(key.n_matched)
    if key.name is not None:
        table.notes.append(f"Joined the node table by its column {quote(key.name)}.")
    elif key.evidence == ROW_NUMBERS:
        table.notes.append("Joined the node table by its row numbers, which count from 0.")
    if lacking := len(labels) - key.n_matched:
        table.notes.append(f"The node table has no row for {count(lacking, 'node')}.")
    if extra := len(key.nodes) - key.n_matched:
        n_rows = count(extra, "row")
        table.notes.append(f"Left out {n_rows} of the node table that matched no node.")
    columns = _without_key(table, key.name, key.values)
    taken = {name: take(column, rows) for name, column in columns.items()}
    return pd.DataFrame(taken, pd.RangeIndex(len(labels)), columns.columns).set_axis(labels)


def _without_copies(table: Table, key: KeyColumn) -> KeyColumn:
    """Leave out the rows that repeat others. Two different rows for a node are an error."""
    is_repeated = key.values.duplicated() & key.values.notna()
    if not is_repeated.any():
        return key
    rows = pd.DataFrame(np.column_stack([key.values.factorize()[0], table.frame.map(repr)]))
    is_copy = is_repeated & rows.duplicated().to_numpy()
    _require_distinct(table, key.name, key.values, is_repeated & ~is_copy)
    table.notes.append(f"Left out {count(is_copy.sum(), 'repeated row')} of the node table.")
    table.frame = table.frame[~is_copy]
    return key._replace(values=key.values[~is_copy], nodes=key.nodes[~is_copy])


def _in_order(table: Table, options: Options, size: int) -> pd.DataFrame:
    """The table as the nodes of a matrix without labels, row by row."""
    if len(table.frame) != size:
        raise table.error(
            f"the matrix has {count(size, 'row')} and no labels of its own, so the node table "
            f"must have {count(size, 'row')} in the same order. It has {len(table.frame):,}."
        )
    nodes = labelled(table, options)
    key = "" if nodes.index.name is None else f" {quote(nodes.index.name)}"
    if table.from_text and is_shuffled_numbering(nodes.index) and options.node_order is None:
        raise table.error(
            f"its{key} numbers the rows out of order, and the matrix has no labels.",
            Advice("if the matrix follows those numbers", node_order="ids"),
            Advice("if it follows the table's rows", node_order="rows"),
        )
    order = "rising order" if options.node_order == "ids" else "order"
    table.notes.append(
        f"The matrix has no labels, so its rows took the node table's{key}, in {order}."
    )
    return nodes.sort_index() if options.node_order == "ids" else nodes


def labelled(table: Table, options: Options) -> pd.DataFrame:
    """The table indexed by its own labels, where there are no others to match."""
    key = _default_key(table) if options.key is None else table.column(options.key, "key")
    labels = label_index(table.index) if key is None else table.labels(table.frame[key])
    _require_distinct(table, key, labels, labels.duplicated() | labels.isna())
    return _without_key(table, key, labels).set_axis(labels.rename(key))


def _default_key(table: Table) -> Hashable:
    """The column of labels, or None for the index."""
    if table.index.name is not None or table.index.dtype.kind not in "iu":
        return None
    frame, names = table.frame, list(table.frame.columns)
    usual = [name for name in names if KEY_NAMES.fullmatch(plain_name(name))]
    if usual or not table.from_text:
        return next(iter(usual), None)
    # If the first column holds row numbers from R or pandas, prefer the second.
    has_row_counter = is_row_counter(table.labels(frame[names[0]]).to_series(name=names[0]))
    ids = [
        name for name in names if is_id_name(name) and (is_own_id_name(name) or name in names[:2])
    ]
    names = [*ids, *(names[1:2] if has_row_counter else []), names[0]]
    fitting = (name for name in names if frame[name].is_unique and not holds_fractions(frame[name]))
    return next((name for name in fitting if not is_position_name(name)), None)


def _drop_totals(table: Table, labels: pd.Index) -> None:
    """Leave out a last row that is called Total, unless a node has that label."""
    for _, column in table.frame.iloc[:, :3].select_dtypes(exclude="number").items():
        last = column.iloc[-1:].tolist()
        if any(map(names_totals, last)) and last[0] not in labels and column.isin(last).sum() == 1:
            place = table.place(len(column) - 1)
            table.notes.append(f"Left out the totals in {place} of the node table.")
            table.frame, table.index = table.frame.iloc[:-1], table.index[:-1]
            return


def _require_distinct(table: Table, key: Hashable, labels: pd.Index, faulty: np.ndarray) -> None:
    if faulty.any():
        row = int(faulty.argmax())
        fault = "there is no label" if labels.isna()[row] else f"{quote(labels[row])} comes twice"
        where = "the index" if key is None else f"the column {quote(key)}"
        cause = f"{fault} in {where}. Give each node one row and one label."
        raise table.error(cause, row=None if key is None else row)


def _without_key(table: Table, key: Hashable, labels: pd.Index) -> pd.DataFrame:
    """The table's other columns. Those of a file get their types and their standard names."""
    frame = table.frame if key is None else table.frame.drop(columns=[key])
    if not table.from_text:
        return frame.copy()
    converted = {n: typed(cells, table.decimal, table.doubtful_marks) for n, cells in frame.items()}
    frame = pd.DataFrame(converted, index=frame.index)
    for name, cells in frame.items():
        if cells.dtype.kind == "O" and share_of(cells, is_date) == 1:
            table.notes.append(f"Kept {quote(name)} as text: its days and months are in doubt.")
    are_points = frame.shape[1] in (2, 3) and all(dtype.kind in "if" for dtype in frame.dtypes)
    if table.headings is None and key is None and are_points:
        frame.columns = pd.Index(list("xyz"[: frame.shape[1]]))
    return with_display_names(standardized(frame), labels)
