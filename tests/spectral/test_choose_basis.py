import pickle

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

import slepwidget as sw
from benchmarks.graphs import nested_groups
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS, FocusedBasis
from slepwidget.spectral.concentration import concentration_table
from tests.spectral.hard_graphs import (
    empty_caches,  # noqa: F401
    forbid_solving,
    from_networkx,
    union,
)

pytestmark = pytest.mark.usefixtures("focusing")

GRID = from_networkx(nx.grid_2d_graph(39, 39))
PATCH = [39 * row + column for row in range(20, 25) for column in range(20, 25)]


@pytest.fixture(scope="module")
def groups():
    return nested_groups(30_000)


@pytest.fixture(scope="module")
def deep(groups):
    return sw.slepians(groups, groups.nodes["group"] == 0)


def test_planted_groups_open_into_their_parts(groups, monkeypatch):
    forbid_solving(monkeypatch)
    scores = []
    for group in range(5):
        inside = groups.nodes["group"] == group
        parts = sw.community.within(sw.slepians(groups, inside), 4)
        scores.append(adjusted_rand_score(parts.labels, groups.nodes["part"][inside]))
    assert np.mean(scores) >= 0.9


def test_a_small_community_of_facebook_pages_resolves(data_dir, monkeypatch):
    graph = sw.read(data_dir / "networks" / "musae-facebook-edges.csv.gz")
    labels = sw.community.leiden(graph).labels
    sizes = labels.value_counts()
    forbid_solving(monkeypatch)
    slepians = sw.slepians(graph, labels == sizes[sizes >= 80].idxmin())
    assert slepians.n_concentrated >= 3


def test_only_the_rows_that_matter_are_kept_and_each_concentration_is_true(groups, deep):
    assert len(deep.basis.rows) < len(groups) / 4
    vectors = deep.vectors
    assert vectors.shape == (len(groups), deep.size) == deep.to_frame().shape
    assert_allclose(vectors.T @ vectors, np.eye(deep.size), atol=1e-12)
    assert_allclose(deep.weights @ vectors**2, deep.concentrations, atol=1e-12)


def test_an_estimate_is_shown_as_one(deep):
    assert not deep.exact
    assert f"W ≈ {deep.bandwidth}" in deep.summary()
    assert f"W ≈ {deep.bandwidth}" in repr(deep)
    assert "Basis: focused" in deep.summary()
    assert "The result is approximate" in deep.summary()
    assert "another selection" in deep.basis.slepians([0]).summary()
    assert "Basis: exact" in sw.slepians(GRID, PATCH, 20).summary()


@pytest.mark.parametrize("operator", OPERATORS)
def test_it_repeats_whatever_was_solved_before(operator):
    first = sw.slepians(sw.Graph(GRID.adjacency), PATCH, operator=operator)
    graph = sw.Graph(GRID.adjacency)
    sw.eigenbasis(graph, operator, 20)
    sw.slepians(graph, range(9), 900, operator)
    again = sw.slepians(graph, PATCH, operator=operator)
    assert not again.exact
    assert again.bandwidth == first.bandwidth
    assert_array_equal(again.vectors, first.vectors)


@pytest.mark.parametrize(
    ("selection", "bandwidth"), [(PATCH, 40), (range(700), None), (None, None), (None, 250)]
)
def test_it_is_exact_where_that_is_as_cheap(selection, bandwidth):
    slepians = sw.slepians(GRID, selection, bandwidth, "laplacian", "local")
    expected = sw.eigenbasis(GRID, "laplacian").slepians(selection, bandwidth, "local")
    assert slepians.exact
    assert slepians.bandwidth == expected.bandwidth
    assert_allclose(slepians.take([0, 1]), expected.take([0, 1]), atol=1e-6)


def test_a_large_selection_in_a_wide_band_is_exact():
    assert sw.slepians(GRID, range(1000), 300).exact


def test_a_small_graph_is_exact_past_the_default_size():
    # On a ring, trace C is W·ΣS/N, which reaches ΣS/4 at W = N/4.
    slepians = sw.slepians(nx.cycle_graph(1000), range(12), operator="laplacian")
    assert (slepians.exact, slepians.bandwidth) == (True, 251)


@pytest.mark.parametrize("operator", ["modularity", "normalized"])
def test_single_nodes_and_whole_components(operator):
    graph = union(nx.grid_2d_graph(39, 39), nx.empty_graph(1), nx.complete_graph(5))
    exact = sw.eigenbasis(graph, operator, len(graph))
    for selection in ([700], [1521], range(1522, 1527), {700: 1e-9, 701: 0.5}):
        slepians = sw.slepians(graph, selection, 400, operator)
        mu = slepians.concentrations
        assert slepians.bandwidth >= 400
        assert_allclose(slepians.weights @ slepians.vectors**2, mu, atol=1e-9)
        expected = exact.slepians(selection, slepians.bandwidth).concentrations[0]
        assert mu[0] == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize("criterion", ["concentration", "local", "distance"])
def test_any_cut_selection_and_criterion_need_no_solve(criterion, monkeypatch):
    basis = sw.slepians(GRID, PATCH, operator="normalized").basis
    monkeypatch.setattr("slepwidget.spectral.focused.FocusSolver", None)
    assert basis.bandwidths[-1] > 1.3 * basis.checked_bandwidth
    for size, bandwidth in list(zip(basis.tie_ends, basis.bandwidths, strict=True))[::7]:
        slepians = basis.slepians(PATCH[:12], bandwidth, criterion)
        assert (slepians.size, slepians.bandwidth) == (size, bandwidth)
        assert_allclose(slepians.weights @ slepians.vectors**2, slepians.concentrations, atol=1e-9)
    table = concentration_table(basis, basis.weights)
    checked = basis.slepians(PATCH)
    assert_allclose(table[checked.bandwidth].dropna(), checked.concentrations, atol=1e-12)


def test_a_bandwidth_past_the_last_cut_is_solved_for():
    basis = sw.slepians(GRID, PATCH, 250).basis
    assert basis.slepians(PATCH, 700).bandwidth >= 700 > basis.bandwidths[-1]


def rebuilt(basis):
    arrays = {name: array.tolist() for name, array in basis.to_arrays().items()}
    return FocusedBasis.restore(basis.graph, basis.operator, arrays)


@pytest.mark.parametrize("copied", [rebuilt, lambda b: pickle.loads(pickle.dumps(b))])
def test_a_focused_basis_is_rebuilt_with_the_same_bits(deep, copied):
    basis = copied(deep.basis)
    assert_array_equal(basis.slepians(deep.weights).vectors, deep.vectors)
    assert not basis.row_vectors.flags.writeable


@pytest.mark.parametrize(
    "name", ["weights", "rows", "values", "row_vectors", "tie_ends", "checked_bandwidth"]
)
def test_damaged_arrays_are_refused(deep, name):
    arrays = deep.basis.to_arrays()
    with pytest.raises(InputError, match="damaged"):
        FocusedBasis.restore(deep.basis.graph, "modularity", arrays | {name: arrays[name][:-1]})


def test_which_selections_a_global_basis_resolves(airports, monkeypatch):
    basis, karate = sw.eigenbasis(airports), sw.eigenbasis(nx.karate_club_graph(), size=20)
    forbid_solving(monkeypatch)
    assert basis.resolves(None)
    assert basis.resolves(airports.nodes["continent"] == "Africa")
    assert not basis.resolves(airports.nodes["country"] == "Kenya")
    # It holds every positive eigenvalue, so no deeper band would be used.
    assert karate.resolves([11])


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
def test_a_band_of_components_alone_says_so_and_the_way_out_works(operator):
    graph = union(nx.karate_club_graph(), *[nx.path_graph(2)] * 5, nx.empty_graph(700))
    slepians = sw.slepians(graph, range(10), 20, operator)
    assert slepians.bandwidth == 706
    assert "706 components" in slepians.advice
    assert "graph.largest_component()" in slepians.summary()
    assert sw.slepians(graph.largest_component(), range(10), 20, operator).advice is None
    assert sw.slepians(graph, range(10), operator=operator).n_concentrated >= 2


@pytest.mark.parametrize(
    "arguments",
    [{"bandwidth": 2.5}, {"bandwidth": 9999}, {"operator": "adjacency"}, {"criterion": "distance"}],
)
def test_bad_arguments_are_refused_before_any_solve(arguments, monkeypatch):
    forbid_solving(monkeypatch)
    with pytest.raises(InputError, match=next(iter(arguments))):
        sw.slepians(GRID, PATCH, **arguments)
