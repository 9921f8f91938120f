"""The classroom lab: the community methods side by side, and the lens on their groups."""

from slepwidget.classroom.laboratory import Lab, lab

__all__ = ["Lab", "lab"]
