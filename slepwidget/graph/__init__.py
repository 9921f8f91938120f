"""Graphs, their node tables, and selections of their nodes."""

from slepwidget.graph.assembly import NodeData, Origin
from slepwidget.graph.core import Graph, GraphLike, as_graph, graph_from_edges
from slepwidget.graph.selection import Selection

__all__ = ["Graph", "GraphLike", "NodeData", "Origin", "Selection", "as_graph", "graph_from_edges"]
