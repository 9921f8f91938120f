"""An adjacency matrix in a table: with or without names, whole or one triangle."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.errors import ReadError
from slepwidget.io.cells import identifiers, is_word, tidy, whole_number
from slepwidget.io.headings import column_name, trimmed
from slepwidget.io.network import Network, network_from_matrix
from slepwidget.io.source import choices, quoted
from slepwidget.io.table import Table

Matrix = NDArray[np.float64]


def matrix_names(table: Table) -> tuple[bool, bool]:
    """Whether the table, read as a matrix, has column names and row names."""
    first, *body = (trimmed(row.cells) for row in table.head)
    starts = [row[0] for row in body]
    worded_rows = 2 * sum(map(is_word, starts)) > len(starts)
    header = table.options.header
    if header is None:
        header = 2 * sum(map(is_word, first[1:])) > len(first[1:]) or _has_numbered_columns(table)
    if not header:
        return False, worded_rows or table.has_quoted_row_numbers or _has_numbered_rows(table)
    has_corner = first[0] == "" or max(map(len, body), default=0) > len(first)
    distinct = len(set(starts)) == len(starts)
    repeats_header = distinct and len(starts) > 1 and set(starts) <= set(first[1:])
    extra_column = (
        distinct
        and len(first) == table.count_rows(len(first) + 1)
        and all(len(row) == len(first) and whole_number(row[0]) is not None for row in body)
    )
    return True, has_corner or worded_rows or repeats_header or extra_column


def _has_numbered_columns(table: Table) -> bool:
    """Whether a first row of whole numbers names the columns."""
    first, *body = (trimmed(row.cells) for row in table.head)
    names = first[1:] if not first[0] or is_word(first[0]) else first
    numbers = [whole_number(cell) for cell in names]
    if len(numbers) < 2 or None in numbers or len(set(numbers)) < len(numbers) or not body:
        return False
    rising = numbers == sorted(numbers, key=lambda number: number or 0)
    starts = [row[0] for row in body]
    repeated = len(set(starts)) == len(starts) and 2 * len(set(starts) & set(names)) > len(starts)
    if not first[0]:
        # A matrix with an empty diagonal starts in the same way.
        empty_diagonal = all(row[i : i + 1] in ([], [""]) for i, row in enumerate(body, 1))
        if empty_diagonal and repeated and not rising:
            raise _doubt(table)
        return rising or not empty_diagonal
    if is_word(first[0]):
        return repeated and not any(map(is_word, starts))
    count = table.count_rows(len(names) + 2)
    is_framed = rising and numbers[0] == 0 and starts == names[1 : len(starts) + 1]
    if is_framed and 4 < len(names) == count:  # as MATLAB's [0 ids; ids' A]
        raise _doubt(table)
    if max(map(len, body)) == len(names) + 1:  # R leaves out the corner
        return repeated and count == len(names) + 1
    fits = len(names) > 3 and count == len(names) + 1
    return fits and (_are_automatic(names) or _has_even_diagonal(body))


def _has_numbered_rows(table: Table) -> bool:
    """Whether distinct whole numbers stand to the left of a square block."""
    rows = [trimmed(row.cells) for row in table.head]
    numbers = {whole_number(row[0]) for row in rows}
    size = len(rows[0]) - 1
    if None in numbers or len(numbers) < len(rows) or size < 4:
        return False
    return _has_even_diagonal([row[1:] for row in rows]) and table.count_rows(size + 1) == size


def _has_even_diagonal(rows: list[list[str]]) -> bool:
    return len({tuple(row[i : i + 1]) for i, row in enumerate(rows)}) == 1


def _doubt(table: Table) -> ReadError:
    return table.error(
        "the first row and column may be the nodes' numbers, or weights. "
        "Pass header=True if they are numbers of nodes, or header=False.",
        table.head[0].line,
    )


def read_matrix(table: Table) -> Network:
    has_header, has_row_names = matrix_names(table)
    first, offset = int(has_header), int(has_row_names)
    frame = table.frame(first, text=range(offset))
    row_names = [tidy(cell) for cell in frame[0]] if has_row_names else None
    names = trimmed(table.head[0].cells) if has_header else None
    if names and row_names and _starts_with_corner(names, row_names, frame):
        names = names[1:]

    values = table.numbers(frame.iloc[:, offset:], first)
    filled = np.flatnonzero(~np.isnan(values).all(axis=0))
    used = int(filled[-1]) + 1 if len(filled) else 0
    size = len(names) if names else max(used, min(len(values), values.shape[1]))
    if used > size:
        line = table.row(first, int(np.argmax(~np.isnan(values[:, used - 1])))).line
        raise table.error(f"it has {used} values for {size} names. Correct one of them.", line)
    values = _resized(values, len(values), size)
    is_ragged = bool(np.isnan(values[:, -1:]).any()) and _align(table, values, first, offset)
    values = _squared(table, values, is_ragged, names is not None, has_row_names)
    labels, numbered = _labels(table, row_names, names)
    if labels is not None and row_names and names and not numbered:
        order = identifiers(names).get_indexer(labels)
        if (order >= 0).all():
            values = values[:, order]
    return network_from_matrix(values, labels, numbered=numbered)


def _starts_with_corner(names: list[str], row_names: list[str], frame: pd.DataFrame) -> bool:
    """Whether the header's first cell stands above the row names. R leaves that cell out."""
    if not names[0] or len(names) == len(frame) + 1:
        return True
    return names[0] not in row_names and frame.iloc[:, len(names) :].isna().all(axis=None)


def _resized(values: Matrix, rows: int, columns: int) -> Matrix:
    if values.shape == (rows, columns) and values.flags.writeable:
        return values
    resized = np.full((rows, columns), np.nan)
    resized[: len(values), : values.shape[1]] = values[:, :columns]
    return resized


def _align(table: Table, values: Matrix, first: int, offset: int) -> bool:
    """Say whether rows end early, and move those of an upper triangle to the right."""
    size = values.shape[1]
    widths = table.row_widths(first) - offset
    if (widths >= size).all():
        return False
    steps = set(np.diff(widths).tolist())
    if steps == {-1}:
        # A separator at the end of each line adds a cell that holds nothing.
        widths -= all(
            np.isnan(row[max(width - 1, 0) :]).all()
            for row, width in zip(values, widths, strict=True)
        )
        for row, width in zip(values, widths, strict=True):
            row[:] = np.roll(row, size - width)
    elif steps != {1} and widths.max() >= size:
        short = int(np.argmax(widths < size))
        raise table.error(
            f"it has {widths[short]} values, where other rows have {size}. "
            "Complete it, or is the file cut off?",
            table.row(first, short).line,
        )
    return steps in ({1}, {-1})


def _squared(
    table: Table, values: Matrix, is_ragged: bool, has_header: bool, has_row_names: bool
) -> Matrix:
    """Restore the empty row of a triangle that has no diagonal, and refuse any other shape."""
    rows, columns = values.shape
    is_gap = np.isnan(values)
    if not is_gap.any():
        if rows != columns:
            raise _not_square(table, rows, columns, has_header)
        return values
    if abs(rows - columns) > 1:
        raise _not_square(table, rows, columns, has_header)
    lower = bool(is_gap[~np.tri(rows, columns, dtype=bool)].all())
    upper = bool(is_gap[np.tri(rows, columns, columns - rows - 1, dtype=bool)].all())
    if not has_header and has_row_names and lower and rows == columns + 1 and is_gap[0].all():
        return _resized(values, rows, rows)
    if not has_row_names and (lower or upper):
        short = rows == columns - 1 and (not lower or is_gap[:, -1].all())
        if short or (
            not has_header and rows == columns and _lacks_diagonal(table, values, lower, is_ragged)
        ):
            square = np.full((rows + 1, rows + 1), np.nan)
            if lower:
                square[1:, :columns] = values
            else:
                square[:-1, rows + 1 - columns :] = values
            return square
    if rows != columns:
        raise _not_square(table, rows, columns, has_header)
    return values


def _lacks_diagonal(table: Table, triangle: Matrix, lower: bool, is_ragged: bool) -> bool:
    """Whether the longest diagonal of a bare triangle holds edges between distinct nodes."""
    diagonal = np.diagonal(triangle)
    if np.isnan(diagonal).all() or np.isinf(diagonal).all():
        return False
    place = (table.head[0].line - 1, table.margin)
    if place == ((1, 0) if lower else (0, 1)) and not (table.comments or table.notes):
        return True
    if (diagonal == 0).all() or (diagonal == 1).all() or not (is_ragged or any(place)):
        return False
    size = len(triangle)
    raise table.source.error(
        f"this triangle may be {size} nodes with their diagonal, or {size + 1} without it. "
        "Put the nodes' names above it, or give it a diagonal of zeros."
    )


def _not_square(table: Table, rows: int, columns: int, has_header: bool) -> ReadError:
    advice = 'If it is an edge list, pass layout="edges"'
    if 3 < columns <= 8:
        cells = trimmed(table.head[0].cells)
        weights = cells[2:] if has_header else map(column_name, range(2, len(cells)))
        advice += f" with {choices('weight', [*weights, False])}"
    return table.source.error(
        f"it has {rows:,} rows and {columns:,} columns of values, and an adjacency matrix is "
        f"square. It may be cut off. {advice}. For observations of variables, see slepwidget.build."
    )


def _labels(
    table: Table, row_names: list[str] | None, names: list[str] | None
) -> tuple[pd.Index | None, bool]:
    """The nodes' labels, and whether they are no more than row numbers."""
    for kind, given in (("row", row_names), ("column", names)):
        if given is not None and "" in given:
            raise table.source.error(
                f"{kind} {given.index('') + 1} of the matrix has no name. Add it."
            )
        if given is not None and (index := identifiers(given)).has_duplicates:
            twice = quoted(index[index.duplicated()].tolist()[0])
            raise table.source.error(f"two {kind}s are named {twice}. Give each its own name.")
    if row_names is None or names is None:
        given = row_names or names
        if given is None:
            return None, True
        return identifiers(given), _are_automatic(given)
    rows, columns = identifiers(row_names), identifiers(names)
    if set(rows) == set(columns):
        return rows, rows.equals(columns) and rows.dtype.kind == "i" and _are_automatic(names)
    both_numbers = rows.dtype.kind == columns.dtype.kind == "i"
    if list(map(_as_in_r, row_names)) == names or (_are_automatic(names) and not both_numbers):
        return rows, _are_automatic(row_names)
    if _are_automatic(row_names) and not both_numbers:
        return columns, False
    only_row = rows[~rows.isin(columns)].tolist()[0]
    only_column = columns[~columns.isin(rows)].tolist()[0]
    raise table.error(
        f"the row and column names differ: there is a row {quoted(only_row)} with no column, and "
        f"a column {quoted(only_column)} with no row. Give both the same names.",
        table.row(1, rows.get_loc(only_row)).line,
    )


def _are_automatic(names: list[str]) -> bool:
    """Whether names only count, as those that pandas, R and MATLAB make up: 0, 1, or V1, V2."""
    counted = [re.sub(r"^(V|X|Var|Row)(?=\d)", "", name) for name in names]
    return any(counted == list(map(str, range(start, start + len(names)))) for start in (0, 1))


def _as_in_r(name: str) -> str:
    """The name that R's data frames give to a column."""
    name = name if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X" + name
    return re.sub(r"[^\w.]", ".", name)
