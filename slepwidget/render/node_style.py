"""Chooses the colouring and the sizing that the view's settings ask for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slepwidget.render.coloring import (
    Coloring,
    color_by_angle,
    color_by_column,
    color_by_number,
    color_by_selection,
)
from slepwidget.render.compression import compressed, narrowed
from slepwidget.render.picture_text import subscripted
from slepwidget.render.sizing import Sizing, equal_sizes, size_by_distance, size_by_value
from slepwidget.scene import Scene
from slepwidget.scene.columns import read_column
from slepwidget.scene.shared import LIGHT, Theme


@dataclass(eq=False)
class NodeStyle:
    """A scene's colours and sizes. Nothing is solved unless they depend on a vector."""

    scene: Scene
    theme: Theme = LIGHT

    @cached_property
    def directions(self) -> np.ndarray:
        """Where the Slepian view's two axes point, one a row. Mirroring comes before turning."""
        degrees, mirrored = self.scene.view.turn
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return np.array([[cos, sin], [sin, -cos] if mirrored else [-sin, cos]]).round(15)

    @cached_property
    def turned(self) -> np.ndarray:
        """The nodes' values on the two axes, after the view's turn."""
        frame = self.scene.frame
        return (self.directions.T @ np.stack([frame.x.values, frame.y.values])).T

    @property
    def plotted(self) -> dict[str, np.ndarray]:
        """What a table of the picture holds: the vectors that it draws, and then x and y."""
        frame, (x, y) = self.scene.frame, self.turned.T
        vectors = {v.name: v.values for v in (frame.x, frame.y, frame.color_vector) if v}
        return vectors | {"x": x, "y": y}

    @cached_property
    def points(self) -> np.ndarray:
        """The nodes in the Slepian view."""
        scene = self.scene
        return (
            compressed(self._narrowed, scene.lens.weights) if scene.view.compress else self.turned
        )

    @cached_property
    def _narrowed(self) -> np.ndarray:
        return narrowed(self.turned, self.scene.frame, self.directions)

    @property
    def is_compressed(self) -> bool:
        return self.scene.view.compress and self.points is not self._narrowed

    @cached_property
    def distances(self) -> np.ndarray:
        """Each node's distance from the centre of the Slepian view. The farthest has 1."""
        x, y = self.points.T
        distances = np.sqrt(x * x + y * y)
        return distances / (distances.max() or 1)

    @cached_property
    def coloring(self) -> Coloring:
        scene, color, theme = self.scene, self.scene.view.color, self.theme
        if color is not None and color in scene.table.data:
            return color_by_column(
                read_column(scene.table.data[color]), scene.table.title(color), theme
            )
        if color == "selection" or (color is None and not scene.is_solved):
            return color_by_selection(scene.lens.weights, theme)
        if (vector := scene.frame.color_vector) and (color is None or scene.color_vector):
            return color_by_number(vector.values, subscripted(vector.name), theme)
        return color_by_angle(self.points, self.distances, theme)

    @cached_property
    def sizing(self) -> Sizing:
        view, table = self.scene.view, self.scene.table.data
        if view.size is not None and view.size in table:
            numbers = read_column(table[view.size]).numbers
            assert numbers is not None
            return size_by_value(numbers, self.scene.table.title(view.size))
        colored_by_angle = view.color == "angle" and "angle" not in table
        rule = view.size or ("radius" if colored_by_angle else "degree")
        if rule == "radius":
            return size_by_distance(self.distances)
        if rule == "equal":
            return equal_sizes(len(table))
        return size_by_value(self.scene.graph.degrees, "degree")
