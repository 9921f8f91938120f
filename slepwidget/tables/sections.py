"""Telling what is not one table under one header: a second header, or a section of nodes."""

import re
from bisect import bisect_left
from itertools import pairwise

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import are_integers, is_number, is_value, is_word, parse_integer, tidy
from slepwidget.tables.dialect import COMMENT_MARKERS, PADDING
from slepwidget.tables.edges import Edges
from slepwidget.tables.names import is_edge_header, usual_ends
from slepwidget.tables.options import Options
from slepwidget.tables.rows import Rows
from slepwidget.tables.scan import LINE_FEED, are_digits, search_end
from slepwidget.tables.table import LOST_ROW, Table
from slepwidget.wording import quote, quote_some

# The lookahead rules out most lines by their first character.
_SECTION_TITLE = re.compile(
    r"\n(?=[-#%*\[=\"NVAELTnvaelt])[-#%*\[=\" ]*+"
    r"(?i:nodes|vertices|actors|edges|links|arcs|ties|(node|edge) ?(list|data|attributes))"
    r"[-\]:=*#\" \t,;|]*+(?=\n+.)"
)
# A survey's question, or the JSON that Qualtrics puts below that.
_QUESTION = re.compile(r'\S++ .*\?|\{".*')
# Qualtrics writes two rows below its header, and some instruments three.
_MOST_HEADING_ROWS = 3
# So many rows, columns or labels show what a table holds.
_SAMPLE = 200
_ONE_EACH = "Save the edges and the nodes in a file each, and pass the second as nodes."
_ARE_NODES = Advice("if every end is the name of a node", missing_ends="names")


def refuse_section_titles(text: str, rows: Rows) -> None:
    """Refuse a line such as `# edges` or `[nodes]` between the rows, which starts another table."""
    # No title ends in a digit, as most rows do, and that is far quicker to search for.
    end = search_end(text, lambda block: ((block[1:] == LINE_FEED) > are_digits(block[:-1])).any())
    for title in _SECTION_TITLE.finditer(text, 0, end):
        line, words = text.count("\n", 0, title.start()) + 2, title[0].strip(PADDING + "\n")
        is_comment = words.startswith(COMMENT_MARKERS)
        if line > rows.head[0].line and not (is_comment and rows.options.comment):
            raise rows.error(
                f"{quote(words)} starts a new section, and a table has only one. {_ONE_EACH}",
                line,
                *([Advice("if all rows are edges", comment=words[0])] if is_comment else []),
            )


def refuse_second_header(table: Table) -> None:
    """Refuse first rows of questions or units: words above numbers, which occur nowhere else."""
    head = table.frame.iloc[:_SAMPLE, :_SAMPLE]
    if any(column.dtype.kind in "iuf" and pd.notna(column.iloc[0]) for _, column in head.items()):
        return
    cells = head.astype(object).where(head.notna(), "").to_numpy()
    rows = [[tidy(str(cell)) for cell in row] for row in cells[: _MOST_HEADING_ROWS + 1]]
    if not (count := next((i for i, row in enumerate(rows) if any(map(is_number, row))), 0)):
        return
    below = [[tidy(str(cell)) for cell in column] for column in cells[count:].T]
    numeric = [i for i, c in enumerate(below) if all(map(is_value, c)) and any(map(is_number, c))]
    words = {cell for row in rows[:count] for cell in row if is_word(cell)}
    is_over_numbers = all(any(row[i] in words for i in numeric) for row in rows[:count])
    if is_over_numbers and all(map(words.isdisjoint, below)):
        what = "it" if count == 1 else f"the first {count} rows"
        how = "" if table.from_text else f" with .iloc[{count}:]"
        cause = (
            f"it has words above numbers, so it seems to be a second header. Remove {what}{how}."
        )
        raise table.error(cause, row=0)


def refuse_other_tables(table: Table, edges: Edges, options: Options) -> None:
    """Refuse edges that were read from a header, or from a list of the nodes."""
    _refuse_misplaced_header(table, edges)
    if options.missing_ends == "names":
        return
    lone_rows = _lone_rows(edges)
    _refuse_headings(table, edges, lone_rows)
    # A section starts after an empty line or a comment, or with a header of its own.
    breaks = [bisect_left(table.frame.index, row) for row in table.breaks()]
    starts = sorted({0, *breaks, *lone_rows[:_SAMPLE], len(edges.rows)})
    for start, end in pairwise(starts):
        if 1 < end - start < len(edges.rows) and _lists_nodes(edges, start, end):
            cause = f"the rows from here seem to list nodes, and no edges. {_ONE_EACH}"
            raise table.error(cause, _ARE_NODES, row=table.frame.index[start])


def _lists_nodes(edges: Edges, start: int, end: int) -> bool:
    """Whether these rows name the other rows' nodes once each, beside values that are no nodes."""
    names, values = edges.rows[start:end], edges.columns[start:end]
    # Such a list has a row for most nodes, and each row adds at most one more label.
    if len(pd.unique(names)) < len(names) or 4 * len(names) < len(edges.labels):
        return False
    sources, targets = (np.delete(side, slice(start, end)) for side in (edges.rows, edges.columns))
    # In a list of members by club, each club's rows look like this, but no target is a member.
    covers_nodes = min(np.isin(sources, names).mean(), np.isin(targets, names).mean()) > 0.5
    return covers_nodes and not np.isin(values, np.r_[names, sources, targets]).any()


def _refuse_misplaced_header(table: Table, edges: Edges) -> None:
    """Refuse a header among the edges, and an edge that was taken for the header."""
    ends, labels = edges.end_names, edges.labels
    if usual_ends(ends, sure=True):
        source, target = (labels == name for name in ends)
        if source.any() and (repeats := source[edges.rows] & target[edges.columns]).any():
            row = table.frame.index[repeats.argmax()]
            raise table.error("it repeats the header. Remove it.", row=row)
    elif not table.from_text and isinstance(ends[0], str) and not usual_ends(ends):
        names = [parse_integer(str(name)) for name in ends] if labels.dtype.kind == "i" else ends
        if labels.isin([name for name in names if name is not None]).any():
            cause = f"its columns' names, {quote_some(ends)}, are nodes, so its first edge"
            raise table.error(f"{cause} {LOST_ROW}")


def _lone_rows(edges: Edges) -> np.ndarray:
    """The rows whose two ends are in no other row, as the words of a header are."""
    if edges.labels.dtype.kind != "O" or len(edges.rows) < 3:
        return np.arange(0)
    counts = np.zeros(len(edges.labels), np.int32)
    for side in (edges.rows, edges.columns):
        np.add.at(counts, side, np.int32(1))  # `bincount` would copy them as 64-bit integers
    is_lone = counts == 1
    rows = np.flatnonzero(is_lone[edges.rows])
    return rows[is_lone[edges.columns[rows]]]


def _refuse_headings(table: Table, edges: Edges, lone_rows: np.ndarray) -> None:
    """Refuse a lone row of words that reads as a header, or that stands among numbers."""
    pairs = np.column_stack([edges.rows[lone_rows], edges.columns[lone_rows]])
    is_among_numbers = len(pairs) and are_integers(edges.labels.delete(pairs.ravel())[:_SAMPLE])
    for row, pair in zip(lone_rows[:_SAMPLE], pairs, strict=False):
        cells = [str(label) for label in edges.labels[pair]]
        is_question = row < _MOST_HEADING_ROWS and all(map(_QUESTION.fullmatch, cells))
        is_header = is_question or is_edge_header([*map(str, table.frame.iloc[row])])
        if all(map(is_word, cells)) and (is_among_numbers or is_header):
            cause = (
                f"{quote_some(cells)} seem to head a second table. {_ONE_EACH} If they are a "
                "second header, remove them."
            )
            raise table.error(cause, _ARE_NODES, row=table.frame.index[row])
