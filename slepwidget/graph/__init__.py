"""Graphs, their node tables, and selections of their nodes."""

from slepwidget.graph.core import Graph, GraphLike, as_graph
from slepwidget.graph.origin import Origin
from slepwidget.graph.parts import NodeData
from slepwidget.graph.selection import Selection

__all__ = ["Graph", "GraphLike", "NodeData", "Origin", "Selection", "as_graph"]
