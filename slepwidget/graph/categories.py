"""Which node columns hold categories, and what those are."""

import numpy as np
import pandas as pd

# Whole numbers may be codes, such as departments, if there are at most this many of them.
_MOST_CODES = 1000


def is_numeric(values: pd.Series) -> bool:
    """Whether a column holds numbers, and not text, booleans or dates."""
    kind = pd.api.types.infer_dtype(values, skipna=True)
    return kind in ("integer", "floating", "mixed-integer-float", "decimal")


def numbers_of(values: pd.Series) -> np.ndarray:
    """A numeric column, with NaN where a value is missing or infinite."""
    numbers = pd.to_numeric(values).to_numpy(dtype=float, na_value=np.nan, copy=True)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def categories_of(values: pd.Series) -> tuple[list[str], np.ndarray] | None:
    """The values that occur, as text, and each node's index into them or -1. None for amounts."""
    if is_numeric(values):
        numbers = numbers_of(values)
        distinct = pd.unique(numbers[~np.isnan(numbers)])
        whole = (distinct == np.round(distinct)).all() and (np.abs(distinct) < 2**53).all()
        if not (whole and 0 < len(distinct) <= _MOST_CODES):
            return None
        values = pd.Series(numbers).astype("Int64")
    elif values.dtype == object:
        values = values.map(str, na_action="ignore")
    codes, found = pd.factorize(values, sort=True)
    # As one array, dates are written without a time of day if none has one.
    texts = pd.Series(found).astype(str) if values.dtype.kind in "mM" else found
    return [str(text) for text in texts.tolist()], codes.astype(np.int32)
