"""Each node's colour, and the legend that explains it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from slepwidget.render.colors import gradient, mix, rgb
from slepwidget.render.picture_text import format_number, shortened
from slepwidget.scene.columns import Column, colored_categories
from slepwidget.scene.shared import COLORING, LIGHT, TEXT_LENGTHS, Theme


class Coloring(NamedTuple):
    """`colors` gives the colours of the nodes asked for. The other fields are the legend.

    Attributes:
        swatches: The text and the colour of each category.
        gradient: The 256 colours of a scale. `ends` are the texts at its two ends.
        wheel: Whether the legend shows a colour wheel.
    """

    colors: Callable[[np.ndarray], np.ndarray]
    title: str
    swatches: tuple[tuple[str, str], ...] = ()
    gradient: np.ndarray | None = None
    ends: tuple[str, str] = ("", "")
    wheel: bool = False


def category_colors(
    counts: np.ndarray, palette: Sequence[str] = LIGHT.categories, other: str = LIGHT.neutral
) -> list[str]:
    """A colour for each category of these sizes. Those beyond the palette get `other`."""
    colors = dict(zip(colored_categories(counts), palette, strict=False))
    return [colors.get(code, other) for code in range(len(counts))]


def wheel_colors(angles: np.ndarray, theme: Theme) -> np.ndarray:
    """The colour of each angle, in radians."""
    return gradient(theme.angle)[np.round(angles * 128 / np.pi).astype(int) % 256]


def color_by_angle(points: np.ndarray, distances: np.ndarray, theme: Theme) -> Coloring:
    """Hue from the direction. It fades to grey at the centre, where a direction means nothing."""

    def colors(nodes: np.ndarray) -> np.ndarray:
        x, y = points[nodes].T
        saturation = np.sqrt(np.minimum(distances[nodes] / COLORING["full_hue_distance"], 1))
        return mix(rgb(theme.neutral), wheel_colors(np.arctan2(y, x), theme), saturation)

    return Coloring(colors, "Direction in the Slepian view", wheel=True)


def color_by_selection(weights: np.ndarray, theme: Theme) -> Coloring:
    def colors(nodes: np.ndarray) -> np.ndarray:
        return mix(rgb(theme.neutral), rgb(theme.accent), weights[nodes])

    if ((weights > 0) & (weights < 1)).any():
        scale = gradient([theme.neutral, theme.accent])
        return Coloring(colors, "Selection weight", gradient=scale, ends=("0", "1"))
    swatches = (("selected", theme.accent), ("others", theme.neutral))
    return Coloring(colors, "", swatches if weights.any() else ())


def color_by_column(column: Column, name: str, theme: Theme) -> Coloring:
    title = shortened(name, TEXT_LENGTHS["color_title"])
    # Only a column of many dates or durations has `ends`. It is coloured by its numbers.
    if column.codes is not None and column.categories is not None and not column.ends:
        return _by_category(column.codes, column.categories, column.colored, title, theme)
    assert column.numbers is not None
    coloring = color_by_number(column.numbers, title, theme)
    return coloring._replace(ends=column.ends or coloring.ends)


def _by_category(
    codes: np.ndarray, texts: Sequence[str], colored: Sequence[int], title: str, theme: Theme
) -> Coloring:
    """The categories that are not `colored` are grey. The code −1 is a missing value."""
    colors = dict(zip(colored, theme.categories, strict=False))
    rest = [code for code in range(len(texts)) if code not in colors]
    # If only one category is grey, the legend names it instead of saying "1 more".
    if len(rest) == 1:
        colors[rest.pop()] = theme.neutral
    swatches = [(shortened(texts[code], TEXT_LENGTHS["category"]), colors[code]) for code in colors]
    if (codes < 0).any():
        swatches.append(("missing", theme.missing))
    if rest:
        swatches.append((f"{len(rest):,} more", theme.neutral))
    palette = np.tile(rgb(theme.neutral), (len(texts) + 1, 1))
    for code, color in [*colors.items(), (-1, theme.missing)]:
        palette[code] = rgb(color)
    return Coloring(lambda nodes: palette[codes[nodes]], title, tuple(swatches))


def color_by_number(values: np.ndarray, title: str, theme: Theme) -> Coloring:
    """A gradient over the values' range. Values of both signs get one that is centred on zero."""
    missing = np.isnan(values)
    swatches = (("missing", theme.missing),) if missing.any() else ()
    if missing.all():
        return Coloring(lambda nodes: np.tile(rgb(theme.missing), (len(nodes), 1)), title, swatches)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    signed = low < 0 < high
    if signed:
        low, high = min(low, -high), max(high, -low)
    scale = gradient(theme.diverging if signed else theme.sequential)

    def colors(nodes: np.ndarray) -> np.ndarray:
        # Everything is halved, because the difference of two huge numbers can overflow.
        shares = (values[nodes].astype(float) / 2 - low / 2) / (high / 2 - low / 2 or 1)
        found = scale[np.round(255 * np.nan_to_num(shares)).astype(int)]
        found[missing[nodes]] = rgb(theme.missing)
        return found

    return Coloring(colors, title, swatches, scale, (format_number(low, 3), format_number(high, 3)))
