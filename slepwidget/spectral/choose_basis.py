"""Which basis a lens gets. `solve_lens` is the only place that decides it.

The lens is exact if any of these holds:

- the graph has at most `sizes.SMALL_GRAPH` nodes;
- W is within the default size of a basis;
- a basis of that size resolves the selection;
- `exact` is asked for, or the basis came from another solver and cannot grow.

Otherwise it gets the lowest rung that reaches W in the selection's ladder of focused bases, or is
exact where the ladder has ended. Nothing here depends on what was solved before.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.checks import true_or_false
from slepwidget.graph import Graph, GraphLike, Selection, as_graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral import sizes
from slepwidget.spectral.bandwidth import checked_bandwidth, target_trace
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion, check_criterion
from slepwidget.spectral.exact import Eigenbasis, eigenbasis
from slepwidget.spectral.focused import FocusedBasis, estimated_bandwidth, ladder
from slepwidget.spectral.operators import DEFAULT_OPERATOR, Operator, check_operator
from slepwidget.spectral.slepians import Slepians, solve_weighted

# An estimated W is off by a few percent. One this far past the default size is surely past it, so
# the default basis, which takes minutes on a huge graph, need not be solved to make sure.
_SURELY_PAST = 1.25


@dataclass(frozen=True, eq=False)
class LensRequest:
    """What is asked for, already checked. With no `bandwidth`, one is picked for the selection."""

    weights: Floats
    bandwidth: int | None
    operator: Operator
    criterion: Criterion
    exact: bool = False


@dataclass(frozen=True, eq=False)
class Focus:
    """As much of one selection's ladder as has been solved.

    Attributes:
        automatic: The selection's automatic W.
        above: The rungs serve the bandwidths above this. It is 0 for a basis that was given or was
            saved by an earlier release, which then serves every W that it holds.
        is_complete: No rung follows these, so a wider band is exact.
    """

    weights: Floats
    operator: Operator
    automatic: int
    above: int
    rungs: tuple[FocusedBasis, ...] = ()
    is_complete: bool = False

    @classmethod
    def given(cls, basis: FocusedBasis, weights: Floats) -> "Focus":
        """The focus that shows `weights` in `basis`, whichever basis they would get otherwise."""
        is_complete = sizes.is_small(len(weights))
        automatic = basis.automatic_bandwidth(weights)
        return cls(weights, basis.operator, automatic, 0, (basis,), is_complete)

    @property
    def widest(self) -> int:
        return int(self.rungs[-1].bandwidths[-1]) if self.rungs else 0

    def serves(self, weights: Floats, operator: Operator) -> bool:
        return operator == self.operator and np.array_equal(weights, self.weights)

    def rung_for(self, bandwidth: int) -> FocusedBasis | None:
        reaching = (rung for rung in self.rungs if self.above < bandwidth <= rung.bandwidths[-1])
        return next(reaching, None)

    def reaching(self, graph: Graph, bandwidth: int) -> "Focus":
        """The focus with rungs up to `bandwidth`, or with all that there are."""
        if self.is_complete or bandwidth <= max(self.widest, self.above):
            return self
        focus, rungs = self, ladder(graph, self.operator, self.weights)
        for rung in dropwhile(lambda rung: rung.bandwidths[-1] <= self.widest, rungs):
            focus = replace(focus, rungs=(*focus.rungs, rung))
            if bandwidth <= focus.widest:
                return focus
        return replace(focus, is_complete=True)


@dataclass(frozen=True, eq=False, repr=False)
class FocusedSlepians(Slepians):
    """A result with its selection's ladder, so that an explorer of it has the other rungs."""

    focus: Focus


@dataclass(frozen=True, eq=False)
class LensAnswer:
    """The basis and the W that a request gets, and the selection's focus if it has one."""

    request: LensRequest
    basis: Eigenbasis | FocusedBasis
    bandwidth: int
    focus: Focus | None

    @cached_property
    def slepians(self) -> Slepians:
        request = self.request
        result = solve_weighted(self.basis, request.weights, self.bandwidth, request.criterion)
        return FocusedSlepians(**vars(result), focus=self.focus) if self.focus else result


def solve_lens(
    graph: Graph, request: LensRequest, basis: Eigenbasis | None = None, focus: Focus | None = None
) -> LensAnswer:
    """The answer to a request. A global `basis` and a `focus` that are at hand only save work."""
    bandwidth, weights = request.bandwidth, request.weights
    if not request.exact:
        if bandwidth is None or bandwidth > sizes.always_exact(len(graph)):
            focus = focus or _focus_if_needed(graph, request.operator, weights, basis)
        if focus:
            bandwidth = bandwidth or focus.automatic
            focus = focus.reaching(graph, bandwidth)
            if rung := focus.rung_for(bandwidth):
                return LensAnswer(request, rung, rung.round_up(bandwidth), focus)
    basis = basis or eigenbasis(graph, request.operator)
    bandwidth = bandwidth or basis.automatic_bandwidth(weights)
    basis = basis.covering(bandwidth)
    return LensAnswer(request, basis, basis.round_up(bandwidth), focus)


def is_small_selection(weights: Floats, basis: Eigenbasis | None) -> bool:
    """Whether a basis of the default size cannot resolve the selection. It solves nothing.

    Without that basis it is a guess: each missing eigenvector is taken to be spread evenly.
    """
    nodes = len(weights)
    energies = (
        basis.default_energies if basis else np.full(nodes, sizes.default_size(nodes) / nodes)
    )
    if energies is None or weights.min() == weights.max():
        return False
    return bool(weights @ energies < target_trace(weights))


def _focus_if_needed(
    graph: Graph, operator: Operator, weights: Floats, basis: Eigenbasis | None
) -> Focus | None:
    if sizes.is_small(len(graph)) or np.ptp(weights) == 0 or (basis and not basis.can_grow):
        return None
    default = sizes.default_size(len(graph))
    seems_small = is_small_selection(weights, None)
    if not (seems_small and estimated_bandwidth(graph, operator, weights) > _SURELY_PAST * default):
        basis = (basis or eigenbasis(graph, operator)).with_default_size()
        if not is_small_selection(weights, basis):
            return None
    automatic = max(estimated_bandwidth(graph, operator, weights), default)
    return Focus(weights, operator, automatic, default)


def slepians(
    graph: GraphLike,
    selection: Selection,
    bandwidth: int | None = None,
    operator: Operator = DEFAULT_OPERATOR,
    criterion: Criterion = DEFAULT_CRITERION,
    *,
    exact: bool = False,
) -> Slepians:
    """The Slepian vectors of a selection: the same that an explorer shows for these arguments.

    With the first W eigenvectors U of the operator, and the selection's weights on the diagonal of
    S, they are s = U v for UᵀSU v = μ v (Van De Ville 2016).

    In a graph of up to 4,096 nodes the result is exact. In a larger one, a small selection needs
    too many eigenvectors to solve, and gets an approximation from a focused basis: the result's
    `exact` is then False, and its bandwidth is an estimate.

    Args:
        graph: A Graph, or anything that makes one.
        selection: Labels, a boolean mask, or a Series or dict of weights in [0, 1]. None gives the
            plain eigenvectors.
        bandwidth: W, which is rounded up to the end of a tie. None picks the smallest at which the
            μ add up to 5, or to a quarter of the selection's weight if that is less.
        operator: "modularity" for communities, "laplacian" for meshes and grids, or "normalized"
            for smooth signals where the degrees differ. `eigenbasis` has their formulas.
        criterion: "concentration" ranks the vectors by μ. "local" ranks the concentrated ones from
            broad to fine, which steadies them where the μ are nearly equal. "distance" ranks them
            by how much they vary inside the selection, and needs a Laplacian.
        exact: Solve for W eigenvectors, however long it takes. In a graph of more than 4,096 nodes
            an automatic W then stops at the default size of a basis.

    >>> import slepwidget as sw
    >>> sw.slepians(sw.datasets.depression(), range(1, 9), 4)
    <Slepians (modularity): 8 of 32 nodes, W = 4, 1 concentrated, K = 1.0, μ₁ = 0.742>
    """
    graph, operator = as_graph(graph), check_operator(operator)
    criterion = check_criterion(criterion, operator)
    if bandwidth is not None:
        bandwidth = checked_bandwidth(bandwidth, len(graph))
    weights, exact = selection_weights(graph, selection), true_or_false(exact, "exact")
    return solve_lens(graph, LensRequest(weights, bandwidth, operator, criterion, exact)).slepians
