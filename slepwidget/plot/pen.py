"""Smooth drawing with Pillow, which is ready long before matplotlib has been imported."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from slepwidget.plot import theme
from slepwidget.plot.labels import FONT_SIZE

# Pillow draws shapes with hard edges, so they are drawn this much larger and then reduced.
FINE = 2
_RARE_LETTER = re.compile("[\u0700-\u1cff\u2c00-\U0010ffff]")


@cache
def font(size: int = FONT_SIZE, bold: bool = False) -> ImageFont.FreeTypeFont:
    """The font that comes with matplotlib."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSans{'-Bold' * bold}.ttf", size)


def font_for(text: str) -> ImageFont.FreeTypeFont:
    """Only a text in a script that the usual font may lack is worth a search for another."""
    if not _RARE_LETTER.search(text):
        return font()
    from slepwidget.plot.fonts import families_for, font_file

    return _font_in(font_file(families_for(text)[-1]))


@cache
def _font_in(file: str) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(str(file), FONT_SIZE)
    except OSError:
        return font()


def text_width(text: str) -> float:
    return font_for(text).getlength(text)


def ink(color: str | np.ndarray, alpha: float = 1.0) -> tuple[int, ...]:
    channels = theme.rgb(color) if isinstance(color, str) else color
    return tuple(round(255 * value) for value in (*channels, alpha))


class Pen:
    """Shapes on white paper, placed in the pixels of the finished image."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (FINE * width, FINE * height), theme.PAPER)
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        self._texts: list[tuple[float, float, str, str, ImageFont.FreeTypeFont]] = []

    def box(self, corners: Sequence[float], color: tuple[int, ...]) -> None:
        left, top, right, bottom = (round(FINE * value) for value in corners)
        self._draw.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), color)

    def shape(self, points: np.ndarray, fill: str, outline: str) -> None:
        self._draw.polygon((FINE * points).ravel().tolist(), fill, outline)

    def lines(self, ends: np.ndarray, widths: np.ndarray, colors: np.ndarray) -> None:
        """Lines in RGBA colours from 0 to 1."""
        strokes = np.maximum(1, np.round(FINE * widths)).astype(int).tolist()
        places = (FINE * ends).reshape(-1, 4).tolist()
        for place, color, stroke in zip(places, _inks(colors), strokes, strict=True):
            self._draw.line(place, color, stroke)

    def discs(self, centres: np.ndarray, radii: np.ndarray, colors: np.ndarray) -> None:
        """Discs in RGBA colours from 0 to 1."""
        across = np.maximum(2, np.round(2 * FINE * radii))[:, None]
        corners = np.round(FINE * centres - across / 2)
        boxes = np.hstack([corners, corners + across - 1]).tolist()
        for box, color in zip(boxes, _inks(colors), strict=True):
            self._draw.ellipse(box, color)

    def write(self, x: float, y: float, text: str, color: str, *, bold: bool = False) -> float:
        """Text from the middle of its left side, over all shapes. Gives the x where it ends."""
        face = font(FONT_SIZE + 1, bold) if bold else font_for(text)
        self._texts.append((x, y, text, color, face))
        return x + face.getlength(text)

    def finished(self) -> Image.Image:
        image = self._image.reduce(FINE)
        draw = ImageDraw.Draw(image)
        for x, y, text, color, face in self._texts:
            draw.text((round(x), round(y)), text, color, face, anchor="lm")
        return image


def _inks(colors: np.ndarray) -> list[tuple[int, ...]]:
    return list(map(tuple, np.round(255 * colors).astype(int).tolist()))
