"""The explorer, and its Slepian view made by hand in two peers. This runs in the kernel.

The peers draw one scatter plot, with no animation, edges or labels, and send only the points.
"""

import ipywidgets
import numpy as np
import pandas as pd

import slepwidget as sw
from benchmarks.graphs import planted

BANDWIDTH = 70
VECTORS = 100


class Case:
    """A graph with its basis and layout solved, so that no contestant's time includes them."""

    def __init__(self, nodes: int | None) -> None:
        self.graph = planted(nodes) if nodes else sw.datasets.airports()
        self.color = "community" if nodes else "continent"
        self.groups = self.graph.nodes[self.color].astype("category")
        self.chosen = self.groups.isin(range(5) if nodes else ["Africa"]).to_numpy()
        self.basis = sw.eigenbasis(self.graph, size=VECTORS)
        self.slepwidget().close()

    def plane(self, bandwidth: int) -> np.ndarray:
        """(s1, s2), from the selection's matrix for the whole basis, which is formed once."""
        _, mixing = np.linalg.eigh(self.matrix[:bandwidth, :bandwidth])
        points = self.basis.vectors[:, :bandwidth] @ mixing[:, [-1, -2]]
        return (points / np.abs(points).max()).astype(np.float32)

    def slepwidget(self) -> sw.Explorer:
        return sw.explore(self.basis, self.chosen, BANDWIDTH, color=self.color)

    def the_plane(self) -> sw.Explorer:
        return sw.explore(self.basis, self.chosen, BANDWIDTH, color=self.color, axes=("s1", "s2"))

    def bqplot(self) -> ipywidgets.Widget:
        import bqplot

        slider, (x, y) = self._slider(), self.plane(BANDWIDTH).T
        scales = {name: bqplot.LinearScale(min=-1, max=1) for name in "xy"}
        dots = bqplot.Scatter(x=x, y=y, scales=scales, default_size=9, enable_hover=False)

        def move(change: dict[str, int]) -> None:
            with dots.hold_sync():
                dots.x, dots.y = self.plane(change["new"]).T

        slider.observe(move, "value")
        return ipywidgets.VBox([slider, bqplot.Figure(marks=[dots], animation_duration=0)])

    def jupyter_scatter(self) -> ipywidgets.Widget:
        import jscatter

        slider, (x, y) = self._slider(), self.plane(BANDWIDTH).T
        table = pd.DataFrame({"x": x, "y": y, "group": self.groups.array})
        size = 3 if len(table) < 20_000 else 1
        plot = jscatter.Scatter(
            "x", "y", table, color_by="group", size=size, opacity=1, axes=False, height=430
        )
        plot.width(520)
        plot.widget.transition_points = False

        def move(change: dict[str, int]) -> None:
            # Setting the trait skips the rescaling and the eight messages of `Scatter.xy`.
            points = plot.widget.points.copy()
            points[:, :2] = self.plane(change["new"])
            plot.widget.points = points

        slider.observe(move, "value")
        return ipywidgets.VBox([slider, plot.widget])

    def _slider(self) -> ipywidgets.IntSlider:
        inside = self.basis.vectors[self.chosen]
        self.matrix = inside.T @ inside
        return ipywidgets.IntSlider(BANDWIDTH, 3, VECTORS)
