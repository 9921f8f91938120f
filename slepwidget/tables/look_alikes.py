"""Labels that look alike: those that may be one node, and those close to a mistyped label."""

import difflib
import heapq
from unicodedata import normalize

import numpy as np
import pandas as pd

from slepwidget.tables.labels import label_index, text_labels
from slepwidget.tables.numbering import are_distinct, joined_text
from slepwidget.wording import quote, quote_some

# difflib is too slow for more labels than this.
_SHORTLIST = 2000


def near_duplicates(labels: pd.Index) -> list[list[str]]:
    """Groups of labels that differ only in case, spaces or a final full stop."""
    if not len(texts := text_labels(labels)):
        return []
    if joined_text(texts).isascii():
        loose = texts.str.lower()  # far quicker, and the same for these
    else:
        loose = label_index(normalize("NFKC", text).casefold() for text in texts.tolist())
    if are_distinct(loose := loose.str.replace(" ", "").str.rstrip(".,;")):
        return []
    groups: dict[str, list[str]] = {}
    is_alike = loose.duplicated(keep=False)
    for key, text in zip(loose[is_alike].tolist(), texts[is_alike].tolist(), strict=True):
        groups.setdefault(key, []).append(text)
    return list(groups.values())


def close_labels(index: pd.Index, label: object) -> list[object]:
    """The few labels in `index` that the unknown `label` was most likely meant to be."""
    text = str(label).strip().casefold()
    if index.dtype.kind in "if":
        number = float(pd.to_numeric(text, errors="coerce"))
        if not np.isfinite(number):
            return []
        gaps = np.abs(index.to_numpy(dtype=float) - number)
        return index[np.argsort(gaps, kind="stable")[: 1 if gaps.min() == 0 else 2]].tolist()
    by_text = {str(known).casefold(): known for known in index.tolist()}
    if text in by_text:
        return [by_text[text]]
    texts = list(by_text) if len(by_text) <= _SHORTLIST else _shortlist(list(by_text), text)
    return [by_text[match] for match in difflib.get_close_matches(text, texts, n=3)]


def _shortlist(texts: list[str], typed: str) -> list[str]:
    """The texts of about the same length as `typed` that have most of its pairs of letters."""
    # One typo leaves the start or the end of a label whole, and that test is quick.
    half = len(typed) // 2
    head, tail = typed[: max(half, 1)], typed[half + 1 :] or typed
    pairs = {typed[at : at + 2] for at in range(len(typed))}
    return heapq.nlargest(
        _SHORTLIST,
        (text for text in texts if text.startswith(head) or text.endswith(tail)),
        key=lambda text: sum(map(text.__contains__, pairs)) - abs(len(text) - len(typed)),
    )


def unknown_labels_message(index: pd.Index, unknown: pd.Index) -> str:
    """Say which labels are not in `index`, and what may have been meant."""
    first = unknown[0]
    message = f"No node has the label {quote(first)}"
    if len(unknown) > 1:
        message += f" (nor {len(unknown) - 1:,} more: {quote_some(unknown[1:], 3)})"
    if close := close_labels(index, first):
        return f"{message}. Did you mean {' or '.join(map(quote, close))}?"
    return f"{message}. The labels are {quote_some(index)} (see graph.nodes.index)."
