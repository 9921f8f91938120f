"""Lining values up with the nodes: a Series or dict by label, and an array in node order."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import pandas as pd

from slepwidget.errors import InputError
from slepwidget.tables.frames import in_pandas
from slepwidget.tables.labels import (
    has_row_numbers,
    label_index,
    locate,
    require_distinct,
    require_same_start,
    take,
)
from slepwidget.tables.look_alikes import unknown_labels_message
from slepwidget.wording import count


def with_index_name(labels: pd.Index) -> pd.Index:
    """`labels`, named "node" if they count from 1 with at most half of the numbers skipped.

    Such labels are easily confused with pandas' row numbers, which count from 0. A Series that is
    computed from the node table keeps the name, and so is known to be indexed by label.
    """
    counts_from_one = (
        labels.dtype.kind == "i" and labels.min() == 1 and labels.max() <= 2 * len(labels)
    )
    return labels.rename("node" if counts_from_one else None)


def by_label(index: pd.Index, values: pd.Series | Mapping[Any, Any], what: str) -> pd.Series:
    """A Series or dict as a Series. Refuse keys that repeat, or that may be row numbers."""
    if isinstance(values, Mapping):
        series = pd.Series(list(values.values()), index=label_index(values))
    else:
        series = values.set_axis(label_index(values.index))
    require_distinct(series.index, what)
    require_same_start(index, series.index, what)
    if isinstance(values, pd.Series) and _could_have_row_numbers(index, values):
        raise InputError(
            f"{what} is indexed by numbers that may be a table's row numbers, which count from 0, "
            "and the nodes count from 1. Index the table by label first, as in "
            'table.set_index("id"). If the numbers are labels, add .rename_axis("node").'
        )
    return series


def _could_have_row_numbers(index: pd.Index, values: pd.Series) -> bool:
    """Whether the nodes count from 1, and `values` may come from a table that counts from 0."""
    given = values.index
    if index.name is None or given.name is not None or given.dtype.kind not in "iu":
        return False
    is_column = values.name is not None
    is_mask_of_most = values.dtype == bool and 2 * len(given) > len(index)
    lacks_last_node = given.max() < index.max()
    return 0 in given or ((is_column or is_mask_of_most) and lacks_last_node)


def align(index: pd.Index, values: object, what: str) -> pd.Series:
    """One value for each label in `index`. `what` names the values in errors.

    A Series or dict is matched by label: a node that it lacks gets a missing value, and a label
    that is no node is left out. An array or list is taken in node order.

    >>> align(pd.Index(["a", "b", "c"]), {"c": 3.0, "a": 1.0}, "color").tolist()
    [1.0, nan, 3.0]
    """
    if isinstance(values, Iterable) and type(values).__name__.endswith(("DegreeView", "DataView")):
        values = dict(values)  # networkx's views iterate over pairs of a node and its value
    values = in_pandas(values)
    if not isinstance(values, pd.Series | Mapping):
        return _in_node_order(index, values, what)
    if isinstance(values, pd.Series) and values.index.is_(index):
        return values.copy()
    series = by_label(index, values, what)
    positions = locate(series.index, index)
    matched = int((positions >= 0).sum())
    if len(series) and not matched:
        reason = unknown_labels_message(index, series.index)
    elif has_row_numbers(series.index) and matched < min(len(series), len(index)):
        reason = "It is numbered from 0, and the nodes are not."
    else:
        return take(series, positions).set_axis(index)
    hint = " For values in node order, pass .to_numpy()." if len(series) == len(index) else ""
    raise InputError(f"{what} is matched to the nodes by label. {reason}{hint}")


def _in_node_order(index: pd.Index, values: object, what: str) -> pd.Series:
    is_flat = not isinstance(values, str | bytes | Set) and getattr(values, "ndim", 1) == 1
    if not isinstance(values, Iterable) or not is_flat:
        raise InputError(
            f"{what} must give one value for each node: a Series or dict by label, or a flat list "
            f"or array in node order. This {type(values).__name__} does not."
        )
    series = pd.Series(values if hasattr(values, "dtype") else list(values), copy=True)
    if len(series) != len(index):
        raise InputError(
            f"{what} has {count(len(series), 'value')} for {count(len(index), 'node')}. Give one "
            "for each node, or a Series or dict by label."
        )
    return series.set_axis(index)
