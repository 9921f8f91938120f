"""What a cell means: an identifier, a number, a date, a word, or a gap."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from slepwidget.errors import InputError
from slepwidget.tables.labels import label_index, text_labels, texts_with
from slepwidget.tables.numbering import joined_text
from slepwidget.wording import quote

# These are gaps where a number is expected. Among identifiers they may be names.
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "na", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "None"]
) | frozenset(".-–—")
LOGICAL = {"true": 1.0, "false": 0.0}
# The marks in a table of memberships, such as people by clubs. Elsewhere these may be names.
YES_OR_NO = {"x": 1.0, "✓": 1.0, "yes": 1.0, "no": 0.0}

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
# How numpy, MATLAB, pandas and R print a whole number that they hold as a float.
_WHOLE_FLOAT = re.compile(r"(0|-?[1-9][0-9]{0,14})\.0+|-?[0-9](\.[0-9]+)?[eE]\+0?[01][0-9]")
_EXPONENT = r"([eE][-+]?\d+)?"
# A number's pattern, by decimal mark. The other mark, a space or a ' may group thousands.
_NUMBERS = {
    ".": re.compile(rf"[-+]?((\d+|[1-9]\d{{0,2}}([, ']\d{{3}})+)(\.\d*)?|\.\d+){_EXPONENT}"),
    ",": re.compile(rf"[-+]?((\d+|[1-9]\d{{0,2}}([. ']\d{{3}})+)(,\d+)?|,\d+){_EXPONENT}"),
}
# Postcodes, and codes too long for a float, only look like numbers.
_CODE = re.compile(r"0\d+|\d{16,}")
_INFINITY = re.compile(r"[-+]?(?i:inf(inity)?)")
# A number as programs write it, which `float` reads as it stands.
_PLAIN_NUMBER = re.compile(r"-?[0-9]++(?:\.[0-9]++)?+(?:[eE][-+]?[0-9]++)?+")
_NUMBER = re.compile("|".join(n.pattern for n in (_PLAIN_NUMBER, *_NUMBERS.values(), _INFINITY)))
_INTEGER = re.compile(r"[-+]?\d+")
# A date's pattern, and each order that its parts may have. Any time of day follows the date.
_DATE_ORDERS = {
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)": [r"\1-\2-\3"],
    r"(\d\d?)\.(\d\d?)\.(\d{4})": [r"\3-\2-\1"],
    r"(\d\d?)[-/](\d\d?)[-/](\d{4})": [r"\3-\2-\1", r"\3-\1-\2"],
    r"(\d\d?)[- ]([A-Za-z]{3})[a-z]{0,6}\.?[- ](\d{4})": [r"\1 \2 \3"],
    r"([A-Za-z]{3})[a-z]{0,6}\.? (\d\d?),? (\d{4})": [r"\2 \1 \3"],
}
_TIME_OF_DAY = r"([ T][\d:.]+)?"
_SAMPLE = 200
_BLANKS = "".join(filter(str.isspace, map(chr, range(128))))


class CellError(InputError):
    """The cell at `position` is no number or, if `in_doubt`, fits both decimal marks."""

    def __init__(self, cause: str, position: int, in_doubt: bool = False) -> None:
        super().__init__(cause)
        self.position, self.in_doubt = position, in_doubt


def tidy(cell: str) -> str:
    """A cell without its padding, and with accents in their composed form."""
    cell = cell.strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.strip("\ufeff\u200b"))


def tidy_labels(labels: pd.Index) -> pd.Index:
    """`tidy` for the labels that are text. Usually none changes, and they are never unpacked."""
    texts = text_labels(labels)
    doubtful = texts_with(texts, _BLANKS) if joined_text(texts).isascii() else texts.tolist()
    if all(text == tidy(text) for text in doubtful):
        return labels
    return label_index(tidy(each) if isinstance(each, str) else each for each in labels.tolist())


def parse_integer(cell: str) -> int | None:
    """The integer that an identifier stands for, or None for a name such as 007 or 1.5."""
    if _PLAIN_INTEGER.fullmatch(cell):
        return int(cell)
    if _WHOLE_FLOAT.fullmatch(cell) and (value := Decimal(cell)) == int(value):
        return int(value) if abs(value) < 1e15 else None
    return None


def are_integers(labels: pd.Index) -> bool:
    return len(labels) > 0 and all(parse_integer(str(label)) is not None for label in labels)


def parse_labels(cells: Iterable[str]) -> pd.Index:
    """Integers if all are integers, and otherwise the text as written."""
    names = tidy_labels(label_index(cells))
    if len(names) and parse_integer(names[0]) is None:
        return names
    numbers = [*map(parse_integer, names.tolist())]
    return names if None in numbers else pd.Index(numbers, dtype=np.int64)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with a decimal point or a decimal comma."""
    return _NUMBER.fullmatch(_normalized_number(cell)) is not None


def is_value(cell: str) -> bool:
    """Whether a cell could stand in a matrix: a number, a logical value, or a gap."""
    return cell in MISSING or is_number(cell) or cell.lower() in LOGICAL


def is_word(cell: str) -> bool:
    return not is_value(cell)


def is_yes_or_no(cell: str) -> bool:
    return cell.lower() in YES_OR_NO


def share_of(column: pd.Series, test: Callable[[str], bool]) -> float:
    """The share of a column's first filled cells whose text passes `test`."""
    first = column.array[:_SAMPLE].dropna()
    cells = first if len(first) else column.array.dropna()[:_SAMPLE]
    counts = Counter(map(tidy, map(str, np.asarray(cells, object))))
    filled = {text: times for text, times in counts.items() if text not in MISSING}
    return sum(times for text, times in filled.items() if test(text)) / max(sum(filled.values()), 1)


def holds_words(column: pd.Series) -> bool:
    """Whether most of a column is text that is no number. One stray word does not count."""
    is_text = column.dtype.kind not in "biuf" and share_of(column, is_yes_or_no) < 1
    return is_text and share_of(column, is_word) >= 0.5


def is_fraction(cell: str) -> bool:
    return is_number(cell) and not _INTEGER.fullmatch(cell) and parse_integer(cell) is None


def holds_fractions(column: pd.Series) -> bool:
    """Whether any number is not whole. In a text column 30% must be so, as a name may be 1.5."""
    if column.dtype.kind == "f":
        values = column.to_numpy(float, na_value=0.0)
        return bool((np.isinf(values) | (values != np.rint(values))).any())
    return column.dtype.kind == "O" and share_of(column, is_fraction) > 0.3


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that are proved by some cell: 1,5 proves the comma, and 1,500 nothing."""
    marks = set()
    for cell in map(_normalized_number, cells):
        fitting = [mark for mark, number in _NUMBERS.items() if number.fullmatch(cell)]
        if len(fitting) == 1:
            marks.add(fitting[0])
    return marks


def parse_numbers(
    cells: pd.Series | np.ndarray, decimal: str | None = None, doubtful_marks: str = ","
) -> np.ndarray:
    """Cells as floats, with NaN for gaps.

    `doubtful_marks` may be decimal or thousands marks. A number with one is an error, unless
    `decimal` is given or some cell proves the decimal mark.
    """
    codes, distinct = pd.factorize(np.asarray(cells, dtype=object))
    is_plain = np.array([type(c) is str and _PLAIN_NUMBER.fullmatch(c) for c in distinct], bool)
    plain, others = distinct[is_plain].tolist(), distinct[~is_plain]
    marks = {decimal} if decimal else decimal_marks(c for c in others if isinstance(c, str))
    if not decimal and any("." in cell and decimal_marks([cell]) for cell in plain):
        marks.add(".")
    mark = "," if marks == {","} else "."
    # The last slot serves the code -1, which pandas gives to a missing value.
    values = np.full(len(distinct) + 1, np.nan)
    if mark == "." and (marks or "." not in doubtful_marks):
        values[:-1][is_plain] = [*map(float, plain)]
    # The others, and all of them where a point may group thousands, are read one by one.
    left = np.flatnonzero(np.isnan(values[:-1])).tolist()
    texts = [_normalized_number(cell) if isinstance(cell, str) else "" for cell in distinct[left]]
    are_yes_or_no = not plain and {text.lower() for text in texts} <= {*YES_OR_NO, ""}
    words = YES_OR_NO if are_yes_or_no else LOGICAL

    def fault(at: int, cause: str, in_doubt: bool = False) -> CellError:
        return CellError(f"{quote(distinct[at])} {cause}", int(np.argmax(codes == at)), in_doubt)

    for at, cell, text in zip(left, distinct[left], texts, strict=True):
        if isinstance(cell, Real | Decimal | np.bool_):
            values[at] = float(cell)
        elif isinstance(cell, str) and text in MISSING:
            continue
        elif _NUMBERS[mark].fullmatch(text):
            if not marks and any(sign in text for sign in doubtful_marks):
                raise fault(at, "may have a decimal mark or a thousands mark.", in_doubt=True)
            values[at] = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        elif _INFINITY.fullmatch(text):
            values[at] = float(text)
        elif text.lower() in words:
            values[at] = words[text.lower()]
        elif is_number(text):
            raise fault(at, f"is not a number with the decimal mark {mark!r}. Use one mark.")
        else:
            raise fault(at, "is not a number. Correct it, or leave the cell empty.")
    return values[codes]


def typed(cells: pd.Series, decimal: str | None = None, doubtful_marks: str = ",") -> pd.Series:
    """A column of text as numbers, dates or logical values if it is all of one kind."""
    codes, distinct = cells.array.factorize(use_na_sentinel=False)
    texts = [tidy(cell) if isinstance(cell, str) else "" for cell in np.asarray(distinct, object)]
    values = _typed_texts(texts, decimal, doubtful_marks)
    return pd.Series(values.take(codes), cells.index, name=cells.name, dtype=values.dtype)


def _typed_texts(
    texts: list[str], decimal: str | None, doubtful_marks: str
) -> np.ndarray | ExtensionArray:
    present = [text for text in texts if text not in MISSING]
    lower = {*map(str.lower, present)}
    if present and lower <= LOGICAL.keys():
        flags = pd.array([LOGICAL.get(text.lower()) for text in texts], "boolean")
        return flags if len(present) < len(texts) else flags.to_numpy(bool)
    if present and lower.isdisjoint(YES_OR_NO) and not any(map(_CODE.fullmatch, present)):
        with suppress(CellError):
            values = parse_numbers(np.array(texts, object), decimal, doubtful_marks)
            whole = not np.isnan(values).any() and all(map(_PLAIN_INTEGER.fullmatch, present))
            return values.astype(np.int64) if whole else values
    column = pd.Series(texts)
    # 01/02/2024 fits two orders, so such a column stays text.
    if present and len(readings := date_readings([*dict.fromkeys(present)])) == 1:
        return column.map(readings[0]).array
    return column.where(column != "").array


def is_date(cell: str) -> bool:
    return any(re.fullmatch(pattern + _TIME_OF_DAY, cell) for pattern in _DATE_ORDERS)


def date_readings(texts: list[str]) -> list[pd.Series]:
    """The dates by their distinct texts, for each order of day and month that fits them all."""
    readings = []
    for pattern, orders in _DATE_ORDERS.items():
        if all(re.fullmatch(pattern + _TIME_OF_DAY, text) for text in texts):
            for order in orders:
                ordered = pd.Series(texts, texts).str.replace(pattern, order, n=1, regex=True)
                form = "mixed" if " " in order else "ISO8601"
                readings.append(pd.to_datetime(ordered, format=form, errors="coerce"))
    return [dates for dates in readings if not dates.hasnans]


def _normalized_number(cell: str) -> str:
    """A number without significance stars, and in ASCII: digits, spaces and the minus sign."""
    cell = cell.strip()
    cell = cell.rstrip("*† ") or cell
    if cell.isascii():
        return cell
    return re.sub(
        "[\uff0b-\uff19\u00a0\u202f\u2009]",
        lambda match: unicodedata.normalize("NFKC", match[0]),
        cell.replace("−", "-").replace("’", "'"),
    )
