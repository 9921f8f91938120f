import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.errors import InputError

SOURCE = nx.connected_watts_strogatz_graph(60, 6, 0.1, seed=0)
GRAPH = sw.Graph(SOURCE)
MATRICES = {
    "modularity": nx.modularity_matrix(SOURCE),
    "laplacian": nx.laplacian_matrix(SOURCE).toarray(),
    "normalized": nx.normalized_laplacian_matrix(SOURCE).toarray(),
}
INSIDE = np.arange(60) < 22


def energies(slepians):
    return (slepians.vectors[INSIDE] ** 2).sum(axis=0)


@pytest.mark.parametrize("operator", MATRICES)
def test_local_modes_diagonalise_the_operator_among_the_concentrated_vectors(operator):
    basis = sw.eigenbasis(GRAPH, operator)
    paper, local = (basis.slepians(INSIDE, 14, name) for name in ("concentration", "local"))
    count = paper.n_concentrated
    assert 2 < count < 14
    span, modes = paper.vectors[:, :count], local.vectors[:, :count]
    expected = np.linalg.eigvalsh(span.T @ MATRICES[operator] @ span)
    expected = expected[::-1] if operator == "modularity" else expected
    assert_allclose(modes @ modes.T, span @ span.T, atol=1e-12)
    assert_allclose(modes.T @ MATRICES[operator] @ modes, np.diag(expected), atol=1e-10)
    assert_allclose(local.values[:count], expected)
    assert_allclose(local.vectors[:, count:], paper.vectors[:, count:], atol=1e-12)
    assert_allclose(local.concentrations, energies(local), atol=1e-12)


def test_local_modes_keep_two_vectors_for_the_view():
    basis = sw.eigenbasis(GRAPH)
    paper, local = (basis.slepians([0, 1, 30], 5, name) for name in ("concentration", "local"))
    assert paper.n_concentrated == 0
    modes, span = local.take([0, 1]), paper.take([0, 1])
    assert_allclose(modes @ modes.T, span @ span.T, atol=1e-12)
    assert abs(modes[:, 0] @ MATRICES["modularity"] @ modes[:, 1]) < 1e-10


def test_local_modes_keep_a_tie_whole():
    basis = sw.eigenbasis(GRAPH)
    assert_allclose(basis.slepians([0], 5, "local").vectors, basis.vectors[:, :5])


def test_a_concentration_of_exactly_one_half_is_not_concentrated():
    basis = sw.eigenbasis(sw.Graph(nx.cycle_graph(40)), "laplacian")
    slepians = basis.slepians(range(20), 9)
    assert slepians.concentrations[4] == pytest.approx(0.5, abs=1e-12)
    assert slepians.n_concentrated == 4


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
def test_embedded_distance_against_its_definition(operator):
    values, vectors = np.linalg.eigh(MATRICES[operator])
    band = vectors[:, :10]
    scaled = band * np.sqrt([0, *values[1:10]])
    xi, mixing = np.linalg.eigh(scaled[INSIDE].T @ scaled[INSIDE])
    slepians = sw.eigenbasis(GRAPH, operator).slepians(INSIDE, 10, "distance")
    assert_allclose(slepians.values, xi[::-1], atol=1e-12)
    cosines = np.diag(slepians.vectors.T @ band @ mixing[:, ::-1])
    assert_allclose(np.abs(cosines[:6]), 1)
    assert_allclose(slepians.concentrations, energies(slepians), atol=1e-12)


def test_embedded_distance_in_a_band_of_zeros():
    graph = sw.Graph(nx.disjoint_union_all([nx.cycle_graph(4)] * 3))
    slepians = sw.eigenbasis(graph, "laplacian").slepians([4, 5], 3, "distance")
    assert_allclose(slepians.values, 0, atol=1e-15)
    assert_allclose(slepians.concentrations, [0, 0.5, 0], atol=1e-12)


def test_criteria_that_do_not_exist():
    with pytest.raises(InputError, match="needs a Laplacian"):
        sw.eigenbasis(GRAPH).slepians(INSIDE, 5, "distance")
    with pytest.raises(InputError, match="'concentration', 'local', 'distance'"):
        sw.eigenbasis(GRAPH).slepians(INSIDE, 5, "Local")
