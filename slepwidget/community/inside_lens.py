"""Communities among the selected nodes, from the Slepian vectors of the local criterion."""

from dataclasses import replace
from functools import partial

import numpy as np

from slepwidget.checks import whole_number
from slepwidget.community.k_means import STARTS, best_assignment
from slepwidget.community.partition import EQUAL_MODULARITY, Partition
from slepwidget.community.points import Points
from slepwidget.community.spectral_clustering import unit_rows
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.spectral import Slepians
from slepwidget.spectral.basis import entries_at
from slepwidget.spectral.concentration import concentration_matrix
from slepwidget.spectral.criteria import CONCENTRATED, Band
from slepwidget.spectral.repeat import SlepianProblem
from slepwidget.spectral.slepians import check_slepians

# The search for k ends once this many values in a row have not raised the modularity.
_PATIENCE = 3


def within(slepians: Slepians, k: int | None = None, *, seed: int = 0) -> Partition:
    """Communities inside the lens: k-means on the selected nodes' first k local modes.

    The local modes are the operator's eigenvectors within the span of the Slepian vectors with
    μ > ½, or of the first k if those are fewer. A node's point is its row of them, scaled to length
    1, and counts by its weight in the selection. The result covers the selected nodes only, and its
    modularity Q is that of their subgraph. By default, `k` is chosen for the highest Q.

    >>> import slepwidget as sw
    >>> basis = sw.eigenbasis(sw.datasets.depression())
    >>> sw.community.within(basis.slepians(range(1, 17), bandwidth=4)).sizes.tolist()
    [8, 8]
    """
    check_slepians(slepians, needs_selection=True)
    basis, selected = slepians.basis, slepians.weights > 0
    subgraph, weights = basis.graph.subgraph(selected), slepians.weights[selected]
    band = Band(basis, slepians.size)
    mu, mixing = band.ranked(concentration_matrix(basis, slepians.weights, band.size))
    rows = entries_at(basis, np.flatnonzero(selected), band.size)

    def points_for(k: int) -> Points:
        span = mixing[:, : max(k, int(np.count_nonzero(mu > CONCENTRATED)))]
        return Points(unit_rows(rows @ band.by_operator(span)[:, :k]), subgraph.labels)

    def groups(points: Points, k: int) -> Partition:
        codes = best_assignment(points, k, STARTS, seed, weights if np.ptp(weights) else None)
        return Partition.of("within", subgraph, codes)

    if k is not None:
        best = groups(points_for(whole_number(k, "k")), k)
    elif not subgraph.n_edges:
        raise InputError(
            "No edge joins two selected nodes, so modularity cannot choose a number of groups.",
            Advice("or another number", k=min(2, len(subgraph))),
        )
    else:
        best = groups(points_for(1), 1)
        for n_groups in range(2, band.size + 2):
            points = points_for(n_groups)
            if n_groups > min(best.k + _PATIENCE, points.n_distinct):
                break
            found = groups(points, n_groups)
            if (found.modularity or 0) > (best.modularity or 0) + EQUAL_MODULARITY:
                best = found
    repeat = partial(_within_again, SlepianProblem.of(slepians), k, seed)
    return replace(best, repeat=repeat, whole=basis.graph)


def _within_again(problem: SlepianProblem, k: int | None, seed: int, graph: Graph) -> Partition:
    return within(problem.solve(graph), k, seed=seed)
