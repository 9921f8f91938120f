"""The nodes' positions as points in a plane."""

from dataclasses import dataclass

import numpy as np

from slepwidget.scene.positions import Positions
from slepwidget.scene.shared import BRANCHES, CAMERA, UNPLACED, for_graph_size


@dataclass(frozen=True, eq=False)
class Projection:
    """N × 2 points with y up, and the corners `low` and `high` of the box that a view shows.

    Attributes:
        depths: How far each node is from the viewer, if the positions have three dimensions.
        unplaced: How many nodes have no position, and the top left of the grid that holds them.
    """

    points: np.ndarray
    low: np.ndarray
    high: np.ndarray
    depths: np.ndarray | None = None
    unplaced: tuple[int, np.ndarray] | None = None


def project_positions(positions: Positions, rotation: tuple[float, float]) -> Projection:
    """The network view's points. Those with no position are put in rows beneath the others."""
    points, depths = positions.coordinates, None
    low, high = _bounds(points)
    if positions.kind == "space":
        rotated = _rotation_matrix(*np.radians(rotation)) @ (points - (low + high) / 2).T
        radius = np.sqrt(np.fmax.reduce(np.square(rotated).sum(axis=0))) or 1.0
        points, depths = rotated[:2].T, np.nan_to_num(rotated[2])
        high = np.full(2, CAMERA["space_reach"] * radius)
        low = -high
    unplaced = np.flatnonzero(np.isnan(points[:, 0]))
    if not (count := len(unplaced)):
        return Projection(points, low, high, depths)

    side = (high - low).max() or 1.0
    fewest = for_graph_size(len(points))["unplaced_per_row"]
    per_row = max(fewest, np.ceil(np.sqrt(UNPLACED["aspect"] * count)))
    gap, corner = side / per_row, np.array([low[0], low[1] - UNPLACED["gap"] * side])
    rows, columns = np.divmod(np.arange(count), per_row)
    points = points.copy()
    points[unplaced] = corner + gap * np.column_stack(
        [columns + 0.5, -rows - UNPLACED["first_row"]]
    )
    high = np.array([max(high[0], low[0] + min(count, per_row) * gap), high[1]])
    low = np.array([low[0], corner[1] - (rows[-1] + 1) * gap])
    return Projection(points, low, high, depths, (count, corner))


def around_branches(points: np.ndarray) -> Projection:
    """The points round a circle of branches, in a box that never changes and has room for names."""
    high = np.array([BRANCHES["half_width"], BRANCHES["half_height"]])
    return Projection(points, -high, high)


def around_origin(points: np.ndarray, *others: np.ndarray) -> Projection:
    """The Slepian view's points, whose box always holds the origin and any `others`."""
    low, high = _bounds(np.vstack([points, *others]) if others else points)
    return Projection(points, np.minimum(low, 0), np.maximum(high, 0))


def _bounds(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the box around the points that have a position."""
    # One column at a time is many times quicker than reduce(points, axis=0).
    low = np.array([np.fmin.reduce(axis) for axis in points.T], dtype=float)
    return low, np.array([np.fmax.reduce(axis) for axis in points.T], dtype=float)


def _rotation_matrix(yaw: float, pitch: float) -> np.ndarray:
    """Its rows point right, up and away from the viewer, for points with z up."""
    right = np.array([np.cos(yaw), np.sin(yaw), 0])
    forward, up = np.array([-np.sin(yaw), np.cos(yaw), 0]), np.array([0, 0, 1])
    cos, sin = np.cos(pitch), np.sin(pitch)
    return np.array([right, up * cos + forward * sin, forward * cos - up * sin])
