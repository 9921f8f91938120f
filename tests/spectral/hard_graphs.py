"""Graphs that trouble eigensolvers, and their spectra straight from the definitions."""

from functools import partial

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.spectral import disk_cache, memory_cache, sizes
from slepwidget.spectral.solve import solve_spectrum


def from_networkx(network):
    return sw.Graph(nx.to_scipy_sparse_array(network, dtype=float))


def union(*networks):
    return from_networkx(nx.disjoint_union_all(networks))


def twin_leaves(core, hubs, leaves):
    network = nx.connected_watts_strogatz_graph(core, 6, 0.3, seed=1)
    network.add_edges_from((hub, (hub, leaf)) for hub in range(hubs) for leaf in range(leaves))
    return from_networkx(network)


def spider(legs, length):
    network = nx.Graph()
    for leg in range(legs):
        nx.add_path(network, ["body", *((leg, step) for step in range(length))])
    return from_networkx(network)


def reweighted(graph, orders):
    upper = sparse.triu(graph.adjacency, format="csr")
    upper.data = 10 ** np.random.default_rng(0).uniform(-orders / 2, orders / 2, upper.nnz)
    return sw.Graph(upper + upper.T)


def one_heavy_edge(n, weight):
    adjacency = planted(n).adjacency.tolil()
    adjacency[0, 1] = adjacency[1, 0] = weight
    return sw.Graph(adjacency.tocsr())


def hard_graphs(n):
    """Builders of graphs with about `n` nodes, by name."""
    side = round(n**0.5)
    random = nx.gnm_random_graph
    return {
        "planted": lambda: planted(n),
        "path": lambda: from_networkx(nx.path_graph(n)),
        "ring": lambda: from_networkx(nx.cycle_graph(n)),
        "grid": lambda: from_networkx(nx.grid_2d_graph(side, side)),
        "torus": lambda: from_networkx(nx.grid_2d_graph(side, side, periodic=True)),
        "star": lambda: from_networkx(nx.star_graph(n // 2)),
        "hypercube": lambda: from_networkx(nx.hypercube_graph(int(np.log2(n)))),
        "binary tree": lambda: from_networkx(nx.balanced_tree(2, int(np.log2(n)) - 1)),
        "twin leaves": lambda: twin_leaves(n - 50, 5, 10),
        "spider": lambda: spider(12, n // 12),
        "hubs": lambda: from_networkx(nx.barabasi_albert_graph(n, 2, seed=0)),
        "few items": lambda: from_networkx(nx.bipartite.random_graph(8, n // 2, 0.5, seed=0)),
        "copies": lambda: union(*[random(n // 3, n, seed=0)] * 3),
        "many components": lambda: union(
            random(n - 60, 3 * n, seed=0), *[nx.path_graph(3)] * 15, nx.empty_graph(15)
        ),
        "twelve orders": lambda: reweighted(planted(n), 12),
        "twelve orders on a path": lambda: reweighted(from_networkx(nx.path_graph(n)), 12),
        "one heavy edge": lambda: one_heavy_edge(n, 1e4),
    }


def dense_operator(graph, operator):
    adjacency = graph.adjacency.toarray()
    degrees = adjacency.sum(axis=1)
    if operator == "modularity":
        return adjacency - np.outer(degrees, degrees) / degrees.sum()
    laplacian = np.diag(degrees) - adjacency
    if operator == "laplacian":
        return laplacian
    scale = np.divide(1, np.sqrt(degrees), out=np.zeros(len(degrees)), where=degrees > 0)
    return laplacian * np.outer(scale, scale)


def dense_spectrum(graph, operator):
    """The dense operator, its eigenvalues with the leading first, and its norm."""
    matrix = dense_operator(graph, operator)
    values = np.linalg.eigvalsh(matrix)
    return matrix, values[::-1] if operator == "modularity" else values, np.abs(values).max()


def assert_matches_dense(basis, size):
    matrix, values, norm = dense_spectrum(basis.graph, basis.operator)
    vectors = basis.vectors
    assert basis.size >= size
    assert_allclose(basis.values, values[: basis.size], rtol=0, atol=1e-11 * norm)
    assert np.linalg.norm(matrix @ vectors - vectors * basis.values, axis=0).max() < 1e-10 * norm
    assert_allclose(vectors.T @ vectors, np.eye(basis.size), atol=1e-12)
    gaps = np.abs(np.diff(values, append=np.inf))[: basis.size] / norm
    is_end = np.isin(np.arange(basis.size) + 1, basis.tie_ends)
    assert gaps[is_end].min() > 1e-14
    assert gaps[~is_end].max(initial=0) < 1e-10


def fresh(graph, operator="modularity", size=None):
    memory_cache.forget()
    return sw.eigenbasis(graph, operator, size)


def force_route(monkeypatch, route):
    """Solve every basis by the named route, even where another is cheaper."""
    monkeypatch.setattr(sizes, "solve_spectrum", partial(solve_spectrum, route=route))


def forbid_solving(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("The basis was solved again")

    monkeypatch.setattr(sizes, "solve_spectrum", refuse)


@pytest.fixture(autouse=True)
def empty_caches(monkeypatch, tmp_path):
    """Import this into a test module, so that each of its tests solves for itself."""
    monkeypatch.setenv("SLEPWIDGET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(disk_cache, "SLOW_SECONDS", np.inf)
    memory_cache.forget()
    yield
    memory_cache.forget()
