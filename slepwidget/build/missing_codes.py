"""Numbers such as 99 or −9 that stand for a missing answer: finding them and blanking them.

A long code, such as 99 or −999, lies far from a column's other values. A short code has one digit,
and is told from an answer by the unused values between it and the rating scale.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import TypeAlias

import numpy as np
import pandas as pd

from slepwidget.checks import column_named
from slepwidget.errors import Advice, InputError
from slepwidget.wording import quote, quote_some

Codes: TypeAlias = float | Iterable[float]
# The codes of the whole table, or those of each column.
Missing: TypeAlias = Codes | Mapping[Hashable, Codes] | None

# 66, 77, 88, 99, 777, 9999 and so on, and the series 95 to 98 and 995 to 998.
_LONG_CODE = re.compile(r"([6-9])\1+|9+[5-8]")
# Rating scales lie between −10 and 10.
_SCALE_END = 10
# In a column that goes beyond any rating scale, a code is over this many times the largest value.
_LEAST_CODE_RATIO = 4
# Unused values before a short code count as a gap if −log P(unused by chance) is at least this.
# One column needs more than the whole table, because among many columns some have a gap by chance.
_TABLE_EVIDENCE = 8
_COLUMN_EVIDENCE = 24
# Columns of counts or pixels are mostly zeros, and a stray large value can look like a code. If a
# table has several such columns, a few suspect cells in one of them are taken as real values.
_FEWEST_COUNT_COLUMNS = 3
_FEWEST_CODES_AMONG_COUNTS = 5


def blank_codes(values: np.ndarray, columns: pd.Index, missing: Missing) -> np.ndarray:
    """`values` with NaN for the codes in `missing`. Any other likely code raises an error.

    An empty list turns that check off, and a dict turns it off for the columns that it names.
    """
    named: dict[Hashable, list[float]] = {}
    if isinstance(missing, Mapping):
        for name, codes in missing.items():
            named[column_named(name, columns, "missing")] = _as_list(codes)
    elif missing is not None:
        if not (codes := _as_list(missing)):
            return values
        named = dict.fromkeys(columns[np.any(np.isin(values, codes), axis=0)], codes)
    blanked = values.copy() if named else values
    for name, column in zip(columns, blanked.T, strict=True):
        if name in named:
            column[np.isin(column, named[name])] = np.nan
    is_code = _likely_codes(blanked)
    if isinstance(missing, Mapping):
        is_code[:, [name in named for name in columns]] = False
    if is_code.any():
        raise _likely_codes_error(blanked, columns, is_code, named)
    return blanked


def _as_list(codes: object) -> list[float]:
    listed = list(codes) if isinstance(codes, Iterable) else [codes]
    if not all(isinstance(code, Real) and not isinstance(code, bool) for code in listed):
        raise InputError(
            "missing= takes a number, a list of numbers, or a dict of them by column, not "
            f"{quote(codes)}.",
            Advice("if there are no codes", missing=[]),
        )
    return np.array(listed).tolist()


def _likely_codes_error(
    values: np.ndarray, columns: pd.Index, is_code: np.ndarray, named: dict[Hashable, list[float]]
) -> InputError:
    """The error about the cells in `is_code`. Its advice includes the codes already `named`."""
    by_column = {}
    for name, column, mask in zip(columns, values.T, is_code.T, strict=True):
        if name in named or mask.any():
            by_column[name] = sorted({*named.get(name, []), *map(int, column[mask])})
    everywhere = sorted(set().union(*by_column.values()))
    advice = [Advice("if every such cell is a missing answer", missing=everywhere)]
    # An age of 99 or a rating of 9 in another column may well be real.
    if np.isin(values[~is_code], everywhere).any():
        advice.insert(0, Advice("if they are codes in these columns only", missing=by_column))
    only_named = {name: named.get(name, []) for name in by_column} if named else []
    return InputError(
        f"The table has {quote_some(map(int, np.unique(values[is_code])), 10)} far outside the "
        f"other values of {quote_some(columns[np.any(is_code, axis=0)])}. Such a number often "
        "stands for a missing answer.",
        *advice,
        Advice("if they are real values", missing=only_named),
    )


def _likely_codes(values: np.ndarray) -> np.ndarray:
    """A mask of the cells that probably hold a code."""
    is_code = np.zeros(values.shape, dtype=bool)
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    suspects = [at for at in range(len(lows)) if _could_end_in_code(lows[at], highs[at])]
    if not suspects:
        return is_code
    for at in suspects:
        is_code[:, at] = np.isin(values[:, at], _long_codes(values[:, at]))

    rest = np.where(is_code, np.nan, values)
    is_whole, sizes = ~(rest % 1 > 0).any(axis=0), np.fmax.reduce(np.abs(rest))
    is_rating = is_whole & (sizes <= _SCALE_END)
    # With few rows, a gap may show only when all the ratings are counted together.
    table_codes = _short_codes(rest[:, is_rating], _TABLE_EVIDENCE)
    for at in suspects:
        if is_rating[at]:
            column_codes = _short_codes(rest[:, at], _COLUMN_EVIDENCE)
            is_code[:, at] |= np.isin(rest[:, at], table_codes + column_codes)

    is_count = is_whole & (lows == 0) & ((values == 0).mean(axis=0) > 0.5)
    if (is_count & (sizes > _SCALE_END)).sum() >= _FEWEST_COUNT_COLUMNS:
        is_code[:, is_count & (is_code.sum(axis=0) < _FEWEST_CODES_AMONG_COUNTS)] = False

    # A code that is clear in one column counts in any other whose ratings stop short of it.
    if is_code.any():
        is_code |= _beyond_ratings(values, np.unique(values[is_code]))
    return is_code


def _beyond_ratings(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A mask of the cells that hold one of the `codes`, over 1 beyond their column's ratings."""
    matches = np.isin(values, codes)
    others = np.where(matches, np.nan, values)
    lows, highs = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
    is_rating = np.maximum(-lows, highs) <= _SCALE_END
    return matches & is_rating & ((values < lows - 1) | (values > highs + 1))


def _could_end_in_code(low: float, high: float) -> bool:
    """A quick test of a column's extremes, which spares most columns a closer look."""
    return high in (7, 8, 9) or low in range(-9, 0) or _is_long_code(low) or _is_long_code(high)


def _is_long_code(value: float) -> bool:
    return float(value).is_integer() and bool(_LONG_CODE.fullmatch(str(abs(int(value)))))


def _long_codes(column: np.ndarray) -> list[float]:
    """Codes of two or more digits that lie far beyond all the column's other values."""
    distinct = np.unique(column[~np.isnan(column)])
    low = next((value for value in distinct if not _is_long_code(value)), None)
    if low is None:
        return []
    high = next(value for value in distinct[::-1] if not _is_long_code(value))
    size = max(-low, high)

    def is_far(code: float) -> bool:
        if size <= _SCALE_END or code < 0 <= low:
            return True
        # Ages and percentages reach 99, so a two-digit code needs a rating scale beside it.
        return not 0 < code < 100 and abs(code) > _LEAST_CODE_RATIO * size

    return [code for code in distinct[(distinct < low) | (distinct > high)] if is_far(code)]


def _short_codes(ratings: np.ndarray, evidence: float) -> list[float]:
    """7, 8 or 9 above a rating scale, and −1 to −9 below it, with unused values between."""
    values, counts = np.unique(ratings[~np.isnan(ratings)].astype(int), return_counts=True)
    above = _beyond_gap(values, counts, 7, evidence)
    # A scale such as −2, −1, 1, 2 has a gap in its middle.
    if -1 in values and 0 not in values and values[0] == -values[-1]:
        return above
    return above + [-code for code in _beyond_gap(-values[::-1], counts[::-1], 1, evidence)]


def _beyond_gap(values: np.ndarray, counts: np.ndarray, least: int, evidence: float) -> list[float]:
    """The rising `values` from `least` to 9 that follow a gap which chance does not explain."""
    for at in range(2, len(values)):
        n_unused = values[at] - values[at - 1] - 1
        follows_scale = values[at - 1] - values[at - 2] == 1
        if not (n_unused and follows_scale and least <= values[at] and values[-1] <= 9):
            continue
        # A count would start at 0, so 1, 2, 3, 4, … is a rating scale, where a wide gap suffices.
        is_scale_from_one = at >= 4 and values[0] == 1 and values[at - 1] == at
        # If the values were real, their frequencies would fall gradually. The first term is −log P
        # that the next value is unused (Poisson); the second, that all later cells skip the gap.
        expected_next = counts[at - 1] * min(1, counts[at - 1] / counts[at - 2])
        minus_log_chance = expected_next + counts[at:].sum() * np.log(n_unused + 1)
        if (is_scale_from_one and n_unused > 1) or minus_log_chance >= evidence:
            return values[at:].tolist()
    return []
