"""Chooses the colouring and the sizing that the view's settings ask for."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from slepwidget.community.description import describe_groups
from slepwidget.render.branch_view import Arrangement, arranged, arrangement_of
from slepwidget.render.coloring import (
    Coloring,
    color_by_angle,
    color_by_branch,
    color_by_column,
    color_by_number,
    color_by_selection,
)
from slepwidget.render.compression import compressed, narrowed
from slepwidget.render.picture_text import display_names, subscripted
from slepwidget.render.sizing import Sizing, equal_sizes, size_by_distance, size_by_value
from slepwidget.scene import Scene
from slepwidget.scene.columns import read_column
from slepwidget.scene.frame import Frame
from slepwidget.scene.parts import descriptive_columns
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

    @property
    def _whole(self) -> Frame:
        """The frame of the sum of all layers, which gives the branches and the colours."""
        return self.scene.frame.whole or self.scene.frame

    @cached_property
    def arrangement(self) -> Arrangement | None:
        """None unless this is the branch view."""
        branches = self._whole.branches
        return arrangement_of(branches, self.scene.view.branch_order) if branches else None

    @cached_property
    def branch_list(self) -> pd.DataFrame:
        """`Partition.describe` for the branch view, by the graph's own columns."""
        scene, branches = self.scene, self._whole.branches
        assert branches
        graph, selected = scene.graph, scene.lens.weights > 0
        numbers = pd.Series(branches.branch[selected] + 1, graph.labels[selected])
        columns = graph.nodes.columns[: len(descriptive_columns(scene.table))]
        return describe_groups(numbers, graph, columns, branches, partial(display_names, scene))

    @property
    def branch_numbers(self) -> pd.DataFrame:
        """Each selected node's `branch` and, against other layers, its branch `before`."""
        frame, selected = self.scene.frame, self.scene.lens.weights > 0
        sides = {"branch": frame.branches, "before": frame.before and frame.before.branches}
        numbers = {
            name: pd.arrays.IntegerArray(side.branch + 1, ~selected | (side.branch < 0))
            for name, side in sides.items()
            if side
        }
        return pd.DataFrame(numbers, pd.RangeIndex(len(selected)))

    @cached_property
    def turned(self) -> np.ndarray:
        return self.placed(self.scene.frame)

    @cached_property
    def whole_points(self) -> np.ndarray:
        """The nodes in the Slepian view of the sum of all layers."""
        return self.placed(self._whole) if self.scene.frame.whole else self.points

    def placed(self, frame: Frame) -> np.ndarray:
        """The nodes' places among the branches, or their values on the two axes, once turned."""
        if frame.is_radial and frame.branches and self.arrangement:
            return arranged(frame.branches, self.arrangement.places) @ self.directions
        return (self.directions.T @ np.stack([frame.x.values, frame.y.values])).T

    @property
    def plotted(self) -> dict[str, np.ndarray]:
        """What a table of the picture holds: the vectors that it draws, and then x and y."""
        frame, (x, y) = self.scene.frame, self.turned.T
        # With layers on show, the colour is a vector of the sum, and yields to an axis of its name.
        drawn = frame.x, frame.y, frame.color_vector, frame.x, frame.y
        vectors = {v.name: v.values for v in drawn if v}
        return vectors | {"x": x, "y": y}

    @cached_property
    def points(self) -> np.ndarray:
        """The nodes in the Slepian view."""
        scene = self.scene
        return compressed(self._narrowed, scene.lens.weights) if self._compresses else self.turned

    def drawn(self, places: np.ndarray) -> np.ndarray:
        """Where other places in the turned picture are drawn, compressed as the nodes are."""
        if not self._compresses:
            return places
        places = narrowed(places, self.scene.frame, self.directions)
        return compressed(places, self.scene.lens.weights, self._narrowed)

    @property
    def _compresses(self) -> bool:
        # Each layer would be compressed in its own way, which would look like a move.
        return self.scene.view.compress and not self.scene.frame.is_radial and not self.scene.sides

    @cached_property
    def _narrowed(self) -> np.ndarray:
        return narrowed(self.turned, self.scene.frame, self.directions)

    @property
    def is_compressed(self) -> bool:
        return self._compresses and self.points is not self._narrowed

    @cached_property
    def distances(self) -> np.ndarray:
        """Each node's distance from the centre of the Slepian view. The farthest has 1."""
        return _distances(self.points)

    @cached_property
    def coloring(self) -> Coloring:
        scene, color, theme = self.scene, self.scene.view.color, self.theme
        if color is not None and color in scene.table.data:
            column = read_column(scene.table.data[color])
            is_scale = column.is_scale and not scene.view.categorical
            title, weights = scene.table.title(color), scene.lens.weights
            return color_by_column(replace(column, is_scale=is_scale), title, weights, theme)
        if color == "selection" or (color is None and not scene.is_solved):
            return color_by_selection(scene.lens.weights, theme)
        if color is None and (branches := self._whole.branches) and branches.count > 1:
            assert self.arrangement
            groups = np.where(scene.lens.weights > 0, branches.branch, -1)
            names = list(self.branch_list["name"])
            title = "Branch in the sum" if scene.sides else "Branch"
            return color_by_branch(groups, self.arrangement, names, theme, title)
        if (vector := scene.frame.color_vector) and (color is None or scene.color_vector):
            return color_by_number(vector.values, subscripted(vector.name), theme)
        return color_by_angle(self.whole_points, _distances(self.whole_points), theme)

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
        return size_by_value(self.scene.graph_on_show.degrees, "degree")


def _distances(points: np.ndarray) -> np.ndarray:
    x, y = points.T
    distances = np.sqrt(x * x + y * y)
    return distances / (distances.max() or 1)
