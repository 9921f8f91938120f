"""Numbering and comparing the values of a column with millions of cells.

The hash tables of pandas then wait for memory at every look-up. NumPy fetches many places of an
array at once, so these functions use an array as the table.
"""

from collections.abc import Iterator, Sequence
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
# Texts are compared in words of 8 bytes. Longer ones are left to Arrow, to bound the memory.
_MOST_WORDS = 5
# 2⁶⁴ over the golden ratio. A product with it carries every bit into the highest ones.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def factorize_integers(
    columns: Sequence[NDArray[np.integer]] | np.ndarray, out: np.ndarray | None = None
) -> tuple[NDArray[np.integer], np.ndarray]:
    """What `pandas.factorize` gives for the cells row by row, with the codes in their columns.

    It is quicker if the values are small. `out` has a row for each column, and may be `columns`.
    """
    width, height = len(columns), len(columns[0])
    count, highest = width * height, max(int(column.max()) for column in columns)
    if min(column.min() for column in columns) < 0 or highest > 2 * count or count >= 2**31:
        by_row, distinct = pd.factorize(np.column_stack([*columns]).ravel())
        return by_row.reshape(-1, width), distinct
    first = np.full(highest + 1, count, dtype=np.int32)
    for start in range(0, height, _BLOCK):
        places = width * np.arange(start, min(start + _BLOCK, height), dtype=np.int32)
        for at, column in enumerate(columns):
            np.minimum.at(first, column[start : start + _BLOCK], places + at)
    distinct = np.flatnonzero(first < count)
    distinct = distinct[np.argsort(first[distinct])]
    code_of = np.empty_like(first)
    codes = np.empty((width, height), np.int32) if out is None else out
    code_of[distinct] = np.arange(len(distinct))
    for start in range(0, height, _BLOCK):
        for column, its_codes in zip(columns, codes, strict=True):
            its_codes[start : start + _BLOCK] = code_of.take(column[start : start + _BLOCK])
    return codes.T, distinct


def factorize_cells(cells: pd.Series) -> tuple[NDArray[np.integer], pd.Index]:
    """What `pandas.factorize` gives, with the distinct values in any order."""
    if len(cells) < _FEWEST_CELLS or (texts := _in_arrow(cells)) is None:
        return pd.factorize(cells)
    codes, distinct = _numbered(texts)
    return codes, pd.Index(pd.array(distinct, cells.dtype))


def are_distinct(labels: pd.Index) -> bool:
    """`labels.is_unique`, which makes a Python object of each text. Sorting hashes is quicker."""
    if (texts := _in_arrow(labels)) is None:
        return labels.is_unique
    hashes = np.concatenate([_hashes(words, 63) for _, words, _ in _blocks(texts)])
    return bool(np.diff(np.sort(hashes)).all()) or labels.is_unique


def joined_text(texts: pd.Index) -> str:
    """All the texts as one, which is searched far more quickly than each."""
    if (held := _in_arrow(texts)) is None:
        return "".join(texts.tolist())
    return b"".join(_bytes(chunk) for chunk in held.chunks if len(chunk)).decode()


def _in_arrow(cells: pd.Series | pd.Index) -> Any:
    """The Arrow array in which pandas holds texts if pyarrow is installed. None if it has gaps."""
    is_arrow = isinstance(cells.dtype, pd.StringDtype) and cells.dtype.storage == "pyarrow"
    if not (is_arrow and 0 < len(cells) < 2**31) or cells.hasnans:
        return None
    import pyarrow

    return pyarrow.table({"cells": cells.array})["cells"].cast("large_string")


def _numbered(texts: Any) -> tuple[NDArray[np.int32], Any]:
    """A code for each of the Arrow `texts`, and the text of each code.

    Each slot of an array belongs to one of the texts that hash to it. Arrow numbers the others.
    """
    import pyarrow

    bits = (len(texts) // 8 + 1).bit_length()  # A slot for every four to eight cells.
    code_in_slot, all_codes = np.full(2**bits, -1, np.int32), np.empty(len(texts), np.int32)
    found, others, other_places, count, done = [], [], [], 0, 0
    for block, words, is_too_long in _blocks(texts):
        if not done:  # the first block shows how many words a text has
            words_of_code = np.empty((2**bits, words.shape[1]), np.uint64)
        slots, codes = _hashes(words, bits), all_codes[done : done + len(block)]
        code_in_slot.take(slots, out=codes, mode="wrap")
        waiting = np.flatnonzero((codes < 0) & ~is_too_long)
        # Of the cells that want the same slot, the one that is left in it gets it.
        wanted = slots[waiting]
        code_in_slot[wanted] = waiting
        new = waiting[code_in_slot[wanted] == waiting]
        code_in_slot[slots[new]] = np.arange(count, count + len(new))
        words_of_code[count : count + len(new)] = words.take(new, axis=0)
        found.append(block.take(new))
        codes[waiting] = code_in_slot[wanted]

        differences = (words_of_code.take(codes, axis=0, mode="wrap") != words).T
        left = np.flatnonzero(reduce(np.logical_or, differences, is_too_long))
        others.append(block.take(left))
        other_places.append(done + left)
        count, done = count + len(new), done + len(block)
    encoded = pyarrow.concat_arrays(others).dictionary_encode()
    all_codes[np.concatenate(other_places)] = count + encoded.indices.to_numpy()
    return all_codes, pyarrow.concat_arrays([*found, encoded.dictionary])


def _blocks(texts: Any) -> Iterator[tuple[Any, NDArray[np.uint64], NDArray[np.bool_]]]:
    """Each block of Arrow `texts`, with a row of words for each text, and which did not fit."""
    blocks = [
        chunk[start : start + _BLOCK]
        for chunk in texts.chunks
        for start in range(0, len(chunk), _BLOCK)
    ]
    longest = max(int(np.diff(_bounds(block)).max()) for block in blocks[::_SAMPLE_STEP])
    width = min(longest // 8 + 1, _MOST_WORDS)
    # What follows a text is overwritten with 0xFF, which never occurs in UTF-8.
    padding = np.triu(np.full((8 * width + 1, 8 * width), 0xFF, np.uint8)).view(np.uint64)
    for block in blocks:
        lengths, words = np.diff(_bounds(block)), _first_words(block, width)
        words |= padding.take(lengths, axis=0, mode="clip")
        yield block, words, lengths > 8 * width


def _bounds(texts: Any) -> NDArray[np.int64]:
    """Where each text of an Arrow array starts among its bytes, and where the last ends."""
    return np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :][: len(texts) + 1]


def _bytes(texts: Any) -> bytes:
    bounds = _bounds(texts)
    return bytes(texts.buffers()[2][bounds[0] : bounds[-1]])


def _first_words(texts: Any, width: int) -> NDArray[np.uint64]:
    """For each text, a row of `width` integers that hold the bytes from its start onwards."""
    bounds, size = _bounds(texts), 8 * width
    joined = _bytes(texts) + bytes(size)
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
