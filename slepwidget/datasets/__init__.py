"""Example networks: the world's airports, a Swiss roll, and a course's depression data."""

from slepwidget.datasets.openflights import airports
from slepwidget.datasets.roll import swiss_roll
from slepwidget.datasets.symptoms import depression

__all__ = ["airports", "depression", "swiss_roll"]
