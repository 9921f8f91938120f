"""A figure of several panels, laid out in points on the width of a journal's page."""

from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from slepwidget.plot.styling import SCREEN_DPI
from slepwidget.plot.view_painter import draw_border, draw_view, require_vectors
from slepwidget.raster.fonts import families_for
from slepwidget.render.label_placement import Named
from slepwidget.render.picture import Picture
from slepwidget.scene.shared import LIGHT

PAGE_WIDTH, MARGIN = 540, 6

# Left, top, width and height, in points.
Box = tuple[float, float, float, float]


class PageFigure(Figure):
    """A figure that is not registered with pyplot, so a notebook does not show it twice."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__((width / 72, height / 72), SCREEN_DPI, facecolor=LIGHT.paper)
        self.set_layout_engine("none")

    def add_panel(self, box: Box) -> Axes:
        left, top, width, height = np.divide(box, np.tile(72 * self.get_size_inches(), 2))
        return self.add_axes((left, 1 - top - height, width, height))

    def add_view(self, box: Box, picture: Picture, named: Named) -> Axes:
        require_vectors(picture)
        ax = self.add_panel(box)
        draw_border(ax)
        draw_view(ax, picture, named)
        return ax

    def needs_other_fonts(self) -> bool:
        """Whether some text in it has letters that matplotlib's own font lacks."""
        self.draw_without_rendering()
        return len(families_for("".join(text.get_text() for text in self.findobj(Text)))) > 1

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        self.savefig(file, format="png", dpi=SCREEN_DPI)
        return with_palette(file.getvalue())


def with_palette(png: bytes) -> bytes:
    """The image in 256 colours, which takes about a third of the room in a notebook."""
    image = Image.open(BytesIO(png)).convert("RGB")
    small = image.quantize(method=Image.Quantize.MAXCOVERAGE)
    # MAXCOVERAGE keeps rare colours but tints large areas, so each entry takes its pixels' mean.
    entries, channels = np.asarray(small).ravel(), np.asarray(image).reshape(-1, 3).T
    means = [np.bincount(entries, channel) / np.bincount(entries).clip(1) for channel in channels]
    small.putpalette(np.column_stack(means).round().astype(np.uint8).tobytes())
    file = BytesIO()
    small.save(file, "png", optimize=True)
    return file.getvalue()
