"""What the colours and sizes mean, as lines of text and swatches beneath a view."""

from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker
from matplotlib.patches import Circle, Patch, Rectangle, Wedge
from matplotlib.transforms import Affine2D, Bbox

from slepwidget.plot.styling import FONT_POINTS, PIXEL, printed_width, text_style
from slepwidget.render.coloring import wheel_colors
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture_text import legend_notes
from slepwidget.scene.shared import LIGHT

# In points.
LINE_HEIGHT = 16 * PIXEL
_PIECE_GAP, _ENTRY_GAP = 4 * PIXEL, 13 * PIXEL
_BAR_WIDTH, _BAR_HEIGHT = 110 * PIXEL, 8 * PIXEL
_BAR_STEPS = 64

# An entry of the legend is a few pieces that stay on one line.
Piece = TextArea | DrawingArea


def legend_lines(style: NodeStyle, width: float) -> list[HPacker]:
    """The legend's entries, wrapped to `width` points."""
    lines: list[list[HPacker]] = []
    used = np.inf
    for pieces in _entries(style):
        needed = sum(map(_width, pieces)) + _PIECE_GAP * (len(pieces) - 1)
        if used + needed > width:
            lines.append([])
            used = 0
        lines[-1].append(HPacker(pad=0, sep=_PIECE_GAP, children=[*pieces]))
        used += needed + _ENTRY_GAP
    return [HPacker(pad=0, sep=_ENTRY_GAP, children=[*line]) for line in lines]


def add_legend(ax: Axes, lines: list[HPacker]) -> None:
    """Put the lines beneath the axes, aligned to their left."""
    if not lines:
        return
    column = VPacker(pad=0, sep=LINE_HEIGHT - FONT_POINTS, align="left", children=[*lines])
    box = AnchoredOffsetbox("upper left", child=column, pad=0, borderpad=0.5, frameon=False)
    box.set_bbox_to_anchor(Bbox([(0, 0), (0, 0)]), ax.transAxes)
    box.set_clip_on(False)
    ax.add_artist(box)


def _entries(style: NodeStyle) -> Iterator[list[Piece]]:
    coloring = style.coloring
    if coloring.wheel:
        yield [_wheel(), _text(coloring.title, LIGHT.muted)]
    elif coloring.title:
        yield [_text(coloring.title, LIGHT.muted)]
    if coloring.gradient is not None:
        low, high = coloring.ends
        yield [_text(low), _gradient_bar(coloring.gradient), _text(high)]
    for text, color in coloring.swatches:
        radius = 4.5 * PIXEL
        yield [_drawing(2 * radius, [Circle((radius, 0), radius, fc=color)]), _text(text)]
    for note in filter(None, [style.sizing.title, *legend_notes(style.scene)]):
        yield [_text(note, LIGHT.muted)]


def _width(piece: Piece) -> float:
    return printed_width(piece.get_text()) * PIXEL if isinstance(piece, TextArea) else piece.width


def _text(text: str, color: str = LIGHT.ink) -> TextArea:
    return TextArea(text, textprops=text_style(text, color))


def _drawing(width: float, patches: Iterable[Patch]) -> DrawingArea:
    """Shapes around y = 0, which is level with the middle of the text."""
    area = DrawingArea(width, _BAR_HEIGHT)
    lifted = Affine2D().translate(0, _BAR_HEIGHT / 2) + area.get_transform()
    for patch in patches:
        patch.set(linewidth=0, snap=False, transform=lifted)
        area.add_artist(patch)
    return area


def _gradient_bar(colors: np.ndarray) -> DrawingArea:
    # The rectangles overlap, so that no gaps show between them.
    starts = np.linspace(0, _BAR_WIDTH, _BAR_STEPS, endpoint=False)
    steps = [
        Rectangle((x, -_BAR_HEIGHT / 2), min(_BAR_WIDTH - x, 3), _BAR_HEIGHT, fc=color)
        for x, color in zip(starts, colors[2 :: 256 // _BAR_STEPS], strict=True)
    ]
    return _drawing(_BAR_WIDTH, steps)


def _wheel() -> DrawingArea:
    radius, degrees = 7 * PIXEL, range(0, 360, 10)
    wedges = [
        Wedge((radius, 0), radius, angle - 5, angle + 12, fc=color)
        for angle, color in zip(degrees, wheel_colors(np.radians(degrees), LIGHT), strict=True)
    ]
    return _drawing(2 * radius, [*wedges, Circle((radius, 0), radius / 3, fc=LIGHT.neutral)])
