import multiprocessing

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slepwidget as sw
from slepwidget import community, memory
from slepwidget.errors import InputError, TooLargeError
from slepwidget.progress import report_progress_to
from tests.community.graphs import cycle_and_triangle, random_graph


def test_the_formulas_of_the_course(depression):
    adjacency = depression.adjacency.toarray()
    degrees = adjacency.sum(axis=1)
    power = np.linalg.matrix_power(np.linalg.inv(np.diag(degrees)) @ adjacency, 4)
    assert np.allclose(community.transition_matrix(depression, 4), power)
    assert np.allclose(community.random_walk(depression, start=3)[4], power[2])
    squares = ((power[:, None] - power[None]) ** 2 / degrees).sum(axis=2)
    assert np.allclose(community.walk_distances(depression), squares, atol=1e-15)


def test_distances_on_a_larger_graph():
    graph = sw.Graph(nx.cycle_graph(600))
    distances = community.walk_distances(graph, steps=1)
    assert distances.loc[0, [0, 2, 300]].tolist() == pytest.approx([0, 0.25, 0.5])


def test_a_walker_on_an_isolated_node_stays():
    graph = sw.Graph(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]))
    assert community.random_walk(graph, 2).loc[2].tolist() == [1] * 5
    assert np.isfinite(community.walk_distances(graph).to_numpy()).all()


def test_dense_tables_are_refused_when_they_do_not_fit(depression, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 10_000)
    with pytest.raises(TooLargeError, match="random_walk"):
        community.walk_distances(depression)


def test_walktrap_on_football(football):
    found, conferences = community.walktrap(football), football.nodes["value"]
    assert found.k == 10
    assert found.modularity == pytest.approx(0.604280, abs=1e-6)
    assert community.adjusted_rand_index(found, conferences) == pytest.approx(0.815443, abs=1e-6)
    twelve = found.cut(12)
    assert community.adjusted_rand_index(twelve, conferences) == pytest.approx(0.896650, abs=1e-6)
    assert community.modularity(football, "value") == pytest.approx(0.555532, abs=1e-6)
    assert not np.array_equal(community.walktrap(football, steps=1).tree.merges, found.tree.merges)


def test_separate_pieces_are_never_merged():
    found = community.walktrap(cycle_and_triangle())
    assert found.labels.tolist() == [1, 1, 1, 1, 2, 2, 2]
    assert found.modularity == pytest.approx(0.489796, abs=1e-6)
    with pytest.raises(InputError, match=r"2 components.*only merges groups that share an edge"):
        found.cut(1)
    with pytest.raises(InputError, match="more than the 7 nodes"):
        found.cut(8)


@pytest.mark.parametrize("method", [community.walktrap, community.leiden])
def test_one_triangle_is_one_group_and_no_edges_an_error(method):
    found = method(sw.Graph(nx.cycle_graph(3)))
    assert (found.k, found.modularity) == (1, 0)
    with pytest.raises(InputError, match="has no edges"):
        method(cycle_and_triangle().subgraph([0, 2]))


def test_only_a_tree_can_be_cut(depression):
    with pytest.raises(InputError, match="no merge tree"):
        community.leiden(depression).cut(2)


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([0.05, 0.15, 0.5]))
def test_every_level_is_nested_scored_and_drawn_right(seed, density):
    found = community.walktrap(random_graph(seed, density=density))
    tree, coarser = found.tree, None
    assert tree.fewest == tree.graph.n_components
    assert found.modularity == pytest.approx(tree.modularity.max())
    for k, score in tree.modularity.items():
        level = tree.cut(k)
        groups = level.labels.to_numpy()
        assert level.k == k
        assert level.modularity == pytest.approx(score, abs=1e-12)
        assert np.count_nonzero(np.diff(groups[tree.leaf_order()])) == k - 1
        assert coarser is None or len(set(zip(groups, coarser, strict=True))) == k
        levels, _, shared = tree.branches(groups)
        assert sorted(shared[(levels[:, 1] < k) & (k < levels[:, 0])]) == list(range(1, k + 1))
        coarser = groups


def test_long_work_runs_in_a_worker_of_a_pool(depression):
    # A pool's workers are daemons, which may start no process.
    slow = "import slepwidget.community.walk_trap as w; w._LONGEST_WAIT = 0"
    with multiprocessing.get_context("spawn").Pool(1, exec, (slow, {})) as pool:
        found = pool.apply(sw.community.walktrap, [depression])
    assert (found.k, round(found.modularity, 6)) == (4, 0.593613)


def test_long_work_gives_an_estimate_and_ends_with_an_interrupt(depression, monkeypatch):
    expected = sw.community.walktrap(depression)
    monkeypatch.setattr("slepwidget.community.walk_trap._LONGEST_WAIT", 0)
    assert sw.community.walktrap(depression).labels.equals(expected.labels)
    workers = []

    def interrupt(task, fraction):
        assert task.startswith("WalkTrap (roughly")
        workers.extend(multiprocessing.active_children())
        raise KeyboardInterrupt

    others = multiprocessing.active_children()
    with report_progress_to(interrupt), pytest.raises(KeyboardInterrupt):
        sw.community.walktrap(depression)
    started = set(workers) - set(others)
    assert started and not any(worker.is_alive() for worker in started)
