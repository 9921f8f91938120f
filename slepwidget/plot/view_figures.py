"""The explorer's two views, each as a figure of its own."""

import numpy as np
from matplotlib.axes import Axes

from slepwidget.graph.selection import Selection
from slepwidget.plot.legend import add_legend, legend_lines
from slepwidget.plot.styling import PIXEL, new_axes, size_in_pixels
from slepwidget.plot.view_painter import draw_border, draw_view, named_nodes, require_vectors
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.scene import SceneSource, open_scene

SLEPIAN_VIEW_INCHES = (4.4, 4.6)


def network(
    source: SceneSource,
    ax: Axes | None = None,
    *,
    legend: bool = True,
    names: bool | Selection = True,
    **settings: object,
) -> Axes:
    """The graph at its positions: on a map, in a plane, in space, or in the force layout.

    A Partition is coloured by group. A Graph or a Partition needs no eigenvectors, unless the
    colour or the size asks for a vector. `names` is True for the prominent nodes' names, False
    for none, or a selection of the nodes to name.

    >>> import slepwidget as sw
    >>> ax = sw.plot.network(sw.datasets.depression(), color="group", selection=range(1, 9))
    """
    picture = Picture.of_network(NodeStyle(open_scene(source, settings, solve=False)))
    # The figure takes the shape of the network, unless only a part of it is in view.
    x_span, y_span = picture.projection.high - picture.projection.low
    aspect = np.clip(y_span / x_span, 0.5, 1) if x_span and picture.zoom[0] == 1 else 0.8
    width = 7.0 if picture.is_map else 5.6 if aspect < 0.7 else 4.8
    return view_figure(picture, ax, (width, width * aspect + 0.35), legend, names)


def slepian_view(
    source: SceneSource,
    ax: Axes | None = None,
    *,
    legend: bool = True,
    names: bool | Selection = True,
    **settings: object,
) -> Axes:
    """The selection's branches round a circle, or with `axes` the nodes' values in two vectors.

    In a plane, the data coordinates are the vectors' own values, after the view's `turn`. If the
    axes are marked "compressed" they are not, and `compress=False` gives the true values.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> ax = sw.plot.slepian_view(slepians, color="s1", axes=("s2", "s3"))
    """
    picture = Picture.of_slepians(NodeStyle(open_scene(source, settings, place=False)))
    return view_figure(picture, ax, SLEPIAN_VIEW_INCHES, legend, names)


def view_figure(
    picture: Picture,
    given: Axes | None,
    inches: tuple[float, float],
    legend: bool,
    names: bool | Selection,
) -> Axes:
    """A view and its legend, on the `given` axes or else in a new figure of these `inches`."""
    require_vectors(picture)
    named = named_nodes(picture.scene, names)
    ax = given or new_axes(inches)
    draw_border(ax)
    if legend:
        width = size_in_pixels(ax)[0] * PIXEL if given else 72 * inches[0] - 16
        add_legend(ax, legend_lines(picture.style, width))
    if given is None:
        # The view is fitted to the room that the layout leaves it.
        ax.figure.draw_without_rendering()  # type: ignore[union-attr]
    draw_view(ax, picture, named)
    return ax
