"""The graph that a method is given."""

from typing import Any

from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.sources import is_library_graph


def require_graph(graph: Any, task: str) -> Graph:
    """`graph` as a Graph. A table is refused, because it could hold points or edges."""
    if isinstance(graph, Graph):
        return graph
    if is_library_graph(graph):
        return Graph(graph)
    raise InputError(
        f"{task} needs a graph, and was given {type(graph).__name__!r}. "
        "Make one with sw.Graph(data), or from points with sw.build."
    )


def require_edges(graph: Any, task: str) -> Graph:
    """`graph` as a Graph, which must have an edge."""
    checked = require_graph(graph, task)
    if checked.n_edges == 0:
        raise InputError(f"{task} needs edges, and this graph has none.")
    return checked
