"""The lab as a small PNG, for notebooks that are read with no kernel.

It is redrawn after each change, with Pillow, because matplotlib would take ten times as long.
"""

import textwrap
from collections.abc import Mapping
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from slepwidget.classroom import chart_panels as charts
from slepwidget.classroom.network_layout import NetworkLayout, fading
from slepwidget.classroom.results import MAX_TIME
from slepwidget.classroom.shown import Heading, Shown
from slepwidget.classroom.theme import group_variables, light_color
from slepwidget.raster.canvas import RasterCanvas, rgba, text_width
from slepwidget.render.colors import rgb
from slepwidget.render.groups import group_count_ticks, matrix_image
from slepwidget.scene.shared import LIGHT

# In pixels.
_WIDTHS, _HEIGHTS = (340, 280, 280), (270, 170)
_LINE_HEIGHT, _TITLE_HEIGHT, _PADDING = 18, 22, 10
_LETTERS_PER_LINE = 140


def lab_png(shown: Shown, layout: NetworkLayout, explorer_png: bytes | None) -> bytes:
    """The scores and the caption, above the panels or else above the explorer's picture."""
    scores = "  ·  ".join(f"{name} {value}" for name, value in shown.scores.items())
    lines = [scores, *textwrap.wrap(shown.caption, _LETTERS_PER_LINE)]
    top = _LINE_HEIGHT * len(lines) + _PADDING
    heading = RasterCanvas(sum(_WIDTHS), top)
    for row, line in enumerate(lines):
        heading.write(_PADDING, 12 + _LINE_HEIGHT * row, line, LIGHT.ink, bold=row == 0)
    body = _panels(shown, layout) if explorer_png is None else Image.open(BytesIO(explorer_png))
    image, file = Image.new("RGB", (sum(_WIDTHS), top + body.height)), BytesIO()
    image.paste(heading.finished())
    image.paste(body, (0, top))
    # A palette makes the file a third of the size.
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _panels(shown: Shown, layout: NetworkLayout) -> Image.Image:
    fills = [light_color(fill) for fill in group_variables(shown.partition)]
    upper = [_network(shown, layout, fills), _matrix(shown, fills), _tree(shown, fills)]
    lower = [_trap(shown, fills) if shown.walk else _scree(shown), _bars(shown, fills)]
    image = Image.new("RGB", (sum(_WIDTHS), sum(_HEIGHTS)))
    for place, panel in enumerate([*upper, *lower, _modularity(shown)]):
        row, column = divmod(place, len(_WIDTHS))
        image.paste(panel, (sum(_WIDTHS[:column]), sum(_HEIGHTS[:row])))
    return image


class _Panel(RasterCanvas):
    """One panel of the grid, with its heading. Its own methods take pixels, and one colour."""

    def __init__(self, row: int, column: int, heading: Heading) -> None:
        self.width, self.height = _WIDTHS[column], _HEIGHTS[row]
        super().__init__(self.width, self.height)
        end = self.write(_PADDING, 12, heading[0], LIGHT.ink, bold=True)
        self.write(end + 6, 12, heading[1], LIGHT.muted)

    def paths(
        self, paths: np.ndarray, color: str, width: float, opacity: float = 1, dashed: bool = False
    ) -> None:
        """Lines through points, for one path or an array of them."""
        ends = np.stack([paths[..., :-1, :], paths[..., 1:, :]], axis=-2).reshape(-1, 2, 2)
        n, tint = len(ends), [*rgb(color), opacity]
        self.lines(ends, np.full(n, width), np.tile(tint, (n, 1)), np.full(n, dashed))

    def dots(self, centres: np.ndarray, radius: float, color: str) -> None:
        n = len(centres)
        self.discs(centres, np.full(n, radius), np.tile([*rgb(color), 1], (n, 1)))

    def centred(self, x: float, y: float, text: str, color: str = LIGHT.muted) -> None:
        self.write(x - text_width(text) / 2, y, text, color)


class _Chart(_Panel):
    """A panel with scales that run over `xs` and `ys`. The lower row leaves room for axes."""

    def __init__(
        self,
        row: int,
        column: int,
        heading: Heading,
        xs: ArrayLike,
        ys: ArrayLike,
        log: bool = False,
    ) -> None:
        super().__init__(row, column, heading)
        self._scaled = np.log if log else np.asarray
        self._xs, self._ys = self._scaled(xs), np.asarray(ys)
        self.left, self.right = 52, self.width - 12
        self.top, self.bottom = (36, self.height - 46) if row else (28, self.height - 6)

    def at(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """The pixels of these values."""
        across = np.interp(self._scaled(x), self._xs, (self.left, self.right))
        down = np.interp(np.asarray(y), self._ys, (self.bottom, self.top))
        return np.stack(np.broadcast_arrays(across, down), axis=-1)

    def axes(
        self, label: str, ticks: ArrayLike | Mapping[float, str], y_format: str = "z,g"
    ) -> None:
        texts = ticks if isinstance(ticks, Mapping) else {x: f"{x}" for x in np.ravel(ticks)}
        for tick, text in texts.items():
            self.centred(self.at(tick, 0)[0], self.bottom + 14, text)
        self.centred((self.left + self.right) / 2, self.bottom + 32, label)
        for tick in charts.round_ticks(*self._ys):
            y, text = self.at(1, tick)[1], format(tick, y_format)
            self.box((self.left, y, self.right, y + 1), rgba(LIGHT.coast))
            self.write(self.left - 6 - text_width(text), y, text, LIGHT.muted)

    def ring(self, x: float, y: float) -> None:
        self.paths(_arc(self.at(x, y), 8, np.linspace(0, 1, 25)), LIGHT.muted, 1)

    def current(self, x: float, y: float) -> None:
        self.dots(self.at([x], [y]), 5.5, LIGHT.ink)


def _network(shown: Shown, layout: NetworkLayout, fills: list[str]) -> Image.Image:
    title, detail = shown.headings["network"]
    panel = _Panel(0, 0, (title, detail + layout.omitted))
    width = min(panel.width, (panel.height - _TITLE_HEIGHT) * layout.aspect)
    size, corner = (width, width / layout.aspect), ((panel.width - width) / 2, _TITLE_HEIGHT)
    places, radius = layout.places * size + corner, layout.diameter * width / 2
    for edges in layout.edges:
        panel.paths(places[edges.ends], LIGHT.muted, 0.8 * edges.width, edges.opacity)
    groups, memberships = shown.partition.labels.to_numpy() - 1, shown.partition.memberships
    opacities, inks = fading(shown)
    panel.dots(places[list(shown.ringed)], radius + 2, LIGHT.ink)
    panel.dots(places, radius + 0.5, LIGHT.paper)
    colors = np.column_stack([np.array([rgb(fill) for fill in fills])[groups], opacities])
    panel.discs(places, np.full(len(places), radius), colors)
    if memberships is not None:
        _other_slices(panel, places, radius, memberships.to_numpy(), groups, fills)
        if layout.named:
            panel.dots(places, 0.62 * radius, LIGHT.paper)
    for (x, y), name, ink in zip(places, layout.names, inks, strict=True) if layout.named else ():
        panel.centred(x, y, name, light_color(ink))
    for text, *middle in layout.tags:
        x, y = np.multiply(middle, size) + corner
        half = text_width(text) / 2
        panel.box((x - half, y - 6, x + half, y + 5), rgba(LIGHT.paper, 0.75))
        panel.centred(x, y, text, LIGHT.ink)
    return panel.finished()


def _other_slices(
    panel: _Panel,
    places: np.ndarray,
    radius: float,
    shares: np.ndarray,
    groups: np.ndarray,
    fills: list[str],
) -> None:
    """Turn the nodes' dots into pies. Slices under half of a node's own group's are pale."""
    own, pale = np.eye(len(fills), dtype=bool)[groups], [_pale(fill) for fill in fills]
    order = np.argsort(np.where(own, -2, -shares), axis=1)
    sizes = np.take_along_axis(shares, order, axis=1)
    turns = sizes.cumsum(axis=1)[..., None] - sizes[..., None] * np.linspace(1, 0, 8)
    for node, rank in np.argwhere((sizes * radius > 0.05) & (np.arange(len(fills)) > 0)):
        color = (fills if 2 * sizes[node, rank] >= sizes[node, 0] else pale)[order[node, rank]]
        rim = _arc(places[node], radius, turns[node, rank])
        panel.polygon(np.vstack([places[node], rim]), color, color)


def _matrix(shown: Shown, fills: list[str]) -> Image.Image:
    groups, sizes = shown.partition.labels.to_numpy(), shown.partition.sizes.to_numpy()
    n = len(groups)
    chart = _Chart(0, 1, shown.headings["matrix"], (0, n), (0, n))
    blocks = zip(sizes.cumsum() - sizes, sizes.cumsum(), fills, strict=False)
    for a, b, color in [(0, n, LIGHT.coast), *blocks]:
        chart.paths(chart.at([a, b, b, a, a], n - np.array([a, a, b, b, a])), color, 1)
    cells = Image.fromarray(matrix_image(shown.results.graph, groups, LIGHT))
    cells = cells.resize((chart.right - chart.left, chart.bottom - chart.top), Image.Resampling.BOX)
    image = chart.finished()
    image.paste(cells, (chart.left, chart.top), cells)
    return image


def _tree(shown: Shown, fills: list[str]) -> Image.Image:
    partition, n = shown.partition, len(shown.partition)
    chart = _Chart(0, 2, shown.headings["tree"], charts.k_range(n), (0, n), log=True)
    if partition.tree is shown.tree:
        chart.paths(chart.at(partition.k, [0, n]), LIGHT.muted, 1, dashed=True)
    levels, places, groups = shown.tree.branches(partition.labels.to_numpy())
    branches = chart.at(levels, n - 0.5 - places)
    for group, color in enumerate([LIGHT.muted, *fills]):
        chart.paths(branches[groups == group], color, 1.4 if n <= 60 else 0.7)
    return chart.finished()


def _scree(shown: Shown) -> Image.Image:
    sums, elbow = shown.results.scree.wss, shown.results.scree.elbow
    chart = _Chart(1, 0, shown.headings["scree"], (0.6, len(sums) + 0.4), (0, 1.05 * sums[1]))
    chart.axes(charts.K_LABEL, charts.scree_ticks(len(sums)))
    chart.paths(chart.at(sums.index, sums), LIGHT.muted, 1.4)
    if elbow is not None:
        chart.ring(elbow, sums[elbow])
        x, y = chart.at(elbow, sums[elbow])
        chart.centred(x, y + charts.elbow_offset(sums, elbow), "elbow", LIGHT.ink)
    if shown.k <= len(sums):
        chart.current(shown.k, shown.wss)
    return chart.finished()


def _trap(shown: Shown, fills: list[str]) -> Image.Image:
    walk = shown.walk
    assert walk is not None
    chart = _Chart(1, 0, shown.headings["trap"], (-0.5, MAX_TIME), (0, 1))
    chart.axes("Steps", charts.TIME_TICKS, ".0%")
    chart.paths(chart.at([-0.5, MAX_TIME], walk.long_run), LIGHT.muted, 1, dashed=True)
    step, offset = charts.long_run_place(walk.long_run)
    x, y = chart.at(step, walk.long_run)
    chart.write(x + 8, y + offset, "in the long run", LIGHT.muted)
    chart.paths(chart.at(np.arange(len(walk.at_home)), walk.at_home), fills[walk.group - 1], 1.8)
    chart.current(walk.time, walk.at_home[walk.time])
    return chart.finished()


def _bars(shown: Shown, fills: list[str]) -> Image.Image:
    heights, top = shown.bars
    chart = _Chart(1, 1, shown.headings["bars"], (0, len(heights)), (0, top))
    ticks = charts.group_ticks(shown.partition.sizes.to_numpy())
    chart.axes(charts.BARS_LABEL, ticks, ".0%" if shown.walk else "g")
    for xs, ys, color in zip(*charts.bar_corners(heights), fills, strict=True):
        tint = rgba(color)
        for corners in chart.at(xs, ys).tolist():
            chart.box((*corners[1], *corners[3]), tint)
    return chart.finished()


def _modularity(shown: Shown) -> Image.Image:
    curve, n = shown.curve, len(shown.partition)
    peak, ys = shown.results.peak(curve), charts.modularity_range(curve, shown.modularity)
    chart = _Chart(1, 2, shown.modularity_heading(peak), charts.k_range(n), ys, log=True)
    chart.axes(charts.K_LABEL, group_count_ticks(1, n))
    chart.paths(chart.at(curve.index, curve), LIGHT.muted, 1.4)
    chart.ring(peak, curve[peak])
    chart.current(shown.k, shown.modularity)
    return chart.finished()


def _arc(centre: np.ndarray, radius: float, turns: np.ndarray) -> np.ndarray:
    """Points on a circle, at these shares of a turn clockwise from the top."""
    angles = 2 * np.pi * turns
    return centre + radius * np.column_stack([np.sin(angles), -np.cos(angles)])


def _pale(color: str) -> str:
    return "#" + bytes(rgba(0.45 * rgb(color) + 0.55 * rgb(LIGHT.paper))[:3]).hex()
