"""The focused basis: a few vectors that stand for a wide band, near one selection."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.workers import worker_pool
from slepwidget.errors import InputError
from slepwidget.graph import Graph, Selection
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.selection import selection_weights
from slepwidget.memory import require_memory
from slepwidget.progress import progress
from slepwidget.spectral.bandwidth import checked_bandwidth, columns_reaching_target
from slepwidget.spectral.basis import cut_for, on_all_nodes
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion
from slepwidget.spectral.focus.cuts import BandEnd, counted_operator
from slepwidget.spectral.focus.remainder import remaining_energies
from slepwidget.spectral.focus.solver import FocusSolver
from slepwidget.spectral.operators import Operator, check_operator
from slepwidget.spectral.slepians import Slepians, solve_weighted
from slepwidget.wording import count

_ARRAYS = ("weights", "rows", "values", "row_vectors", "tie_ends", "bandwidths")
_ORTHONORMAL = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class FocusedBasis:
    """Ritz vectors that stand for the part of an operator's band that touches one selection.

    The vectors are orthonormal, so each μ of their Slepians is a true energy, for any selection.
    Only the band limit is approximate, and each bandwidth is an estimate.

    Attributes:
        weights: The selection that it is focused on.
        rows: The ascending positions of the nodes outside which every vector is zero.
        values: The Ritz values, in the operator's order.
        row_vectors: The Ritz vectors on `rows`, as columns.
        tie_ends: The numbers of columns at which a band may end.
        bandwidths: The estimated W of each of those cuts.
        checked_bandwidth: The W that it was solved for, at which the band limit was checked.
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

    def __post_init__(self) -> None:
        for name in _ARRAYS:
            object.__setattr__(self, name, frozen_array(getattr(self, name)))

    def __reduce__(self) -> tuple[object, ...]:
        # A copied array is writeable, so a copy is made by the constructor, which locks it.
        return FocusedBasis, tuple(getattr(self, field.name) for field in fields(self))

    def to_arrays(self) -> dict[str, Floats | Ints]:
        """All that `restore` needs beside the graph and the operator."""
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return arrays | {"checked_bandwidth": np.array([self.checked_bandwidth])}

    @classmethod
    def restore(
        cls, graph: Graph, operator: Operator, arrays: Mapping[str, ArrayLike]
    ) -> "FocusedBasis":
        """A basis from its own saved arrays: the same numbers, checked cheaply, with no solve."""
        weights, rows, values, vectors, ends, bandwidths, checked = (
            np.array(arrays.get(name, ())) for name in (*_ARRAYS, "checked_bandwidth")
        )
        is_intact = (
            all(array.dtype.kind == "f" for array in (weights, values, vectors))
            and _ascends(rows, 0, len(graph) - 1)
            and _ascends(ends, 1, values.size)
            and _ascends(bandwidths, 1, len(graph))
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

    @property
    def size(self) -> int:
        """The number of vectors, which is far below the bandwidth that they stand for."""
        return len(self.values)

    @cached_property
    def vectors(self) -> Floats:
        """N × size, built on first use. `row_vectors` holds the same without the zeros."""
        needed = 8 * len(self.graph) * self.size
        require_memory(needed, "The focused basis on every node", "Use its rows and row_vectors.")
        return frozen_array(on_all_nodes(self, self.row_vectors))

    def round_up(self, bandwidth: int) -> int:
        """The estimated W of the first cut at or above `bandwidth`."""
        return cut_for(self, bandwidth)[1]

    def covering(self, bandwidth: int) -> "FocusedBasis":
        """This basis if it reaches `bandwidth`, or else a new one for the same selection."""
        if bandwidth <= self.bandwidths[-1]:
            return self
        return focused_basis(self.graph, self.operator, self.weights, bandwidth)

    def left_out(self, bandwidth: int) -> Floats:
        """An estimate of each node's energy in the band that these vectors do not hold.

        Add it to the squared length of a node's row to get that length in the exact band.
        """
        size, bandwidth = cut_for(self, bandwidth)
        if bandwidth not in self._left_out:
            matrix, _, counter = counted_operator(self.graph, self.operator)
            with worker_pool(matrix.entries.nnz) as workers:
                band = BandEnd.at(bandwidth, counter.near(bandwidth, workers))
                vectors = self.row_vectors[:, :size]
                energies = remaining_energies(matrix, band, self.rows, vectors, workers)
            self._left_out.clear()
            self._left_out[bandwidth] = frozen_array(energies)
        return self._left_out[bandwidth]

    @cached_property
    def _left_out(self) -> dict[int, Floats]:
        """The latest answer of `left_out`, by bandwidth."""
        return {}

    def automatic_bandwidth(self, weights: Floats) -> int:
        """The checked W for its own selection. For another, the W where trace C is on target."""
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


def focused_basis(
    graph: Graph, operator: Operator, weights: Floats, bandwidth: int | None = None
) -> FocusedBasis:
    """The focused basis of checked weights, even where an exact basis would be as cheap."""
    if not weights.any():
        raise InputError("Nothing is selected, so there is nothing to focus on.")
    with focus_solver(graph, operator, weights) as solver:
        if bandwidth is None:
            focus = solver.solve(solver.automatic_bandwidth(), is_automatic=True)
        else:
            focus = solver.solve(checked_bandwidth(bandwidth, len(graph)))
    return FocusedBasis(graph, operator, weights.copy(), *focus)


@contextmanager
def focus_solver(graph: Graph, operator: Operator, weights: Floats) -> Iterator[FocusSolver]:
    """A solver with its threads and its progress bar."""
    with progress("Focusing on the selection") as report, worker_pool(graph.adjacency.nnz) as pool:
        yield FocusSolver(graph, operator, weights, pool, report)


def _ascends(array: np.ndarray, least: int, most: int) -> bool:
    """Whether `array` lists one or more strictly ascending integers from `least` to `most`."""
    if array.ndim != 1 or not len(array) or array.dtype.kind not in "iu":
        return False
    return bool(least <= array[0] and array[-1] <= most and (array[:-1] < array[1:]).all())
