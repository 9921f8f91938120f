"""The figure of each kind of stability."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from slepwidget.analysis import EdgeStability, GroupStability, Stability, ViewStability
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.graph.selection import Selection
from slepwidget.plot.figures import axes_or_new, draw_picture
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.projection import around_origin
from slepwidget.scene import open_scene
from slepwidget.scene.shared import LIGHT, LIMITS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Beyond this many nodes the ellipses hide each other, so only a few are drawn.
_MOST_REGIONS, _FEW_REGIONS = 100, 15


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
    - Groups: how often each node stays. `top` keeps the least stable.
    - A view: an ellipse that holds 95% of each node's places, for the `top` nodes farthest from
      the centre: by default all, or 15 of more than 100. It takes `names` and the settings of
      `slepian_view`.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 17), 4)
    >>> ax = sw.plot.stability(sw.analysis.stability(slepians, draws=40), color="group")
    """
    from slepwidget.plot import intervals

    top = None if top is None else whole_number(top, "top")
    if isinstance(result, ViewStability):
        shown = _MOST_REGIONS if len(result.points) <= _MOST_REGIONS else _FEW_REGIONS
        return _view(result, ax, top or shown, names, settings)
    if not isinstance(result, EdgeStability | GroupStability):
        raise InputError(
            f"This draws a result of sw.analysis.stability, not {type(result).__name__}."
        )
    if settings:
        raise InputError(f"{next(iter(settings))}= is only for the stability of a Slepian view.")
    if isinstance(result, EdgeStability):
        edges = result.to_frame().iloc[: top or 30]
        ax = axes_or_new(ax, (4.4, intervals.height_for(len(edges))))
        intervals.draw_edges(ax, edges, result.graph.n_edges)
    else:
        nodes = result.to_frame().sort_values("stability", kind="stable").iloc[:top]
        ax = axes_or_new(ax, (4.4, intervals.height_for(len(nodes))))
        intervals.draw_groups(ax, nodes, result.partition.sizes.to_numpy())
    return ax


def _view(
    result: ViewStability,
    ax: Axes | None,
    top: int,
    names: bool | Selection,
    settings: dict[str, object],
) -> Axes:
    from matplotlib.collections import PolyCollection

    from slepwidget.plot.typography import text_style

    if fixed := {"selection", "weights", "bandwidth", "operator", "criterion", "axes"} & {
        *settings
    }:
        raise InputError(f"The ellipses belong to one view, so {min(fixed)}= cannot change here.")
    settings = {"edges": False, **settings, "axes": result.axes, "compress": False}
    style = NodeStyle(open_scene(result.slepians, settings, place=False))
    nodes = np.argsort(-style.distances, kind="stable")[:top]
    lengths, directions = np.linalg.eigh(result.regions[nodes])
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    offsets = circle * np.sqrt(lengths.clip(0))[:, None] @ directions.mT
    outlines = style.points[nodes, None] + offsets @ style.directions
    box = around_origin(np.vstack([style.points, *outlines]))
    picture = replace(Picture.of_slepians(style), projection=replace(box, points=style.points))
    ax = draw_picture(picture, ax, (4.4, 4.6), True, names)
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
    whose = (
        "each node's places" if top >= len(result.points) else f"the places of the {top:,} farthest"
    )
    caption = f"Ellipses hold 95% of {whose}"
    ax.set_title(caption, loc="left", pad=4, **text_style(caption, LIGHT.muted))
    return ax
