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
    # Given an array, igraph makes this view itself, by a call that NumPy 2.6 deprecates.
    ends = np.column_stack([upper.row, upper.col]).astype(np.intp).data
    network = igraph.Graph(n=len(graph), edges=ends)
    return network, upper.data / upper.data.mean()
