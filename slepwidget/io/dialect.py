"""How a text table is written: its separator, and which of its lines are comments."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from slepwidget.errors import ReadError
from slepwidget.io.cells import is_number, is_value, tidy
from slepwidget.io.options import Options
from slepwidget.io.source import quoted

BLANKS = " "
SAMPLE_LINES = 60

_SEPARATORS = "\t;,|"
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


def sample_lines(text: str) -> list[str]:
    """The first lines that are neither empty nor marked as comments."""

    def filled() -> Iterator[str]:
        return (match[0] for match in _LINE.finditer(text) if match[0].strip(' \t,;|"'))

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
    error: Callable[[str, int], ReadError],
) -> tuple[str, list[str]]:
    """Empty the comment lines and the rows with no content, keeping every line's number.

    Returns the text and the comments above the table. A header written as a comment stays.
    """
    rows = [split(line, sep) for line in sample_lines(text)]
    marker = "(?!)" if options.comment is False else "[#%]|```"
    if isinstance(options.comment, str):
        marker = re.escape(options.comment)
    text = f"\n{text}\n"
    top = re.match(rf'(?:\n[ \t]*+(?:(?:{marker}).*|[ \t,;|"]*+(?=\n)))*+', text)
    preamble = top[0].rstrip(' \t\n,;|"').split("\n") if top else [""]
    comments = [line.strip() for line in preamble if line.strip(' \t,;|"')]
    if comments and options.header is not False:
        line = re.sub(rf"^ *(?:{marker})+ *", "", preamble[-1])
        cells = split(line, sep)
        if any(len(cells) == len(row) for row in rows) and is_header(cells):
            start = len("\n".join(preamble[:-1])) + 1
            text = text[:start] + line + text[start + len(preamble[-1]) :]
            comments.pop()

    hashtags: list[bool] = []

    def replace(match: re.Match[str]) -> str:
        line = match[0].strip()
        if options.comment is not None or not _looks_like_a_row(line, sep, rows):
            return "\n"
        if not hashtags:
            gap = r" \t" if sep == BLANKS else re.escape(sep)
            hashtags.append(bool(re.search(rf'\n[^{gap}\n]+[{gap}] *"?[#%]\w', text)))
        if hashtags[0]:
            return match[0]
        raise error(
            f"{quoted(line)} may be a comment, or a row whose first name starts with "
            f'"{line[0]}". Pass comment="{line[0]}" to skip such lines, or comment=False.',
            text.count("\n", 0, match.start() + 1),
        )

    cleaned = re.sub(
        rf'\n(?=[ \t,;|"]|{marker})(?:[ \t]*+(?:{marker}).*|[ \t,;|"]++(?=\n))', replace, text
    )
    if sep == BLANKS and options.comment is not False and "# " in cleaned:
        cleaned = re.sub(r'[ \t]# [^"\n]*(?=\n)', "", cleaned)
    return cleaned[1:-1], comments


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
