"""A text table as a DataFrame, parsed by pandas, which still knows its lines and its spellings."""

import io
import warnings
from collections.abc import Hashable
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.errors import Advice, InputError, ReadError
from slepwidget.memory import require_memory
from slepwidget.tables.cells import decimal_marks, identifiers, is_number, is_word
from slepwidget.tables.dialect import BLANKS
from slepwidget.tables.edges import NEIGHBORS
from slepwidget.tables.header import distinct, headings
from slepwidget.tables.integers import has_padded_integers
from slepwidget.tables.rows import Rows
from slepwidget.tables.table import Table
from slepwidget.tables.titles import is_staircase
from slepwidget.tables.triangles import squared_triangle
from slepwidget.wording import quote

_WIDE = 100
_GAPS = ["", "NA", "NaN", "nan"]


class TextTable(Table):
    """The rows of a text below its header. With `as_text`, no cell is converted."""

    from_text = True

    def __init__(self, rows: Rows, header: bool, *, as_text: bool = False) -> None:
        if header and len(rows.head) == 1:
            raise ReadError(f"{rows.name}: it has a header and no rows, so no edges.")
        self._rows, self._first, self._encoded = rows, int(header), rows.text.encode("utf-8")
        self.name, self.decimal = rows.name, _decimal_mark(rows)
        # Between semicolons, 1.500 is as likely to be fifteen hundred as one and a half.
        self.doubtful_marks = ",." if rows.sep == ";" else ","
        if as_text and rows.sep == ",":
            self.doubtful_marks = ""  # a quoted "41,000" between commas groups thousands
        doubts_points = rows.sep == ";" and self.decimal is None and "." in rows.text
        names = headings(rows, header)
        # In a column of names, NA is a name.
        ends = zip_longest(*(row[:_WIDE] for row in rows.sample[header:]), fillvalue="")
        self._worded = {
            i for i, cells in enumerate(ends) if 2 * sum(map(is_word, cells)) > len(cells)
        }
        frame = self._parse(as_text or doubts_points)
        # Between blanks, a row with a cell too many has a blank in a name.
        is_ragged = rows.sep != BLANKS or is_staircase(rows.sample)
        if rows.options.layout == "neighbors" or (is_ragged and not header):
            used = int(np.flatnonzero(frame.notna().any().to_numpy())[-1]) + 1
            names += [""] * (used - len(names))
        self._refuse_extra_cells(frame, len(names))
        frame = frame.reindex(columns=range(len(names)))
        is_matrix = not as_text and rows.options.layout in (None, "matrix")
        triangle = squared_triangle(frame, rows, names) if is_matrix else None
        self._is_triangle = triangle is not None
        frame = frame if triangle is None else triangle
        names += [""] * (frame.shape[1] - len(names))
        super().__init__(frame.set_axis(distinct(names), axis=1), rows.name, header)
        self.headings, self.notes = list(names) if header else None, list(rows.notes)
        if rows.sep == BLANKS and rows.options.layout != "neighbors" and frame.iloc[:, -1].hasnans:
            self.require_cells(len(names))

    def _line(self, row: int) -> int:
        return next(islice(self._rows.starting_at(self._first), row, None)).line

    def place(self, row: int, column: Hashable = None) -> str:
        place = f"{self._rows.unit} {self._line(row):,}"
        if column is None:
            return place
        return f"{place}, column {self.position(column) + self._rows.margin + 1}"

    def error(
        self, cause: str, *advice: Advice, row: int | None = None, column: Hashable = None
    ) -> InputError:
        return ReadError(super().error(cause, row=row, column=column).cause, *advice)

    def written(self, name: Hashable) -> pd.Series:
        column = self.frame[name]
        if column.dtype == np.int64 and not self._has_padded_integers:
            return column
        position = self.position(name)
        if position in self._worded or position not in self._as_text:
            return column
        return self._as_text[position].reindex(column.index)

    def labels(self, cells: pd.Series | pd.Index) -> pd.Index:
        if cells.dtype.kind != "O":
            return super().labels(cells)
        texts = list(map(str, cells.to_numpy(dtype=object, na_value="").tolist()))
        for text in [text for text in texts if "\n" in text and self._rows.sep in text][:1]:
            before = self._rows.text[: self._rows.text.index(text[: text.index("\n") + 1])]
            raise self._rows.open_quote(before.count("\n") + 1)
        labels = identifiers(texts)
        return labels if labels.dtype.kind == "i" else labels.where(labels != "")

    def require_cells(self, width: int) -> None:
        for line, cells in () if self._is_triangle else self._rows.starting_at(self._first):
            if len(cells) < width:
                raise self._rows.error(
                    f"it has {len(cells)} of the table's {self.frame.shape[1]} cells. Complete or "
                    "remove it, or is the file cut off?",
                    line,
                    *[NEIGHBORS] * (not self._first and "." not in "".join(cells)),
                )

    @cached_property
    def _has_padded_integers(self) -> bool:
        return has_padded_integers(self._encoded, self._rows.sep)

    @cached_property
    def _as_text(self) -> pd.DataFrame:
        return self._parse(as_text=True)

    def _refuse_extra_cells(self, frame: pd.DataFrame, width: int) -> None:
        extra = frame.iloc[:, width:].notna().any(axis=1).to_numpy()
        # In a sheet, cells beside the named columns are remarks, and never pieces of a split name.
        if extra.any() and self._rows.unit == "line":
            row = int(extra.argmax())
            n_cells = np.flatnonzero(frame.iloc[row].notna())[-1] + 1
            mark = "space" if self._rows.sep == BLANKS else quote(self._rows.sep)
            raise self._rows.error(
                f"it has {n_cells} cells, where the table has "
                f"{width} columns. Put quotes around any name or number that holds a {mark}.",
                self._line(row),
            )

    def _parse(self, as_text: bool) -> pd.DataFrame:
        """The rows below the header, in columns numbered from 0, as wide as the widest row."""
        rows = self._rows
        try:
            frame = self._read_csv(max(len(row.cells) for row in rows.head), as_text)
        except pd.errors.ParserError as error:
            widths = [len(row.cells) for row in rows.starting_at(self._first)]
            if "EOF inside string" in str(error):
                raise rows.open_quote(self._line(len(widths) - 1)) from None
            frame = self._read_csv(max(widths), as_text)
        outside = frame.iloc[:, : rows.margin].notna().any(axis=1).to_numpy()
        if outside.any():
            line = self._line(int(outside.argmax()))
            raise rows.error("it has a value to the left of the table. Remove it.", line)
        frame = frame.iloc[:, rows.margin :]
        return frame.set_axis(range(frame.shape[1]), axis=1)

    def _read_csv(self, width: int, as_text: bool, in_chunks: bool = True) -> pd.DataFrame:
        rows = self._rows
        if width > _WIDE:  # short rows are filled up, so a small file can ask for a large frame
            needed = 32.0 * width * rows.text.count("\n")
            require_memory(needed, f"Reading {rows.name}", "Check its longest row.")
        names = range(width + rows.margin)
        gaps: dict[Any, list[str]] = {
            i: [""] if as_text or i - rows.margin in self._worded else _GAPS for i in names
        }
        stream = io.BytesIO(self._encoded)
        stream.seek(len(rows.text[: rows.offset(rows.head[self._first].line)].encode("utf-8")))
        # Chunks are quicker, but if they disagree on a column's type, its text must be kept.
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    stream,
                    sep=r"\s+" if rows.sep == BLANKS else rows.sep,
                    header=None,
                    names=names,
                    dtype=str if as_text else None,
                    keep_default_na=False,
                    na_values=gaps,
                    skipinitialspace=" " in rows.text,  # it slows the parser by a third
                    decimal="," if self.decimal == "," != rows.sep else ".",
                    low_memory=in_chunks and width <= _WIDE,
                )
        except pd.errors.DtypeWarning:
            return self._read_csv(width, as_text, in_chunks=False)


def _decimal_mark(rows: Rows) -> str | None:
    """The decimal mark, if it was given or the first rows prove it."""
    if rows.options.decimal:
        return rows.options.decimal
    cells = [cell for row in rows.sample for cell in row if "," in cell or "." in cell]
    marks = decimal_marks(cells[:2000])
    if not marks and rows.sep == ";" and any("," in cell and is_number(cell) for cell in cells):
        return ","
    return marks.pop() if len(marks) == 1 else None
