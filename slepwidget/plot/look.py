"""Each node's colour and size, by the rules of js/src/render/coloring.ts and sizing.ts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from slepwidget.plot import theme
from slepwidget.plot.words import number_text, shortened, subscripted
from slepwidget.scene import Scene
from slepwidget.scene.columns import Column, read_column
from slepwidget.scene.shared import LIGHT

ByNode = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Coloring:
    """`of` gives the colours of some nodes. The rest is what a legend needs to explain them."""

    of: ByNode
    title: str
    swatches: tuple[tuple[str, str], ...] = ()
    ramp: np.ndarray | None = None
    ends: tuple[str, str] = ("", "")
    wheel: bool = False


@dataclass(frozen=True, eq=False)
class Sizing:
    """`of` gives the radii of some nodes, in pixels, for a view of ordinary size."""

    of: ByNode
    title: str | None


class Look:
    """A scene's colours and sizes. Nothing is solved unless they depend on a vector."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def directions(self) -> np.ndarray:
        """Where the frame's two axes point, one a row. Mirroring comes before turning."""
        degrees, mirrored = self.scene.view.turn
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return np.array([[cos, sin], [sin, -cos] if mirrored else [-sin, cos]]).round(15)

    @cached_property
    def points(self) -> np.ndarray:
        """The nodes in the Slepian view, after its turn."""
        frame = self.scene.frame
        return (self.directions.T @ np.stack([frame.x.values, frame.y.values])).T

    @cached_property
    def distances(self) -> np.ndarray:
        """From the centre of the Slepian view, where the farthest node has 1."""
        frame = self.scene.frame
        distances = np.sqrt(np.square(frame.x.values) + np.square(frame.y.values))
        return distances / (distances.max() or 1)

    @cached_property
    def coloring(self) -> Coloring:
        scene, color = self.scene, self.scene.view.color
        if color is not None and color in scene.table.frame:
            return _by_column(read_column(scene.table.frame[color]), shortened(color, 40))
        if color == "selection" or (color is None and not scene.bases):
            return _by_selection(scene.lens.weights)
        if (shade := scene.frame.shade) and (color is None or scene.shade):
            return _by_number(shade.values, subscripted(shade.name))
        return Coloring(self._by_angle, "Direction in the Slepian view", wheel=True)

    @cached_property
    def sizing(self) -> Sizing:
        view, table = self.scene.view, self.scene.table.frame
        usual = min(8, max(0.5, 19 * len(table) ** -0.28))
        if view.size is not None and view.size in table:
            numbers = read_column(table[view.size]).numbers
            assert numbers is not None
            return _by_value(numbers, shortened(view.size, 30), usual)
        by_angle = view.color == "angle" and "angle" not in table
        rule = view.size or ("radius" if by_angle else "degree")
        if rule == "radius":
            growth, distances = min(3.8 * usual, 11), self.distances
            return Sizing(
                lambda at: 0.45 * usual + growth * distances[at], "distance from the centre"
            )
        if rule == "equal":
            return Sizing(lambda at: np.full(len(at), usual), None)
        return _by_value(self.scene.graph.degrees, "degree", usual)

    def _by_angle(self, nodes: np.ndarray) -> np.ndarray:
        x, y = self.points[nodes].T
        return wheel_colors(np.arctan2(y, x), self.distances[nodes])


def wheel_colors(angles: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Hue from the direction. It fades to grey at the centre, where a direction means nothing."""
    hues = theme.ramp(LIGHT.angle)[np.round(angles * 128 / np.pi).astype(int) & 255]
    return theme.mix(theme.rgb(theme.NEUTRAL), hues, np.sqrt(np.minimum(distances / 0.2, 1)))


def _by_selection(weights: np.ndarray) -> Coloring:
    def of(nodes: np.ndarray) -> np.ndarray:
        return theme.mix(theme.rgb(theme.NEUTRAL), theme.rgb(theme.ACCENT), weights[nodes])

    if ((weights > 0) & (weights < 1)).any():
        ramp = theme.ramp([theme.NEUTRAL, theme.ACCENT])
        return Coloring(of, "Selection weight", ramp=ramp, ends=("0", "1"))
    swatches = (("selected", theme.ACCENT), ("others", theme.NEUTRAL))
    return Coloring(of, "", swatches if weights.any() else ())


def _by_column(column: Column, title: str) -> Coloring:
    codes, texts = column.codes, column.categories
    if codes is None or texts is None or column.ends:
        assert column.numbers is not None
        coloring = _by_number(column.numbers, title)
        return replace(coloring, ends=column.ends or coloring.ends)
    named = list(zip(column.colored, LIGHT.categories, strict=False))
    # The last row is for the code −1.
    palette = np.tile(theme.rgb(theme.NEUTRAL), (len(texts) + 1, 1))
    for code, color in [*named, (-1, theme.MISSING)]:
        palette[code] = theme.rgb(color)
    swatches = [(shortened(texts[code], 28), color) for code, color in named]
    if rest := len(texts) - len(named):
        swatches.append((f"{rest:,} more", theme.NEUTRAL))
    if (codes < 0).any():
        swatches.append(("missing", theme.MISSING))
    return Coloring(lambda nodes: palette[codes[nodes]], title, tuple(swatches))


def _by_number(values: np.ndarray, title: str) -> Coloring:
    missing = np.isnan(values)
    swatches = (("missing", theme.MISSING),) if missing.any() else ()
    if missing.all():
        return Coloring(lambda at: np.tile(theme.rgb(theme.MISSING), (len(at), 1)), title, swatches)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if signed := low < 0 < high:
        low, high = min(low, -high), max(high, -low)
    ramp = theme.ramp(LIGHT.diverging if signed else LIGHT.sequential)

    def of(nodes: np.ndarray) -> np.ndarray:
        # Halves, because the span of two huge numbers can overflow.
        shares = (values[nodes].astype(float) / 2 - low / 2) / (high / 2 - low / 2 or 1)
        colors = ramp[np.round(255 * np.nan_to_num(shares)).astype(int)]
        colors[missing[nodes]] = theme.rgb(theme.MISSING)
        return colors

    return Coloring(of, title, swatches, ramp, (number_text(low, 3), number_text(high, 3)))


def _by_value(values: np.ndarray, title: str, usual: float) -> Sizing:
    """Area grows with the value, from the smallest if some are negative."""
    known = values[~np.isnan(values)]
    unit = np.abs(known).max(initial=0) or 1.0
    low = known.min(initial=0) / unit
    mean = (known / unit).mean() - low if len(known) else 0.0

    def of(nodes: np.ndarray) -> np.ndarray:
        shares = np.nan_to_num(values[nodes] / unit - low) / (mean if mean > 0 else 1)
        return np.minimum(usual * np.minimum(0.5 + 0.5 * np.sqrt(shares), 3.2), 13)

    return Sizing(of, title)
