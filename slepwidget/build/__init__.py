"""Graphs from points, shared traits and questionnaire responses."""

from slepwidget.build.correlations import correlation, glasso
from slepwidget.build.points import gaussian, neighbors
from slepwidget.build.shared_traits import shared

__all__ = ["correlation", "gaussian", "glasso", "neighbors", "shared"]
