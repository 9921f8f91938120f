"""Figures for print, with matplotlib. Those of one panel take `ax=`."""

from slepwidget.plot.communities import dendrogram, matrix, memberships, scree
from slepwidget.plot.figures import (
    concentration_map,
    concentrations,
    network,
    overview,
    slepian_view,
)
from slepwidget.plot.panels import anatomy, gallery
from slepwidget.plot.uncertainty import stability

__all__ = [
    "anatomy",
    "concentration_map",
    "concentrations",
    "dendrogram",
    "gallery",
    "matrix",
    "memberships",
    "network",
    "overview",
    "scree",
    "slepian_view",
    "stability",
]
