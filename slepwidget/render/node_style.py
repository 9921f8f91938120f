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

    @cached_property
    def arrangement(self) -> Arrangement | None:
        """None unless this is the branch view."""
        branches = self.scene.frame.branches
        return arrangement_of(branches, self.scene.view.branch_order) if branches else None

    @cached_property
    def branch_list(self) -> pd.DataFrame:
        """`Partition.describe` for the branch view, by the graph's own columns."""
        scene, branches = self.scene, self.scene.frame.branches
        assert branches
        graph, selected = scene.graph, scene.lens.weights > 0
        numbers = pd.Series(branches.branch[selected] + 1, graph.labels[selected])
        columns = graph.nodes.columns[: len(descriptive_columns(scene.table))]
        return describe_groups(numbers, graph, columns, branches, partial(display_names, scene))

    @cached_property
    def turned(self) -> np.ndarray:
        """The nodes' places among the branches, or their values on the two axes, once turned."""
        frame = self.scene.frame
        if frame.is_radial and frame.branches and self.arrangement:
            return arranged(frame.branches, self.arrangement.places) @ self.directions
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
        return compressed(self._narrowed, scene.lens.weights) if self._compresses else self.turned

    def drawn(self, places: np.ndarray) -> np.ndarray:
        """Where other places in the turned picture are drawn, compressed as the nodes are."""
        if not self._compresses:
            return places
        places = narrowed(places, self.scene.frame, self.directions)
        return compressed(places, self.scene.lens.weights, self._narrowed)

    @property
    def _compresses(self) -> bool:
        return self.scene.view.compress and not self.scene.frame.is_radial

    @cached_property
    def _narrowed(self) -> np.ndarray:
        return narrowed(self.turned, self.scene.frame, self.directions)

    @property
    def is_compressed(self) -> bool:
        return self._compresses and self.points is not self._narrowed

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
            column = read_column(scene.table.data[color])
            is_scale = column.is_scale and not scene.view.categorical
            title, weights = scene.table.title(color), scene.lens.weights
            return color_by_column(replace(column, is_scale=is_scale), title, weights, theme)
        if color == "selection" or (color is None and not scene.is_solved):
            return color_by_selection(scene.lens.weights, theme)
        if color is None and (branches := scene.frame.branches) and branches.count > 1:
            assert self.arrangement
            groups = np.where(scene.lens.weights > 0, branches.branch, -1)
            return color_by_branch(groups, self.arrangement, list(self.branch_list["name"]), theme)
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
