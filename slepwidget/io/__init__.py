"""Graphs and node tables from files."""

from slepwidget.io.node_file import read_nodes
from slepwidget.io.reading import read

__all__ = ["read", "read_nodes"]
