"""Whether the first row of a text table is a header. In each function the surest rule is first.

The corner of a matrix is its top left cell, above the names of the rows.
"""

import re

from slepwidget.errors import Advice, ReadError
from slepwidget.tables.cells import MISSING, is_number, is_word, is_yes_or_no, parse_integer
from slepwidget.tables.names import (
    is_generated_name,
    names_a_weight,
    paired_names,
    plain_name,
    usual_ends,
)
from slepwidget.tables.rows import Rows
from slepwidget.tables.titles import is_staircase
from slepwidget.wording import quote_some

_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d+([ T].*)?")
# Trade tables have years for headings, and pandas calls an unnamed column 0.
_NUMERIC_HEADING = re.compile(r"0|(19|20)\d\d")
# A row of an edge list has up to this many cells, so a short row is no sign of a matrix.
_EDGE_CELLS = 3


def has_header(rows: Rows) -> bool | None:
    """Whether the first row is a header, or None if its names and its types leave that open."""
    options, (first, *body) = rows.options, rows.sample
    if options.header is not None:
        return options.header
    asked = [options.source, options.target, options.weight, options.key, options.layers]
    named = {plain_name(n) for n in asked if isinstance(n, str) and not is_generated_name(n)}
    if (
        rows.has_marked_header
        or rows.is_header(first)
        or (named and named <= set(map(plain_name, first)))
    ):
        return True
    if not body:  # the header of an empty matrix, or one edge
        return rows.margin + sum(map(is_word, first)) > _EDGE_CELLS
    has_words = any(map(is_word, first))
    if has_words and not first[0] and all(row[0] for row in body):
        return True  # the empty corner above the row names
    if len(first) == 3 and not (first[0] or first[1] or has_words):
        return True  # ",,0" is the header that pandas writes for matrix.stack()
    if (numbered := _is_header_of_node_numbers(rows)) is not None:
        return numbered
    return has_words and _differs_from_columns(first, body)


def _differs_from_columns(first: list[str], body: list[list[str]]) -> bool | None:
    """Whether a first row with words is unlike the cells below it, or None if that is unclear."""
    columns = [[row[i] for row in body if i < len(row)] for i in range(len(first))]
    above_numbers = [
        cell
        for cell, column in zip(first, columns, strict=True)
        if cell not in MISSING and 3 * sum(map(is_word, column)) < sum(map(is_number, column))
    ]
    n_words = sum(map(is_word, above_numbers))
    n_yes_or_no = sum(any(c) and all(map(is_yes_or_no, filter(None, c))) for c in columns[1:])
    if names_a_weight(first[2:]) or 2 * n_words > len(above_numbers) > 1 or n_yes_or_no > 1:
        return True
    # A heading does not recur in its column. A node may recur, in either of the first two columns.
    nodes = [cell for column in columns[:2] for cell in column]
    recurring = [cell for i, cell in enumerate(first) if cell in (nodes if i < 2 else columns[i])]
    if any(map(is_word, recurring)):
        return False
    words_on_numbers = 0 < n_words == len(above_numbers)
    above_dates = [c for c, below in zip(first, body[0], strict=False) if _DATE.fullmatch(below)]
    words_on_dates = any(map(str.isalpha, above_dates))
    lacks_corner = all(len(row) == len(first) + 1 for row in body)  # as R writes it
    if words_on_numbers or words_on_dates or (lacks_corner and not any(map(is_number, first))):
        return True
    has_data_value = any(is_number(c) and not _NUMERIC_HEADING.fullmatch(c) for c in above_numbers)
    return False if (has_data_value and not n_words) or is_staircase([first, *body]) else None


def _is_header_of_node_numbers(rows: Rows) -> bool | None:
    """Whether a first row of distinct integers numbers a matrix's nodes. None for other rows."""
    first, *body = rows.sample
    corner, names = (None, first) if is_number(first[0]) else (first[0], first[1:])
    numbers = [number for name in names if (number := parse_integer(name)) is not None]
    size = len(names)
    if size < 2 or len(set(numbers)) < size:
        return None
    row_names, n_rows = [row[0] for row in body], rows.count(size + 2) - 1
    diagonal = {"".join(row[i : i + 1]) for i, row in enumerate(body, len(first) - size)}
    is_rising = numbers == sorted(numbers)
    matches_rows = len({*row_names}) == len(row_names) < 2 * len({*row_names} & {*names})

    if corner == "":  # or the first cell of an empty diagonal
        if is_rising or diagonal != {""}:
            return True
        if matches_rows:
            raise _header_or_data_error(rows)
        return False
    if corner is not None and is_word(corner):  # or the name of the first row
        if matches_rows:
            return True
        if is_rising and size > 2 and n_rows != size - 1:
            raise _header_or_data_error(rows)
        return None
    # MATLAB's [0 ids; ids' A] is also a matrix without names, with one more node.
    has_zero_corner = is_rising and numbers[0] == 0 and row_names == names[1 : len(body) + 1]
    if has_zero_corner and _EDGE_CELLS < n_rows == size - 1:
        raise _header_or_data_error(rows)
    if max(map(len, body)) == size + 1:  # R leaves out the corner
        return matches_rows and n_rows == size
    if numbers == list(range(size)) and all(map(is_word, row_names)):
        return True  # pandas numbers the columns that have no names
    counts_up = numbers in (list(range(size)), list(range(1, size + 1)))
    return _EDGE_CELLS < size == n_rows and (counts_up or len(diagonal) == 1)


def network_has_header(rows: Rows) -> bool:
    """Whether the first row of a network's table is a header. In doubt it raises an error."""
    header = has_header(rows)
    if header is None:
        header = len(rows.sample[0]) > 1 and _words_are_headings(rows)
    if not header and rows.options.header is None and _starts_with_sizes(rows):
        raise _header_or_data_error(rows)
    return header


def _words_are_headings(rows: Rows) -> bool:
    """Whether a first row of words, above more words, names the columns and not two nodes."""
    first, *body = rows.sample
    below = rows.text[rows.offset(rows.head[1].line) :]
    inside = rf'[^\s"{re.escape(rows.sep)}]'
    for cell in first[:2]:
        # The regular expression is slow, so a substring search first rules out most headings.
        if cell in below and re.search(f"(?<!{inside}){re.escape(cell)}(?!{inside})", below):
            return False
    nodes = [cell for row in body for cell in row[:2]]
    stem, *stems = (re.sub(r"[\dA-Z]+$", "", name) for name in (first[0], *nodes))
    if stem and 2 * stems.count(stem) > len(stems):
        return False  # such as n1, n2 above n3, n4
    words = set(filter(is_word, first))
    is_series = len({re.sub(r"\d+", "", word) for word in words}) < len(words)  # such as V1, V2
    if is_series or usual_ends(first) or paired_names(first):
        return True
    if len(set(nodes)) == len(nodes) and len(first) == 2:
        return False  # no node recurs, so it means nothing that these two do not
    raise _header_or_data_error(rows)


def _starts_with_sizes(rows: Rows) -> bool:
    """Whether the first row gives the number of nodes, once or twice, and the number of edges."""
    first, *body = rows.sample
    *n_nodes, n_edges = (parse_integer(cell) or 0 for cell in first)
    if len(n_nodes) > 2 or len(set(n_nodes)) != 1 or n_edges <= max(n_nodes[0], 5):
        return False
    in_range = all((parse_integer(cell) or 0) <= n_nodes[0] for row in body for cell in row[:2])
    return in_range and rows.count(n_edges + 2) == n_edges + 1


def _header_or_data_error(rows: Rows) -> ReadError:
    return rows.error(
        f"{quote_some(rows.sample[0])} may be headings or data.",
        rows.head[0].line,
        Advice("if they are headings", header=True),
        Advice("if they are data", header=False),
    )
