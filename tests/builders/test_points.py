import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits

import slepwidget as sw
from slepwidget import memory
from slepwidget.errors import InputError, TooLargeError
from slepwidget.progress import report_progress_to


def cloud(dimensions):
    # Far from the origin, where distances taken from products would lose their digits.
    return np.random.default_rng(0).normal(size=(60, dimensions)) + 1e7


@pytest.mark.parametrize("dimensions", [1, 3, 30])
def test_neighbors_against_all_distances(dimensions):
    points = cloud(dimensions)
    ranks = squareform(pdist(points)).argsort(axis=1).argsort(axis=1)
    chosen = ((ranks > 0) & (ranks <= 4)).astype(int)
    assert np.array_equal(sw.build.neighbors(points, k=4).adjacency.toarray(), chosen + chosen.T)


@pytest.mark.parametrize("dimensions", [1, 3, 30])
def test_gaussian_against_all_distances(dimensions):
    points, sigma = cloud(dimensions), np.sqrt(dimensions) / 2
    kernel = squareform(np.exp(-(pdist(points) ** 2) / (2 * sigma**2)))
    graph = sw.build.gaussian(points, sigma, cutoff=0.05)
    assert np.allclose(graph.adjacency.toarray(), kernel * (kernel >= 0.05), atol=1e-9)


@pytest.mark.parametrize("dimensions", [2, 30])
def test_equal_points(dimensions):
    points = np.repeat(cloud(dimensions)[:5], 12, axis=0)
    assert np.allclose(sw.build.neighbors(points, k=3).degrees, 2 * 3)
    assert sw.build.gaussian(points).adjacency[0, 1] == pytest.approx(1)


def test_the_default_width_follows_the_units():
    points = np.random.default_rng(0).random((300, 2))
    graph, scaled = sw.build.gaussian(points), sw.build.gaussian(points * 1e-6)
    assert np.allclose(graph.adjacency.toarray(), scaled.adjacency.toarray())
    assert (np.diff(graph.adjacency.indptr) >= 10).mean() == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize("build", [sw.build.neighbors, sw.build.gaussian])
def test_digits_are_joined_to_their_own_kind(build):
    digits = load_digits()
    graph = build(digits.data, nodes=pd.DataFrame({"digit": digits.target}))
    edges, digit = graph.adjacency.tocoo(), graph.nodes["digit"].to_numpy()
    assert np.average(digit[edges.row] == digit[edges.col], weights=edges.data) > 0.95


def test_labels_and_positions_are_kept():
    table = pd.DataFrame({"ID": [7, 90, 8], "Y": [0, 1, 3], "X": [5, 5, 5]})
    graph = sw.build.neighbors(table, k=1)
    assert graph.nodes["y"].to_dict() == {7: 0, 90: 1, 8: 3}
    assert graph.degrees.tolist() == [2, 3, 1]


@pytest.mark.parametrize(
    ("build", "points", "options", "message"),
    [
        ("neighbors", np.eye(3), {}, "Pass k=2 or less"),
        ("neighbors", np.eye(3), {"k": 1.5}, "whole number"),
        ("neighbors", [[0, 1], [np.nan, 2]], {"k": 1}, "Point 1 has no value in column 0"),
        ("neighbors", [[0, 1], [np.inf, 2]], {"k": 1}, "infinite in row 1"),
        ("neighbors", {"x": [0, 1], "kind": ["a", "b"]}, {"k": 1}, "'kind', row 0: 'a'.*drop"),
        ("neighbors", np.ones((3, 2, 2)), {}, "two-dimensional"),
        ("gaussian", "points.csv", {}, "two-dimensional"),
        ("gaussian", [[0, 1]], {}, "at least 2 points"),
        ("gaussian", np.ones((3, 2)), {}, "the same"),
        ("gaussian", np.eye(3), {"sigma": 0.01}, "larger sigma"),
        ("gaussian", np.eye(3), {"sigma": -1}, "above 0"),
        ("gaussian", np.eye(3), {"cutoff": 0}, "above 0 and below 1"),
        ("shared", [[0, 3], [1, 1]], {}, "column 1 has 3 in row 0.*table >= 2"),
        ("shared", np.eye(3), {}, "no edges"),
    ],
)
def test_bad_tables(build, points, options, message):
    with pytest.raises(InputError, match=message):
        getattr(sw.build, build)(points, **options)


def test_a_graph_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 100_000)
    for dimensions in (2, 30):
        with pytest.raises(TooLargeError, match="smaller sigma"):
            sw.build.gaussian(cloud(dimensions), sigma=100)
    with pytest.raises(TooLargeError, match="commonest columns"):
        sw.build.shared(np.ones((60, 2)))


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame, sparse.csr_array, np.int8])
def test_shared_counts(kind):
    has = np.random.default_rng(0).random((12, 400)) < 0.7
    expected = [[(a & b).sum() * (i != j) for j, b in enumerate(has)] for i, a in enumerate(has)]
    assert sw.build.shared(kind(has)).adjacency.toarray().tolist() == expected


def test_shared_with_names_and_missing_cells():
    table = pd.DataFrame(
        {"id": ["p", "q", "r"], "sleep": [1, 1, None], "mood": [True, True, False]}
    )
    graph = sw.build.shared(table)
    assert dict(zip(graph.nodes.index, graph.degrees, strict=True)) == {"p": 2, "q": 2, "r": 0}
    assert "Counted 1 missing cell as no." in graph.notes


@pytest.mark.parametrize("builder", [sw.build.neighbors, sw.build.gaussian])
def test_a_search_in_many_dimensions_can_be_stopped_between_small_steps(builder, monkeypatch):
    points, reports = np.random.default_rng(0).normal(size=(100, 20)), []
    whole = builder(points)
    monkeypatch.setattr("slepwidget.build.neighbor_search._COORDINATES_AT_ONCE", 10 * points.size)
    with report_progress_to(lambda task, fraction: reports.append(fraction)):
        assert builder(points).fingerprint == whole.fingerprint
    assert max(np.diff(reports)) < 0.11 and reports[-1] == 1
