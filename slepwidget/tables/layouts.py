"""The interpreter: whether a table is an edge list, a matrix or lists of neighbours."""

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, holds_words
from slepwidget.tables.edge_list import edge_list, neighbor_list
from slepwidget.tables.edges import EDGE_LIST, NEIGHBORS, Edges
from slepwidget.tables.ends import could_list_neighbors
from slepwidget.tables.matrix import Grid, matrix, only_counts
from slepwidget.tables.names import names_a_weight, twin_names, usual_ends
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
    if any(holds_words(column) for _, column in frame.iloc[:, 1:20].items()):
        return None
    is_named = usual_ends(frame.columns) or twin_names(frame.columns)
    is_named = is_named or names_a_weight(frame.columns)
    if len(frame) > frame.shape[1] and (usual_ends(frame.columns) or frame.shape[1] < 3):
        return None
    grid = Grid.of(table)
    size, width = grid.cells.shape
    if grid.is_mirrored or (grid.is_binary and width > 1):
        return grid
    if is_named and not (width > _WIDEST_LIST and grid.is_adjacency):
        return None
    has_row_names = (
        grid.rows is not None
        and grid.rows.is_unique
        and (
            grid.rows.dtype.kind != "i"
            or (width < frame.shape[1] and not only_counts(grid.rows))
            or is_id_name(frame.columns[0])
        )
    )
    if not grid.is_square:
        if any(map(is_id_name, grid.cells.columns)):
            return None
        if has_row_names:
            return grid if width > 2 or (width == 2 and grid.rows.dtype.kind != "i") else None
        return grid if width > _WIDEST_LIST and (grid.rows is None or grid.rows.is_unique) else None
    if has_row_names or size > _LARGEST_DOUBTFUL or options.two_mode:
        return grid if size > 1 else None
    if any(holds_fractions(column) for _, column in grid.cells.iloc[:, :2].items()):
        return grid
    if grid.is_adjacency and (size > _WIDEST_LIST or table.headings):
        return grid
    if size > _WIDEST_LIST and grid.is_symmetric:
        return grid
    if size < 3 and not grid.is_adjacency:
        return None
    raise table.error(
        f"a {size} × {size} block of numbers may be {size} edges, or the adjacency matrix of "
        f"{size} nodes.",
        EDGE_LIST,
        Advice("if it is a matrix", layout="matrix"),
        *[NEIGHBORS] * could_list_neighbors(frame),
    )
