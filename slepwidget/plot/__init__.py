"""Figures for print, with matplotlib. Each function takes a result and `ax=`."""

from slepwidget.plot.communities import dendrogram, matrix, memberships, scree

__all__ = ["dendrogram", "matrix", "memberships", "scree"]
