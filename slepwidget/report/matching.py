"""The nodes that the command line's --select names."""

import numpy as np
import pandas as pd

from slepwidget.checks import column_named
from slepwidget.errors import InputError
from slepwidget.tables.labels import label_index
from slepwidget.tables.look_alikes import close_labels
from slepwidget.wording import quote, quote_some


def matching_nodes(nodes: pd.DataFrame, text: str, named_by: str | None = None) -> np.ndarray:
    """A mask of the nodes that `COLUMN=VALUE` describes, or of the node with that label.

    If no node has that label, it is looked for among the names in the column `named_by`.

    >>> nodes = pd.DataFrame({"age": [31.0, 45.0]}, ["a", "b"])
    >>> matching_nodes(nodes, "age=45").tolist(), matching_nodes(nodes, "a").tolist()
    ([False, True], [True, False])
    >>> nodes["seen"] = pd.date_range("2024", periods=2)
    >>> matching_nodes(nodes, "seen=2024-01-02").tolist()
    [False, True]
    """
    # A label, a column's name and a value may each hold an "=".
    names = [name for name in nodes.columns if text.startswith(f"{name}=")]
    labels = nodes.index.to_series()
    if not names and _equal(labels, text).any():
        return _equal(labels, text)
    if not names and named_by in nodes and ("=" not in text or _equal(nodes[named_by], text).any()):
        return _with_value(nodes[named_by], text, "--select: no node has the label or name", labels)
    if not names and "=" not in text:
        return _with_value(labels, text, "--select: no node has the label")
    name = max(names, key=len, default=text.partition("=")[0])
    way_out = "" if len(nodes.columns) else "Give a node table with --nodes."
    values = nodes[column_named(name, nodes.columns, "--select", way_out)]
    return _with_value(values, text[len(name) + 1 :], f"--select: no node has the {name}")


def _with_value(values: pd.Series, text: str, cause: str, *tried: pd.Series) -> np.ndarray:
    """A mask of the values that equal `text`.

    If none does, the error begins with `cause`, and suggests from these and those `tried` before.
    """
    mask = _equal(values, text)
    if not mask.any():
        texts = (str(value) for each in (values, *tried) for value in each.dropna())
        known = label_index(list(dict.fromkeys(texts)))
        hints = (close_labels(known, text) or known.tolist()) if len(known) else []
        way_out = f"Try {quote_some(hints, most=12)}." if hints else "That column is empty."
        raise InputError(f"{cause} {quote(text)}. {way_out}")
    return mask


def _equal(values: pd.Series, text: str) -> np.ndarray:
    """Numbers and times match by value, booleans ignore case, and text must match exactly."""
    objects = values.astype(object)
    kind = pd.api.types.infer_dtype(objects, skipna=True)
    if kind in ("integer", "floating", "mixed-integer-float"):
        same = objects.where(values.notna(), np.nan) == pd.to_numeric(text, errors="coerce")
    elif pd.api.types.is_datetime64_any_dtype(values):
        moment = pd.to_datetime(text, errors="coerce", format="ISO8601")
        same = values.dt.tz_localize(None) == moment.tz_localize(None)
    else:
        same = objects.map(str) == (text.capitalize() if kind == "boolean" else text)
    return same.to_numpy(bool) & values.notna().to_numpy()
