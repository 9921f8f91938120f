"""The settings of a view, each declared once. js/src/shared.ts has their types."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from numbers import Real
from typing import Annotated, get_args, get_origin

import numpy as np

from slepwidget.errors import InputError
from slepwidget.scene.frame import is_vector_name
from slepwidget.scene.lens import Lens, NamedSelection
from slepwidget.scene.shared import DEFAULTS, KEPT_SETTINGS, TOOL_NAMES, ZOOM
from slepwidget.scene.view_table import NodeTable
from slepwidget.wording import quote

Zoom = tuple[float, float, float]
# Takes the node table, a setting's name and a user's value. Returns the table, which has a new
# column if the value was one for each node, and the value in its stored form.
Check = Callable[[NodeTable, str, object], tuple[NodeTable, object]]


@dataclass(frozen=True)
class Setting:
    """A setting's check, and the first version of the saved format that holds it, if any."""

    check: Check
    saved_since: int | None = None


def _converted_by(convert: Callable[[object], object], expected: str) -> Check:
    """A check that needs no table. `convert` raises ValueError for a bad value."""

    def check(table: NodeTable, name: str, value: object) -> tuple[NodeTable, object]:
        try:
            return table, convert(value)
        except ValueError:
            raise InputError(f"{name} is {expected}. It was {quote(value)}.") from None

    return check


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _items(value: object) -> Iterable[object]:
    if not isinstance(value, Iterable):
        raise ValueError
    return value


def _number(value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError
    return float(value)


def _flag(value: object) -> bool:
    _require(isinstance(value, bool | np.bool_))
    return bool(value)


def _axes(value: object) -> object:
    if value is None:
        return None
    first, second = _items(value)
    _require(is_vector_name(first) and is_vector_name(second))
    return first, second


def _turn(value: object) -> tuple[float, bool]:
    degrees, mirrored = (value, False) if isinstance(value, Real) else _items(value)
    return _number(degrees), _flag(mirrored)


def _rotation(value: object) -> tuple[float, float]:
    yaw, pitch = map(_number, _items(value))
    _require(abs(pitch) <= 90)
    return yaw, pitch


def _zoom(value: object) -> Zoom:
    factor, x, y = map(_number, (value, 0, 0) if isinstance(value, Real) else _items(value))
    _require(ZOOM["min"] <= factor <= ZOOM["max"])
    return factor, x, y


def _tool(value: object) -> object:
    _require(isinstance(value, str) and value in TOOL_NAMES)
    return value


_AXES = _converted_by(
    _axes, 'two vectors, such as ("s1", "s2") or ("u3", "u4"), or None for the default'
)
_TURN = _converted_by(_turn, "(degrees, mirrored), such as (90, False)")
_ROTATION = _converted_by(_rotation, "(yaw, pitch) in degrees, with the pitch from -90 to 90")
_ZOOM = _converted_by(
    _zoom,
    f"(factor, x, y), with a factor from {ZOOM['min']} to {ZOOM['max']}; "
    "(1, 0, 0) shows the whole picture",
)
_FLAG = _converted_by(_flag, "True or False")
_OPTIONAL_FLAG = _converted_by(
    lambda value: None if value is None else _flag(value), "True, False or None"
)
_TOOL = _converted_by(_tool, f"one of {tuple(TOOL_NAMES)}")


@dataclass(frozen=True, eq=False)
class View:
    """Everything that can be set in the explorer. `Explorer` says what each value means.

    The default of each setting stands under its name in shared.json.
    """

    lens: Lens
    # The bandwidth is picked again at the first selection, unless it is set before.
    repick: bool
    tour: tuple[NamedSelection, ...]

    color: Annotated[str | None, Setting(NodeTable.with_style, saved_since=1)]
    size: Annotated[str | None, Setting(NodeTable.with_style, saved_since=1)]
    label: Annotated[str | None, Setting(NodeTable.with_style, saved_since=1)]
    position: Annotated[
        tuple[str, ...] | str | None, Setting(NodeTable.with_position, saved_since=1)
    ]
    axes: Annotated[tuple[str, str] | None, Setting(_AXES, saved_since=1)]
    turn: Annotated[tuple[float, bool], Setting(_TURN, saved_since=1)]
    rotation: Annotated[tuple[float, float], Setting(_ROTATION, saved_since=1)]
    network_zoom: Annotated[Zoom, Setting(_ZOOM, saved_since=1)]
    slepian_zoom: Annotated[Zoom, Setting(_ZOOM, saved_since=1)]
    edges: Annotated[bool, Setting(_FLAG, saved_since=1)]
    compress: Annotated[bool, Setting(_FLAG, saved_since=2)]
    chance: Annotated[bool | None, Setting(_OPTIONAL_FLAG, saved_since=1)]
    tool: Annotated[str, Setting(_TOOL, saved_since=1)]

    @classmethod
    def default(cls, lens: Lens) -> "View":
        """The view through a lens, before any setting is changed."""
        return cls(lens, False, (), **{name: DEFAULTS[name] for name in SETTINGS})

    def named(self, name: str, caption: str) -> NamedSelection:
        """The lens, and the way that it is shown, under a name."""
        kept = {setting: getattr(self, setting) for setting in KEPT_SETTINGS}
        return NamedSelection(name, caption, self.lens, kept)


SETTINGS: dict[str, Setting] = {
    field.name: get_args(field.type)[1]
    for field in fields(View)
    if get_origin(field.type) is Annotated
}
