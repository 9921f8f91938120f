"""The lab's panels, and what each activity draws on them."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np

from slepwidget.classroom import captions, charts, theme
from slepwidget.classroom.matrix import MatrixPanel
from slepwidget.classroom.network import NetworkPanel, node_names
from slepwidget.classroom.panel import Panel
from slepwidget.classroom.results import METHODS, Results
from slepwidget.classroom.settings import LabSettings
from slepwidget.community import Partition
from slepwidget.graph.selection import label_positions


class Board(widgets.Box):
    """The grid of panels. `on_click` gets the position of a node that is clicked."""

    def __init__(self, lab: LabSettings, results: Results, on_click: Callable[[int], None]) -> None:
        graph = results.graph
        self._lab, self._results, self._names = lab, results, node_names(graph)
        self.scores = captions.Scores().add_class("lab-scores")
        self.caption = captions.Caption().add_class("lab-caption")
        self.network, self.matrix = NetworkPanel(graph, on_click), MatrixPanel(graph)
        self.scree, self.home_group = charts.ScreePanel(results.scree), charts.HomeGroupPanel()
        self.bars = charts.BarsPanel(len(graph))
        self.tree, self.modularity = (
            charts.TreePanel(len(graph)),
            charts.ModularityPanel(len(graph)),
        )
        upper = [self.network, self.matrix, self.tree]
        super().__init__([*upper, self.scree, self.home_group, self.bars, self.modularity])
        self.add_class("lab-board")

    def visible_panels(self) -> list[Panel]:
        return [panel for panel in self.children if panel.layout.visibility != "hidden"]

    def show_method(self, partition: Partition) -> None:
        pies = ", as pies" if partition.memberships is not None else ""
        self._show_groups(partition, METHODS[partition.method] + pies, [])

    def show_iteration(self, run: tuple[Partition, ...]) -> None:
        iteration = self._lab.iteration
        partition = run[iteration]
        moved = np.flatnonzero(partition.labels != run[max(iteration - 1, 0)].labels).tolist()
        least = self._results.kmeans(partition.k).wss or 0.0
        self.caption.about_iteration(run, iteration, len(moved), least)
        detail = "ringed nodes just moved" if iteration else "random groups"
        self._show_groups(partition, detail, moved)

    def show_walk(self, partition: Partition) -> None:
        graph, groups, time = self._results.graph, partition.labels.to_numpy(), self._lab.time
        (position,) = label_positions(graph, [self._lab.start])
        walk, home = self._results.walk(self._lab.start).to_numpy(), groups == groups[position]
        at_home = walk[home].sum(axis=0)
        # In the long run a walker visits the nodes of its component in proportion to degree.
        visits = graph.degrees * (graph.components == graph.components[position])
        limit = visits[home].sum() / visits.sum() if visits.any() else 1.0

        self.caption.about_walk(self._names[position], groups[position], time, at_home[time], limit)
        chances = walk[:, time]
        self.bars.show_chances(groups, chances, top=walk[:, min(time, 1) :].max())
        self.home_group.show(
            at_home, limit, time, str(theme.group_colors(groups)[groups[position]])
        )
        self._show_groups(partition, "stronger colour, likelier walker", [int(position)], chances)

    def _show_groups(
        self,
        partition: Partition,
        detail: str,
        ringed: list[int],
        chances: np.ndarray | None = None,
    ) -> None:
        lab, results, walking = self._lab, self._results, chances is not None
        tree, memberships = results.tree(lab.steps), partition.memberships
        # A fuzzy group can be empty, and still counts towards the k that was asked for.
        k = partition.k if memberships is None else memberships.shape[1]
        self.network.show(partition, tree, detail, ringed, chances)
        # Both keep their size, since bqplot cannot lay out a figure that has none.
        self.scree.layout.visibility = "hidden" if walking else None
        self.home_group.layout.visibility = None if walking else "hidden"
        self.matrix.show(partition.labels.to_numpy())
        if not walking:
            self.bars.show_memberships(partition)
            self.scree.show(k, results.wss(partition))
        self.tree.show(tree, partition, lab.steps)
        # The curve comes last, because a new one takes a run of the method at every k.
        curve = results.modularity_curve(partition.method, lab.m, lab.steps)
        self.modularity.show(curve, results.peak(curve), k, partition)
