"""Figures for print, with matplotlib. Each function takes a result and `ax=`."""

from slepwidget.plot.communities import dendrogram, matrix, memberships, scree
from slepwidget.plot.figures import (
    concentration_map,
    concentrations,
    network,
    overview,
    slepian_view,
)

__all__ = [
    "concentration_map",
    "concentrations",
    "dendrogram",
    "matrix",
    "memberships",
    "network",
    "overview",
    "scree",
    "slepian_view",
]
