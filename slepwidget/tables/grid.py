"""A table seen as a matrix: which columns hold its cells, and what names its rows and columns."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from slepwidget.tables.cells import YES_OR_NO, holds_fractions, holds_words
from slepwidget.tables.labels import has_row_numbers, label_index
from slepwidget.tables.names import is_counting, plain_name
from slepwidget.tables.roles import is_id_name, role_of
from slepwidget.tables.table import Table

# What pandas and R write above the row names.
_CORNER = re.compile(r"|index|rownames|unnamed0")
# A longer table is taken for a list of edges, without testing its first column for row names.
_MOST_ROWS = 2**16
# Up to this many rows, a list of edges can look like a matrix by chance.
_FEW_ROWS = 3
_SAMPLE_SIZE = 100


class Grid:
    """`row_columns` hold the row names and then any data on the rows. `cells` is the matrix."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.row_columns = (
            _row_columns_by_headings(table)
            or _row_columns_before_yes_or_no(table)
            or ([table.frame.columns[0]] if _starts_with_names(table) else [])
        )
        self.cells = table.frame.drop(columns=self.row_columns)
        self.is_square = self.cells.shape[0] == self.cells.shape[1]

    @cached_property
    def rows(self) -> pd.Index | None:
        """The rows' names, if they have any."""
        table = self.table
        if self.row_columns:
            return table.labels(table.written(self.row_columns[0]))
        return None if has_row_numbers(table.index) else table.labels(label_index(table.index))

    @cached_property
    def columns(self) -> pd.Index | None:
        """The headings of the cells, if they have any."""
        named = zip(self.table.headings or [], self.table.frame, strict=False)
        headings = [heading for heading, name in named if name not in self.row_columns]
        return self.table.labels(label_index(headings)) if headings else None

    @cached_property
    def values(self) -> np.ndarray:
        return self.table.numbers(self.cells)

    @property
    def has_matching_names(self) -> bool:
        """Whether most rows have the name of a column, and not only pandas' numbers."""
        if self.columns is None or len(self.cells) > 2 * len(self.columns) or self.rows is None:
            return False
        return not are_generated(self.columns, starts=(0,)) and _mostly_in(self.rows, self.columns)

    @property
    def is_adjacency(self) -> bool:
        return self.is_square and _is_adjacency(self.values)


def are_yes_or_no(cells: pd.DataFrame) -> np.ndarray:
    """For each of the first columns, whether it starts with nothing but yes and no, or 1 and 0."""
    first = pd.DataFrame(cells.iloc[:_SAMPLE_SIZE, :_SAMPLE_SIZE].to_numpy(object), dtype=object)
    return (first.isin([0, 1, *YES_OR_NO]) | first.isna()).all().to_numpy() & (len(first) > 2)


def are_generated(names: pd.Index, starts: tuple[int, ...] = (0, 1)) -> bool:
    """Whether names are serial numbers, as programs make them up: 0, 1 or V1, V2."""
    return is_counting([re.sub(r"^(V|X|Var|Row)(?=\d)", "", str(n)) for n in names[:1000]], starts)


def loose_names(names: Iterable[object]) -> list[str]:
    """Names without what Excel users and R change in a header: case, punctuation, a leading X."""
    return [re.sub(r"^x(?=\d)", "", plain_name(name)) for name in names]


def _row_columns_by_headings(table: Table) -> list[Hashable]:
    """A column near either side whose cells repeat the headings, and then others such as an id."""
    frame, names = table.frame, list(table.frame.columns)
    n_surplus = len(names) - len(frame)  # a row of totals makes it 0
    if not table.headings or n_surplus < 0:
        return []
    outer = dict.fromkeys([*names[:3], names[-1]])
    describing = [n for n in outer if holds_words(frame[n]) or role_of(frame[n]) == "identifier"]
    for name in describing:
        before = names[: names.index(name)] if name != names[-1] else []
        others = [n for n in dict.fromkeys([*before, *describing]) if n != name]
        if len(others) + 1 >= n_surplus and _mostly_in(frame[name], names):
            nodes = loose_names(frame[name])
            return [name, *(n for n in others if plain_name(n) not in nodes)]
    return []


def _row_columns_before_yes_or_no(table: Table) -> list[Hashable]:
    """The one column of words before a block of yes and no, and the others there such as an age."""
    frame, in_block = table.frame, are_yes_or_no(table.frame)
    before = list(frame.columns[: in_block.argmax()])
    if not table.headings or in_block.sum() < 2 or not in_block[len(before) :].all():
        return []
    worded = [name for name in before if holds_words(frame[name])]
    # An id, a row number or an age has no zeros. A column with zeros may belong to the matrix.
    if len(worded) == 1 and all(frame[name].ne(0).all() for name in before):
        return [*worded, *(name for name in before if name not in worded)]
    return []


def _starts_with_names(table: Table) -> bool:
    """Whether the first column names the rows. Numbers do so only if the rest confirms it."""
    first, (height, width) = table.frame.iloc[:, 0], table.frame.shape
    if holds_words(first) or _CORNER.fullmatch(plain_name(first.name)):
        return True
    if height > _MOST_ROWS or not first.is_unique or first.hasnans or holds_fractions(first):
        return False
    if not table.headings:
        is_one_wider = _FEW_ROWS < height == width - 1
        return is_one_wider and _is_adjacency(table.numbers(table.frame.iloc[:, 1:]))
    is_wide = height < width
    return is_id_name(first.name) or (
        is_wide and (height > _FEW_ROWS or _mostly_in(table.labels(first), table.headings[1:]))
    )


def _is_adjacency(square: np.ndarray) -> bool:
    """Whether a square has an empty diagonal, or is symmetric."""
    diagonal = np.nan_to_num(square.diagonal(), posinf=0)
    if not diagonal.any():
        return True
    # A few edges can be symmetric by chance, but then hardly have one value on the diagonal.
    may_be_chance = len(diagonal) <= _FEW_ROWS and np.ptp(diagonal) != 0
    return not may_be_chance and not (abs(square - square.T) > 1e-6).any()


def _mostly_in(rows: pd.Index | pd.Series, columns: Iterable[object]) -> bool:
    return 2 * len({*loose_names(rows)} & {*loose_names(columns)}) > len(rows) > 1
