"""Node labels: holding them unchanged in an Index, and finding them there."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.tables.numbering import are_distinct, joined_text
from slepwidget.wording import count, quote_some

_TEXT = pd.Index([""]).dtype  # object before pandas 3


def label_index(labels: Iterable[object]) -> pd.Index:
    """A flat, unnamed Index that gives each label back as the Python object it was.

    pandas alone would turn tuples into a MultiIndex, and `[1, 2.5]` into floats.
    """
    if isinstance(labels, range):
        return pd.RangeIndex(labels)
    if isinstance(labels, pd.Index | pd.Series | np.ndarray) and labels.ndim == 1:
        dtype = labels.dtype
        is_plain_number = isinstance(dtype, np.dtype) and dtype.kind in "if"
        if is_plain_number or (dtype == _TEXT and dtype.name != "object"):
            index = pd.Index(labels, copy=True).rename(None)
            return index.astype(np.int64) if dtype.kind == "i" else index
        labels = labels.tolist()
    objects = np.fromiter(labels, dtype=object)
    kind = pd.api.types.infer_dtype(objects, skipna=False)
    if kind == "string":
        return pd.Index(objects, dtype=_TEXT)
    if kind == "integer" and objects.min() >= -(2**63) and objects.max() < 2**63:
        return pd.Index(objects.astype(np.int64))
    return pd.Index(objects, dtype=object, tupleize_cols=False)


def has_row_numbers(index: pd.Index) -> bool:
    """Whether `index` is only pandas' own numbering 0, 1, 2, …"""
    is_range = isinstance(index, pd.RangeIndex) and (index.start, index.step) == (0, 1)
    return is_range and index.name is None


def is_numbering(values: pd.Series | pd.Index) -> bool:
    """Whether the values are 0 to N − 1 or 1 to N, in any order."""
    if values.dtype.kind not in "iu" or not len(values) or values.hasnans:
        return False
    start, end = values.min(), values.max()
    return start in (0, 1) and end - start == len(values) - 1 and values.is_unique


def is_shuffled_numbering(values: pd.Index) -> bool:
    return is_numbering(values) and not values.is_monotonic_increasing


def require_same_start(labels: pd.Index, given: pd.Index, what: str) -> None:
    """Refuse to match 1…N with 0…N−1, which would give each node the value of the next."""
    is_shifted = len(given) == len(labels) and is_numbering(labels) and is_numbering(given)
    if is_shifted and given.min() != labels.min():
        raise InputError(
            f"{what} is numbered from {given.min()}, and the graph's nodes from {labels.min()}. "
            "Number both alike or, for values in node order, pass .to_numpy()."
        )


def take(column: pd.Series, positions: np.ndarray) -> pd.Series:
    """The values at `positions`, missing at −1. Integers and booleans stay what they are."""
    if column.dtype.kind in "biu" and (positions < 0).any():
        column = column.convert_dtypes()
    taken = column.array.take(positions, allow_fill=True)
    return pd.Series(taken, name=column.name, dtype=column.dtype)


def text_labels(labels: pd.Index) -> pd.Index:
    """The labels that are text."""
    if pd.api.types.infer_dtype(labels) == "string":
        return labels.dropna()
    objects = labels.tolist() if labels.dtype.kind == "O" else []
    return pd.Index([each for each in objects if isinstance(each, str)], dtype=_TEXT)


def texts_with(labels: pd.Index, characters: str) -> list[str]:
    """The labels that are text, and have one of these characters."""
    texts = text_labels(labels)
    joined = joined_text(texts)
    found = [texts.str.contains(each, regex=False) for each in characters if each in joined]
    return texts[np.any(found, axis=0)].tolist() if found else []


def require_distinct(labels: pd.Index, owner: str) -> None:
    """Refuse labels that are missing or come twice. `owner` starts the message."""
    if labels.hasnans:
        row = int(np.argmax(labels.isna())) + 1
        raise InputError(f"{owner} has no label in row {row:,}. Give every node a label.")
    if not are_distinct(labels):
        repeated = labels[labels.duplicated()].unique()
        raise InputError(
            f"{owner} repeats {count(len(repeated), 'label')}: {quote_some(repeated)}. "
            "Each label must come once."
        )


def locate(index: pd.Index, wanted: pd.Index) -> np.ndarray:
    """The position in `index` of each wanted label, or −1. True is not the label 1."""
    try:
        positions = index.get_indexer(wanted)
    except TypeError as error:
        raise InputError(
            f"Node labels are single values such as text, numbers or tuples ({error})."
        ) from None
    if "object" in (index.dtype, wanted.dtype):
        found = np.flatnonzero(positions >= 0)
        differ = _are_booleans(wanted[found]) != _are_booleans(index[positions[found]])
        positions[found[differ]] = -1
    return positions


def _are_booleans(labels: pd.Index) -> np.ndarray:
    return np.array([isinstance(label, bool | np.bool_) for label in labels.tolist()], dtype=bool)
