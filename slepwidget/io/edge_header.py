"""The names of an edge list's columns, and whether its first row gives them."""

import re
from collections import Counter

import numpy as np

from slepwidget.errors import ReadError
from slepwidget.graph.columns import plain_name, usual_endpoints, worded_endpoints
from slepwidget.io.cells import MISSING, is_number, is_value, is_word, whole_number
from slepwidget.io.headings import column_name, names_a_weight, names_both_ends, trimmed
from slepwidget.io.source import quoted
from slepwidget.io.table import Table

ROW_NUMBERS = "index"

_GENERATED = re.compile(r"(V|X|Var|Column|col|EndNodes_|level_)\d")


def has_header(table: Table) -> bool | None:
    """Whether the first row is a header, or None if only the whole file can tell."""
    if table.options.header is not None:
        return table.options.header
    first, *body = (trimmed(row.cells) for row in table.head)
    options = table.options
    named = {
        plain_name(name)
        for name in (options.source, options.target, options.weight)
        if isinstance(name, str) and not re.fullmatch(r"column \d+", name)
    }
    if names_both_ends(first) or (named and named <= set(map(plain_name, first))):
        return True
    if not body:
        return table.margin + sum(map(is_word, first)) > 3
    if (names_a_weight(first[2:]) or _names_two_sides(first, body)) and not any(
        map(is_number, first)
    ):
        return True
    if not first[0] and all(row[0] for row in body):
        return True  # the empty corner above row numbers
    if first[:2] == ["0", "1"] and len(first) < 4 and all(is_word(row[0]) for row in body):
        return True  # the column numbers that pandas writes
    if not any(map(is_word, first)):
        return False
    below = {cell for row in body for cell in row[:2]}
    comes_back = any(cell in below for cell in first[:2] if is_word(cell))
    over_numbers = []
    for position, cell in enumerate(first):
        column = [row[position] for row in body if position < len(row)]
        column = [value for value in column if value not in MISSING]
        if column and 2 * sum(map(is_number, column)) > len(column):
            over_numbers.append(is_word(cell))
    if comes_back:
        return False
    ends_are_names = any(map(is_word, below))
    if numbers := [cell for cell in first if is_number(cell)]:
        # Trade tables have years for headings, and pandas calls an unnamed column 0.
        may_head = all(re.fullmatch(r"0|(19|20)\d\d", cell) for cell in numbers)
        return None if (may_head or not ends_are_names) and all(map(is_word, first[:2])) else False
    if over_numbers and all(over_numbers):
        return True if not ends_are_names or len(first) > 2 else None
    if over_numbers and not any(over_numbers):
        return False
    if all(len(row) == len(first) + 1 for row in body) and _count_up([row[0] for row in body]):
        return True
    # A column of categories, whose first value is one of them.
    if any(cell == row[i] for row in body for i, cell in enumerate(first[: len(row)]) if i > 1):
        return False
    return None


def _names_two_sides(first: list[str], body: list[list[str]]) -> bool:
    ends = worded_endpoints(first)
    return ends is not None and not any(end in row for row in body for end in ends)


def settle_header(table: Table, rows: np.ndarray, columns: np.ndarray) -> bool:
    """Whether a first row of words, read as the edge 0–1 with the rest, is really a header."""
    degrees = np.bincount(np.concatenate([rows, columns]))
    if degrees[rows[0]] > 1 or degrees[columns[0]] > 1:
        return False
    first = trimmed(table.head[0].cells)
    names = [cell for row in table.head[1:] for cell in row.cells[:2]]
    stem = re.sub(r"[\dA-Z]+$", "", first[0])
    alike = 2 * sum(re.sub(r"[\dA-Z]+$", "", name) == stem for name in names) > len(names)
    if (usual_endpoints(first) or all(map(_GENERATED.fullmatch, first[:2]))) and not alike:
        return True
    if degrees.max() == 1 or (alike and stem):
        return False
    raise header_doubt(table)


def header_doubt(table: Table) -> ReadError:
    first = table.head[0]
    return table.error(
        f"{', '.join(map(quoted, trimmed(first.cells)))} may be a heading or an edge. "
        "Pass header=True if it is a heading, or header=False.",
        first.line,
    )


def column_names(table: Table, header: bool) -> list[str]:
    """One distinct name for each column of the data."""
    body = [trimmed(row.cells) for row in table.head[header:]]
    widths = Counter(map(len, body))
    if not header:
        width = max(widths, default=0)
        if widths[width] * 5 < len(body) and table.sep == " ":
            width = widths.most_common(1)[0][0]
        numbered = width > 2 and _has_row_numbers(table, body)
        return [ROW_NUMBERS if numbered and not i else column_name(i) for i in range(width)]
    names = trimmed(table.head[0].cells)
    starts = [row[0] for row in body]
    one_more = body and all(len(row.cells) > len(names) for row in table.head[1:])
    if one_more and not table.is_sheet and max(widths) == len(names) + 1:
        # R leaves out the heading above its row names, which are quoted and never repeat.
        is_quoted = table.line_text(table.head[1].line).lstrip().startswith('"')
        if not (_count_up(starts) or (is_quoted and len(set(starts)) == len(starts))):
            raise table.error(
                f"the header has {len(names)} names, and the rows below have {len(names) + 1} "
                "cells. Give every column a name.",
                table.head[0].line,
            )
        names = ["", *names]
    # Two empty headings stand above the two levels of a stacked matrix.
    if len(names) > 1 and not names[0] and names[1]:
        names[0] = ROW_NUMBERS
    names = [name or column_name(i) for i, name in enumerate(names)]
    if names[0] in ("X", "...1", "rownames", "row.names") and _count_up(starts):
        names[0] = ROW_NUMBERS
    return distinct(names)


def distinct(names: list[str]) -> list[str]:
    """Names with the position added to each repeat."""
    first = {name: i for i, name in reversed(list(enumerate(names)))}
    return [
        name if first[name] == i else f"{name} ({column_name(i)})" for i, name in enumerate(names)
    ]


def _has_row_numbers(table: Table, rows: list[list[str]]) -> bool:
    """Whether a table without a header starts with the row names of R or pandas."""
    if not _count_up([row[0] for row in rows]):
        return False
    if table.has_quoted_row_numbers:
        return True
    return all(len(row) > 2 and not is_value(row[1]) and not is_value(row[2]) for row in rows)


def _count_up(cells: list[str]) -> bool:
    numbers = list(map(whole_number, cells))
    return any(numbers == list(range(start, start + len(cells))) for start in (0, 1))
