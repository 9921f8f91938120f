"""Communities among the selected nodes, from their local modes."""

from dataclasses import replace
from functools import partial

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.checks import whole_number
from slepwidget.community.k_means import STARTS, best_assignment
from slepwidget.community.partition import Partition
from slepwidget.community.points import Points
from slepwidget.community.spectral_clustering import unit_rows
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.spectral import Slepians
from slepwidget.spectral.basis import entries_at
from slepwidget.spectral.concentration import concentration_matrix
from slepwidget.spectral.criteria import CONCENTRATED, Band
from slepwidget.spectral.repeat import Recipe

# The search for k ends once this many in a row have not raised Q.
_PATIENCE = 3


def within(slepians: Slepians, k: int | None = None, *, seed: int = 0) -> Partition:
    """Communities inside the lens: k-means on the selected nodes' first k local modes.

    The modes are the operator's own, in the span of the concentrated vectors, or of the first k
    if fewer are concentrated. The points are their unit-length rows, and each counts by its weight
    in the selection. The result covers the selected nodes only, and its Q is that of their
    subgraph. With no `k`, it is the one that gives the highest Q.

    >>> import slepwidget as sw
    >>> basis = sw.eigenbasis(sw.datasets.depression())
    >>> sw.community.within(basis.slepians(range(1, 17), bandwidth=4)).sizes.tolist()
    [8, 8]
    """
    if not isinstance(slepians, Slepians):
        raise InputError(
            f"within needs Slepians, not a {type(slepians).__name__}. "
            "Pass explorer.slepians or basis.slepians(selection)."
        )
    if not slepians.weights.any():
        raise InputError("Nothing is selected. Select the nodes to look for communities in.")
    modes = _LocalModes(slepians)
    found = modes.best_groups(seed) if k is None else modes.groups(whole_number(k, "k"), seed)
    repeat = partial(_within_again, Recipe.of(slepians), k, seed)
    return replace(found, repeat=repeat, whole=slepians.basis.graph)


def _within_again(recipe: Recipe, k: int | None, seed: int, graph: Graph) -> Partition:
    return within(recipe.solve(graph), k, seed=seed)


class _LocalModes:
    def __init__(self, slepians: Slepians) -> None:
        selected = slepians.weights > 0
        self._band = Band(slepians.basis, slepians.size)
        matrix = concentration_matrix(slepians.basis, slepians.weights, slepians.size)
        mu, self._mixing = self._band.ranked(matrix)
        self._n_concentrated = int(np.count_nonzero(mu > CONCENTRATED))
        self._rows = entries_at(slepians.basis, np.flatnonzero(selected), slepians.size)
        self._weights = slepians.weights[selected]
        self._part = slepians.basis.graph.subgraph(selected)

    def _directions(self, k: int) -> Floats:
        span = self._mixing[:, : max(k, self._n_concentrated)]
        return unit_rows(self._rows @ self._band.by_operator(span)[:, :k])

    def groups(self, k: int, seed: int) -> Partition:
        points = Points(self._directions(k), self._part.labels)
        weights = None if np.ptp(self._weights) == 0 else self._weights
        return Partition.of("within", self._part, best_assignment(points, k, STARTS, seed, weights))

    def best_groups(self, seed: int) -> Partition:
        if not self._part.n_edges:
            raise InputError(
                "No edge joins two selected nodes, so modularity cannot choose a number of groups.",
                Advice("or another number", k=min(2, len(self._part))),
            )
        best = self.groups(1, seed)
        for k in range(2, self._band.size + 2):
            if k > best.k + _PATIENCE or k > len(np.unique(self._directions(k), axis=0)):
                break
            found = self.groups(k, seed)
            if (found.modularity or 0) > (best.modularity or 0) + 1e-12:
                best = found
        return best
