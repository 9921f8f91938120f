"""A DataFrame to be interpreted, whether a user passed it or a file held it."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from slepwidget.checks import column_named
from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import CellError, parse_numbers, tidy_labels
from slepwidget.tables.labels import label_index, require_distinct
from slepwidget.tables.names import plain_name
from slepwidget.wording import quote

# The end of an error about a file without a header that went through pandas.read_csv.
LOST_ROW = "may have become the header. Open the file with sw.read, or with header=None in pandas."


class Table:
    """`frame` has its rows numbered from 0, and `index` holds the row labels that it came with.

    `headings` are the columns' names as given, or None if there was no header. `decimal` and
    `doubtful_marks` are as in `parse_numbers`. `from_text` is true for the table of a file.
    """

    from_text = False
    error_type = InputError
    decimal: str | None = None
    doubtful_marks = ","

    def __init__(self, frame: pd.DataFrame, name: str = "The table", header: bool = True) -> None:
        names = label_index(frame.columns)
        require_distinct(names, f"{name}'s header")
        self.name, self.index, self.header_name = name, frame.index, frame.columns.name
        self.frame = pd.DataFrame(frame).set_axis(names, axis=1).reset_index(drop=True)
        self.headings: list[Hashable] | None = list(names) if header else None
        self.notes: list[str] = []

    def place(self, row: int, column: Hashable = None) -> str:
        """Where a row or a cell is, in the words of an error."""
        cell = "" if column is None else f", column {quote(column)}"
        return f"row {quote(self.index[row])}{cell}"

    def error(
        self, cause: str, *advice: Advice, row: int | None = None, column: Hashable = None
    ) -> InputError:
        where = "" if row is None else f", {self.place(row, column)}"
        return self.error_type(f"{self.name}{where}: {cause}", *advice)

    def column(self, wanted: Hashable, argument: str) -> Hashable:
        """The column that `argument` gives by its name, in any letter case, or by its position."""
        names = list(self.frame.columns)
        if wanted is None or wanted in names:
            return wanted
        if type(wanted) is int and 0 <= wanted < len(names):
            return names[wanted]
        alike = [name for name in names if plain_name(name) == plain_name(wanted)]
        try:
            return alike[0] if len(alike) == 1 else column_named(wanted, names, argument)
        except InputError as error:
            raise self.error(error.cause) from None

    def position(self, name: Hashable) -> int:
        return [*self.frame].index(name)

    def written(self, name: Hashable) -> pd.Series:
        """A column of identifiers as it was written, so that 007 has not become 7."""
        return self.frame[name]

    def breaks(self) -> list[int]:
        """The rows that follow an empty line or a comment."""
        return []

    def is_quoted(self, name: object) -> bool:
        """Whether a name stands in quotes somewhere in the table's text."""
        return False

    def labels(self, cells: pd.Series | pd.Index) -> pd.Index:
        """Identifiers as node labels: text without its padding, and 7.0 as 7."""
        if cells.dtype.kind == "f":
            # One empty cell, or a trip through a numpy array, makes floats of integer labels.
            numbers = cells.to_numpy(dtype=float, na_value=np.nan)
            if ((numbers == np.rint(numbers)) & (np.abs(numbers) < 2**63)).all():
                return pd.Index(numbers.astype(np.int64))
        return tidy_labels(label_index(cells))

    def numbers(self, block: pd.DataFrame) -> np.ndarray:
        """Some of the frame's columns as floats, with NaN for gaps."""
        is_text = np.array([dtype.kind not in "biuf" for dtype in block.dtypes], dtype=bool)
        if not is_text.any():
            return block.to_numpy(dtype=float, na_value=np.nan)
        values = np.empty(block.shape)
        values[:, ~is_text] = block.loc[:, ~is_text].to_numpy(dtype=float, na_value=np.nan)
        cells = block.loc[:, is_text].to_numpy(object)
        try:
            parsed = parse_numbers(cells.ravel(), self.decimal, self.doubtful_marks)
        except CellError as error:
            row, at = divmod(error.position, cells.shape[1])
            marks = ",." if error.in_doubt and self.from_text else ""
            advice = [Advice(decimal=mark) for mark in marks]
            column = block.columns[is_text][at]
            raise self.error(str(error), *advice, row=block.index[row], column=column) from None
        values[:, is_text] = parsed.reshape(cells.shape)
        return values

    def require_cells(self, width: int) -> None:
        """Refuse a row with fewer than `width` cells. Only a `TextTable` can have one."""
