"""Analyses of Slepian vectors: a permutation test, rankings of nodes, and signals on the nodes."""

from slepwidget.analysis.baseline import Chance, chance
from slepwidget.analysis.rankings import core_and_fringe, reaching_in, select_similar
from slepwidget.analysis.signals import filter_inside, project, reconstruct

__all__ = [
    "Chance",
    "chance",
    "core_and_fringe",
    "filter_inside",
    "project",
    "reaching_in",
    "reconstruct",
    "select_similar",
]
