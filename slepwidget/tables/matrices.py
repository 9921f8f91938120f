"""The edges in a matrix, with names on its rows, its columns, both or neither."""

from dataclasses import replace

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import parse_labels
from slepwidget.tables.edges import EDGE_LIST, NEIGHBORS, TWO_MODE, Edges, matrix_edges
from slepwidget.tables.grid import Grid, are_generated, are_yes_or_no, loose_names
from slepwidget.tables.labels import label_index, locate, require_distinct
from slepwidget.tables.names import names_totals, paired_names, usual_ends
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.table import LOST_ROW
from slepwidget.wording import quote, quote_some


def edges_of_grid(grid: Grid, options: Options) -> Edges:
    """The edges in a grid's cells. Columns are matched to rows by name."""
    table = grid.table
    if np.isnan(grid.values[:, -1:]).any():
        table.require_cells(table.frame.shape[1])
    grid = _without_totals(grid)
    height, width = grid.cells.shape
    lacks_one_row = height + 1 == width and grid.rows is None and not table.from_text
    if lacks_one_row and all(map(_is_number_as_heading, table.frame)):
        raise table.error(f"its columns' names are numbers, so its first row {LOST_ROW}")
    if not (grid.is_square or options.two_mode or _is_crosstab(grid)):
        hint = "For points or questionnaire answers, see sw.build."
        raise table.error(
            f"it has {height:,} rows and {width:,} columns of values, and an adjacency matrix is "
            f"square. It may be cut off. {_unmatched(grid) if grid.has_matching_names else hint}",
            *_other_readings(grid),
        )
    if left_out := grid.row_columns[1:]:
        table.notes.append(f"Left out the columns {quote_some(left_out)}, which are no nodes.")
    rows = pd.RangeIndex(height) if grid.rows is None else grid.rows
    columns = pd.RangeIndex(width) if grid.columns is None else grid.columns
    require_distinct(rows, "The matrix's first column")
    require_distinct(columns, "The matrix's header")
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
    if grid.is_square and (order := _column_order(rows, columns)) is not None:
        return grid.values[:, order], rows
    if _is_crosstab(grid):
        labels = label_index(dict.fromkeys([*rows, *columns]))
        square = np.zeros((len(labels), len(labels)))
        square[: len(rows), locate(labels, columns)] = grid.values
        grid.table.notes.append("Took the rows and the columns together as the nodes.")
        return square, labels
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


def _is_crosstab(grid: Grid) -> bool:
    """Whether pandas tabulated two columns of nodes, so that some may lack a row or a column."""
    ends = [grid.table.index.name, grid.table.header_name]
    if None in ends or grid.rows is None or not grid.has_matching_names:
        return False
    # Two kinds of node can share numbers, but hardly names.
    return grid.rows.dtype.kind == "O" or bool(usual_ends(ends) or paired_names(ends))


def _unmatched(grid: Grid) -> str:
    """Name the rows without a column, or the columns without a row, and say what to do."""
    assert grid.rows is not None and grid.columns is not None
    require_distinct(grid.rows, "The matrix's first column")
    sides = {"row": grid.rows, "column": grid.columns}
    lacking, surplus = sorted(sides, key=lambda side: len(sides[side]))
    odd = ~pd.Index(loose_names(sides[surplus])).isin(loose_names(sides[lacking]))
    return (
        f"There is no {lacking} for {quote_some(sides[surplus][odd])}: remove what is no node, and "
        f"give a node a {lacking} of zeros, as pandas' reindex does."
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


def _without_totals(grid: Grid) -> Grid:
    """The grid without a last row or column that is named as totals, and sums the others."""
    table = grid.table
    has_row = _ends_in_totals(grid.values, grid.rows)
    has_column = _ends_in_totals(grid.values.T, grid.columns)
    if _is_crosstab(grid) and table.index[-1] == grid.cells.columns[-1] == "All":
        has_row = has_column = has_row or bool(np.nan_to_num(grid.values[-1]).all())  # of means
    if has_row:
        table.frame, table.index = table.frame.iloc[:-1], table.index[:-1]
    if has_column and table.headings:
        del table.headings[table.position(grid.cells.columns[-1])]
        table.frame = table.frame.drop(columns=grid.cells.columns[-1:])
    if has_row or has_column:
        table.notes.append("Left out the matrix's totals, which are no node.")
        return Grid(table)
    return grid


def _ends_in_totals(values: np.ndarray, names: pd.Index | None) -> bool:
    if names is None or len(names) < 3 or not (names_totals(names[-1]) or names[-1] == "All"):
        return False
    cells = np.nan_to_num(values[:, :-1])  # the corner of two margins is often empty
    return np.allclose(cells[-1], cells[:-1].sum(axis=0), rtol=0.01, atol=0)
