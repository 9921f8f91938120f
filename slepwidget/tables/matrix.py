"""An adjacency matrix in a table, with names on its rows, its columns, both or neither."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import YES_OR_NO, holds_fractions, holds_words, identifiers
from slepwidget.tables.edges import EDGE_LIST, NEIGHBORS, TWO_MODE, Edges, matrix_edges
from slepwidget.tables.labels import has_row_numbers, label_index, locate, require_distinct
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.roles import is_id_name, plain_name, role_of
from slepwidget.tables.table import LOST_ROW, Table
from slepwidget.wording import quote, quote_some

_CORNER = re.compile(r"|index|rownames|unnamed0")
_TOTALS = re.compile(r"all|sum|(grand)?totals?")


@dataclass
class Grid:
    """A table seen as a matrix: its cells, and the names beside and above them."""

    table: Table
    cells: pd.DataFrame
    rows: pd.Index | None
    columns: pd.Index | None
    left_out: Sequence[Hashable] = ()

    @classmethod
    def of(cls, table: Table) -> "Grid":
        frame, headings, rows = table.frame, table.headings or [], None
        if described := _describing_columns(table):
            rows = table.labels(table.written(described[0]))
            headings = [
                h for h, name in zip(headings, frame, strict=False) if name not in described
            ]
            frame = frame.drop(columns=described)
        elif not has_row_numbers(table.index):
            rows = table.labels(label_index(table.index))
        columns = table.labels(label_index(headings)) if headings else None
        return cls(table, frame, rows, columns, described[1:])

    @cached_property
    def values(self) -> np.ndarray:
        return self.table.numbers(self.cells)

    @property
    def is_square(self) -> bool:
        return self.cells.shape[0] == self.cells.shape[1]

    @property
    def is_mirrored(self) -> bool:
        """Whether the rows and the columns have mostly the same names."""
        if self.rows is None or self.columns is None or len(self.rows) > 2 * len(self.columns):
            return False
        return not only_counts(self.columns, first=(0,)) and _mirror(self.rows, self.columns)

    @property
    def is_adjacency(self) -> bool:
        """Whether the cells are square, and have an empty diagonal or are symmetric."""
        if not self.is_square:
            return False
        diagonal = np.nan_to_num(self.values.diagonal(), posinf=0)
        # A few edges can be symmetric by chance, but then hardly have one value on the diagonal.
        is_even = len(diagonal) > 3 or np.ptp(diagonal) == 0
        return not diagonal.any() or (
            is_even and not (abs(self.values - self.values.T) > 1e-6).any()
        )


def _describing_columns(table: Table) -> list[Hashable]:
    """The columns that hold no cells: first that of the rows' names, then any such as an age."""
    frame = table.frame
    names: list[Hashable] = list(frame.columns)
    if table.headings and len(frame) < len(names):
        ends = dict.fromkeys([*names[:3], names[-1]])
        describing = [n for n in ends if holds_words(frame[n]) or role_of(frame[n]) == "identifier"]
        for name in describing:
            if _mirror(frame[name], names) and len(names) - len(describing) <= len(frame):
                nodes = _loosely(frame[name])
                return [name, *(n for n in describing if n != name and plain_name(n) not in nodes)]
    is_marks = [holds_yes_or_no(frame[[name]]) for name in names[:100]] if table.headings else []
    if True in is_marks and sum(is_marks) > 1 and all(is_marks[is_marks.index(True) :]):
        before = names[: is_marks.index(True)]
        worded = [name for name in before if holds_words(frame[name])]
        # An id, a row number or an age has no zeros, unlike a column of counts.
        if len(worded) == 1 and all(frame[name].ne(0).all() for name in before):
            return [*worded, *(name for name in before if name not in worded)]
    return names[:1] if _starts_with_names(table) else []


def holds_yes_or_no(cells: pd.DataFrame) -> bool:
    """Whether the first rows hold nothing but yes and no."""
    first = cells.iloc[:100, :100]
    return len(first) > 2 and bool((first.isin([0, 1, *YES_OR_NO]) | first.isna()).all(axis=None))


def _starts_with_names(table: Table) -> bool:
    first, (height, width) = table.frame.iloc[:, 0], table.frame.shape
    if holds_words(first) or _CORNER.fullmatch(plain_name(first.name)):
        return True
    if height > 2**16 or not first.is_unique or first.hasnans or holds_fractions(first):
        return False
    if headings := table.headings:
        is_mirrored = _mirror(table.labels(first), headings[1:]) and width > 2
        return is_id_name(first.name) or (height < width and (is_mirrored or height > 3))
    fits = 4 <= height == width - 1
    return fits and Grid(table, table.frame.iloc[:, 1:], None, None).is_adjacency


def _mirror(rows: pd.Index | pd.Series, columns: Iterable[object]) -> bool:
    return 2 * len({*_loosely(rows)} & {*_loosely(columns)}) > len(rows) > 1


def _loosely(names: Iterable[object]) -> list[str]:
    """Names without what Excel users and R change in a header: case, punctuation, a leading X."""
    return [re.sub(r"^x(?=\d)", "", plain_name(name)) for name in names]


def only_counts(names: pd.Index | None, first: tuple[int, ...] = (0, 1)) -> bool:
    """Whether there are no names, or only those that programs make up: 0, 1 or V1, V2."""
    if names is None:
        return True
    counted = [re.sub(r"^(V|X|Var|Row)(?=\d)", "", str(name)) for name in names[:1000]]
    return any(counted == [str(start + i) for i in range(len(counted))] for start in first)


def matrix(grid: Grid, options: Options) -> Edges:
    """The edges in a grid's cells. Columns are matched to rows by name."""
    table, (height, width) = grid.table, grid.cells.shape
    if np.isnan(grid.values[:, -1:]).any():
        table.require_cells(table.frame.shape[1])
    if height + 1 == width and grid.rows is None and not table.from_text:
        _refuse_lost_row(table)
    if not (grid.is_square or options.two_mode):
        raise table.error(
            f"it has {height:,} rows and {width:,} columns of values, and an adjacency matrix is "
            "square. It may be cut off. For points or questionnaire answers, see sw.build.",
            *_other_readings(grid),
        )
    for names, side in ((grid.rows, "first column"), (grid.columns, "header")):
        if names is not None:
            require_distinct(names, f"The matrix's {side}")
    if grid.left_out:
        table.notes.append(f"Left out the columns {quote_some(grid.left_out)}, which are no nodes.")
    rows = pd.RangeIndex(height) if grid.rows is None else grid.rows
    columns = pd.RangeIndex(width) if grid.columns is None else grid.columns
    _refuse_totals(grid.values, rows, columns)
    if options.two_mode:
        return matrix_edges(grid.values, True, rows, columns)
    values, labels = grid.values, rows
    is_numeric = rows.dtype.kind == columns.dtype.kind == "i"
    if grid.rows is None and not only_counts(columns, first=(0,)):
        # pandas reads a header of numbers as text.
        labels = identifiers(map(str, columns)) if only_counts(columns) else columns
    elif grid.rows is None or grid.columns is None:
        labels = rows
    elif (order := _column_order(rows, columns)) is not None:
        values = values[:, order]
    elif only_counts(rows) and not only_counts(columns) and not is_numeric and grid.is_adjacency:
        labels = columns
    elif is_numeric or not only_counts(columns):
        row = int(np.argmax(~rows.isin(columns)))
        raise table.error(
            f"the row and column names differ: there is a row {quote(rows[row])} with no column, "
            f"and a column {quote(columns[~columns.isin(rows)][0])} with no row. Name both alike.",
            *_other_readings(grid),
            row=row,
        )
    return replace(matrix_edges(values), labels=labels, numbered=only_counts(labels))


def _refuse_lost_row(table: Table) -> None:
    if all(
        isinstance(name, str) and name[-1:].isdigit() and not name[0].isalpha()
        for name in table.frame
    ):
        raise table.error(f"its columns' names are numbers, so its first row {LOST_ROW}")


def _column_order(rows: pd.Index, columns: pd.Index) -> np.ndarray | None:
    """The column of each row, if all the names match."""
    exact = locate(columns, rows)
    if (exact >= 0).all():
        return exact
    loose = pd.Index(_loosely(columns))
    order = loose.get_indexer(pd.Index(_loosely(rows))) if loose.is_unique else exact
    return order if (order >= 0).all() and len(set(order)) == len(order) else None


def _other_readings(grid: Grid) -> list[Advice]:
    if grid.is_mirrored or holds_yes_or_no(grid.cells):
        is_named_twice = grid.is_mirrored and grid.rows is not None and grid.rows.dtype.kind != "i"
        return [] if is_named_twice else [TWO_MODE]
    return [*[NEIGHBORS] * could_list_neighbors(grid.table.frame), EDGE_LIST, TWO_MODE]


def _refuse_totals(values: np.ndarray, rows: pd.Index, columns: pd.Index) -> None:
    """A pivot table's margins would pass for a node that is tied to all the others."""
    for names, cells in ((rows, values), (columns, values.T)):
        if len(names) > 2 and _TOTALS.fullmatch(plain_name(names[-1])):
            cells = np.nan_to_num(cells[:, :-1])
            if np.allclose(cells[-1], cells[:-1].sum(axis=0), rtol=0.01, atol=0):
                raise InputError(
                    f"The matrix's margins, {quote(names[-1])}, hold the sums of the others, and "
                    "are no node. Remove them."
                )
