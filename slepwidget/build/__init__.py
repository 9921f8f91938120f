"""Graphs from points, shared attributes and questionnaire responses."""

from slepwidget.build.points import gaussian, neighbors

__all__ = ["gaussian", "neighbors"]
