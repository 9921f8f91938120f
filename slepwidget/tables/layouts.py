"""The interpreter: whether a table is an edge list, a matrix or lists of neighbours."""

import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, holds_words
from slepwidget.tables.edge_list import edge_list, neighbor_list
from slepwidget.tables.edges import EDGE_LIST, NEIGHBORS, Edges
from slepwidget.tables.matrix import Grid, holds_yes_or_no, matrix, only_counts
from slepwidget.tables.names import names_a_weight, twin_names, usual_ends
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.roles import is_id_name
from slepwidget.tables.table import Table

# A table of numbers with more columns than this is not taken for edges unless its names say so.
_WIDEST_LIST = 3
# A square of numbers up to this size may be an edge list with as many columns as rows.
_LARGEST_DOUBTFUL = 6


def edges_of_table(table: Table, options: Options) -> Edges:
    """The edges in a table, with the table's own notes first."""
    if table.frame.empty:
        raise table.error("it has no rows, so no edges.")
    named = options.names_ends or options.weight_column is not None
    if options.layout == "neighbors":
        edges = neighbor_list(table, options)
    elif options.layout == "edges" or (named and options.layout is None):
        edges = edge_list(table, options)
    elif grid := (Grid.of(table) if options.layout else _matrix_in(table, options)):
        edges = matrix(grid, options)
    else:
        edges = edge_list(table, options)
    edges.notes[:0] = table.notes
    return edges


def _matrix_in(table: Table, options: Options) -> Grid | None:
    """The table as a matrix, or None if it lists edges."""
    frame = table.frame
    if len(frame) > frame.shape[1] and (usual_ends(frame.columns) or frame.shape[1] < 3):
        return None
    has_two_of_words = sum(holds_words(column) for _, column in frame.iloc[:, :20].items()) > 1
    if has_two_of_words and len(frame) >= frame.shape[1]:
        return None
    grid = Grid.of(table)
    if any(holds_words(column) for _, column in grid.cells.iloc[:, :20].items()):
        return None
    is_named = any(test(frame.columns) for test in (usual_ends, twin_names, names_a_weight))
    size, width = grid.cells.shape
    if grid.is_mirrored or (holds_yes_or_no(grid.cells) and width > 1):
        return grid
    if is_named and not (width > _WIDEST_LIST and grid.is_adjacency):
        return None
    rows = pd.Index([]) if grid.rows is None else grid.rows
    is_worded = rows.dtype.kind != "i" and len(rows) > 0
    is_listed = width < frame.shape[1] and (is_id_name(frame.columns[0]) or not only_counts(rows))
    has_row_names = rows.is_unique and (is_worded or is_listed)
    if not grid.is_square:
        if any(map(is_id_name, grid.cells.columns)) or not rows.is_unique:
            return None
        if width <= (_WIDEST_LIST if not has_row_names else 1 if is_worded else 2):
            return None
        if has_row_names or not options.two_mode or width > _LARGEST_DOUBTFUL:
            return grid
    elif has_row_names or size > _LARGEST_DOUBTFUL or _is_plainly_a_matrix(grid):
        return grid if size > 1 else None
    elif size < 3 and not grid.is_adjacency:
        return None
    raise table.error(
        f"a {size:,} × {width} block of numbers may be {size:,} edges, or an adjacency matrix.",
        EDGE_LIST,
        Advice("if it is a matrix", layout="matrix"),
        *[NEIGHBORS] * could_list_neighbors(frame),
    )


def _is_plainly_a_matrix(grid: Grid) -> bool:
    """Whether a small square of numbers cannot well be a list of edges."""
    has_fractions = any(holds_fractions(column) for _, column in grid.cells.iloc[:, :2].items())
    is_telling = len(grid.cells) > _WIDEST_LIST or grid.table.headings is not None
    return has_fractions or (is_telling and grid.is_adjacency)
