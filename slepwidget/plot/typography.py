"""Text in matplotlib figures. A user's text is never read as mathtext or TeX."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from slepwidget.raster.fonts import families_for
from slepwidget.render.camera import Camera
from slepwidget.render.label_placement import Named, place_labels
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import Label
from slepwidget.scene.shared import LABELS, LIGHT

# One of the explorer's pixels, in points on paper.
POINTS_PER_PIXEL = 0.66
FONT_POINTS = LABELS["font_size"] * POINTS_PER_PIXEL


def text_style(text: str, color: str = LIGHT.ink) -> dict[str, Any]:
    """matplotlib's properties for a text, with fonts that have its characters."""
    font = FontProperties(size=FONT_POINTS)
    font.set_family([*font.get_family(), *families_for(text)])
    return {"fontproperties": font, "color": color, "parse_math": False, "usetex": False}


def text_width(text: str) -> float:
    """The text's width in the explorer's pixels."""
    font = text_style(text)["fontproperties"]
    return (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / POINTS_PER_PIXEL
    )


def size_in_pixels(ax: Axes) -> np.ndarray:
    """The width and height of the axes, in the explorer's pixels."""
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi / POINTS_PER_PIXEL


class LabelsArtist(Artist):
    """A view's labels. They are placed as it is drawn, so they stay apart at any size or zoom."""

    zorder = 4

    def __init__(self, picture: Picture, named: Named) -> None:
        super().__init__()
        self._picture, self._named = picture, named
        self._texts: list[Artist] = []
        self.set_in_layout(False)

    def get_children(self) -> list[Artist]:
        return list(self._texts)

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        ax = self.axes
        if not self.get_visible() or not isinstance(ax, Axes):
            return
        size, limits = size_in_pixels(ax), ax.viewLim
        camera = Camera(limits.get_points().mean(axis=0), size[0] / abs(limits.width), size)
        labels = place_labels(self._picture, camera, text_width, self._named)
        self._texts = [self._text(ax, label, size) for label in labels]
        for text in self._texts:
            text.draw(renderer)
        self.stale = False

    @staticmethod
    def _text(ax: Axes, label: Label, size: np.ndarray) -> Text:
        opacity = LABELS["background_opacity"]
        text = Text(
            label.x / size[0],
            1 - (label.y + 4) / size[1],
            label.text,
            transform=ax.transAxes,
            bbox={"boxstyle": "round,pad=0.06", "fc": LIGHT.paper, "lw": 0, "alpha": opacity},
            **text_style(label.text, LIGHT.ink if label.strong else LIGHT.muted),
        )
        text.set_figure(ax.figure)
        return text
