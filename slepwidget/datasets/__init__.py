"""Example networks: airports, a workplace's contacts, a Swiss roll, and depression symptoms."""

from slepwidget.datasets.openflights import airports
from slepwidget.datasets.roll import swiss_roll
from slepwidget.datasets.sociopatterns import workplace
from slepwidget.datasets.symptoms import depression

__all__ = ["airports", "depression", "swiss_roll", "workplace"]
