"""Weights and node columns from attributes, as graph libraries and graph files hold them."""

from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.tables.edges import Edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.options import Options
from slepwidget.tables.table import Table
from slepwidget.tables.weights import add_weights
from slepwidget.wording import count, quote

# For each attribute, one value a node or an edge, with None where it is absent.
Attributes = dict[Hashable, list[Any]]


def by_attribute(records: Collection[Mapping[Any, object]]) -> Attributes:
    """Records as columns: `[{"a": 1}, {"b": 2}]` gives `{"a": [1, None], "b": [None, 2]}`."""
    names = dict.fromkeys(chain.from_iterable(records))
    return {name: [record.get(name) for record in records] for name in names}


class _EdgeAttributes(Table):
    """The edges' attributes as a table, whose errors name an edge by its ends."""

    def __init__(self, edges: Edges, attributes: Attributes) -> None:
        columns = {name: pd.Series(values) for name, values in attributes.items()}
        super().__init__(pd.DataFrame(columns), "The graph")
        self._edges = edges

    def place(self, row: int, column: Hashable = None) -> str:
        ends = self._edges.labels[[self._edges.rows[row], self._edges.columns[row]]]
        return f"edge {'–'.join(map(quote, ends))}"


def with_weights(edges: Edges, attributes: Attributes, options: Options) -> Edges:
    """`edges` with the weights among their attributes."""
    table = _EdgeAttributes(edges, attributes)
    table.decimal = options.decimal
    add_weights(edges, table, options, ())
    edges.notes += table.notes
    count_absent_as_one(edges, attributes)
    return edges


def count_absent_as_one(edges: Edges, attributes: Attributes) -> None:
    """Graph libraries and graph formats all count an edge without the weight attribute as 1."""
    name = next((name for name in attributes if str(name) == edges.weight_name), None)
    if name is not None and edges.weights is not None:
        absent = np.array([value is None for value in attributes[name]])
        edges.weights = np.where(absent, 1.0, edges.weights)
        if absent.any():
            edges.notes.append(f"Counted {count(absent.sum(), 'edge')} without {quote(name)} as 1.")


def attribute_table(attributes: Attributes, size: int) -> pd.DataFrame:
    """The attributes of `size` nodes as a table. networkx's `pos` becomes x, y and z."""
    columns = dict(attributes)
    points = columns.get("pos", [])
    given = [point for point in points if point is not None]
    if given and all(map(_is_point, given)) and not {"x", "y", "z"} & columns.keys():
        del columns["pos"]
        for axis, name in enumerate("xyz"[: max(map(len, given))]):
            columns[name] = [
                float(point[axis]) if point is not None and axis < len(point) else np.nan
                for point in points
            ]
    table = {name: _column(values) for name, values in columns.items()}
    return pd.DataFrame(table, index=pd.RangeIndex(size), columns=label_index(table))


def _is_point(value: object) -> bool:
    return (
        isinstance(value, tuple | list | np.ndarray)
        and len(value) in (2, 3)
        and all(isinstance(coordinate, Real) for coordinate in value)
    )


def _column(values: list[Any]) -> pd.Series:
    """Values as a column, in which a gap does not turn integers or booleans into floats."""
    column = pd.Series(np.fromiter(values, dtype=object), dtype=object)
    kind = pd.api.types.infer_dtype(column)
    if column.hasnans and kind in ("integer", "boolean"):
        with suppress(OverflowError, TypeError):
            return pd.Series(pd.array(values, dtype="Int64" if kind == "integer" else "boolean"))
        return column
    return column.infer_objects()
