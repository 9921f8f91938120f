"""Selections: from whatever a user passes to one weight for each node."""

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.graph.alignment import by_label
from slepwidget.graph.frozen import frozen_array
from slepwidget.tables.labels import has_row_numbers, label_index, locate, unknown_labels_message
from slepwidget.wording import count, quote

# One label, several, a mask, or weights in [0, 1] by label or in node order.
Selection: TypeAlias = Hashable | Iterable[Hashable] | Mapping[Any, float] | None

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_FORMS = (
    "A selection is a list of labels, a boolean mask, or a Series or dict from label to a weight "
    "in [0, 1]"
)


class Labelled(Protocol):
    """A graph, or anything else that has its labels."""

    @property
    def labels(self) -> pd.Index: ...


def selection_weights(graph: Labelled, selection: Any) -> np.ndarray:
    """The weight in [0, 1] of each node, in node order, as a read-only array.

    `selection` is None, one label, any collection of labels (never positions), a boolean mask,
    an array with one weight a node, or a Series or dict from label to a boolean or a weight.

    >>> from slepwidget import Graph
    >>> graph = Graph([[0, 1, 0], [1, 0, 1], [0, 1, 0]], nodes=[10, 0, 5])
    >>> selection_weights(graph, [0]).tolist()
    [0.0, 1.0, 0.0]
    >>> selection_weights(graph, {5: 0.5}).tolist()
    [0.0, 0.0, 0.5]
    """
    index = graph.labels
    if _is_mask_in_node_order(selection, index):
        # Matching labels would take longer than the eigenproblem that follows.
        return frozen_array(np.array(selection, dtype=np.float64))
    weights = np.zeros(len(index))
    keyed = isinstance(selection, pd.Series | Mapping) and not _holds_labels(selection)
    if keyed and isinstance(selection, pd.Series) and selection.index.is_(index):
        weights[:] = _checked_weights(selection)
    elif keyed:
        series = by_label(index, selection, "The selection")
        numbered = isinstance(selection, pd.Series) and has_row_numbers(selection.index)
        hint = " A Series is matched by label: for a mask in node order, pass .to_numpy()."
        values = _checked_weights(series)
        weights[_positions(index, series.index, hint if numbered else "")] = values
    elif selection is not None:
        items = _listed(index, selection)
        if _is_per_node(index, items):
            weights[:] = _checked_weights(pd.Series(items.array, index=index))
        else:
            weights[_positions(index, items)] = 1
    return frozen_array(weights)


def label_positions(graph: Labelled, labels: Any) -> np.ndarray:
    """The rows of one label or of several, in the order given. An unknown label is an error."""
    index = graph.labels
    return _positions(index, _listed(index, labels))


def _positions(index: pd.Index, wanted: pd.Index, hint: str = "") -> np.ndarray:
    positions = locate(index, wanted)
    if (positions < 0).any():
        raise InputError(unknown_labels_message(index, wanted[positions < 0]) + hint)
    return positions


def _holds_labels(selection: pd.Series | Mapping[Any, Any]) -> bool:
    """Whether it holds labels, as a column of text or tuples does, and not weights."""
    if isinstance(selection, Mapping):
        return isinstance(selection, Set)  # networkx's `G.nodes` is both
    if selection.dtype.kind != "O":
        return False
    return any(isinstance(value, str | tuple) for value in selection.tolist())


def _listed(index: pd.Index, labels: Any) -> pd.Index:
    """One label or many as an Index. A tuple is one label wherever it can be."""
    if getattr(labels, "ndim", 1) == 0:
        labels = labels[()] if isinstance(labels, np.ndarray) else labels
    elif getattr(labels, "ndim", 1) > 1:
        hint = " For a table's rows, pass table.index." if isinstance(labels, pd.DataFrame) else ""
        raise InputError(f"{_FORMS}, not something with rows and columns.{hint}")
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        return label_index([labels])
    if isinstance(labels, tuple | frozenset) and labels and index.dtype == "object":
        parts = label_index(labels)
        if pd.api.types.is_hashable(labels) and (
            labels in index or (not _is_mask(parts) and _are_parts_of_one(index, parts))
        ):
            return label_index([labels])
        return parts
    return label_index(labels)


def _are_parts_of_one(index: pd.Index, parts: pd.Index) -> bool:
    """Whether a tuple that is no label was meant as one, as (0, 99) is on a grid."""
    return (
        isinstance(index[0], tuple)
        and not any(isinstance(part, tuple) or not isinstance(part, Hashable) for part in parts)
        and bool((locate(index, parts) < 0).all())
    )


def _is_mask(items: pd.Index | pd.Series) -> bool:
    return pd.api.types.infer_dtype(items, skipna=True) == "boolean"


def _is_per_node(index: pd.Index, items: pd.Index) -> bool:
    """Whether `items` is a mask or weights in node order, and not a list of labels."""
    if _is_mask(items):
        if len(items) != len(index) and (locate(index, items) < 0).any():
            raise InputError(
                f"The mask has {count(len(items), 'value')} for {count(len(index), 'node')}. "
                "Give one for each node, or a list of labels."
            )
        return len(items) == len(index)
    kind = pd.api.types.infer_dtype(items)
    if len(items) != len(index) or kind not in _NUMBERS:
        return False
    if kind != "integer":
        return not items.is_unique or bool((locate(index, items) < 0).any())
    if len(items) > 2 and items.isin([0, 1]).all():
        raise InputError(
            "The selection has a 0 or a 1 for each node, which could be a mask or labels. For a "
            "mask, pass np.asarray(selection, dtype=bool); for labels, give each one once."
        )
    return False


def _is_mask_in_node_order(selection: Any, index: pd.Index) -> bool:
    if isinstance(selection, pd.Series):
        return selection.dtype == bool and selection.index.is_(index)
    return (
        type(selection) is np.ndarray and selection.dtype == bool and selection.shape == index.shape
    )


def _checked_weights(values: pd.Series) -> np.ndarray:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    if _is_mask(values):
        # As in pandas, a comparison with a missing value selects nothing.
        return values.astype("boolean").to_numpy(dtype=float, na_value=0.0)
    numbers = values if values.dtype.kind in "iuf" else values.astype(object).map(_number)
    weights = numbers.to_numpy(dtype=float, na_value=np.nan)
    wrong = ~((weights >= 0) & (weights <= 1))
    if wrong.any():
        at = int(wrong.argmax())
        if pd.isna(values.iloc[at]) is True:
            way_out = "Fill missing weights with .fillna(0)."
        elif values.dtype.kind in "iu":
            way_out = "If these values are labels, pass them as a list."
        else:
            way_out = "Scale the weights, or compare them with a threshold to get a mask."
        raise InputError(
            f"A selection's weights must lie in [0, 1], and node {quote(values.index[at])} has "
            f"{quote(values.iloc[at])}. {way_out}"
        )
    return weights


def _number(value: Any) -> float:
    return float(value) if isinstance(value, int | float | np.number | np.bool_) else np.nan
