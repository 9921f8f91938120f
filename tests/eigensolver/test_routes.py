import threading
from functools import cache

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget import memory, progress
from slepwidget.eigensolver import deflation, filters, lanczos, routes, symmetric_matrix, workers
from slepwidget.errors import ConvergenceError, TooLargeError
from slepwidget.spectral import OPERATORS, solve
from tests.spectral.hard_graphs import (
    assert_matches_dense,
    empty_caches,  # noqa: F401
    force_route,
    fresh,
    from_networkx,
    hard_graphs,
    union,
)

BUILDERS = hard_graphs(400)
ROUTES = [(operator, route) for route in ("chebyshev", "shift-invert") for operator in OPERATORS]
# No polynomial can part this Laplacian's eigenvalues, so it has a test of the route that it takes.
FORCED = [
    (name, operator, route)
    for name in BUILDERS
    for operator, route in ROUTES
    if name != "twelve orders on a path" or route != "chebyshev" or operator == "modularity"
]


@cache
def hard_graph(name):
    return BUILDERS[name]()


@cache
def dense_basis(name, operator):
    basis = fresh(hard_graph(name), operator, 20)
    assert_matches_dense(basis, 20)
    return basis


@pytest.mark.parametrize(("name", "operator", "route"), FORCED)
def test_each_route_agrees_with_the_dense_solution(name, operator, route, monkeypatch):
    by_dense = dense_basis(name, operator)
    force_route(monkeypatch, route)
    basis = fresh(hard_graph(name), operator, 20)
    assert_matches_dense(basis, 20)
    if not name.startswith("twelve orders"):
        assert_array_equal(basis.tie_ends, by_dense.tie_ends)
        assert_allclose(basis.vectors, by_dense.vectors, atol=1e-6)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", ["hypercube", "twin leaves", "twelve orders", "many components"])
def test_the_route_that_is_chosen_agrees_too(name, operator):
    assert_matches_dense(sw.eigenbasis(hard_graphs(1030)[name](), operator, 40), 40)


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
def test_twelve_orders_on_a_path_need_no_dense_fallback(operator, monkeypatch):
    force_route(monkeypatch, "iterative")
    basis = sw.eigenbasis(hard_graphs(1030)["twelve orders on a path"](), operator, 10)
    assert_matches_dense(basis, 10)


def test_a_polynomial_that_cannot_part_the_eigenvalues_returns_nothing(monkeypatch):
    force_route(monkeypatch, "chebyshev")
    monkeypatch.setattr("slepwidget.eigensolver.density._MOST_STEPS", 300)
    with pytest.raises(ConvergenceError, match=r"too close together.*graph\.binary"):
        sw.eigenbasis(hard_graph("twelve orders on a path"), "laplacian", 20)


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
def test_a_small_component_may_hold_most_of_the_leading_eigenvalues(operator):
    graph = union(nx.gnm_random_graph(700, 7000, seed=0), nx.path_graph(150), nx.cycle_graph(90))
    assert_matches_dense(sw.eigenbasis(graph, operator, 60), 60)


def test_the_deflation_check_finds_what_lanczos_dropped(monkeypatch):
    run, rounds = lanczos.BlockLanczos.run, []

    def forgetful(self, *arguments):
        rows, weights = run(self, *arguments)
        rounds.append(len(rows))
        kept = np.arange(len(rows)) != (7 if len(rounds) == 1 else -1)
        return rows[kept], weights[kept]

    monkeypatch.setattr(lanczos.BlockLanczos, "run", forgetful)
    force_route(monkeypatch, "chebyshev")
    assert_matches_dense(sw.eigenbasis(planted(500), size=20), 20)
    assert len(rounds) > 1


@pytest.mark.parametrize("operator", OPERATORS)
def test_cache_blocked_products_agree_with_the_dense_solution(operator, monkeypatch):
    force_route(monkeypatch, "chebyshev")
    monkeypatch.setattr(symmetric_matrix, "_CACHED_ENTRIES", 48)
    assert symmetric_matrix.cache_blocked(planted(500).adjacency).format == "coo"
    assert symmetric_matrix.cache_blocked(hard_graph("path").adjacency).format == "csr"
    assert_matches_dense(sw.eigenbasis(planted(500), operator, 20), 20)


def test_restarts_keep_the_lanczos_basis_small(monkeypatch):
    force_route(monkeypatch, "chebyshev")
    monkeypatch.setattr(lanczos, "max_basis_size", lambda count, block: count + 16)
    assert_matches_dense(sw.eigenbasis(planted(500), size=20), 20)


def test_a_solve_that_cannot_converge_falls_back_or_says_so(monkeypatch):
    monkeypatch.setattr(deflation, "MAX_RESIDUAL", 0.0)
    assert_matches_dense(sw.eigenbasis(planted(700), size=5), 5)
    force_route(monkeypatch, "iterative")
    with pytest.raises(ConvergenceError, match="modularity basis of 5 vectors did not converge"):
        fresh(planted(700), size=5)


@pytest.mark.parametrize(("operator", "route"), ROUTES[::2])
def test_threads_change_nothing(operator, route, monkeypatch):
    force_route(monkeypatch, route)
    with threadpool_limits(2):
        alone = fresh(hard_graph("torus"), operator, 10)
        monkeypatch.setattr(workers, "_FEWEST_NONZEROS_FOR_THREADS", 0)
        assert_array_equal(fresh(hard_graph("torus"), operator, 10).vectors, alone.vectors)


def test_progress_rises():
    seen = []
    with progress.report_progress_to(lambda task, fraction: seen.append((task, fraction))):
        sw.eigenbasis(hard_graphs(1030)["hypercube"](), size=20)
    tasks, fractions = zip(*seen, strict=True)
    assert set(tasks) == {"Solving for 20 eigenvectors"}
    assert list(fractions) == sorted(fractions)
    assert fractions[0] == 0
    assert 0.5 < fractions[-1] <= 1


def test_an_interrupted_solve_leaves_nothing_behind(monkeypatch):
    def interrupt(task, fraction):
        if fraction > 0.2:
            raise KeyboardInterrupt

    monkeypatch.setattr(workers, "_FEWEST_NONZEROS_FOR_THREADS", 0)
    graph = planted(900)
    with threadpool_limits(2):
        before = threadpool_info()
        with progress.report_progress_to(interrupt), pytest.raises(KeyboardInterrupt):
            sw.eigenbasis(graph, size=10)
        assert threadpool_info() == before
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("slepwidget")]
    assert_matches_dense(sw.eigenbasis(graph, size=10), 10)


def test_a_basis_that_cannot_fit_is_refused_with_a_size_that_can(monkeypatch):
    for module in (memory, solve, routes):
        monkeypatch.setattr(module, "available_memory", lambda: 8_000_000)
    graph = planted(2000)
    with pytest.raises(TooLargeError, match=r"200 vectors on 2,000 nodes needs about") as refusal:
        sw.eigenbasis(graph)
    size = refusal.value.advice[0].arguments["size"]
    assert sw.eigenbasis(graph, size=size).size == size > 10


def test_long_work_shows_a_bar_and_quick_work_none(monkeypatch, capsys):
    sw.eigenbasis(planted(50))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_BAR", 0)
    sw.eigenbasis(planted(60))
    assert "Solving for 60 eigenvectors   0%" in capsys.readouterr().err


def test_a_long_ring_keeps_its_pairs():
    basis = sw.eigenbasis(from_networkx(nx.cycle_graph(20_000)), "laplacian", 10)
    assert basis.tie_ends.tolist() == [1, 3, 5, 7, 9, 11]
    expected = 4 * np.sin(np.pi * (np.arange(1, 12) // 2) / 20_000) ** 2
    assert_allclose(basis.values, expected, rtol=1e-7)


@pytest.mark.parametrize("branches", [0, 2])
def test_the_modularity_of_a_long_path_is_solved_by_shift_invert(branches, monkeypatch):
    network = nx.path_graph(20_000)
    network.add_edges_from((5000 * (k + 1), f"branch {k}") for k in range(branches))
    graph = from_networkx(network)
    monkeypatch.setattr(filters.ChebyshevFilter, "__call__", None)
    basis = sw.eigenbasis(graph, size=10)
    if branches:
        # Each branch binds a vector with the eigenvalue √(2 + √5), less a little for its degrees.
        assert_allclose(basis.values[:2], np.sqrt(2 + np.sqrt(5)), atol=2e-3)
        assert_allclose(basis.values[2:], 2, atol=1e-4)
    else:
        # The path's antisymmetric eigenvectors are orthogonal to its degrees.
        assert_allclose(
            2 - basis.values[::2], 4 * np.sin(np.pi * np.arange(1, 6) / 20_001) ** 2, 1e-6
        )
