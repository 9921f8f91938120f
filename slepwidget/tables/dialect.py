"""How a text table is written: its separator, and which of its lines are comments."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice, pairwise

from slepwidget.errors import Advice, ReadError
from slepwidget.tables.cells import is_number, is_value, tidy
from slepwidget.tables.names import twin_names, usual_ends
from slepwidget.tables.options import Options
from slepwidget.wording import quote

BLANKS = " "
SAMPLE_LINES = 60

_SEPARATORS = "\t;,|"
_PADDING = ' \t,;|"'
_LINE = re.compile(r"[^\n]+")
_QUOTED = re.compile(r'"[^"]*"')
_COMMA_DECIMAL = re.compile(r"(?<![^\s;|])[-+]?\d[\d.]*,\d+([eE][-+]?\d+)?(?![^\s;|])")


def split(line: str, sep: str) -> list[str]:
    """The cells of one line, without padding."""
    if '"' not in line:
        return [tidy(cell) for cell in (line.split() if sep == BLANKS else line.split(sep))]
    if sep == BLANKS:
        line = line.replace("\t", " ").strip()
    return [tidy(cell) for cell in next(csv.reader([line], delimiter=sep, skipinitialspace=True))]


def quote_tuples(text: str) -> str:
    """networkx writes a node such as (0, 1) without quotes, so its comma would split it."""
    starts_with_one = re.match(r'(?:\s*#.*)*\s*\([^()"\n]*,[^()"\n]*\)', text)
    return re.sub(r'\([^()"\n]*\)', r'"\g<0>"', text) if starts_with_one else text


def sample_lines(text: str) -> list[str]:
    """The first lines that are neither empty nor marked as comments."""

    def filled() -> Iterator[str]:
        return (match[0] for match in _LINE.finditer(text) if match[0].strip(_PADDING))

    unmarked = (line for line in filled() if not line.lstrip().startswith(("#", "%", "```")))
    return list(islice(unmarked, SAMPLE_LINES)) or list(islice(filled(), SAMPLE_LINES))


def find_separator(lines: list[str], is_header: Callable[[list[str]], bool]) -> str:
    """The header's separator, else the one that most lines have outside quotes and numbers."""
    for sep in _SEPARATORS + BLANKS:
        for line, below in pairwise(lines[:10]):
            if sep not in line or len(line) > 2000:
                continue
            cells = split(line, sep)
            fits = 1 < len(cells) == len(split(below, sep)) == len(split(lines[-1], sep))
            is_alone = not any(other in line for other in _SEPARATORS.replace(sep, ""))
            if fits and is_alone and is_header(cells):
                return sep
    bare = [_QUOTED.sub("q", line).strip(" ") for line in lines]
    bare = [
        _COMMA_DECIMAL.sub("0", line) if re.search(r"[;|\t]|\S +\S+ +\S", line.strip()) else line
        for line in bare
    ]
    counts = {sep: sum(sep in line for line in bare) for sep in _SEPARATORS}
    counts["\t"] = sum("\t" in line.rstrip() for line in bare)
    sep = max(counts, key=counts.__getitem__)
    only_blanks = sum(" " in line and sep not in line for line in bare)
    if not counts[sep] or (only_blanks > counts[sep] and sep not in bare[-1]):
        return BLANKS
    if sep == "\t":
        # Tabs that only pad another separator, or that alternate with spaces between numbers.
        for other in ";,":
            if all(re.search(f"{other} *\t|\t *{other}", line) for line in bare):
                return other
        if any(" " in line.strip() and _spaced_numbers(line) for line in bare):
            return BLANKS
    return sep


def _spaced_numbers(line: str) -> bool:
    cells = [cell.strip() for cell in line.split("\t")]
    return all(map(is_number, line.split())) and not all(map(is_value, cells))


def blank_comments(
    text: str,
    sep: str,
    options: Options,
    is_header: Callable[[list[str]], bool],
    error: Callable[..., ReadError],
) -> tuple[str, list[str]]:
    """Empty the comment lines and the rows with no content, keeping every line's number.

    Returns the text and the comments above the table. A header written as a comment stays.
    """
    rows = [split(line, sep) for line in sample_lines(text)]
    markers = [] if options.comment is False else ["#", "%", "```"]
    if isinstance(options.comment, str):
        markers = [options.comment]
    marker = "|".join(map(re.escape, markers)) or "(?!)"
    skippable = rf'[ \t]*+(?:{marker}).*|[ \t,;|"]*+(?![^\n])'
    hashtags = cache(lambda: _has_hashtags(text, sep))

    def is_data(line: str, number: Callable[[], int]) -> bool:
        if options.comment is not None or not _looks_like_a_row(line, sep, rows):
            return False
        if hashtags():
            return True
        raise error(
            f"{quote(line)} may be a comment, or a row whose first name starts with {line[0]}.",
            number(),
            Advice("to skip such lines", comment=line[0]),
            Advice("to read them", comment=False),
        )

    top = re.match(rf"(?:(?:{skippable})(?:\n|\Z))*+", text)
    start = top.end() if top else 0
    above, rest = text[:start].split("\n"), text[start:]
    marked = [i for i, line in enumerate(above) if line.strip(_PADDING)]
    kept, comments = [""] * len(above), []
    for i in marked:
        bare = re.sub(rf"^ *(?:{marker})+ *", "", above[i])
        cells = split(bare, sep)
        fits = i == marked[-1] and any(len(cells) == len(row) for row in rows)
        if fits and options.header is not False and (is_header(cells) or _heads(cells, rows)):
            kept[i] = bare
        elif is_data(above[i].strip(), partial(int, i + 1)):
            kept[i] = above[i]
        else:
            comments.append(above[i].strip())

    def blank(match: re.Match[str]) -> str:
        keep = is_data(match[0].strip(), lambda: text.count("\n", 0, start + match.start()) + 2)
        return match[0] if keep else "\n"

    # Most large files have no such line, and a plain search shows that quickly.
    openers = re.escape(_PADDING + "".join(marker[0] for marker in markers))
    if re.search(f"\n[{openers}]", rest):
        rest = re.sub(rf"\n(?:{skippable})", blank, rest)
    if sep == BLANKS and "#" in markers and "#" in rest:
        rest = re.sub(r'[ \t]# [^"\n]*(?![^\n])', "", rest)
    return "\n".join(kept) + rest, comments


def _heads(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether a comment such as STRING's `#node1 node2 coexpression` stands over numbers."""
    is_worded = bool(usual_ends(cells) or twin_names(cells)) and not any(map(is_value, cells))
    return is_worded and any(map(is_number, rows[0][2:]))


def _has_hashtags(text: str, sep: str) -> bool:
    """Whether a name in the second column starts with a comment's marker."""
    gap = r" \t" if sep == BLANKS else re.escape(sep)
    return bool(re.search(rf'(?m)^[^{gap}\n]+[{gap}] *"?[#%]\w', text))


def _looks_like_a_row(line: str, sep: str, rows: list[list[str]]) -> bool:
    """Whether a marked line has the shape of the data, as a row of hashtags has."""
    if not re.match(r"[#%]\w", line):
        return False
    cells = split(line, sep)
    body = rows[1:] or rows
    width = Counter(map(len, body)).most_common(1)[0][0]
    if len(cells) != width or not all(cells[:2]):
        return False
    columns = zip(*(row for row in body if len(row) == width), strict=True)
    return all(
        is_value(cell) or not all(map(is_number, column))
        for cell, column in zip(cells, columns, strict=True)
    )
