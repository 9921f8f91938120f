"""The same Slepian problem on another graph with the same nodes."""

from typing import NamedTuple, Self

import pandas as pd

from slepwidget.eigensolver.eigenpairs import Request
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral.criteria import Criterion
from slepwidget.spectral.exact import Eigenbasis
from slepwidget.spectral.focused import focused_basis
from slepwidget.spectral.operators import Operator, require_edges
from slepwidget.spectral.slepians import Slepians
from slepwidget.spectral.solve import solve

# A repeat gives up if its bandwidth falls in a tie that goes on for more vectors than this.
_LONGEST_TIE = 100


class Recipe(NamedTuple):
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
        """Without the caches, where hundreds of resamples would push out the user's own bases."""
        require_edges(graph)
        if not self.exact:
            weights = selection_weights(graph, self.weights)
            focused = focused_basis(graph, self.operator, weights, self.bandwidth)
            return focused.slepians(self.weights, self.bandwidth, self.criterion)
        request = Request(self.bandwidth, self.bandwidth + _LONGEST_TIE)
        spectrum = solve(graph, self.operator, request)
        if spectrum.size < self.bandwidth:
            raise InputError(f"W = {self.bandwidth} falls among very many equal eigenvalues.")
        basis = Eigenbasis(graph, self.operator, spectrum)
        return basis.slepians(self.weights, self.bandwidth, self.criterion)
