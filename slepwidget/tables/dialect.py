"""The separator of a text table, and how a line is split at it."""

import csv
import re
from collections.abc import Callable
from itertools import islice, pairwise, tee

from slepwidget.tables.cells import is_number, is_value, tidy

# As a separator, this stands for any run of spaces and tabs.
BLANKS = " "
COMMENT_MARKERS = ("#", "%", "```")
# A line of only these characters is an empty row.
PADDING = ' \t,;|"'
SAMPLE_LINES = 60

# Whether a row's names alone prove it a header. Edge lists and node tables each have such a test.
HeaderTest = Callable[[list[str]], bool]

_SEPARATORS = "\t;,|"
_LONGEST_HEADER = 2000
_COMMA_DECIMAL = re.compile(r"(?<![^\s;|])[-+]?\d[\d.]*,\d+([eE][-+]?\d+)?(?![^\s;|])")


def split(line: str, sep: str) -> list[str]:
    """The cells of one line, without padding."""
    if '"' not in line:
        return [tidy(cell) for cell in (line.split() if sep == BLANKS else line.split(sep))]
    if sep == BLANKS:
        line = line.replace("\t", " ").strip()
    return [tidy(cell) for cell in next(csv.reader([line], delimiter=sep, skipinitialspace=True))]


def quote_tuples(text: str) -> str:
    """Quote nodes such as (0, 1), which networkx writes bare, so that the comma splits nothing."""
    starts_with_tuple = re.match(r'(?:\s*#.*)*\s*\([^()"\n]*,[^()"\n]*\)', text)
    return re.sub(r'\([^()"\n]*\)', r'"\g<0>"', text) if starts_with_tuple else text


def sample_lines(text: str) -> list[str]:
    """The first lines that are not empty. Comments count only if there is nothing else."""
    filled, all_filled = tee(m[0] for m in re.finditer(".+", text) if m[0].strip(PADDING))
    unmarked = (line for line in filled if not line.lstrip().startswith(COMMENT_MARKERS))
    return list(islice(unmarked, SAMPLE_LINES)) or list(islice(all_filled, SAMPLE_LINES))


def find_separator(lines: list[str], is_header: HeaderTest) -> str:
    """The header's separator, or else the one that most lines have."""
    return _separator_of_header(lines, is_header) or _commonest_separator(lines)


def _separator_of_header(lines: list[str], is_header: HeaderTest) -> str | None:
    """The separator of a header that has no other, and as many cells as the next and last lines."""
    for sep in _SEPARATORS + BLANKS:
        for line, below in pairwise(lines[:10]):
            if sep in line and len(line) <= _LONGEST_HEADER and {*line} & {*_SEPARATORS} <= {sep}:
                cells = split(line, sep)
                fits = 1 < len(cells) == len(split(below, sep)) == len(split(lines[-1], sep))
                if fits and is_header(cells):
                    return sep
    return None


def _commonest_separator(lines: list[str]) -> str:
    lines = list(map(_mask_cells, lines))
    counts = {sep: sum(sep in line for line in lines) for sep in _SEPARATORS}
    counts["\t"] = sum("\t" in line.rstrip() for line in lines)
    sep = max(counts, key=counts.__getitem__)
    n_only_blanks = sum(" " in line and sep not in line for line in lines)
    is_only_in_title = n_only_blanks > counts[sep] and sep not in lines[-1]
    if not counts[sep] or is_only_in_title:
        return BLANKS
    if sep == "\t":
        for other in ";,":  # the tabs may only pad another separator
            if all(re.search(f"{other} *\t|\t *{other}", line) for line in lines):
                return other
        if any(map(_has_spaces_between_numbers, lines)):
            return BLANKS
    return sep


def _mask_cells(line: str) -> str:
    """Replace quoted names and numbers such as 1,5, whose characters are no separators."""
    line = re.sub(r'"[^"]*"', "q", line).strip(" ")
    has_other_separator = re.search(r"[;|\t]|\S +\S+ +\S", line.strip())
    return _COMMA_DECIMAL.sub("0", line) if has_other_separator else line


def _has_spaces_between_numbers(line: str) -> bool:
    """Whether a line is all numbers, but only if spaces split it as well as tabs."""
    return all(map(is_number, line.split())) and not all(map(is_value, map(tidy, line.split("\t"))))
