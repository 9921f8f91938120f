"""Sends the browser each part of a scene once, and again when it changes or is asked for.

The parts go as messages and not as traits, so that a saved notebook does not hold them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count
from typing import NamedTuple, cast

from slepwidget.scene import Scene, parts
from slepwidget.scene.positions import position_choices
from slepwidget.scene.view import Choice
from slepwidget.scene.wire import Message, encode_settings, view_settings
from slepwidget.spectral import Eigenbasis, Operator
from slepwidget.spectral.repeat import solve_in_layer

# Above this many nodes, the edges and the basis are sent after the display, which they would delay.
QUICK_NODES = 1000
# The browser keeps this many choices of layers. If the graph has no more layers, and these have no
# more nodes between them, all are solved ahead, so that stepping through them needs no kernel.
_HELD_CHOICES, _AHEAD_NODES = 32, 8000


class LazyPart(NamedTuple):
    """A part's name, the value that it is made from, and the function that makes it."""

    key: str
    source: object
    build: Callable[[], parts.Part]


def unchanged(before: object, after: object) -> bool:
    """Compares plain values by ==, and others by identity: a scene reuses unchanged objects."""
    return before is after or (isinstance(before, tuple | str | int | float) and before == after)


def is_sent_in_stages(scene: Scene) -> bool:
    return len(scene.graph) > QUICK_NODES


class PartSender:
    """What the browser has been sent. Each part has a version, which rises when it changes."""

    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send = send
        self._sent: dict[str, tuple[object, int]] = {}
        self._versions = count(1)
        self._displayed = False
        self._longest: dict[Operator, Eigenbasis] = {}
        # The parts of each choice of layers that the browser holds. The latest in use comes last.
        self._layers: dict[Choice, dict[str, LazyPart]] = {}
        # How often a cell has set `turn`. The browser also changes the turn, and sends the count
        # that it knows. If that is out of date, its turn is ignored, so that the cell's stays.
        self.turns_set = 0

    def update(self, scene: Scene, wanted: Iterable[str] = ()) -> None:
        """Send the parts that have changed, and the `wanted` ones even if they have not."""
        wanted = set(wanted)
        # The browser drops a column that the catalog does not list, and needs it if it returns.
        listed = {_column(scene, name).key for name in scene.table.data.columns}
        for key in [key for key in self._sent if key.startswith("column ") and key not in listed]:
            del self._sent[key]
        self._hold_layers(scene)
        for group in self._groups(scene):
            self._send_changed(group, wanted)

    def send_graph(self, scene: Scene) -> None:
        """Send what the first picture needs, but for its frame."""
        self._send_changed(list(_for_first_picture(scene)), set())

    def _send_changed(self, group: list[LazyPart], wanted: set[str]) -> None:
        changed = {
            key: (source, next(self._versions))
            for key, source, _ in group
            if key not in self._sent or not unchanged(self._sent[key][0], source)
        }
        sent = self._sent | changed
        batch = [
            {"key": key, "version": sent[key][1], **build()}
            for key, _, build in group
            if key in changed or key in wanted
        ]
        if batch:
            self._send({"type": "update", "parts": batch, "turnsSet": self.turns_set})
        self._sent = sent

    def display(self, scene: Scene) -> None:
        """Send what was held back until the view is displayed."""
        self._displayed = True
        self.update(scene)

    def turn_was_set(self) -> None:
        """Have the next update carry the turn, even if Python's value is the same as before."""
        self.turns_set += 1
        self._sent.pop("turn", None)

    def versions(self, scene: Scene) -> dict[str, int]:
        """The version of every part that a browser should now have."""
        self.display(scene)
        return {key: self._sent[key][1] for key, _, _ in chain(*self._groups(scene))}

    def _groups(self, scene: Scene) -> Iterator[list[LazyPart]]:
        """Each group is one message, however many columns it holds."""
        graph, held = scene.graph, tuple(sorted(self._layers))
        of_layers = [part for each in self._layers.values() for part in each.values()]
        first = [part for part in of_layers if part.key == f"layer {scene.view.layers}"]
        if graph.layers:
            listed = partial(parts.layer_list_part, graph, graph.layers, held)
            first.append(LazyPart("layer list", held, listed))
        if scene.is_solved:
            # After the first frame, the browser solves its own.
            first.append(LazyPart("frame", graph, lambda: parts.frame_part(scene.frame)))
        yield [*_for_first_picture(scene), *first]
        if self._displayed or not is_sent_in_stages(scene):
            keys = {part.key for part in first}
            later = [part for part in of_layers if part.key not in keys]
            yield [*_the_rest(scene), *self._bases(scene), *later]

    def _hold_layers(self, scene: Scene) -> None:
        graph, names = scene.graph, list(scene.graph.layers)
        is_quick = len(names) <= _HELD_CHOICES and len(names) * len(graph) <= _AHEAD_NODES
        ahead = [(name,) for name in names] if is_quick and not is_sent_in_stages(scene) else []
        for choice in dict.fromkeys([*ahead, *filter(None, scene.sides)]):
            held = self._layers[choice] = self._layers.pop(choice, {})
            for part in _layer_parts(scene, choice, held):
                held[part.key] = part
        for choice in list(self._layers)[: -_HELD_CHOICES - len(ahead)]:
            for key in self._layers.pop(choice):
                self._sent.pop(key, None)

    def _bases(self, scene: Scene) -> Iterator[LazyPart]:
        """The selection's focused bases, and the longest global one that a lens has needed."""
        if focus := scene.focus:
            yield LazyPart("focus", focus, lambda: parts.focus_part(focus))
        operator = scene.lens.operator
        known = [self._longest.get(operator), scene.bases.get(operator)]
        known += [at.basis] if (at := scene.answer) and isinstance(at.basis, Eigenbasis) else []
        if basis := max(filter(None, known), key=lambda basis: basis.size, default=None):
            self._longest[operator], size = basis, parts.browser_size(basis)
            yield LazyPart(f"basis {operator}", basis, lambda: parts.basis_part(basis, size))


def _layer_parts(scene: Scene, choice: Choice, held: dict[str, LazyPart]) -> Iterator[LazyPart]:
    """The graph of some layers, and the bases that the lens gets there, unless `held` has them."""
    graph, operator = scene.graph, scene.lens.operator
    yield LazyPart(f"layer {choice}", graph, partial(parts.layer_part, graph, choice))
    if not (scene.answer and (layer := graph.layers.sum(choice)).n_edges):
        return
    key, answer = f"basis {operator} {choice}", scene.layer_answers.get(choice)
    size = cast("int", held[key].source) if key in held else 0
    if not answer and size < scene.lens.bandwidth:
        answer = solve_in_layer(scene.answer, layer)
    if answer and (focus := answer.focus):
        focused = partial(parts.focus_part, focus)
        yield LazyPart(f"focus {choice}", focus, lambda: parts.of_layers(focused(), choice))
    if answer and isinstance(basis := answer.basis, Eigenbasis) and basis.size > size:
        build = partial(parts.basis_part, basis, parts.browser_size(basis))
        yield LazyPart(key, basis.size, lambda: parts.of_layers(build(), choice))


def _setting_part(name: str, value: object) -> parts.Part:
    return {"kind": "settings", "body": encode_settings({name: value})}


def _column(scene: Scene, name: str) -> LazyPart:
    source = scene.table.added.get(name, scene.graph)
    return LazyPart(f"column {name}", source, partial(parts.column_part, scene.table, name))


def _for_first_picture(scene: Scene) -> Iterator[LazyPart]:
    graph, table = scene.graph, scene.table
    names = table.data.columns
    for name, value in view_settings(scene.view).items():
        yield LazyPart(name, value, partial(_setting_part, name, value))
    if basis := scene.bases.get(scene.lens.operator):
        yield LazyPart("bandwidths", basis, lambda: parts.bandwidths_part(basis, scene.is_preview))
    yield LazyPart(
        "catalog", table, lambda: parts.catalog_part(table, names, position_choices(table.data))
    )
    yield from (_column(scene, name) for name in scene.used_columns)
    yield LazyPart("positions", scene.positions, lambda: parts.positions_part(scene.positions))
    yield LazyPart("graph", graph, lambda: parts.graph_part(graph, graph.summary().splitlines()))


def _the_rest(scene: Scene) -> Iterator[LazyPart]:
    graph, table = scene.graph, scene.table
    yield LazyPart("edge list", graph, lambda: parts.edges_part(graph))
    names = dict.fromkeys([*parts.descriptive_columns(table), *table.added])
    used = scene.used_columns
    yield from (_column(scene, name) for name in names if name not in used)
