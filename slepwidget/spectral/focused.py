"""The focused basis: a few vectors that stand for a wide band, near one selection."""

import hashlib
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.workers import worker_pool
from slepwidget.errors import InputError
from slepwidget.graph import Graph, Selection
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.selection import selection_weights
from slepwidget.progress import progress
from slepwidget.spectral.bandwidth import checked_bandwidth, columns_reaching_target
from slepwidget.spectral.basis import Basis, cut_for, rises_within
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion
from slepwidget.spectral.focus.remainder import remaining_energies
from slepwidget.spectral.focus.solver import FocusSolver, TooManyEntries
from slepwidget.spectral.operators import Operator, check_operator
from slepwidget.spectral.sizes import default_size
from slepwidget.spectral.slepians import Slepians, solve_weighted
from slepwidget.wording import count

_SAVED = ("weights", "rows", "values", "row_vectors", "tie_ends", "bandwidths", "checked_bandwidth")
# Saved vectors are damaged if UᵀU is further than this from the identity.
_ORTHONORMAL = 1e-5
# Recent ladders are kept up to these limits, so that Undo and a tour need no solve.
_CACHED_LADDERS = 32
_CACHED_BYTES = 256e6


@dataclass(frozen=True, eq=False, repr=False)
class FocusedBasis(Basis):
    """Ritz vectors that stand for the part of an operator's band that touches one selection.

    The vectors are orthonormal, so each μ of their Slepians is a true energy, for any selection.
    Only the band limit is approximate. The `values` are Ritz values, and the `bandwidths` are
    estimates, far above the number of vectors that stand for them. `Basis` has the other fields.

    Attributes:
        weights: The selection that it is focused on.
        checked_bandwidth: The W that it was solved for. Only there is it known that the
            concentrated vectors have nearly all of their energy in the band.
    """

    exact: ClassVar[bool] = False

    graph: Graph
    operator: Operator
    weights: Floats
    rows: Ints
    values: Floats
    row_vectors: Floats
    tie_ends: Ints
    bandwidths: Ints
    checked_bandwidth: int

    def to_arrays(self) -> dict[str, Floats | Ints]:
        """All that `restore` needs beside the graph and the operator."""
        return {name: np.atleast_1d(getattr(self, name)) for name in _SAVED}

    @classmethod
    def restore(
        cls, graph: Graph, operator: Operator, arrays: Mapping[str, ArrayLike]
    ) -> "FocusedBasis":
        """A basis from its own saved arrays: the same numbers, checked cheaply, with no solve."""
        weights, rows, values, vectors, ends, bandwidths, checked = (
            np.array(arrays.get(name, ())) for name in _SAVED
        )
        is_intact = (
            all(array.dtype.kind == "f" for array in (weights, values, vectors))
            and rises_within(rows, 0, len(graph) - 1)
            and rises_within(ends, 1, values.size)
            and rises_within(bandwidths, 1, len(graph))
            and (weights.shape, values.shape) == ((len(graph),), (ends[-1],))
            and (vectors.shape, bandwidths.shape) == ((len(rows), len(values)), ends.shape)
            and checked.size == 1
            and checked.item() in bandwidths
            and ((weights >= 0) & (weights <= 1)).all()
            and np.isfinite(values).all()
            and np.abs(vectors.T @ vectors - np.eye(len(values))).max() <= _ORTHONORMAL
        )
        if not is_intact:
            raise InputError("The saved focused basis is damaged, or is not this graph's.")
        parts = weights, rows, values, vectors, ends, bandwidths, int(checked.item())
        return cls(graph, check_operator(operator), *parts)

    def covering(self, bandwidth: int) -> "FocusedBasis":
        """This basis if it reaches `bandwidth`, or else the first rung of its ladder that does."""
        if bandwidth <= self.bandwidths[-1]:
            return self
        for rung in ladder(self.graph, self.operator, self.weights):
            if bandwidth <= rung.bandwidths[-1]:
                return rung
        return focused_basis(self.graph, self.operator, self.weights, bandwidth)

    def left_out(self, bandwidth: int) -> Floats:
        """An estimate of each node's energy in the band that these vectors do not hold.

        Add it to the squared length of a node's row to get that length in the exact band.
        """
        size, bandwidth = cut_for(self, bandwidth)
        if bandwidth not in self._left_out:
            vectors = self.row_vectors[:, :size]
            energies = remaining_energies(self.graph, self.operator, bandwidth, self.rows, vectors)
            self._left_out.clear()
            self._left_out[bandwidth] = frozen_array(energies)
        return self._left_out[bandwidth]

    @cached_property
    def _left_out(self) -> dict[int, Floats]:
        """The latest answer of `left_out`, by bandwidth."""
        return {}

    def automatic_bandwidth(self, weights: Floats) -> int:
        """`checked_bandwidth` for its own selection, or else the W that reaches `target_trace`."""
        if not weights.any() or np.array_equal(weights, self.weights):
            return self.checked_bandwidth
        columns = columns_reaching_target(self, weights, self.size) or self.size
        return int(self.bandwidths[np.searchsorted(self.tie_ends, columns)])

    def slepians(
        self,
        selection: Selection,
        bandwidth: int | None = None,
        criterion: Criterion = DEFAULT_CRITERION,
    ) -> Slepians:
        """As `Eigenbasis.slepians`. It solves again only for a bandwidth past the last cut."""
        return solve_weighted(self, selection_weights(self.graph, selection), bandwidth, criterion)

    def describe(self, weights: Floats, bandwidth: int) -> str:
        """The line of a summary that says what is approximate, and what was checked."""
        text = (
            f"focused, with {count(cut_for(self, bandwidth)[0], 'Ritz vector')} on "
            f"{count(len(self.rows), 'node')}. Each μ is exact, and W is an estimate."
        )
        if not np.array_equal(weights, self.weights):
            return f"{text} It was focused on another selection."
        if bandwidth != self.checked_bandwidth:
            return f"{text} The band limit was checked at W ≈ {self.checked_bandwidth} only."
        return text

    def __repr__(self) -> str:
        return (
            f"<FocusedBasis ({self.operator}): {count(self.size, 'vector')} on "
            f"{len(self.rows):,} of {len(self.graph):,} nodes, up to W ≈ {self.bandwidths[-1]:,}>"
        )


def estimated_bandwidth(
    graph: Graph, operator: Operator, weights: Floats, *, cache: bool = True
) -> int:
    """The selection's automatic W: that of its first rung, if its `ladder` has one."""
    return _solved_steps(graph, operator, weights, cache)[0].bandwidth


def ladder(
    graph: Graph, operator: Operator, weights: Floats, *, cache: bool = True
) -> Iterator[FocusedBasis]:
    """The focused bases ("rungs") of a selection, each solved when it is first asked for.

    The first is solved for the automatic W, and each later one reaches about twice as far. They
    end, perhaps before the first, where exact eigenvectors are the better way. The rungs depend on
    the graph, the operator and the validated `weights` alone. Without `cache`, none is kept.
    """
    steps = _solved_steps(graph, operator, weights, cache)
    for index in range(len(graph)):
        if index == len(steps):
            steps.append(_next_step(graph, operator, weights, steps[-1].rung))
        if (rung := steps[index].rung) is None:
            return
        # A graph with the same edges may have other labels.
        yield rung if rung.graph is graph else replace(rung, graph=graph)


class _Step(NamedTuple):
    """A rung and its W, or the W at which a ladder ends."""

    bandwidth: int
    rung: FocusedBasis | None


_recent: dict[tuple[str, Operator, bytes], list[_Step]] = {}


def _solved_steps(graph: Graph, operator: Operator, weights: Floats, cache: bool) -> list[_Step]:
    """The steps of a ladder that are solved so far, and at least the first."""
    if not weights.any():
        raise InputError("Nothing is selected, so there is nothing to focus on.")
    if not cache:
        return [_next_step(graph, operator, weights, None)]
    key = graph.fingerprint, operator, hashlib.sha256(weights.tobytes()).digest()
    steps = _recent.pop(key, None) or [_next_step(graph, operator, weights, None)]
    room = _CACHED_BYTES
    for age, (other, kept) in enumerate(reversed(list(_recent.items()))):
        room -= sum(rung.row_vectors.nbytes + rung.weights.nbytes for _, rung in kept if rung)
        if room < 0 or age >= _CACHED_LADDERS:
            _recent.pop(other, None)
    _recent[key] = steps
    return steps


def _next_step(
    graph: Graph, operator: Operator, weights: Floats, below: FocusedBasis | None
) -> _Step:
    nodes = len(graph)
    if below and below.bandwidths[-1] == nodes:
        return _Step(nodes, None)
    with focus_solver(graph, operator, weights.copy()) as solver:
        wanted = (
            min(2 * int(below.bandwidths[-1]), nodes) if below else solver.automatic_bandwidth()
        )
        rounded = solver.band(wanted).bandwidth
        is_in_long_tie = rounded > 1.25 * wanted and nodes * rounded <= 50_000_000
        if wanted > default_size(nodes) and not is_in_long_tie:
            with suppress(TooManyEntries):
                rung = solve_focused(solver, wanted, not below, nodes * min(3 * wanted, nodes // 2))
                return _Step(rung.checked_bandwidth, rung)
    return _Step(max(wanted, 1), None)


def focused_basis(
    graph: Graph, operator: Operator, weights: Floats, bandwidth: int | None = None
) -> FocusedBasis:
    """The focused basis of validated weights, even where an exact basis would be as cheap."""
    if not weights.any():
        raise InputError("Nothing is selected, so there is nothing to focus on.")
    with focus_solver(graph, operator, weights.copy()) as solver:
        if bandwidth is None:
            return solve_focused(solver, solver.automatic_bandwidth(), may_narrow=True)
        return solve_focused(solver, checked_bandwidth(bandwidth, len(graph)))


def solve_focused(
    solver: FocusSolver, bandwidth: int, may_narrow: bool = False, most_entries: float = math.inf
) -> FocusedBasis:
    """The basis of the space that `solver.solve` finds for these arguments."""
    space, band = solver.solve(bandwidth, may_narrow, most_entries)
    cuts = solver.usable_cuts(space, band)
    size = max(cuts.values())
    return FocusedBasis(
        solver.graph,
        solver.operator,
        solver.weights,
        rows=space.region.rows,
        values=space.values[:size] * solver.scale + 0.0,  # Adding zero turns −0.0 into 0.0.
        row_vectors=np.ascontiguousarray(space.vectors(np.eye(size)).T),
        tie_ends=np.array(list(cuts.values())),
        bandwidths=np.array(list(cuts)),
        checked_bandwidth=band.bandwidth,
    )


@contextmanager
def focus_solver(graph: Graph, operator: Operator, weights: Floats) -> Iterator[FocusSolver]:
    """A solver with its threads and its progress bar."""
    with progress("Focusing on the selection") as report, worker_pool(graph.adjacency.nnz) as pool:
        yield FocusSolver(graph, operator, weights, pool, report)
