"""Graphs from points, shared attributes and questionnaire responses."""

from slepwidget.build.overlap import shared
from slepwidget.build.points import gaussian, neighbors
from slepwidget.build.responses import correlation, glasso

__all__ = ["correlation", "gaussian", "glasso", "neighbors", "shared"]
