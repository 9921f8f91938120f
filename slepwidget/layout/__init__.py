"""Positions for a graph that has none, by a multilevel force-directed layout."""

from slepwidget.layout.components import force_layout

__all__ = ["force_layout"]
