"""A selection from text, as a command line gives it."""

from difflib import get_close_matches

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.graph.labels import close_labels, label_index
from slepwidget.wording import quote, quote_some


def matching(nodes: pd.DataFrame, text: str) -> np.ndarray:
    """A mask of the nodes that `COLUMN=VALUE` describes, or of the node with that label.

    >>> nodes = pd.DataFrame({"age": [31.0, 45.0]}, ["a", "b"])
    >>> matching(nodes, "age=45").tolist(), matching(nodes, "a").tolist()
    ([False, True], [True, False])
    >>> matching(nodes.assign(seen=pd.date_range("2024", periods=2)), "seen=2024-01-02").tolist()
    [False, True]
    """
    names = [name for name in nodes.columns if text.startswith(f"{name}=")]
    if names:
        name = max(names, key=len)
        return _with_value(nodes[name], text[len(name) + 1 :], f"no node has the {name}")
    name, equals, _ = text.partition("=")
    labels = nodes.index.to_series()
    if not equals or _equal(labels, text).any():
        return _with_value(labels, text, "no node has the label")
    close = get_close_matches(name, list(nodes.columns)) or list(nodes.columns)
    way_out = f"Try {quote_some(close, 12)}." if close else "Give a node table with nodes=."
    raise InputError(f"the nodes have no column {quote(name)}. {way_out}")


def _with_value(values: pd.Series, text: str, refusal: str) -> np.ndarray:
    mask = _equal(values, text)
    if not mask.any():
        known = label_index(values.dropna().map(str).drop_duplicates().tolist())
        hints = (close_labels(known, text) or known.tolist()) if len(known) else []
        way_out = f"Try {quote_some(hints, 12)}." if hints else "That column is empty."
        raise InputError(f"{refusal} {quote(text)}. {way_out}")
    return mask


def _equal(values: pd.Series, text: str) -> np.ndarray:
    """Numbers and times compare as such and truth values in any case, but "007" is not "7"."""
    held = values.astype(object)
    kind = pd.api.types.infer_dtype(held, skipna=True)
    if kind in ("integer", "floating", "mixed-integer-float"):
        same = held.where(values.notna(), np.nan) == pd.to_numeric(text, errors="coerce")
    elif values.dtype.kind == "M":
        moment = pd.to_datetime(text, errors="coerce", format="ISO8601")
        same = values.dt.tz_localize(None) == moment.tz_localize(None)
    else:
        same = held.map(str) == (text.capitalize() if kind == "boolean" else text)
    return same.to_numpy(bool) & values.notna().to_numpy()
