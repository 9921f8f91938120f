"""A graph, its bases and a view of them. Changing a scene checks everything and makes a new one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from slepwidget.analysis import Chance, chance
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.scene.chance import shows_chance
from slepwidget.scene.frame import AUTOMATIC, Frame, compute_frame, is_vector_name
from slepwidget.scene.lens import LENS_SETTINGS, CheckedWeights, Lens, NamedSelection
from slepwidget.scene.node_table import NodeTable
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.shared import DEFAULTS, KEPT_SETTINGS
from slepwidget.scene.view import SETTINGS, View
from slepwidget.spectral import Eigenbasis, Operator, Slepians, eigenbasis
from slepwidget.spectral.bandwidth import checked_bandwidth, pick_bandwidth
from slepwidget.spectral.criteria import check_criterion
from slepwidget.spectral.operators import check_operator
from slepwidget.spectral.slepians import solve_weighted
from slepwidget.wording import quote

# The bandwidth of a lens that has not been given one, until its basis is solved.
UNPICKED = 0

_TOUR_OPTIONS = ("caption", *LENS_SETTINGS[1:], *KEPT_SETTINGS)
_TOUR_FORM = (
    'The tour is a list of dicts such as {"name": "Africa", "selection": labels}, each '
    f"with any of {', '.join(_TOUR_OPTIONS)}."
)


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """What one explorer shows. `open_scene` makes one.

    `bases` holds a basis for each operator that it has used.

    >>> import slepwidget as sw
    >>> from slepwidget.scene import open_scene
    >>> scene = open_scene(sw.datasets.depression(), {"selection": range(1, 9)})
    >>> scene.changed(bandwidth=4)
    <Scene: 8 of 32 nodes, modularity, W = 4>
    """

    table: NodeTable
    bases: Mapping[Operator, Eigenbasis]
    positions: Positions
    view: View

    @property
    def graph(self) -> Graph:
        return self.table.graph

    @property
    def lens(self) -> Lens:
        return self.view.lens

    @property
    def basis(self) -> Eigenbasis:
        return self.bases[self.lens.operator]

    @cached_property
    def slepians(self) -> Slepians:
        lens = self.lens
        return solve_weighted(self.basis, lens.weights, lens.bandwidth, lens.criterion)

    @cached_property
    def frame(self) -> Frame:
        """The vectors that are drawn, before the view's turn."""
        color_vector = AUTOMATIC if self.view.color is None else self.color_vector
        return compute_frame(self.slepians, self.view.axes, color_vector)

    @cached_property
    def chance(self) -> Chance | None:
        """The random selections that the view compares this one with, if it does."""
        return chance(self.slepians) if shows_chance(self.view.chance, self.slepians) else None

    @property
    def color_vector(self) -> str | None:
        """The vector that the colour names, unless a column has that name."""
        color = self.view.color
        return color if is_vector_name(color) and color not in self.table.frame else None

    @property
    def eigenvectors_shown(self) -> list[int]:
        """The number k of each eigenvector "uk" that is an axis or the colour."""
        names = [*(self.view.axes or ()), self.color_vector or ""]
        return [int(name[1:]) for name in names if name.startswith("u")]

    def stops(self) -> list["Scene"]:
        """The scene at each named selection, in the tour's order."""
        return [self.changed(**named.settings()) for named in self.view.tour]

    @property
    def used_columns(self) -> list[str]:
        """The columns that give the colours, sizes, labels and positions."""
        names = [self.view.color, self.view.size, self.view.label, *self.positions.columns]
        return [name for name in dict.fromkeys(names) if name and name in self.table.frame]

    def require_vectors(self, *, axes: bool = True) -> None:
        """Refuse a colour or an axis that names no vector. An explorer shows zeros instead."""
        for name in filter(None, [self.color_vector, *((self.view.axes or ()) if axes else ())]):
            number, bandwidth = int(name[1:]), self.lens.bandwidth
            if number > len(self.graph):
                raise InputError(
                    f"There is no vector {name} on {len(self.graph):,} nodes. Choose another."
                )
            if name[0] == "s" and number > bandwidth:
                raise InputError(
                    f"There is no vector {name} at W = {bandwidth}: the last is s{bandwidth}.",
                    Advice("or more, or choose another vector", bandwidth=number),
                )

    def changed(self, /, **settings: object) -> "Scene":
        """The scene with other settings. Cheap checks come before any solving."""
        return self.checked(settings).solved()

    def checked(self, settings: Mapping[str, object]) -> "Scene":
        """The first half of `changed`. It has no vectors until it is `solved`."""
        table, values = self.table, {}
        for name, value in settings.items():
            if name in SETTINGS:
                table, values[name] = SETTINGS[name].check(table, name, value)
            elif name not in (*LENS_SETTINGS, "tour"):
                known = ", ".join([*LENS_SETTINGS, *SETTINGS, "tour"])
                raise InputError(f"The explorer has no setting {name!r}. It has {known}.")
        scene = self._with_lens(settings).with_table(table, **values)
        if "slepian_zoom" not in settings and scene._is_other_picture_than(self):
            # A zoom into one picture would show an empty part of another.
            scene = scene.with_table(table, slepian_zoom=DEFAULTS["slepian_zoom"])
        return scene._with_tour(settings["tour"]) if "tour" in settings else scene

    def solved(self) -> "Scene":
        """The scene with a basis that holds all that it shows, and a bandwidth that cuts no tie."""
        lens = self.lens
        basis = self.bases.get(lens.operator) or eigenbasis(self.graph, lens.operator)
        bandwidth = lens.bandwidth or pick_bandwidth(basis, lens.weights)
        shown = [k for k in self.eigenvectors_shown if k <= len(self.graph)]
        basis = basis.covering(bandwidth).covering(max(shown, default=1))
        view = replace(self.view, lens=replace(lens, bandwidth=basis.round_up(bandwidth)))
        return replace(self, bases={**self.bases, lens.operator: basis}, view=view)

    def with_longer_basis(self) -> "Scene":
        """The same view, with room for the knob to go further."""
        longer = self.basis.covering(min(self.basis.size + 1, len(self.graph)))
        return replace(self, bases={**self.bases, self.lens.operator: longer})

    def with_table(self, table: NodeTable, **values: Any) -> "Scene":
        """The scene with other columns, and with the checked `values` of some settings."""
        view, positions = replace(self.view, **values), self.positions
        moved = (table.added.get(n) is not self.table.added.get(n) for n in positions.columns)
        if "position" in values or any(moved):
            positions = find_positions(self.graph, table.frame, view.position)
        if table is not self.table:
            # A new column may have replaced the one that gives the sizes.
            table.with_style("size", view.size)
        return replace(self, table=table, positions=positions, view=view)

    def _is_other_picture_than(self, other: "Scene") -> bool:
        ours, theirs = ((s.lens.operator, s.lens.criterion, s.view.axes) for s in (self, other))
        return ours != theirs or self.lens.weights is not other.lens.weights

    def _with_lens(self, settings: Mapping[str, Any]) -> "Scene":
        old, repick = self.lens, self.view.repick
        operator = check_operator(settings.get("operator", old.operator))
        criterion = settings.get("criterion", old.criterion)
        check_criterion(criterion, operator)
        weights = self._weights(settings["selection"]) if "selection" in settings else old.weights
        if "bandwidth" in settings:
            wanted = settings["bandwidth"]
            repick = wanted is None
            bandwidth = UNPICKED if repick else checked_bandwidth(wanted, len(weights))
        elif repick and (weights is not old.weights or operator != old.operator):
            bandwidth = UNPICKED
        else:
            bandwidth = old.bandwidth
        lens = Lens(weights, bandwidth, operator, criterion)
        view = replace(self.view, lens=lens, repick=repick and not weights.any())
        return replace(self, view=view)

    def _weights(self, selection: Any) -> np.ndarray:
        """An equal selection stays the same array, so that a change can be told by identity."""
        checked = isinstance(selection, CheckedWeights)
        weights = selection.values if checked else selection_weights(self.graph, selection)
        return self.lens.weights if np.array_equal(weights, self.lens.weights) else weights

    def _with_tour(self, entries: object) -> "Scene":
        if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
            raise InputError(_TOUR_FORM)
        scene, tour, colors = self, {}, frozenset[str]()
        for entry in entries:
            scene, named = scene._named(entry)
            if named.name in tour:
                raise InputError(f"Two selections are named {named.name!r}. Rename one.")
            tour[named.name] = named
            if isinstance(color := named.view.get("color"), str):
                colors |= {color}
                scene = replace(scene, table=scene.table.reserving(scene.table.reserved | colors))
        view = replace(scene.view, tour=tuple(tour.values()))
        return replace(scene, table=scene.table.reserving(colors), view=view)

    def _named(self, entry: object) -> tuple["Scene", NamedSelection]:
        """An entry of the tour, checked, and the scene with the bases and columns that it needs."""
        scene = self
        if isinstance(entry, Mapping) and (
            {"name", "selection"} == entry.keys() - set(_TOUR_OPTIONS)
        ):
            kept = {name: entry[name] for name in KEPT_SETTINGS if name in entry}
            lens = {name: entry[name] for name in LENS_SETTINGS if name in entry}
            there = self.changed(**{"bandwidth": None, **lens, **kept})
            scene = replace(self, bases=there.bases)
            entry = NamedSelection(entry["name"], entry.get("caption", ""), there.lens, kept)
        if not isinstance(entry, NamedSelection):
            raise InputError(f"{_TOUR_FORM} One was {quote(entry)}.")
        table, view = scene.table, {}
        for name, value in entry.view.items():
            table, view[name] = SETTINGS[name].check(table, name, value)
        return replace(scene, table=table), replace(entry, view=view)

    def __repr__(self) -> str:
        lens = self.lens
        selected = f"{np.count_nonzero(lens.weights):,} of {len(lens.weights):,} nodes"
        return f"<Scene: {selected}, {lens.operator}, W = {lens.bandwidth}>"
