"""A text table as a DataFrame, parsed by pandas, with its line numbers and its original text."""

import re
import warnings
from collections.abc import Hashable
from functools import cached_property
from itertools import accumulate, islice, zip_longest

import numpy as np
import pandas as pd

from slepwidget.errors import ReadError
from slepwidget.memory import require_memory
from slepwidget.tables.cells import decimal_marks, is_number, is_word, parse_labels
from slepwidget.tables.dialect import BLANKS
from slepwidget.tables.edges import NEIGHBORS
from slepwidget.tables.headings import distinct_names, headings
from slepwidget.tables.labels import label_index, texts_with
from slepwidget.tables.rows import Rows
from slepwidget.tables.scan import TextStream, are_digits, search_end
from slepwidget.tables.table import Table
from slepwidget.tables.titles import is_staircase
from slepwidget.tables.triangles import squared_triangle
from slepwidget.wording import quote

# A table with more columns than this needs a check of memory, and is not parsed in chunks.
_WIDE = 100
# Only the first breaks are looked at: a file with many more is spaced out, and has no sections.
_MOST_BLOCKS = 20
_EMPTY_LINES = re.compile(r"\n\n\n*")
# What pandas is told to take as missing, in columns of numbers.
_NA_VALUES = ["", "NA", "NaN", "nan"]


class TextTable(Table):
    """The rows of a text below its header. With `as_text`, no cell is converted."""

    from_text = True
    error_type = ReadError

    def __init__(self, rows: Rows, header: bool, *, as_text: bool = False) -> None:
        if header and len(rows.head) == 1:
            raise ReadError(f"{rows.name}: it has a header and no rows, so no edges.")
        self._rows, self._has_header = rows, header
        self._word_columns = _word_columns(rows.sample[header:])
        self.decimal = rows.options.decimal or _decimal_mark(rows)
        if rows.sep == ";":
            self.doubtful_marks = ",."  # 1.500 is as likely to be fifteen hundred as one and a half
        elif rows.sep == "," and as_text:
            self.doubtful_marks = ""  # a quoted "41,000" groups thousands
        has_doubtful_dots = rows.sep == ";" and self.decimal is None and "." in rows.text

        names = headings(rows, header)
        frame = self._cut_to_width(self._parse(as_text or has_doubtful_dots), len(names))
        may_be_matrix = not as_text and rows.options.layout in (None, "matrix")
        square = squared_triangle(frame, rows, names) if may_be_matrix else None
        self._is_triangle = square is not None
        frame = frame if square is None else square
        names = names + [""] * (frame.shape[1] - len(names))
        super().__init__(frame.set_axis(distinct_names(names), axis=1), rows.name)
        self.headings, self.notes = [*names] if header else None, [*rows.notes]
        # If blanks separate the cells, an empty cell shifts the later ones to the wrong columns.
        if rows.sep == BLANKS and rows.options.layout != "neighbors" and frame.iloc[:, -1].hasnans:
            self.require_cells(len(names))

    def _line(self, row: int) -> int:
        return next(islice(self._rows.body(self._has_header), row, None)).line

    def place(self, row: int, column: Hashable = None) -> str:
        cell = "" if column is None else f", column {self.position(column) + self._rows.margin + 1}"
        return f"{self._rows.unit} {self._line(row):,}{cell}"

    def written(self, name: Hashable) -> pd.Series:
        column = self.frame[name]
        if column.dtype == np.int64 and not self._has_padded_integers:
            return column
        position = self.position(name)
        # pandas leaves words as they are, and a column that was added later has no text.
        if position in self._word_columns or position not in self._as_text:
            return column
        return self._as_text[position].reindex(column.index)

    def breaks(self) -> list[int]:
        text, start = self._rows.text, self._rows.offset(self._rows.head[self._has_header].line)
        sizes = []
        for gap in islice(_EMPTY_LINES.finditer(text, start, self._rows.end_of_gaps), _MOST_BLOCKS):
            sizes.append(text.count("\n", start, gap.start()) + 1)
            start = gap.end()
        return [*accumulate(sizes)]

    def is_quoted(self, name: object) -> bool:
        return f'"{name}"' in self._rows.text

    def labels(self, cells: pd.Series | pd.Index) -> pd.Index:
        if cells.dtype.kind != "O":
            return super().labels(cells)
        texts = pd.Index(cells, tupleize_cols=False).fillna("")
        if not isinstance(texts.dtype, pd.StringDtype):
            texts = label_index(map(str, texts.tolist()))
        # An unclosed quote makes one cell of all the lines up to the next quote.
        if merged := next((t for t in texts_with(texts, "\n") if self._rows.sep in t), ""):
            start = self._rows.text.index(merged[: merged.index("\n") + 1])
            raise self._rows.unclosed_quote(self._rows.text.count("\n", 0, start) + 1)
        labels = parse_labels(texts)
        return labels if labels.dtype.kind == "i" else labels.where(labels != "")

    def require_cells(self, width: int) -> None:
        if self._is_triangle:
            return
        for line, cells in self._rows.body(self._has_header):
            if len(cells) < width:
                may_list_neighbors = not self._has_header and "." not in "".join(cells)
                raise self._rows.error(
                    f"it has {len(cells)} of the table's {self.frame.shape[1]} cells. Complete or "
                    "remove it, or is the file cut off?",
                    line,
                    *([NEIGHBORS] if may_list_neighbors else []),
                )

    @cached_property
    def _has_padded_integers(self) -> bool:
        return _has_padded_integers(self._rows.text, self._rows.sep)

    @cached_property
    def _as_text(self) -> pd.DataFrame:
        return self._parse(as_text=True)

    def _cut_to_width(self, frame: pd.DataFrame, width: int) -> pd.DataFrame:
        """The first `width` columns, or all the filled ones where rows may differ in length."""
        rows = self._rows
        # If blanks separate the cells, a longer row means a blank in a name, except in a triangle.
        is_ragged = not self._has_header and (rows.sep != BLANKS or is_staircase(rows.sample))
        if is_ragged or rows.options.layout == "neighbors":
            width = max(width, int(np.flatnonzero(frame.notna().any())[-1]) + 1)
        extra = frame.iloc[:, width:].notna().any(axis=1).to_numpy()
        # In a sheet, cells beside the named columns are remarks, and never pieces of a split name.
        if extra.any() and not rows.is_sheet:
            row = int(extra.argmax())
            n_cells = np.flatnonzero(frame.iloc[row].notna())[-1] + 1
            mark = "space" if rows.sep == BLANKS else quote(rows.sep)
            raise rows.error(
                f"it has {n_cells} cells, where the table has "
                f"{width} columns. Put quotes around any name or number that holds a {mark}.",
                self._line(row),
            )
        return frame.reindex(columns=range(width))

    def _parse(self, as_text: bool) -> pd.DataFrame:
        """The rows below the header, in columns numbered from 0, as wide as the widest row."""
        rows = self._rows
        try:
            frame = self._read_csv(max(len(row.cells) for row in rows.head), as_text)
        except pd.errors.ParserError as error:
            widths = [len(row.cells) for row in rows.body(self._has_header)]
            if "EOF inside string" in str(error):
                raise rows.unclosed_quote(self._line(len(widths) - 1)) from None
            frame = self._read_csv(max(widths), as_text)
        outside = frame.iloc[:, : rows.margin].notna().any(axis=1).to_numpy()
        if outside.any():
            line = self._line(int(outside.argmax()))
            raise rows.error("it has a value to the left of the table. Remove it.", line)
        frame = frame.iloc[:, rows.margin :]
        return frame.set_axis(range(frame.shape[1]), axis=1)

    def _read_csv(self, width: int, as_text: bool, in_chunks: bool = True) -> pd.DataFrame:
        rows = self._rows
        if width > _WIDE:  # short rows are padded, so a small file can ask for a large frame
            needed = 32.0 * width * rows.text.count("\n")  # 32 bytes a cell
            require_memory(needed, f"Reading {rows.name}", "Check its longest row.")
        columns = range(-rows.margin, width)
        gaps = {str(i): [""] if as_text or i in self._word_columns else _NA_VALUES for i in columns}
        stream = TextStream(rows.text, rows.offset(rows.head[self._has_header].line))
        # Chunks are quicker, but pandas gives each its own types, which would mix "007" and 7.
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
                return pd.read_csv(
                    stream,
                    sep=r"\s+" if rows.sep == BLANKS else rows.sep,
                    header=None,
                    names=list(gaps),
                    dtype=str if as_text else None,
                    keep_default_na=False,
                    na_values=gaps,
                    skipinitialspace=" " in rows.text,  # it slows the parser by a third
                    decimal="," if self.decimal == "," and rows.sep != "," else ".",
                    low_memory=in_chunks and width <= _WIDE,
                )
        except pd.errors.DtypeWarning:
            return self._read_csv(width, as_text, in_chunks=False)


def _has_padded_integers(text: str, sep: str) -> bool:
    """Whether a cell starts like 007, +7 or -0, which pandas would turn into a plain integer."""
    if re.match("0[0-9]", text):
        return True
    if "+" in text and re.search(r"\+(?<!\w\+)\d", text, re.ASCII):
        return True
    if "-" in text and re.search(r"-(?<!\w-)0(?!\.)", text, re.ASCII):
        return True

    def has_leading_zero(block: np.ndarray) -> np.bool_:
        before, here, after = block[:-2], block[1:-1], block[2:]
        starts_cell = (before <= ord('"')) | (before == ord(sep))  # blanks, line ends and quotes
        return (starts_cell & (here == ord("0")) & are_digits(after)).any()

    return search_end(text, has_leading_zero) > 0


def _word_columns(body: list[list[str]]) -> set[int]:
    """The positions of the columns that are mostly words. There, NA is a name and not a gap."""
    columns = zip_longest(*(row[:_WIDE] for row in body), fillvalue="")
    return {i for i, cells in enumerate(columns) if 2 * sum(map(is_word, cells)) > len(cells)}


def _decimal_mark(rows: Rows) -> str | None:
    """The decimal mark, if the first rows prove it. With sep ";", even 1,500 proves a comma."""
    cells = [cell for row in rows.sample for cell in row if "," in cell or "." in cell]
    marks = decimal_marks(cells[:2000])
    if not marks and rows.sep == ";" and any("," in cell and is_number(cell) for cell in cells):
        return ","
    return marks.pop() if len(marks) == 1 else None
