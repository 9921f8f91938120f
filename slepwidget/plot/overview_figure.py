"""The whole explorer as one figure."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slepwidget.graph.selection import Selection
from slepwidget.graph.strengths import heavy_ties
from slepwidget.plot.concentration_figures import draw_bars, draw_map
from slepwidget.plot.legend import LINE_HEIGHT, add_legend, legend_lines
from slepwidget.plot.page_figure import MARGIN, PAGE_WIDTH, PageFigure
from slepwidget.plot.styling import text_style
from slepwidget.plot.view_painter import named_nodes
from slepwidget.render.label_placement import Named
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import status_line
from slepwidget.scene import Scene, SceneSource, open_scene
from slepwidget.scene.shared import CHANCE, LIGHT

# In points.
_TITLE_HEIGHT, _VIEW_HEIGHT, _CHART_HEIGHT, _GAP = 14, 235, 66, 8
_ABOVE_CHART, _BELOW_CHART, _Y_AXIS_WIDTH, _COLOR_BAR_WIDTH = 14, 44, 28, 26
_LETTERS_PER_LINE = 130


def overview(source: SceneSource, *, names: bool | Selection = True, **settings: object) -> Figure:
    """The whole explorer as one Figure, which is what `Explorer.savefig` writes.

    `pyplot.show()` does not show it. End a notebook cell with it, or call its `savefig`.

    >>> import slepwidget as sw
    >>> figure = sw.plot.overview(sw.datasets.depression(), selection=range(1, 9))
    >>> [ax.get_title("left") for ax in figure.axes[:2]]
    ['Network', 'Slepian view']
    """
    scene = open_scene(source, settings)
    return draw_overview(scene, named_nodes(scene, names))


def draw_overview(scene: Scene, named: Named = True) -> PageFigure:
    """The two views, the legend, the charts if anything is selected, and the status line."""
    style, inner = NodeStyle(scene), PAGE_WIDTH - 2 * MARGIN
    has_charts = scene.lens.weights.any() and scene.graph_on_show.n_edges > 0
    legend = legend_lines(style, inner - 10)
    is_like_chance = scene.chance and scene.chance.p_value > CHANCE["level"]
    verdict = " · no more than chance" if is_like_chance else ""
    remarks = heavy_ties(scene.graph_on_show) or "", scene.graph.origin.credit
    notes = [status_line(scene) + verdict]
    notes += [line for remark in remarks for line in textwrap.wrap(remark, _LETTERS_PER_LINE)]
    below_legend = MARGIN + _TITLE_HEIGHT + _VIEW_HEIGHT + 6 + LINE_HEIGHT * len(legend)
    notes_top = below_legend + (_ABOVE_CHART + _CHART_HEIGHT + _BELOW_CHART) * has_charts
    height = notes_top + LINE_HEIGHT * len(notes) + MARGIN
    figure = PageFigure(PAGE_WIDTH, height)

    left_width = inner * (0.58 if scene.positions.kind == "map" else 0.5) - _GAP / 2
    right, right_width = MARGIN + left_width + _GAP, inner - left_width - _GAP
    for title, picture, x, width in (
        ("Network", Picture.of_network(style), MARGIN, left_width),
        ("Slepian view", Picture.of_slepians(style), right, right_width),
    ):
        ax = figure.add_view((x, MARGIN + _TITLE_HEIGHT, width, _VIEW_HEIGHT), picture, named)
        ax.set_title(title, loc="left", pad=4, size=8.5, weight="bold", color=LIGHT.ink)
    add_legend(figure.axes[0], legend)

    def chart(x: float, width: float) -> Axes:
        top = below_legend + _ABOVE_CHART
        return figure.add_panel((x + _Y_AXIS_WIDTH, top, width - _Y_AXIS_WIDTH, _CHART_HEIGHT))

    if has_charts:
        draw_map(chart(MARGIN, left_width - _COLOR_BAR_WIDTH), scene)
        draw_bars(chart(right, right_width), scene)
    for row, note in enumerate(notes):
        y = 1 - (notes_top + LINE_HEIGHT * (row + 0.8)) / height
        color = LIGHT.muted if row else LIGHT.ink
        figure.text(MARGIN / PAGE_WIDTH, y, note, **text_style(note, color))
    return figure
