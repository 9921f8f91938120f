"""The lab's own explorer, coloured by the lab's groups. Its aim is what it has selected."""

from collections.abc import Callable, Hashable
from functools import reduce

import ipywidgets as widgets
import numpy as np
import pandas as pd

from slepwidget.classroom.results import METHODS, Results
from slepwidget.community import Partition
from slepwidget.scene import Scene, open_scene
from slepwidget.scene.frame import BRANCH_VIEW
from slepwidget.scene.view_table import ViewTable
from slepwidget.scene.wire import Message
from slepwidget.widget.explorer import Explorer
from slepwidget.widget.traits import SceneTrait

# What the lens is aimed at: ("group", its number), ("node", its position), or one of these.
Aim = tuple[str, int]
# Sets the lab's method and number of groups, and returns its result.
RunMethod = Callable[[str, int | None], Partition]
_NOTHING, _USERS_SELECTION, _MOST = ("nothing", 0), ("selection", 0), ("most", 0)


def group_selection(partition: Partition, group: int) -> pd.Series | list[Hashable]:
    """A group's members, or under fuzzy c-means every node by its membership."""
    memberships = partition.memberships
    return partition.members(group) if memberships is None else memberships[group]


def _smallest(partition: Partition) -> int:
    """The number of the smallest group, or of the last among equals."""
    return partition.k - int(np.argmin(partition.sizes.to_numpy()[::-1]))


def _most_groups(partition: Partition) -> pd.Series | list[Hashable]:
    """Every group but the smallest, so that each can be a branch. A lens cannot select all."""
    if partition.k < 3:
        return group_selection(partition, int(np.argmax(partition.sizes)) + 1)
    return partition.labels != _smallest(partition)


class _LabExplorer(Explorer):
    """It holds the lab's result and no earlier one, and its Communities menu works the lab."""

    def __init__(self, scene: Scene, run_method: RunMethod) -> None:
        super().__init__(scene)
        self._run_method = run_method
        # The columns of the lab's results. An earlier one stays while a named selection uses it.
        self._columns = [str(scene.view.color)]

    def show(self, partition: Partition, **settings: object) -> None:
        def recolored(scene: Scene) -> Scene:
            table = reduce(ViewTable.without, self._columns, scene.table)
            kept = [column for column in self._columns if column in table.added]
            table, name = table.with_style("color", partition)
            self._columns = [*kept, str(name)]
            return scene.with_table(table, color=name).changed(**settings)

        self._change(recolored)
        self.set_trait("partition", partition)

    def _color_by_communities(self, details: Message) -> tuple[str, ...]:
        if details["method"] not in METHODS:
            return super()._color_by_communities(details)
        with self._progress_in_view():
            partition = self._run_method(details["method"], details["k"])
        # The result may be the one that the lab had, while the explorer has other colours.
        self.update(color=self._columns[-1])
        self.set_trait("partition", partition)
        return ()  # The lab's header and caption describe it.


class LensTab(widgets.Box):
    """`on_change` is called whenever the explorer changes. `picker` sets and shows the aim."""

    def __init__(
        self, results: Results, on_change: Callable[[], None], run_method: RunMethod
    ) -> None:
        super().__init__()
        self.add_class("lab-lens")
        self._graph, self._names, self._on_change = results.graph, results.names, on_change
        self._by_name, self._run_method = results.by_name, run_method
        self.explorer: _LabExplorer | None = None
        self.picker = widgets.Dropdown(description="Aim at")
        self.picker.observe(self._on_pick, "value")
        self._updating_picker = False
        self._followed: int | None = None

    def start(self, partition: Partition) -> Explorer:
        """The explorer. It is made at its first use, aimed at every group but the smallest."""
        if self.explorer is None:
            self._partition = partition
            opening = {
                "selection": _most_groups(partition),
                "axes": BRANCH_VIEW,
                # A Laplacian's leading eigenvectors would only mark the components.
                "operator": "normalized" if self._graph.n_components == 1 else "modularity",
                "color": partition,
            }
            self.explorer = _LabExplorer(open_scene(self._graph, opening), self._run_method)
            settings = [n for n, t in self.explorer.traits().items() if isinstance(t, SceneTrait)]
            self.explorer.observe(lambda _: self._update_picker(), settings)
            self.children = [self.explorer]
            self._update_picker()
        return self.explorer

    def show(self, partition: Partition) -> None:
        """Colour by new groups. A lens on a group follows one of its members to its new group."""
        if self.explorer is None or partition is self._partition:
            return
        settings: dict[str, object] = {}
        kind, group = self._aim()
        if kind == "group":
            members = self._partition.labels.to_numpy() == group
            # The same node is followed each time, so undoing a change returns to the same group.
            if self._followed is None or not members[self._followed]:
                self._followed = int(np.argmax(members * self._weights * (1 + self._graph.degrees)))
            settings["selection"] = group_selection(
                partition, partition.labels.iloc[self._followed]
            )
        elif kind == "most":
            settings["selection"] = _most_groups(partition)
        self._partition = partition
        self.explorer.show(partition, **settings)
        self._update_picker()

    def aim_text(self) -> str:
        """What the lens is aimed at, to end a sentence with."""
        (kind, number), partition = self._aim(), self._partition
        method, count = METHODS[partition.method], np.count_nonzero(self._weights)
        if kind == "node":
            group = partition.labels.iloc[number]
            return f"node {self._names[number]}, which {method} puts in group {group}"
        if kind == "group" and np.isin(self._weights, (0, 1)).all():
            return f"group {number} of {method}, which has {count} nodes"
        if kind == "group":
            return f"group {number} of {method}, and each node counts by its membership"
        if kind == "most":
            return f"all but group {_smallest(partition)} of {method}"
        return f"the {count} nodes that you selected" if count else "nothing"

    @property
    def _weights(self) -> np.ndarray:
        assert self.explorer is not None
        return self.explorer.scene.lens.weights

    def _aim(self) -> Aim:
        weights, groups = self._weights, self._partition.labels.to_numpy()
        selected, memberships = np.flatnonzero(weights), self._partition.memberships
        if len(selected) <= 1:
            return ("node", int(selected[0])) if len(selected) else _NOTHING
        for group in range(1, self._partition.k + 1):
            soft = memberships is not None and np.array_equal(weights, memberships[group])
            if soft or np.array_equal(weights, groups == group):
                return "group", group
        is_most = np.array_equal(weights, groups != _smallest(self._partition))
        return _MOST if is_most else _USERS_SELECTION

    def _update_picker(self) -> None:
        aim = self._aim()
        options = [("Nothing", _NOTHING)]
        if aim == _USERS_SELECTION:
            options.append(("Your selection", aim))
        if self._partition.k >= 3:
            options.append((f"All but group {_smallest(self._partition)}", _MOST))
        options += [(f"Group {group}", ("group", group)) for group in self._partition.sizes.index]
        for node in self._by_name:
            name = self._names[node]
            options.append((f"Node {name}" if name.isdigit() else name, ("node", node)))
        # New options reset the picker's value, which must not count as a pick.
        self._updating_picker = True
        try:
            with self.picker.hold_sync():
                self.picker.options, self.picker.value = tuple(options), aim
        finally:
            self._updating_picker = False
        self._on_change()

    def _on_pick(self, _: object) -> None:
        if self._updating_picker or self.explorer is None:
            return
        kind, number = self.picker.value or _USERS_SELECTION
        if kind == "group":
            self.explorer.update(selection=group_selection(self._partition, number))
        elif kind == "node":
            self.explorer.update(selection=[self._graph.labels[number]])
        elif kind == "most":
            self.explorer.update(selection=_most_groups(self._partition))
        elif kind == "nothing":
            self.explorer.update(selection=None)
