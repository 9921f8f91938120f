"""Node columns as a picture uses them: categories, numbers, or both."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.graph.categories import categories_of, is_numeric, numbers_of
from slepwidget.scene.shared import LIGHT

# The category of the other nodes, when only the selection is divided into groups. It stays grey.
NOT_SELECTED = "not selected"
# Up to this many whole numbers or dates are groups. More are likelier to be amounts, on a scale.
FEW_VALUES = 12


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Whole numbers and dates are both categories and numbers.

    Attributes:
        categories: The values as text, only those that occur.
        codes: Each node's index into `categories`, or -1 where the value is missing.
        colored: The largest categories, which get the palette's colours in this order.
        numbers: NaN where the value is missing or infinite.
        ends: For dates or durations on a colour gradient, the earliest and the latest as text.
        is_scale: It has categories, but by default a gradient over its numbers gives its colours.
    """

    categories: list[str] | None = None
    codes: np.ndarray | None = None
    colored: tuple[int, ...] = ()
    numbers: np.ndarray | None = None
    ends: tuple[str, str] | None = None
    is_scale: bool = False


def read_column(values: pd.Series) -> Column:
    """What a column of any type holds, for colours, sizes, labels and tooltips."""
    numbers = numbers_of(values) if is_numeric(values) else None
    if (categories := categories_of(values)) is None:
        return Column(numbers=numbers)
    texts, codes = categories
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    colored = colored_categories(counts[:-1] if texts[-1:] == [NOT_SELECTED] else counts)
    if values.dtype.kind in "mM" and len(texts) > FEW_VALUES:
        # In nanoseconds, a span of three centuries overflows.
        times = values[codes >= 0].to_numpy(f"{values.dtype.kind}8[us]")
        seconds = np.full(len(values), np.nan)
        seconds[codes >= 0] = (times - times.min()) / np.timedelta64(1, "s")
        return Column(texts, codes, colored, seconds, (texts[0], texts[-1]), is_scale=True)
    is_scale = numbers is not None and len(texts) > FEW_VALUES
    return Column(texts, codes, colored, numbers, is_scale=is_scale)


def colored_categories(counts: np.ndarray) -> tuple[int, ...]:
    """The categories that get the palette's colours, in order. Only the largest get one."""
    largest = np.argsort(-counts, kind="stable")[: len(LIGHT.categories)]
    return tuple(sorted(largest.tolist()))
