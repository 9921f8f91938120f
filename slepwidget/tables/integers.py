"""Two steps that make large edge lists quick to read if their nodes are integers."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_BLOCK = 1 << 17  # bytes at a time, to stay in the processor's cache


def has_padded_integers(data: bytes, sep: str) -> bool:
    """Whether a cell starts like 007, +7 or -0, which pandas would turn into a plain integer."""
    if re.match(rb"0\d", data):
        return True
    if b"+" in data and re.search(rb"\+(?<!\w\+)\d", data):
        return True
    if b"-" in data and re.search(rb"-(?<!\w-)0(?!\.)", data):
        return True
    characters = np.frombuffer(data, np.uint8)
    for start in range(0, len(characters), _BLOCK):
        block = characters[start : start + _BLOCK + 2]
        before, here, after = block[:-2], block[1:-1], block[2:]
        starts_cell = (before <= ord('"')) | (before == ord(sep))  # blanks, line ends and quotes
        is_before_digit = after - np.uint8(ord("0")) < 10  # smaller bytes wrap around
        if (starts_cell & (here == ord("0")) & is_before_digit).any():
            return True
    return False


def factorize_integers(values: NDArray[np.int64]) -> tuple[NDArray[np.integer], NDArray[np.int64]]:
    """What `pandas.factorize` gives, but quicker, by indexing an array, if the values are small."""
    count = len(values)
    if values.min() < 0 or (highest := int(values.max())) > 2 * count or count >= 2**31:
        return pd.factorize(values)
    first = np.full(highest + 1, count, dtype=np.int32)
    np.minimum.at(first, values, np.arange(count, dtype=np.int32))
    distinct = values[np.sort(first[first < count])]
    codes = np.empty(highest + 1, dtype=np.int32)
    codes[distinct] = np.arange(len(distinct))
    return codes[values], distinct
