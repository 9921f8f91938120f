"""Node labels: holding them unchanged, finding them, and suggesting close ones."""

import difflib
import heapq
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.tables.roles import is_numbering
from slepwidget.wording import count, quote, quote_some

_TEXT = pd.Index([""]).dtype  # object before pandas 3
_SHORTLIST = 2000
_SUGGESTIONS = 3


def label_index(labels: Iterable[object]) -> pd.Index:
    """A flat, unnamed Index that gives each label back as the Python object it was.

    pandas alone would turn tuples into a MultiIndex, and `[1, 2.5]` into floats.
    """
    if isinstance(labels, range):
        return pd.RangeIndex(labels)
    if isinstance(labels, pd.Index | pd.Series | np.ndarray) and labels.ndim == 1:
        dtype = labels.dtype
        if (dtype == _TEXT and dtype.name != "object") or (
            isinstance(dtype, np.dtype) and dtype.kind in "if"
        ):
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


def require_same_start(labels: pd.Index, given: pd.Index, what: str) -> None:
    """Matched by label, 1…N and 0…N−1 would give each node the value of the next."""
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


def texts_among(labels: pd.Index) -> list[str]:
    """The labels that are strings."""
    if labels.dtype.kind != "O":
        return []
    return [label for label in labels.to_numpy(object).tolist() if isinstance(label, str)]


def near_duplicates(labels: pd.Index) -> list[list[str]]:
    """Groups of labels that differ only in case, spaces or a final full stop."""
    texts = texts_among(labels)
    # As one long text, all the labels are converted in a few calls.
    joined = normalize("NFKC", "\0".join(texts)).casefold().replace(" ", "")
    loose = [text.rstrip(".,;") for text in joined.split("\0")]
    groups: dict[str, list[str]] = {}
    for key, text in zip(loose, texts, strict=False) if len(set(loose)) < len(texts) else ():
        groups.setdefault(key, []).append(text)
    return [group for group in groups.values() if len(group) > 1]


def require_distinct(labels: pd.Index, owner: str) -> None:
    """Refuse labels that are missing or come twice. `owner` starts the message."""
    if labels.hasnans:
        row = int(np.argmax(labels.isna())) + 1
        raise InputError(f"{owner} has no label in row {row:,}. Give every node a label.")
    if not labels.is_unique:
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


def close_labels(index: pd.Index, label: object) -> list[object]:
    """The few labels in `index` that the unknown `label` was most likely meant to be."""
    text = str(label).strip().casefold()
    if index.dtype.kind in "if":
        number = pd.to_numeric(text, errors="coerce")
        if not np.isfinite(float(number)):
            return []
        gaps = np.abs(index.to_numpy(dtype=float) - float(number))
        return index[np.argsort(gaps, kind="stable")[: 1 if gaps.min() == 0 else 2]].tolist()
    texts = [str(known).casefold() for known in index.tolist()]
    shortlist: Iterable[int] = range(len(texts))
    if len(texts) > _SHORTLIST:
        # One slip leaves the start or the end of a label whole, and that test is quick.
        half = len(text) // 2
        head, tail = text[: max(half, 1)], text[half + 1 :] or text
        starts = [at for at, known in enumerate(texts) if known.startswith(head)]
        ends = [at for at, known in enumerate(texts) if known.endswith(tail)]
        pairs = {text[at : at + 2] for at in range(len(text))}
        shortlist = heapq.nlargest(
            _SHORTLIST,
            sorted({*starts, *ends}),
            key=lambda at: (
                sum(map(texts[at].__contains__, pairs)) - abs(len(texts[at]) - len(text))
            ),
        )
    positions = {texts[at]: at for at in shortlist}
    if text in positions:
        return index[[positions[text]]].tolist()
    close = difflib.get_close_matches(text, positions, n=_SUGGESTIONS)
    return index[[positions[match] for match in close]].tolist()


def unknown_labels_message(index: pd.Index, unknown: pd.Index) -> str:
    """Say which labels are not in `index`, and what may have been meant."""
    first = unknown[0]
    message = f"No node has the label {quote(first)}"
    if len(unknown) > 1:
        message += f" (nor {len(unknown) - 1:,} more: {quote_some(unknown[1:], 3)})"
    if close := close_labels(index, first):
        return f"{message}. Did you mean {' or '.join(map(quote, close))}?"
    return f"{message}. The labels are {quote_some(index)} (see graph.nodes.index)."
