"""The mathematics: a graph's eigenbasis, and the Slepian vectors of a selection within it."""

from slepwidget.spectral.criteria import Criterion
from slepwidget.spectral.exact import Eigenbasis, eigenbasis
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.operators import OPERATORS, Operator
from slepwidget.spectral.slepians import Slepians

__all__ = [
    "OPERATORS",
    "Criterion",
    "Eigenbasis",
    "FocusedBasis",
    "Operator",
    "Slepians",
    "eigenbasis",
]
