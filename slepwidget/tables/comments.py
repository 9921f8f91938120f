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
from slepwidget.wording import quote


def blank_comments(
    text: str, sep: str, options: Options, is_header: HeaderTest, error: Callable[..., ReadError]
) -> tuple[str, list[str]]:
    """Make comment lines and rows with no content empty, so that line numbers stay the same.

    Returns the text and the comments above the table. A header written as a comment stays.
    """
    rows = [split(line, sep) for line in sample_lines(text)]
    markers = (options.comment,) if isinstance(options.comment, str) else COMMENT_MARKERS
    marker = "(?!)" if options.comment is False else "|".join(map(re.escape, markers))
    comment_or_empty = rf"[ \t]*+(?:{marker}).*|[{PADDING}]*+(?![^\n])"
    # Patterns that start with a line feed are far quicker to search for than those with ^.
    text = "\n" + text
    above_table = re.match(rf"(?:\n(?:{comment_or_empty}))*+", text)
    last_above = above_table[0].rstrip(PADDING + "\n").rfind("\n") if above_table else -1
    has_hashtags = cache(lambda: _has_hashtags(text, sep))
    comments = []

    def replacement(match: re.Match[str]) -> str:
        line = match[0].strip()
        if match.start() == last_above and options.header is not False:
            unmarked = re.sub(rf"^ *(?:{marker})+ *", "", match[0][1:])
            if _is_commented_header(split(unmarked, sep), rows, is_header):
                return "\n" + unmarked
        if options.comment is None and _looks_like_a_row(line, sep, rows):
            if has_hashtags():
                return match[0]
            raise error(
                f"{quote(line)} may be a comment, or a row whose first name starts with {line[0]}.",
                text.count("\n", 0, match.end()),
                Advice("to skip such lines", comment=line[0]),
                Advice("to read them", comment=False),
            )
        if match.start() <= last_above and line.strip(PADDING):
            comments.append(line)
        return "\n"

    # For speed, a lookahead at the first character rules out most lines.
    first_characters = re.escape(PADDING + "".join(marker[0] for marker in markers))
    text = re.sub(rf"\n(?=[{first_characters}])(?:{comment_or_empty})", replacement, text)
    if sep == BLANKS and options.comment in (None, "#") and "#" in text:
        text = re.sub(r'[ \t]# [^"\n]*(?![^\n])', "", text)  # comments at the ends of lines
    return text[1:], comments


def _is_commented_header(cells: list[str], rows: list[list[str]], is_header: HeaderTest) -> bool:
    """Whether the words of a comment, such as `#node1 node2 coexpression`, are the header."""
    if not any(len(cells) == len(row) for row in rows):
        return False
    has_end_names = bool(usual_ends(cells) or paired_names(cells)) and not any(map(is_value, cells))
    return is_header(cells) or (has_end_names and any(map(is_number, rows[0][2:])))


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
