"""Antialiased shapes and text with Pillow."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from slepwidget.render.colors import rgb
from slepwidget.scene.shared import EDGES, LABELS, LIGHT

_FONT_SIZE = int(LABELS["font_size"])
# Pillow draws shapes with hard edges, so they are drawn this much larger and then reduced.
_OVERSAMPLING = 2
# Enough for all the texts of a few pictures.
_KEPT_TEXTS = 1000


@cache
def _default_font(size: int = _FONT_SIZE, bold: bool = False) -> ImageFont.FreeTypeFont:
    """The font that comes with matplotlib, found without importing it."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSans{'-Bold' * bold}.ttf", size)


def _font_for(text: str) -> ImageFont.FreeTypeFont:
    # The default font covers Unicode up to the end of Arabic, and the blocks of symbols.
    if all(letter < "\u0700" or "\u1d00" <= letter < "\u2c00" for letter in text):
        return _default_font()
    from slepwidget.raster.fonts import families_for, font_file

    return _font_in(font_file(families_for(text)[-1]))


@cache
def _font_in(file: str) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(str(file), _FONT_SIZE)
    except OSError:
        return _default_font()


def _on_one_line(text: str) -> str:
    """Pillow fails to measure a text with a line break."""
    return re.sub(r"[\n-\r\x1c-\x1e\x85\u2028\u2029]", " ", text)


@lru_cache(_KEPT_TEXTS)
def _width(text: str, face: ImageFont.FreeTypeFont) -> float:
    return face.getlength(_on_one_line(text))


@lru_cache(_KEPT_TEXTS)
def _stamp(text: str, face: ImageFont.FreeTypeFont) -> tuple[int, int, Image.Image]:
    """The text as a mask, after the offset of its corner from the middle of its left side."""
    text = _on_one_line(text)
    left, top, right, bottom = map(int, face.getbbox(text, anchor="lm"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, face, anchor="lm")
    return left, top, mask


def text_width(text: str) -> float:
    return _width(text, _font_for(text))


def rgba(color: str | np.ndarray, alpha: float = 1.0) -> tuple[int, ...]:
    """A colour as the four bytes that Pillow takes."""
    channels = rgb(color) if isinstance(color, str) else color
    return tuple(round(255 * value) for value in (*channels, alpha))


class RasterCanvas:
    """A white image to draw on. Coordinates are pixels of the finished image."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (_OVERSAMPLING * width, _OVERSAMPLING * height), LIGHT.paper)
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        self._texts: list[tuple[float, float, str, str, ImageFont.FreeTypeFont]] = []

    def box(self, corners: Sequence[float], color: tuple[int, ...]) -> None:
        left, top, right, bottom = (round(_OVERSAMPLING * value) for value in corners)
        self._draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), color)

    def polygon(self, points: np.ndarray, fill: str, outline: str) -> None:
        self._draw.polygon((_OVERSAMPLING * points).ravel().tolist(), fill, outline)

    def lines(
        self, ends: np.ndarray, widths: np.ndarray, colors: np.ndarray, dashed: np.ndarray
    ) -> None:
        """Lines in RGBA colours from 0 to 1."""
        strokes = np.maximum(1, np.round(_OVERSAMPLING * widths)).astype(int).tolist()
        places = _rows((_OVERSAMPLING * ends).reshape(-1, 4))
        for place, color, stroke, has_dashes in zip(
            places, _packed(colors), strokes, dashed, strict=True
        ):
            for part in _dashes(place) if has_dashes else [place]:
                self._draw.line(part, color, stroke)

    def discs(self, centres: np.ndarray, radii: np.ndarray, colors: np.ndarray) -> None:
        """Discs in RGBA colours from 0 to 1."""
        diameters = np.maximum(2, np.round(2 * _OVERSAMPLING * radii))[:, None]
        corners = np.round(_OVERSAMPLING * centres - diameters / 2)
        boxes = _rows(np.hstack([corners, corners + diameters - 1]))
        for box, color in zip(boxes, _packed(colors), strict=True):
            self._draw.ellipse(box, color)

    def write(self, x: float, y: float, text: str, color: str, *, bold: bool = False) -> float:
        """Text from the middle of its left side, over all shapes. Returns the x where it ends."""
        face = _default_font(bold=True) if bold and text.isascii() else _font_for(text)
        self._texts.append((x, y, text, color, face))
        return x + _width(text, face)

    def finished(self) -> Image.Image:
        image = self._image.reduce(_OVERSAMPLING)
        for x, y, text, color, face in self._texts:
            left, top, mask = _stamp(text, face)
            image.paste(color, (round(x) + left, round(y) + top), mask)
        return image


def _packed(colors: np.ndarray) -> list[int]:
    """RGBA colours as one integer each, with red in the lowest byte."""
    return (np.round(255 * colors).astype(np.int64) @ 256 ** np.arange(4)).tolist()


def _rows(table: np.ndarray) -> Iterator[tuple[float, ...]]:
    """One row at a time. Thousands of lists at once would set off a slow garbage collection."""
    return zip(*table.T.tolist(), strict=True)


def _dashes(line: Sequence[float]) -> list[list[float]]:
    """The dashes of a line. Each is x0, y0, x1, y1, like the line."""
    start, end = np.reshape(line, (2, 2))
    length = np.hypot(*(end - start)) / _OVERSAMPLING or 1.0
    starts = np.arange(0, length, EDGES["dash"] + EDGES["gap"])
    shares = np.column_stack([starts, np.minimum(starts + EDGES["dash"], length)]) / length
    return (start + shares[..., None] * (end - start)).reshape(-1, 4).tolist()
