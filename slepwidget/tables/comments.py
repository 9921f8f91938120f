"""Which lines of a text table are comments. A header or a row of hashtags can look like one."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from slepwidget.errors import Advice, ReadError
from slepwidget.tables.cells import is_number, is_value
from slepwidget.tables.dialect import (
    BLANKS,
    COMMENT_MARKERS,
    PADDING,
    HeaderTest,
    sample_lines,
    split,
)
from slepwidget.tables.names import paired_names, usual_ends
from slepwidget.tables.options import Options
from slepwidget.tables.scan import end_of_lines_starting
from slepwidget.wording import quote


def blank_comments(
    text: str, sep: str, options: Options, is_header: HeaderTest, error: Callable[..., ReadError]
) -> tuple[str, list[str], bool, int]:
    """Make comment lines and rows with no content empty, so that line numbers stay the same.

    Returns the text; the comments; whether the header was written as one, in which case it stays;
    and an offset after which no line is empty.
    """
    lines = sample_lines(text)
    rows = [split(line, sep) for line in lines]
    markers = (options.comment,) if isinstance(options.comment, str) else COMMENT_MARKERS
    marker = "(?!)" if options.comment is False else "|".join(map(re.escape, markers))
    comment_or_empty = rf"[ \t]*+(?:{marker}).*|[{PADDING}]*+(?![^\n])"
    first_characters = PADDING + "".join(marker[0] for marker in markers)
    # Patterns that start with a line feed are far quicker to search for than those with ^.
    top = "\n" + text[: end_of_lines_starting(text, first_characters + "\n")]
    above_table = re.match(rf"(?:\n(?:{comment_or_empty}))*+", top)
    last_above = above_table[0].rstrip(PADDING + "\n").rfind("\n") if above_table else -1
    has_hashtags = cache(lambda: _has_hashtags(text, sep))
    comments, has_marked_header = [], False

    def replacement(match: re.Match[str]) -> str:
        nonlocal has_marked_header
        line = match[0].strip()
        if match.start() == last_above and options.header is not False and line.strip(PADDING):
            # A marker alone in its cell, as in `#,Name`, is the heading of the row numbers.
            is_heading = (
                sep != BLANKS
                and split(line, sep)[0] in markers
                and len(split(line, sep)) == len(rows[-1])
            )
            unmarked = (
                match[0][1:] if is_heading else re.sub(rf"^\s*(?:{marker})+\s*", "", match[0])
            )
            if _is_commented_header(unmarked, sep, lines, options, is_header):
                has_marked_header = True
                return "\n" + unmarked
        if options.comment is None and _looks_like_a_row(line, sep, rows):
            if has_hashtags():
                return match[0]
            raise error(
                f"{quote(line)} may be a comment, or a row whose first name starts with {line[0]}.",
                top.count("\n", 0, match.end()),
                Advice("to skip such lines", comment=line[0]),
                Advice("to read them", comment=False),
            )
        if line.strip(PADDING):
            comments.append(line)
        return "\n"

    # For speed, a lookahead at the first character rules out most lines.
    pattern = rf"\n(?=[{re.escape(first_characters)}])(?:{comment_or_empty})"
    if (blanked := re.sub(pattern, replacement, top)) != top:
        text = text.replace(top[1:], blanked[1:], 1)
    if sep == BLANKS and options.comment in (None, "#") and "#" in text:
        text = re.sub(r'[ \t]# [^"\n]*(?![^\n])', "", text)  # comments at the ends of lines
    return text, comments, has_marked_header, len(top)


def _is_commented_header(
    line: str, sep: str, below: list[str], options: Options, is_header: HeaderTest
) -> bool:
    """Whether the words of a comment, such as `#node1 node2 coexpression`, are the header."""
    cells, first = split(line, sep), split(below[0], sep)
    if len(cells) < 2 or not any(len(cells) == len(split(row, sep)) for row in below):
        return False
    named = {n for n in (options.source, options.target, options.key) if isinstance(n, str)}
    if is_header(cells) or (named and named <= {*cells} and not named <= {*first}):
        return True
    if any(map(is_value, cells)) or is_header(first):
        return False
    if cells[0] in COMMENT_MARKERS or usual_ends(cells) or paired_names(cells):
        return cells[0] in COMMENT_MARKERS or any(map(is_number, first))
    # A sentence has blanks between its words, and after its commas.
    is_spaced_alike = sep != BLANKS and (f"{sep} " in line) == (f"{sep} " in below[0])
    return (
        is_spaced_alike
        and any(map(is_number, first))
        and not _looks_like_a_row(f"#{line}", sep, [split(row, sep) for row in below])
    )


def _has_hashtags(text: str, sep: str) -> bool:
    """Whether a name in the second column starts with a comment's marker."""
    gap = r" \t" if sep == BLANKS else re.escape(sep)
    return bool(re.search(rf'(?m)^[^{gap}\n]+[{gap}] *"?[#%]\w', text))


def _looks_like_a_row(line: str, sep: str, rows: list[list[str]]) -> bool:
    """Whether a line such as `#ai,#ml,2` has the rows' width and numeric columns."""
    if not re.match(r"[#%]\w", line):
        return False
    cells, body = split(line, sep), rows[1:] or rows
    width = Counter(map(len, body)).most_common(1)[0][0]
    if len(cells) != width or not all(cells[:2]):
        return False
    columns = zip(cells, *(row for row in body if len(row) == width), strict=True)
    return all(is_value(cell) for cell, *column in columns if all(map(is_number, column)))
