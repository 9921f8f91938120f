"""Graphs, their node tables, and selections of their nodes."""

from slepwidget.graph.assembly import NodeData
from slepwidget.graph.core import Graph, GraphLike, as_graph, graph_from_edges
from slepwidget.graph.origin import Origin
from slepwidget.graph.selection import Selection

__all__ = ["Graph", "GraphLike", "NodeData", "Origin", "Selection", "as_graph", "graph_from_edges"]
