"""A graph, its bases and a view of them. Changing a scene checks everything and makes a new one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.scene.frame import Frame, compute_frame
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.table import Table
from slepwidget.scene.view import Stop, View, Weights, checked_setting, is_vector_name
from slepwidget.spectral import Eigenbasis, Slepians, eigenbasis
from slepwidget.spectral.bandwidth import checked_bandwidth, pick_bandwidth
from slepwidget.spectral.criteria import check_criterion
from slepwidget.spectral.operators import check_operator
from slepwidget.spectral.slepians import solve_weighted
from slepwidget.wording import quote

FOCUS = ("selection", "bandwidth", "operator", "criterion")


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """What one explorer shows. `bases` holds a basis for each operator that it has used.

    >>> import slepwidget as sw
    >>> scene = Scene.open(sw.datasets.depression(), selection=range(1, 9), color="group")
    >>> scene.changed(bandwidth=4)
    <Scene: 8 of 32 nodes, modularity, W = 4>
    """

    table: Table
    bases: Mapping[str, Eigenbasis]
    positions: Positions
    view: View

    @classmethod
    def open(cls, source: Any, **settings: Any) -> "Scene":
        """A scene of a Graph, of anything that makes one, or of an Eigenbasis."""
        bases = {}
        if isinstance(source, Eigenbasis):
            bases = {source.operator: source}
            graph = source.graph
        else:
            graph = source if isinstance(source, Graph) else Graph(source)
        view = View(selection_weights(graph, None), 0, operator=next(iter(bases), "modularity"))
        unplaced = Positions("plane", np.empty((0, 2)), ())
        opening: dict[str, Any] = {"bandwidth": None, "position": None}
        if "label" in graph.nodes:
            opening["label"] = "label"
        return cls(Table(graph), bases, unplaced, view).changed(**opening | settings)

    @property
    def graph(self) -> Graph:
        return self.table.graph

    @property
    def basis(self) -> Eigenbasis:
        return self.bases[self.view.operator]

    @cached_property
    def slepians(self) -> Slepians:
        view = self.view
        return solve_weighted(self.basis, view.weights, view.bandwidth, view.criterion)

    @cached_property
    def frame(self) -> Frame:
        """The vectors on show, before the view's turn."""
        return compute_frame(self.slepians, self.view.axes, self.shade)

    @property
    def shade(self) -> str | None:
        """The vector that the colour names, unless a column has that name."""
        color = self.view.color
        return color if is_vector_name(color) and color not in self.table.frame else None

    @property
    def used_columns(self) -> list[str]:
        """The columns that give the colours, sizes, labels and positions."""
        names = [self.view.color, self.view.size, self.view.label, *self.positions.columns]
        return [name for name in dict.fromkeys(names) if name and name in self.table.frame]

    def changed(self, **settings: Any) -> "Scene":
        """The scene with other settings. Cheap checks come before any solving."""
        focus = {name: settings.pop(name) for name in FOCUS if name in settings}
        table = self.table
        fields: dict[str, Any] = {}
        for name, value in settings.items():
            if name in ("color", "size", "label"):
                table, fields[name] = table.with_style(name, value)
            elif name == "position":
                table, fields[name] = table.with_position(value)
            elif name != "tour":
                fields[name] = checked_setting(name, value)
        scene = self.with_table(table, **fields)._focused(**focus)._with_eigenvectors()
        return scene._with_tour(settings["tour"]) if "tour" in settings else scene

    def with_table(self, table: Table, **fields: Any) -> "Scene":
        """The scene with other columns, which the positions and the sizes may depend on."""
        view, positions = replace(self.view, **fields), self.positions
        moved = (table.added.get(n) is not self.table.added.get(n) for n in positions.columns)
        if "position" in fields or any(moved):
            positions = find_positions(self.graph, table.frame, view.position)
        if table is not self.table:
            table.with_style("size", view.size)
        return replace(self, table=table, positions=positions, view=view)

    def stop(self, name: Any, caption: Any = "") -> Stop:
        """The current selection and focus under a name."""
        if not (isinstance(name, str) and name.strip() and isinstance(caption, str)):
            raise InputError(
                f"A selection's name and caption are text, not {quote(name)} and {quote(caption)}."
            )
        view = self.view
        return Stop(name, caption, view.weights, view.bandwidth, view.operator, view.criterion)

    def at(self, stop: Stop) -> "Scene":
        """The scene at a named selection."""
        return self.changed(
            selection=Weights(stop.weights),
            bandwidth=stop.bandwidth,
            operator=stop.operator,
            criterion=stop.criterion,
        )

    def _focused(self, **focus: Any) -> "Scene":
        view = self.view
        operator = check_operator(focus.get("operator", view.operator))
        criterion = focus.get("criterion", view.criterion)
        check_criterion(criterion, operator)
        weights = self._weights(focus["selection"]) if "selection" in focus else view.weights
        renewed = weights is not view.weights or operator != view.operator
        wanted = focus.get("bandwidth", None if view.repick and renewed else view.bandwidth)
        if wanted is not None:
            wanted = checked_bandwidth(wanted, len(weights))

        basis = self.bases.get(operator) or eigenbasis(self.graph, operator)
        bandwidth = pick_bandwidth(basis, weights) if wanted is None else wanted
        basis = basis.covering(bandwidth)
        unset = wanted is None or (view.repick and "bandwidth" not in focus)
        view = replace(
            view,
            weights=weights,
            bandwidth=basis.round_up(bandwidth),
            repick=unset and not weights.any(),
            operator=operator,
            criterion=criterion,
        )
        return replace(self, bases={**self.bases, operator: basis}, view=view)

    def _weights(self, selection: Any) -> np.ndarray:
        """An equal selection stays the same array, which is how the rest knows it."""
        known = isinstance(selection, Weights)
        weights = selection.values if known else selection_weights(self.graph, selection)
        return self.view.weights if np.array_equal(weights, self.view.weights) else weights

    def _with_eigenvectors(self) -> "Scene":
        """The basis grown to hold every eigenvector that is on show."""
        names = [*(self.view.axes or ()), self.shade or ""]
        numbers = [int(name[1:]) for name in names if name.startswith("u")]
        basis = self.basis.covering(max((n for n in numbers if n <= len(self.graph)), default=1))
        return replace(self, bases={**self.bases, basis.operator: basis})

    def _with_tour(self, entries: Any) -> "Scene":
        form = (
            'The tour is a list of dicts such as {"name": "Africa", "selection": labels}, each '
            "with a caption, a bandwidth, an operator and a criterion if you wish."
        )
        if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
            raise InputError(form)
        scene, stops = self, {}
        for entry in entries:
            if isinstance(entry, Stop):
                stop = entry
            elif isinstance(entry, Mapping) and (
                {"name", "selection"} <= entry.keys() <= {"name", "caption", *FOCUS}
            ):
                focus = {"bandwidth": None} | {key: entry[key] for key in FOCUS if key in entry}
                there = scene._focused(**focus)
                scene = replace(scene, bases=there.bases)
                stop = there.stop(entry["name"], entry.get("caption", ""))
            else:
                raise InputError(f"{form} One was {quote(entry)}.")
            if stop.name in stops:
                raise InputError(f"Two selections are named {stop.name!r}. Rename one.")
            stops[stop.name] = stop
        return replace(scene, view=replace(scene.view, tour=tuple(stops.values())))

    def __repr__(self) -> str:
        view = self.view
        selected = f"{np.count_nonzero(view.weights):,} of {len(view.weights):,} nodes"
        return f"<Scene: {selected}, {view.operator}, W = {view.bandwidth}>"
