"""The columns that a view can show: the graph's own, and those added to the explorer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import pandas as pd

from slepwidget.community import Partition
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.table import align
from slepwidget.scene.columns import is_numeric
from slepwidget.scene.positions import position_table
from slepwidget.scene.view import is_vector_name
from slepwidget.wording import quote, quote_some

_BUILT_IN = {"color": ("angle", "selection"), "size": ("degree", "radius", "equal"), "label": ()}


@dataclass(frozen=True, eq=False)
class Added:
    """A column in node order, and the Python that makes it again if that is known."""

    values: pd.Series
    recipe: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """Node columns under text names. An added one hides the graph's column of that name."""

    graph: Graph
    added: Mapping[str, Added] = field(default_factory=dict)

    @cached_property
    def frame(self) -> pd.DataFrame:
        nodes = self.graph.nodes
        columns: dict[str, Any] = {}
        for name, values in nodes.items():
            text = str(name)
            while text in columns:
                text += "'"
            columns[text] = values.array
        columns |= {name: column.values.array for name, column in self.added.items()}
        return pd.DataFrame(columns, index=nodes.index, copy=False)

    def with_column(self, name: str, values: Any, recipe: str | None = None) -> "Table":
        """With one more column. A fuzzy partition brings its memberships along."""
        if not isinstance(name, str) or not name:
            raise InputError(f"A column's name is some text. It was {quote(name)}.")
        added = dict(self.added)
        if isinstance(values, Partition):
            added = {key: old for key, old in added.items() if not key.startswith(f"{name}: in ")}
            if (memberships := values.memberships) is not None:
                for group in memberships:
                    title = f"{name}: in {group}"
                    part = recipe and f"{recipe}.memberships[{group}].rename({title!r})"
                    added[title] = Added(self._aligned(memberships[group], name), part)
            values = values.labels.astype("category")
        added[name] = Added(self._aligned(values, name), recipe)
        return Table(self.graph, added)

    def with_style(
        self, role: str, value: Any, recipe: str | None = None
    ) -> tuple["Table", str | None]:
        """The name that a colour, size or label goes by, and the table that has that column."""
        if value is None:
            return self, None
        if isinstance(value, Partition):
            table, name = self._with_values(role, value, value.method, recipe)
        elif pd.api.types.is_list_like(value) and not self._names_a_column(value):
            table, name = self._with_values(role, value, getattr(value, "name", None))
        else:
            table, name = self, str(value)
        if name not in table.frame:
            if name in _BUILT_IN[role] or (role == "color" and is_vector_name(name)):
                return table, name
            raise InputError(self._unknown(role, name))
        if role == "size" and not is_numeric(table.frame[name]):
            raise InputError(f"size needs numbers, and the column {quote(name)} holds none.")
        return table, name

    def with_position(self, value: Any) -> tuple["Table", tuple[str, ...] | str | None]:
        """The names that positions go by, and the table that has those columns."""
        if value is None or isinstance(value, str):
            return self, value
        if isinstance(value, tuple | list) and all(pd.api.types.is_scalar(v) for v in value):
            return self, tuple(map(str, value))
        points = position_table(self.frame.index, value)
        if "x" in points:
            points = points.add_prefix("position ")
        added = {str(name): Added(values) for name, values in points.items()}
        return Table(self.graph, {**self.added, **added}), tuple(added)

    def _names_a_column(self, value: Any) -> bool:
        return isinstance(value, tuple) and str(value) in self.frame

    def _with_values(
        self, role: str, values: Any, title: Any, recipe: str | None = None
    ) -> tuple["Table", str]:
        name = title if isinstance(title, str) and title else role
        if name in self.frame:
            partition = isinstance(values, Partition)
            if not partition and self.frame[name].equals(self._aligned(values, role)):
                return self, name
            # Values worked out from a column inherit its name, and must not take its place.
            if name not in self.added or not (partition or name == role):
                name = f"{name} ({role})"
        return self.with_column(name, values, recipe), name

    def _aligned(self, values: Any, what: str) -> pd.Series:
        return align(self.frame.index, values, what).copy()

    def _unknown(self, role: str, name: str) -> str:
        columns = list(self.frame.columns)
        close = get_close_matches(name, [*columns, *_BUILT_IN[role]], n=1)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        choices = [
            *([f"a column ({quote_some(columns, 12)})"] if columns else []),
            *map(repr, _BUILT_IN[role]),
            *(["a vector such as 's1' or 'u2'", "a Partition"] if role == "color" else []),
        ]
        listed = "".join(f"{choice}, " for choice in choices)
        way_out = f"Pass {listed}one value for each node, or None."
        return f"{role}: there is no column {quote(name)}.{guess} {way_out}"
