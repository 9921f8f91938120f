"""The lab's panels, and what each activity draws on them."""

from collections.abc import Callable, Hashable

import ipywidgets as widgets
import numpy as np

from slepwidget.classroom import captions, charts, theme
from slepwidget.classroom.network import MatrixPanel, NetworkPanel, node_names
from slepwidget.classroom.results import METHODS, Results
from slepwidget.community import Partition
from slepwidget.graph.selection import label_positions

_NO_NODES = np.empty(0, dtype=np.intp)


class Board(widgets.Box):
    """The grid of panels. `on_click` gets the position of a node that is clicked."""

    def __init__(self, results: Results, on_click: Callable[[int], None]) -> None:
        graph, tree = results.graph, results.tree(4)
        self._results = results
        self.scores = captions.Scores().add_class("lab-scores")
        self.caption = captions.Caption().add_class("lab-caption")
        self.network, self.matrix = NetworkPanel(graph, on_click), MatrixPanel(graph)
        self.scree, self.home_group = charts.ScreePanel(results.scree), charts.HomeGroupPanel()
        self.bars = charts.BarsPanel(len(graph))
        self.tree, self.modularity = charts.TreePanel(tree), charts.ModularityPanel(tree)
        upper = [self.network, self.matrix, self.tree]
        super().__init__([*upper, self.scree, self.home_group, self.bars, self.modularity])
        self.add_class("lab-board")

    def show_method(self, partition: Partition, k: int, steps: int) -> None:
        self.network.show(partition.labels.to_numpy(), METHODS[partition.method], _NO_NODES)
        self._show_groups(partition, steps)
        self.caption.about_method(partition, k)

    def show_iteration(self, run: tuple[Partition, ...], iteration: int, steps: int) -> None:
        partition = run[iteration]
        groups = partition.labels.to_numpy()
        moved = np.flatnonzero(groups != run[max(iteration - 1, 0)].labels.to_numpy())
        self.network.show(
            groups, "ringed nodes just moved" if iteration else "random groups", moved
        )
        self._show_groups(partition, steps)
        least = self._results.scree.wss[partition.k]
        self.caption.about_iteration(run, iteration, len(moved), least)

    def show_walk(self, partition: Partition, start: Hashable, time: int, steps: int) -> None:
        graph, groups = self._results.graph, partition.labels.to_numpy()
        (position,) = label_positions(graph, [start])
        walk, home = self._results.walk(start).to_numpy(), groups == groups[position]
        at_home = walk[home].sum(axis=0)
        # In the long run a walker visits the nodes of its component in proportion to degree.
        visits = graph.degrees * (graph.components == graph.components[position])
        limit = visits[home].sum() / visits.sum() if visits.any() else 1.0

        chances = walk[:, time]
        self.network.show(groups, "stronger colour, likelier walker", np.array([position]), chances)
        self.bars.show_chances(groups, chances, top=walk[:, min(time, 1) :].max())
        self.home_group.show(at_home, limit, time, theme.group_colors(groups)[groups[position]])
        self._show_groups(partition, steps, walking=True)
        name = node_names(graph)[position]
        self.caption.about_walk(name, time, at_home[time], limit)

    def _show_groups(self, partition: Partition, steps: int, walking: bool = False) -> None:
        results, tree = self._results, self._results.tree(steps)
        # Both keep their size, since bqplot cannot lay out a figure that has none.
        self.scree.layout.visibility = "hidden" if walking else "visible"
        self.home_group.layout.visibility = "visible" if walking else "hidden"
        self.matrix.show(partition.labels.to_numpy())
        if not walking:
            self.bars.show_memberships(partition)
            self.scree.show(partition.k, results.wss(partition))
        self.tree.show(tree, partition, steps)
        self.modularity.show(tree, partition)
        self.scores.show(partition, results.agreement(partition))
