"""What an exact and a focused basis have in common."""

from typing import Protocol, Self

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.spectral.operators import Operator


class Basis(Protocol):
    """Orthonormal vectors on a graph, in the order of an operator.

    A band is the first columns, up to one of the `tie_ends`. Each of those cuts stands for the
    bandwidth at the same place in `bandwidths`. In an exact basis the two are equal.
    """

    @property
    def graph(self) -> Graph: ...
    @property
    def operator(self) -> Operator: ...
    @property
    def exact(self) -> bool: ...
    @property
    def size(self) -> int: ...
    @property
    def values(self) -> Floats: ...
    @property
    def vectors(self) -> Floats: ...
    @property
    def tie_ends(self) -> Ints: ...
    @property
    def bandwidths(self) -> Ints: ...

    @property
    def rows(self) -> Ints | slice:
        """The nodes outside which every vector is zero, as an index into the node order."""

    @property
    def row_vectors(self) -> Floats:
        """`vectors[rows]`."""

    def left_out(self, bandwidth: int) -> Floats:
        """Each node's energy in the band that its row of the first columns does not hold."""

    def round_up(self, bandwidth: int) -> int: ...
    def covering(self, bandwidth: int) -> Self: ...
    def automatic_bandwidth(self, weights: Floats) -> int: ...
    def describe(self, weights: Floats, bandwidth: int) -> str: ...


class GrowingBasis(Basis, Protocol):
    """An exact basis, which has a default size that it can grow or shrink to."""

    def at_default_size(self) -> Self: ...


def cut_for(basis: Basis, bandwidth: int) -> tuple[int, int]:
    """The number of columns and the W of the first cut at or above `bandwidth`."""
    if not 1 <= bandwidth <= basis.bandwidths[-1]:
        raise InputError(
            f"This basis holds the bandwidths from 1 to {basis.bandwidths[-1]:,}, not {bandwidth}. "
            "Its covering(bandwidth) gives a larger one."
        )
    index = np.searchsorted(basis.bandwidths, bandwidth)
    return int(basis.tie_ends[index]), int(basis.bandwidths[index])


def entries_at(basis: Basis, nodes: Ints, columns: int) -> Floats:
    """`basis.vectors[nodes, :columns]`, without building a focused basis at full length."""
    if isinstance(basis.rows, slice):
        return basis.row_vectors[nodes, :columns]
    places = np.searchsorted(basis.rows, nodes).clip(max=len(basis.rows) - 1)
    return basis.row_vectors[places, :columns] * (basis.rows[places] == nodes)[:, None]


def on_all_nodes(basis: Basis, row_vectors: Floats) -> Floats:
    """Vectors that are given on `basis.rows`, with zeros on the other nodes."""
    if len(row_vectors) == len(basis.graph):
        return row_vectors
    vectors = np.zeros((len(basis.graph), row_vectors.shape[1]))
    vectors[basis.rows] = row_vectors
    return vectors
