"""Telling a title above a table from the table's own rows."""

from itertools import pairwise

from slepwidget.tables.cells import is_number, is_value, is_word
from slepwidget.tables.dialect import BLANKS, HeaderTest
from slepwidget.tables.names import usual_ends
from slepwidget.tables.options import Options

_MOST_TITLE_ROWS = 25


def trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    return cells[: max((i + 1 for i, cell in enumerate(cells) if cell), default=0)]


def is_staircase(rows: list[list[str]]) -> bool:
    """Whether each trimmed row is one cell longer, or shorter, than the last, as in a triangle."""
    steps = {len(after) - len(before) for before, after in pairwise(rows)}
    return len(rows) > 2 and steps in ({1}, {-1})


def count_title_rows(
    rows: list[list[str]], lines: list[int], sep: str, options: Options, is_header: HeaderTest
) -> int:
    """How many of the first rows, which are trimmed and start on `lines`, are a title.

    A title ends at a header with known names. Failing that, it is the rows that read as titles,
    and any others that an empty line sets apart from the table.
    """
    most = min(_MOST_TITLE_ROWS, len(rows) - 1)
    after_blank = [i for i in range(1, len(rows)) if lines[i] > lines[i - 1] + 1]

    headers = (i for i in range(most) if _is_known_header(rows[i:], sep, options, is_header))
    header = next(headers, None)
    if header is not None:
        has_data_above = _value_mask(rows[header + 1]) in map(_value_mask, rows[:header])
        if not has_data_above or (header in after_blank and not _names_recur(rows, header)):
            return header

    width = max(map(len, rows[len(rows) // 2 :]))
    are_titles = (_is_title_row(rows[i:], width, sep, i + 1 in after_blank) for i in range(most))
    count = next((i for i, is_title in enumerate(are_titles) if not is_title), most)
    if count < most - 1 and _has_group_headings(rows[count:]):
        count += 1
    start = next((i for i in after_blank if count < i < most), None)
    if (
        start
        and _starts_table(rows[count:], start - count, width)
        and not _names_recur(rows, start)
    ):
        return start
    return 0 if _names_recur(rows, count) else count


def _is_known_header(
    rows: list[list[str]], sep: str, options: Options, is_header: HeaderTest
) -> bool:
    """Whether the first of `rows` has usual headings, the caller's, or those of a matrix."""
    first, *below = rows
    named = {name for name in (options.source, options.target) if isinstance(name, str)}
    has_headings = is_header(first) or (bool(named) and named <= set(first))
    has_headings |= any(_names_the_rows(first[at:], below, at) for at in (1, 2, 3))
    # Split at blanks, the title "Flights from Oslo to Rome" has usual headings too.
    fits_rows = sep != BLANKS or any(len(row) - len(first) in (0, 1) for row in below)
    return options.header is not False and has_headings and fits_rows


def _names_the_rows(headings: list[str], rows: list[list[str]], start: int) -> bool:
    """Whether `headings` also run down the column before `start`, beside nothing but values."""
    pairs = list(zip(headings, rows, strict=False))
    return len({name for name, _ in pairs}) == len(pairs) > 2 and all(
        row[start - 1 : start] == [name] and is_word(name) and all(map(is_value, row[start:]))
        for name, row in pairs
    )


def _has_group_headings(rows: list[list[str]]) -> bool:
    """Whether the first row has only a few words, which span the columns of a header below it."""
    first, second, *body = rows
    if not all(map(is_word, [*filter(None, first), *second])):
        return False
    is_over_values = all(any(map(is_number, row)) for row in body)
    is_header = is_over_values or usual_ends(second) is not None
    return is_header and sum(map(bool, first)) < len(second) - 1


def _is_title_row(rows: list[list[str]], width: int, sep: str, has_blank_below: bool) -> bool:
    """Whether the first of `rows` is a lone cell or a sentence, above a table of that `width`."""
    first, last = rows[0], rows[-1]
    n_filled = [sum(map(bool, row)) for row in rows]
    if max(n_filled) == 1 or is_staircase(rows):
        return False  # a lone cell is normal in one column, and at the tip of a triangle
    ends_in_value = len(first) > 1 and is_value(first[-1])
    # In a table of two columns, a row such as ",target" is a header whose first name is empty.
    is_half_header = len(first) == width == 2 and not has_blank_below
    if n_filled[0] == 1 and not (ends_in_value or is_half_header):
        return True
    # Split at blanks, a sentence has a cell for each word, so only its shape gives it away.
    is_sentence = sep == BLANKS and sum(map(is_word, first)) > 1 and any(map(is_number, last))
    # "New York Boston 3" is an edge with a blank in a name, if rows like it follow at once.
    is_edge = ends_in_value and is_word(last[0]) and not has_blank_below
    return is_sentence and not is_edge and len(first) not in (width, width - 1)


def _starts_table(rows: list[list[str]], start: int, width: int) -> bool:
    """Whether words stand above `rows[start]`, which is a header or the first row of full width."""
    above, first = rows[:start], rows[start]
    if is_staircase(rows) or not all(any(map(is_word, row)) for row in above):
        return False
    has_headings = len(first) > 1 and all(map(is_word, first[1:]))
    is_wider = max(map(len, above)) < len(first) == width
    return is_wider or (has_headings and _value_mask(first) != _value_mask(rows[-1]))


def _names_recur(rows: list[list[str]], count: int) -> bool:
    """Whether a word in the first `count` rows comes back as a node, so that they are data."""
    above = {cell for row in rows[:count] for cell in row if is_word(cell)}
    return any(cell in above for row in rows[count + 1 :] for cell in row[:2])


def _value_mask(row: list[str]) -> list[bool]:
    """Which of a row's cells are values, and which are words."""
    return list(map(is_value, row))
