"""The sizes, the text and the axes that all figures share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from slepwidget.raster.fonts import families_for
from slepwidget.scene.shared import LABELS, LIGHT

# One of the explorer's pixels, in points on paper.
PIXEL = 0.66
FONT_POINTS = LABELS["font_size"] * PIXEL
# At matplotlib's default resolution, text of that size is hard to read on a screen.
SCREEN_DPI = 130


def text_style(text: str, color: str = LIGHT.ink) -> dict[str, Any]:
    """matplotlib's properties for a text: fonts that have its letters, and no mathtext or TeX."""
    font = FontProperties(size=FONT_POINTS)
    font.set_family([*font.get_family(), *families_for(text)])
    return {"fontproperties": font, "color": color, "parse_math": False, "usetex": False}


def printed_width(text: str) -> float:
    """The text's width in the explorer's pixels."""
    font = text_style(text)["fontproperties"]
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / PIXEL


def size_in_pixels(ax: Axes) -> np.ndarray:
    """The width and height of the axes, in the explorer's pixels."""
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi / PIXEL


def new_axes(inches: tuple[float, float], least_dpi: int = SCREEN_DPI) -> Axes:
    # pyplot is slow to import, and a figure that is only saved does not need it.
    from matplotlib import pyplot

    dpi = max(least_dpi, pyplot.rcParams["figure.dpi"])
    return pyplot.subplots(figsize=inches, dpi=dpi, layout="constrained")[1]


def style_axes(ax: Axes, x_label: str, y_label: str) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set(color=LIGHT.muted, linewidth=0.6)
    ax.tick_params(length=2.5, width=0.6, pad=2, labelsize=FONT_POINTS, colors=LIGHT.muted)
    ax.grid(False)
    ax.set_xlabel(x_label, labelpad=3, **text_style(x_label))
    ax.set_ylabel(y_label, labelpad=3, **text_style(y_label))
