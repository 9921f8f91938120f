"""What a cell of text means: an identifier, a number, or nothing."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.errors import ReadError
from slepwidget.io.source import quoted

# Where a number is expected. An identifier spelled like one of these is still a name.
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "na", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "None"]
) | frozenset(".-–—")
LOGICAL = {"true": 1.0, "false": 0.0}

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
# How numpy, MATLAB, pandas and R print a whole number that they hold as a float.
_WHOLE_FLOAT = re.compile(r"(0|-?[1-9][0-9]{0,14})\.0+|-?[0-9](\.[0-9]+)?[eE]\+0?[01][0-9]")
_EXPONENT = r"([eE][-+]?\d+)?"
_STYLES = {
    ".": re.compile(rf"[-+]?((\d+|[1-9]\d{{0,2}}([, ']\d{{3}})+)(\.\d*)?|\.\d+){_EXPONENT}"),
    ",": re.compile(rf"[-+]?((\d+|[1-9]\d{{0,2}}([. ']\d{{3}})+)(,\d+)?|,\d+){_EXPONENT}"),
}
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)


def tidy(cell: str) -> str:
    """A cell without its padding, and with accents in their composed form."""
    cell = cell.strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.strip("\ufeff\u200b"))


def whole_number(cell: str) -> int | None:
    """The integer that an identifier stands for, or None for a name such as 007 or 1.5."""
    if _PLAIN_INTEGER.fullmatch(cell):
        return int(cell)
    if (
        _WHOLE_FLOAT.fullmatch(cell)
        and (value := Decimal(cell)) == int(value)
        and abs(value) < 1e15
    ):
        return int(value)
    return None


def identifiers(cells: Iterable[str]) -> pd.Index:
    """Integers if all are integers, and otherwise the text as written."""
    names = [tidy(cell) for cell in cells]
    numbers = []
    for name in names:
        if (number := whole_number(name)) is None:
            return pd.Index(names)
        numbers.append(number)
    return pd.Index(numbers, dtype=np.int64)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with a decimal point or a decimal comma."""
    cell = _plain(cell)
    return any(style.fullmatch(cell) for style in (*_STYLES.values(), _INFINITY))


def is_value(cell: str) -> bool:
    """Whether a cell could stand in a matrix: a number, a logical value, or a gap."""
    return cell in MISSING or is_number(cell) or cell.lower() in LOGICAL


def is_word(cell: str) -> bool:
    return not is_value(cell)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that are proved by some cell: 1,5 proves the comma, and 1,500 nothing."""
    marks = set()
    for cell in map(_plain, cells):
        fitting = [mark for mark, style in _STYLES.items() if style.fullmatch(cell)]
        if len(fitting) == 1:
            marks.add(fitting[0])
    return marks


def parse_numbers(
    cells: pd.Series | NDArray[np.object_],
    decimal: str | None,
    error: Callable[[int, str], ReadError],
    doubt_points: bool = False,
) -> NDArray[np.float64]:
    """Cells as floats, with NaN for gaps. `error` makes the error for a position and a message."""
    codes, distinct = pd.factorize(np.asarray(cells, dtype=object))
    texts = [_plain(cell) if isinstance(cell, str) else "" for cell in distinct]
    marks = {decimal} if decimal else decimal_marks(texts)
    mark = "," if marks == {","} else "."

    def fault(position: int, message: str) -> ReadError:
        first = int(np.argmax(codes == position))
        return error(first, f"{quoted(str(distinct[position]).strip())} {message}")

    # The last slot serves the code -1, which pandas gives to a missing value.
    values = np.full(len(texts) + 1, np.nan)
    for position, (cell, text) in enumerate(zip(distinct, texts, strict=True)):
        if isinstance(cell, int | float | np.number | np.bool_):
            values[position] = cell
        elif isinstance(cell, str) and text in MISSING:
            continue
        elif _STYLES[mark].fullmatch(text):
            if not marks and ("," in text or (doubt_points and "." in text)):
                advice = 'Pass decimal="," or decimal=".".'
                raise fault(position, f"may have a decimal mark or a thousands mark. {advice}")
            values[position] = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        elif _INFINITY.fullmatch(text):
            values[position] = float(text)
        elif text.lower() in LOGICAL:
            values[position] = LOGICAL[text.lower()]
        elif is_number(text):
            raise fault(position, f'is not a number with decimal="{mark}". Use one decimal mark.')
        else:
            raise fault(position, "is not a number. Correct it, or leave it empty for no edge.")
    return values[codes]


def attribute(
    cells: pd.Series, decimal: str | None = None, doubt_points: bool = False
) -> pd.Series:
    """A column of text as numbers or logical values if it is all of one kind, else as text."""
    texts = cells.map(lambda cell: tidy(cell) if isinstance(cell, str) else "")
    present = [text for text in texts.unique() if text not in MISSING]
    if present and all(text.lower() in LOGICAL for text in present):
        flags = texts.str.lower().map({"true": True, "false": False})
        return flags.astype("boolean" if flags.isna().any() else bool)
    # Postcodes, and codes too long for a float, only look like numbers.
    coded = any(re.fullmatch(r"0\d+|\d{16,}", text) for text in present)
    if present and not coded:
        try:
            values = parse_numbers(
                texts, decimal, lambda _, message: ReadError(message), doubt_points
            )
        except ReadError:
            pass
        else:
            whole = not np.isnan(values).any() and all(map(_PLAIN_INTEGER.fullmatch, present))
            return pd.Series(values.astype(np.int64) if whole else values, index=cells.index)
    return texts.where(texts != "")


def _plain(cell: str) -> str:
    """Full-width digits, no-break spaces and the typeset minus as their ASCII forms."""
    if cell.isascii():
        return cell.strip()
    return re.sub(
        "[\uff0b-\uff19\u00a0\u202f\u2009]",
        lambda match: unicodedata.normalize("NFKC", match[0]),
        cell.strip().replace("−", "-").replace("’", "'"),
    )
