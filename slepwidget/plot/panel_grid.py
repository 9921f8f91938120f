"""Views in rows, on one scale and over one legend, as wide as a journal's page."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slepwidget.plot.legend import LINE_HEIGHT, add_legend, legend_lines
from slepwidget.plot.overview_figure import OverviewFigure
from slepwidget.plot.typography import text_style
from slepwidget.plot.views import draw_border, draw_view, require_vectors
from slepwidget.render.label_placement import Named
from slepwidget.render.picture import Picture
from slepwidget.scene.shared import LIGHT

# In points.
_WIDTH, _MARGIN, _TITLE, _GAP, _TALLEST = 540, 6, 17, 6, 280
# A flat layout still needs room for its nodes.
_THINNEST = 0.35


def draw_panels(
    pictures: Sequence[Picture], titles: Sequence[str], per_row: int, names: Named
) -> OverviewFigure:
    """All panels have one height and show the same span upwards, which gives them one scale."""
    spans = np.array([p.projection.high - p.projection.low for p in pictures])
    spans = np.maximum(spans, _THINNEST * (spans.max() or 1))
    tallest = spans[:, 1].max()
    aspects = spans[:, 0] / tallest
    room = _WIDTH - 2 * _MARGIN - _GAP * (per_row - 1)
    side = min(room / aspects[:per_row].sum(), _TALLEST)
    width = _WIDTH - room + side * aspects[:per_row].sum()
    legend = legend_lines(pictures[0].style, width - 2 * _MARGIN - 10)
    n_rows = -(-len(pictures) // per_row)
    height = n_rows * (_TITLE + side) + LINE_HEIGHT * len(legend) + 2 * _MARGIN
    figure = OverviewFigure((width / 72, height / 72), dpi=130, facecolor=LIGHT.paper)
    figure.set_layout_engine("none")
    for number, (picture, title) in enumerate(zip(pictures, titles, strict=True)):
        require_vectors(picture)
        row, column = divmod(number, per_row)
        left = _MARGIN + _GAP * column + side * aspects[:column].sum()
        box = np.array([left, height - (row + 1) * (_TITLE + side), side * aspects[number], side])
        ax = figure.add_axes(tuple(box / [width, height, width, height]))
        ax.set_title(title, loc="left", pad=4, **text_style(title), size=8.5)
        draw_border(ax)
        centre = (picture.projection.low + picture.projection.high) / 2
        half = np.array([spans[number, 0], tallest]) / 2
        projection = replace(picture.projection, low=centre - half, high=centre + half)
        draw_view(ax, replace(picture, projection=projection), names)
    # The camera's margins differ with a panel's width, so all take the smallest scale.
    scale = max(np.ptp(ax.get_ylim()) for ax in figure.axes)
    for ax, aspect in zip(figure.axes, aspects, strict=True):
        x, y, reach = np.mean(ax.get_xlim()), np.mean(ax.get_ylim()), scale / 2
        ax.set(xlim=(x - reach * aspect, x + reach * aspect), ylim=(y - reach, y + reach))
    add_legend(figure.axes[(n_rows - 1) * per_row], legend)
    return figure
