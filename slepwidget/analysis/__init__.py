"""Analyses of a result: stability, permutation tests, movers, rankings of nodes, and signals."""

from slepwidget.analysis.layer_moves import Movers, movers
from slepwidget.analysis.rankings import core_and_fringe, reaching_in, select_similar
from slepwidget.analysis.resampled import (
    EdgeStability,
    GroupStability,
    Stability,
    ViewStability,
    stability,
)
from slepwidget.analysis.resampled.group_difference import Difference, difference
from slepwidget.analysis.signals import filter_inside, project, reconstruct
from slepwidget.spectral.baseline import Chance, chance

__all__ = [
    "Chance",
    "Difference",
    "EdgeStability",
    "GroupStability",
    "Movers",
    "Stability",
    "ViewStability",
    "chance",
    "core_and_fringe",
    "difference",
    "filter_inside",
    "movers",
    "project",
    "reaching_in",
    "reconstruct",
    "select_similar",
    "stability",
]
