"""Graphs, their node tables, and selections of their nodes."""

from slepwidget.graph.core import Graph
from slepwidget.graph.origin import Origin

__all__ = ["Graph", "Origin"]
