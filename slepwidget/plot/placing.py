"""Where things lie in a view, as in js/src/render/placing.ts and camera.ts."""

from dataclasses import dataclass

import numpy as np

from slepwidget.scene.positions import Positions
from slepwidget.scene.view import Zoom

_MARGIN = 30


@dataclass(frozen=True, eq=False)
class Placing:
    """N × 2 points with y up, and the corners of the box that a view frames.

    Attributes:
        depths: How far each node is from the eye, for points in space.
        shelf: How many nodes have no position, and the top left corner of their rows.
    """

    points: np.ndarray
    low: np.ndarray
    high: np.ndarray
    depths: np.ndarray | None = None
    shelf: tuple[int, np.ndarray] | None = None


def bounds(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the box around the points that have a position."""
    # Axis by axis is many times quicker than along the rows.
    low = np.array([np.fmin.reduce(axis) for axis in points.T], dtype=float)
    return low, np.array([np.fmax.reduce(axis) for axis in points.T], dtype=float)


def place_nodes(positions: Positions, rotation: tuple[float, float]) -> Placing:
    """The network view's points. Those with no position are lined up beneath the others."""
    points, depths = positions.coordinates, None
    low, high = bounds(points)
    if positions.kind == "space":
        seen = _eye(*np.radians(rotation)) @ (points - (low + high) / 2).T
        radius = np.sqrt(np.fmax.reduce(np.square(seen).sum(axis=0))) or 1.0
        points, depths, high = seen[:2].T, np.nan_to_num(seen[2]), np.full(2, 0.9 * radius)
        low = -high
    lost = np.flatnonzero(np.isnan(points[:, 0]))
    if not len(lost):
        return Placing(points, low, high, depths)

    side = (high - low).max() or 1.0
    per_row = max(50 if len(points) > 400 else 12, int(np.ceil(np.sqrt(6 * len(lost)))))
    gap, corner = side / per_row, np.array([low[0], low[1] - 0.1 * side])
    rows, columns = np.divmod(np.arange(len(lost)), per_row)
    points = points.copy()
    points[lost] = corner + gap * np.column_stack([columns + 0.5, -rows - 0.7])
    high = np.array([max(high[0], low[0] + min(len(lost), per_row) * gap), high[1]])
    low = np.array([low[0], corner[1] - (rows[-1] + 1) * gap])
    return Placing(points, low, high, depths, (len(lost), corner))


def around_origin(points: np.ndarray) -> Placing:
    """The Slepian view's points, whose box always holds the origin."""
    low, high = bounds(points)
    return Placing(points, np.minimum(low, 0), np.maximum(high, 0))


def _eye(yaw: float, pitch: float) -> np.ndarray:
    """The rows give right, up and away, for points with z up."""
    right = np.array([np.cos(yaw), np.sin(yaw), 0])
    level, up = np.array([-np.sin(yaw), np.cos(yaw), 0]), np.array([0, 0, 1])
    cos, sin = np.cos(pitch), np.sin(pitch)
    return np.array([right, up * cos + level * sin, level * cos - up * sin])


@dataclass(frozen=True, eq=False)
class Camera:
    """Maps a picture's own units, y up, to a view's pixels, y down, with one scale for both."""

    centre: np.ndarray
    scale: float
    size: np.ndarray

    @classmethod
    def framing(cls, placing: Placing, zoom: Zoom, width: float, height: float) -> "Camera":
        size, spans = np.array([width, height]), placing.high - placing.low
        room = size - 2 * np.minimum(_MARGIN, 0.09 * size)
        unit = spans.max() / 2 or 1.0
        centre = (placing.low + placing.high) / 2 + unit * np.array(zoom[1:])
        return cls(centre, zoom[0] / ((spans / room).max() or 2 / room.min()), size)

    def project(self, points: np.ndarray) -> np.ndarray:
        return self.size / 2 + (points - self.centre) * [self.scale, -self.scale]

    def sees(self, points: np.ndarray) -> np.ndarray:
        reach = self.size / 2 / self.scale
        x, y = (np.abs(points[:, k] - self.centre[k]) <= reach[k] for k in range(2))
        return x & y
