"""Figures for print, with matplotlib. Those of one panel take `ax=`.

A figure of the explorer's pictures takes an Explorer, a Slepians, an Eigenbasis, a Graph or a
Partition, and any of the explorer's settings as keywords. They hold for that figure alone.
"""

from slepwidget.plot.concentration_figures import concentration_map, concentrations
from slepwidget.plot.difference_figure import difference
from slepwidget.plot.overview_figure import overview
from slepwidget.plot.panel_figures import anatomy, gallery
from slepwidget.plot.partition_figures import dendrogram, matrix, memberships, scree
from slepwidget.plot.stability_figures import stability
from slepwidget.plot.view_figures import network, slepian_view

__all__ = [
    "anatomy",
    "concentration_map",
    "concentrations",
    "dendrogram",
    "difference",
    "gallery",
    "matrix",
    "memberships",
    "network",
    "overview",
    "scree",
    "slepian_view",
    "stability",
]
