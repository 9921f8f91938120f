"""Focused bases against dense solutions."""

from functools import cache

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg
from scipy.sparse.csgraph import breadth_first_order

import slepwidget as sw
from slepwidget.spectral import OPERATORS
from slepwidget.spectral.focus import neighbourhood, solver
from slepwidget.spectral.focused import estimated_bandwidth, focused_basis, ladder
from tests.spectral.hard_graphs import dense_operator, from_networkx, union

BUILDERS = {
    "grid": lambda: from_networkx(nx.grid_2d_graph(36, 36)),
    "tree": lambda: from_networkx(nx.random_labeled_tree(1300, seed=1)),
    "balanced tree": lambda: from_networkx(nx.balanced_tree(3, 6)),
    "pieces": lambda: union(
        nx.powerlaw_cluster_graph(600, 2, 0.8, seed=0),
        nx.grid_2d_graph(20, 20),
        *[nx.barbell_graph(5, 2)] * 20,
        nx.empty_graph(30),
    ),
}


@cache
def small_graph(name):
    return BUILDERS[name]()


def ball(graph, centre, size):
    weights = np.zeros(len(graph))
    weights[breadth_first_order(graph.adjacency, centre, return_predecessors=False)[:size]] = 1
    return weights


class Dense:
    """Every eigenpair of an operator, from LAPACK.

    The eigenvectors are kept as QZ, with Q in Householder form and Z those of the tridiagonal
    matrix. Multiplying them out would take most of the time.
    """

    def __init__(self, graph, operator, precision=np.float64):
        sign = -1 if operator == "modularity" else 1
        matrix = (sign * dense_operator(graph, operator)).astype(precision)
        sytrd, self.ormqr = linalg.get_lapack_funcs(("sytrd", "ormqr"), (matrix,))
        packed, diagonal, beside, self.tau, _ = sytrd(matrix.T, lower=1, lwork=64 * len(matrix))
        self.reflectors = np.asfortranarray(packed[1:, :-1])
        bands = np.array([diagonal, np.pad(beside, (0, 1))], np.float64)
        try:
            values, self.z = linalg.eigh_tridiagonal(bands[0], bands[1, :-1])
        except linalg.LinAlgError:  # An older SciPy's method fails on some large ties.
            values, self.z = linalg.eig_banded(bands, lower=True)
        self.ends = np.flatnonzero(np.diff(values, append=np.inf) > 1e-9) + 1

    def transform(self, signals):
        """The graph Fourier transform of each column: its product with each eigenvector."""
        rotated = self.ormqr("L", "T", self.reflectors, self.tau, signals[1:], lwork=10_000)[0]
        return self.z.T @ np.vstack([signals[:1], rotated])

    def least_energy(self, slepians, bandwidth):
        """Of the concentrated vectors, within the first 1.25 times `bandwidth` eigenvectors."""
        wide = self.ends[np.searchsorted(self.ends, min(int(1.25 * bandwidth), self.ends[-1]))]
        concentrated = slepians.vectors[:, : slepians.n_concentrated]
        return np.square(self.transform(concentrated)[:wide]).sum(axis=0).min()

    def assert_agrees(self, slepians):
        """Returns whether the concentrations had a gap, so that the subspaces were compared."""
        vectors, weights, mu = slepians.vectors, slepians.weights, slepians.concentrations
        assert not slepians.exact
        assert_allclose(vectors.T @ vectors, np.eye(len(mu)), atol=1e-11)
        assert_allclose(vectors.T @ (weights[:, None] * vectors), np.diag(mu), atol=1e-9)

        # A cut stands for the exact one with the same trace C, whose W it estimates.
        impulses = np.arange(len(weights))[:, None] == np.flatnonzero(weights)
        inside = self.transform(np.sqrt(weights)[:, None] * impulses).T
        traces = np.cumsum(np.square(inside).sum(axis=0))[self.ends - 1]
        matched = self.ends[np.argmin(np.abs(traces - mu.sum()))]
        assert self.least_energy(slepians, matched) >= 0.97
        assert self.least_energy(slepians, slepians.bandwidth) >= 0.97
        at_estimate = traces[np.argmin(np.abs(self.ends - slepians.bandwidth))]
        assert at_estimate == pytest.approx(mu.sum(), rel=0.25)

        _, singular, mixing = np.linalg.svd(inside[:, :matched], full_matrices=False)
        exact_mu = singular**2
        gaps = -np.diff(exact_mu, append=0)[exact_mu > 0.5]
        count, has_gap = int(gaps.argmax()) + 1, gaps.max() > 0.15
        if has_gap:
            cosines = mixing[:count] @ self.transform(vectors[:, :count])[:matched]
            assert np.square(cosines).sum() / count >= 0.9
        return has_gap


def focused(graph, operator, weights, bandwidth=None):
    return focused_basis(graph, operator, weights, bandwidth).slepians(weights)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", BUILDERS)
def test_balls_and_weights_agree_with_the_dense_solution(name, operator):
    graph = small_graph(name)
    dense, fading = Dense(graph, operator), (ball(graph, 500, 20) + ball(graph, 500, 45)) / 2
    cases = [(ball(graph, 300, 25), None), (ball(graph, 700, 30), 300), (fading, None)]
    gaps = [dense.assert_agrees(focused(graph, operator, *case)) for case in cases]
    assert any(gaps)


@pytest.mark.parametrize("operator", ["modularity", "laplacian"])
def test_the_airports_countries(airports, operator):
    dense = Dense(airports, operator)
    countries = [airports.nodes["country"] == name for name in ("Japan", "Norway", "Kenya")]
    results = [focused(airports, operator, inside.to_numpy(float)) for inside in countries]
    assert sum(dense.assert_agrees(slepians) for slepians in results) >= 2


def test_the_power_grid(data_dir):
    graph = sw.read(data_dir / "networks" / "power.gml.zip")
    dense = Dense(graph, "modularity", np.float32)
    results = [sw.slepians(graph, ball(graph, centre, 30)) for centre in (100, 2000, 4000)]
    assert sum(dense.assert_agrees(slepians) for slepians in results)


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_neighbourhood_too_small_is_widened_and_a_sufficient_one_is_kept(operator, monkeypatch):
    monkeypatch.setattr(neighbourhood, "_SMALLEST", 26)
    monkeypatch.setattr(neighbourhood, "_NODES_PER_SELECTED", 1)
    graph = from_networkx(nx.path_graph(1500))
    slepians = focused(graph, operator, ball(graph, 700, 25), 300)
    assert 26 < len(slepians.basis.rows) < 1500
    Dense(graph, operator).assert_agrees(slepians)


def test_too_few_steps_are_noticed(monkeypatch):
    monkeypatch.setattr(solver, "_FIRST_STEPS", 2)
    graph = small_graph("grid")
    dense, weights = Dense(graph, "modularity"), ball(graph, 300, 25)
    dense.assert_agrees(focused(graph, "modularity", weights, 250))
    monkeypatch.setattr(solver, "any_leaks", lambda *arguments: False)
    assert dense.least_energy(focused(graph, "modularity", weights, 250), 250) < 0.97


def test_a_ladder_starts_at_the_automatic_bandwidth_rises_and_is_solved_once():
    graph = small_graph("grid")
    arguments = graph, "normalized", ball(graph, 300, 12)
    rungs = list(ladder(*arguments))
    assert rungs[0].checked_bandwidth == estimated_bandwidth(*arguments)
    assert len(rungs) > 1
    assert (np.diff([rung.bandwidths[-1] for rung in rungs]) > 0).all()
    assert list(ladder(*arguments)) == rungs
    assert rungs[0].covering(rungs[0].bandwidths[-1] + 1) is rungs[1]
    for rung, again in zip(rungs, ladder(*arguments, cache=False), strict=True):
        assert again is not rung
        assert np.array_equal(again.row_vectors, rung.row_vectors)
