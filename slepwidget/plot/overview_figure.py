"""The whole explorer on one figure, as wide as a journal's page."""

import textwrap
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from slepwidget.plot.charts import draw_bars, draw_map
from slepwidget.plot.legend import LINE_HEIGHT, add_legend, legend_lines
from slepwidget.plot.png import with_palette
from slepwidget.plot.typography import text_style
from slepwidget.plot.views import draw_border, draw_view, require_vectors
from slepwidget.raster.fonts import families_for
from slepwidget.render.label_placement import Named
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import status_line
from slepwidget.scene import Scene
from slepwidget.scene.chance import is_like_chance
from slepwidget.scene.shared import LIGHT

# Widths and heights, in points.
_WIDTH, _MARGIN, _TITLE, _GAP, _VIEW, _CHART = 540, 6, 14, 8, 235, 66
_ABOVE_CHART, _BELOW_CHART, _BESIDE_CHART = 14, 44, 28


class OverviewFigure(Figure):
    """A figure that pyplot does not hold, and that a notebook shows once."""

    def needs_other_fonts(self) -> bool:
        """Whether some text in it has letters that matplotlib's own font lacks."""
        self.draw_without_rendering()
        return len(families_for("".join(text.get_text() for text in self.findobj(Text)))) > 1

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        self.savefig(file, format="png", dpi=130)
        return with_palette(file.getvalue())


def draw_overview(scene: Scene, names: Named = True) -> OverviewFigure:
    style, inner = NodeStyle(scene), _WIDTH - 2 * _MARGIN
    selecting, legend = scene.lens.weights.any(), legend_lines(style, inner - 10)
    verdict = " · no more than chance" if scene.chance and is_like_chance(scene.chance) else ""
    lines = [status_line(scene) + verdict, *textwrap.wrap(scene.graph.origin.credit, 130)]
    below_legend = _MARGIN + _TITLE + _VIEW + 6 + LINE_HEIGHT * len(legend)
    footer = below_legend + (_ABOVE_CHART + _CHART + _BELOW_CHART) * selecting
    height = footer + LINE_HEIGHT * len(lines) + _MARGIN
    figure = OverviewFigure((_WIDTH / 72, height / 72), dpi=130, facecolor=LIGHT.paper)
    figure.set_layout_engine("none")

    def axes(left: float, top: float, right: float, axes_height: float) -> Axes:
        box = np.array([left, height - top - axes_height, right - left, axes_height])
        return figure.add_axes(tuple(box / [_WIDTH, height, _WIDTH, height]))

    split = _MARGIN + inner * (0.58 if scene.positions.kind == "map" else 0.5)
    for title, picture, left, right in (
        ("Network", Picture.of_network(style), _MARGIN, split - _GAP / 2),
        ("Slepian view", Picture.of_slepians(style), split + _GAP / 2, _WIDTH - _MARGIN),
    ):
        require_vectors(picture)
        ax = axes(left, _MARGIN + _TITLE, right, _VIEW)
        ax.set_title(title, loc="left", pad=4, size=8.5, weight="bold", color=LIGHT.ink)
        draw_border(ax)
        draw_view(ax, picture, names)
    add_legend(figure.axes[0], legend)
    if selecting:
        top = below_legend + _ABOVE_CHART
        draw_map(axes(_MARGIN + _BESIDE_CHART, top, split - 30, _CHART), scene, None)
        draw_bars(axes(split + _GAP / 2 + _BESIDE_CHART, top, _WIDTH - _MARGIN, _CHART), scene)
    for row, line in enumerate(lines):
        y = 1 - (footer + LINE_HEIGHT * (row + 0.8)) / height
        figure.text(
            _MARGIN / _WIDTH, y, line, **text_style(line, LIGHT.muted if row else LIGHT.ink)
        )
    return figure
