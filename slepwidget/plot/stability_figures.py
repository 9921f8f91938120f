"""The figure of each kind of stability."""

import textwrap
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from slepwidget.analysis import EdgeStability, GroupStability, Stability, ViewStability
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.graph.selection import Selection
from slepwidget.plot.styling import new_axes, size_in_pixels, style_axes, text_style
from slepwidget.plot.view_figures import SLEPIAN_VIEW_INCHES, view_figure
from slepwidget.render.coloring import category_colors
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import shortened
from slepwidget.render.projection import around_origin
from slepwidget.scene.lens import LENS_SETTINGS
from slepwidget.scene.shared import LIGHT, LIMITS

# Beyond this many nodes the ellipses hide each other, so only a few are drawn.
_MOST_ELLIPSES, _FEW_ELLIPSES = 100, 15
_MOST_NAMED_ROWS, _LONGEST_NAME, _ROW_INCHES = 60, 24, 0.135
_FIXED_BY_RESULT = {*LENS_SETTINGS, "weights", "axes", "branch_order"}
# About the width of a letter of the caption.
_LETTER_PIXELS = 5.9


def stability(
    result: Stability,
    ax: Axes | None = None,
    *,
    top: int | None = None,
    names: bool | Selection = True,
    **settings: object,
) -> Axes:
    """A result of `sw.analysis.stability`.

    - Edges: the intervals of the `top` strongest, 30 by default.
    - Groups: how often each node stays with its group. `top` keeps the least stable.
    - A view: that picture, with an ellipse that holds 95% of a node's resampled places, for the
      `top` nodes farthest from the centre: by default all, or 15 if there are over 100. It takes
      `names` and the settings of `slepian_view`.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 17), 4)
    >>> ax = sw.plot.stability(sw.analysis.stability(slepians, draws=40), color="group")
    """
    top = None if top is None else whole_number(top, "top")
    if isinstance(result, ViewStability):
        return _ellipses(result, ax, top, names, settings)
    if not isinstance(result, EdgeStability | GroupStability):
        raise InputError(
            f"This draws a result of sw.analysis.stability, not {type(result).__name__}."
        )
    if settings:
        raise InputError(f"{next(iter(settings))}= is only for the stability of a Slepian view.")
    if isinstance(result, EdgeStability):
        return _edge_intervals(result, ax, top or 30)
    return _staying_shares(result, ax, top)


def _edge_intervals(result: EdgeStability, ax: Axes | None, top: int) -> Axes:
    edges = result.to_frame().iloc[:top].sort_values("weight", ascending=False, kind="stable")
    count, total = len(edges), result.graph.n_edges
    names = edge_names(edges)
    shown = "Edges" if count == total else f"The {count:,} strongest of {total:,} edges"
    ax = axes_with_rows(ax, names, "Weight, and the middle 95% of the resamples", shown)
    colors = np.where(edges["weight"] < 0, LIGHT.negative, LIGHT.accent).tolist()
    line_width, dot_area = (3.5, 12) if count <= _MOST_NAMED_ROWS else (250 / count, 2)
    ax.axvline(0, color=LIGHT.muted, lw=0.6, zorder=1)
    ax.hlines(range(count), edges["low"], edges["high"], colors, lw=line_width, alpha=0.35)
    ax.scatter(edges["weight"], range(count), dot_area, colors, linewidths=0, zorder=3)
    return ax


def _staying_shares(result: GroupStability, ax: Axes | None, top: int | None) -> Axes:
    nodes = result.to_frame().sort_values("stability", kind="stable").iloc[:top]
    nodes = nodes.sort_values(["community", "stability"], ascending=[True, False])
    names = [shortened(str(label), _LONGEST_NAME) for label in nodes.index]
    x_label = "Resamples in which the node stays with its community"
    ax = axes_with_rows(ax, names, x_label, "Nodes, by community")
    palette = category_colors(result.partition.sizes.to_numpy())
    colors = [palette[group - 1] for group in nodes["community"]]
    rows, is_named = range(len(nodes)), len(nodes) <= _MOST_NAMED_ROWS
    if is_named:
        ax.hlines(rows, 0, nodes["stability"], colors, lw=1, alpha=0.45)
    ax.scatter(nodes["stability"], rows, 18 if is_named else 5, colors, linewidths=0, zorder=3)
    ax.set_xlim(0, 1.03)
    ax.set_xticks(np.linspace(0, 1, 5), ["0", "25%", "50%", "75%", "100%"])
    return ax


def edge_names(edges: pd.DataFrame) -> list[str]:
    pairs = zip(edges["source"], edges["target"], strict=True)
    return [" – ".join(shortened(str(end), _LONGEST_NAME) for end in pair) for pair in pairs]


def axes_with_rows(
    ax: Axes | None, names: list[str], x_label: str, y_label: str, extra_inches: float = 0
) -> Axes:
    """Axes with a row for each name, from the top down."""
    is_named = len(names) <= _MOST_NAMED_ROWS
    ax = ax or new_axes((4.4, 0.6 + extra_inches + _ROW_INCHES * len(names) if is_named else 4.0))
    style_axes(ax, x_label, y_label)
    margin = max(0.7, 0.015 * len(names))
    ax.set(ylim=(len(names) - 1 + margin, -margin), yticks=[], axisbelow=True)
    if is_named:
        ax.set_yticks(range(len(names)), names, **text_style("".join(names)))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x", color=LIGHT.guide, lw=0.4)
    return ax


def _ellipses(
    result: ViewStability,
    ax: Axes | None,
    top: int | None,
    names: bool | Selection,
    settings: dict[str, object],
) -> Axes:
    if fixed := _FIXED_BY_RESULT.intersection(settings):
        raise InputError(f"The ellipses belong to one view, so {min(fixed)}= cannot change here.")
    count = len(result.points)
    top = top or (count if count <= _MOST_ELLIPSES else _FEW_ELLIPSES)
    scene = result.scene.changed(**{"edges": False, **settings})
    if scene.frame.x.name != result.scene.frame.x.name and not scene.frame.is_radial:
        # Under a Laplacian the default axes depend on the colour.
        scene = scene.changed(axes=result.axes, slepian_zoom=scene.view.slepian_zoom)
    style = NodeStyle(scene)
    nodes = np.argsort(-style.distances, kind="stable")[:top]
    # An ellipse is the unit circle, stretched along the eigenvectors of its node's region.
    variances, directions = np.linalg.eigh(result.regions[nodes])
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets = circle * np.sqrt(variances.clip(0))[:, None] @ directions.mT
    turn = NodeStyle(result.scene).directions.T @ style.directions
    places = (result.points[nodes, None] + offsets) @ turn
    outlines = style.drawn(places.reshape(-1, 2)).reshape(places.shape)
    picture = Picture.of_slepians(style)
    if picture.zoom[0] == 1:
        # The view is widened to hold the ellipses.
        box = around_origin(np.vstack([picture.projection.low, picture.projection.high, *outlines]))
        picture = replace(picture, projection=replace(box, points=style.points))
    is_own_figure = ax is None
    ax = view_figure(picture, ax, SLEPIAN_VIEW_INCHES, legend=True, names=names)
    colors = style.coloring.colors(nodes)
    regions = PolyCollection(
        list(outlines),
        facecolors=np.insert(colors, 3, 0.1 if len(nodes) <= 30 else 0.05, axis=1),
        edgecolors=np.insert(colors, 3, 0.65, axis=1),
        linewidths=0.6,
        rasterized=len(nodes) > LIMITS["vector_shapes"],
        zorder=1.5,
    )
    ax.add_collection(regions, autolim=False)
    lines = _caption_lines(result, top, int(size_in_pixels(ax)[0] / _LETTER_PIXELS))
    caption = "\n".join(lines)
    ax.set_title(caption, loc="left", pad=4, **text_style(caption, LIGHT.muted))
    if is_own_figure and isinstance(figure := ax.figure, Figure):
        figure.set_figheight(figure.get_figheight() + _ROW_INCHES * len(lines))
    return ax


def _caption_lines(result: ViewStability, top: int, letters: int) -> list[str]:
    """What the ellipses mean, and how often each branch comes back."""
    is_all = top >= len(result.points)
    whose = "each node's places" if is_all else f"the places of the {top:,} farthest"
    lines = [f"Ellipses hold 95% of {whose}"]
    if result.branches is None or len(result.branches) == 1:
        return lines
    shares = zip(result.branches["name"], result.branches["comes_back"], strict=True)
    # With no-break spaces, a name and its share stay on one line.
    listed = (f"{name} in {share:.0%}".replace(" ", "\xa0") for name, share in shares)
    return lines + textwrap.wrap(f"Branches come back: {', '.join(listed)}", letters)
