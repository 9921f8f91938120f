"""Numbering the distinct values of a column with millions of cells.

The hash tables of pandas then wait for memory at every look-up. NumPy fetches many places of an
array at once, so these functions use an array as the table.
"""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# With fewer cells, a hash table stays in the processor's cache, and pandas is as quick.
_FEWEST_CELLS = 1_000_000
# Cells at a time, so that the temporary arrays stay in that cache.
_BLOCK = 1 << 15
# One block in so many shows how long the texts are.
_SAMPLE_STEP = 16
# Texts are compared in words of 8 bytes. Longer ones are left to pandas, to bound the memory.
_MOST_WORDS = 5
# 2⁶⁴ over the golden ratio. A product with it carries every bit into the highest ones.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def factorize_integers(values: NDArray[np.integer]) -> tuple[NDArray[np.integer], np.ndarray]:
    """What `pandas.factorize` gives, but quicker if the values are small."""
    count = len(values)
    if values.min() < 0 or (highest := int(values.max())) > 2 * count or count >= 2**31:
        return pd.factorize(values)
    first = np.full(highest + 1, count, dtype=np.int32)
    np.minimum.at(first, values, np.arange(count, dtype=np.int32))
    distinct = values[np.sort(first[first < count])]
    codes = np.empty(highest + 1, dtype=np.int32)
    codes[distinct] = np.arange(len(distinct))
    return codes[values], distinct


def factorize_cells(cells: pd.Series) -> tuple[NDArray[np.integer], pd.Index]:
    """What `pandas.factorize` gives, with the distinct values in any order.

    It is quicker for texts that pandas holds in Arrow, as it does where pyarrow is installed.
    """
    is_arrow = isinstance(cells.dtype, pd.StringDtype) and cells.dtype.storage == "pyarrow"
    if not (is_arrow and _FEWEST_CELLS <= len(cells) < 2**31) or cells.hasnans:
        return pd.factorize(cells)
    import pyarrow

    codes, found = _numbered_by_slot(pyarrow.table({"cells": cells})["cells"])
    numbered = pd.Index(pd.array(pyarrow.concat_arrays(found), cells.dtype))
    is_left = codes < 0
    other_codes, others = pd.factorize(cells[is_left])
    codes[is_left] = len(numbered) + other_codes
    return codes, numbered.append(others)


def _numbered_by_slot(texts: Any) -> tuple[NDArray[np.int32], list[Any]]:
    """Number the first of the Arrow `texts` that hashes to each slot of an array. Others get −1.

    The texts that are numbered come with their numbers, in pieces.
    """
    blocks = [
        chunk[start : start + _BLOCK].cast("large_string")
        for chunk in texts.chunks
        for start in range(0, len(chunk), _BLOCK)
    ]
    longest = max(int(np.diff(_bounds(block)).max()) for block in blocks[::_SAMPLE_STEP])
    width = min(longest // 8 + 1, _MOST_WORDS)
    # What follows a text is overwritten with 0xFF, which never occurs in UTF-8.
    padding = np.triu(np.full((8 * width + 1, 8 * width), 0xFF, np.uint8)).view(np.uint64)
    bits = (len(texts) // 4 + 1).bit_length()  # A slot for every two to four cells.
    code_in_slot = np.full(2**bits, -1, np.int32)
    words_of_code = np.empty((2**bits, width), np.uint64)
    all_codes, found, count = [], [], 0
    for block in blocks:
        lengths = np.diff(_bounds(block))
        words = _first_words(block, width) | padding.take(lengths, axis=0, mode="clip")
        slots, is_too_long = _hashes(words, bits), lengths > 8 * width

        codes = code_in_slot.take(slots)
        waiting = np.flatnonzero((codes < 0) & ~is_too_long)
        new = waiting[np.unique(slots[waiting], return_index=True)[1]]
        code_in_slot[slots[new]] = np.arange(count, count + len(new))
        words_of_code[count : count + len(new)] = words[new]
        found.append(block.take(new))
        count += len(new)

        codes[waiting] = code_in_slot[slots[waiting]]
        differences = (words_of_code.take(codes, axis=0) != words).T
        all_codes.append(np.where(reduce(np.logical_or, differences, is_too_long), -1, codes))
    return np.concatenate(all_codes), found


def _bounds(texts: Any) -> NDArray[np.int64]:
    """Where each text of an Arrow array starts among its bytes, and where the last ends."""
    return np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :][: len(texts) + 1]


def _first_words(texts: Any, width: int) -> NDArray[np.uint64]:
    """For each text, a row of `width` integers that hold the bytes from its start onwards."""
    bounds, size = _bounds(texts), 8 * width
    joined = texts.buffers()[2][bounds[0] : bounds[-1]].to_pybytes() + bytes(size)
    windows = np.ndarray(len(joined) - size + 1, f"V{size}", joined, strides=(1,))
    return windows[bounds[:-1] - bounds[0]].view(np.uint64).reshape(-1, width)


def _hashes(words: NDArray[np.uint64], bits: int) -> NDArray[np.int64]:
    hashes = np.zeros(len(words), np.uint64)
    for word in words.T:
        hashes ^= word
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(32)
    hashes *= _MIXER
    return (hashes >> np.uint64(64 - bits)).view(np.int64)
