"""Graphs from points, shared traits, questionnaire responses and other graphs."""

from slepwidget.build.item_graphs import correlation, glasso
from slepwidget.build.layered import layers
from slepwidget.build.point_graphs import gaussian, neighbors
from slepwidget.build.resampling import Resamples, bootstrap
from slepwidget.build.shared_traits import shared

__all__ = [
    "Resamples",
    "bootstrap",
    "correlation",
    "gaussian",
    "glasso",
    "layers",
    "neighbors",
    "shared",
]
