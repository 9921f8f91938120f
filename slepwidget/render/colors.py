"""Colours as arrays of red, green and blue from 0 to 1."""

from collections.abc import Sequence

import numpy as np


def rgb(color: str) -> np.ndarray:
    """The channels of "#rrggbb"."""
    return np.frombuffer(bytes.fromhex(color[1:]), np.uint8) / 255


def gradient(stops: Sequence[str]) -> np.ndarray:
    """256 colours that pass evenly through the stops."""
    places = np.linspace(0, 255, len(stops))
    channels = np.array([rgb(stop) for stop in stops]).T
    return np.column_stack([np.interp(np.arange(256), places, values) for values in channels])


def mix(start: np.ndarray, end: np.ndarray, amounts: np.ndarray | float) -> np.ndarray:
    """A colour for each amount, which is 0 at `start` and 1 at `end`."""
    return start + (end - start) * np.reshape(amounts, (-1, 1))
