"""The classroom lab: the community methods side by side, in bqplot and ipywidgets."""

from slepwidget.classroom.laboratory import Lab, lab

__all__ = ["Lab", "lab"]
