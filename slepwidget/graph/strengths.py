"""The edges' strengths: their weights on a scale that a few heavy ones cannot dominate."""

import numpy as np
from scipy import sparse

from slepwidget.graph.core import Graph


def edge_strengths(graph: Graph) -> sparse.csr_array:
    """The upper triangle, with each weight as a strength from 1 to 127 that carries its sign."""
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
