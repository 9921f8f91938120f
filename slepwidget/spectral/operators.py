"""The three operators of a graph, in the one form that the solvers take."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.spectral.conventions import Floats

if TYPE_CHECKING:
    from slepwidget.graph import Graph

Operator = Literal["modularity", "laplacian", "normalized"]
OPERATORS: tuple[Operator, ...] = get_args(Operator)

# This many entries of a vector fit in a core's own cache.
_BAND = 65_536


@dataclass(frozen=True)
class Matrix:
    """A symmetric matrix, `entries` + `spike` `spike`ᵀ, whose smallest eigenvalues are wanted.

    `null` is the first eigenvector of a connected graph's Laplacian, which needs no solving.
    """

    entries: sparse.csr_array
    spike: Floats | None = None
    null: Floats | None = None

    def __len__(self) -> int:
        return int(self.entries.shape[0])

    def __matmul__(self, block: Floats) -> Floats:
        product = (self._for_vectors if block.ndim == 1 else self.entries) @ block
        if self.spike is not None:
            product += np.multiply.outer(self.spike, self.spike @ block)
        return np.asarray(product)

    @cached_property
    def _for_vectors(self) -> sparse.sparray:
        return for_products(self.entries)

    def dense(self) -> Floats:
        array = self.entries.toarray()
        if self.spike is not None:
            array += np.outer(self.spike, self.spike)
        return np.asarray(array)

    def take(self, nodes: np.ndarray) -> Matrix:
        """The rows and columns of `nodes`, in their order."""
        spike = None if self.spike is None else self.spike[nodes]
        return Matrix(self.entries[nodes][:, nodes].sorted_indices(), spike)


def for_products(entries: sparse.csr_array) -> sparse.sparray:
    """The same matrix, laid out for quick products with a vector.

    Where a huge graph's edges run far, nearly every read of the vector misses the cache. A band of
    rows, taken column by column, reads it in order and writes only to a part that the cache holds.
    """
    order = entries.shape[0]
    if order < 6 * _BAND:
        return entries
    places = np.arange(0, entries.nnz, entries.nnz // 1000 + 1)
    rows = np.searchsorted(entries.indptr, places, side="right") - 1
    if np.median(np.abs(entries.indices[places] - rows)) < _BAND / 4:
        return entries
    bands = [entries[first : first + _BAND].tocsc().tocoo() for first in range(0, order, _BAND)]
    return sparse.vstack(bands, format="coo")


def check_operator(operator: object) -> Operator:
    """`operator`, if it names one."""
    if not isinstance(operator, str) or operator not in OPERATORS:
        choices = ", ".join(map(repr, OPERATORS))
        raise InputError(f"There is no operator {operator!r}. Choose one of {choices}.")
    return OPERATORS[OPERATORS.index(operator)]


def require_edges(graph: Graph) -> None:
    if not graph.adjacency.nnz:
        raise InputError(
            "The graph has no edges, so it has no structure to show. "
            "Check the weights, or lower the threshold that removed them."
        )


def operator_matrix(graph: Graph, operator: str) -> tuple[Matrix, float]:
    """The operator as `unit` times a matrix whose norm is about 1, and that `unit`.

    Every tolerance is then relative, whatever the scale of the weights. The unit of modularity is
    negative, which puts the leading eigenvalues of all three operators at the low end.
    """
    require_edges(graph)
    adjacency = sparse.csr_array(graph.adjacency, copy=True)
    if operator == "normalized":
        linked = graph.degrees > 0
        roots = np.sqrt(graph.degrees)
        adjacency.data /= np.repeat(roots, np.diff(adjacency.indptr)) * roots[adjacency.indices]
        return Matrix(sparse.csr_array(sparse.diags_array(linked * 1.0) - adjacency) / 2), 2.0

    largest = float(graph.degrees.max())
    adjacency.data /= largest
    degrees = graph.degrees / largest
    if operator == "laplacian":
        return Matrix(sparse.csr_array(sparse.diags_array(degrees) - adjacency) / 2), 2 * largest

    spike = degrees / np.sqrt(degrees.sum())
    # The largest row sum of A² bounds the square of A's norm.
    norm = float(max(np.sqrt((adjacency @ degrees).max()), spike @ spike))
    adjacency.data /= -norm
    return Matrix(adjacency, spike / np.sqrt(norm)), -norm * largest
