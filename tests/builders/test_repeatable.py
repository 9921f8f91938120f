import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, load_iris
from sklearn.metrics.pairwise import haversine_distances
from threadpoolctl import threadpool_limits

import slepwidget as sw
from slepwidget.build import neighbor_ties
from slepwidget.errors import InputError

ROW_BUILDERS = [sw.build.neighbors, sw.build.gaussian, sw.build.shared]
BUILDERS = [*ROW_BUILDERS, sw.build.correlation, sw.build.glasso]


def table_for(build, seed, width=4):
    """Ratings in steps of 0.1, which have many equal distances and inexact sums."""
    random = np.random.default_rng(seed)
    values = (2 * random.normal(size=(90, 1)) + random.normal(size=(90, width))).round().clip(-2, 2)
    values = values > 0 if build is sw.build.shared else 0.3 + values / 10
    people = [f"p{row}" for row in range(90)]
    return pd.DataFrame(values, people, [f"q{column}" for column in range(width)])


def by_label(graph):
    weights = graph.adjacency * (1 if graph.signs is None else graph.signs)
    table = pd.DataFrame(weights.toarray(), graph.labels, graph.labels)
    return table.sort_index().sort_index(axis=1)


def shared_places(points, k):
    """The tie rule, from all the squared distances, which are exact for whole numbers."""
    squares = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    last = np.sort(squares, axis=1)[:, [k - 1]]
    nearer, tied = squares < last, squares == last
    chosen = nearer + tied * ((k - nearer.sum(axis=1)) / tied.sum(axis=1))[:, None]
    return chosen + chosen.T


@pytest.mark.parametrize("k", [1, 4, 30])
@pytest.mark.parametrize(("levels", "width"), [(2, 1), (5, 3), (2, 8), (2, 16), (3, 40)])
def test_equally_near_points_share_the_last_places(levels, width, k):
    points = np.random.default_rng(0).integers(0, levels, (200, width))
    for units in (points, points / 10 + 0.3):
        graph = sw.build.neighbors(units, k)
        assert np.allclose(graph.adjacency.toarray(), shared_places(points, k), atol=1e-12)


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize(("seed", "width"), [(0, 3), (1, 6), (2, 14)])
def test_order_and_names_change_nothing(build, seed, width):
    table = table_for(build, seed, width)
    expected = by_label(build(table))
    shuffled = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    assert by_label(build(shuffled)).equals(expected)

    names = np.random.default_rng(seed).permutation(200).astype(str)
    renamed = build(table.set_axis(names[:90]).set_axis(names[-width:], axis=1))
    assert np.allclose(renamed.adjacency.toarray(), build(table).adjacency.toarray(), atol=1e-6)


@pytest.mark.parametrize("build", BUILDERS)
@pytest.mark.parametrize("name", ["id", "patient_id", "Record ID", "No.", "Unnamed: 0", "X", "nb"])
def test_a_column_that_numbers_the_rows_is_never_analysed(build, name):
    table = table_for(build, 0)
    numbered = table.assign(**{name: np.arange(1, 91)})
    if name == "nb":
        with pytest.raises(InputError, match=r"'nb' numbers the rows.*drop\(columns=\['nb'\]\)"):
            build(numbered)
    else:
        assert build(numbered).fingerprint == build(table).fingerprint


@pytest.mark.parametrize("build", [sw.build.neighbors, sw.build.gaussian, sw.build.correlation])
def test_threads_change_nothing(build):
    pixels = load_digits().data[:700] / 7
    pixels = pixels[:, pixels.std(axis=0) > 0]
    fingerprints = set()
    for threads in (1, 2):
        with threadpool_limits(threads):
            fingerprints.add(build(pixels).fingerprint)
    assert len(fingerprints) == 1


def test_reversed_ratings_give_the_same_graph_and_no_hubs():
    ratings = np.random.default_rng(0).integers(1, 6, (3000, 3))
    graph, reverse = sw.build.neighbors(ratings), sw.build.neighbors(ratings[::-1])
    assert (graph.adjacency != reverse.adjacency[::-1, ::-1]).nnz == 0
    assert np.allclose(graph.degrees, 20)


def test_very_many_equal_rows_take_linear_memory():
    answers = np.random.default_rng(0).random((100_000, 4)) < 0.5
    tracemalloc.start()
    try:
        graph = sw.build.neighbors(answers)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 200 * 10 * len(answers)
    assert (graph.degrees == 20).all()
    assert graph.n_components == 16


def test_among_very_many_equal_rows_the_labels_decide(monkeypatch):
    monkeypatch.setattr(neighbor_ties, "_MOST_CHOICES", 0)
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((600, 5)) < 0.1, [f"p{row}" for row in range(600)])
    graph = sw.build.neighbors(table, k=5)
    assert graph.n_edges < 10 * 600
    shuffled = table.sample(frac=1, random_state=0)
    assert by_label(sw.build.neighbors(shuffled, k=5)).equals(by_label(graph))
    from_array = sw.build.neighbors(shuffled.to_numpy(), k=5, nodes=shuffled[[]])
    assert by_label(from_array).equals(by_label(graph))

    # Between any two sets of equal rows, the total weight is still that of the tie rule.
    sets = pd.get_dummies(table.to_numpy() @ 2 ** np.arange(5)).to_numpy(float)
    expected = shared_places(table.to_numpy(), 5)
    assert np.allclose(sets.T @ graph.adjacency @ sets, sets.T @ expected @ sets)
    assert np.abs(graph.degrees - expected.sum(axis=1)).max() < 2


@pytest.mark.parametrize("names", [["latitude", "longitude"], ["Lat", "Lon"]])
def test_places_are_joined_on_the_globe(names):
    random = np.random.default_rng(0)
    places = np.column_stack([random.uniform(-90, 90, 80), random.uniform(-180, 180, 80)])
    places[:2] = [[-17, 179], [-17, -179]]
    ranks = haversine_distances(np.radians(places)).argsort(axis=1).argsort(axis=1)
    chosen = ((ranks > 0) & (ranks <= 3)).astype(int)
    table = pd.DataFrame(places, columns=names)
    graph = sw.build.neighbors(table, k=3)
    assert np.array_equal(graph.adjacency.toarray(), chosen + chosen.T)
    assert graph.adjacency[0, 1] == 2
    assert graph.nodes["longitude"].tolist() == places[:, 1].tolist()
    weight = np.exp(-0.5 * np.cos(np.radians(17)) ** 2)
    assert sw.build.gaussian(table, sigma=2).adjacency[0, 1] == pytest.approx(weight, rel=1e-3)


def test_an_array_takes_its_node_table_row_by_row():
    iris = load_iris(as_frame=True).frame.sample(frac=1, random_state=0)
    graph = sw.build.neighbors(iris.iloc[:, :4].to_numpy(), nodes=iris[["target"]])
    assert by_label(graph).equals(by_label(sw.build.neighbors(iris.iloc[:, :4])))
    found = sw.community.spectral(graph, 3)
    assert sw.community.adjusted_rand_index(found, graph.nodes["target"]) > 0.7
