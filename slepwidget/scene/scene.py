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
from slepwidget.scene.depth import Focus, basis_for, is_huge, needs_new_bandwidth, worth_keeping
from slepwidget.scene.frame import AUTOMATIC, Frame, compute_frame, is_vector_name
from slepwidget.scene.lens import LENS_SETTINGS, UNPICKED, CheckedWeights, Lens, NamedSelection
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.shared import DEFAULTS, KEPT_SETTINGS
from slepwidget.scene.view import SETTINGS, View, optional_flag
from slepwidget.scene.view_table import ViewTable
from slepwidget.spectral import Eigenbasis, Operator, Slepians, eigenbasis
from slepwidget.spectral.bandwidth import WITHOUT_SELECTION, checked_bandwidth
from slepwidget.spectral.criteria import check_criterion
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.operators import check_operator
from slepwidget.spectral.slepians import solve_weighted
from slepwidget.wording import quote

_TOUR_OPTIONS = ("caption", *LENS_SETTINGS[1:], *KEPT_SETTINGS)
_TOUR_FORM = (
    'The tour is a list of dicts such as {"name": "Africa", "selection": labels}, each '
    f"with any of {', '.join(_TOUR_OPTIONS)}."
)


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """What one explorer shows. `open_scene` makes one.

    `bases` holds the global basis of each operator that needed one, and `focused` the focused
    bases of its named and recent selections, newest first.

    >>> import slepwidget as sw
    >>> from slepwidget.scene import open_scene
    >>> scene = open_scene(sw.datasets.depression(), {"selection": range(1, 9)})
    >>> scene.changed(bandwidth=4)
    <Scene: 8 of 32 nodes, modularity, W = 4>
    """

    table: ViewTable
    bases: Mapping[Operator, Eigenbasis]
    positions: Positions
    view: View
    focused: tuple[Focus, ...] = ()

    @property
    def graph(self) -> Graph:
        return self.table.graph

    @property
    def lens(self) -> Lens:
        return self.view.lens

    @property
    def focus(self) -> Focus | None:
        """The selection's focused basis, even while the bandwidth is low enough to be exact."""
        return next((focus for focus in self.focused if focus.serves(self.lens)), None)

    @property
    def is_solved(self) -> bool:
        """Whether the scene holds the basis of its lens."""
        if self.lens.exact is False:
            return self.focus is not None
        return self.lens.operator in self.bases

    @property
    def basis(self) -> Eigenbasis | FocusedBasis:
        if not self.is_solved:
            return self.solved().basis
        focus = self.focus if self.lens.exact is False else None
        return focus.basis if focus else self.bases[self.lens.operator]

    @cached_property
    def slepians(self) -> Slepians:
        lens = self.lens
        return solve_weighted(self.basis, lens.weights, lens.bandwidth, lens.criterion)

    @cached_property
    def frame(self) -> Frame:
        """The vectors that are drawn, before the view turns or mirrors them."""
        color_vector = AUTOMATIC if self.view.color is None else self.color_vector
        return compute_frame(self.slepians, self.view.axes, color_vector)

    @cached_property
    def chance(self) -> Chance | None:
        """The chance band, or None if the view does not draw it."""
        return chance(self.slepians) if shows_chance(self.view.chance, self.slepians) else None

    @property
    def color_vector(self) -> str | None:
        """The colour setting if it names a vector, such as "s1". A column of that name wins."""
        color = self.view.color
        return color if is_vector_name(color) and color not in self.table.data else None

    @property
    def eigenvectors_shown(self) -> list[int]:
        """The number k of each eigenvector "uk" that is an axis or the colour."""
        names = [*(self.view.axes or ()), self.color_vector or ""]
        return [int(name[1:]) for name in names if name.startswith("u")]

    @property
    def is_styled_by_vectors(self) -> bool:
        """Whether the colour or size setting needs the Slepian vectors."""
        color, size = (
            None if name in self.table.data else name for name in (self.view.color, self.view.size)
        )
        return self.color_vector is not None or color == "angle" or size == "radius"

    def stops(self) -> list["Scene"]:
        """The scene at each named selection, in the tour's order."""
        return [self.checked(named.settings()).solved() for named in self.view.tour]

    @property
    def used_columns(self) -> list[str]:
        """The columns that give the colours, sizes, labels and positions."""
        names = [self.view.color, self.view.size, self.view.label, *self.positions.columns]
        return [name for name in dict.fromkeys(names) if name and name in self.table.data]

    def require_vectors(self, *, axes: bool = True) -> None:
        """Refuse a colour or an axis that names no vector. An explorer shows zeros instead."""
        for name in filter(None, [self.color_vector, *((self.view.axes or ()) if axes else ())]):
            number, bandwidth = int(name[1:]), self.lens.bandwidth
            if number > len(self.graph):
                raise InputError(
                    f"There is no vector {name} on {len(self.graph):,} nodes. Choose another."
                )
            if self.lens.exact is False and (name[0] == "u" or number > self.slepians.size):
                raise InputError(
                    f"There is no vector {name} at {self.lens.bandwidth_text}: a focused lens has "
                    f"no eigenvectors, and this one's last vector is s{self.slepians.size}.",
                    Advice("to solve for all the eigenvectors, which may take long", exact=True),
                )
            if name[0] == "s" and number > bandwidth:
                raise InputError(
                    f"There is no vector {name} at W = {bandwidth}: the last is s{bandwidth}.",
                    Advice("or more, or choose another vector", bandwidth=number),
                )

    def changed(self, /, **settings: object) -> "Scene":
        """The scene with other settings. Cheap checks come before any solving."""
        return self.checked(settings).solved_if_needed()

    def checked(self, settings: Mapping[str, object]) -> "Scene":
        """As `changed`, but with nothing solved. It has no vectors until it is `solved`."""
        known = (*LENS_SETTINGS, *SETTINGS, "tour")
        if unknown := [name for name in settings if name not in known]:
            raise InputError(
                f"The explorer has no setting {unknown[0]!r}. It has {', '.join(known)}."
            )
        table, values = _checked_values(self.table, settings)
        scene = self.with_table(table, **values)._with_lens(settings)
        if "slepian_zoom" not in settings and scene._draws_other_vectors_than(self):
            # A zoom into one picture would show an empty part of another.
            scene = scene._with_view(slepian_zoom=DEFAULTS["slepian_zoom"])
        return scene._with_tour(settings["tour"]) if "tour" in settings else scene

    def solved(self) -> "Scene":
        """The scene with a basis that holds all that it shows, and a bandwidth that ends a tie."""
        graph, lens, focus = self.graph, self.lens, self.focus
        global_basis = self.bases.get(lens.operator)
        if not (global_basis or focus or is_huge(graph)):
            global_basis = eigenbasis(graph, lens.operator)
        eigenvectors = [k for k in self.eigenvectors_shown if k <= len(graph)]
        if eigenvectors and lens.exact is None and lens.bandwidth == UNPICKED:
            # A focused basis has no eigenvectors to show.
            lens = replace(lens, exact=True)
        basis, bandwidth = basis_for(graph, lens, global_basis, focus.basis if focus else None)
        if isinstance(basis, FocusedBasis):
            scene = self._with_focused(basis)
        else:
            basis = global_basis = basis.covering(max(eigenvectors, default=1))
            scene = self
        lens = replace(lens, bandwidth=basis.round_up(bandwidth), exact=basis.exact)
        bases = {**self.bases, lens.operator: global_basis} if global_basis else self.bases
        return replace(scene, bases=bases)._with_view(lens=lens)

    def solved_if_needed(self) -> "Scene":
        """`solved`, but a huge graph stays unsolved until a setting needs its vectors."""
        view, lens = self.view, self.lens
        needs_vectors = not view.repick or view.axes or self.is_styled_by_vectors
        if needs_vectors or lens.operator in self.bases or not is_huge(self.graph):
            return self.solved()
        return self._with_view(lens=replace(lens, bandwidth=WITHOUT_SELECTION, exact=True))

    def with_longer_basis(self) -> "Scene":
        """The same view with more vectors in its basis, so that the bandwidth can go higher."""
        if not self.is_solved:
            return self.solved()
        operator, nodes = self.lens.operator, len(self.graph)
        if focus := self.focus:
            further = min(int(focus.basis.bandwidths[-1]) * 3 // 2 + 1, nodes)
            return self._with_focused(focus.basis.covering(further)).solved()
        longer = self.bases[operator].covering(min(self.bases[operator].size + 1, nodes))
        return replace(self, bases={**self.bases, operator: longer})

    def with_table(self, table: ViewTable, **values: Any) -> "Scene":
        """The scene with other columns, and with the checked `values` of some settings."""
        # A setting goes back to automatic when its column goes, as a fuzzy membership can.
        if gone := self.table.added.keys() - table.data.columns:
            in_use = {role: [getattr(self.view, role)] for role in ("color", "size", "label")}
            in_use["position"] = list(self.positions.columns)
            values = {role: None for role in in_use if gone & set(in_use[role])} | values
        view, positions = replace(self.view, **values), self.positions
        moved = (table.added.get(n) is not self.table.added.get(n) for n in positions.columns)
        if "position" in values or any(moved):
            positions = find_positions(self.graph, table.data, view.position)
        if table is not self.table:
            # Raises if a new column without numbers has replaced the one that gives the sizes.
            table.with_style("size", view.size)
        return replace(self, table=table, positions=positions, view=view)

    def _with_view(self, **values: Any) -> "Scene":
        return replace(self, view=replace(self.view, **values))

    def _with_focused(self, basis: FocusedBasis) -> "Scene":
        """The scene with this as the focused basis of its selection."""
        others = (focus for focus in self.focused if not focus.serves(self.lens))
        lenses = [self.lens, *(named.lens for named in self.view.tour)]
        focused = worth_keeping([Focus(self.lens.weights, basis), *others], lenses)
        return replace(self, focused=focused)

    def _needs_new_bandwidth(self, weights: np.ndarray, operator: Operator) -> bool:
        """Whether a new selection or operator gets a bandwidth picked for it."""
        if self.view.repick or self.lens.exact is False:
            return True
        if weights is self.lens.weights or self.eigenvectors_shown:
            return False
        return needs_new_bandwidth(self.lens, weights, self.bases.get(operator))

    def _draws_other_vectors_than(self, other: "Scene") -> bool:
        ours, theirs = ((s.lens.operator, s.lens.criterion, s.view.axes) for s in (self, other))
        return ours != theirs or self.lens.weights is not other.lens.weights

    def _with_lens(self, settings: Mapping[str, Any]) -> "Scene":
        old, repick = self.lens, self.view.repick
        operator = check_operator(settings.get("operator", old.operator))
        criterion = settings.get("criterion", old.criterion)
        check_criterion(criterion, operator)
        weights = self._weights(settings["selection"]) if "selection" in settings else old.weights
        is_new = weights is not old.weights or operator != old.operator

        if "bandwidth" in settings:
            wanted = settings["bandwidth"]
            repick = wanted is None
            bandwidth = UNPICKED if repick else checked_bandwidth(wanted, len(weights))
        elif is_new and self._needs_new_bandwidth(weights, operator):
            bandwidth, repick = UNPICKED, True
        else:
            bandwidth = old.bandwidth

        if "exact" in settings:
            exact = optional_flag(settings["exact"], "exact")
        elif bandwidth == UNPICKED:
            exact = None
        elif bandwidth == old.bandwidth and not is_new:
            exact = old.exact
        else:
            # Only an exact bandwidth is carried over to another selection or operator.
            exact = None if "bandwidth" in settings else True

        lens = Lens(weights, bandwidth, operator, criterion, exact)
        return self._with_view(lens=lens, repick=repick and not weights.any())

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
            scene, named = scene._with_entry(entry)
            if named.name in tour:
                raise InputError(f"Two selections are named {named.name!r}. Rename one.")
            tour[named.name] = named
            # Add it now, so that later entries keep its focused basis and its colour's column.
            scene = scene._with_view(tour=(*scene.view.tour, named))
            if isinstance(color := named.view.get("color"), str):
                colors |= {color}
                scene = replace(scene, table=scene.table.reserving(scene.table.reserved | colors))
        scene = replace(scene, table=scene.table.reserving(colors))
        return scene._with_view(tour=tuple(tour.values()))

    def _with_entry(self, entry: object) -> tuple["Scene", NamedSelection]:
        """The scene with the bases and columns that a tour's entry needs, and the checked entry."""
        scene = self
        if isinstance(entry, Mapping) and entry.keys() - _TOUR_OPTIONS == {"name", "selection"}:
            kept = {name: entry[name] for name in KEPT_SETTINGS if name in entry}
            lens = {name: entry[name] for name in LENS_SETTINGS if name in entry}
            at_entry = self.checked({"bandwidth": None, **lens, **kept}).solved()
            # Keep the focused basis that is on screen, which solving the entry may have dropped.
            shown = [self.focus] if self.focus and not self.focus.serves(at_entry.lens) else []
            others = (focus for focus in at_entry.focused if not (shown and focus is shown[0]))
            scene = replace(self, bases=at_entry.bases, focused=(*shown, *others))
            entry = NamedSelection(entry["name"], entry.get("caption", ""), at_entry.lens, kept)
        if not isinstance(entry, NamedSelection):
            raise InputError(f"{_TOUR_FORM} One was {quote(entry)}.")
        table, view = _checked_values(scene.table, entry.view)
        return replace(scene, table=table), replace(entry, view=view)

    def __repr__(self) -> str:
        lens = self.lens
        selected = f"{np.count_nonzero(lens.weights):,} of {len(lens.weights):,} nodes"
        return f"<Scene: {selected}, {lens.operator}, {lens.bandwidth_text}>"


def _checked_values(
    table: ViewTable, settings: Mapping[str, object]
) -> tuple[ViewTable, dict[str, object]]:
    """The table with any columns that the settings add, and the settings in their stored form."""
    values = {}
    for name, value in settings.items():
        if name in SETTINGS:
            table, values[name] = SETTINGS[name].check(table, name, value)
    return table, values
