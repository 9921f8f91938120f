"""Each node's colour, and the legend that explains it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slepwidget.render.colors import gradient, mix, rgb
from slepwidget.render.picture_text import format_number, shortened
from slepwidget.scene.columns import Column, colored_categories
from slepwidget.scene.shared import COLORING, LIGHT, TEXT_LENGTHS, Theme


@dataclass(frozen=True, eq=False)
class Coloring:
    """`colors` gives the colours of the nodes asked for. The other fields are the legend.

    Attributes:
        swatches: The text and the colour of each category.
        gradient: The 256 colours of a scale, which has the texts `ends` beside it.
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
    return gradient(theme.angle)[np.round(angles * 128 / np.pi).astype(int) & 255]


def by_angle(points: np.ndarray, distances: np.ndarray, theme: Theme) -> Coloring:
    """Hue from the direction. It fades to grey at the centre, where a direction means nothing."""

    def colors(nodes: np.ndarray) -> np.ndarray:
        x, y = points[nodes].T
        saturation = np.sqrt(np.minimum(distances[nodes] / COLORING["full_hue_distance"], 1))
        return mix(rgb(theme.neutral), wheel_colors(np.arctan2(y, x), theme), saturation)

    return Coloring(colors, "Direction in the Slepian view", wheel=True)


def by_selection(weights: np.ndarray, theme: Theme) -> Coloring:
    def colors(nodes: np.ndarray) -> np.ndarray:
        return mix(rgb(theme.neutral), rgb(theme.accent), weights[nodes])

    if ((weights > 0) & (weights < 1)).any():
        scale = gradient([theme.neutral, theme.accent])
        return Coloring(colors, "Selection weight", gradient=scale, ends=("0", "1"))
    swatches = (("selected", theme.accent), ("others", theme.neutral))
    return Coloring(colors, "", swatches if weights.any() else ())


def by_column(column: Column, name: str, theme: Theme) -> Coloring:
    title = shortened(name, TEXT_LENGTHS["color_title"])
    codes, texts = column.codes, column.categories
    if codes is None or texts is None or column.ends:
        assert column.numbers is not None
        coloring = by_number(column.numbers, title, theme)
        return replace(coloring, ends=column.ends or coloring.ends)
    colored = list(zip(column.colored, theme.categories, strict=False))
    # The last row is for the code −1, a missing value.
    palette = np.tile(rgb(theme.neutral), (len(texts) + 1, 1))
    for code, color in [*colored, (-1, theme.missing)]:
        palette[code] = rgb(color)
    swatches = [(shortened(texts[code], TEXT_LENGTHS["category"]), c) for code, c in colored]
    rest = sorted(set(range(len(texts))) - set(column.colored))
    # A single grey category can be told by its colour, so it is named.
    if len(rest) == 1:
        swatches.append((shortened(texts[rest.pop()], TEXT_LENGTHS["category"]), theme.neutral))
    if (codes < 0).any():
        swatches.append(("missing", theme.missing))
    if rest:
        swatches.append((f"{len(rest):,} more", theme.neutral))
    return Coloring(lambda nodes: palette[codes[nodes]], title, tuple(swatches))


def by_number(values: np.ndarray, title: str, theme: Theme) -> Coloring:
    """A gradient over the values' range. Values of both signs get one that is centred on zero."""
    missing = np.isnan(values)
    swatches = (("missing", theme.missing),) if missing.any() else ()
    if missing.all():
        return Coloring(lambda nodes: np.tile(rgb(theme.missing), (len(nodes), 1)), title, swatches)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if signed := low < 0 < high:
        low, high = min(low, -high), max(high, -low)
    scale = gradient(theme.diverging if signed else theme.sequential)

    def colors(nodes: np.ndarray) -> np.ndarray:
        # Everything is halved, because the difference of two huge numbers can overflow.
        shares = (values[nodes].astype(float) / 2 - low / 2) / (high / 2 - low / 2 or 1)
        found = scale[np.round(255 * np.nan_to_num(shares)).astype(int)]
        found[missing[nodes]] = rgb(theme.missing)
        return found

    return Coloring(colors, title, swatches, scale, (format_number(low, 3), format_number(high, 3)))
