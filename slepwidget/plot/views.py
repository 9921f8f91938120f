"""The network view or the Slepian view on matplotlib axes, in the picture's own units."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from slepwidget.plot import theme
from slepwidget.plot.labels import Named, guide_lines
from slepwidget.plot.lettering import PIXEL, Names, size_of
from slepwidget.plot.picture import Picture
from slepwidget.plot.placing import Camera
from slepwidget.scene.positions import coastlines

# More shapes than this choke editors and printers, so they become pixels in an SVG or a PDF.
_MOST_SHAPES = 30_000
_MOST_EDGES = 100_000


def frame(ax: Axes) -> None:
    """A thin border and no ticks: after a turn or a projection they would measure nothing."""
    ax.set(xticks=[], yticks=[], facecolor=theme.PAPER)
    ax.spines[:].set(visible=True, color=theme.GUIDE, linewidth=0.6)


def draw_view(ax: Axes, picture: Picture, names: Named) -> None:
    """Fill the axes as the explorer would fill a view of their shape."""
    camera = picture.camera(*size_of(ax))
    (left, bottom), (right, top) = camera.centre + np.outer([-1, 1], camera.size / 2 / camera.scale)
    ax.set(xlim=(left, right), ylim=(bottom, top))
    ax.set_aspect("equal", adjustable="box")
    if picture.is_map:
        land = Path.make_compound_path(*(Path(ring, closed=True) for ring in coastlines()))
        ax.add_artist(PathPatch(land, fc=theme.LAND, ec=theme.COAST, lw=0.3, zorder=0.5))
    if picture.has_edges:
        _draw_edges(ax, picture, camera)
    guides = LineCollection([*guide_lines(picture, camera)], color=theme.GUIDE, lw=0.6, zorder=2)
    ax.add_collection(guides, autolim=False)
    _draw_nodes(ax, picture, camera)
    ax.add_artist(Names(picture, names))


def _draw_edges(ax: Axes, picture: Picture, camera: Camera) -> None:
    lines = picture.lines(_MOST_EDGES)
    widths, alphas = lines.strokes(camera)
    for wanted, color, dashes in (
        (lines.strengths > 0, theme.EDGE, "solid"),
        (lines.strengths < 0, theme.NEGATIVE, (0, (4, 3))),
    ):
        if wanted.any():
            collection = LineCollection(
                lines.ends[wanted],  # type: ignore[arg-type]
                colors=np.column_stack(
                    [np.tile(theme.rgb(color), (wanted.sum(), 1)), alphas[wanted]]
                ),
                linewidths=PIXEL * widths[wanted],
                linestyles=dashes,
                rasterized=len(widths) > _MOST_SHAPES,
                snap=False,
                zorder=1,
            )
            ax.add_collection(collection, autolim=False)


def _draw_nodes(ax: Axes, picture: Picture, camera: Camera) -> None:
    dots = picture.dots(camera)
    # A stroke straddles the disc's edge, and the explorer's rim lies outside it.
    radii = dots.radii + 0.35 * dots.rimmed
    x, y = picture.placing.points[dots.nodes].T
    ax.scatter(
        x,
        y,
        s=np.square(2 * PIXEL * radii),
        facecolors=np.column_stack([dots.colors, dots.alphas]).clip(0, 1),
        edgecolors=np.column_stack([dots.rims, dots.rimmed]).clip(0, 1),  # type: ignore[arg-type]
        linewidths=0.7 * PIXEL * dots.rimmed,
        marker="o",
        rasterized=len(radii) > _MOST_SHAPES,
        snap=False,
        zorder=3,
    )
