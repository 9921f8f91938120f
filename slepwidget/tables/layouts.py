"""Whether a table is an edge list, a matrix or lists of neighbours."""

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import holds_fractions, holds_words
from slepwidget.tables.edge_list import edge_list, neighbor_list
from slepwidget.tables.edges import EDGE_LIST, NEIGHBORS, Edges
from slepwidget.tables.grid import Grid, are_generated, are_yes_or_no
from slepwidget.tables.matrices import edges_of_grid
from slepwidget.tables.names import names_a_weight, paired_names, usual_ends
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.roles import is_id_name
from slepwidget.tables.sections import refuse_second_header
from slepwidget.tables.table import Table

# The usual edge list has this many columns: source, target and weight.
_USUAL_WIDTH = 3
# A block of numbers up to this width may still be an edge list.
_WIDEST_LIST = 6


def edges_of_table(table: Table, options: Options) -> Edges:
    """The edges in a table, with the table's own notes first."""
    if table.frame.empty:
        raise table.error("it has no rows, so no edges.")
    if table.headings and table.frame.shape[1] > 2:  # two are the ends, which are checked later
        refuse_second_header(table)
    if options.layout == "neighbors":
        edges = neighbor_list(table, options)
    elif options.layout == "matrix":
        edges = edges_of_grid(Grid(table), options)
    elif not _is_plainly_a_list(table, options) and _is_matrix(grid := Grid(table), options):
        edges = edges_of_grid(grid, options)
    else:
        edges = edge_list(table, options)
    edges.notes[:0] = table.notes
    return edges


def _is_plainly_a_list(table: Table, options: Options) -> bool:
    """Whether the arguments call for an edge list, or a tall table has the columns of one."""
    names_a_column = options.weight_column is not None or options.layer_column is not None
    if options.layout == "edges" or options.has_named_ends or names_a_column:
        return True
    height, width = table.frame.shape
    return height > width and (width < _USUAL_WIDTH or usual_ends(table.frame) is not None)


def _is_matrix(grid: Grid, options: Options) -> bool:
    """Whether a table is a matrix and not an edge list. The surest rule is first."""
    width = grid.cells.shape[1]
    if any(holds_words(column) for _, column in grid.cells.iloc[:, :20].items()):
        return False
    if grid.has_matching_names or (width > 1 and are_yes_or_no(grid.cells).all()):
        return True
    names = grid.table.frame.columns
    has_list_names = usual_ends(names) or paired_names(names) or names_a_weight(names)
    if has_list_names and not (width > _USUAL_WIDTH and grid.is_adjacency):
        return False
    return _is_square_matrix(grid) if grid.is_square else _is_non_square_matrix(grid, options)


def _is_square_matrix(grid: Grid) -> bool:
    """Whether a square block is too large for an edge list, or has names or values unlike one."""
    size = len(grid.cells)
    has_fractional_ends = any(holds_fractions(end) for _, end in grid.cells.iloc[:, :2].items())
    # Two or three edges with no header can have an empty diagonal by chance.
    trusts_values = size > _USUAL_WIDTH or grid.table.headings is not None
    is_unlike_list = size > _WIDEST_LIST or _has_row_names(grid) or has_fractional_ends
    if is_unlike_list or (trusts_values and grid.is_adjacency):
        return size > 1
    if size < _USUAL_WIDTH and not grid.is_adjacency:
        return False
    raise _edges_or_matrix_error(grid)


def _is_non_square_matrix(grid: Grid, options: Options) -> bool:
    """Whether a block that is not square has too many columns for an edge list."""
    width, rows = grid.cells.shape[1], grid.rows
    if any(map(is_id_name, grid.cells.columns)) or (rows is not None and not rows.is_unique):
        return False
    if rows is not None and _has_row_names(grid):
        # An edge list could have one numeric column after these names, or two after integers.
        return width > (2 if rows.dtype.kind == "i" else 1)
    # Without two_mode, `edges_of_grid` refuses the matrix, with advice for every other reading.
    if options.two_mode and _USUAL_WIDTH < width <= _WIDEST_LIST:
        raise _edges_or_matrix_error(grid)
    return width > _USUAL_WIDTH


def _has_row_names(grid: Grid) -> bool:
    """Whether the rows have distinct names: words, or numbers other than row numbers."""
    if grid.rows is None or not grid.rows.is_unique:
        return False
    if grid.rows.dtype.kind != "i":
        return True
    is_id = is_id_name(grid.table.frame.columns[0])
    return bool(grid.row_columns) and (is_id or not are_generated(grid.rows))


def _edges_or_matrix_error(grid: Grid) -> InputError:
    height, width = grid.cells.shape
    return grid.table.error(
        f"a {height:,} × {width} block of numbers may be {height:,} edges, or an adjacency matrix.",
        EDGE_LIST,
        Advice("if it is a matrix", layout="matrix"),
        *([NEIGHBORS] if could_list_neighbors(grid.table.frame) else []),
    )
