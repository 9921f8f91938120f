"""The lab's charts. On each curve, a dot shows where the groups on screen stand."""

import bqplot as bq
import numpy as np
import pandas as pd

from slepwidget.classroom.panel import Chart, paths, update
from slepwidget.classroom.results import MAX_TIME
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.theme import MUTED, group_variables
from slepwidget.community import MergeTree, Partition, Scree
from slepwidget.render.groups import group_count_ticks

K_LABEL, BARS_LABEL = "Number of groups k", "Nodes, by group"
TIME_TICKS = range(0, MAX_TIME + 1, 4)


class ScreePanel(Chart):
    """k-means' within-cluster sum of squares (WSS) at each k, with the elbow."""

    def __init__(self, scree: Scree) -> None:
        sums = scree.wss
        self._last_k, highest = len(sums), sums[1]
        x = bq.LinearScale(min=0.6, max=self._last_k + 0.4)
        super().__init__("scree", x, bq.LinearScale(min=0, max=1.05 * highest))
        self.add_axes(
            K_LABEL,
            scree_ticks(self._last_k),
            tick_format=",d" if 10 <= highest < 10_000 else "~s",
            tick_values=round_ticks(0, highest),
        )
        self.add_lines(MUTED, x=sums.index, y=sums.to_numpy(), marker="circle", marker_size=24)
        if scree.elbow is not None:
            place = {"x": [scree.elbow], "y": [sums[scree.elbow]]}
            self.add_ring(**place)
            offset = elbow_offset(sums, scree.elbow)
            self.add_labels(text=["elbow"], align="middle", y_offset=offset, **place)
        self._current = self.add_dots()

    def show(self, shown: Shown) -> None:
        update(self._current, x=[shown.k], y=[shown.wss], visible=shown.k <= self._last_k)


class BarsPanel(Chart):
    """A bar per node, sorted by group: its memberships, or the chance that the walker is on it."""

    def __init__(self, n: int) -> None:
        super().__init__("bars", bq.LinearScale(min=0, max=n), bq.LinearScale(min=0, max=1))
        self.add_axes(BARS_LABEL, [], tick_format="~%")
        self.figure.axes[0].num_ticks = 0
        self._numbers = self.add_labels(colors=[MUTED], align="middle", y_offset=14)
        self._bars = self.add_lines(width=0, fill="inside")

    def show(self, shown: Shown) -> None:
        partition, (heights, top) = shown.partition, shown.bars
        xs, ys = bar_corners(heights)
        colors, ticks = group_variables(partition), group_ticks(partition.sizes.to_numpy())
        update(self._numbers, x=list(ticks), y=[0] * len(ticks), text=list(ticks.values()))
        # bqplot keeps the old format on screen unless the new one comes before the new ticks.
        self.figure.axes[1].tick_format = "~%" if shown.walk else "~f"
        self.scales["y"].max = top
        self.figure.axes[1].tick_values = round_ticks(0, top)
        update(self._bars, x=paths(xs), y=paths(ys), colors=colors, fill_colors=colors)


class TreePanel(Chart):
    """WalkTrap's merges. A dashed line marks k, if the groups on screen come from this tree."""

    def __init__(self, n: int) -> None:
        super().__init__("tree", _k_scale(n), bq.LinearScale(min=0, max=n), has_axes=False)
        self._k_line = self.add_lines(MUTED, 1.5, line_style="dashed")
        self._branches = self.add_lines(width=2 if n <= 60 else 1)
        self._shown: tuple[MergeTree, Partition] | None = None

    def show(self, shown: Shown) -> None:
        tree, partition = shown.tree, shown.partition
        if self._shown == (tree, partition):
            return
        self._shown, n = (tree, partition), len(partition)
        # A branch whose nodes are in different groups has the group 0.
        levels, places, groups = tree.branches(partition.labels.to_numpy())
        present, colors = np.unique(groups), [MUTED, *group_variables(partition)]
        update(
            self._branches,
            x=paths([levels[groups == group] for group in present]),
            y=paths([n - 0.5 - places[groups == group] for group in present]),
            colors=[colors[group] for group in present],
        )
        is_cut = partition.tree is tree
        # A hidden line stays where it is, which saves a message.
        update(self._k_line, x=[partition.k if is_cut else 1] * 2, y=[0, n], visible=is_cut)


class ModularityPanel(Chart):
    """The current method's modularity Q at each k, with its peak."""

    def __init__(self, n: int) -> None:
        super().__init__("modularity", _k_scale(n), bq.LinearScale())
        self.add_axes(K_LABEL, group_count_ticks(1, n), tick_format=".1f")
        self._curve = self.add_lines(MUTED)
        self._peak = self.add_ring()
        self._current = self.add_dots()

    def show(self, shown: Shown) -> None:
        curve, now = shown.curve, shown.modularity
        peak, (low, high) = shown.results.peak(curve), modularity_range(curve, now)
        self.set_title(*shown.modularity_heading(peak))
        update(self.scales["y"], min=low, max=high)
        self.figure.axes[1].tick_values = round_ticks(low, high)
        if len(curve) > 1:
            update(self._curve, x=curve.index.to_numpy(float), y=curve.to_numpy())
        self._curve.visible = len(curve) > 1
        update(self._peak, x=[peak], y=[curve[peak]])
        update(self._current, x=[shown.k], y=[now])


class HomeGroupPanel(Chart):
    """The chance that the walker is in the group where it began, step by step."""

    def __init__(self) -> None:
        x, y = bq.LinearScale(min=-0.5, max=MAX_TIME), bq.LinearScale(min=0, max=1)
        super().__init__("trap", x, y)
        self.add_axes("Steps", TIME_TICKS, tick_format="~%", tick_values=[0, 0.5, 1])
        self._long_run = self.add_lines(MUTED, 1.5, line_style="dashed")
        self._long_run_label = self.add_labels(text=["in the long run"], colors=[MUTED], x_offset=8)
        self._curve = self.add_lines(width=2.5)
        self._current = self.add_dots()

    def show(self, shown: Shown) -> None:
        walk = shown.walk
        assert walk is not None
        color, (x, offset) = (
            group_variables(shown.partition)[walk.group - 1],
            long_run_place(walk.long_run),
        )
        update(self._long_run, x=[-0.5, MAX_TIME], y=[walk.long_run] * 2)
        update(self._long_run_label, x=[x], y=[walk.long_run], y_offset=offset)
        update(self._curve, x=np.arange(len(walk.at_home)), y=walk.at_home, colors=[color])
        update(self._current, x=[walk.time], y=[walk.at_home[walk.time]])


def _k_scale(n: int) -> bq.LogScale:
    low, high = k_range(n)
    return bq.LogScale(min=low, max=high)


# The still picture lays out its charts with the functions below too.


def k_range(n: int) -> tuple[float, float]:
    return 0.88, n + 0.5


def modularity_range(curve: pd.Series, now: float) -> tuple[float, float]:
    low, high = min(curve.min(), now, 0), max(curve.max(), now)
    return np.floor(10 * low) / 10, np.ceil(10 * high + 0.5) / 10


def scree_ticks(last_k: int) -> range:
    step = 1 if last_k <= 11 else 2 if last_k <= 16 else 4
    return range(step, last_k + 1, step)


def elbow_offset(sums: pd.Series, elbow: int) -> int:
    """In pixels. The label goes under the curve if there is room, clear of the other points."""
    return 20 if sums[elbow] > 0.28 * sums[1] else -22


def long_run_place(long_run: float) -> tuple[float, int]:
    """A step and an offset in pixels: under the line if there is room, else above on the right."""
    return (0, 12) if long_run > 0.18 else (0.6 * MAX_TIME, -16)


def bar_corners(heights: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The x and the y of stacked bars: for each column of `heights`, four corners for each bar."""
    gap = 0.07 if len(heights) <= 80 else 0.0
    corners_x = np.add.outer(np.arange(len(heights)), [gap, gap, 1 - gap, 1 - gap])
    xs, ys = [], []
    for height, high in zip(heights.T, heights.cumsum(axis=1).T, strict=True):
        xs.append(corners_x[height > 0])
        ys.append(np.column_stack([high - height, high, high, high - height])[height > 0])
    return xs, ys


def round_ticks(low: float, high: float) -> np.ndarray:
    """At most five ticks, at multiples of a round number."""
    least = (high - low) / 4.5
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
    step = steps[steps >= least][0]
    return step * np.arange(int(np.ceil(low / step - 1e-9)), int(high / step + 1e-9) + 1)


def group_ticks(sizes: np.ndarray) -> dict[float, str]:
    """Each group's number at the middle of its bars, where there is room for it."""
    ticks, last = {}, -np.inf
    for number, middle in enumerate((sizes.cumsum() - sizes / 2).tolist(), 1):
        if middle - last >= sizes.sum() / (18 if number < 10 else 11):
            ticks[middle], last = str(number), middle
    return ticks
