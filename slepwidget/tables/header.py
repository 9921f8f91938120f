"""Whether the first row of a text table is a header, and the names of its columns."""

import re
from collections import Counter

from slepwidget.errors import Advice, ReadError
from slepwidget.tables.cells import MISSING, is_mark, is_number, is_word, parse_integer
from slepwidget.tables.dialect import BLANKS
from slepwidget.tables.names import (
    ROW_NAMES,
    column_name,
    is_generated_name,
    names_a_weight,
    twin_names,
    usual_ends,
)
from slepwidget.tables.roles import plain_name
from slepwidget.tables.rows import Rows
from slepwidget.tables.titles import is_staircase
from slepwidget.wording import quote_some

_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d+([ T].*)?")


def has_header(rows: Rows) -> bool | None:
    """Whether the first row is a header, or None if its names and its types leave that open."""
    options, (first, *body) = rows.options, rows.sample
    if options.header is not None:
        return options.header
    asked = [options.source, options.target, options.weight, options.key]
    named = {plain_name(n) for n in asked if isinstance(n, str) and not is_generated_name(n)}
    if rows.is_heading(first) or (named and named <= set(map(plain_name, first))):
        return True
    if not body:
        # A lone row with more words than an edge has is the header of an empty matrix.
        return rows.margin + sum(map(is_word, first)) > 3
    if not first[0] and all(row[0] for row in body) and any(map(is_word, first)):
        return True  # the empty corner above the row names
    if not any(map(is_word, first[1:])) and (numbered := _numbers_name_columns(rows)) is not None:
        return numbered
    if not any(map(is_word, first)):
        return False
    columns = [[row[i] for row in body if i < len(row)] for i in range(len(first))]
    over_numbers = [
        cell
        for cell, column in zip(first, columns, strict=True)
        if cell not in MISSING and 3 * sum(map(is_word, column)) < sum(map(is_number, column))
    ]
    words = sum(map(is_word, over_numbers))
    marked = [c for c in columns[1:] if any(c) and all(is_mark(cell) for cell in c if cell)]
    if names_a_weight(first[2:]) or 2 * words > len(over_numbers) > 1 or len(marked) > 1:
        return True
    ends = {cell for column in columns[:2] for cell in column}
    if any(is_word(c) and c in (ends if i < 2 else columns[i]) for i, c in enumerate(first)):
        return False
    over_dates = [c for c, below in zip(first, body[0], strict=False) if _DATE.fullmatch(below)]
    if (words and words == len(over_numbers)) or any(c.isalpha() for c in over_dates):
        return True
    if all(len(row) == len(first) + 1 for row in body) and not any(map(is_number, first)):
        return True  # R leaves out the corner
    # Trade tables have years for headings, and pandas calls an unnamed column 0.
    is_data = any(is_number(c) and not re.fullmatch(r"0|(19|20)\d\d", c) for c in over_numbers)
    return False if (is_data and not words) or is_staircase(rows.sample) else None


def network_has_header(rows: Rows) -> bool:
    """Whether the first row of a network's table is a header. In doubt it asks."""
    first, *body = rows.sample
    header = has_header(rows)
    if header is None:
        header = len(first) > 1 and _words_name_columns(rows)
    if not header and rows.options.header is None:
        for row in rows.head[1:]:
            if rows.is_heading(row.cells) and all(is_word(cell) for cell in row.cells if cell):
                cause = "it looks like a header. Remove what is above it."
                raise rows.error(cause, row.line, Advice("if it is an edge", header=False))
        sizes = [parse_integer(cell) or 0 for cell in first]
        # Some programs start with the number of nodes and the number of edges.
        if len(sizes) in (2, 3) and len(set(sizes[:-1])) == 1 and sizes[-1] > max(sizes[0], 5):
            in_range = all((parse_integer(cell) or 0) <= sizes[0] for r in body for cell in r[:2])
            if (
                in_range
                and sizes[-1] <= rows.text.count("\n") <= sizes[-1] + 100
                and (rows.count(sizes[-1] + 2) == sizes[-1] + 1)
            ):
                raise _doubt(rows)
    return header


def _words_name_columns(rows: Rows) -> bool:
    """Whether a first row of words names the columns, and not two nodes."""
    first, *body = rows.sample
    below = rows.text[rows.offset(rows.head[1].line) :]
    whole_cell = rf'(?<![^\s"{re.escape(rows.sep)}])%s(?![^\s"{re.escape(rows.sep)}])'
    if any(cell in below and re.search(whole_cell % re.escape(cell), below) for cell in first[:2]):
        return False
    names = [cell for row in body for cell in row[:2]]
    stems = [re.sub(r"[\dA-Z]+$", "", name) for name in (first[0], *names)]
    if stems[0] and 2 * stems.count(stems[0]) > len(stems) + 1:
        return False  # such as n1, n2 above n3, n4
    words = list(filter(is_word, first))
    is_series = len({re.sub(r"\d+", "", word) for word in words}) < len(set(words))
    if is_series or usual_ends(first) or twin_names(first):
        return True
    if len(set(names)) == len(names) and len(first) == 2:
        return False  # no other name comes twice either
    raise _doubt(rows)


def _numbers_name_columns(rows: Rows) -> bool | None:
    """Whether a first row of distinct integers names the columns, or None for other rows."""
    first, *body = rows.sample
    names = first[1:] if not is_number(first[0]) else first
    numbers = [number for name in names if (number := parse_integer(name)) is not None]
    if not names or len(set(numbers)) < len(names) or (len(names) == 1 and first[1:2] != [""]):
        return True if first[:2] == ["", ""] and len(first) == 3 else None
    starts = [row[0] for row in body]
    is_rising = numbers == sorted(numbers)
    repeats_row_names = len(set(starts)) == len(starts) < 2 * len(set(starts) & set(names))
    n_rows = rows.count(len(names) + 2) - 1
    diagonal = {"".join(row[i : i + 1]) for i, row in enumerate(body, len(first) - len(names))}
    if not first[0]:
        # A matrix with no names and an empty diagonal starts in the same way.
        if diagonal == {""} and repeats_row_names and not is_rising:
            raise _doubt(rows)
        return is_rising or diagonal != {""}
    if is_word(first[0]):
        if is_rising and len(names) > 2 and not repeats_row_names and n_rows != len(names) - 1:
            raise _doubt(rows)
        return repeats_row_names or None
    has_zero_corner = is_rising and numbers[0] == 0 and starts == names[1 : len(starts) + 1]
    if has_zero_corner and 3 < n_rows == len(names) - 1:  # as MATLAB's [0 ids; ids' A]
        raise _doubt(rows)
    if max(map(len, body)) == len(names) + 1:  # R leaves out the corner
        return repeats_row_names and n_rows == len(names)
    from_pandas = numbers == list(range(len(names)))
    if from_pandas and all(is_word(start) for start in starts):
        return True
    is_counted = from_pandas or numbers == list(range(1, len(names) + 1))
    return 3 < len(names) == n_rows and (is_counted or len(diagonal) == 1)


def _doubt(rows: Rows) -> ReadError:
    return rows.error(
        f"{quote_some(rows.sample[0])} may be headings or data.",
        rows.head[0].line,
        Advice("if they are headings", header=True),
        Advice("if they are data", header=False),
    )


def headings(rows: Rows, header: bool) -> list[str]:
    """One heading for each column of the data, which is empty where there is none."""
    body = rows.sample[header:]
    widths = Counter(map(len, body))
    starts = [row[0] for row in body]
    counts = any(starts == [str(i + at) for i in range(len(starts))] for at in (0, 1))
    is_quoted = bool(body) and rows.line_text(rows.head[header].line).lstrip().startswith('"')
    if not header:
        width = max(widths)
        if widths[width] * 5 < len(body) and rows.sep == BLANKS and not is_staircase(body):
            width = widths.most_common(1)[0][0]
        # R quotes its row numbers, and no other numbers.
        is_from_r = (
            counts and width > 2 and re.match(r'"1"\W("\D|\d)', rows.line_text(rows.head[0].line))
        )
        return [ROW_NAMES if is_from_r else "", *[""] * (width - 1)]
    names = rows.sample[0]
    is_short = bool(body) and all(len(row.cells) > len(names) for row in rows.head[1:])
    if is_short and rows.unit == "line" and max(widths) == len(names) + 1:
        # R leaves out the heading above its row names, which never repeat.
        is_named = len(set(starts)) == len(starts) and (is_quoted or set(starts) & set(names))
        if not (counts or is_named):
            cause = f"the header has {len(names)} names, and the rows have {len(names) + 1} cells."
            raise rows.error(f"{cause} Give every column a name.", rows.head[0].line)
        return [ROW_NAMES, *names]
    # Two empty headings stand above the two levels of a stacked matrix.
    return [ROW_NAMES, *names[1:]] if len(names) > 1 and not names[0] and names[1] else names


def distinct(names: list[str]) -> list[str]:
    """Names for the columns that have none, and the position added to each repeat."""
    first = {name: i for i, name in reversed(list(enumerate(names)))}
    return [
        column_name(i) if not name else name if first[name] == i else f"{name} ({column_name(i)})"
        for i, name in enumerate(names)
    ]
