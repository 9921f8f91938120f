"""The mathematics: a graph's eigenbasis, and the Slepian vectors of a selection within it.

docs/mathematics.md has the formulas. U is a basis's vectors, and a "band" is its first W columns.
S holds a selection's weights on its diagonal, C = UᵀSU, and the concentrations μ are the
eigenvalues of C. "The paper" is the one that `Slepians` cites.
"""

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
