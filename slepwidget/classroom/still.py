"""The lab as a small PNG, for notebooks that are read with no kernel.

It draws the panels' own marks, so it shows what the live lab shows.
"""

import textwrap
from collections.abc import Iterator
from io import BytesIO
from itertools import cycle
from typing import Any

import bqplot as bq
import numpy as np
from PIL import Image

from slepwidget.classroom.board import Board
from slepwidget.classroom.panel import Panel
from slepwidget.classroom.theme import on_paper
from slepwidget.plot.pen import Pen, ink, text_width
from slepwidget.plot.theme import COAST, INK, MUTED, PAPER

_COLUMNS, _ROWS = (0, 340, 620, 900), (0, 250, 410)
_PAD, _LINE, _HEADING = 10, 17, 22
_LETTERS_PER_LINE = 140
# Of dots, strokes and offsets, against the live lab.
_SCALE = 0.8
_DASH = 5


def still_png(board: Board) -> bytes:
    """The scores, the caption and the six panels on show."""
    caption = textwrap.wrap(board.caption.text, _LETTERS_PER_LINE)
    top = 2 * _PAD + _LINE * (1 + len(caption))
    pen = Pen(_COLUMNS[-1], top + _ROWS[-1])
    pen.write(_PAD, _PAD + 4, board.scores.text, INK, bold=True)
    for row, line in enumerate(caption, 1):
        pen.write(_PAD, _PAD + 6 + _LINE * row, line, INK)
    pen.box((_PAD, top - 4, _COLUMNS[-1] - _PAD, top - 3), ink(COAST))

    pictures = []
    for (row, column), panel in zip(np.ndindex(2, 3), board.on_show, strict=True):
        box = (_COLUMNS[column], top + _ROWS[row], _COLUMNS[column + 1], top + _ROWS[row + 1])
        pictures += _Plot(pen, panel, box).draw()
    image = pen.finished()
    for picture, corner in pictures:
        image.paste(picture, corner, picture)
    file = BytesIO()
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "PNG")
    return file.getvalue()


class _Plot:
    """One panel, in a box of the picture."""

    def __init__(self, pen: Pen, panel: Panel, box: tuple[int, int, int, int]) -> None:
        self._pen, self._panel, self._corner = pen, panel, box[:2]
        margin = {side: _SCALE * width for side, width in panel.figure.fig_margin.items()}
        self._left, self._right = box[0] + margin["left"], box[2] - margin["right"]
        self._top, self._bottom = box[1] + _HEADING + margin["top"], box[3] - margin["bottom"]

    def draw(self) -> list[tuple[Image.Image, tuple[int, int]]]:
        """Draw with the pen, and return what is left to paste."""
        (x, y), (title, detail) = self._corner, self._panel.words
        end = self._pen.write(x + _PAD, y + 12, title, INK, bold=True)
        self._pen.write(end + 6, y + 12, detail, MUTED)
        if self._panel.figure.axes:
            self._axes(*self._panel.figure.axes)
        marks = [mark for mark in self._panel.figure.marks if mark.visible]
        painters = {bq.Lines: self._lines, bq.Scatter: self._dots, bq.Label: self._labels}
        for mark in marks:
            if type(mark) in painters and mark.x is not None and len(mark.x):
                painters[type(mark)](mark)
        # The first image is the light theme's.
        return [self._image(mark) for mark in marks if isinstance(mark, bq.Image)][:1]

    def _places(self, x: Any, y: Any) -> np.ndarray:
        across = self._left + _share(self._panel.scales["x"], x) * (self._right - self._left)
        up = self._bottom + _share(self._panel.scales["y"], y) * (self._top - self._bottom)
        return np.stack(np.broadcast_arrays(across, up), axis=-1)

    def _axes(self, across: bq.Axis, up: bq.Axis) -> None:
        for tick in across.tick_values:
            self._centred(self._places(tick, 0)[0], self._bottom + 11, f"{tick:g}", MUTED)
        self._centred((self._left + self._right) / 2, self._bottom + 27, across.label, MUTED)
        for tick in up.tick_values:
            y = self._places(1, tick)[1]
            text = f"{100 * tick:g}%" if "%" in up.tick_format else f"{tick:z,g}"
            self._pen.box((self._left, y, self._right, y + 0.5), ink(COAST))
            self._pen.write(self._left - 4 - text_width(text), y, text, MUTED)

    def _lines(self, mark: bq.Lines) -> None:
        paths = self._places(np.atleast_2d(mark.x), np.atleast_2d(mark.y))
        for path, colour in zip(paths, cycle(map(on_paper, mark.colors))):
            if mark.fill == "inside":
                for corners in _strokes(path):
                    self._pen.box((*corners.min(axis=0), *corners.max(axis=0)), ink(colour))
                continue
            ends = np.stack([path[:-1], path[1:]], axis=1)
            if mark.line_style == "dashed":
                dashes = int(np.linalg.norm(path[1] - path[0]) / (2 * _DASH))
                ends = np.linspace(path[0], path[1], 2 * dashes).reshape(-1, 2, 2)
            ends = ends[np.isfinite(ends).all(axis=(1, 2))]
            inks = _inks([colour], mark.opacities, len(ends))
            self._pen.lines(ends, np.full(len(ends), _SCALE * mark.stroke_width), inks)
            if mark.marker:
                self._pen.discs(path, np.full(len(path), 2.2), _inks([colour], [], len(path)))

    def _dots(self, mark: bq.Scatter) -> None:
        centres, count = self._places(mark.x, mark.y), len(mark.x)
        radius = _SCALE * np.sqrt(mark.default_size / np.pi)
        inks = _inks(list(map(on_paper, mark.colors)), mark.opacities, count)
        if mark.fill:
            self._pen.discs(centres, np.full(count, radius), inks)
        else:
            self._pen.discs(centres, np.full(count, radius + 0.5), _inks([MUTED], [], count))
            self._pen.discs(centres, np.full(count, radius - 0.5), _inks([PAPER], [], count))

    def _labels(self, mark: bq.Label) -> None:
        places = self._places(mark.x, mark.y) + _SCALE * np.array([mark.x_offset, mark.y_offset])
        write = self._centred if mark.align == "middle" else self._pen.write
        for (x, y), text, colour in zip(places, mark.text, cycle(mark.colors)):
            write(x, y, str(text), on_paper(colour))

    def _image(self, mark: bq.Image) -> tuple[Image.Image, tuple[int, int]]:
        (left, bottom), (right, top) = self._places(mark.x, mark.y).round().astype(int).tolist()
        cells, size = Image.open(BytesIO(mark.image.value)), (right - left, bottom - top)
        return cells.resize(size, Image.Resampling.BOX), (left, top)

    def _centred(self, x: float, y: float, text: str, colour: str) -> None:
        self._pen.write(x - text_width(text) / 2, y, text, colour)


def _share(scale: bq.Scale, values: Any) -> np.ndarray:
    """From 0 at the scale's least value to 1 at its greatest."""
    stretch = np.log if isinstance(scale, bq.LogScale) else np.asarray
    low, high = stretch(scale.min), stretch(scale.max)
    return (stretch(values) - low) / (high - low)


def _strokes(path: np.ndarray) -> Iterator[np.ndarray]:
    """The runs of several points between the NaNs that lift the pen."""
    for run in np.split(path, np.flatnonzero(np.isnan(path[:, 0]))):
        if len(points := run[np.isfinite(run[:, 0])]) > 1:
            yield points


def _inks(colours: list[str], opacities: Any, count: int) -> np.ndarray:
    """RGBA rows. Colours and opacities repeat, as in bqplot."""
    inks = np.resize([ink(colour) for colour in colours], (count, 4)) / 255
    inks[:, 3] = np.resize(opacities if len(opacities) else 1.0, count)
    return inks
