"""Small graphs whose communities are known."""

import networkx as nx
import numpy as np

import slepwidget as sw

FOUR_EIGHTS = np.repeat([1, 2, 3, 4], 8).tolist()


def two_triangles():
    """Triangles of weight 2, joined by an edge of weight 1."""
    network = nx.Graph()
    network.add_edges_from(["ab", "bc", "ca", "de", "ef", "fd"], weight=2)
    network.add_edge("c", "d", weight=1)
    return sw.Graph(network)


def cycle_and_triangle():
    return sw.Graph(nx.disjoint_union(nx.cycle_graph(4), nx.cycle_graph(3)))


def random_graph(seed, n=14, density=0.3):
    """Weighted, and often in pieces."""
    random = np.random.default_rng(seed)
    weights = np.triu(random.uniform(0.1, 3, (n, n)) * (random.random((n, n)) < density), 1)
    weights[0, 1] = 1
    return sw.Graph(weights + weights.T)
