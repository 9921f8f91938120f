"""The edges in a matrix, with names on its rows, its columns, both or neither."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import parse_labels
from slepwidget.tables.edges import EDGE_LIST, NEIGHBORS, TWO_MODE, Edges, matrix_edges
from slepwidget.tables.grid import Grid, are_generated, are_yes_or_no, loose_names
from slepwidget.tables.labels import locate, require_distinct
from slepwidget.tables.names import plain_name
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.table import LOST_ROW
from slepwidget.wording import quote, quote_some

_TOTALS = re.compile(r"all|sum|(grand)?totals?")


def edges_of_grid(grid: Grid, options: Options) -> Edges:
    """The edges in a grid's cells. Columns are matched to rows by name."""
    table, (height, width) = grid.table, grid.cells.shape
    if np.isnan(grid.values[:, -1:]).any():
        table.require_cells(table.frame.shape[1])
    lacks_one_row = height + 1 == width and grid.rows is None and not table.from_text
    if lacks_one_row and all(map(_is_number_as_heading, table.frame)):
        raise table.error(f"its columns' names are numbers, so its first row {LOST_ROW}")
    if not (grid.is_square or options.two_mode):
        raise table.error(
            f"it has {height:,} rows and {width:,} columns of values, and an adjacency matrix is "
            "square. It may be cut off. For points or questionnaire answers, see sw.build.",
            *_other_readings(grid),
        )
    if left_out := grid.row_columns[1:]:
        table.notes.append(f"Left out the columns {quote_some(left_out)}, which are no nodes.")
    rows = pd.RangeIndex(height) if grid.rows is None else grid.rows
    columns = pd.RangeIndex(width) if grid.columns is None else grid.columns
    require_distinct(rows, "The matrix's first column")
    require_distinct(columns, "The matrix's header")
    _refuse_totals(grid.values, rows)
    _refuse_totals(grid.values.T, columns)
    if options.two_mode:
        return matrix_edges(grid.values, True, rows, columns)
    values, labels = _matched(grid, rows, columns)
    return replace(matrix_edges(values), labels=labels, numbered=are_generated(labels))


def _matched(grid: Grid, rows: pd.Index, columns: pd.Index) -> tuple[np.ndarray, pd.Index]:
    """The values with their columns in the order of their rows, and the nodes' labels."""
    if grid.rows is None and not are_generated(columns, starts=(0,)):
        # pandas reads a header of numbers as text.
        return grid.values, parse_labels(map(str, columns)) if are_generated(columns) else columns
    if grid.rows is None or grid.columns is None:
        return grid.values, rows
    if (order := _column_order(rows, columns)) is not None:
        return grid.values[:, order], rows
    # If rows or columns have serial numbers, the others name the nodes, unless both are integers.
    if not rows.dtype.kind == columns.dtype.kind == "i":
        if are_generated(columns):
            return grid.values, rows
        if are_generated(rows) and grid.is_adjacency:
            return grid.values, columns
    row = int(np.argmax(~rows.isin(columns)))
    raise grid.table.error(
        f"the row and column names differ: there is a row {quote(rows[row])} with no column, "
        f"and a column {quote(columns[~columns.isin(rows)][0])} with no row. Name both alike.",
        *_other_readings(grid),
        row=row,
    )


def _column_order(rows: pd.Index, columns: pd.Index) -> np.ndarray | None:
    """The column of each row, if all the names match exactly or else loosely."""
    order = locate(columns, rows)
    if (order < 0).any() and (loose := pd.Index(loose_names(columns))).is_unique:
        order = loose.get_indexer(pd.Index(loose_names(rows)))
    return order if (order >= 0).all() and len(set(order)) == len(order) else None


def _is_number_as_heading(name: object) -> bool:
    """Whether a name is like `0.5`, or like `0.5.1`, as pandas renames the second of those."""
    return isinstance(name, str) and name[-1:].isdigit() and not name[0].isalpha()


def _other_readings(grid: Grid) -> list[Advice]:
    """Advice for the other ways to read a table that is no adjacency matrix."""
    if grid.has_matching_names:  # numbers can match by chance, and words cannot
        return [TWO_MODE] if grid.rows is not None and grid.rows.dtype.kind == "i" else []
    if not grid.cells.empty and are_yes_or_no(grid.cells).all():
        return [TWO_MODE]
    return [*([NEIGHBORS] if could_list_neighbors(grid.table.frame) else []), EDGE_LIST, TWO_MODE]


def _refuse_totals(values: np.ndarray, rows: pd.Index) -> None:
    """Refuse a pivot table's last row of totals, which would become a node joined to all."""
    if len(rows) > 2 and _TOTALS.fullmatch(plain_name(rows[-1])):
        cells = np.nan_to_num(values[:, :-1])
        if np.allclose(cells[-1], cells[:-1].sum(axis=0), rtol=0.01, atol=0):
            raise InputError(
                f"The matrix's margins, {quote(rows[-1])}, hold the sums of the others, and "
                "are no node. Remove them."
            )
