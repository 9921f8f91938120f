"""Where the network view puts each node: on a map, in a plane or in space."""

import json
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import numpy as np
import pandas as pd

from slepwidget.checks import column_named
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.graph.alignment import align
from slepwidget.layout import force_layout
from slepwidget.tables.frames import in_pandas

Kind = Literal["map", "plane", "space"]

# Coordinates that a user passes as `position` become columns whose names start with this.
GIVEN_PREFIX = "position "

_LONGITUDES = ("longitude", "lon", "lng", "long")
_LATITUDES = ("latitude", "lat")
_AXES = ("x", "y", "z")


@dataclass(frozen=True, eq=False, repr=False)
class Positions:
    """Read-only coordinates with y up: N × 3 in space, else N × 2, NaN where a node has none.

    On a map they are already projected. `columns` names the table columns that they came
    from, and is empty for the force layout.
    """

    kind: Kind
    coordinates: np.ndarray
    columns: tuple[str, ...]

    def __repr__(self) -> str:
        source = ", ".join(map(str, self.columns)) or "the force layout"
        return f"<Positions: {len(self.coordinates):,} nodes, {self.kind}, from {source}>"


def find_positions(
    graph: Graph, table: pd.DataFrame, position: str | Sequence[str] | None = None
) -> Positions:
    """Positions from two or three columns of the node table, or from the force layout.

    `position` is the columns' names or "layout". None takes the first of `position_choices`, or
    the layout if there is none. Columns named like longitude and latitude make a map.

    >>> table = pd.DataFrame({"Lat": [46.2, 41.0], "Lon": [6.1, 28.8]})
    >>> find_positions(Graph(np.ones((2, 2))), table)
    <Positions: 2 nodes, map, from Lon, Lat>
    """
    if position is None:
        position = next(iter(position_choices(table)), "layout")
    if isinstance(position, str) and position == "layout":
        return Positions("plane", force_layout(graph), ())
    if not isinstance(position, tuple | list) or len(position) not in (2, 3):
        raise InputError(
            'position must be "layout", or the names of two or three columns such as '
            f'("x", "y"), not {position!r:.80}.'
        )
    return _from_columns(table, tuple(position))


def position_choices(table: pd.DataFrame) -> list[tuple[str, ...]]:
    """The sets of columns that can place the nodes, the default first.

    >>> position_choices(pd.DataFrame({"x": [0, 1], "y": [1, 0], "z": [2, 3]}))
    [('x', 'y', 'z'), ('x', 'y'), ('x', 'z'), ('y', 'z')]
    """
    x, y, z = (_named(table.columns, (axis,)) for axis in _AXES)
    candidates = [_geographic(table.columns), (x, y, z), (x, y), (x, z), (y, z)]
    choices: list[tuple[str, ...]] = []
    for columns in candidates:
        if None in columns:
            continue
        try:
            positions = _from_columns(table, columns)
        except InputError:
            continue
        spread = np.nanmax(positions.coordinates, 0) > np.nanmin(positions.coordinates, 0)
        if columns in ((x, z), (y, z)):
            usable = (x, y, z) in choices and spread.all()
        else:
            # Some programs save zeros for every node of a graph that was never laid out.
            usable = spread.any() and len(spread) == len(columns)
        if usable:
            choices.append(columns)
    return choices


def position_table(index: pd.Index, value: object) -> pd.DataFrame:
    """Columns x, y(, z) or longitude, latitude, in the order of `index`, from given points.

    An array has one row for each node. A DataFrame, or a dict from label to point as networkx
    makes, aligns by label, and may leave nodes out.

    >>> position_table(pd.Index(["a", "b"]), {"b": (1, 2), "a": (3, 4)})
         x    y
    a  3.0  4.0
    b  1.0  2.0
    """
    names: tuple[str, ...] = _AXES
    labels, value = None, in_pandas(value)
    if isinstance(value, pd.DataFrame):
        geographic = _geographic(value.columns)
        axes = [_named(value.columns, (axis,)) for axis in _AXES]
        table = value
        if None not in geographic:
            table, names = value[list(geographic)], ("longitude", "latitude")
        elif None not in axes[:2]:
            table = value[[axis for axis in axes if axis is not None]]
        labels, value = table.index, table.astype(object).where(table.notna(), np.nan)
    elif isinstance(value, Mapping | pd.Series):
        labels = pd.Index([label for label, _ in value.items()], tupleize_cols=False)
        value = [point for _, point in value.items()]

    wanted = "position must give two or three numbers for each node"
    try:
        points = np.array(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{wanted}: {error}") from None
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise InputError(f"{wanted}, and its shape is {points.shape}.")
    columns = {
        name: align(index, axis if labels is None else pd.Series(axis, labels), "position")
        for name, axis in zip(names, points.T, strict=False)
    }
    return pd.DataFrame({name: axis.to_numpy(float) for name, axis in columns.items()}, index)


@cache
def coastlines() -> tuple[np.ndarray, ...]:
    """The coastlines, from Natural Earth, as closed n × 2 rings projected like a map's nodes."""
    file = json.loads((files("slepwidget.scene") / "coastlines.json").read_text(encoding="utf-8"))
    rings = [np.reshape(steps, (-1, 2)).cumsum(axis=0) for steps in file["differences"]]
    closed = np.concatenate([part for ring in rings for part in (ring, ring[:1])])
    points = _miller(closed / file["steps_per_degree"])
    points.flags.writeable = False
    return tuple(np.split(points, np.cumsum([len(ring) + 1 for ring in rings[:-1]])))


def _miller(degrees: np.ndarray) -> np.ndarray:
    """Miller's cylindrical projection, which unlike Mercator's can show the poles."""
    longitude, latitude = np.radians(degrees).T
    return np.column_stack([longitude, 1.25 * np.arcsinh(np.tan(0.8 * latitude))])


def _named(columns: Iterable[Hashable], names: tuple[str, ...]) -> Any:
    """The first column that has one of `names`, in any case, or None."""
    for name in names:
        if name in columns:
            return name
        for column in columns:
            if isinstance(column, str) and column.strip().lower() == name:
                return column
    return None


def _geographic(columns: Collection[Hashable]) -> tuple[Any, ...]:
    return _named(columns, _LONGITUDES), _named(columns, _LATITUDES)


def _from_columns(table: pd.DataFrame, columns: tuple[str, ...]) -> Positions:
    is_map = columns == (f"{GIVEN_PREFIX}longitude", f"{GIVEN_PREFIX}latitude")
    if len(columns) == 2 and None not in _geographic(columns):
        is_map, columns = True, _geographic(columns)
    points = np.column_stack([_numbers(table, column) for column in columns])
    if points.shape[1] == 3 and len(np.unique(points[np.isfinite(points[:, 2]), 2])) <= 1:
        points = points[:, :2].copy()
    points[~np.isfinite(points).all(axis=1)] = np.nan
    if np.isnan(points).all():
        raise InputError(
            f"No node has a number in each of the columns {columns}.",
            Advice("for a force layout", position="layout"),
        )
    if is_map:
        points = _miller(_on_the_globe(points, columns))
    points.flags.writeable = False
    kind: Kind = "map" if is_map else "plane" if points.shape[1] == 2 else "space"
    return Positions(kind, points, columns)


def _numbers(table: pd.DataFrame, column: str) -> np.ndarray:
    column_named(column, table.columns, "position")
    numbers = pd.to_numeric(table[column], errors="coerce")
    is_numeric = table[column].dtype.kind not in "bcmM" and numbers.notna().any()
    if not is_numeric and table[column].notna().any():
        example = str(table[column].dropna().iloc[0])
        raise InputError(f"position: column {column!r} holds {example!r}, and needs numbers.")
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def _on_the_globe(degrees: np.ndarray, columns: tuple[str, ...]) -> np.ndarray:
    """Check the ranges, and bring longitudes counted from 0 to 360 into ±180."""
    for values, column, low, high in zip(degrees.T, columns, (-180, -90), (360, 90), strict=True):
        outside = values[(values < low) | (values > high)]
        if len(outside):
            raise InputError(
                f"position: column {column!r} holds {outside[0]:g}, and a map needs degrees from "
                f"{low} to {high}. Fix it, or name the columns x and y to draw them as they are."
            )
    degrees[degrees[:, 0] > 180, 0] -= 360
    return degrees
