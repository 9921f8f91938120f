"""Slepians at any bandwidth ("depth"): from a focused basis if that is cheaper than an exact one.

The choice depends on the graph and the arguments alone, and never on what is cached.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.graph import Graph, GraphLike, Selection, as_graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral.bandwidth import (
    checked_bandwidth,
    expected_bandwidth,
    pick_bandwidth,
    useful_size,
)
from slepwidget.spectral.concentration import concentration_matrix, concentrations_of
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion, check_criterion
from slepwidget.spectral.exact import Eigenbasis, eigenbasis
from slepwidget.spectral.focus.solver import TooManyEntries
from slepwidget.spectral.focused import FocusedBasis, focus_solver, solve_focused
from slepwidget.spectral.operators import Operator, check_operator
from slepwidget.spectral.sizes import default_size
from slepwidget.spectral.slepians import Slepians, solve_weighted

# Up to this many nodes, solving for every eigenvector takes about as long as focusing.
_ALWAYS_EXACT_NODES = 1500
# The exact solver holds about this many vectors for each one that it returns.
_EXACT_VECTORS_HELD = 3
# An exact basis with up to this many entries takes seconds, and a few minutes at the most.
_AFFORDABLE_ENTRIES = 50_000_000
# A tie is long if rounding up to its end multiplies the bandwidth by more than this.
_LONG_TIE = 1.25


def slepians(
    graph: GraphLike,
    selection: Selection,
    bandwidth: int | None = None,
    operator: Operator = "modularity",
    criterion: Criterion = DEFAULT_CRITERION,
) -> Slepians:
    """The Slepian vectors of `selection`, however small it is and however large the graph.

    With no bandwidth, it takes the one at which about five vectors can be concentrated. That is
    in the thousands for a small selection in a large graph, which is too many eigenvectors to
    solve. The result then comes from a focused basis: `exact` is False, and the bandwidth is an
    estimate. The vectors are still orthonormal, and each μ is their true energy in the selection.

    >>> import slepwidget as sw
    >>> graph = sw.datasets.swiss_roll(3000)
    >>> sw.slepians(graph, graph.nodes["patch"], operator="normalized").exact
    True
    >>> near = graph.adjacency[[0]].toarray()[0] > 0.1
    >>> sw.slepians(graph, near, 600, "normalized").exact
    False
    """
    graph, operator = as_graph(graph), check_operator(operator)
    criterion = check_criterion(criterion, operator)
    weights = selection_weights(graph, selection)
    basis, bandwidth = choose_basis(graph, operator, weights, bandwidth)
    return solve_weighted(basis, weights, bandwidth, criterion)


def choose_basis(
    graph: Graph, operator: Operator, weights: Floats, bandwidth: int | None = None
) -> tuple[Eigenbasis | FocusedBasis, int]:
    """The cheapest basis for validated weights, and the bandwidth, which is picked if None."""
    nodes, default = len(graph), default_size(len(graph))
    is_uniform = weights.min() == weights.max()
    can_focus = nodes > _ALWAYS_EXACT_NODES and not is_uniform
    if bandwidth is not None:
        bandwidth = checked_bandwidth(bandwidth, nodes)
        if bandwidth <= default or not can_focus:
            return eigenbasis(graph, operator, bandwidth), bandwidth
    elif expected_bandwidth(weights) <= default or not can_focus:
        basis = eigenbasis(graph, operator)
        if is_uniform or basis.resolves_weights(weights):
            return basis, basis.automatic_bandwidth(weights)
        if not can_focus:
            basis = eigenbasis(graph, operator, nodes)
            return basis, basis.round_up(pick_bandwidth(basis, weights, useful_size(basis)))

    with focus_solver(graph, operator, weights) as solver:
        wanted = bandwidth or solver.automatic_bandwidth()
        if wanted > default and not _needs_exact_tie(wanted, solver.band(wanted).bandwidth, nodes):
            exact_entries = nodes * min(_EXACT_VECTORS_HELD * wanted, nodes // 2)
            with suppress(TooManyEntries):
                focused = solve_focused(solver, wanted, bandwidth is None, exact_entries)
                return focused, focused.checked_bandwidth
    if wanted > default:
        return eigenbasis(graph, operator, wanted), wanted
    basis = eigenbasis(graph, operator)
    return basis, basis.automatic_bandwidth(weights)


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
            matrix = concentration_matrix(basis, weights, basis.round_up(bandwidth), slot=None)
            return concentrations_of(matrix)[:size]
        own, rounded = choose_basis(graph, operator, weights, bandwidth)
        found = solve_weighted(own, weights, rounded).concentrations[:size]
        return np.pad(found, (0, size - len(found)))

    return leading


def _needs_exact_tie(bandwidth: int, rounded_up: int, nodes: int) -> bool:
    """Whether `bandwidth` seems to lie in a long tie, and an exact basis is cheap enough to check.

    The estimate of W cannot tell a tie from many eigenvalues that are nearly equal.
    """
    return rounded_up > _LONG_TIE * bandwidth and nodes * rounded_up <= _AFFORDABLE_ENTRIES
