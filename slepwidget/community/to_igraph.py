"""Converting a Graph for igraph's community methods."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from slepwidget.graph import Graph

if TYPE_CHECKING:
    import igraph


def to_igraph(graph: Graph) -> tuple["igraph.Graph", np.ndarray]:
    """The igraph graph and its weights, scaled to mean 1 so that their unit plays no part."""
    import igraph

    upper = sparse.triu(graph.adjacency, format="coo")
    # igraph reads pairs from an iterator several times faster than from an array.
    network = igraph.Graph(len(graph), zip(upper.row.tolist(), upper.col.tolist(), strict=True))
    return network, upper.data / upper.data.mean()
