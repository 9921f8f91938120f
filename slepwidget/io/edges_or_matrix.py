"""Whether a table is an edge list or an adjacency matrix."""

import re

from slepwidget.errors import ReadError
from slepwidget.graph.columns import usual_endpoints
from slepwidget.io.cells import MISSING, is_number, is_value, is_word, whole_number
from slepwidget.io.headings import is_staircase, names_a_weight, names_both_ends, trimmed
from slepwidget.io.matrix import matrix_names
from slepwidget.io.table import Table


def konect_kind(table: Table) -> str | None:
    """`sym`, `asym` or `bip`, from the first comment of a KONECT file."""
    match = re.match(r"%\s*(sym|asym|bip)\b", table.comments[0]) if table.comments else None
    return match[1] if match else None


def is_matrix(table: Table) -> bool:
    if table.options.layout is not None:
        return table.options.layout == "matrix"
    if table.options.names_columns or konect_kind(table):
        return False
    first, *body = rows = [trimmed(row.cells) for row in table.head]
    values = [cell for row in body for cell in row[1:20]]
    if not body or 4 * sum(map(is_word, values)) > len(values):
        return False
    starts = [row[0] for row in body]
    named_twice = {name for name in set(starts) & set(first[1:]) if is_word(name)}
    if 2 * len(named_twice) > len(starts) == len(set(starts)) > 1:
        return True
    seconds = [cell for row in body for cell in row[1:3]]
    if names_both_ends(first) or 3 * sum(map(is_word, seconds)) > len(seconds):
        return False
    if is_staircase(rows) or (is_staircase(body) and len(body) > 3):
        return True

    has_header, has_row_names = matrix_names(table)
    data = body if has_header else rows
    columns = max(map(len, data)) - has_row_names
    if has_header:
        columns = max(columns, len(first) - has_row_names)
    count = table.count_rows(columns + 3) - has_header
    worded = has_row_names and any(is_word(row[0]) for row in data)
    if has_header and (names_a_weight(first) or (usual_endpoints(first) and count != columns)):
        return False
    if worded and len({row[0] for row in data}) < len(data) and count != columns:
        return False
    if columns > 3 and count == columns and not has_row_names and _has_unlike_columns(data):
        raise _doubt(table, columns)
    if columns > 3 or (worded and has_header and not first[0]):
        return True
    if count != columns:
        return False
    is_labelled = has_header and has_row_names and first[1:] == starts and starts[0] != "0"
    if is_labelled or (worded and columns == 3):
        return True
    block = [(row[has_row_names:] + [""] * columns)[:columns] for row in data]
    if any(cell in MISSING for row in block for cell in row[:2]):
        return True
    is_symmetric = block == [list(column) for column in zip(*block, strict=True)]
    if has_header and is_symmetric and len({row[i] for i, row in enumerate(block)}) == 1:
        return not usual_endpoints(first) or has_row_names
    if has_header and usual_endpoints(first):
        return False
    if columns < 3 and (block[0] != block[-1][::-1] or has_header):
        return False
    if not all(is_value(cell) for row in block for cell in row) or (worded and has_header):
        return False
    raise _doubt(table, columns)


def _has_unlike_columns(rows: list[list[str]]) -> bool:
    """Whether pairs of whole numbers stand beside a column that is all fractions, or all dates."""
    ends = [[whole_number(cell) for cell in row[:2]] for row in rows]
    if any(None in pair for pair in ends):
        return False
    highest = max(end or 0 for pair in ends for end in pair)
    return any(
        all(is_number(cell) and (whole_number(cell) is None) for cell in column)
        or all((whole_number(cell) or 0) > 100 * highest for cell in column)
        for column in list(zip(*rows, strict=False))[2:]
    )


def _doubt(table: Table, size: int) -> ReadError:
    return table.source.error(
        f"a {size} × {size} block of numbers may be {size} edges, or the adjacency matrix "
        f'of {size} nodes. Pass layout="edges" or layout="matrix".'
    )
