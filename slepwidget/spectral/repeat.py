"""The same Slepian problem on another graph with the same nodes."""

from typing import NamedTuple, Self

import pandas as pd

from slepwidget.eigensolver.eigenpairs import Request
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.criteria import Criterion
from slepwidget.spectral.exact import Eigenbasis
from slepwidget.spectral.focused import focused_basis
from slepwidget.spectral.operators import Operator
from slepwidget.spectral.slepians import Slepians, solve_weighted
from slepwidget.spectral.solve import solve_spectrum

# `solve` fails if rounding the bandwidth up to a tie's end would add more vectors than this.
_LONGEST_TIE = 100


class SlepianProblem(NamedTuple):
    """What made a `Slepians`, without its graph and its vectors."""

    weights: pd.Series
    bandwidth: int
    operator: Operator
    criterion: Criterion
    exact: bool

    @classmethod
    def of(cls, slepians: Slepians) -> Self:
        basis = slepians.basis
        weights = pd.Series(slepians.weights, basis.graph.labels)
        return cls(weights, slepians.bandwidth, basis.operator, slepians.criterion, slepians.exact)

    def solve(self, graph: Graph) -> Slepians:
        """It skips the caches, from which hundreds of resampled graphs would evict other bases."""
        weights = selection_weights(graph, self.weights)
        basis: Basis
        if self.exact:
            request = Request(self.bandwidth, self.bandwidth + _LONGEST_TIE)
            basis = Eigenbasis(graph, self.operator, solve_spectrum(graph, self.operator, request))
            if basis.size < self.bandwidth:
                raise InputError(f"W = {self.bandwidth} falls among very many equal eigenvalues.")
        else:
            basis = focused_basis(graph, self.operator, weights, self.bandwidth)
        return solve_weighted(basis, weights, self.bandwidth, self.criterion)
