"""Analyses of a result: stability, a permutation test, rankings of nodes, and signals."""

from slepwidget.analysis.baseline import Chance, chance
from slepwidget.analysis.rankings import core_and_fringe, reaching_in, select_similar
from slepwidget.analysis.resampled import (
    EdgeStability,
    GroupStability,
    Stability,
    ViewStability,
    stability,
)
from slepwidget.analysis.signals import filter_inside, project, reconstruct

__all__ = [
    "Chance",
    "EdgeStability",
    "GroupStability",
    "Stability",
    "ViewStability",
    "chance",
    "core_and_fringe",
    "filter_inside",
    "project",
    "reaching_in",
    "reconstruct",
    "select_similar",
    "stability",
]
