"""Each node's colour, and the legend that explains it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from slepwidget.render.branch_view import Arrangement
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


def color_by_branch(
    groups: np.ndarray, arrangement: Arrangement, names: Sequence[str], theme: Theme, title: str
) -> Coloring:
    """`groups` has each selected node's branch, and -1 for the others, which are grey."""
    colors = [theme.categories[slot] for slot in arrangement.colors]
    palette, sizes = np.array([*map(rgb, colors), rgb(theme.neutral)]), np.bincount(groups + 1)[1:]
    swatches = tuple(
        (_counted(shortened(names[own], TEXT_LENGTHS["category"]), sizes[own]), colors[own])
        for own in np.argsort(arrangement.places)
    )
    return Coloring(lambda nodes: palette[groups[nodes]], title, swatches)


def color_by_column(column: Column, name: str, weights: np.ndarray, theme: Theme) -> Coloring:
    title = shortened(name, TEXT_LENGTHS["color_title"])
    if column.codes is not None and column.categories is not None and not column.is_scale:
        return _by_category(column.codes, column.categories, column.colored, weights, title, theme)
    assert column.numbers is not None
    coloring = color_by_number(column.numbers, title, theme)
    return coloring._replace(ends=column.ends or coloring.ends)


def _counted(text: str, selected: int) -> str:
    return f"{text} ({selected:,})" if selected else text


def _palette_slots(colored: Sequence[int], selected: np.ndarray) -> dict[int, int]:
    """Each coloured category's place in the palette, given how many of each are selected.

    If most of the selection would be grey, only its own categories are coloured.
    """
    slots = {code: slot for slot, code in enumerate(colored)}
    if 2 * selected[list(colored)].sum() >= selected.sum():
        return slots
    own = [code for code in colored_categories(selected) if selected[code]]
    free = (slot for slot in range(len(LIGHT.categories)) if slot not in map(slots.get, own))
    return {code: slots[code] if code in slots else next(free) for code in own}


def _by_category(
    codes: np.ndarray,
    texts: Sequence[str],
    colored: Sequence[int],
    weights: np.ndarray,
    title: str,
    theme: Theme,
) -> Coloring:
    """The categories with no place in the palette are grey. The code −1 is a missing value."""
    missing, *counts = np.bincount(codes[weights > 0] + 1, minlength=len(texts) + 1)
    selected = np.array(counts, int)
    colors = {code: theme.categories[at] for code, at in _palette_slots(colored, selected).items()}
    rest = [code for code in range(len(texts)) if code not in colors]
    # If only one category is grey, the legend names it instead of saying "1 more".
    if len(rest) == 1:
        colors[rest.pop()] = theme.neutral
    swatches = [
        (_counted(shortened(texts[code], TEXT_LENGTHS["category"]), selected[code]), color)
        for code, color in colors.items()
    ]
    if (codes < 0).any():
        swatches.append((_counted("missing", missing), theme.missing))
    if rest:
        swatches.append((_counted(f"{len(rest):,} more", selected[rest].sum()), theme.neutral))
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
