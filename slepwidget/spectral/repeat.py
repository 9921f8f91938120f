"""The same Slepian problem on another graph with the same nodes, or for another selection."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self, cast

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral import sizes
from slepwidget.spectral.choose_basis import LensAnswer, LensRequest, solve_lens
from slepwidget.spectral.concentration import concentrations
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion
from slepwidget.spectral.exact import Eigenbasis, eigenbasis
from slepwidget.spectral.focused import FocusedBasis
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
    """The Slepians of a layer, for the selection and the bandwidth that its sum has in `whole`."""
    basis = cast("Eigenbasis | FocusedBasis", whole.basis)
    request = LensRequest(whole.weights, whole.bandwidth, basis.operator, whole.criterion)
    return solve_in_layer(LensAnswer(request, basis, whole.bandwidth, None), layer).slepians


def solve_in_layer(
    whole: LensAnswer, layer: Graph, earlier: LensAnswer | None = None, eigenvectors: int = 0
) -> LensAnswer:
    """What a lens gets in a layer, given what it got on the sum. An `earlier` answer saves work.

    The band is wider by any vectors that the layer's absent nodes use up. An exact basis holds
    as many more than `eigenvectors`.
    """
    operator, nodes = whole.request.operator, len(layer)
    extra = 0 if OPERATORS[operator].largest_first else newly_absent(whole.basis.graph, layer)
    bandwidth = min(whole.bandwidth + extra, nodes)
    request = replace(whole.request, bandwidth=bandwidth, exact=whole.basis.exact)
    if not request.exact:
        focus = earlier.focus if earlier else None
        focus = focus if focus and focus.serves(request.weights, operator) else None
        return solve_lens(layer, request, None, focus)
    # Of a large graph only what is needed is solved, since there may be many layers.
    size = min(max(bandwidth, eigenvectors + extra), nodes)
    basis = earlier.basis if earlier else None
    if not (isinstance(basis, Eigenbasis) and basis.operator == operator and basis.size >= size):
        if sizes.is_small(nodes):
            basis = eigenbasis(layer, operator).covering(size)
        else:
            basis = Eigenbasis(layer, operator, sizes.with_headroom(layer, operator, size))
    return solve_lens(layer, request, basis)


def newly_absent(whole: Graph, layer: Graph) -> int:
    """How many more nodes have no edge in the layer than in the sum."""
    return max(int(np.count_nonzero(whole.degrees) - np.count_nonzero(layer.degrees)), 0)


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
