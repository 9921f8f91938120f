"""The colours of the explorer's light theme, as in js/src/render/colors.ts."""

from collections.abc import Sequence

import numpy as np

from slepwidget.scene.shared import LIGHT

PAPER = "#ffffff"
INK = "#1c2430"
MUTED = "#5b6675"
GUIDE = "#c3cad4"
LAND = "#f0f2f5"
COAST = "#d3d9e1"
EDGE = "#66758a"
NEGATIVE = "#d1392f"
ACCENT = "#1f68d1"
NEUTRAL = "#98a2b0"
MISSING = "#4a4f57"
CONCENTRATION = ("#eef2f8", "#a9c8f0", "#2f74d6")
CHANCE = LIGHT.categories[1]


def rgb(color: str) -> np.ndarray:
    """Red, green and blue from 0 to 1."""
    return np.frombuffer(bytes.fromhex(color[1:]), np.uint8) / 255


def ramp(stops: Sequence[str]) -> np.ndarray:
    """256 colours through the stops."""
    places = np.linspace(0, 255, len(stops))
    channels = np.array([rgb(stop) for stop in stops]).T
    return np.column_stack([np.interp(np.arange(256), places, values) for values in channels])


def mix(start: np.ndarray, end: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """A colour for each amount, which is 0 at `start` and 1 at `end`."""
    return start + (end - start) * amounts[:, None]
