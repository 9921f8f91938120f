"""A table of text: its first rows to judge it by, and all its rows through pandas."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.errors import ReadError
from slepwidget.io import sheets
from slepwidget.io.cells import decimal_marks, is_number, parse_numbers, tidy
from slepwidget.io.dialect import BLANKS, SAMPLE_LINES, blank_comments, find_separator, sample_lines
from slepwidget.io.headings import count_title_rows
from slepwidget.io.options import Options
from slepwidget.io.source import Source
from slepwidget.memory import require_memory

_WIDE = 100


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table:
    """`head` holds the first rows below any title, without the empty columns at their left."""

    def __init__(
        self, source: Source, text: str, options: Options, is_header: Callable[[list[str]], bool]
    ) -> None:
        self.is_sheet = source.suffix in sheets.SUFFIXES
        if self.is_sheet:
            options = replace(options, sep=",")
        elif declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text):  # a hint for Excel
            text, options = text[declared.end() :], replace(options, sep=options.sep or declared[1])
        self.source, self.options = source, options
        self.notes: list[str] = []
        with source.parsing("a table"):
            self.sep = options.sep or find_separator(sample_lines(text) or [""], is_header)
            self.text, self.comments = blank_comments(
                text, self.sep, options, is_header, self.error
            )
            head = [
                Row(line, list(map(tidy, cells)))
                for line, cells in islice(self.rows(), SAMPLE_LINES)
            ]
        head = [row for row in head if any(row.cells)]
        if not head:
            raise source.error("it has no rows of data, so no edges. Save or download it again.")
        titles = count_title_rows(
            [(row.line, row.cells) for row in head], self.sep, options, is_header
        )
        # R quotes the one heading of a column with row names, and nobody quotes a title.
        if titles and self.sep == BLANKS and self.line_text(head[titles - 1].line)[0] == '"':
            titles -= 1
        if titles:
            self.notes.append(f"Skipped the title above {self.place(head[titles].line)}.")
        head = head[titles:]
        self.margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in head)
        self.head = [Row(line, cells[self.margin :]) for line, cells in head]

    def place(self, line: int) -> str:
        return f"{'row' if self.is_sheet else 'line'} {line:,}"

    def error(self, message: str, line: int) -> ReadError:
        return self.source.error(message, self.place(line))

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        """The rows from a line on, as pandas splits them. Far slower than `frame`."""
        lines: Iterable[str] = (match[0] for match in re.finditer(r".*\n|.+", self.text))
        if self.sep == BLANKS:
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        reader = csv.reader(
            islice(lines, first_line - 1, None), delimiter=self.sep, skipinitialspace=True
        )
        line = first_line
        try:
            for cells in reader:
                if cells:
                    yield Row(line, cells)
                line = first_line + reader.line_num
        except csv.Error:
            raise self.open_quote(line) from None

    def _start(self, line: int) -> int:
        start = 0
        for _ in range(line - 1):
            start = self.text.index("\n", start) + 1
        return start

    def line_text(self, line: int) -> str:
        """The start of a line as it is written, quotes included."""
        start = self._start(line)
        return self.text[start : start + 200]

    @property
    def has_quoted_row_numbers(self) -> bool:
        """Whether each row starts as R writes it, with a quoted count before a bare number."""
        counts = [row.cells[0] for row in self.head] == [str(i + 1) for i in range(len(self.head))]
        return counts and bool(re.match(r'"1"\W[^"]', self.line_text(self.head[0].line)))

    def open_quote(self, line: int) -> ReadError:
        return self.error('a quote (") is never closed. Close it, or is the file cut off?', line)

    def count_rows(self, at_most: int) -> int:
        return sum(1 for _ in islice(self.rows(self.head[0].line), at_most))

    def row(self, first: int, position: int) -> Row:
        """The row at `position` of `frame(first)`."""
        line, cells = next(islice(self.rows(self.head[first].line), position, None))
        return Row(line, cells[self.margin :])

    def row_widths(self, first: int) -> NDArray[np.int64]:
        rows = self.rows(self.head[first].line)
        return np.fromiter((len(row.cells) - self.margin for row in rows), np.int64)

    @cached_property
    def encoded(self) -> bytes:
        return self.text.encode("utf-8")

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, if it was given or the first rows prove it."""
        if self.options.decimal:
            return self.options.decimal
        cells = [cell for row in self.head for cell in row.cells if "," in cell or "." in cell]
        marks = decimal_marks(cells[:2000])
        if not marks and self.sep == ";" and any("," in c and is_number(c) for c in cells):
            return ","
        return marks.pop() if len(marks) == 1 else None

    @property
    def doubts_points(self) -> bool:
        """Between semicolons, 1.500 is as likely to be fifteen hundred as one and a half."""
        return self.sep == ";" and self.decimal is None and "." in self.text

    def frame(
        self, first: int, names: Iterable[int] = (), text: Iterable[int] = ()
    ) -> pd.DataFrame:
        """The rows from `head[first]` on, in columns numbered from 0, as wide as the widest row.

        Columns in `names` have no spelling for a gap, and those in `text` are never numbers.
        """
        if first >= len(self.head):
            raise self.source.error("it has a header and no rows, so no edges. Is it cut off?")
        start = len(self.text[: self._start(self.head[first].line)].encode("utf-8"))
        width = max(len(row.cells) for row in self.head[first:])
        try:
            return self._parse(start, width, set(names), set(text))
        except pd.errors.ParserError as error:
            widths = self.row_widths(first)
            if "EOF inside string" in str(error):
                raise self.open_quote(self.row(first, len(widths) - 1).line) from None
        task = f"Reading {self.source.name}, with rows of up to {widths.max():,} cells,"
        require_memory(32.0 * len(widths) * widths.max(), task, "Check its longest row.")
        with self.source.parsing("a table"):
            return self._parse(start, int(widths.max()), set(names), set(text))

    def _parse(self, start: int, width: int, names: set[int], text: set[int]) -> pd.DataFrame:
        if width > _WIDE:  # short rows are filled up, so a small file can ask for a large frame
            needed = 32.0 * width * self.text.count("\n")
            require_memory(needed, f"Reading {self.source.name}", "Save it as an edge list.")
        columns = range(width + self.margin)
        numbers = [i for i in columns if i - self.margin not in names | text]
        as_text = columns if self.doubts_points else [i + self.margin for i in text]

        def parse(in_chunks: bool) -> pd.DataFrame:
            stream = io.BytesIO(self.encoded)
            stream.seek(start)
            return pd.read_csv(
                stream,
                sep=r"\s+" if self.sep == BLANKS else self.sep,
                header=None,
                names=columns,
                dtype=dict.fromkeys(as_text, "str"),
                keep_default_na=False,
                na_values={i: ["", "NA", "NaN", "nan"] for i in numbers},
                skipinitialspace=True,
                decimal="," if self.decimal == "," != self.sep else ".",
                low_memory=in_chunks,
            )

        # Chunks are quicker, but if they disagree on a column's type, its text must be kept.
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
                frame = parse(in_chunks=width <= _WIDE)
        except pd.errors.DtypeWarning:
            frame = parse(in_chunks=False)
        if self.margin:
            outside = frame.iloc[:, : self.margin].notna().any(axis=1).to_numpy()
            if outside.any():
                first = len(self.row_widths(0)) - len(frame)
                line = self.row(first, int(outside.argmax())).line
                raise self.error("it has a value to the left of the table. Remove it.", line)
        return frame.iloc[:, self.margin :].set_axis(range(width), axis=1)

    def numbers(self, block: pd.DataFrame, first: int) -> NDArray[np.float64]:
        """Columns of `frame(first)` as floats, with NaN for gaps."""
        is_text = np.array([dtype.kind not in "biuf" for dtype in block.dtypes], dtype=bool)
        if not is_text.any():
            return block.to_numpy(np.float64)
        values = np.empty(block.shape)
        values[:, ~is_text] = block.loc[:, ~is_text].to_numpy(np.float64)
        columns = block.columns[is_text]

        def error(position: int, message: str) -> ReadError:
            row, column = divmod(position, len(columns))
            line = self.row(first, int(block.index[row])).line
            where = f"{self.place(line)}, column {columns[column] + self.margin + 1}"
            return self.source.error(message, where)

        cells = block.loc[:, is_text].to_numpy(object).ravel()
        parsed = parse_numbers(cells, self.decimal, error, doubt_points=self.doubts_points)
        values[:, is_text] = parsed.reshape(len(block), -1)
        return values
