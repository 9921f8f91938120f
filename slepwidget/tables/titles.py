"""Telling a title above a table from the table's own rows."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from slepwidget.tables.cells import is_number, is_value, is_word
from slepwidget.tables.dialect import BLANKS
from slepwidget.tables.options import Options

_MOST_TITLE_ROWS = 25


def trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    return cells[: max((i + 1 for i, cell in enumerate(cells) if cell), default=0)]


def is_staircase(rows: list[list[str]]) -> bool:
    """Whether each row is one cell longer, or shorter, than the last, as in half a matrix."""
    widths = [len(trimmed(row)) for row in rows]
    steps = {after - before for before, after in pairwise(widths)}
    return len(rows) > 2 and steps in ({1}, {-1})


def count_title_rows(
    head: Sequence[tuple[int, list[str]]],
    sep: str,
    options: Options,
    is_heading: Callable[[list[str]], bool],
) -> int:
    """How many of the first rows, given with their line numbers, are not part of the table."""
    lines = [line for line, _ in head]
    rows = [trimmed(cells) for _, cells in head]
    filled = [sum(map(bool, row)) for row in rows]
    named = {name for name in (options.source, options.target) if isinstance(name, str)}

    def is_header(i: int) -> bool:
        by_name = is_heading(rows[i]) or (bool(named) and named <= set(rows[i]))
        # Between blanks, "Flights from Oslo to Rome" is a title all the same.
        fits = sep != BLANKS or any(0 <= len(row) - len(rows[i]) <= 1 for row in rows[i + 1 :])
        return options.header is not False and by_name and fits

    def after_a_gap(i: int) -> bool:
        return lines[i] > lines[i - 1] + 1

    def no_names_recur(count: int) -> bool:
        """A name that comes back below marks a row of data, however odd its shape."""
        above = {cell for row in rows[:count] for cell in row if is_word(cell)}
        return not above & {cell for row in rows[count + 1 :] for cell in row[:2]}

    def shape(row: list[str]) -> list[bool]:
        return list(map(is_value, row))

    last = min(_MOST_TITLE_ROWS, len(rows) - 1)
    header = next((i for i in range(last) if is_header(i)), None)
    if header == 0:
        return 0
    if header is not None:
        like_data = any(shape(row) == shape(rows[header + 1]) for row in rows[:header])
        if not like_data or (after_a_gap(header) and no_names_recur(header)):
            return header

    width = max(map(len, rows[len(rows) // 2 :]))
    count = 0
    while count < last and max(filled[count:]) > 1 and not is_staircase(rows[count:]):
        heads_one_column = len(rows[count]) == width == 2 and not after_a_gap(count + 1)
        is_datum = len(rows[count]) > 1 and is_value(rows[count][-1])
        if filled[count] > 1 or heads_one_column or is_datum:
            # Between blanks, a title falls apart into as many cells as it has words.
            is_prose = sep == BLANKS and sum(map(is_word, rows[count])) > 1
            fits = len(rows[count]) in (width, width - 1)
            # "New York Boston 3" is an edge with a blank in a name, if rows like it follow at once.
            is_edge = is_datum and is_word(rows[-1][0]) and not after_a_gap(count + 1)
            if not is_prose or fits or is_edge or not any(map(is_number, rows[-1])):
                break
        count += 1
    gap = next((i for i in range(count + 1, last) if after_a_gap(i)), None)
    if gap is not None and not is_staircase(rows[count:]):
        block, below = rows[count:gap], rows[gap]
        below_is_header = any(below[1:]) and all(map(is_word, below[1:]))
        below_is_header &= shape(below) != shape(rows[-1])
        has_words = all(any(map(is_word, row)) for row in block)
        other_width = all(len(row) < width for row in block) and len(below) == width
        if has_words and (below_is_header or other_width) and no_names_recur(gap):
            return gap
    return count if no_names_recur(count) else 0
