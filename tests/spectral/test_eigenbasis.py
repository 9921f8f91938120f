import copy
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS, sizes
from tests.spectral.hard_graphs import (
    dense_spectrum,
    empty_caches,  # noqa: F401
    fresh,
    from_networkx,
    union,
)


def test_airports_modularity(airports):
    basis = sw.eigenbasis(airports)
    expected = [290.897057, 244.621433, 176.043705, 124.902385, 113.130828, 100.969095]
    assert basis.vectors.shape == (3281, 200)
    assert_allclose(basis.values[:6], expected, atol=1e-6)


def test_airports_normalized_has_all_eight_zeros(airports):
    basis = sw.eigenbasis(airports, "normalized", 12)
    assert_allclose(basis.values, [0] * 8 + [0.017232, 0.023299, 0.034723, 0.037343], atol=1e-6)
    assert basis.tie_ends.tolist() == [8, 9, 10, 11, 12]


@pytest.mark.parametrize("size", [2, None])
def test_long_path(size):
    basis = sw.eigenbasis(from_networkx(nx.path_graph(5000)), "laplacian", size)
    assert_allclose(basis.values, 2 - 2 * np.cos(np.pi * np.arange(size or 200) / 5000), rtol=1e-6)


def test_small_tree():
    tree = sw.Graph(nx.Graph([(1, 2), (2, 3), (3, 4), (5, 3), (6, 2)]))
    assert sw.eigenbasis(tree, "laplacian").values[1] == pytest.approx(0.438447, abs=1e-6)


def test_a_size_and_a_bandwidth_round_up_to_the_end_of_a_tie():
    basis = sw.eigenbasis(from_networkx(nx.hypercube_graph(8)), "laplacian", 5)
    assert_allclose(basis.values, [0] + [2] * 8, atol=1e-12)
    assert [basis.round_up(bandwidth) for bandwidth in (1, 2, 5, 9)] == [1, 9, 9, 9]
    assert basis.slepians([0], bandwidth=5).bandwidth == 9


def test_two_triangles():
    assert sw.eigenbasis(union(*[nx.cycle_graph(3)] * 2)).values[0] == pytest.approx(2)


def test_path_of_four_has_the_agreed_signs():
    basis = sw.eigenbasis(from_networkx(nx.path_graph(4)), "laplacian")
    cosines = np.cos(np.pi * np.outer(np.arange(4) + 0.5, np.arange(4)) / 4)
    assert_allclose(basis.vectors, cosines / np.linalg.norm(cosines, axis=0), atol=1e-12)


def test_the_zeros_of_separate_squares_follow_node_order():
    basis = sw.eigenbasis(union(*[nx.cycle_graph(4)] * 3), "laplacian")
    assert basis.tie_ends.tolist() == [3, 9, 12]
    assert_allclose(basis.vectors[:, :3], np.repeat(np.eye(3), 4, axis=0) / 2, atol=1e-12)
    assert_allclose(basis.vectors[:4, 3], np.array([1, 0, -1, 0]) / np.sqrt(2), atol=1e-12)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize(
    "graph", [planted(900), from_networkx(nx.path_graph(4)), union(*[nx.cycle_graph(4)] * 3)]
)
def test_every_run_gives_the_same_bits(graph, operator):
    assert_array_equal(fresh(graph, operator, 12).vectors, fresh(graph, operator, 12).vectors)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("scale", [1e-9, 1e9, 1e-150])
@pytest.mark.parametrize("side", [6, 30])
def test_the_scale_of_the_weights_changes_only_the_values(side, scale, operator):
    graph = from_networkx(nx.grid_2d_graph(side, side))
    plain = sw.eigenbasis(graph, operator, 14)
    scaled = sw.eigenbasis(sw.Graph(graph.adjacency * scale), operator, 14)
    assert_array_equal(scaled.tie_ends, plain.tie_ends)
    assert_allclose(scaled.vectors, plain.vectors, atol=1e-9)
    assert_allclose(scaled.values / (1 if operator == "normalized" else scale), plain.values)


@settings(max_examples=60)
@given(
    st.integers(2, 14), st.integers(1, 25), st.integers(0, 999), st.sampled_from(list(OPERATORS))
)
def test_small_graphs_with_ties_and_isolated_nodes(nodes, edges, seed, operator):
    graph = from_networkx(nx.gnm_random_graph(nodes, edges, seed=seed))
    matrix, values, _ = dense_spectrum(graph, operator)
    whole = fresh(graph, operator)
    assert_allclose(whole.values, values, atol=1e-12)
    assert_allclose(matrix @ whole.vectors, whole.vectors * whole.values, atol=1e-12)
    assert_allclose(whole.vectors.T @ whole.vectors, np.eye(nodes), atol=1e-12)
    assert_array_equal(whole.tie_ends[:-1], np.flatnonzero(np.abs(np.diff(values)) > 1e-9) + 1)

    part = fresh(graph, operator, 1 + seed % nodes)
    assert part.size == whole.round_up(1 + seed % nodes)
    assert_allclose(part.vectors, whole.vectors[:, : part.size], atol=1e-9)


def test_a_basis_grows_by_more_than_one_step_of_the_knob():
    basis = sw.eigenbasis(planted(300), size=10)
    assert basis.covering(10) is basis
    grown = basis.covering(11)
    assert grown.covering(12) is grown
    assert_allclose(grown.vectors[:, :10], basis.vectors, atol=1e-12)
    assert basis.size == 10
    assert basis.covering(300).size == 300
    assert basis.with_default_size().size == 200
    with pytest.raises(InputError, match="at most 300"):
        basis.covering(301)
    with pytest.raises(InputError, match="from 1 to 10"):
        basis.round_up(11)


@pytest.mark.parametrize(
    "copied", [lambda b: b, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_basis_is_read_only_and_row_major(copied):
    basis = copied(sw.eigenbasis(planted(50), size=5))
    assert basis.vectors.flags.c_contiguous
    for array in (basis.values, basis.vectors, basis.tie_ends):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    with pytest.raises(AttributeError):
        basis.values = None

    slepians = basis.slepians(range(9), 4)
    assert not slepians.vectors.flags.writeable
    slepians = copied(slepians)
    for array in (slepians.vectors, slepians.concentrations, slepians.weights):
        assert not array.flags.writeable


def test_the_default_size_is_halved_on_a_huge_graph(monkeypatch):
    assert [sizes.default_size(n) for n in (34, 500_000, 1_000_000)] == [34, 200, 100]
    monkeypatch.setattr(sizes, "_MANY_NODES", 299)
    monkeypatch.setattr(sizes, "SMALL_GRAPH", 299)
    basis = sw.eigenbasis(planted(300), "laplacian")
    assert basis.size == 100
    hub = [int(basis.graph.degrees.argmax())]
    assert basis.slepians(hub).bandwidth == basis.covering(200).slepians(hub).bandwidth == 100


@pytest.mark.parametrize("size", [0, -1, 2.5, "3", True, np.nan, np.inf])
def test_a_bad_size(size):
    with pytest.raises(InputError, match="whole number"):
        sw.eigenbasis(planted(50), size=size)


def test_a_size_past_the_graph_gives_all_of_it():
    assert sw.eigenbasis(nx.karate_club_graph(), size=200).size == 34


def test_a_bad_operator():
    with pytest.raises(InputError, match="'modularity', 'laplacian', 'normalized'"):
        sw.eigenbasis(planted(50), "adjacency")


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_graph_with_no_edges(operator):
    with pytest.raises(InputError, match="no edges"):
        sw.eigenbasis(sw.Graph(np.zeros((3, 3))), operator)
