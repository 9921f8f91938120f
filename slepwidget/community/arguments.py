"""The check that a method's graph has edges."""

from slepwidget.errors import InputError
from slepwidget.graph import Graph, GraphLike, as_graph


def require_edges(data: GraphLike, task: str) -> Graph:
    """`data` as a Graph, which must have an edge. `task` names the method in the error."""
    graph = as_graph(data)
    if graph.n_edges == 0:
        raise InputError(f"{task} needs edges, and this graph has none.")
    return graph
