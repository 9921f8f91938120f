"""The focused basis: a few vectors that stand for a wide band, near one selection."""

import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.workers import worker_pool
from slepwidget.errors import InputError
from slepwidget.graph import Graph, Selection
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.selection import selection_weights
from slepwidget.progress import progress
from slepwidget.spectral.bandwidth import columns_reaching_target
from slepwidget.spectral.basis import Basis, cut_for, rises_within
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion
from slepwidget.spectral.exact import Eigenbasis, eigenbasis
from slepwidget.spectral.focus.remainder import remaining_energies
from slepwidget.spectral.focus.solver import HEADROOM, ExactIsBetter, FocusSolver
from slepwidget.spectral.operators import Operator, check_operator
from slepwidget.spectral.slepians import Slepians, solve_weighted
from slepwidget.wording import count

_SAVED = ("weights", "rows", "values", "row_vectors", "tie_ends", "bandwidths", "checked_bandwidth")
# Saved vectors are damaged if UᵀU is further than this from the identity.
_ORTHONORMAL = 1e-5
# Recent rungs are kept up to these limits, so that Undo and a tour need no solve.
_CACHED_RUNGS = 64
_CACHED_BYTES = 256e6


@dataclass(frozen=True, eq=False, repr=False)
class FocusedBasis(Basis):
    """Ritz vectors that stand for the part of an operator's band that touches one selection.

    The vectors are orthonormal, so each μ of their Slepians is a true energy, for any selection.
    Only the band limit is approximate. The `values` are Ritz values, and the `bandwidths` are
    estimates, far above the number of vectors that stand for them. `Basis` has the other fields.

    Attributes:
        weights: The selection that it is focused on.
        checked_bandwidth: The W that it was solved for, which in a first rung is the automatic W.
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

    def covering(self, bandwidth: int) -> "FocusedBasis | Eigenbasis":
        """This basis if it reaches `bandwidth`, or the first rung that does, or an exact basis."""
        for basis in chain([self], ladder(self.graph, self.operator, self.weights)):
            if bandwidth <= basis.bandwidths[-1]:
                return basis
        return eigenbasis(self.graph, self.operator, bandwidth)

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
        """The line of a summary that says what is approximate."""
        text = (
            f"focused, with {count(cut_for(self, bandwidth)[0], 'Ritz vector')} on "
            f"{count(len(self.rows), 'node')}. The result is approximate: W is an estimate, and "
            "the vectors and their μ are near those of the exact band."
        )
        if np.array_equal(weights, self.weights):
            return text
        return f"{text} It was focused on another selection, so here they can be far from them."

    def __repr__(self) -> str:
        return (
            f"<FocusedBasis ({self.operator}): {count(self.size, 'vector')} on "
            f"{len(self.rows):,} of {len(self.graph):,} nodes, up to W ≈ {self.bandwidths[-1]:,}>"
        )


def estimated_bandwidth(graph: Graph, operator: Operator, weights: Floats) -> int:
    """The selection's automatic W: that of its first rung, if its `ladder` has one."""
    rung = _rung(graph, operator, weights, None)
    return rung if isinstance(rung, int) else rung.checked_bandwidth


def ladder(graph: Graph, operator: Operator, weights: Floats) -> Iterator[FocusedBasis]:
    """The focused bases ("rungs") of a selection, each solved when it is first asked for.

    The first is solved for the automatic W, and each later one reaches about twice as far. They
    end, perhaps before the first, where exact eigenvectors are the better way. The rungs depend on
    the graph, the operator and the validated `weights` alone.
    """
    wanted = None
    while isinstance(rung := _rung(graph, operator, weights, wanted), FocusedBasis):
        # A graph with the same edges may have other labels.
        yield rung if rung.graph is graph else replace(rung, graph=graph)
        if rung.bandwidths[-1] == len(graph):
            return
        wanted = min(math.ceil(2 * rung.bandwidths[-1] / HEADROOM), len(graph))


# The latest is last.
_recent: dict[tuple[str, Operator, bytes, int | None], FocusedBasis | int] = {}


def _rung(
    graph: Graph, operator: Operator, weights: Floats, wanted: int | None
) -> FocusedBasis | int:
    """The basis for the `wanted` W, or the W at which to solve exactly. Recent ones are cached."""
    if not weights.any():
        raise InputError("Nothing is selected, so there is nothing to focus on.")
    key = graph.fingerprint, operator, hashlib.sha256(weights.tobytes()).digest(), wanted
    if (rung := _recent.pop(key, None)) is None:
        task, nonzeros = "Focusing on the selection", graph.adjacency.nnz
        try:
            with progress(task) as report, worker_pool(nonzeros) as workers:
                solved = FocusSolver(graph, operator, weights, wanted, workers, report).solve()
            rung = FocusedBasis(graph, operator, weights.copy(), *solved)
        except ExactIsBetter as end:
            rung = end.bandwidth
    room = _CACHED_BYTES
    for age, (other, kept) in enumerate(reversed(list(_recent.items()))):
        if isinstance(kept, FocusedBasis):
            room -= kept.row_vectors.nbytes + kept.weights.nbytes
            # A rung keeps its graph and its operator alive, such as a resample that is done with.
            room -= 0 if kept.graph is graph else 3 * kept.graph.adjacency.data.nbytes
        if room < 0 or age >= _CACHED_RUNGS:
            _recent.pop(other, None)
    _recent[key] = rung
    return rung
