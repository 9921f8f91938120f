"""The same Slepian problem on another graph with the same nodes, or for another selection."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral import sizes
from slepwidget.spectral.choose_basis import LensRequest, solve_lens
from slepwidget.spectral.concentration import concentrations
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion
from slepwidget.spectral.exact import Eigenbasis, eigenbasis
from slepwidget.spectral.operators import OPERATORS, Operator
from slepwidget.spectral.slepians import Slepians

# An exact basis with up to this many entries takes a few minutes at the most, which is less than
# focusing on hundreds of random selections.
_AFFORDABLE_ENTRIES = 50_000_000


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
        """What `sw.slepians` gives there. No exact basis is cached, or it would evict others."""
        basis = None
        if self.exact:
            spectrum = sizes.of_size(graph, self.operator, self.bandwidth, cache=False)
            basis = Eigenbasis(graph, self.operator, spectrum)
        request = LensRequest(selection_weights(graph, self.weights), *self[1:])
        return solve_lens(graph, request, basis).slepians


def in_layer(whole: Slepians, layer: Graph) -> Slepians:
    """The Slepians of a layer, for the selection and the bandwidth that its sum has in `whole`.

    The band is wider by any vectors that the layer's absent nodes use up.
    """
    problem = SlepianProblem.of(whole)
    absent = [absent_vectors(each, problem.operator).sum() for each in (layer, whole.basis.graph)]
    bandwidth = min(problem.bandwidth + max(int(absent[0] - absent[1]), 0), len(layer))
    return problem._replace(bandwidth=bandwidth).solve(layer)


def absent_vectors(graph: Graph, operator: Operator) -> np.ndarray:
    """The nodes that have a leading eigenvector to themselves: under a Laplacian, the isolated."""
    return (graph.degrees == 0) & (not OPERATORS[operator].largest_first)


def concentrations_like(result: Slepians) -> Callable[[Floats], Floats]:
    """A function that gives the leading μ of any other weights, in the band of `result`.

    A focused basis favours its own selection, so it cannot serve for others.
    """
    basis, bandwidth, size = result.basis, result.bandwidth, result.size
    graph, operator = basis.graph, basis.operator
    if not basis.exact and len(graph) * bandwidth <= _AFFORDABLE_ENTRIES:
        basis = eigenbasis(graph, operator, bandwidth)

    def leading(weights: Floats) -> Floats:
        if basis.exact:
            return concentrations(basis, weights, basis.round_up(bandwidth))[:size]
        request = LensRequest(weights, bandwidth, operator, DEFAULT_CRITERION)
        found = solve_lens(graph, request).slepians.concentrations[:size]
        return np.pad(found, (0, size - len(found)))

    return leading
