"""The lab as a small PNG, for notebooks that are read with no kernel.

It is redrawn after each change, so it has to be quick. It copies what the panels hold.
"""

import textwrap
from collections.abc import Iterator, Sequence
from io import BytesIO

import bqplot as bq
import numpy as np
from PIL import Image

from slepwidget.classroom.board import Board
from slepwidget.classroom.network import NetworkPanel
from slepwidget.classroom.panel import Chart, Panel
from slepwidget.classroom.theme import light_color
from slepwidget.raster.canvas import RasterCanvas, rgba, text_width
from slepwidget.render.colors import rgb
from slepwidget.scene.shared import LIGHT

_COLUMNS, _ROWS = (340, 280, 280), (270, 170)
_LINE, _TITLE, _PAD = 18, 22, 10
_LETTERS_PER_LINE = 140


def still_png(board: Board, explorer_png: bytes | None) -> bytes:
    """The scores and the caption, above the panels or else above the explorer's picture."""
    lines = textwrap.wrap(board.caption.text, _LETTERS_PER_LINE)
    top = _LINE * (len(lines) + 1) + _PAD
    heading = RasterCanvas(sum(_COLUMNS), top)
    heading.write(_PAD, 12, board.scores.text, LIGHT.ink, bold=True)
    for row, line in enumerate(lines, 1):
        heading.write(_PAD, 12 + _LINE * row, line, LIGHT.ink)
    body = _panels(board) if explorer_png is None else Image.open(BytesIO(explorer_png))
    image, file = Image.new("RGB", (sum(_COLUMNS), top + body.height)), BytesIO()
    image.paste(heading.finished())
    image.paste(body, (0, top))
    # A palette makes the file a third of the size.
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def _panels(board: Board) -> Image.Image:
    image = Image.new("RGB", (sum(_COLUMNS), sum(_ROWS)))
    for place, panel in enumerate(board.visible_panels()):
        row, column = divmod(place, len(_COLUMNS))
        picture = _panel(panel, _COLUMNS[column], _ROWS[row])
        image.paste(picture, (sum(_COLUMNS[:column]), sum(_ROWS[:row])))
    return image


def _panel(panel: Panel, width: int, height: int) -> Image.Image:
    canvas, (title, detail) = RasterCanvas(width, height), panel.texts
    canvas.write(canvas.write(_PAD, 12, title, LIGHT.ink, bold=True) + 6, 12, detail, LIGHT.muted)
    if isinstance(panel, NetworkPanel):
        _network(canvas, panel, width, height - _TITLE)
        return canvas.finished()
    assert isinstance(panel, Chart)
    return _ChartPainter(canvas, panel, width, height).finished()


def _network(canvas: RasterCanvas, panel: NetworkPanel, width: int, height: int) -> None:
    drawing, grouping = panel.view.drawing, panel.view.grouping
    size = min(width / drawing["aspect"], height) * np.array([drawing["aspect"], 1])
    places = np.array(drawing["places"]) * size + ((width - size[0]) / 2, _TITLE)
    for edges in drawing["edges"]:
        ends = places[np.array(edges["ends"], dtype=int).reshape(-1, 2)]
        _segments(canvas, ends, LIGHT.muted, 0.6 * edges["width"], edges["opacity"])
    radius, fills = drawing["diameter"] * size[0] / 2, list(map(light_color, grouping["fills"]))
    _discs(canvas, places[grouping["ringed"]], radius + 2, LIGHT.ink)
    _discs(canvas, places, radius + 0.5, LIGHT.paper)
    for node, (place, group) in enumerate(zip(places, grouping["groups"], strict=True)):
        opacity = grouping["opacities"][node]
        _discs(canvas, place[None], radius, fills[group], opacity)
        if grouping["memberships"] is not None:
            _other_slices(canvas, place, radius, grouping["memberships"][node], group, fills)
        if drawing["named"]:
            ink = light_color(grouping["inks"][group]) if opacity > 0.78 else LIGHT.ink
            if grouping["memberships"] is not None:
                ink = LIGHT.ink
                _discs(canvas, place[None], 0.62 * radius, LIGHT.paper)
            _centred(canvas, place[0], place[1], drawing["names"][node], ink)


def _other_slices(
    canvas: RasterCanvas,
    centre: np.ndarray,
    radius: float,
    shares: list[float],
    own: int,
    fills: list[str],
) -> None:
    turn = shares[own]
    for group in np.argsort(shares)[::-1]:
        if group != own and shares[group] * radius > 0.05:
            angles = 2 * np.pi * np.linspace(turn, turn := turn + shares[group], 8)
            rim = centre + radius * np.column_stack([np.sin(angles), -np.cos(angles)])
            color = fills[group] if shares[group] >= shares[own] / 2 else _pale(fills[group])
            canvas.polygon(np.vstack([centre, rim]), color, color)


def _pale(color: str) -> str:
    return "#" + bytes(rgba(0.45 * rgb(color) + 0.55 * rgb(LIGHT.paper))[:3]).hex()


class _ChartPainter:
    def __init__(self, canvas: RasterCanvas, chart: Chart, width: int, height: int) -> None:
        self._canvas, self._chart, margin = canvas, chart, chart.figure.fig_margin
        self._left, self._right = margin["left"], width - margin["right"]
        self._top, self._bottom = _TITLE + margin["top"], height - margin["bottom"]

    def finished(self) -> Image.Image:
        figure = self._chart.figure
        if figure.axes:
            self._axes(*figure.axes)
        for mark in figure.marks:
            if mark.visible and not isinstance(mark, bq.Image):
                self._mark(mark)
        image = self._canvas.finished()
        if isinstance(light := figure.marks[0], bq.Image):
            size = (self._right - self._left, self._bottom - self._top)
            cells = Image.open(BytesIO(light.image.value)).resize(size, Image.Resampling.BOX)
            image.paste(cells, (self._left, self._top), cells)
        return image

    def _pixels(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        across, up = _shares(x, self._chart.scales["x"]), _shares(y, self._chart.scales["y"])
        x = self._left + across * (self._right - self._left)
        return np.stack([x, self._bottom - up * (self._bottom - self._top)], axis=-1)

    def _axes(self, across: bq.Axis, up: bq.Axis) -> None:
        canvas, ticks = self._canvas, across.tick_values
        for tick, (x, _) in zip(ticks, self._pixels(ticks, ticks), strict=True):
            _centred(canvas, x, self._bottom + 14, f"{tick:g}", LIGHT.muted)
        middle = (self._left + self._right) / 2
        _centred(canvas, middle, self._bottom + 32, across.label, LIGHT.muted)
        ticks = np.asarray(up.tick_values)
        for tick, (_, y) in zip(ticks, self._pixels(np.ones(len(ticks)), ticks), strict=True):
            text = format(tick, ".0%" if "%" in up.tick_format else "z,g")
            canvas.box((self._left, y, self._right, y + 1), rgba(LIGHT.coast))
            canvas.write(self._left - 6 - text_width(text), y, text, LIGHT.muted)

    def _mark(self, mark: bq.Mark) -> None:
        canvas, colors = self._canvas, [light_color(color) for color in mark.colors]
        points = self._pixels(mark.x, mark.y)
        if isinstance(mark, bq.Label):
            for (x, y), text in zip(
                np.add(points, (mark.x_offset, mark.y_offset)), mark.text, strict=True
            ):
                shift = text_width(text) / 2 * (mark.align == "middle")
                canvas.write(x - shift, y, text, colors[0])
        elif isinstance(mark, bq.Scatter):
            radius = np.sqrt(mark.default_size / np.pi) * 0.8
            if mark.fill:
                _discs(canvas, points, radius, colors[0])
            else:
                angles = np.linspace(0, 2 * np.pi, 25)
                ring = points[0] + radius * np.column_stack([np.cos(angles), np.sin(angles)])
                _segments(canvas, _joined(ring), LIGHT.muted, 1)
        else:
            for path, color in zip(points.reshape(-1, *points.shape[-2:]), colors, strict=True):
                self._path(mark, path, color)

    def _path(self, mark: bq.Lines, path: np.ndarray, color: str) -> None:
        if mark.fill == "inside":
            for corners in _bars(path):
                self._canvas.box(corners, rgba(color))
        else:
            dashed = mark.line_style == "dashed"
            _segments(self._canvas, _joined(path), color, 0.7 * mark.stroke_width, dashed=dashed)


def _shares(values: np.ndarray, scale: bq.Scale) -> np.ndarray:
    """How far along the scale each value lies, from 0 to 1."""
    warp = np.log if isinstance(scale, bq.LogScale) else np.asarray
    low, high = warp([scale.min, scale.max])
    return (warp(values) - low) / (high - low)


def _joined(path: np.ndarray) -> np.ndarray:
    """The two ends of each segment of a path, in which NaN lifts the pen."""
    ends = np.stack([path[:-1], path[1:]], axis=1)
    return ends[~np.isnan(ends).any(axis=(1, 2))]


def _bars(path: np.ndarray) -> Iterator[Sequence[float]]:
    corners = path[:-1][~np.isnan(path[:-1, 0])].reshape(-1, 4, 2)
    return iter(np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist())


def _segments(
    canvas: RasterCanvas,
    ends: np.ndarray,
    color: str,
    width: float,
    opacity: float = 1,
    dashed: bool = False,
) -> None:
    ones = np.ones(len(ends))
    canvas.lines(ends, width * ones, np.outer(ones, [*rgb(color), opacity]), dashed * ones > 0)


def _discs(
    canvas: RasterCanvas, centres: np.ndarray, radius: float, color: str, opacity: float = 1
) -> None:
    ones = np.ones(len(centres))
    canvas.discs(centres, radius * ones, np.outer(ones, [*rgb(color), opacity]))


def _centred(canvas: RasterCanvas, x: float, y: float, text: str, color: str) -> None:
    canvas.write(x - text_width(text) / 2, y, text, color)
