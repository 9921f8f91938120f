"""Turning a selection, in any form that a user may pass, into one weight for each node."""

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.graph.alignment import by_label
from slepwidget.graph.frozen import frozen_array
from slepwidget.tables.frames import in_pandas
from slepwidget.tables.labels import has_row_numbers, label_index, locate
from slepwidget.tables.look_alikes import unknown_labels_message
from slepwidget.wording import count, quote

# One label, several, a mask, or weights in [0, 1] by label or in node order.
Selection: TypeAlias = Hashable | Iterable[Hashable] | Mapping[Any, float] | None

# What pandas' `infer_dtype` calls a list of numbers.
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


class Labelled(Protocol):
    """A `Graph`, which cannot be imported here because it imports this file."""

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
    is_mask_array = type(selection) is np.ndarray and selection.dtype == bool
    if is_mask_array and selection.shape == index.shape:
        # A shortcut: the checks below would take longer than solving for the Slepian vectors.
        return frozen_array(selection.astype(float))
    weights = np.zeros(len(index))
    if selection is None:
        return frozen_array(weights)
    selection = in_pandas(selection)
    if not _maps_labels_to_weights(selection):
        items = _as_index(index, selection)
        if _is_per_node(index, items):
            weights[:] = _checked_weights(pd.Series(items.array, index=index))
        else:
            weights[_positions(index, items)] = 1
    elif isinstance(selection, pd.Series) and selection.index.is_(index):
        weights[:] = _checked_weights(selection)
    else:
        series = by_label(index, selection, "The selection")
        numbered = isinstance(selection, pd.Series) and has_row_numbers(selection.index)
        hint = " A Series is matched by label: for a mask in node order, pass .to_numpy()."
        values = _checked_weights(series)
        weights[_positions(index, series.index, hint if numbered else "")] = values
    return frozen_array(weights)


def label_positions(graph: Labelled, labels: Any) -> np.ndarray:
    """The rows of one label or of several, in the order given. An unknown label is an error."""
    return _positions(graph.labels, _as_index(graph.labels, labels))


def _positions(index: pd.Index, wanted: pd.Index, hint: str = "") -> np.ndarray:
    positions = locate(index, wanted)
    if (positions < 0).any():
        raise InputError(unknown_labels_message(index, wanted[positions < 0]) + hint)
    return positions


def _maps_labels_to_weights(selection: object) -> bool:
    """Whether it is a dict or a Series. A column of text or tuples is only a list of labels."""
    if not isinstance(selection, pd.Series):
        # networkx's `G.nodes` is a Mapping, and also a Set of labels.
        return isinstance(selection, Mapping) and not isinstance(selection, Set)
    values = selection.tolist() if selection.dtype.kind == "O" else []
    return not any(isinstance(value, str | tuple) for value in values)


def _as_index(index: pd.Index, labels: Any) -> pd.Index:
    """One label or many as an Index. `index` holds the graph's labels."""
    if isinstance(labels, np.ndarray) and labels.ndim == 0:
        labels = labels[()]
    elif getattr(labels, "ndim", 1) > 1:
        hint = " For a table's rows, pass table.index." if isinstance(labels, pd.DataFrame) else ""
        raise InputError(
            "A selection is a list of labels, a boolean mask, or a Series or dict from label to a "
            f"weight in [0, 1], not something with rows and columns.{hint}"
        )
    return label_index([labels] if _is_one_label(index, labels) else labels)


def _is_one_label(index: pd.Index, value: object) -> bool:
    """Whether `value` is one label and not several. A tuple that is a node is one label."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return True
    if not isinstance(value, tuple | frozenset) or index.dtype != "object":
        return False
    items = label_index(value)
    if items.empty or not pd.api.types.is_hashable(value):
        return False
    # Among labels that are tuples, (0, 99) is meant as one even if there is no such node.
    return value in index or (
        isinstance(index[0], tuple)
        and not _is_mask(items)
        and not any(isinstance(item, tuple) for item in items)
        and bool((locate(index, items) < 0).all())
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
        # Floats are labels only if they are distinct, and each is the label of a node.
        return not items.is_unique or bool((locate(index, items) < 0).any())
    if len(items) > 2 and items.isin([0, 1]).all():
        raise InputError(
            "The selection has a 0 or a 1 for each node, which could be a mask or labels. For a "
            "mask, pass np.asarray(selection, dtype=bool); for labels, give each one once."
        )
    return False


def _checked_weights(values: pd.Series) -> np.ndarray:
    """Booleans or numbers as floats, which must lie in [0, 1]."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    if _is_mask(values):
        # As in pandas, a comparison with a missing value selects nothing.
        return values.to_numpy(dtype=float, na_value=0.0)
    numbers = values if values.dtype.kind in "iuf" else values.astype(object).map(_number_or_nan)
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


def _number_or_nan(value: Any) -> float:
    return float(value) if isinstance(value, int | float | np.number | np.bool_) else np.nan
