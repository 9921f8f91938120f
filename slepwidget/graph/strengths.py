"""Heavy weights: whether a few of them dominate, and a scale on which they cannot."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from slepwidget.graph.core import Graph
from slepwidget.wording import count

# Ties are few if they are this share of all, or in a small graph this many. Face-to-face contacts
# at work need 0.4% for half of the squared weights, a worm's synapses 3%, and air routes 9%.
_FEW_SHARE = 0.01
_FEW_TIES = 3
# In a tiny graph a few ties always hold half, so the heaviest must also be this many medians.
_HEAVY = 10

_strengths: WeakKeyDictionary[Graph, sparse.csr_array] = WeakKeyDictionary()


def heavy_ties(graph: Graph) -> str | None:
    """A sentence that says so, if a few heavy ties make the leading eigenvectors.

    The squared weights sum to the adjacency matrix's squared eigenvalues, so ties that hold half
    of that sum take the leading eigenvectors for themselves.
    """
    weights = graph.adjacency.data
    if not len(weights) or weights.max() < _HEAVY * weights.min():
        return None
    weights = np.sort(weights)[::-2]  # Each edge is stored twice.
    if weights[0] < _HEAVY * (median := np.median(weights)):
        return None
    squares = np.cumsum((weights / weights[0]) ** 2)
    few = int(np.searchsorted(squares, squares[-1] / 2)) + 1
    if few > max(_FEW_SHARE * len(weights), _FEW_TIES):
        return None
    return (
        f"The picture rests on the heaviest {few:,} of {count(len(weights), 'tie')}: the median "
        f"weight is {median:,.4g} and the largest {weights[0]:,.4g}. "
        'graph.reweight("log") evens them out.'
    )


def signs_fact(graph: Graph) -> str:
    """What every picture of a graph with negative edges says about them, or else nothing."""
    if graph.signs is None:
        return ""
    return "negative edges repel" if graph.repels else "negative edges count as positive"


def edge_strengths(graph: Graph) -> sparse.csr_array:
    """The upper triangle, with each weight as a strength from 1 to 127 that carries its sign."""
    if graph not in _strengths:
        _strengths[graph] = _as_strengths(graph)
    return _strengths[graph]


def _as_strengths(graph: Graph) -> sparse.csr_array:
    matrix = graph.adjacency
    rows = np.repeat(np.arange(len(graph), dtype=np.int32), np.diff(matrix.indptr))
    upper = matrix.indices > rows
    weights = matrix.data[upper]
    # Scale by a high quantile of a sample, so that a few very heavy edges do not fade the rest.
    heavy = np.quantile(weights[:: len(weights) // 100_000 + 1], 0.98) if len(weights) else 1.0
    share = np.sqrt(np.minimum(weights / heavy, 1.0))
    if (share == 1).all():
        # Where all edges are alike, none is drawn at full strength.
        share *= 0.7
    strengths = np.ceil(share * np.iinfo(np.int8).max).clip(1).astype(np.int8)
    if graph.signs is not None:
        strengths *= graph.signs.data[upper]
    starts = np.append(0, np.cumsum(np.bincount(rows[upper], minlength=len(graph))))
    return sparse.csr_array((strengths, matrix.indices[upper], starts), shape=matrix.shape)
