"""The lab as a small PNG, for notebooks that are read with no kernel.

It is redrawn after each change, and matplotlib would take ten times as long. So it reads the
panels' bqplot marks and draws them with Pillow.
"""

import textwrap
from io import BytesIO

import bqplot as bq
import numpy as np
from PIL import Image

from slepwidget.classroom.board import Board
from slepwidget.classroom.network_panel import NetworkView
from slepwidget.classroom.panel import Chart
from slepwidget.classroom.theme import light_color
from slepwidget.raster.canvas import RasterCanvas, rgba, text_width
from slepwidget.render.colors import rgb
from slepwidget.scene.shared import LIGHT

_WIDTHS, _HEIGHTS = (340, 280, 280), (270, 170)
_LINE_HEIGHT, _TITLE_HEIGHT, _PADDING = 18, 22, 10
_LETTERS_PER_LINE = 140


def lab_png(board: Board, explorer_png: bytes | None) -> bytes:
    """The scores and the caption, above the panels or else above the explorer's picture."""
    lines = [board.scores.text, *textwrap.wrap(board.caption.text, _LETTERS_PER_LINE)]
    top = _LINE_HEIGHT * len(lines) + _PADDING
    heading = RasterCanvas(sum(_WIDTHS), top)
    for row, line in enumerate(lines):
        heading.write(_PADDING, 12 + _LINE_HEIGHT * row, line, LIGHT.ink, bold=row == 0)
    body = _panels(board) if explorer_png is None else Image.open(BytesIO(explorer_png))
    image, file = Image.new("RGB", (sum(_WIDTHS), top + body.height)), BytesIO()
    image.paste(heading.finished())
    image.paste(body, (0, top))
    # A palette makes the file a third of the size.
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def _panels(board: Board) -> Image.Image:
    image = Image.new("RGB", (sum(_WIDTHS), sum(_HEIGHTS)))
    visible = [panel for panel in board.children if panel.layout.visibility != "hidden"]
    for place, panel in enumerate(visible):
        row, column = divmod(place, len(_WIDTHS))
        canvas = _PanelCanvas(_WIDTHS[column], _HEIGHTS[row], *panel.texts)
        picture = canvas.chart(panel) if isinstance(panel, Chart) else canvas.network(panel.view)
        image.paste(picture, (sum(_WIDTHS[:column]), sum(_HEIGHTS[:row])))
    return image


class _PanelCanvas(RasterCanvas):
    """One panel's canvas, with its title. `network` or `chart` draws the rest."""

    def __init__(self, width: int, height: int, title: str, detail: str) -> None:
        super().__init__(width, height)
        self._width, self._height = width, height
        end = self.write(_PADDING, 12, title, LIGHT.ink, bold=True)
        self.write(end + 6, 12, detail, LIGHT.muted)

    def network(self, view: NetworkView) -> Image.Image:
        drawing, grouping = view.drawing, view.grouping
        width = min(self._width, (self._height - _TITLE_HEIGHT) * drawing["aspect"])
        corner = ((self._width - width) / 2, _TITLE_HEIGHT)
        places = np.array(drawing["places"]) * (width, width / drawing["aspect"]) + corner
        for edges in drawing["edges"]:
            self._segments(
                places[edges["ends"]], LIGHT.muted, 0.6 * edges["width"], edges["opacity"]
            )
        radius, fills = drawing["diameter"] * width / 2, list(map(light_color, grouping["fills"]))
        self._dots(places[grouping["ringed"]], radius + 2, LIGHT.ink)
        self._dots(places, radius + 0.5, LIGHT.paper)
        for node, (place, group) in enumerate(zip(places, grouping["groups"], strict=True)):
            self._dots(place[None], radius, fills[group], grouping["opacities"][node])
            if grouping["memberships"]:
                self._other_slices(place, radius, grouping["memberships"][node], group, fills)
            if drawing["named"]:
                if grouping["memberships"]:
                    self._dots(place[None], 0.62 * radius, LIGHT.paper)
                ink = light_color(grouping["inks"][node])
                self._centred(place[0], place[1], drawing["names"][node], ink)
        return self.finished()

    def _other_slices(
        self, centre: np.ndarray, radius: float, shares: list[float], own: int, fills: list[str]
    ) -> None:
        """Turn a node's dot into a pie. Slices under half of its `own` group's are pale."""
        start = shares[own]
        for group in np.argsort(shares)[::-1]:
            if group != own and shares[group] * radius > 0.05:
                rim = _arc(centre, radius, np.linspace(start, start + shares[group], 8))
                color = fills[group] if shares[group] >= shares[own] / 2 else _pale(fills[group])
                self.polygon(np.vstack([centre, rim]), color, color)
                start += shares[group]

    def chart(self, chart: Chart) -> Image.Image:
        figure, margin, self._scales = chart.figure, chart.figure.fig_margin, chart.scales
        self._left, self._right = margin["left"], self._width - margin["right"]
        self._top, self._bottom = _TITLE_HEIGHT + margin["top"], self._height - margin["bottom"]
        if figure.axes:
            self._axes(*figure.axes)
        for mark in figure.marks:
            if mark.visible and not isinstance(mark, bq.Image):
                self._mark(mark, [light_color(color) for color in mark.colors])
        image = self.finished()
        # The matrix's first mark is its image for a light page.
        if isinstance(first := figure.marks[0], bq.Image):
            size = (self._right - self._left, self._bottom - self._top)
            cells = Image.open(BytesIO(first.image.value)).resize(size, Image.Resampling.BOX)
            image.paste(cells, (self._left, self._top), cells)
        return image

    def _axes(self, across: bq.Axis, up: bq.Axis) -> None:
        for tick, x in zip(across.tick_values, self._x(across.tick_values), strict=True):
            self._centred(x, self._bottom + 14, f"{tick:g}")
        self._centred((self._left + self._right) / 2, self._bottom + 32, across.label)
        for tick, y in zip(up.tick_values, self._y(up.tick_values), strict=True):
            text = format(tick, ".0%" if "%" in up.tick_format else "z,g")
            self.box((self._left, y, self._right, y + 1), rgba(LIGHT.coast))
            self.write(self._left - 6 - text_width(text), y, text, LIGHT.muted)

    def _mark(self, mark: bq.Mark, colors: list[str]) -> None:
        points = np.stack([self._x(mark.x), self._y(mark.y)], axis=-1)
        if isinstance(mark, bq.Label):
            write = self._centred if mark.align == "middle" else self.write
            for (x, y), text in zip(points, mark.text, strict=True):
                write(x + mark.x_offset, y + mark.y_offset, text, colors[0])
        elif isinstance(mark, bq.Scatter):
            radius = np.sqrt(mark.default_size / np.pi) * 0.8
            if mark.fill:
                self._dots(points, radius, colors[0])
            else:
                self._path(_arc(points[0], radius, np.linspace(0, 1, 25)), LIGHT.muted, 1)
        else:
            for path, color in zip(points.reshape(len(colors), -1, 2), colors, strict=True):
                if mark.fill == "inside":
                    self._bars(path, color)
                else:
                    self._path(path, color, 0.7 * mark.stroke_width, mark.line_style == "dashed")

    def _x(self, values: np.ndarray) -> np.ndarray:
        return self._left + _shares(values, self._scales["x"]) * (self._right - self._left)

    def _y(self, values: np.ndarray) -> np.ndarray:
        return self._bottom - _shares(values, self._scales["y"]) * (self._bottom - self._top)

    def _bars(self, path: np.ndarray, color: str) -> None:
        """`path` comes from `panel.paths`, with four corners for each bar."""
        for corners in path[:-1][~np.isnan(path[:-1, 0])].reshape(-1, 4, 2).tolist():
            self.box((*corners[1], *corners[3]), rgba(color))

    def _path(self, path: np.ndarray, color: str, width: float, dashed: bool = False) -> None:
        """A line through the points, with a gap at each NaN."""
        ends = np.stack([path[:-1], path[1:]], axis=1)
        self._segments(ends[~np.isnan(ends).any(axis=(1, 2))], color, width, dashed=dashed)

    def _segments(
        self, ends: np.ndarray, color: str, width: float, opacity: float = 1, dashed: bool = False
    ) -> None:
        n = len(ends)
        self.lines(
            ends, np.full(n, width), np.tile([*rgb(color), opacity], (n, 1)), np.full(n, dashed)
        )

    def _dots(self, centres: np.ndarray, radius: float, color: str, opacity: float = 1) -> None:
        n = len(centres)
        self.discs(centres, np.full(n, radius), np.tile([*rgb(color), opacity], (n, 1)))

    def _centred(self, x: float, y: float, text: str, color: str = LIGHT.muted) -> float:
        return self.write(x - text_width(text) / 2, y, text, color)


def _shares(values: np.ndarray, scale: bq.Scale) -> np.ndarray:
    """How far along the scale each value lies, from 0 to 1."""
    transform = np.log if isinstance(scale, bq.LogScale) else np.asarray
    low, high = transform([scale.min, scale.max])
    return (transform(values) - low) / (high - low)


def _arc(centre: np.ndarray, radius: float, turns: np.ndarray) -> np.ndarray:
    """Points on a circle, at these shares of a turn clockwise from the top."""
    angles = 2 * np.pi * turns
    return centre + radius * np.column_stack([np.sin(angles), -np.cos(angles)])


def _pale(color: str) -> str:
    return "#" + bytes(rgba(0.45 * rgb(color) + 0.55 * rgb(LIGHT.paper))[:3]).hex()
