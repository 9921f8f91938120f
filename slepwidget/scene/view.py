"""The settings of a view, each declared once. js/src/shared.ts has their types."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import partial
from numbers import Real
from typing import Annotated, get_args, get_origin

from slepwidget.checks import one_of, real_number, true_or_false, whole_number
from slepwidget.errors import InputError
from slepwidget.scene.frame import BRANCH_VIEW, Axes, is_vector_name
from slepwidget.scene.lens import NamedSelection
from slepwidget.scene.shared import DEFAULTS, LIGHT, TOOL_NAMES, ZOOM
from slepwidget.scene.view_table import ViewTable
from slepwidget.spectral.choose_basis import LensRequest
from slepwidget.wording import quote

Zoom = tuple[float, float, float]
# The names of some layers, in their own order.
Choice = tuple[str, ...]
BranchOrder = tuple[tuple[int, int], ...]
# Takes the node table, a setting's name and a user's value. Returns the table, which has a new
# column if the user gave values for the nodes, and the setting in its stored form.
Check = Callable[[ViewTable, str, object], tuple[ViewTable, object]]


@dataclass(frozen=True)
class Setting:
    """A setting's check, and the first version of the saved format that holds it, if any."""

    check: Check
    saved_since: int | None = None


def _plain(convert: Callable[[object, str], object]) -> Check:
    """The check of a setting that never adds a column to the table."""
    return lambda table, name, value: (table, convert(value, name))


def _items(value: object, name: str, count: int, form: str) -> tuple[object, ...]:
    items = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else ()
    if len(items) != count:
        raise InputError(f"{name} is {form}. It was {quote(value)}.")
    return items


def _optional_text(value: object, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise InputError(f"{name} is some text, or None. It was {quote(value)}.")


def _optional_flag(value: object, name: str) -> bool | None:
    return None if value is None else true_or_false(value, name)


def _layers(table: ViewTable, name: str, value: object) -> tuple[ViewTable, Choice | None]:
    return table, None if value is None else table.graph.layers.chosen(value)


def _axes(value: object, name: str) -> object:
    if value is None or (isinstance(value, str) and value == BRANCH_VIEW):
        return value
    form = '"branches", two vectors such as ("s1", "s2") or ("u3", "u4"), or None for the default'
    axes = _items(value, name, 2, form)
    if not all(map(is_vector_name, axes)):
        raise InputError(f"{name} is {form}. It was {quote(value)}.")
    return axes


def _branch_order(value: object, name: str) -> BranchOrder:
    form = "a pair of numbers for each branch: the position of one of its nodes, and its colour"
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"{name} is {form}. It was {quote(value)}.")
    pairs = (_items(pair, name, 2, form) for pair in value)
    numbers = ([whole_number(item, name, least=0) for item in pair] for pair in pairs)
    return tuple((node, color % len(LIGHT.categories)) for node, color in numbers)


def _turn(value: object, name: str) -> tuple[float, bool]:
    pair = (value, False) if isinstance(value, Real) else value
    degrees, mirrored = _items(pair, name, 2, "(degrees, mirrored), such as (90, False)")
    return real_number(degrees, f"{name}: degrees"), true_or_false(mirrored, f"{name}: mirrored")


def _rotation(value: object, name: str) -> tuple[float, float]:
    yaw, pitch = _items(value, name, 2, "(yaw, pitch) in degrees")
    pitch = real_number(pitch, f"{name}: pitch", least=-90, most=90)
    return real_number(yaw, f"{name}: yaw"), pitch


def _zoom(value: object, name: str) -> Zoom:
    triple = (value, 0, 0) if isinstance(value, Real) else value
    factor, x, y = _items(triple, name, 3, "(factor, x, y), and (1, 0, 0) shows the whole picture")
    factor = real_number(factor, f"{name}: factor", least=ZOOM["min"], most=ZOOM["max"])
    return factor, real_number(x, f"{name}: x"), real_number(y, f"{name}: y")


@dataclass(frozen=True, eq=False)
class View:
    """Everything that can be set in the explorer. `Explorer` says what each value means.

    The default of each setting stands under its name in shared.json.
    """

    request: LensRequest
    tour: tuple[NamedSelection, ...]

    color: Annotated[str | None, Setting(ViewTable.with_style, saved_since=1)]
    size: Annotated[str | None, Setting(ViewTable.with_style, saved_since=1)]
    label: Annotated[str | None, Setting(ViewTable.with_style, saved_since=1)]
    position: Annotated[
        tuple[str, ...] | str | None, Setting(ViewTable.with_position, saved_since=1)
    ]
    categorical: Annotated[bool, Setting(_plain(true_or_false), saved_since=3)]
    layers: Annotated[Choice | None, Setting(_layers, saved_since=3)]
    against: Annotated[Choice | None, Setting(_layers, saved_since=3)]
    axes: Annotated[Axes, Setting(_plain(_axes), saved_since=1)]
    branch_order: Annotated[BranchOrder, Setting(_plain(_branch_order), saved_since=3)]
    turn: Annotated[tuple[float, bool], Setting(_plain(_turn), saved_since=1)]
    rotation: Annotated[tuple[float, float], Setting(_plain(_rotation), saved_since=1)]
    network_zoom: Annotated[Zoom, Setting(_plain(_zoom), saved_since=1)]
    slepian_zoom: Annotated[Zoom, Setting(_plain(_zoom), saved_since=1)]
    edges: Annotated[bool, Setting(_plain(true_or_false), saved_since=1)]
    compress: Annotated[bool, Setting(_plain(true_or_false), saved_since=2)]
    chance: Annotated[bool | None, Setting(_plain(_optional_flag), saved_since=1)]
    tool: Annotated[str, Setting(_plain(partial(one_of, options=TOOL_NAMES)), saved_since=1)]
    stop: Annotated[str | None, Setting(_plain(_optional_text), saved_since=3)]

    @classmethod
    def default(cls, request: LensRequest) -> "View":
        """The view through a lens, before any setting is changed."""
        return cls(request, (), **{name: DEFAULTS[name] for name in SETTINGS})


SETTINGS: dict[str, Setting] = {
    field.name: get_args(field.type)[1]
    for field in fields(View)
    if get_origin(field.type) is Annotated
}


def checked_values(
    table: ViewTable, settings: Mapping[str, object]
) -> tuple[ViewTable, dict[str, object]]:
    """The table with any columns that the settings add, and the settings in their stored form."""
    values = {}
    for name, value in settings.items():
        if name in SETTINGS:
            table, values[name] = SETTINGS[name].check(table, name, value)
    return table, values
