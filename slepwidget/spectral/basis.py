"""The leading eigenvectors of a graph's operator."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import linalg

from slepwidget.errors import InputError
from slepwidget.spectral.conventions import Floats, settle_by_node_order, signs
from slepwidget.spectral.operators import check_operator, operator_matrix

if TYPE_CHECKING:
    from slepwidget.graph import Graph
    from slepwidget.spectral.slepians import Slepians

DEFAULT_SIZE = 200
_solved: dict[tuple[str, str], tuple[Floats, Floats, np.ndarray]] = {}


class Eigenbasis:
    """The leading eigenvalues and eigenvectors of a graph's operator."""

    def __init__(
        self, graph: Graph, operator: str, values: Floats, vectors: Floats, tie_ends: np.ndarray
    ) -> None:
        self.graph, self.operator = graph, operator
        self.values, self.vectors, self.tie_ends = values, vectors, tie_ends
        for array in (values, vectors, tie_ends):
            array.flags.writeable = False

    @classmethod
    def restore(
        cls, graph: Graph, operator: str, values: Floats, vectors: Floats, tie_ends: Any
    ) -> Eigenbasis:
        """A basis that was saved, with the same numbers and no solve."""
        return cls(graph, operator, np.array(values), np.array(vectors), np.array(tie_ends))

    @property
    def size(self) -> int:
        return len(self.values)

    def round_up(self, bandwidth: int) -> int:
        """The end of the tie that `bandwidth` falls in."""
        if not 1 <= bandwidth <= self.size:
            raise InputError(f"The bandwidth must be from 1 to {self.size}, not {bandwidth}.")
        return int(self.tie_ends[np.searchsorted(self.tie_ends, bandwidth)])

    def covering(self, bandwidth: int) -> Eigenbasis:
        """This basis if it holds `bandwidth` vectors, or else a larger one."""
        return self if bandwidth <= self.size else eigenbasis(self.graph, self.operator, bandwidth)

    def at_default_size(self) -> Eigenbasis:
        """The basis of the default size, which is where an automatic bandwidth stops.

        It ends short of min(N, 200) where a very large tie lies across that column. A basis from
        arrays cannot grow, so it may give less.
        """
        return eigenbasis(self.graph, self.operator)

    def slepians(
        self, selection: Any, bandwidth: int | None = None, criterion: str = "concentration"
    ) -> Slepians:
        """The Slepian vectors of `selection` within the first `bandwidth` eigenvectors."""
        from slepwidget.spectral.slepians import solve_slepians

        return solve_slepians(self, selection, bandwidth, criterion)


def eigenbasis(graph: Graph, operator: str = "modularity", size: int | None = None) -> Eigenbasis:
    """The leading `size` eigenvectors of `operator`, rounded up to the end of a tie."""
    key = graph.fingerprint, check_operator(operator)
    if key not in _solved:
        matrix, unit = operator_matrix(graph, operator)
        values, vectors = linalg.eigh(matrix.dense(), driver="evd")
        residuals = np.linalg.norm(matrix @ vectors - vectors * values, axis=0)
        apart = np.diff(values) > residuals[1:] + residuals[:-1] + 100 * np.finfo(float).eps
        _solved[key] = values * unit, vectors, np.flatnonzero(np.append(apart, True)) + 1
    values, vectors, ends = _solved[key]
    ends = ends[: np.searchsorted(ends, min(size or DEFAULT_SIZE, len(graph))) + 1]
    vectors = np.array(vectors[:, : ends[-1]], order="C")
    for start, end in zip([0, *ends], ends, strict=False):
        if end - start > 1:
            vectors[:, start:end] @= settle_by_node_order(vectors[:, start:end])
    return Eigenbasis(graph, operator, values[: ends[-1]], vectors * signs(vectors), ends)
