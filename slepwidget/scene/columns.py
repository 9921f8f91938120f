"""Node columns as a picture uses them: categories, numbers, or both."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.scene.shared import LIGHT

# A column of whole numbers or dates is coloured by category if it has at most this many values.
_FEW_VALUES = 12
# The category of the other nodes, when only the selection is divided into groups. It stays grey.
NOT_SELECTED = "not selected"


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Whole numbers with few values, such as group numbers, are categories too.

    Attributes:
        categories: The values as text, only those that occur.
        codes: Each node's index into `categories`, or -1 where the value is missing.
        colored: The largest categories, which get the palette's colours in this order.
        numbers: NaN where the value is missing or infinite.
        ends: For dates or durations on a colour gradient, the earliest and the latest as text.
    """

    categories: list[str] | None = None
    codes: np.ndarray | None = None
    colored: tuple[int, ...] = ()
    numbers: np.ndarray | None = None
    ends: tuple[str, str] | None = None


def is_numeric(values: pd.Series) -> bool:
    """Whether a column holds numbers, and not text, booleans or dates."""
    kind = pd.api.types.infer_dtype(values, skipna=True)
    return kind in ("integer", "floating", "mixed-integer-float", "decimal")


def read_column(values: pd.Series) -> Column:
    """What a column of any type holds, for colours, sizes, labels and tooltips."""
    if values.dtype.kind in "mM":
        return _times(values)
    if not is_numeric(values):
        return Column(*_categories(values))
    numbers = pd.to_numeric(values).to_numpy(dtype=float, na_value=np.nan, copy=True)
    numbers[np.isinf(numbers)] = np.nan
    distinct = pd.unique(numbers[~np.isnan(numbers)])
    whole = (distinct == np.round(distinct)).all() and (np.abs(distinct) < 2**53).all()
    if whole and 0 < len(distinct) <= _FEW_VALUES:
        return Column(*_categories(pd.Series(numbers).astype("Int64")), numbers)
    return Column(numbers=numbers)


def colored_categories(counts: np.ndarray) -> tuple[int, ...]:
    """The categories that get the palette's colours, in order. Only the largest get one."""
    largest = np.argsort(-counts, kind="stable")[: len(LIGHT.categories)]
    return tuple(sorted(largest.tolist()))


def _times(values: pd.Series) -> Column:
    _, codes, colored = _categories(values)
    # As one array, dates are written without a time of day if none has one.
    texts = values.dropna().drop_duplicates().sort_values().astype(str).tolist()
    if len(texts) <= _FEW_VALUES:
        return Column(texts, codes, colored)
    # In nanoseconds, a span of three centuries overflows.
    times = values[codes >= 0].to_numpy(f"{values.dtype.kind}8[us]")
    seconds = np.full(len(values), np.nan)
    seconds[codes >= 0] = (times - times.min()) / np.timedelta64(1, "s")
    return Column(texts, codes, numbers=seconds, ends=(texts[0], texts[-1]))


def _categories(values: pd.Series) -> tuple[list[str], np.ndarray, tuple[int, ...]]:
    if values.dtype == object:
        values = values.map(str, na_action="ignore")
    codes, distinct = pd.factorize(values, sort=True)
    counts = np.bincount(codes[codes >= 0], minlength=len(distinct))
    texts = [str(value) for value in distinct.tolist()]
    if texts[-1:] == [NOT_SELECTED]:
        counts = counts[:-1]
    return texts, codes.astype(np.int32), colored_categories(counts)
