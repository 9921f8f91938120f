import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.cluster import KMeans

import slepwidget as sw
from slepwidget.community import kmeans, kmeans_steps, scree
from slepwidget.errors import InputError


def wss(points, labels):
    labels = np.asarray(labels)
    groups = [points[labels == group] for group in set(labels)]
    return sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)


def test_the_scree_of_the_course(depression):
    curve = scree(depression)
    assert curve.wss.loc[:4].tolist() == pytest.approx([1090.625, 829.25, 582.0625, 364.75])
    assert curve.wss.index.tolist() == list(range(1, 12))
    assert (curve.wss.diff().dropna() < 0).all()
    assert curve.elbow == 4
    assert curve.wss[7] == kmeans(depression, 7).wss


def test_three_groups_are_the_courses(depression):
    assert kmeans(depression, 3).labels.tolist() == [1] * 8 + [2] * 8 + [3] * 16


def test_a_scree_has_an_elbow_where_there_are_groups_and_seldom_elsewhere():
    generator = np.random.default_rng(0)
    clouds = [generator.normal(size=(100, dimensions)) for dimensions in (1, 2, 10) * 4]
    graphs = [nx.gnm_random_graph(60, 300, seed=seed) for seed in range(4)]
    # A small sample in a plane can hold clumps by chance.
    assert sum(scree(cloud, 7, starts=3).elbow is not None for cloud in clouds) <= 2
    for graph in [*graphs, nx.cycle_graph(40), nx.karate_club_graph()]:
        assert scree(graph, 7, starts=3).elbow is None
    centres = np.repeat(6 * np.eye(4), [60, 30, 20, 10], axis=0)
    for k_max in (5, 9):
        assert scree(generator.normal(centres), k_max, starts=3).elbow == 4


def test_a_straight_scree_has_no_elbow():
    assert scree(np.eye(6)).elbow is None
    assert scree([[1.0], [1.0]]).elbow is None


@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_optimum_that_a_full_search_finds(seed):
    points = np.random.default_rng(seed).normal(size=(8, 5))
    least = min(wss(points, labels) for labels in itertools.product([0, 1], repeat=8))
    assert kmeans(points, 2).wss == pytest.approx(least)
    assert kmeans(sparse.csr_array(points), 2).wss == pytest.approx(least)


def test_the_best_known_groups_of_two_classic_networks():
    assert kmeans(nx.les_miserables_graph(), 2).wss == pytest.approx(8127.41, abs=0.005)
    assert kmeans(nx.karate_club_graph(), 4).wss <= 726.97


@pytest.mark.parametrize(
    ("network", "k"),
    [
        (nx.karate_club_graph(), 6),
        (nx.les_miserables_graph(), 5),
        (nx.barabasi_albert_graph(90, 2, seed=1), 3),
        (nx.random_geometric_graph(80, 0.2, seed=2), 12),
        (nx.planted_partition_graph(9, 10, 0.7, 0.04, seed=3), 4),
        (nx.gnm_random_graph(500, 1500, seed=4), 2),
    ],
)
def test_it_is_as_good_as_the_best_of_100_random_starts(network, k):
    rows = nx.to_numpy_array(network)
    found = kmeans(network, k)
    assert found.wss == pytest.approx(wss(rows, found.labels))
    for init in ("random", "k-means++"):
        assert (
            found.wss <= KMeans(k, init=init, n_init=100, random_state=0).fit(rows).inertia_ + 1e-6
        )


def test_a_far_outlier_does_not_hide_the_groups_among_the_rest():
    points = np.array([[0, 0.1, 0.2, 5, 5.1, 5.2, 1e9]]).T
    assert kmeans(points, 3).labels.tolist() == [1, 1, 1, 2, 2, 2, 3]


def test_a_table_keeps_its_labels_and_has_no_modularity():
    found = kmeans(pd.DataFrame({"x": [9, 0, 10, 1]}, index=list("abcd")), 2)
    assert found.labels.to_dict() == {"a": 1, "b": 2, "c": 1, "d": 2}
    assert (found.wss, found.modularity, found.cut_size) == (1, None, None)


@pytest.mark.parametrize("leaves", [5, 200])
def test_k_above_the_distinct_rows_gives_both_numbers(leaves):
    with pytest.raises(InputError, match="k = 3 is more than the 2 distinct rows"):
        kmeans(sw.Graph(nx.star_graph(leaves)), 3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"x": [1, 2], "name": ["a", "b"]}), "column 'name'"),
        (
            pd.DataFrame({"x": pd.array([1, None], dtype="Int64")}),
            "Point 1 has no value in column 'x'",
        ),
        ("points.csv", "two-dimensional"),
        (np.empty((0, 2)), "two-dimensional"),
        (sparse.csr_array([[np.nan, 1]]), "1 missing"),
    ],
)
def test_bad_points_are_explained(data, message):
    with pytest.raises(InputError, match=message):
        kmeans(data, 1)


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(1, 9))
def test_each_step_lowers_the_sum_and_keeps_every_group(seed, k):
    points = np.random.default_rng(seed).normal(size=(12, 2))
    steps = kmeans_steps(points, k, seed=seed)
    sums = [step.wss for step in steps]
    assert sums == pytest.approx([wss(points, step.labels) for step in steps])
    assert (np.diff(sums) < 0).all()
    assert all(step.labels.nunique() == k for step in steps)
    last = steps[-1].labels
    assert last.unique().tolist() == list(range(1, k + 1))
    centres = pd.DataFrame(points).groupby(last).mean().to_numpy()
    assert (np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) + 1 == last).all()


@pytest.mark.parametrize("name", ["id", "index"])
def test_identifiers_label_the_points_and_are_no_coordinate(name):
    points = pd.DataFrame({name: [100, 200, 300, 400], "x": [0, 1, 0, 1]})
    assert kmeans(points, 2).labels.to_dict() == {100: 1, 200: 2, 300: 1, 400: 2}
