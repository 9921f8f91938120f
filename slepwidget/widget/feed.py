"""Sends the browser each large part of a scene once, and again when it changes.

The parts go as messages, not as traits, so that they never swell a saved notebook.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from slepwidget.scene import Scene, parts
from slepwidget.scene.positions import position_choices
from slepwidget.scene.wire import pack_message

Send = Callable[[dict[str, Any], list[memoryview] | None], None]

# Tooltips and the search use the columns that fit in this. Any other is sent when it is shown.
_UNUSED_CELLS = 3_000_000


class Feed:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._sent: dict[str, object] = {}

    def begin(self, scene: Scene) -> None:
        """Send everything, to a browser that has nothing."""
        self._sent = {}
        self._send({"type": "begin"}, None)
        self.update(scene)

    def update(self, scene: Scene) -> None:
        """Send what the browser lacks for this scene."""
        for key, source, build in _wanted(scene):
            if self._sent.get(key) is not source:
                message, buffers = pack_message(build())
                self._send({"type": "part", **message}, buffers)
                self._sent[key] = source


def _wanted(scene: Scene) -> Iterator[tuple[str, object, Callable[[], parts.Part]]]:
    """Each part, with the object that it is made from. What the first paint needs comes first."""
    graph, table, basis = scene.graph, scene.table, scene.basis
    names = list(table.frame.columns)

    def column(name: str) -> tuple[str, object, Callable[[], parts.Part]]:
        return (
            f"column {name}",
            table.added.get(name, graph),
            partial(parts.column_part, table, name),
        )

    yield "frame", graph, lambda: parts.frame_part(scene.frame)
    yield from map(column, scene.used_columns)
    yield "positions", scene.positions, partial(parts.positions_part, scene.positions)
    yield "graph", graph, lambda: parts.graph_part(graph, graph.summary().splitlines())
    yield "edges", graph, partial(parts.edges_part, graph)
    yield "catalog", table, lambda: parts.catalog_part(table, names, position_choices(table.frame))
    yield from map(column, [*names[: _UNUSED_CELLS // len(graph)], *table.added])
    yield (
        f"basis {basis.operator}",
        basis,
        lambda: parts.basis_part(basis, parts.held_columns(basis)),
    )
