"""Numbers such as 99 or −9 that stand for a missing answer: finding them and blanking them."""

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
# A gap is taken as real where minus the log of its chance is at least this. One column needs more
# than the whole table, because among many columns some have a gap by chance.
_TABLE_EVIDENCE = 8
_COLUMN_EVIDENCE = 24
_FEWEST_COUNT_COLUMNS = 3
_FEWEST_REPEATS_AMONG_COUNTS = 5


def blank_codes(values: np.ndarray, columns: pd.Index, missing: Missing) -> np.ndarray:
    """`values` with NaN for the codes in `missing`. Any other likely code raises an error.

    An empty list says that there are no codes. A dict settles the columns that it names.
    """
    if isinstance(missing, Mapping):
        by_name = {column_named(name, columns, "missing"): missing[name] for name in missing}
        named = {at: _as_list(by_name[name]) for at, name in enumerate(columns) if name in by_name}
        settled = set(named)
    elif missing is None:
        named, settled = {}, set()
    elif codes := _as_list(missing):
        named, settled = dict.fromkeys(_columns_with(values, codes), codes), set()
    else:
        return values
    blanked = values.copy() if named else values
    for at, codes in named.items():
        blanked[np.isin(values[:, at], codes), at] = np.nan
    found = {at: codes for at, codes in _find_codes(blanked).items() if at not in settled}
    if found:
        raise _question(values, columns, named, found)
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


def _columns_with(values: np.ndarray, codes: list[float]) -> list[int]:
    return np.flatnonzero(np.isin(values, codes).any(axis=0)).tolist()


def _question(
    values: np.ndarray,
    columns: pd.Index,
    named: dict[int, list[float]],
    found: dict[int, list[float]],
) -> InputError:
    """The error that asks about the `found` codes. Its advice keeps those already `named`."""
    names = columns.tolist()
    either = sorted({*named, *found})
    both = {at: sorted({*named.get(at, []), *found.get(at, [])}) for at in either}
    everywhere = sorted(set().union(*both.values()))
    advice = [Advice("if every such cell is a missing answer", missing=everywhere)]
    # An age of 99 or a rating of 9 in another column may well be real.
    if any(
        np.isin(values[:, at], list({*everywhere} - {*both.get(at, [])})).any()
        for at in _columns_with(values, everywhere)
    ):
        by_column = {names[at]: codes for at, codes in both.items()}
        advice.insert(0, Advice("if they are codes in these columns only", missing=by_column))
    as_before = {names[at]: named.get(at, []) for at in either} if named else []
    codes = sorted(set().union(*found.values()))
    return InputError(
        f"The table has {quote_some(codes, 10)} far outside the other values of "
        f"{quote_some(columns[sorted(found)])}. Such a number often stands for a missing answer.",
        *advice,
        Advice("if they are real values", missing=as_before),
    )


def _find_codes(values: np.ndarray) -> dict[int, list[float]]:
    """The likely codes of each column that has some, by its position."""
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    suspects = [at for at in range(len(lows)) if _could_be_code(lows[at], highs[at])]
    if not suspects:
        return {}
    found = {at: _long_codes(values[:, at]) for at in suspects}
    rest = values.copy()
    for at, codes in found.items():
        rest[np.isin(rest[:, at], codes), at] = np.nan
    sizes = np.fmax.reduce(np.abs(rest))
    is_whole = ~(rest % 1 > 0).any(axis=0)
    is_scale = is_whole & (sizes <= _SCALE_END)
    # With few rows, a gap may show only when all the items are counted together.
    shared = _short_codes(rest[:, is_scale], _TABLE_EVIDENCE)
    for at in suspects:
        if is_scale[at]:
            own = _short_codes(rest[:, at], _COLUMN_EVIDENCE)
            found[at] += {*own, *(code for code in shared if code in rest[:, at])}
    # In a table of counts or pixels, a column of mostly zeros has stray large values by chance.
    is_count = is_whole & (lows == 0) & ((values == 0).mean(axis=0) > 0.5)
    if (is_count & (sizes > _SCALE_END)).sum() >= _FEWEST_COUNT_COLUMNS:
        for at in suspects:
            if is_count[at]:
                repeats = np.isin(values[:, at], found[at]).sum()
                found[at] = found[at] if repeats >= _FEWEST_REPEATS_AMONG_COUNTS else []
    # A code that is clear in one item counts in any other whose answers stop short of it.
    known = sorted(set().union(*found.values()))
    for at in _columns_with(values, known):
        column = values[:, at]
        answers = column[~np.isin(column, known) & ~np.isnan(column)]
        if (np.abs(answers) <= _SCALE_END).all():
            low, high = answers.min(initial=np.inf), answers.max(initial=-np.inf)
            beyond = [c for c in known if c in column and not low - 1 <= c <= high + 1]
            found[at] = sorted({*found.get(at, []), *beyond})
    return {at: codes for at, codes in found.items() if codes}


def _could_be_code(low: float, high: float) -> bool:
    return high in (7, 8, 9) or low in range(-9, 0) or _is_long_code(low) or _is_long_code(high)


def _is_long_code(value: float) -> bool:
    return float(value).is_integer() and bool(_LONG_CODE.fullmatch(str(abs(int(value)))))


def _long_codes(column: np.ndarray) -> list[float]:
    """Codes of two or more digits that lie far beyond all the column's other values."""
    distinct = np.unique(column[~np.isnan(column)])
    first, last = 0, len(distinct) - 1
    while first <= last and _is_long_code(distinct[first]):
        first += 1
    while first <= last and _is_long_code(distinct[last]):
        last -= 1
    if first > last:
        return []
    low, high = distinct[first], distinct[last]
    size = max(-low, high)

    def is_far(code: float) -> bool:
        if code < 0 <= low:
            return True
        # Ages and percentages reach 99, so a two-digit code needs a rating scale beside it.
        return bool(size <= _SCALE_END or (not 0 < code < 100 and abs(code) > 4 * size))

    return [int(code) for code in (*distinct[:first], *distinct[last + 1 :]) if is_far(code)]


def _short_codes(ratings: np.ndarray, evidence: float) -> list[float]:
    """7, 8 or 9 above a rating scale, and −1 to −9 below it, with unused values between."""
    values, counts = np.unique(ratings[~np.isnan(ratings)].astype(int), return_counts=True)
    if len(values) < 3:
        return []
    above = _beyond_gap(values, counts, 7, evidence)
    # A scale such as −2, −1, 1, 2 has a gap in its middle.
    if values[0] == -values[-1] and -1 in values and 0 not in values:
        return above
    return [-code for code in _beyond_gap(-values[::-1], counts[::-1], 1, evidence)] + above


def _beyond_gap(values: np.ndarray, counts: np.ndarray, least: int, evidence: float) -> list[float]:
    """The rising `values` from `least` to 9 that follow a gap which chance does not explain."""
    for at in range(2, len(values)):
        gap = values[at] - values[at - 1] - 1
        follows_scale = values[at - 1] - values[at - 2] == 1
        if gap and follows_scale and least <= values[at] and values[-1] <= 9:
            # Counts start at 0, so a full scale from 1 needs no more evidence than a wide gap.
            if gap > 1 and at > 3 and values[0] == 1 and values[at - 1] == at:
                return values[at:].tolist()
            # Real counts thin out gradually. So some would fall just past the last answer, and
            # each one beyond the gap would be at least as likely to fall on any value within it.
            expected_next = counts[at - 1] * min(1, counts[at - 1] / counts[at - 2])
            if expected_next + counts[at:].sum() * np.log(gap + 1) >= evidence:
                return values[at:].tolist()
    return []
