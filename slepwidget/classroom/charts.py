"""The lab's charts. On each curve, a dot shows where the groups on screen stand."""

import bqplot as bq
import numpy as np
import pandas as pd

from slepwidget.classroom import theme
from slepwidget.classroom.panel import AXIS_MARGIN, PLAIN_MARGIN, Chart, bars, paths, update
from slepwidget.classroom.results import WALK_STEPS
from slepwidget.community import MergeTree, Partition, Scree
from slepwidget.render.groups import level_ticks

_K_LABEL = "Number of groups k"
_DOT_AREA = 150


class ScreePanel(Chart):
    def __init__(self, scree: Scree) -> None:
        sums = scree.wss
        x, y = (
            bq.LinearScale(min=0.6, max=len(sums) + 0.4),
            bq.LinearScale(min=0, max=1.05 * sums[1]),
        )
        super().__init__("scree", x, y, AXIS_MARGIN)
        self._k_max = len(sums)
        step = 1 if len(sums) <= 11 else 2 if len(sums) <= 16 else 4
        tick_format = ",d" if 10 <= sums[1] < 10_000 else "~s"
        self.axes(
            _K_LABEL,
            range(step, len(sums) + 1, step),
            tick_format=tick_format,
            tick_values=_round_ticks(0, sums[1]),
        )
        self.lines(theme.MUTED, x=sums.index, y=sums.to_numpy(), marker="circle", marker_size=24)
        if scree.elbow is not None:
            place = {"x": [scree.elbow], "y": [sums[scree.elbow]]}
            self.dots(2 * _DOT_AREA, fill=False, stroke=theme.MUTED, **place)
            # The word goes under the curve if there is room, where no other k is near it.
            below = sums[scree.elbow] > 0.28 * sums[1]
            self.labels(text=["elbow"], align="middle", y_offset=20 if below else -22, **place)
        self._current = self.dots(_DOT_AREA)

    def show(self, k: int, wss: float) -> None:
        self.title("Scree", f"WSS {wss:,.6g}")
        update(self._current, x=[k], y=[wss], visible=k <= self._k_max)


class BarsPanel(Chart):
    """A bar per node, in the matrix's order: its memberships, or the walker's chance of it."""

    def __init__(self, n: int) -> None:
        super().__init__(
            "bars", bq.LinearScale(min=0, max=n), bq.LinearScale(min=0, max=1), AXIS_MARGIN
        )
        self.axes("Nodes, by group", [], tick_format="~%")
        self.figure.axes[0].num_ticks = 0
        self._numbers = self.labels(colors=[theme.MUTED], align="middle", y_offset=14)
        self._bars = self.lines(width=0, fill="inside")

    def show_memberships(self, partition: Partition) -> None:
        groups = partition.labels.to_numpy()
        update(self.figure.axes[1], tick_format="~f")
        if partition.memberships is None:
            self.title("Memberships", "all or nothing")
            self._stack(groups, np.eye(partition.k)[groups - 1], 1)
        else:
            self.title("Memberships", "in shares")
            self._stack(groups, partition.memberships.to_numpy(), 1)

    def show_chances(self, groups: np.ndarray, chances: np.ndarray, top: float) -> None:
        self.title("The walker", "chance of each node")
        update(self.figure.axes[1], tick_format="~%")
        self._stack(groups, np.eye(groups.max())[groups - 1] * chances[:, None], top)

    def _stack(self, groups: np.ndarray, heights: np.ndarray, top: float) -> None:
        heights = heights[np.argsort(groups, kind="stable")]
        tops, places = heights.cumsum(axis=1), np.arange(len(heights))
        xs, ys = [], []
        for height, high in zip(heights.T, tops.T, strict=True):
            x, y = bars(places, high - height, high)
            xs.append(x[height > 0])
            ys.append(y[height > 0])
        colors = theme.group_colors(groups, len(xs))[1:].tolist()
        ticks = _group_ticks(groups)
        update(self._numbers, x=list(ticks), y=[0] * len(ticks), text=list(ticks.values()))
        update(self.scales["y"], max=float(top))
        update(self.figure.axes[1], tick_values=_round_ticks(0, top))
        update(self._bars, x=paths(xs), y=paths(ys), colors=colors, fill_colors=colors)


class TreePanel(Chart):
    def __init__(self, n: int) -> None:
        super().__init__("tree", _k_scale(n), bq.LinearScale(min=0, max=n), PLAIN_MARGIN)
        self._cut = self.lines(theme.MUTED, 1.5, line_style="dashed")
        self._branches = self.lines(width=2 if n <= 60 else 1)

    def show(self, tree: MergeTree, partition: Partition, steps: int) -> None:
        self.title("WalkTrap tree", f"walks of {steps} step{'s' * (steps > 1)}")
        n = len(partition)
        groups = partition.labels.to_numpy()
        levels, places, shared = tree.branches(groups)
        present = np.unique(shared)
        update(
            self._branches,
            x=paths([levels[shared == group] for group in present]),
            y=paths([n - 0.5 - places[shared == group] for group in present]),
            colors=theme.group_colors(groups)[present].tolist(),
        )
        update(self._cut, x=[partition.k] * 2, y=[0, n], visible=partition.tree is tree)


class ModularityPanel(Chart):
    def __init__(self, n: int) -> None:
        super().__init__("modularity", _k_scale(n), bq.LinearScale(), AXIS_MARGIN)
        self.axes(_K_LABEL, level_ticks(1, n), tick_format=".1f")
        self._curve = self.lines(theme.MUTED)
        self._peak = self.dots(2 * _DOT_AREA, fill=False, stroke=theme.MUTED)
        self._current = self.dots(_DOT_AREA)

    def show(self, curve: pd.Series, peak: int, k: int, partition: Partition) -> None:
        """`curve` is Q by k for the partition's method."""
        found = "Leiden chose" if partition.method == "leiden" else "peak at"
        self.title("Modularity", f"{found} k = {peak}")
        now = partition.modularity or 0.0
        low = np.floor(10 * min(curve.min(), now, 0)) / 10
        high = np.ceil(10 * max(curve.max(), now) + 0.5) / 10
        update(self.scales["y"], min=low, max=high)
        update(self.figure.axes[1], tick_values=_round_ticks(low, high))
        if len(curve) > 1:
            update(self._curve, x=curve.index.to_numpy(float), y=curve.to_numpy())
        update(self._curve, visible=len(curve) > 1)
        update(self._peak, x=[peak], y=[curve[peak]])
        update(self._current, x=[k], y=[now])


class HomeGroupPanel(Chart):
    """The chance that the walker is in the group where it began, step by step."""

    def __init__(self) -> None:
        x, y = bq.LinearScale(min=-0.5, max=WALK_STEPS), bq.LinearScale(min=0, max=1)
        super().__init__("trap", x, y, AXIS_MARGIN)
        self.title("The trap", "chance of being at home")
        self.axes("Steps", range(0, WALK_STEPS + 1, 4), tick_format="~%", tick_values=[0, 0.5, 1])
        self._limit = self.lines(theme.MUTED, 1.5, line_style="dashed")
        self._limit_name = self.labels(text=["in the long run"], colors=[theme.MUTED], x_offset=8)
        self._curve = self.lines(width=2.5)
        self._current = self.dots(_DOT_AREA)

    def show(self, at_home: np.ndarray, limit: float, step: int, color: str) -> None:
        update(self._limit, x=[-0.5, WALK_STEPS], y=[limit] * 2)
        # The words go under the line if there is room, and else above it on the right.
        x, offset = (0, 12) if limit > 0.18 else (0.6 * WALK_STEPS, -16)
        update(self._limit_name, x=[x], y=[limit], y_offset=offset)
        update(self._curve, x=np.arange(len(at_home)), y=at_home, colors=[color])
        update(self._current, x=[step], y=[at_home[step]])


def _k_scale(n: int) -> bq.LogScale:
    return bq.LogScale(min=0.88, max=n + 0.5)


def _round_ticks(low: float, high: float) -> np.ndarray:
    """At most five, a round step apart."""
    least = (high - low) / 4.5
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
    step = steps[steps >= least][0]
    return step * np.arange(int(np.ceil(low / step - 1e-9)), int(high / step + 1e-9) + 1)


def _group_ticks(groups: np.ndarray) -> dict[float, str]:
    """Each group's number at the middle of its bars, where there is room for it."""
    sizes = np.bincount(groups)[1:]
    ticks, last = {}, -np.inf
    for number, middle in enumerate((sizes.cumsum() - sizes / 2).tolist(), 1):
        if middle - last >= len(groups) / (18 if number < 10 else 11):
            ticks[middle], last = str(number), middle
    return ticks
