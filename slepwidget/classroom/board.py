"""The lab's panels, and what each activity draws on them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import ipywidgets as widgets
import numpy as np

from slepwidget.classroom import captions, chart_panels
from slepwidget.classroom.matrix_panel import MatrixPanel
from slepwidget.classroom.network_panel import NetworkPanel
from slepwidget.classroom.results import METHODS, Results, membership_matrix
from slepwidget.classroom.settings import LabSettings
from slepwidget.classroom.theme import group_variables
from slepwidget.community import Partition
from slepwidget.graph.selection import label_positions


class Board(widgets.Box):
    """The grid of panels. `on_click` gets the position of a node that is clicked."""

    def __init__(self, lab: LabSettings, results: Results, on_click: Callable[[int], None]) -> None:
        self._lab, self._results, n = lab, results, len(results.graph)
        self.scores = captions.Scores().add_class("lab-scores")
        self.caption = captions.Caption().add_class("lab-caption")
        self.network = NetworkPanel(results.graph, results.names, on_click)
        self.matrix = MatrixPanel(results.graph)
        self.tree = chart_panels.TreePanel(n)
        self.scree = chart_panels.ScreePanel(results.scree)
        self.home_group = chart_panels.HomeGroupPanel()
        self.bars = chart_panels.BarsPanel(n)
        self.modularity = chart_panels.ModularityPanel(n)
        upper = [self.network, self.matrix, self.tree]
        super().__init__([*upper, self.scree, self.home_group, self.bars, self.modularity])
        self.add_class("lab-board")
        self._shown_curve: tuple[str, float, int] | None = None

    def show_method(self, partition: Partition) -> None:
        pies = ", as pies" if partition.memberships is not None else ""
        self._show_groups(partition, METHODS[partition.method] + pies, [])

    def show_iteration(self, run: tuple[Partition, ...]) -> None:
        iteration = self._lab.iteration
        partition = run[iteration]
        moved = np.flatnonzero(partition.labels != run[max(iteration - 1, 0)].labels).tolist()
        best_wss = self._results.kmeans(partition.k).wss or 0.0
        self.caption.about_iteration(run, iteration, len(moved), best_wss)
        detail = "ringed nodes just moved" if iteration else "random groups"
        self._show_groups(partition, detail, moved)

    def show_walk(self, partition: Partition) -> None:
        results, start, time = self._results, self._lab.start, self._lab.time
        graph, groups = results.graph, partition.labels.to_numpy()
        (position,) = label_positions(graph, [start]).tolist()
        walk, home = results.walk(start).to_numpy(), groups == groups[position]
        at_home = walk[home].sum(axis=0)
        # In the long run a walker visits the nodes of its component in proportion to degree.
        visits = graph.degrees * (graph.components == graph.components[position])
        long_run = visits[home].sum() / visits.sum() if visits.any() else 1.0

        group, chances = groups[position], walk[:, time]
        self.caption.about_walk(results.names[position], group, time, at_home[time], long_run)
        # Step 0 has a bar of height 1. All later steps share one lower scale.
        self.bars.show_chances(partition, chances, top=walk[:, min(time, 1) :].max())
        self.home_group.show(at_home, long_run, time, group_variables(partition)[group - 1])
        self._show_groups(partition, "stronger colour, likelier walker", [position], chances)

    def _show_groups(
        self,
        partition: Partition,
        detail: str,
        ringed: list[int],
        chances: np.ndarray | None = None,
    ) -> None:
        lab, results, walking = self._lab, self._results, chances is not None
        tree = results.tree(lab.steps)
        self.network.show(partition, tree, detail, ringed, chances)
        # These two share a grid cell. `visibility` keeps the hidden one's size, for bqplot.
        self.scree.layout.visibility = "hidden" if walking else None
        self.home_group.layout.visibility = None if walking else "hidden"
        self.matrix.show(partition)
        if not walking:
            self.bars.show_memberships(partition)
            self.scree.show(membership_matrix(partition).shape[1], results.wss(partition))
        self.tree.show(tree, partition, lab.steps)
        # The curve of modularity against k depends on the method, m and the walk length.
        self._partition, self._wanted_curve = partition, (partition.method, lab.m, lab.steps)
        is_slow = partition.method in ("fuzzy_cmeans", "spectral")
        if is_slow and self._wanted_curve != self._shown_curve:
            with suppress(RuntimeError):  # Outside a kernel no event loop is running.
                self._task = asyncio.get_running_loop().create_task(self._compute_curve(partition))
                return
        self.show_curve()

    def show_curve(self) -> None:
        curve = self._results.modularity_curve(*self._wanted_curve)
        self.modularity.show(curve, self._results.peak(curve), self._partition)
        self._shown_curve = self._wanted_curve

    async def _compute_curve(self, partition: Partition) -> None:
        """Run the method at every k, and let the kernel answer the controls between the runs."""
        method, m, steps = self._wanted_curve
        for k in range(1, self._results.last_k + 1):
            await asyncio.sleep(0.001)
            if partition is not self._partition:
                return
            self._results.modularity(method, k, m, steps)
        self.show_curve()
