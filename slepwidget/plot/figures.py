"""The explorer's pictures as matplotlib figures.

Each takes an Explorer, a Slepians, an Eigenbasis, a Graph or a Partition, and any of the
explorer's settings as keywords. They hold for that figure alone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from slepwidget.errors import Advice, InputError
from slepwidget.graph.selection import Selection, selection_weights
from slepwidget.render.label_placement import Named
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.scene import Scene, SceneSource, open_scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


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
    x_span, y_span = picture.projection.high - picture.projection.low
    aspect = np.clip(y_span / x_span, 0.5, 1) if x_span and picture.zoom[0] == 1 else 0.8
    width = 7.0 if picture.is_map else 5.6 if aspect < 0.7 else 4.8
    return draw_picture(picture, ax, (width, width * aspect + 0.35), legend, names)


def slepian_view(
    source: SceneSource,
    ax: Axes | None = None,
    *,
    legend: bool = True,
    names: bool | Selection = True,
    **settings: object,
) -> Axes:
    """The nodes at their values in two vectors, where branches are communities.

    The data coordinates are the vectors' own values, after the view's `turn`. Where the axes say
    that the radius is compressed, `compress=False` keeps them so.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> ax = sw.plot.slepian_view(slepians, color="s1", axes=("s2", "s3"))
    """
    picture = Picture.of_slepians(NodeStyle(open_scene(source, settings, place=False)))
    return draw_picture(picture, ax, (4.4, 4.6), legend, names)


def concentrations(source: SceneSource, ax: Axes | None = None, **settings: object) -> Axes:
    """The leading μ as bars, with the Shannon number. `chance=` forces its band on or off.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> ax = sw.plot.concentrations(slepians, chance=True)
    """
    from slepwidget.plot.charts import draw_bars

    scene = _require_selection(open_scene(source, settings, place=False))
    ax = axes_or_new(ax, (4.4, 2.7))
    draw_bars(ax, scene)
    return ax


def concentration_map(
    source: SceneSource, ax: Axes | None = None, *, up_to: int | None = None, **settings: object
) -> Axes:
    """μ by rank k and bandwidth W, with the Shannon line (Figs. 4 A and 6 of the paper).

    It reaches the bandwidth `up_to`, or else the end of the basis.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> ax = sw.plot.concentration_map(slepians, up_to=20)
    """
    from slepwidget.plot.charts import draw_map

    scene = _require_selection(open_scene(source, settings, place=False))
    ax = axes_or_new(ax, (4.6, 3.1))
    draw_map(ax, scene, up_to)
    return ax


def overview(source: SceneSource, *, names: bool | Selection = True, **settings: object) -> Figure:
    """The whole explorer as one Figure, which is what `Explorer.savefig` writes.

    pyplot does not hold it. End a notebook cell with it, or call its `savefig`.

    >>> import slepwidget as sw
    >>> figure = sw.plot.overview(sw.datasets.depression(), selection=range(1, 9))
    >>> [ax.get_title("left") for ax in figure.axes[:2]]
    ['Network', 'Slepian view']
    """
    from slepwidget.plot.overview_figure import draw_overview

    scene = open_scene(source, settings)
    return draw_overview(scene, named_nodes(scene, names))


def named_nodes(scene: Scene, names: bool | Selection) -> Named:
    if names is None or isinstance(names, bool | np.bool_):
        return bool(names)
    return selection_weights(scene.graph, names) > 0


def _require_selection(scene: Scene) -> Scene:
    if not scene.lens.weights.any():
        raise InputError(
            "Nothing is selected, so every concentration is 0.",
            Advice("or another selection", selection=scene.graph.labels[:2].tolist()),
        )
    return scene


def axes_or_new(ax: Axes | None, inches: tuple[float, float]) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    # At matplotlib's default resolution, the small text is hard to read on a screen.
    dpi = max(130, pyplot.rcParams["figure.dpi"])
    return pyplot.subplots(figsize=inches, dpi=dpi, layout="constrained")[1]


def draw_picture(
    picture: Picture,
    given: Axes | None,
    inches: tuple[float, float],
    legend: bool,
    names: bool | Selection,
) -> Axes:
    from slepwidget.plot.legend import add_legend, legend_lines
    from slepwidget.plot.typography import POINTS_PER_PIXEL, size_in_pixels
    from slepwidget.plot.views import draw_border, draw_view, require_vectors

    require_vectors(picture)
    named = named_nodes(picture.scene, names)
    ax = axes_or_new(given, inches)
    draw_border(ax)
    if legend:
        width = size_in_pixels(ax)[0] * POINTS_PER_PIXEL if given else 72 * inches[0] - 16
        add_legend(ax, legend_lines(picture.style, width))
    if given is None:
        # The view is fitted to the room that the layout leaves it.
        ax.figure.draw_without_rendering()  # type: ignore[union-attr]
    draw_view(ax, picture, named)
    return ax
