"""Figures of several panels: three sides of 3-D positions, and a gallery of the vectors."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from slepwidget.checks import one_of, whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph.selection import Selection
from slepwidget.plot.legend import LINE_HEIGHT, add_legend, legend_lines
from slepwidget.plot.page_figure import MARGIN, PAGE_WIDTH, PageFigure
from slepwidget.plot.styling import text_style
from slepwidget.plot.view_painter import named_nodes
from slepwidget.render.coloring import color_by_number
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import subscripted
from slepwidget.render.projection import project_positions
from slepwidget.scene import SceneSource, open_scene
from slepwidget.scene.shared import VIEWPOINTS

_GALLERY_SIZE = 6
# In points.
_TITLE_HEIGHT, _GAP, _MAX_PANEL_HEIGHT = 17, 6, 280
# The least span of a panel, as a share of the largest. A flat layout seen edge-on has none.
_MIN_SPAN = 0.35


def anatomy(
    source: SceneSource,
    viewpoints: Sequence[str] = ("top", "side", "front"),
    *,
    names: bool | Selection = False,
    **settings: object,
) -> Figure:
    """Three-dimensional positions from the top, the side and the front, on one scale.

    With x to the right, y forwards and z up, as in a brain's RAS coordinates, "top" looks down
    from +z, "side" from +x and "front" from +y. `edges=True` adds the edges. `pyplot.show()`
    does not show the figure.

    >>> import slepwidget as sw
    >>> figure = sw.plot.anatomy(sw.datasets.swiss_roll(500), color="patch")
    >>> [ax.get_title("left") for ax in figure.axes]
    ['Top', 'Side', 'Front']
    """
    style = NodeStyle(open_scene(source, {"edges": False, **settings}, solve=False))
    viewpoints = [viewpoints] if isinstance(viewpoints, str) else list(viewpoints)
    if not viewpoints:
        raise InputError("There is no viewpoint to draw.", Advice(viewpoints=list(VIEWPOINTS)))
    pictures = [_seen_from(style, viewpoint) for viewpoint in viewpoints]
    titles = [viewpoint.capitalize() for viewpoint in viewpoints]
    return _grid(pictures, titles, len(pictures), names)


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
    three-dimensional positions. `pyplot.show()` does not show the figure.

    >>> import slepwidget as sw
    >>> figure = sw.plot.gallery(sw.datasets.depression(), 2, selection=range(1, 17), bandwidth=4)
    >>> [ax.get_title("left")[:2] for ax in figure.axes]
    ['s₁', 's₂']
    """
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
    vectors = slepians.take(range(count)).T
    reach = np.abs(vectors).max()
    # Unselected nodes are drawn faint, which would put their values on another scale.
    unfaded = scene.checked({"selection": None, "bandwidth": slepians.size})
    styles = [NodeStyle(unfaded) for _ in vectors]
    for style, values in zip(styles, vectors, strict=True):
        # Two more values, which belong to no node, give every panel the same range.
        padded = np.append(values, [-reach, reach])
        style.coloring = color_by_number(padded, "Value of the vector", style.theme)
    pictures = [
        Picture.of_network(style) if viewpoint is None else _seen_from(style, viewpoint)
        for style in styles
    ]
    titles = [
        subscripted(f"s{k + 1}") + (f"   μ = {mu:.2f}" if slepians.weights.any() else "")
        for k, mu in enumerate(slepians.concentrations[:count])
    ]
    fills_rows_of_four = count in (4, 7, 8) or count > 9
    per_row = 2 if pictures[0].is_map else 4 if fills_rows_of_four else 3
    return _grid(pictures, titles, min(per_row, count), names)


def _seen_from(style: NodeStyle, viewpoint: str) -> Picture:
    rotation = VIEWPOINTS[one_of(viewpoint, "viewpoint", VIEWPOINTS)]
    if style.scene.positions.kind != "space":
        raise InputError(
            "A viewpoint needs positions in three dimensions.",
            Advice("or your own three columns", position=("x", "y", "z")),
        )
    projection = project_positions(style.scene.positions, rotation)
    if projection.unplaced is None:  # A fixed viewpoint needs no room for rotation.
        points = projection.points
        projection = replace(projection, low=points.min(axis=0), high=points.max(axis=0))
    return Picture(style, projection, (1.0, 0.0, 0.0), is_slepian=False)


def _grid(
    pictures: list[Picture], titles: list[str], per_row: int, names: bool | Selection
) -> PageFigure:
    """The views in rows over one legend. All have the same height and the same scale."""
    named = named_nodes(pictures[0].scene, names)
    spans = np.array([picture.projection.high - picture.projection.low for picture in pictures])
    spans = np.maximum(spans, _MIN_SPAN * (spans.max() or 1))
    spans[:, 1] = spans[:, 1].max()
    aspects = spans[:, 0] / spans[:, 1]
    gaps = 2 * MARGIN + _GAP * (per_row - 1)
    height = min((PAGE_WIDTH - gaps) / aspects[:per_row].sum(), _MAX_PANEL_HEIGHT)
    widths, row_height = height * aspects, _TITLE_HEIGHT + height
    figure_width, n_rows = gaps + widths[:per_row].sum(), math.ceil(len(pictures) / per_row)
    legend = legend_lines(pictures[0].style, figure_width - 2 * MARGIN - 10)
    figure = PageFigure(figure_width, n_rows * row_height + LINE_HEIGHT * len(legend) + 2 * MARGIN)
    for k, (picture, title) in enumerate(zip(pictures, titles, strict=True)):
        row, column = divmod(k, per_row)
        left, top = MARGIN + (widths[:column] + _GAP).sum(), row * row_height + _TITLE_HEIGHT
        low = (picture.projection.low + picture.projection.high - spans[k]) / 2
        widened = replace(
            picture, projection=replace(picture.projection, low=low, high=low + spans[k])
        )
        ax = figure.add_view((left, top, widths[k], height), widened, named)
        ax.set_title(title, loc="left", pad=4, **text_style(title), size=8.5)
    # The camera's margins differ with a panel's width, so all take the smallest scale.
    reach = max(ax.viewLim.height for ax in figure.axes) / 2
    for ax, aspect in zip(figure.axes, aspects, strict=True):
        x, y = ax.viewLim.get_points().mean(axis=0)
        ax.set(xlim=(x - reach * aspect, x + reach * aspect), ylim=(y - reach, y + reach))
    add_legend(figure.axes[(n_rows - 1) * per_row], legend)
    return figure
