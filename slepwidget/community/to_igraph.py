"""A Graph as igraph's C core wants it."""

from typing import Any

import numpy as np
from scipy import sparse

from slepwidget.graph import Graph


def to_igraph(graph: Graph) -> tuple[Any, np.ndarray]:
    """The igraph graph and its weights, scaled to mean 1 so that their unit plays no part."""
    import igraph

    upper = sparse.triu(graph.adjacency, format="coo")
    network = igraph.Graph(n=len(graph), edges=np.column_stack([upper.row, upper.col]))
    return network, upper.data / upper.data.mean()
