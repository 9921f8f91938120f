"""Figures of several panels: three sides of 3-D positions, and a gallery of the vectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from slepwidget.checks import one_of, whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph.selection import Selection
from slepwidget.plot.figures import named_nodes
from slepwidget.render.coloring import Coloring, by_number
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import subscripted
from slepwidget.render.projection import project
from slepwidget.scene import SceneSource, open_scene
from slepwidget.scene.shared import VIEWPOINTS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GALLERY_SIZE = 6


def anatomy(
    source: SceneSource,
    viewpoints: Sequence[str] = ("top", "side", "front"),
    *,
    names: bool | Selection = False,
    **settings: object,
) -> Figure:
    """Three-dimensional positions from the top, the side and the front, on one scale.

    With x to the right, y forwards and z up, as in a brain's RAS coordinates, "top" looks down
    from +z, "side" from +x and "front" from +y. `edges=True` adds the edges. pyplot does not
    hold the figure.

    >>> import slepwidget as sw
    >>> figure = sw.plot.anatomy(sw.datasets.swiss_roll(500), color="patch")
    >>> [ax.get_title("left") for ax in figure.axes]
    ['Top', 'Side', 'Front']
    """
    from slepwidget.plot.panel_grid import draw_panels

    style = NodeStyle(open_scene(source, {"edges": False, **settings}, solve=False))
    viewpoints = [viewpoints] if isinstance(viewpoints, str) else list(viewpoints)
    if not viewpoints:
        raise InputError("There is no viewpoint to draw.", Advice(viewpoints=list(VIEWPOINTS)))
    pictures = [_seen_from(style, viewpoint) for viewpoint in viewpoints]
    titles = [viewpoint.capitalize() for viewpoint in viewpoints]
    return draw_panels(pictures, titles, len(pictures), named_nodes(style.scene, names))


def gallery(
    source: SceneSource,
    first: int | None = None,
    *,
    viewpoint: str | None = None,
    names: bool | Selection = False,
    **settings: object,
) -> Figure:
    """The network coloured by each of the `first` Slepian vectors, on one colour scale.

    By default it shows six, without edges. `viewpoint` is "top", "side" or "front", for
    three-dimensional positions. pyplot does not hold the figure.

    >>> import slepwidget as sw
    >>> figure = sw.plot.gallery(sw.datasets.depression(), 2, selection=range(1, 17), bandwidth=4)
    >>> [ax.get_title("left")[:2] for ax in figure.axes]
    ['s₁', 's₂']
    """
    from slepwidget.plot.panel_grid import draw_panels

    if "color" in settings:
        raise InputError("A gallery is coloured by its vectors. Leave out color=.")
    scene = open_scene(source, {"edges": False, "size": "equal", **settings, "color": None})
    slepians = scene.slepians
    count = min(_GALLERY_SIZE, slepians.size) if first is None else whole_number(first, "first")
    if count > slepians.size:
        raise InputError(
            f"There are only {slepians.size} vectors at this bandwidth.",
            Advice("or more, or ask for fewer", bandwidth=count)
            if slepians.exact
            else Advice("or fewer", first=slepians.size),
        )
    values = slepians.take(range(count)).T.ravel()
    scale = by_number(np.append(values, -values), "Value of the vector", NodeStyle(scene).theme)
    # Unselected nodes are drawn faint, which would put their values on another scale.
    unfaded = scene.checked({"selection": None, "bandwidth": slepians.size})
    styles = [_VectorStyle(unfaded, scale=scale, column=column) for column in range(count)]
    pictures = [
        Picture.of_network(style) if viewpoint is None else _seen_from(style, viewpoint)
        for style in styles
    ]
    titles = [
        subscripted(f"s{k + 1}") + (f"   μ = {mu:.2f}" if slepians.weights.any() else "")
        for k, mu in enumerate(slepians.concentrations[:count])
    ]
    per_row = 2 if pictures[0].is_map else 4 if count in (4, 7, 8) or count > 9 else 3
    return draw_panels(pictures, titles, min(per_row, count), named_nodes(scene, names))


@dataclass(frozen=True, eq=False, kw_only=True)
class _VectorStyle(NodeStyle):
    """One vector's part of a scale that colours all the vectors, laid end to end."""

    scale: Coloring
    column: int

    @cached_property
    def coloring(self) -> Coloring:
        start = self.column * len(self.scene.graph)
        return replace(self.scale, colors=lambda nodes: self.scale.colors(start + nodes))


def _seen_from(style: NodeStyle, viewpoint: str) -> Picture:
    rotation = VIEWPOINTS[one_of(viewpoint, "viewpoint", VIEWPOINTS)]
    if style.scene.positions.kind != "space":
        raise InputError(
            "A viewpoint needs positions in three dimensions.",
            Advice("or your own three columns", position=("x", "y", "z")),
        )
    projection = project(style.scene.positions, rotation)
    if projection.unplaced is None:  # a picture that cannot be turned needs no room to turn in
        points = projection.points
        projection = replace(projection, low=points.min(axis=0), high=points.max(axis=0))
    return Picture(style, projection, (1.0, 0.0, 0.0), is_slepian=False)
