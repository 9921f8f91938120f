import igraph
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
    for other in ({"d": 1, "a": "1", "c": 1}, [5, 5, None, 7]):
        with pytest.warns(UserWarning, match="3 of 4 nodes"):
            assert adjusted_rand_index(first, other) == 1


def test_partitions_of_different_nodes_are_compared_on_the_shared_ones(depression):
    early, late = (community.walktrap(depression.subgraph(range(n, n + 26))) for n in (1, 7))
    shared = list(range(7, 27))
    expected = adjusted_rand_score(early.labels[shared], late.labels[shared])
    with pytest.warns(UserWarning, match="20 of 32 nodes"):
        assert adjusted_rand_index(early, late) == pytest.approx(expected)
    table = compare({"early": early, "late": late}, truth=depression.nodes["group"])
    assert table.loc["early", "ARI late"] == pytest.approx(expected)
    assert table.loc["early", ["nodes late", "nodes truth"]].tolist() == [20, 26]


@pytest.mark.parametrize(
    "find",
    [
        lambda network: nx.community.louvain_communities(network, seed=1),
        nx.community.greedy_modularity_communities,
        nx.community.label_propagation_communities,
        lambda network: nx.community.asyn_lpa_communities(network, seed=1),
        lambda network: [
            sorted(each) for each in nx.community.louvain_communities(network, seed=2)
        ],
    ],
)
def test_communities_as_networkx_gives_them(find):
    network = nx.les_miserables_graph()
    expected = nx.community.modularity(network, list(find(network)))
    assert modularity(network, find(network)) == pytest.approx(expected)
    assert adjusted_rand_index(from_labels(network, find(network)), find(network)) == 1


def test_communities_as_igraph_gives_them():
    network = igraph.Graph.Famous("Zachary")
    for names in (None, list(range(34))[::-1]):
        if names:
            network.vs["name"] = names
        tree = network.community_fastgreedy()
        for found in (tree, tree.as_clustering()):
            assert modularity(network, found) == pytest.approx(tree.as_clustering().modularity)


def test_overlapping_communities_are_refused():
    with pytest.raises(InputError, match="'c' is in two"):
        modularity(two_triangles(), [set("abc"), set("cdef")])


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (pd.Series([0, 0, 1, 1]), "numbered from 0"),
        ({"a": 0, "b": 1}, "different nodes"),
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
