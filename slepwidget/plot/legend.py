"""What the colours and sizes mean, as lines of text and swatches beneath a view."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker
from matplotlib.patches import Circle, Patch, Rectangle, Wedge
from matplotlib.transforms import Affine2D

from slepwidget.plot.typography import POINTS_PER_PIXEL, text_style, text_width
from slepwidget.render.coloring import wheel_colors
from slepwidget.render.node_style import NodeStyle
from slepwidget.scene.shared import LIGHT

LINE_HEIGHT = 16 * POINTS_PER_PIXEL
_INNER_GAP, _GAP, _GRADIENT_WIDTH, _GRADIENT_STEPS = (
    4 * POINTS_PER_PIXEL,
    13 * POINTS_PER_PIXEL,
    110 * POINTS_PER_PIXEL,
    64,
)

# A piece of the legend, with its width in points.
Piece = tuple[TextArea | DrawingArea, float]


def legend_lines(style: NodeStyle, width: float) -> list[HPacker]:
    """The legend's entries, wrapped to `width` points."""
    lines: list[list[HPacker]] = []
    used = np.inf
    for pieces in _entries(style):
        needed = sum(room for _, room in pieces) + _INNER_GAP * (len(pieces) - 1)
        if used + needed > width:
            lines.append([])
            used = 0
        lines[-1].append(_row([box for box, _ in pieces], _INNER_GAP))
        used += needed + _GAP
    return [_row([*line], _GAP) for line in lines]


def add_legend(ax: Axes, lines: list[HPacker]) -> None:
    """Put the lines beneath the axes, aligned to their left."""
    if not lines:
        return
    column = VPacker(
        pad=0, sep=LINE_HEIGHT - 11 * POINTS_PER_PIXEL, align="left", children=[*lines]
    )
    box = AnchoredOffsetbox(
        "upper left",
        child=column,
        pad=0,
        borderpad=0.5,
        frameon=False,
        bbox_to_anchor=(0, 0),
        bbox_transform=ax.transAxes,
    )
    box.set_clip_on(False)
    ax.add_artist(box)


def _entries(style: NodeStyle) -> Iterator[list[Piece]]:
    coloring = style.coloring
    if coloring.title:
        yield [*([_wheel()] if coloring.wheel else []), _text(coloring.title, LIGHT.muted)]
    if coloring.gradient is not None:
        low, high = map(_text, coloring.ends)
        yield [low, _gradient_bar(coloring.gradient), high]
    for text, color in coloring.swatches:
        radius = 4.5 * POINTS_PER_PIXEL
        yield [_drawing(2 * radius, [Circle((radius, 0), radius, fc=color)]), _text(text)]
    if style.sizing.title:
        yield [_text(style.sizing.title, LIGHT.muted)]


def _row(children: list[Artist], gap: float) -> HPacker:
    return HPacker(pad=0, sep=gap, align="baseline", children=children)


def _text(text: str, color: str = LIGHT.ink) -> Piece:
    return TextArea(text, textprops=text_style(text, color)), text_width(text) * POINTS_PER_PIXEL


def _drawing(width: float, patches: list[Patch]) -> Piece:
    """Shapes around y = 0, which is level with the middle of the text."""
    area = DrawingArea(width, 8 * POINTS_PER_PIXEL)
    for patch in patches:
        patch.set(linewidth=0, snap=False)
        area.add_artist(patch)
        patch.set_transform(Affine2D().translate(0, 4 * POINTS_PER_PIXEL) + area.get_transform())
    return area, width


def _gradient_bar(colors: np.ndarray) -> Piece:
    # The rectangles overlap, so that no gaps show between them.
    starts = np.arange(_GRADIENT_STEPS) / _GRADIENT_STEPS * _GRADIENT_WIDTH
    steps: list[Patch] = [
        Rectangle(
            (x, -4 * POINTS_PER_PIXEL), min(_GRADIENT_WIDTH - x, 3), 8 * POINTS_PER_PIXEL, fc=color
        )
        for x, color in zip(starts, colors[2 :: 256 // _GRADIENT_STEPS], strict=True)
    ]
    return _drawing(_GRADIENT_WIDTH, steps)


def _wheel() -> Piece:
    radius, degrees = 7 * POINTS_PER_PIXEL, np.arange(0, 360, 10)
    colors = wheel_colors(np.radians(degrees), LIGHT)
    wedges: list[Patch] = [
        Wedge((radius, 0), radius, angle - 5, angle + 12, fc=color)
        for angle, color in zip(degrees.tolist(), colors, strict=True)
    ]
    return _drawing(2 * radius, [*wedges, Circle((radius, 0), radius / 3, fc=LIGHT.neutral)])
