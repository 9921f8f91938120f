"""The exact basis: the leading eigenvectors of a graph's operator."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.graph import Graph, GraphLike, Selection, as_graph
from slepwidget.graph.selection import selection_weights
from slepwidget.spectral import sizes
from slepwidget.spectral.bandwidth import (
    checked_bandwidth,
    columns_reaching_target,
    pick_bandwidth,
    useful_size,
)
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.criteria import DEFAULT_CRITERION, Criterion
from slepwidget.spectral.from_arrays import checked_spectrum, restored_spectrum
from slepwidget.spectral.operators import DEFAULT_OPERATOR, Operator, check_operator
from slepwidget.spectral.slepians import Slepians, solve_weighted
from slepwidget.spectral.spectrum import Spectrum
from slepwidget.wording import count


@dataclass(frozen=True, eq=False, repr=False)
class Eigenbasis(Basis):
    """The leading eigenpairs of a graph's operator. `eigenbasis` and `from_arrays` make one.

    Equal eigenvalues are called a tie, and a basis never ends inside one. Node order fixes the
    vectors within a tie, and the sum of cubes fixes each sign, so every run gives the same basis.
    `values` fall for modularity and rise for a Laplacian, and `vectors` has a column for each.

    >>> import slepwidget as sw
    >>> basis = sw.eigenbasis(sw.datasets.depression(), "laplacian", size=4)
    >>> basis
    <Eigenbasis (laplacian): 4 vectors on 32 nodes>
    >>> basis.vectors.shape, basis.covering(6).size >= 6
    ((32, 4), True)
    """

    exact: ClassVar[bool] = True

    graph: Graph
    operator: Operator
    _spectrum: Spectrum
    can_grow: bool = True

    def __post_init__(self) -> None:
        # The `Spectrum` object is kept too, because the memory cache refers to it only weakly.
        spectrum = self._spectrum
        vars(self).update(
            values=spectrum.values,
            rows=slice(None),
            row_vectors=spectrum.vectors,
            tie_ends=spectrum.tie_ends,
            bandwidths=spectrum.tie_ends,
        )

    @classmethod
    def from_arrays(
        cls, graph: GraphLike, operator: Operator, values: ArrayLike, vectors: ArrayLike
    ) -> Eigenbasis:
        """A basis from another solver, checked, with its signs and ties made canonical.

        Such a basis cannot grow.

        Args:
            graph: A Graph, or anything that makes one.
            operator: The operator that was solved, as `eigenbasis` defines it.
            values: The leading eigenvalues in order. None may be missing, nor any of the last tie.
            vectors: N × size and orthonormal, with rows that follow `graph.nodes` and residuals
                below 1e-8 of the operator's norm. Memory-mapped ones stay on disk, unchanged.

        >>> import slepwidget as sw
        >>> graph = sw.datasets.depression()
        >>> values, vectors = np.linalg.eigh(np.diag(graph.degrees) - graph.adjacency.toarray())
        >>> sw.Eigenbasis.from_arrays(graph, "laplacian", values[:4], vectors[:, :4]).size
        4
        """
        graph, operator = as_graph(graph), check_operator(operator)
        return cls(graph, operator, checked_spectrum(graph, operator, values, vectors), False)

    @classmethod
    def restore(
        cls,
        graph: Graph,
        operator: Operator,
        values: ArrayLike,
        vectors: ArrayLike,
        tie_ends: ArrayLike,
    ) -> Eigenbasis:
        """A basis from its own saved arrays: the same numbers, checked cheaply, with no solve."""
        spectrum = restored_spectrum(graph, check_operator(operator), values, vectors, tie_ends)
        return cls(graph, operator, spectrum)

    def left_out(self, bandwidth: int) -> Floats:
        """Zeros, since eigenvectors hold all of each node's energy in their band."""
        return np.zeros(len(self.graph))

    def automatic_bandwidth(self, weights: Floats) -> int:
        """The W that `pick_bandwidth` gives, rounded up to the end of its tie.

        If that W lies past this basis, a larger one is solved, so every size gives the same W.
        """
        basis, wanted = self, pick_bandwidth(self, weights, self.automatic_limit())
        if wanted > basis.size:
            basis = basis.with_default_size()
            wanted = pick_bandwidth(basis, weights, basis.automatic_limit())
        if wanted > basis.size and self.can_grow and np.ptp(weights) and self._is_of_small_graph:
            basis = basis.covering(len(self.graph))
            wanted = pick_bandwidth(basis, weights, basis.automatic_limit())
        return basis.round_up(min(wanted, basis.size))

    def automatic_limit(self) -> int:
        """The largest bandwidth that the automatic choice may pick, before ties round it up.

        It is `sizes.always_exact` or, for modularity, the last positive eigenvalue. This does not
        grow the basis, so a limit beyond `size` only means "not within this basis".
        """
        limit = sizes.always_exact(len(self.graph))
        if useful_size(self) < self.size:
            limit = min(limit, useful_size(self))
        if not self._is_of_small_graph and limit <= self.size:
            # A basis may have grown through a very large tie, before which the default one stops.
            limit = min(limit, self._default_columns or limit)
        return limit

    def resolves(self, selection: Selection) -> bool:
        """Whether this basis holds the bandwidth that a selection needs. It solves nothing.

        It does if Σμ reaches min(5, ΣS/4), or if no further eigenvector would be used.

        Args:
            selection: Labels, a boolean mask, or a Series or dict of weights in [0, 1].
        """
        weights, size = selection_weights(self.graph, selection), useful_size(self)
        return self.has_all_useful or columns_reaching_target(self, weights, size) is not None

    @property
    def has_all_useful(self) -> bool:
        """Whether it holds every eigenvector or, for modularity, every positive one."""
        return useful_size(self) < self.size or self.size == len(self.graph)

    @cached_property
    def default_energies(self) -> Floats | None:
        """Each node's energy in the basis of the default size. None if no wider one would be used.

        Eigenvectors that this basis lacks are taken to be spread evenly.
        """
        nodes, columns = len(self.graph), self._default_columns
        missing = max(sizes.default_size(nodes) - self.size, 0)
        if not self.can_grow or useful_size(self) < columns or columns == nodes:
            return None
        band = self.vectors[:, :columns]
        return np.einsum("ij,ij->i", band, band) + missing / nodes

    @property
    def _is_of_small_graph(self) -> bool:
        return sizes.is_small(len(self.graph))

    @property
    def _default_columns(self) -> int:
        """How many of these vectors a basis of the default size has."""
        request = sizes.default_request(len(self.graph))
        return (
            self.size if request.count > self.size else request.cut(self.values, self.tie_ends)[0]
        )

    def covering(self, bandwidth: int) -> Eigenbasis:
        """This basis if it holds `bandwidth` vectors, or else a larger one."""
        if bandwidth <= self.size:
            return self
        bandwidth = checked_bandwidth(bandwidth, len(self.graph))
        if not self.can_grow:
            raise InputError(
                f"This basis came from arrays and holds {self.size:,} vectors, so the bandwidth "
                f"is at most {self.size:,}, not {bandwidth:,}. Give from_arrays more vectors."
            )
        spectrum = sizes.with_headroom(self.graph, self.operator, bandwidth)
        return Eigenbasis(self.graph, self.operator, spectrum)

    def with_default_size(self) -> Eigenbasis:
        """This basis if it has the default size or cannot grow, or else one of that size."""
        if self.size >= sizes.default_size(len(self.graph)) or not self.can_grow:
            return self
        larger = eigenbasis(self.graph, self.operator)
        return larger if larger.size > self.size else self

    def slepians(
        self,
        selection: Selection,
        bandwidth: int | None = None,
        criterion: Criterion = DEFAULT_CRITERION,
    ) -> Slepians:
        """The Slepian vectors of `selection` within the first `bandwidth` eigenvectors.

        The result is exact, and the basis grows if it must. The arguments are as in `sw.slepians`.
        """
        return solve_weighted(self, selection_weights(self.graph, selection), bandwidth, criterion)

    def describe(self, weights: Floats, bandwidth: int) -> str:
        return "exact eigenvectors"

    def __repr__(self) -> str:
        vectors = count(self.size, "vector")
        return f"<Eigenbasis ({self.operator}): {vectors} on {len(self.graph):,} nodes>"


def eigenbasis(
    graph: GraphLike, operator: Operator = DEFAULT_OPERATOR, size: int | None = None
) -> Eigenbasis:
    """The leading `size` eigenvectors of one of a graph's operators.

    With adjacency A, degrees d and D = diag(d), the operators are:

    - "modularity": A − ddᵀ/Σd, largest eigenvalues first (Newman, 2006);
    - "laplacian": L = D − A, smallest first;
    - "normalized": D^-½ L D^-½, smallest first.

    Results are cached by the graph's content.

    Args:
        graph: A Graph, or anything that makes one.
        operator: One of the three above.
        size: How many eigenvectors. It is at most N, and rounds up to the end of a tie. By default
            it is min(N, 200), and 100 past half a million nodes; or less if that falls inside a
            very large tie.

    >>> import slepwidget as sw
    >>> square = sw.Graph(np.array([[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]]))
    >>> sw.eigenbasis(square, "laplacian", size=2).values.round(9)
    array([0., 2., 2.])
    """
    graph, operator = as_graph(graph), check_operator(operator)
    if size is None:
        return Eigenbasis(graph, operator, sizes.of_default_size(graph, operator))
    size = min(whole_number(size, "size"), len(graph))
    return Eigenbasis(graph, operator, sizes.of_size(graph, operator, size))
