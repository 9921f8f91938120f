"""Focused bases against dense solutions, at the W that they report."""

from functools import cache
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg
from scipy.sparse.csgraph import breadth_first_order

import slepwidget as sw
from benchmarks.focus_error import GRAPHS, Dense, build, cliques_on_hubs, compare, selections
from slepwidget.eigensolver import quadrature
from slepwidget.spectral import OPERATORS, focused
from slepwidget.spectral.focus import solver
from slepwidget.spectral.focused import estimated_bandwidth, ladder
from tests.spectral.hard_graphs import from_networkx, union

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


@pytest.fixture(autouse=True)
def own_rungs(monkeypatch):
    """Some tests change the solver, so none shares its rungs with another."""
    monkeypatch.setattr(focused, "_recent", {})


@pytest.fixture
def as_if_large(monkeypatch):
    """Focus even where exact eigenvectors would be quick, as they are on these small graphs."""
    monkeypatch.setattr(solver, "_QUICK_ENTRIES", 0)
    monkeypatch.setattr(solver, "_EXACT_VECTORS_HELD", 10)
    monkeypatch.setattr(solver, "default_size", lambda nodes: 50)


def ball(graph, centre, size):
    weights = np.zeros(len(graph))
    weights[breadth_first_order(graph.adjacency, centre, return_predecessors=False)[:size]] = 1
    return weights


def solved(graph, operator, weights, bandwidth=None):
    return next(ladder(graph, operator, weights)).slepians(weights, bandwidth)


def assert_agrees(dense, slepians):
    """Returns whether the concentrations had a gap, so that the subspaces were compared."""
    vectors, weights, mu = slepians.vectors, slepians.weights, slepians.concentrations
    assert not slepians.exact
    assert_allclose(vectors.T @ vectors, np.eye(len(mu)), atol=1e-11)
    assert_allclose(vectors.T @ (weights[:, None] * vectors), np.diag(mu), atol=1e-9)
    assert dense.least_energy(slepians) >= 0.97

    bandwidth = dense.round_up(slepians.bandwidth)
    _, singular, mixing = np.linalg.svd(dense.inside(weights)[:, :bandwidth], full_matrices=False)
    exact_mu = singular**2
    assert_allclose(np.append(mu, np.zeros(5))[: min(5, len(singular))], exact_mu[:5], atol=0.1)
    assert mu.sum() == pytest.approx(exact_mu.sum(), rel=0.25)
    gaps = -np.diff(exact_mu, append=0)[exact_mu > 0.5]
    count, has_gap = int(gaps.argmax()) + 1, gaps.max() > 0.15
    if has_gap:
        cosines = mixing[:count] @ dense.transform(vectors[:, :count])[:bandwidth]
        assert np.square(cosines).sum() / count >= 0.9
    return has_gap


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", BUILDERS)
def test_balls_and_weights_agree_with_the_dense_solution(name, operator):
    graph = small_graph(name)
    dense, fading = Dense(graph, operator), (ball(graph, 500, 20) + ball(graph, 500, 45)) / 2
    cases = [(ball(graph, 300, 25), None), (ball(graph, 700, 30), 300), (fading, None)]
    gaps = [assert_agrees(dense, solved(graph, operator, *case)) for case in cases]
    assert any(gaps)


@pytest.mark.usefixtures("as_if_large")
def test_few_leading_concentrations_are_off_by_a_tenth_at_any_cut():
    rows = []
    for name, operator in zip(GRAPHS, [*OPERATORS] * 3, strict=False):
        graph = build(name, 1000, seed=2)
        dense = Dense(graph, operator)
        for _, weights in selections(graph, seed=2):
            rows += compare(graph, operator, weights, dense)
    table = pd.DataFrame(rows)
    automatic = table[table["is_automatic"]]
    assert len(automatic) >= 30 and len(table) >= 25 * len(automatic)
    assert (automatic["error"] > 0.1).mean() < 0.03
    assert (table["error"] > 0.1).mean() < 0.01
    assert automatic["W error"].median() < 0.05


def test_the_power_grid(data_dir):
    graph = sw.read(data_dir / "networks" / "power.gml.zip")
    dense = Dense(graph, "modularity", np.float32)
    results = [sw.slepians(graph, ball(graph, centre, 30)) for centre in (100, 2000, 4000)]
    assert sum(assert_agrees(dense, slepians) for slepians in results)


def test_a_band_that_ends_with_a_long_tie_is_left_to_the_exact_solver(monkeypatch):
    graph = from_networkx(cliques_on_hubs(2400))
    weights, dense = ball(graph, 1, 10), Dense(graph, "modularity")
    assert not list(ladder(graph, "modularity", weights))
    # The cliques give some 240 positive eigenvalues, mostly tied. The next tie is negative.
    assert 200 < dense.round_up(estimated_bandwidth(graph, "modularity", weights)) <= dense.useful

    # Where that would take too long, each W still names the band that its vectors stand for.
    monkeypatch.setattr(solver, "_QUICK_ENTRIES", 0)
    focused._recent.clear()
    rungs = list(ladder(graph, "modularity", weights))
    assert 200 < dense.round_up(rungs[0].checked_bandwidth) <= dense.useful
    assert max(dense.errors(rung).max() for rung in rungs) < 0.1


@pytest.mark.usefixtures("as_if_large")
def test_a_bandwidth_past_a_tie_has_the_tie_s_vectors():
    graph = from_networkx(nx.bipartite.gnmk_random_graph(500, 1600, 7000, seed=1))
    weights = ball(graph, int(graph.degrees.argmax()), 8)
    dense, slepians = Dense(graph, "normalized"), solved(graph, "normalized", weights)
    assert_agrees(dense, slepians)
    past_tie = slepians.basis.slepians(weights, 1000)
    assert_agrees(dense, past_tie)
    assert dense.round_up(past_tie.bandwidth) >= 1600
    assert past_tie.n_concentrated == 7


@pytest.mark.parametrize("operator", OPERATORS)
def test_the_order_of_the_nodes_barely_moves_the_bandwidth(operator):
    graph = from_networkx(nx.bipartite.gnmk_random_graph(500, 1600, 7000, seed=1))
    weights = ball(graph, int(graph.degrees.argmax()), 8)
    found = []
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(len(graph))
        shuffled = sw.Graph(graph.adjacency[order][:, order])
        found.append(estimated_bandwidth(shuffled, operator, weights[order]))
    assert max(found) < 1.2 * min(found)


def test_hubs_under_the_laplacian_get_the_rule_s_bandwidth_at_any_scale_of_weights():
    graph = from_networkx(nx.barabasi_albert_graph(1200, 2, seed=1))
    hubs = np.isin(np.arange(1200), np.argsort(-graph.degrees)[2:8]) * 1.0
    dense, slepians = Dense(graph, "laplacian"), solved(graph, "laplacian", hubs)
    assert_agrees(dense, slepians)
    assert slepians.bandwidth < len(graph)
    assert slepians.bandwidth == pytest.approx(dense.automatic_bandwidth(hubs), abs=5)
    assert slepians.n_concentrated < 6

    scaled = solved(sw.Graph(graph.adjacency * 1e-7), "laplacian", hubs)
    assert scaled.bandwidth == slepians.bandwidth
    assert_allclose(scaled.concentrations[:6], slepians.concentrations[:6], atol=1e-3)


def test_a_failure_of_lapack_s_quick_method_changes_nothing(monkeypatch):
    def only_by_qr(*arguments, lapack_driver=None):
        if lapack_driver != "stev":
            raise linalg.LinAlgError
        return linalg.eigh_tridiagonal(*arguments, lapack_driver=lapack_driver)

    run = quadrature.LanczosQuadrature(np.arange(4.0).__mul__, np.full(4, 0.5))
    monkeypatch.setattr(quadrature, "eigh_tridiagonal", only_by_qr)
    assert_allclose(run.gauss_rule(4)[:2], [range(4), [0.25] * 4], atol=1e-12)


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_neighbourhood_too_small_is_widened_and_a_sufficient_one_is_kept(operator, monkeypatch):
    monkeypatch.setattr(solver, "_FEWEST_NODES", 0)
    graph = from_networkx(nx.grid_2d_graph(36, 36))
    slepians = solved(graph, operator, ball(graph, 666, 13))
    assert 4 * 13 < len(slepians.basis.rows) < len(graph)
    assert Dense(graph, operator).errors(slepians.basis).max() < 0.1


def test_too_few_steps_are_noticed(monkeypatch):
    monkeypatch.setattr(solver, "_FEWEST_STEPS", 2)
    monkeypatch.setattr(solver, "_FEWEST_VECTORS", 0)
    graph = small_graph("grid")
    dense, weights = Dense(graph, "modularity"), ball(graph, 300, 2)
    assert dense.errors(next(ladder(graph, "modularity", weights))).max() < 0.1
    monkeypatch.setattr(solver, "_TOLERANCE", 1)
    focused._recent.clear()
    assert dense.errors(next(ladder(graph, "modularity", weights))).max() > 0.1


def test_a_ladder_starts_at_the_automatic_bandwidth_rises_and_is_solved_once(monkeypatch):
    graph = small_graph("grid")
    arguments = graph, "normalized", ball(graph, 300, 12)
    rungs = list(ladder(*arguments))
    assert rungs[0].checked_bandwidth == estimated_bandwidth(*arguments)
    assert len(rungs) > 2
    for lower, upper in pairwise(rung.bandwidths[-1] for rung in rungs):
        assert upper >= min(1.8 * lower, len(graph))
    wider = rungs[0].covering(rungs[0].bandwidths[-1] + 1)
    assert_array_equal(wider.row_vectors, rungs[1].row_vectors)

    focused._recent.clear()
    again = list(ladder(sw.Graph(graph.adjacency), *arguments[1:]))
    monkeypatch.setattr(focused, "FocusSolver", None)
    for rung, *others in zip(rungs, again, ladder(*arguments), strict=True):
        assert_array_equal([other.row_vectors for other in others], [rung.row_vectors] * 2)


def test_past_the_end_of_a_ladder_the_basis_is_exact(monkeypatch):
    graph = small_graph("grid")
    first = next(ladder(graph, "laplacian", ball(graph, 300, 3)))
    monkeypatch.setattr(solver, "_MOST_ROUNDS", 0)
    wider = first.covering(700)
    assert wider.exact and wider.size >= 700 > first.bandwidths[-1]
