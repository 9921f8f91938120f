"""The state of a view. js/src/state/settings.ts holds the same in the browser."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from slepwidget.errors import InputError
from slepwidget.scene.frame import VECTOR_NAME
from slepwidget.wording import quote

Zoom = tuple[float, float, float]

TOOLS = ("lasso", "box", "move")


@dataclass(frozen=True, eq=False)
class Weights:
    """A selection that is already checked and in node order, so never mistaken for labels."""

    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Stop:
    """A named selection, with the focus that it was kept at."""

    name: str
    caption: str
    weights: np.ndarray
    bandwidth: int
    operator: str
    criterion: str


@dataclass(frozen=True, eq=False)
class View:
    """Everything that can be set in the explorer. `Explorer` says what each value means."""

    weights: np.ndarray
    bandwidth: int
    # The bandwidth is picked again at the first selection, unless it is set before.
    repick: bool = False
    operator: str = "modularity"
    criterion: str = "concentration"
    color: str | None = None
    size: str | None = None
    label: str | None = None
    position: tuple[str, ...] | str | None = None
    axes: tuple[str, str] | None = None
    turn: tuple[float, bool] = (0.0, False)
    rotation: tuple[float, float] = (20.0, 15.0)
    network_zoom: Zoom = (1.0, 0.0, 0.0)
    slepian_zoom: Zoom = (1.0, 0.0, 0.0)
    edges: bool = True
    chance: bool = False
    tool: str = "lasso"
    tour: tuple[Stop, ...] = ()


def is_vector_name(name: object) -> bool:
    """Whether `name` is like "s3", the third Slepian vector, or "u3", the third eigenvector."""
    return isinstance(name, str) and VECTOR_NAME.fullmatch(name) is not None


def checked_setting(name: str, value: Any) -> Any:
    """A setting that needs no graph to be judged, in its one stored form."""
    if name not in _PLAIN_SETTINGS:
        raise InputError(
            f"The explorer has no setting {name!r}. It has selection, bandwidth, operator, "
            f"criterion, color, size, label, position, tour, {', '.join(_PLAIN_SETTINGS)}."
        )
    convert, form = _PLAIN_SETTINGS[name]
    try:
        return convert(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} is {form}. It was {quote(value)}.") from None


def _require(holds: bool, value: Any) -> Any:
    if not holds:
        raise ValueError
    return value


def _number(value: Any) -> float:
    return _require(isinstance(value, Real) and math.isfinite(value), float(value))


def _flag(value: Any) -> bool:
    return _require(isinstance(value, bool | np.bool_), bool(value))


def _axes(value: Any) -> tuple[str, str] | None:
    if value is None:
        return None
    first, second = value
    return _require(is_vector_name(first) and is_vector_name(second), (first, second))


def _turn(value: Any) -> tuple[float, bool]:
    degrees, mirrored = (value, False) if isinstance(value, Real) else value
    return _number(degrees), _flag(mirrored)


def _rotation(value: Any) -> tuple[float, float]:
    yaw, pitch = map(_number, value)
    return _require(abs(pitch) <= 90, (yaw, pitch))


def _zoom(value: Any) -> Zoom:
    factor, x, y = map(_number, (value, 0, 0) if isinstance(value, Real) else value)
    return _require(0.5 <= factor <= 500, (factor, x, y))


_ZOOM_FORM = "(factor, x, y), with a factor from 0.5 to 500; (1, 0, 0) shows the whole picture"
_PLAIN_SETTINGS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "axes": (_axes, 'two vectors, such as ("s1", "s2") or ("u3", "u4"), or None for the default'),
    "turn": (_turn, "(degrees, mirrored), such as (90, False)"),
    "rotation": (_rotation, "(yaw, pitch) in degrees, with the pitch from -90 to 90"),
    "network_zoom": (_zoom, _ZOOM_FORM),
    "slepian_zoom": (_zoom, _ZOOM_FORM),
    "edges": (_flag, "True or False"),
    "chance": (_flag, "True or False"),
    "tool": (lambda value: _require(value in TOOLS, value), f"one of {TOOLS}"),
}
