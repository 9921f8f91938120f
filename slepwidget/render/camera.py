"""Maps data coordinates, y up, to a view's pixels, y down, with one scale for both axes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from slepwidget.render.projection import Projection
from slepwidget.scene.shared import CAMERA
from slepwidget.scene.view import Zoom


@dataclass(frozen=True, eq=False)
class Camera:
    """`centre` is in data coordinates, `scale` in pixels for each unit, and `size` in pixels."""

    centre: np.ndarray
    scale: float
    size: np.ndarray

    @classmethod
    def fitting(cls, projection: Projection, zoom: Zoom, width: float, height: float) -> Self:
        """The camera that fits the whole projection into a view, and then zooms."""
        size, spans = np.array([width, height]), projection.high - projection.low
        room = size - 2 * np.minimum(CAMERA["margin"], CAMERA["margin_share"] * size)
        # A zoom is a magnification, and then a shift in x and y in this unit.
        unit = spans.max() / 2 or 1.0
        centre = (projection.low + projection.high) / 2 + unit * np.array(zoom[1:])
        return cls(centre, zoom[0] / ((spans / room).max() or 2 / room.min()), size)

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return self.size / 2 + (points - self.centre) * [self.scale, -self.scale]

    def in_view(self, points: np.ndarray) -> np.ndarray:
        reach = self.size / 2 / self.scale
        x, y = (np.abs(points[:, k] - self.centre[k]) <= reach[k] for k in range(2))
        return x & y
