import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS, concentration
from slepwidget.spectral.concentration import concentration_table

KARATE = sw.Graph(nx.karate_club_graph())
CLIQUE = [4, 5, 6, 10, 16]


@st.composite
def problems(draw):
    """Sparse enough to have isolated nodes, twins and several components."""
    n = draw(st.integers(4, 24))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    upper = np.triu(rng.random((n, n)) < draw(st.sampled_from([0.08, 0.2, 0.9])), 1)
    upper[0, 1] = True
    weights = (rng.random(n) < draw(st.floats(0, 1))) * (
        rng.random(n) if draw(st.booleans()) else 1.0
    )
    basis = sw.eigenbasis(sw.Graph(upper | upper.T), draw(st.sampled_from(list(OPERATORS))))
    return basis, weights, draw(st.integers(1, n))


@settings(max_examples=80)
@given(problems())
def test_orthonormal_over_the_graph_and_orthogonal_over_the_selection(problem):
    basis, weights, bandwidth = problem
    slepians = basis.slepians(weights, bandwidth)
    vectors, mu = slepians.vectors, slepians.concentrations
    band = basis.vectors[:, : slepians.bandwidth]
    assert slepians.bandwidth == basis.round_up(bandwidth)
    assert_allclose(vectors.T @ vectors, np.eye(len(mu)), atol=1e-12)
    assert_allclose(vectors.T @ (weights[:, None] * vectors), np.diag(mu), atol=1e-9)
    assert_allclose(band @ (band.T @ vectors), vectors, atol=1e-12)
    assert np.all(np.diff([1, *mu, 0]) <= 0)
    assert np.all((vectors**3).sum(axis=0) > -1e-5)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("selection", [None, [], np.ones(36, bool), np.full(36, 0.3)])
def test_an_even_selection_gives_the_plain_eigenvectors(operator, selection):
    basis = sw.eigenbasis(sw.Graph(nx.grid_2d_graph(6, 6)), operator)
    slepians = basis.slepians(selection, 12)
    assert_array_equal(slepians.vectors, basis.vectors[:, : slepians.bandwidth])


def test_a_bandwidth_rounds_up_to_the_end_of_its_tie():
    basis = sw.eigenbasis(sw.Graph(nx.hypercube_graph(8)), "laplacian", size=5)
    slepians = basis.slepians(np.arange(256) < 64, bandwidth=5)
    assert (slepians.bandwidth, slepians.shannon_number) == (9, 2.25)
    # The constant and the two fixed coordinates coincide there; the other six have a quarter.
    assert_allclose(slepians.concentrations, [0.75] + [0.25] * 6 + [0, 0], atol=1e-12)


def test_equal_concentrations_are_ordered_by_the_operator():
    vectors = sw.eigenbasis(KARATE, "laplacian").slepians([0], 10).vectors[:, 1:]
    projected = vectors.T @ nx.laplacian_matrix(nx.karate_club_graph()) @ vectors
    assert_allclose(projected, np.diag(np.sort(np.diag(projected))), atol=1e-10)


def test_what_is_still_tied_goes_by_node_order():
    # Nodes 3 to 6 are isolated, so at μ = 1 and λ = 0 only their order tells them apart.
    graph = sw.Graph(nx.disjoint_union(nx.path_graph(3), nx.empty_graph(4)))
    vectors = sw.eigenbasis(graph, "laplacian").slepians([6, 3, 5], 5).vectors
    assert_allclose(vectors[:, :3], np.eye(7)[:, [3, 5, 6]], atol=1e-12)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("factor", [1e-9, 1e9])
@pytest.mark.parametrize("source", [nx.karate_club_graph(), nx.grid_2d_graph(6, 6)])
def test_the_unit_of_the_weights_does_not_matter(source, factor, operator):
    matrix = nx.to_numpy_array(source)
    plain, scaled = (sw.eigenbasis(sw.Graph(matrix * f), operator) for f in (1, factor))
    for criterion in ["concentration", "local"] + ["distance"] * (operator != "modularity"):
        for selection, bandwidth in [(range(12), None), (range(12), 10), ([7], 10)]:
            ours, expected = (b.slepians(selection, bandwidth, criterion) for b in (scaled, plain))
            assert_allclose(ours.vectors, expected.vectors, atol=1e-6)
            assert ours.advice == expected.advice


def test_the_size_of_the_basis_does_not_matter():
    graph = sw.Graph(nx.connected_watts_strogatz_graph(240, 6, 0.2, seed=1))
    for operator in ["modularity", "laplacian"]:
        bases = [sw.eigenbasis(graph, operator, size) for size in (4, None, 240)]
        for selection, bandwidth in [(None, None), ([3], None), (range(30), None), (range(30), 20)]:
            small, *others = (basis.slepians(selection, bandwidth) for basis in bases)
            for other in others:
                assert other.bandwidth == small.bandwidth
                assert_allclose(other.take([0, 1]), small.take([0, 1]), atol=1e-6)


def test_the_automatic_bandwidth():
    ring = sw.eigenbasis(sw.Graph(nx.cycle_graph(100)), "laplacian")
    # On a ring, trace C is W·ΣS/N: it meets ΣS/4 exactly at W = 25, and 5 at W = 12.5.
    assert [ring.slepians(s).bandwidth for s in (range(8), range(40), range(100))] == [25, 13, 5]
    assert ring.slepians(None).bandwidth == 25
    assert sw.eigenbasis(KARATE).slepians(None).bandwidth == 8
    assert sw.eigenbasis(sw.Graph(nx.path_graph(2))).slepians([0]).bandwidth == 2
    assert sw.eigenbasis(sw.Graph(nx.path_graph(6)), "laplacian").slepians(None).bandwidth == 3


def test_the_automatic_bandwidth_stops_at_the_last_positive_eigenvalue():
    matrix = nx.modularity_matrix(nx.karate_club_graph(), weight="weight")
    positive = np.count_nonzero(np.linalg.eigvalsh(matrix) > 1e-9)
    basis = sw.eigenbasis(KARATE)
    faint = (basis.vectors[:, :positive] ** 2).sum(axis=1).argmin()
    assert basis.slepians([faint]).bandwidth == basis.automatic_limit() == positive
    assert "Past" not in basis.slepians([faint]).advice
    assert f"Past W = {positive} " in basis.slepians(CLIQUE, positive + 1).advice


def test_a_basis_from_arrays_stops_at_its_end(tmp_path):
    values, vectors = np.linalg.eigh(nx.laplacian_matrix(nx.karate_club_graph()).toarray())
    np.save(tmp_path / "vectors.npy", vectors[:, :6])
    mapped = np.load(tmp_path / "vectors.npy", mmap_mode="r")
    basis = sw.Eigenbasis.from_arrays(KARATE, "laplacian", values[:6], mapped)
    expected = sw.eigenbasis(KARATE, "laplacian").slepians([0], 6)
    assert_allclose(basis.slepians([0]).vectors, expected.vectors, atol=1e-9)
    with pytest.raises(InputError, match="at most 6"):
        basis.slepians([0], 7)


def test_advice():
    basis = sw.eigenbasis(KARATE)
    assert basis.slepians(CLIQUE, 6).advice is None
    assert basis.slepians(None, 6).advice is None
    assert "raise the bandwidth" in basis.slepians([11, 12], 3).advice
    assert "comes into focus" in basis.slepians([11], 3).advice
    assert "scale the weights" in basis.slepians(dict.fromkeys(CLIQUE, 0.4), 6).advice
    assert "no positive" in sw.eigenbasis(sw.Graph(nx.complete_graph(5))).slepians([0]).advice


def test_summary_and_repr():
    looped = nx.karate_club_graph()
    looped.add_edge(0, 0, weight=1)
    slepians = sw.eigenbasis(sw.Graph(looped)).slepians([11], 3)
    summary = slepians.summary()
    expected = ["modularity", "W = 3", "K = 0.08824", f"{slepians.concentrations[0]:.4f}"]
    for part in [*expected, "self-loop", slepians.advice]:
        assert part in summary
    assert repr(summary) == summary
    assert "1 of 34 nodes, W = 3, 0 concentrated" in repr(slepians)


def test_to_frame():
    graph = KARATE.with_nodes({"s1": range(34)})
    slepians = sw.eigenbasis(graph).slepians(CLIQUE, 5)
    table = slepians.to_frame(first=2, columns=["club", "s1"])
    assert list(table) == ["club", "s1_node", "s1", "s2"]
    assert table.loc[33, "club"] == "Officer"
    assert_allclose(table[["s1", "s2"]], slepians.vectors[:, :2], atol=1e-15)
    whole = slepians.to_frame(first=99)
    whole.iloc[0, 0] = 7
    assert whole.shape == (34, 5) and slepians.vectors[0, 0] != 7
    with pytest.raises(InputError, match="no column 'colour'"):
        slepians.to_frame(columns="colour")
    with pytest.raises(InputError, match="first must be a whole number"):
        slepians.to_frame(first=-1)


def test_to_frame_keeps_labels_of_mixed_types():
    source = nx.path_graph([1, "1", (0, 1), 2.5])
    nx.set_node_attributes(source, dict(zip(source, "abcd", strict=True)), "kind")
    table = sw.eigenbasis(sw.Graph(source)).slepians(["1"]).to_frame(1, "kind")
    assert table["kind"].to_dict() == {1: "a", "1": "b", (0, 1): "c", 2.5: "d"}


def test_a_mask_in_another_order_is_matched_by_label():
    mask = pd.Series(np.isin(np.arange(34), CLIQUE))
    for selection in (mask, mask[::-1], mask.to_numpy()):
        assert list(np.flatnonzero(sw.eigenbasis(KARATE).slepians(selection).weights)) == CLIQUE


def test_results_are_read_only():
    slepians = sw.eigenbasis(KARATE).slepians(CLIQUE)
    for name in ["vectors", "concentrations", "values", "weights", "mixing"]:
        with pytest.raises(ValueError, match="read-only"):
            getattr(slepians, name)[0] = 0
        with pytest.raises(AttributeError):
            setattr(slepians, name, None)


@pytest.mark.parametrize("bandwidth", [0, -1, 35, 2.5, "8", True, float("nan")])
def test_a_bad_bandwidth(bandwidth):
    with pytest.raises(InputError, match=r"whole number of at least 1|at most 34"):
        sw.eigenbasis(KARATE).slepians(CLIQUE, bandwidth)


def test_a_kept_matrix_follows_the_selection(monkeypatch):
    monkeypatch.setattr(concentration, "_FEWEST_ENTRIES_TO_CACHE", 0)
    basis = sw.eigenbasis(KARATE)
    rng, weights = np.random.default_rng(0), np.zeros(34)
    for step in range(300):
        # The selection grows past half of the graph, where the complement takes over.
        weights = weights.copy()
        weights[rng.choice(34, 2)] = rng.choice([0, 0.4, 1, 1] + [1] * (step // 50), 2)
        band = basis.vectors[:, : 1 + step % 34]
        matrix = concentration.concentration_matrix(basis, weights, band.shape[1])
        assert_allclose(matrix, band.T @ (weights[:, None] * band), atol=1e-13)


def test_concentration_map():
    basis = sw.eigenbasis(sw.Graph(nx.cycle_graph(20)), "laplacian", size=3)
    weights = (np.arange(20) < 5) * 1.0
    table = concentration_table(basis, weights, up_to=8)
    assert table.shape == (9, 9)
    # On a ring the concentrations sum to the Shannon number, at the end of each tie.
    assert_allclose(table.sum(), np.array([1, 3, 3, 5, 5, 7, 7, 9, 9]) / 4)
    assert_allclose(table[7].dropna(), basis.slepians(weights, 7).concentrations, atol=1e-14)
