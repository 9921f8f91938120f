import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import slepwidget as sw
from slepwidget import community
from slepwidget.community import adjusted_rand_index, compare, from_labels, modularity
from slepwidget.errors import InputError
from tests.community.graphs import FOUR_EIGHTS, random_graph, two_triangles


def test_weights_count():
    assert modularity(two_triangles(), list("xxxyyy")) == pytest.approx(0.423077, abs=1e-6)


def test_labels_align_by_node():
    groups = {"f": 0, "a": 1, "e": 0, "b": 1, "d": 0, "c": 1}
    for labels in (groups, pd.Series(groups)):
        assert modularity(two_triangles(), labels) == pytest.approx(0.423077, abs=1e-6)
    del groups["e"]
    with pytest.raises(InputError, match="1 of 6 nodes have no group, such as 'e'"):
        modularity(two_triangles(), groups)
    with pytest.raises(InputError, match="no column 'team'"):
        modularity(two_triangles(), "team")


@settings(max_examples=25)
@given(st.integers(0, 999), st.floats(0.1, 3))
def test_modularity_and_cut_size_agree_with_networkx(seed, resolution):
    graph = random_graph(seed)
    found = from_labels(graph, np.random.default_rng(seed).permutation(14) % 2)
    network, halves = nx.from_scipy_sparse_array(graph.adjacency), map(found.members, (1, 2))
    first, second = halves
    expected = nx.community.modularity(network, [first, second], resolution=resolution)
    assert modularity(graph, found, resolution=resolution) == pytest.approx(expected)
    assert found.cut_size == pytest.approx(nx.cut_size(network, first, weight="weight"))


def test_leiden_reaches_the_known_optimum_of_the_karate_club():
    graph = sw.Graph(nx.karate_club_graph()).binary()
    assert community.leiden(graph).modularity == pytest.approx(0.4198, abs=5e-5)


def test_the_rand_index_can_be_negative():
    assert adjusted_rand_index([0, 0, 1, 1], [0, 1, 0, 1]) == pytest.approx(-0.5)


def test_the_rand_index_aligns_by_label():
    first = pd.Series([0, 0, 1, 1], index=list("abcd"))
    assert adjusted_rand_index(first, {"a": "x", "c": "y", "b": "x", "d": "y"}) == 1
    assert adjusted_rand_index(first, {"d": 1, "a": "1", "c": 1}) == 1
    assert adjusted_rand_index(first, [5, 5, None, 7]) == 1


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (pd.Series([0, 0, 1, 1]), "different nodes"),
        ([0, 1], "4 and 2 nodes"),
        ([None] * 4, "nothing to compare"),
        (pd.Series([0, 1], index=[1, 1]), "twice"),
        ("group", "not a str"),
    ],
)
def test_groupings_that_do_not_match_are_refused(other, message):
    with pytest.raises(InputError, match=message):
        adjusted_rand_index(pd.Series([0, 0, 1, 1], index=[1, 2, 3, 4]), other)


def test_the_comparison_table(depression):
    found = community.walktrap(depression)
    table = compare([found, found.cut(1), community.leiden(depression)], truth=FOUR_EIGHTS)
    assert table.index.tolist() == ["walktrap 1", "walktrap 2", "leiden"]
    assert table["k"].tolist() == [4, 1, 4]
    assert table["Q"].tolist() == pytest.approx([0.593613, 0, 0.593613], abs=1e-6)
    assert table["ARI truth"].tolist() == table["ARI leiden"].tolist() == [1, 0, 1]
    assert list(compare({"mine": found})) == ["k", "Q", "ARI mine"]
    with pytest.raises(InputError, match="from_labels"):
        compare([found, FOUR_EIGHTS])


def test_a_group_that_does_not_exist(depression):
    with pytest.raises(InputError, match="groups are 1 to 4"):
        from_labels(depression, FOUR_EIGHTS).members(0)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (5, 1), (6, 50), (40, 3), (200_000, 2)])
def test_the_adjusted_rand_index_is_scikit_learns(n, k):
    first, noise = np.random.default_rng(n).integers(k, size=(2, n))
    for second in (first, noise, np.maximum(first, noise), np.arange(n)):
        expected = adjusted_rand_score(first, second)
        assert adjusted_rand_index(first, second) == pytest.approx(expected, abs=1e-12)
