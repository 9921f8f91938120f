"""The names of a text table's columns, where its header lacks some or there is no header."""

import re
from collections import Counter

from slepwidget.tables.dialect import BLANKS
from slepwidget.tables.names import ROW_NAMES, is_counting
from slepwidget.tables.rows import Rows
from slepwidget.tables.titles import is_staircase


def headings(rows: Rows, header: bool) -> list[str]:
    """One heading for each column of the data, which is empty where there is none."""
    if not header:
        return _without_header(rows)
    names, *body = rows.sample
    is_one_short = all(len(row.cells) > len(names) for row in rows.head[1:])
    if is_one_short and max(map(len, body), default=0) == len(names) + 1 and not rows.is_sheet:
        # R leaves out the heading above its row names, which are quoted and never repeat.
        row_names = [row[0] for row in body]
        is_quoted = rows.line_text(rows.head[1].line).lstrip().startswith('"')
        are_names = len({*row_names}) == len(body) and (is_quoted or {*row_names} & {*names})
        if not (are_names or is_counting(row_names)):
            cause = f"the header has {len(names)} names, and the rows have {len(names) + 1} cells."
            raise rows.error(f"{cause} Give every column a name.", rows.head[0].line)
        return [ROW_NAMES, *names]
    # One empty heading marks row names. Two mark the ends, as pandas writes matrix.stack().
    return [ROW_NAMES, *names[1:]] if not names[0] and names[1] else names


def _without_header(rows: Rows) -> list[str]:
    widths = Counter(map(len, rows.sample))
    width = max(widths)
    # If blanks separate the cells, a few wider rows mean blanks in names, so ignore their width.
    is_rare = 5 * widths[width] < len(rows.sample)
    if is_rare and rows.sep == BLANKS and not is_staircase(rows.sample):
        width = widths.most_common(1)[0][0]
    # R quotes its row numbers, and no other numbers.
    is_from_r = width > 2 and re.match(r'"1"\W("\D|\d)', rows.line_text(rows.head[0].line))
    has_row_numbers = is_from_r and is_counting([row[0] for row in rows.sample])
    return [ROW_NAMES if has_row_numbers else "", *[""] * (width - 1)]


def distinct_names(names: list[str]) -> list[str]:
    """Call an unnamed third column `column 3`, and a repeated name there `name (column 3)`."""
    distinct, seen = [], set()
    for position, name in enumerate(names, 1):
        column = f"column {position}"
        distinct.append(f"{name} ({column})" if name and name in seen else name or column)
        seen.add(name)
    return distinct
