"""Sends the browser each large part of a scene once, and again when it changes.

The parts go as messages, not as traits, so that they never swell a saved notebook.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from slepwidget.scene import Scene, parts
from slepwidget.scene.positions import position_choices
from slepwidget.scene.wire import pack_message

Send = Callable[[dict[str, Any], list[memoryview] | None], None]
# A part's name, the object that it is made from, and the way to make it.
Wanted = tuple[str, object, Callable[[], parts.Part]]

# Tooltips and the search use the columns that fit in this. Any other is sent when it is shown.
_UNUSED_CELLS = 3_000_000
# Messages arrive in order, so a larger graph's edges and basis would hold up its own display.
QUICK_NODES = 1000


class Feed:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._sent: dict[str, object] = {}
        self._on_show = False

    def begin(self, scene: Scene) -> None:
        """Start again, for a browser that has nothing."""
        self._sent = {}
        self._send({"type": "begin"}, None)
        self.update(scene)

    def show(self, scene: Scene) -> None:
        """The view is on its way to the screen: send what was held back."""
        self._on_show = True
        self.update(scene)

    def update(self, scene: Scene) -> None:
        """Send what the browser lacks for this scene."""
        whole = self._on_show or len(scene.graph) <= QUICK_NODES
        for key, source, build in chain(_first_paint(scene), _the_rest(scene) if whole else ()):
            if self._sent.get(key) is not source:
                message, buffers = pack_message(build())
                self._send({"type": "part", **message}, buffers)
                self._sent[key] = source


def _column(scene: Scene, name: str) -> Wanted:
    source = scene.table.added.get(name, scene.graph)
    return f"column {name}", source, partial(parts.column_part, scene.table, name)


def _first_paint(scene: Scene) -> Iterator[Wanted]:
    graph, table = scene.graph, scene.table
    names = list(table.frame.columns)
    yield "frame", graph, lambda: parts.frame_part(scene.frame)
    yield "reach", graph, lambda: parts.reach_part(scene.basis)
    yield "catalog", table, lambda: parts.catalog_part(table, names, position_choices(table.frame))
    yield from (_column(scene, name) for name in scene.used_columns)
    yield "positions", scene.positions, partial(parts.positions_part, scene.positions)
    yield "graph", graph, lambda: parts.graph_part(graph, graph.summary().splitlines())


def _the_rest(scene: Scene) -> Iterator[Wanted]:
    graph, table, basis = scene.graph, scene.table, scene.basis
    yield "edges", graph, partial(parts.edges_part, graph)
    for name in [*table.frame.columns[: _UNUSED_CELLS // len(graph)], *table.added]:
        yield _column(scene, name)
    held = parts.held_columns(basis)
    yield f"basis {basis.operator}", basis, partial(parts.basis_part, basis, held)
