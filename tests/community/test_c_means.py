import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import slepwidget as sw
from slepwidget.community import adjusted_rand_index, fuzzy_cmeans, kmeans
from slepwidget.community.fuzzy_c_means import _iterate
from slepwidget.community.points import Points
from slepwidget.errors import InputError


def printed(data_dir, k):
    return np.loadtxt(data_dir / "depression" / f"memberships-{k}.csv", delimiter=",")


def test_four_clusters_give_the_courses_memberships(depression, data_dir):
    found = fuzzy_cmeans(depression, 4)
    assert found.objective == pytest.approx(240.4709, abs=1e-4)
    assert np.abs(found.memberships.to_numpy() - printed(data_dir, 4)[:, [1, 3, 2, 0]]).max() < 6e-3
    assert found.memberships.idxmax(axis=1).tolist() == found.labels.tolist()
    assert list(found.to_frame())[:2] == ["community", "membership 1"]


def test_a_fifth_cluster_coincides_with_another(depression):
    found = fuzzy_cmeans(depression, 5)
    assert found.objective == pytest.approx(195.8912, abs=1e-4)
    first, second = found.labels.loc[17:24].unique()
    assert np.allclose(found.memberships[first], found.memberships[second], atol=1e-4)
    (note,) = found.notes
    assert note.startswith(f"Groups {first} and {second} coincide")


def test_the_courses_five_clusters_are_a_local_optimum(depression, data_dir):
    course, points = printed(data_dir, 5), Points.of(depression)
    degrees, objective, _ = _iterate(points, points.means(course**2), 2)
    assert objective == pytest.approx(196.0545, abs=1e-4)
    assert np.abs(degrees - course).max() < 6e-3


@pytest.mark.parametrize(("k", "m"), [(2, 2.05), (5, 2.2), (7, 2.35)])
def test_leaps_end_where_bezdeks_plain_steps_do(depression, k, m):
    """At these settings the plain steps need hundreds or thousands of iterations."""
    rows = depression.adjacency.toarray()
    start = centres = pd.DataFrame(rows).groupby(kmeans(depression, k).labels.values).mean().values
    for _ in range(8000):
        shares = cdist(rows, centres) ** (-2 / (m - 1))
        shares /= shares.sum(axis=1, keepdims=True)
        centres = (shares**m / (shares**m).sum(axis=0)).T @ rows
    memberships, objective, converged = _iterate(Points.of(depression), start, m)
    assert converged
    assert memberships == pytest.approx(shares, abs=1e-3)
    assert objective == pytest.approx((shares**m * cdist(rows, centres) ** 2).sum(), rel=1e-8)


def test_football_collapses_says_so_and_keeps_its_start(football):
    found = fuzzy_cmeans(football, 12, m=2)
    assert np.allclose(found.memberships, 1 / 12, atol=1e-4)
    assert "collapsed to 1/12" in found.notes[0]
    start = kmeans(football, 12)
    assert found.labels.equals(start.labels)
    # A k-means optimum with a sum of 550.738 has ARI 0.897; this one is a little better in both.
    assert start.wss < 550.738
    assert adjusted_rand_index(found, football.nodes["value"]) >= 0.897


@pytest.mark.parametrize("k", [2, 4, 12])
def test_with_no_m_the_memberships_are_clear_and_the_m_is_named(football, k):
    for graph in (football, sw.Graph(nx.karate_club_graph())):
        found = fuzzy_cmeans(graph, k)
        assert found.k == k
        assert found.memberships.max(axis=1).mean() > 1 / k + (1 - 1 / k) / 3
        assert f"m = {found.m:g};" in repr(found)
        assert any(f"is m = {found.m:g}," in note for note in found.notes) == (found.m != 2)
        assert found.memberships.equals(fuzzy_cmeans(graph, k, found.m).memberships)


def test_m_near_one_is_kmeans(depression):
    found = fuzzy_cmeans(depression, 3, m=1 + 1e-9)
    assert set(found.memberships.to_numpy().ravel()) == {0, 1}
    assert found.objective == pytest.approx(kmeans(depression, 3).wss)


@pytest.mark.parametrize("m", [1.001, 2, 5000])
@pytest.mark.parametrize("k", [1, 2, 3])
def test_points_on_a_centre_stay_finite(m, k):
    found = fuzzy_cmeans([[0, 0], [0, 0], [1, 0], [5, 5]], k, m)
    assert np.allclose(found.memberships.to_numpy().sum(axis=1), 1)
    assert np.isfinite(found.objective)


@pytest.mark.parametrize("m", [1, 0.5, np.nan, np.inf, "2"])
def test_m_must_be_above_one(m, depression):
    with pytest.raises(InputError, match="above 1"):
        fuzzy_cmeans(depression, 4, m)


@pytest.mark.parametrize(("k", "m"), [(8, 1.35), (12, 1.4)])
def test_where_m_blurs_real_groups_the_note_blames_m(football, k, m):
    (note,) = fuzzy_cmeans(football, k, m, starts=3).notes
    assert f"coincide: m = {m} blurs them together" in note
    assert fuzzy_cmeans(football, k, 1.2, starts=3).notes == ()


def test_several_needless_groups_get_one_note(depression):
    (note,) = fuzzy_cmeans(depression, 6, 2.3).notes
    assert "coincide, as do" in note
    assert "6 groups are too many" in note


def test_a_point_that_is_alone_gets_a_note_unless_it_has_to_be():
    points = [[0.0], [0.1], [0.2], [5.0], [5.1], [90.0]]
    assert fuzzy_cmeans(points, 3).notes[0].startswith("Group 3 holds a single point.")
    assert not any("single" in note for note in fuzzy_cmeans(points, 5).notes)
