"""Draws the network view or the Slepian view on matplotlib axes, in data coordinates."""

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from slepwidget.graph.selection import Selection, selection_weights
from slepwidget.plot.styling import PIXEL, printed_width, size_in_pixels, text_style
from slepwidget.render.camera import Camera
from slepwidget.render.edge_lines import Lines, edge_lines
from slepwidget.render.guides import guide_lines
from slepwidget.render.label_placement import Named, place_labels
from slepwidget.render.node_discs import node_discs
from slepwidget.render.picture import Picture
from slepwidget.render.trails import trail_lines
from slepwidget.scene import Scene
from slepwidget.scene.positions import coastlines
from slepwidget.scene.shared import EDGES, GUIDES, LABELS, LIGHT, LIMITS, NODES

# More nodes or edges than this are rasterized in an SVG or a PDF, or editors would be too slow.
_MOST_SHAPES = LIMITS["vector_shapes"]
_MOST_EDGES = 100_000


def named_nodes(scene: Scene, names: bool | Selection) -> Named:
    if names is None or isinstance(names, bool | np.bool_):
        return bool(names)
    return selection_weights(scene.graph, names) > 0


def require_vectors(picture: Picture) -> None:
    """Raise if the picture's colour or axes name a vector that the lens does not have."""
    picture.scene.require_vectors(axes=bool(picture.is_slepian or picture.style.coloring.wheel))


def draw_border(ax: Axes) -> None:
    """A thin border and no ticks: after a turn or a projection they would measure nothing."""
    ax.set(xticks=[], yticks=[], facecolor=LIGHT.paper)
    ax.spines[:].set(visible=True, color=LIGHT.guide, linewidth=0.6)


def draw_view(ax: Axes, picture: Picture, named: Named) -> None:
    """Fill the axes as the explorer would fill a view of their shape."""
    camera = picture.camera(*size_in_pixels(ax))
    (left, bottom), (right, top) = camera.centre + np.outer([-1, 1], camera.size / 2 / camera.scale)
    ax.set(xlim=(left, right), ylim=(bottom, top))
    ax.set_aspect("equal", adjustable="box")
    if picture.is_map:
        land = Path.make_compound_path(*(Path(ring, closed=True) for ring in coastlines()))
        ax.add_artist(PathPatch(land, fc=LIGHT.land, ec=LIGHT.coast, lw=0.3, zorder=0.5))
    if picture.has_edges:
        _draw_lines(ax, edge_lines(picture, camera, _MOST_EDGES), zorder=1)
    guides = LineCollection([*guide_lines(picture, camera)], lw=PIXEL, zorder=2)
    guides.set(color=LIGHT.muted, alpha=GUIDES["opacity"])
    ax.add_collection(guides, autolim=False)
    _draw_nodes(ax, picture, camera)
    if trails := trail_lines(picture, camera):
        _draw_lines(ax, trails, zorder=3.5)
    ax.add_artist(_Labels(ax, picture, named))


def _draw_lines(ax: Axes, lines: Lines, zorder: float) -> None:
    # matplotlib multiplies a dash's length by the line's width.
    dashes = [(0, (EDGES["dash"] / w, EDGES["gap"] / w)) for w in lines.widths[lines.dashed]]
    for wanted, styles in ((~lines.dashed, "solid"), (lines.dashed, dashes)):
        if wanted.any():
            collection = LineCollection(
                list(lines.ends[wanted]),
                colors=lines.colors[wanted],
                linewidths=PIXEL * lines.widths[wanted],
                linestyles=styles,
                rasterized=len(wanted) > _MOST_SHAPES,
                snap=False,
                zorder=zorder,
            )
            ax.add_collection(collection, autolim=False)


def _draw_nodes(ax: Axes, picture: Picture, camera: Camera) -> None:
    discs = node_discs(picture, camera)
    outline_widths = NODES["outline_width"] * (discs.outlines[:, 3] > 0)
    x, y = picture.projection.points[discs.nodes].T
    ax.scatter(
        x,
        y,
        # matplotlib centres an outline on the disc's edge, and the explorer draws it outside.
        s=np.square(PIXEL * (2 * discs.radii + outline_widths)),
        facecolors=discs.colors,
        edgecolors=discs.outlines,  # type: ignore[arg-type]
        linewidths=(PIXEL * outline_widths).tolist(),
        marker="o",
        rasterized=len(x) > _MOST_SHAPES,
        snap=False,
        zorder=3,
    )


class _Labels(Artist):
    """A view's labels. They are placed as it is drawn, so they stay apart at any size or zoom."""

    zorder = 4

    def __init__(self, ax: Axes, picture: Picture, named: Named) -> None:
        super().__init__()
        self._ax, self._picture, self._named = ax, picture, named
        self._texts: list[Artist] = []
        self.set_in_layout(False)

    def get_children(self) -> list[Artist]:
        return list(self._texts)

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        size, limits = size_in_pixels(self._ax), self._ax.viewLim
        camera = Camera(limits.get_points().mean(axis=0), size[0] / abs(limits.width), size)
        background = {"fc": LIGHT.paper, "lw": 0, "alpha": LABELS["background_opacity"]}
        self._texts = [
            Text(
                label.x / size[0],
                1 - (label.y + 4) / size[1],
                label.text,
                figure=self.figure,
                transform=self._ax.transAxes,
                bbox={"boxstyle": "round,pad=0.06", **background},
                **text_style(label.text, LIGHT.ink if label.emphasised else LIGHT.muted),
                weight="normal" if label.branch is None else "bold",
            )
            for label in place_labels(self._picture, camera, printed_width, self._named)
        ]
        for text in self._texts:
            text.draw(renderer)
        self.stale = False
