"""The lines of a text table as rows of cells, without its comments and its title."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from slepwidget.errors import Advice, ReadError
from slepwidget.tables.cells import tidy
from slepwidget.tables.comments import blank_comments
from slepwidget.tables.dialect import (
    BLANKS,
    SAMPLE_LINES,
    HeaderTest,
    find_separator,
    quote_tuples,
    sample_lines,
)
from slepwidget.tables.options import Options
from slepwidget.tables.titles import count_title_rows, trimmed
from slepwidget.wording import count, quote


class Row(NamedTuple):
    line: int
    cells: list[str]


class Rows:
    """A text table before pandas parses it.

    `head` holds the first rows below any title, and `sample` their cells without trailing gaps.
    Both leave out the `margin`, which is the number of empty columns at the left.
    """

    def __init__(
        self, text: str, name: str, options: Options, is_header: HeaderTest, is_sheet: bool = False
    ) -> None:
        self.name, self.options, self.is_header, self.is_sheet = name, options, is_header, is_sheet
        self.unit = "row" if is_sheet else "line"
        declared = re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text)  # a hint for Excel
        text = quote_tuples(text[declared.end() :] if declared else text)
        sep = "," if is_sheet else options.sep or (declared and declared[1])
        self.sep = sep or find_separator(sample_lines(text), is_header)
        self.text, self.comments, self.has_marked_header, self.end_of_gaps = blank_comments(
            text, self.sep, options, is_header, self.error
        )
        head = [Row(line, list(map(tidy, cells))) for line, cells in islice(self, SAMPLE_LINES)]
        head = [row for row in head if any(row.cells)]
        if not head:
            raise ReadError(f"{name}: it has no rows of data. Save or download it again.")
        lines, sample = [row.line for row in head], [trimmed(row.cells) for row in head]
        n_titles = count_title_rows(sample, lines, self.sep, options, is_header)
        self.has_marked_header &= not n_titles
        # A lone quoted cell is no title: it is R's header for one column with row names.
        if n_titles and self.sep == BLANKS and self.line_text(lines[n_titles - 1])[0] == '"':
            n_titles -= 1
        head = head[n_titles:]
        self.notes = [f"Skipped the title above {self.unit} {head[0].line:,}."] if n_titles else []
        if self.has_marked_header:
            self.notes.append(
                f"Took {self.unit} {head[0].line:,} as the header, and not as a comment."
            )
        if self.comments:
            first = quote(self.comments[0])
            self.notes.append(f"Skipped {count(len(self.comments), 'comment line')}, from {first}.")
        self.margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in head)
        self.head = [Row(line, cells[self.margin :]) for line, cells in head]
        self.sample = [trimmed(row.cells) for row in self.head]

    def error(self, cause: str, line: int, *advice: Advice) -> ReadError:
        return ReadError(f"{self.name}, {self.unit} {line:,}: {cause}", *advice)

    def unclosed_quote(self, line: int) -> ReadError:
        return self.error('a quote (") is never closed. Close it, or is the file cut off?', line)

    def __iter__(self) -> Iterator[Row]:
        """All the rows, as pandas splits them. This is far slower than pandas."""
        lines: Iterable[str] = (match[0] for match in re.finditer(r".*\n|.+", self.text))
        if self.sep == BLANKS:
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.sep, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                if cells:
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error:
            raise self.unclosed_quote(line) from None

    def body(self, header: bool) -> Iterator[Row]:
        """The rows below the title and any `header`, without the margin."""
        start = self.head[1 if header else 0].line
        return (Row(line, cells[self.margin :]) for line, cells in self if line >= start)

    def count(self, at_most: int) -> int:
        """The number of rows below the title."""
        return sum(1 for _ in islice(self.body(header=False), at_most))

    def offset(self, line: int) -> int:
        """Where a line starts in the text."""
        start = 0
        for _ in range(line - 1):
            start = self.text.index("\n", start) + 1
        return start

    def line_text(self, line: int) -> str:
        """The start of a line as it is written, quotes included."""
        start = self.offset(line)
        return self.text[start : start + 200]
