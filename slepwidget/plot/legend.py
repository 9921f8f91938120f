"""What the colours and sizes mean, as lines of text and swatches beneath a view."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker
from matplotlib.patches import Circle, Patch, Rectangle, Wedge
from matplotlib.transforms import Affine2D

from slepwidget.plot import theme
from slepwidget.plot.lettering import PIXEL, style, text_width
from slepwidget.plot.look import Look, wheel_colors

LINE_HEIGHT = 16 * PIXEL
_INNER_GAP, _GAP, _RAMP_WIDTH, _RAMP_STEPS = 4 * PIXEL, 13 * PIXEL, 110 * PIXEL, 64

# A piece of the legend, with its width in points.
Piece = tuple[TextArea | DrawingArea, float]


def legend_lines(look: Look, width: float) -> list[HPacker]:
    """The legend's entries, wrapped to `width` points."""
    lines: list[list[HPacker]] = []
    used = np.inf
    for pieces in _entries(look):
        needed = sum(room for _, room in pieces) + _INNER_GAP * (len(pieces) - 1)
        if used + needed > width:
            lines.append([])
            used = 0
        lines[-1].append(_row([box for box, _ in pieces], _INNER_GAP))
        used += needed + _GAP
    return [_row(line, _GAP) for line in lines]


def add_legend(ax: Axes, lines: list[HPacker]) -> None:
    """Hang the lines from the bottom left corner of the axes."""
    if not lines:
        return
    column = VPacker(pad=0, sep=LINE_HEIGHT - 11 * PIXEL, align="left", children=[*lines])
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


def _entries(look: Look) -> Iterator[list[Piece]]:
    coloring = look.coloring
    if coloring.title:
        yield [*([_wheel()] if coloring.wheel else []), _words(coloring.title, theme.MUTED)]
    if coloring.ramp is not None:
        low, high = map(_words, coloring.ends)
        yield [low, _ramp(coloring.ramp), high]
    for text, color in coloring.swatches:
        radius = 4.5 * PIXEL
        yield [_drawing(2 * radius, [Circle((radius, 0), radius, fc=color)]), _words(text)]
    if look.sizing.title:
        yield [_words(f"Size: {look.sizing.title}", theme.MUTED)]


def _row(children: list, gap: float) -> HPacker:
    return HPacker(pad=0, sep=gap, align="baseline", children=children)


def _words(text: str, color: str = theme.INK) -> Piece:
    return TextArea(text, textprops=style(text, color)), text_width(text) * PIXEL


def _drawing(width: float, patches: list[Patch]) -> Piece:
    """Shapes around y = 0, which is level with the middle of the text."""
    area = DrawingArea(width, 8 * PIXEL)
    for patch in patches:
        patch.set(linewidth=0, snap=False)
        area.add_artist(patch)
        patch.set_transform(Affine2D().translate(0, 4 * PIXEL) + area.get_transform())
    return area, width


def _ramp(colors: np.ndarray) -> Piece:
    # Each step runs on under the next, so that no seams show.
    starts = np.arange(_RAMP_STEPS) / _RAMP_STEPS * _RAMP_WIDTH
    steps: list[Patch] = [
        Rectangle((x, -4 * PIXEL), min(_RAMP_WIDTH - x, 3), 8 * PIXEL, fc=color)
        for x, color in zip(starts, colors[2 :: 256 // _RAMP_STEPS], strict=True)
    ]
    return _drawing(_RAMP_WIDTH, steps)


def _wheel() -> Piece:
    radius, degrees = 7 * PIXEL, np.arange(0, 360, 10)
    colors = wheel_colors(np.radians(degrees), np.ones(len(degrees)))
    wedges: list[Patch] = [
        Wedge((radius, 0), radius, angle - 5, angle + 12, fc=color)
        for angle, color in zip(degrees.tolist(), colors, strict=True)
    ]
    return _drawing(2 * radius, [*wedges, Circle((radius, 0), radius / 3, fc=theme.NEUTRAL)])
