"""A graph, its bases and a view of them. Changing a scene checks everything and makes a new one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from slepwidget.checks import true_or_false
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.scene.chance import shows_chance
from slepwidget.scene.frame import AUTOMATIC, Frame, compute_frame, is_vector_name, named_axes
from slepwidget.scene.layer_frame import layer_frame
from slepwidget.scene.lens import LENS_SETTINGS, CheckedWeights, Lens, NamedSelection
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.shared import DEFAULTS, KEPT_SETTINGS, LIMITS
from slepwidget.scene.view import SETTINGS, Choice, View, checked_values
from slepwidget.scene.view_table import ViewTable
from slepwidget.spectral import Eigenbasis, Operator, Slepians, eigenbasis, sizes
from slepwidget.spectral.bandwidth import WITHOUT_SELECTION, checked_bandwidth
from slepwidget.spectral.baseline import Chance, chance
from slepwidget.spectral.choose_basis import (
    Focus,
    LensAnswer,
    LensRequest,
    is_small_selection,
    solve_lens,
)
from slepwidget.spectral.criteria import check_criterion
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.operators import check_operator
from slepwidget.spectral.repeat import solve_in_layer
from slepwidget.wording import quote, quote_some

_TOUR_OPTIONS = ("caption", *LENS_SETTINGS[1:], *KEPT_SETTINGS)
_TOUR_FORM = (
    'The tour is a list of dicts such as {"name": "Africa", "selection": labels}, each '
    f"with any of {', '.join(_TOUR_OPTIONS)}."
)


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """What one explorer shows. `open_scene` makes one.

    `view.request` is the lens that was asked for, and `answer` is what it got. `bases` holds the
    global basis of each operator that needed one, and `focused` the focused bases of the selection
    and of the named ones. All these are of the sum of all layers. `layer_answers` holds what the
    lens got in each of the `sides` that has edges. `is_preview` marks the result of `preview`.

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
    answer: LensAnswer | None = None
    layer_answers: Mapping[Choice | None, LensAnswer] = field(default_factory=dict)
    is_preview: bool = False

    @property
    def graph(self) -> Graph:
        return self.table.graph

    @property
    def graph_on_show(self) -> Graph:
        return self._graph_of(self.view.layers)

    @property
    def sides(self) -> tuple[Choice | None, ...]:
        """The layers on show and any that they are held against, unless the sum is shown alone."""
        layers, against = self.view.layers, self.view.against
        return (layers, against) if against else (layers,) if layers else ()

    @property
    def lens(self) -> Lens:
        """The lens as it is solved. Until then, it has the W of the global view."""
        asked, answer = self.view.request, self.answer
        bandwidth = answer.bandwidth if answer else asked.bandwidth or WITHOUT_SELECTION
        exact = not answer or answer.basis.exact
        return Lens(asked.weights, bandwidth, asked.operator, asked.criterion, exact)

    @property
    def focus(self) -> Focus | None:
        """The selection's focused bases, even while the bandwidth is low enough to be exact."""
        asked = self.view.request
        return next((f for f in self.focused if f.serves(asked.weights, asked.operator)), None)

    @property
    def is_solved(self) -> bool:
        return self.answer is not None

    @property
    def is_huge(self) -> bool:
        """Whether the global basis takes so long that it is solved only when it is needed."""
        return len(self.graph) > LIMITS["huge_graph"]

    @property
    def is_worth_solving(self) -> bool:
        asked = self.view.request
        is_aimed = asked.weights.any() or asked.bandwidth
        needs_vectors = is_aimed or named_axes(self.view.axes) or self.is_styled_by_vectors
        return bool(needs_vectors or asked.operator in self.bases or not self.is_huge)

    @property
    def whole(self) -> LensAnswer:
        """What the lens gets on the sum of all layers."""
        return self.answer or self.solved().whole

    @property
    def basis(self) -> Eigenbasis | FocusedBasis:
        return self._on_show.basis

    @property
    def slepians(self) -> Slepians:
        return self._on_show.slepians

    @property
    def _on_show(self) -> LensAnswer:
        if not (layers := self.view.layers):
            return self.whole
        if not self.graph_on_show.n_edges:
            raise InputError(
                f"There are no edges in {quote_some(layers)}, and so no vectors. "
                "Choose another layer."
            )
        return self._answered().layer_answers[layers]

    @cached_property
    def frame(self) -> Frame:
        """The vectors that are drawn, before the view turns or mirrors them."""
        color_vector = AUTOMATIC if self.view.color is None else self.color_vector
        compares = self.view.against is not None
        scene = self._answered()
        whole = compute_frame(scene.whole.slepians, self.view.axes, color_vector, compares)
        if not self.sides:
            return whole
        answers = scene.layer_answers
        now, *before = (
            layer_frame(whole, answers[side].slepians if side in answers else None)
            for side in self.sides
        )
        return replace(now, whole=whole, before=next(iter(before), None))

    @cached_property
    def chance(self) -> Chance | None:
        """The chance band, or None if the view does not draw it."""
        is_drawn = self.graph_on_show.n_edges and shows_chance(self.view.chance, self.slepians)
        return chance(self.slepians) if is_drawn else None

    @property
    def color_vector(self) -> str | None:
        """The colour setting if it names a vector, such as "s1". A column of that name wins."""
        color = self.view.color
        return color if is_vector_name(color) and color not in self.table.data else None

    @property
    def eigenvectors_shown(self) -> list[int]:
        """The number k of each eigenvector "uk" that is an axis or the colour."""
        names = [*named_axes(self.view.axes), self.color_vector or ""]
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

    def with_stops_solved(self) -> "Scene":
        """The scene with the bases of its named selections."""
        stops = self.stops()
        bases = {name: basis for at in (*stops, self) for name, basis in at.bases.items()}
        focused = tuple(filter(None, (at.focus for at in (self, *stops))))
        return replace(self, bases=bases, focused=focused)

    def bases_shown(self) -> dict[Operator, Eigenbasis]:
        """`bases`, each grown to hold what this view and its named selections show."""
        bases = dict(self.bases)
        for scene in [self, *self.stops()]:
            if scene.is_solved and isinstance(basis := scene.whole.basis, Eigenbasis):
                own = bases.get(basis.operator, basis)
                bases[basis.operator] = max(own, basis, key=lambda each: each.size)
        return bases

    @property
    def used_columns(self) -> list[str]:
        """The columns that give the colours, sizes, labels and positions."""
        names = [self.view.color, self.view.size, self.view.label, *self.positions.columns]
        return [name for name in dict.fromkeys(names) if name and name in self.table.data]

    def require_vectors(self, *, axes: bool = True) -> None:
        """Refuse a colour or an axis that names no vector. An explorer shows zeros instead."""
        for name in filter(
            None, [self.color_vector, *(named_axes(self.view.axes) if axes else ())]
        ):
            number, bandwidth = int(name[1:]), self.lens.bandwidth
            if number > len(self.graph):
                raise InputError(
                    f"There is no vector {name} on {len(self.graph):,} nodes. Choose another."
                )
            if not self.lens.exact and (name[0] == "u" or number > self.whole.slepians.size):
                raise InputError(
                    f"There is no vector {name} at {self.lens.bandwidth_text}: a focused lens has "
                    f"no eigenvectors, and this one's last vector is s{self.whole.slepians.size}.",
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
        table, values = checked_values(self.table, settings)
        scene = self.with_table(table, **values)._with_lens(settings)
        if "slepian_zoom" not in settings and scene._draws_other_vectors_than(self):
            # A zoom into one picture would show an empty part of another.
            scene = scene._with_view(slepian_zoom=DEFAULTS["slepian_zoom"])
        return scene._with_tour(settings["tour"]) if "tour" in settings else scene

    def solved(self) -> "Scene":
        """The scene with the answer to its lens, and with every eigenvector that it shows."""
        graph, request = self.graph, self.view.request
        shown = max((k for k in self.eigenvectors_shown if k <= len(graph)), default=0)
        if shown and request.bandwidth is None:
            # A focused basis has no eigenvectors to show.
            request = replace(request, exact=True)
        basis = self.bases.get(request.operator)
        if shown or not (basis or self.focus or self.is_huge):
            basis = (basis or eigenbasis(graph, request.operator)).covering(shown)
        answer = self.answer
        if not answer or answer.request.exact != request.exact or shown > answer.basis.size:
            answer = solve_lens(graph, request, basis, self.focus)
        # A small graph's wider bases cost nothing to cut again, so the scene keeps its own size.
        if isinstance(answer.basis, Eigenbasis) and not (basis and sizes.is_small(len(graph))):
            basis = answer.basis
        bases = {**self.bases, request.operator: basis} if basis else self.bases
        in_layers = {
            side: solve_in_layer(answer, layer, self.layer_answers.get(side), shown)
            for side in self.sides
            if (layer := self._graph_of(side)).n_edges
        }
        focused = self._focused_with(answer.focus)
        return replace(self, bases=bases, focused=focused, answer=answer, layer_answers=in_layers)

    def solved_if_needed(self) -> "Scene":
        """`solved`, but a huge graph stays unsolved until a setting needs its vectors."""
        return self.solved() if self.is_worth_solving else self

    def with_longer_basis(self, past: int | None = None) -> "Scene":
        """The same lens, with bases that reach `past` a bandwidth, or past the end of its own."""
        if not self.is_solved:
            return self.solved()
        bandwidth = min((past or int(self.whole.basis.bandwidths[-1])) + 1, len(self.graph))
        further = self.changed(bandwidth=bandwidth)
        bases = dict(further.bases)
        if isinstance(basis := further.whole.basis, Eigenbasis):
            bases[basis.operator] = basis
        return replace(self, bases=bases, focused=further.focused, answer=None).solved()

    def named(self, name: str, caption: str) -> NamedSelection:
        """The solved lens, and the way that it is shown, under a name."""
        kept = {setting: getattr(self.view, setting) for setting in KEPT_SETTINGS}
        return NamedSelection(name, caption, self.lens, kept)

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

    def _answered(self) -> "Scene":
        return self if self.is_solved else self.solved()

    def _graph_of(self, layers: Choice | None) -> Graph:
        return self.graph.layers.sum(layers) if layers else self.graph

    def _with_view(self, **values: Any) -> "Scene":
        return replace(self, view=replace(self.view, **values))

    def _focused_with(self, latest: Focus | None) -> tuple[Focus, ...]:
        """`latest`, and the others that the tour uses or that could not be solved again."""
        lenses = [named.lens for named in self.view.tour]
        others = [
            focus
            for focus in self.focused
            if not (latest and focus.serves(latest.weights, latest.operator))
            and (not focus.above or any(focus.serves(at.weights, at.operator) for at in lenses))
        ]
        return tuple(dict.fromkeys([latest, *others] if latest else others))

    def _draws_other_vectors_than(self, other: "Scene") -> bool:
        ours, theirs = ((s.lens.operator, s.lens.criterion, s.view.axes) for s in (self, other))
        return ours != theirs or self.lens.weights is not other.lens.weights

    def _with_lens(self, settings: Mapping[str, Any]) -> "Scene":
        old = self.view.request
        operator = check_operator(settings.get("operator", old.operator))
        criterion = check_criterion(settings.get("criterion", old.criterion), operator)
        weights = self._weights(settings["selection"]) if "selection" in settings else old.weights
        bandwidth, is_same_band = old.bandwidth, weights is old.weights and operator == old.operator
        if "bandwidth" in settings:
            wanted = settings["bandwidth"]
            bandwidth = None if wanted is None else checked_bandwidth(wanted, len(weights))
        elif weights is not old.weights:
            bandwidth = self._bandwidth_kept_for(weights, operator)
        elif settings.get("exact") and not self.lens.exact:
            bandwidth = self.lens.bandwidth
        is_same_band &= bandwidth == old.bandwidth
        # `exact` holds for the band that it was asked for. In another it could take hours.
        exact = settings.get("exact", old.exact and is_same_band)
        exact = exact is not None and true_or_false(exact, "exact")
        if is_same_band and (criterion, exact) == (old.criterion, old.exact):
            return self
        request = LensRequest(weights, bandwidth, operator, criterion, exact)
        return replace(self._with_view(request=request), answer=None)

    def _bandwidth_kept_for(self, weights: np.ndarray, operator: Operator) -> int | None:
        """A given W stays for a new selection, unless one of the two needs a far wider band.

        js/src/state/bases.ts has the same rule, so that the view can say so at once.
        """
        old, basis = self.view.request, self.bases.get(operator)
        if old.bandwidth is None or is_small_selection(weights, basis):
            return None
        is_wide = old.bandwidth > sizes.default_size(len(weights))
        return None if is_wide and is_small_selection(old.weights, basis) else old.bandwidth

    def _weights(self, selection: Any) -> np.ndarray:
        """An equal selection stays the same array, so that a change can be told by identity."""
        checked = isinstance(selection, CheckedWeights)
        weights = selection.values if checked else selection_weights(self.graph, selection)
        return old if np.array_equal(weights, old := self.view.request.weights) else weights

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
            at_entry = self.checked({"bandwidth": None, "exact": False, **lens, **kept}).solved()
            # The entry's scene may have dropped the focus on screen. `solved` drops the spare ones.
            scene = replace(self, bases=at_entry.bases, focused=(*at_entry.focused, *self.focused))
            entry = NamedSelection(entry["name"], entry.get("caption", ""), at_entry.lens, kept)
        if not isinstance(entry, NamedSelection):
            raise InputError(f"{_TOUR_FORM} One was {quote(entry)}.")
        table, view = checked_values(scene.table, entry.view)
        if not self.graph.layers:
            view = {name: view[name] for name in view if name not in ("layers", "against")}
        return replace(scene, table=table), replace(entry, view=view)

    def __repr__(self) -> str:
        lens = self.lens
        selected = f"{np.count_nonzero(lens.weights):,} of {len(lens.weights):,} nodes"
        layers = " against ".join(quote_some(side) if side else "all" for side in self.sides)
        facts = filter(None, [selected, lens.operator, lens.bandwidth_text, layers])
        return f"<Scene: {', '.join(facts)}>"
