"""What an exact and a focused basis have in common."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.frozen import frozen_array
from slepwidget.memory import require_memory
from slepwidget.spectral.operators import Operator
from slepwidget.spectral.read_only import ReadOnly


class Basis(ReadOnly, ABC):
    """Orthonormal vectors on a graph, sorted by an operator's eigenvalues.

    A cut is a number of leading columns that splits no tie. Each cut stands for a bandwidth W,
    which in an exact basis equals that number, and in a focused one is larger.

    Attributes:
        values: Each column's eigenvalue: falling for modularity, rising for a Laplacian.
        rows: The rising positions of the nodes where a vector can be non-zero, or a full slice.
        row_vectors: `vectors[rows]`.
        tie_ends: The number of columns at each cut, rising. The last is `size`.
        bandwidths: The W of each cut.
    """

    exact: ClassVar[bool]
    graph: Graph
    operator: Operator
    values: Floats
    rows: Ints | slice
    row_vectors: Floats
    tie_ends: Ints
    bandwidths: Ints

    @property
    def size(self) -> int:
        """The number of vectors."""
        return len(self.values)

    @cached_property
    def vectors(self) -> Floats:
        """N × size and row-major, with orthonormal columns. The rows follow `graph.nodes`."""
        if len(self.row_vectors) == len(self.graph):
            return self.row_vectors
        needed = 8 * len(self.graph) * self.size
        require_memory(needed, "The focused basis on every node", "Use its rows and row_vectors.")
        return frozen_array(on_all_nodes(self, self.row_vectors))

    def round_up(self, bandwidth: int) -> int:
        """The W of the first cut at or above `bandwidth`: the end of the tie that it falls in."""
        return cut_for(self, bandwidth)[1]

    @abstractmethod
    def covering(self, bandwidth: int) -> "Basis":
        """This basis if it reaches `bandwidth`, or else a larger one."""

    @abstractmethod
    def automatic_bandwidth(self, weights: Floats) -> int:
        """The W to use for a selection's weights when none is given."""

    @abstractmethod
    def left_out(self, bandwidth: int) -> Floats:
        """For each node, its row's squared length in the exact band minus that in this basis."""

    @abstractmethod
    def describe(self, weights: Floats, bandwidth: int) -> str:
        """The line of a summary that says what kind of basis this is."""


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


def rises_within(array: np.ndarray, least: int, most: int) -> bool:
    """Whether a saved `array` lists one or more strictly rising integers from `least` to `most`."""
    if array.ndim != 1 or not len(array) or array.dtype.kind not in "iu":
        return False
    return bool(least <= array[0] and array[-1] <= most and (array[:-1] < array[1:]).all())
