"""The columns that a view can show: the graph's own, and those added to the explorer."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from slepwidget.checks import column_named
from slepwidget.community import Partition
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.alignment import align
from slepwidget.scene.columns import NOT_SELECTED, is_numeric
from slepwidget.scene.frame import is_vector_name
from slepwidget.scene.positions import GIVEN_PREFIX, position_table
from slepwidget.wording import quote

# A Series or dict by label, values in node order, or a Partition.
NodeValues = Partition | Iterable[object]

# A role is one of these three settings. Each also accepts these names, which are not columns.
_BUILT_IN = {
    "color": ("angle", "selection"),
    "size": ("degree", "radius", "equal"),
    "label": ("index",),
}
METHOD_TITLES = {
    "kmeans": "k-means",
    "fuzzy_cmeans": "Fuzzy c-means",
    "walktrap": "WalkTrap",
    "leiden": "Leiden",
    "spectral": "Spectral",
    "bisect": "Bisection",
    "within": "Branches",
    "from_labels": "Groups",
}
_MEMBERSHIP = re.compile(r"(.+): in (\d+)")


@dataclass(frozen=True, eq=False)
class AddedColumn:
    """A column in node order.

    Attributes:
        recipe: The Python that makes it again, if that is known.
        from_setting: It came as the value of a setting such as `color`, not by `add_column`.
    """

    values: pd.Series
    recipe: str | None = None
    from_setting: bool = False


class ColumnName(str):
    """The name of an added column, with its values, so that another explorer can be set to it."""

    column: AddedColumn


@dataclass(frozen=True, eq=False)
class ViewTable:
    """The node columns, as the DataFrame `data`. An added column hides the graph's of that name.

    `reserved` names the columns that colour a named selection. New colours never replace those.
    """

    graph: Graph
    added: Mapping[str, AddedColumn] = field(default_factory=dict)
    reserved: frozenset[str] = frozenset()

    @cached_property
    def data(self) -> pd.DataFrame:
        nodes = self.graph.nodes
        columns: dict[str, object] = {}
        for name, values in nodes.items():
            text = str(name)
            while text in columns:
                text += "'"
            columns[text] = values.array
        columns |= {name: column.values.array for name, column in self.added.items()}
        return pd.DataFrame(columns, index=nodes.index, copy=False)

    def title(self, name: str) -> str:
        """A column's name in menus and legends. That of a partition is put in plain words."""
        if name not in self.added:
            return name
        if membership := self.membership(name):
            return f"Share in group {membership[1]} ({self.title(membership[0])})"
        method, blank, rest = name.partition(" ")
        return METHOD_TITLES.get(method, method) + blank + rest

    def membership(self, name: str) -> tuple[str, int] | None:
        """For a column of fuzzy memberships, the name of its partition and its group."""
        match = _MEMBERSHIP.fullmatch(name) if name in self.added else None
        return (match[1], int(match[2])) if match else None

    def without(self, name: str) -> "ViewTable":
        """Without an added column and its memberships, apart from any that are `reserved`."""
        gone = {key for key in self.added if key == name or _is_membership(key, name)}
        gone -= self.reserved
        return replace(self, added={key: self.added[key] for key in self.added if key not in gone})

    def reserving(self, names: frozenset[str]) -> "ViewTable":
        return self if names == self.reserved else replace(self, reserved=names)

    def with_column(
        self, name: str, values: object, recipe: str | None = None, from_setting: bool = False
    ) -> "ViewTable":
        """With one more column. A fuzzy partition also adds a column for each membership."""
        if not isinstance(name, str) or not name:
            raise InputError(f"A column's name is some text. It was {quote(name)}.")
        if not isinstance(values, Partition):
            column = AddedColumn(self._aligned(values, name), recipe, from_setting)
            return replace(self, added={**self.added, name: column})
        groups = AddedColumn(self._aligned(self._groups(values), name), recipe, from_setting)
        added = {**self.without(name).added, name: groups}
        if (memberships := values.memberships) is not None:
            for group in memberships:
                title = f"{name}: in {group}"
                part = recipe and f"{recipe}.memberships[{group}].rename({title!r})"
                added[title] = AddedColumn(self._aligned(memberships[group], name), part)
        return replace(self, added=added)

    def with_style(
        self, role: str, value: object, recipe: str | None = None
    ) -> tuple["ViewTable", str | None]:
        """Check a colour, size or label. Returns a table that has its column, and the name."""
        if value is None:
            return self, None
        # The result of an analysis, such as `stability`, stands for its number for each node.
        value = getattr(value, "by_node", value)
        if isinstance(value, Partition):
            table, name = self._with_values(role, value, value.method, recipe)
        elif pd.api.types.is_list_like(value) and not self._names_a_column(value):
            table, name = self._with_values(role, value, getattr(value, "name", None))
        else:
            table, name = self._with_attached([value]), str(value)
        if name not in table.data and _is_built_in(role, name):
            return table, name
        column_named(name, table.data.columns, role, _other_choices(role))
        if role == "size" and not is_numeric(table.data[name]):
            raise InputError(f"size needs numbers, and the column {quote(name)} holds none.")
        return table, name

    def with_position(
        self, role: str, value: object
    ) -> tuple["ViewTable", tuple[str, ...] | str | None]:
        """Check a position. Returns a table that has its columns, and their names."""
        if value is None or isinstance(value, str):
            return self, value
        if isinstance(value, tuple | list) and all(pd.api.types.is_scalar(v) for v in value):
            return self._with_attached(value), tuple(map(str, value))
        # With a prefix, they leave the graph's own position columns as they are.
        points = position_table(self.data.index, value).add_prefix(GIVEN_PREFIX)
        added = {str(name): AddedColumn(values, None, True) for name, values in points.items()}
        return replace(self, added={**self.added, **added}), tuple(added)

    def attach_values(self, names: object) -> object:
        """A setting's value, with each name of an added column made a `ColumnName`."""
        if isinstance(names, tuple):
            return tuple(map(self.attach_values, names))
        if not isinstance(names, str) or names not in self.added:
            return names
        name = ColumnName(names)
        name.column = self.added[names]
        return name

    def _with_attached(self, names: Iterable[object]) -> "ViewTable":
        """Add the column that each `ColumnName` carries. It replaces only a `from_setting` one."""
        brought = {}
        for name in names:
            if not isinstance(name, ColumnName) or (own := self.added.get(name)) is name.column:
                continue
            if name not in self.data or (own and own.from_setting):
                values = self._aligned(name.column.values, name)
                brought[str(name)] = replace(name.column, values=values, from_setting=True)
        return replace(self, added={**self.added, **brought}) if brought else self

    def _names_a_column(self, value: object) -> bool:
        return isinstance(value, tuple) and str(value) in self.data

    def _with_values(
        self, role: str, values: object, title: object, recipe: str | None = None
    ) -> tuple["ViewTable", str]:
        """The table with these values as a column, under `title` unless that name is taken."""
        name = title if isinstance(title, str) and title else role
        if name not in self.data and any(_is_built_in(other, name) for other in _BUILT_IN):
            # A column named "s1" would hide the vector of that name from then on.
            name = f"{name} ({role})"
        elif name in self.data:
            partition = isinstance(values, Partition)
            if not partition and self.data[name].equals(self._aligned(values, role)):
                return self, name
            # A Series such as `nodes.age * 2` keeps the name "age", and must not hide that column.
            if name not in self.added or not (partition or name == role):
                name = f"{name} ({role})"
        name = self._unreserved(name)
        return self.with_column(name, values, recipe, from_setting=True), name

    def _unreserved(self, name: str) -> str:
        """The name or, if a named selection is coloured by that column, "name 2" and so on."""
        free, number = name, 1
        while any(kept == free or _is_membership(kept, free) for kept in self.reserved):
            number += 1
            free = f"{name} {number}"
        return free

    def _groups(self, partition: Partition) -> pd.Series:
        # Only the groups found inside a selection have a `whole` graph, and leave out nodes.
        if partition.whole is None or len(partition) == len(self.graph):
            return partition.labels.astype("category")
        names = self._aligned(partition.to_categorical(), partition.method)
        return names.cat.add_categories(NOT_SELECTED).fillna(NOT_SELECTED)

    def _aligned(self, values: object, what: str) -> pd.Series:
        return align(self.data.index, values, what).copy()


def _is_membership(column: str, partition: str) -> bool:
    return column.startswith(f"{partition}: in ")


def _is_built_in(role: str, name: str) -> bool:
    return name in _BUILT_IN[role] or (role == "color" and is_vector_name(name))


def _other_choices(role: str) -> str:
    vectors = ["a vector such as 's1' or 'u2'"] if role == "color" else []
    choices = ", ".join([*map(repr, _BUILT_IN[role]), *vectors])
    return f"It also takes {choices} or one value for each node."
