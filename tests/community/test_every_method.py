import pickle
import random
import subprocess
import sys
import tracemalloc

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import slepwidget as sw
from slepwidget import community, memory
from slepwidget.errors import InputError, TooLargeError
from tests.community.graphs import FOUR_EIGHTS, random_graph

METHODS = {
    "kmeans": community.kmeans,
    "fuzzy_cmeans": community.fuzzy_cmeans,
    "walktrap": lambda graph, k: community.walktrap(graph),
    "leiden": lambda graph, k: community.leiden(graph),
    "spectral": community.spectral,
}
every_method = pytest.mark.parametrize("name", METHODS)


@every_method
def test_it_finds_the_four_groups_of_the_course(name, depression):
    found = METHODS[name](depression, 4)
    assert found.labels.tolist() == FOUR_EIGHTS
    assert found.labels.index.equals(depression.nodes.index)
    assert (found.method, found.k, found.notes) == (name, 4, ())
    assert found.modularity == pytest.approx(0.593613, abs=1e-6)
    assert (found.memberships is not None) == (name == "fuzzy_cmeans")
    assert repr(found).startswith(f"<Partition by {name}: 4 groups of 8, 8, 8, 8; Q = 0.594")


@every_method
@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_neither_node_order_nor_the_unit_of_weight_matters(name, scale, depression):
    order = np.random.default_rng(0).permutation(32)
    shuffled = sw.Graph(depression.adjacency[order][:, order] * scale)
    labels = METHODS[name](shuffled, 4).labels
    assert community.adjusted_rand_index(labels, np.array(FOUR_EIGHTS)[order]) == 1
    assert labels.unique().tolist() == [1, 2, 3, 4]


@every_method
def test_it_repeats_and_leaves_the_users_random_state_alone(name):
    graph = random_graph(3, n=40, density=0.1)
    legacy = np.random.mtrand._rand
    results = []
    for seed in (1, 2):
        random.seed(seed)
        before = random.getstate(), pickle.dumps(legacy.get_state())
        results.append(METHODS[name](graph, 5).labels.tolist())
        assert (random.getstate(), pickle.dumps(legacy.get_state())) == before
    assert results[0] == results[1]


@every_method
def test_odd_labels_and_an_isolated_node_come_back(name):
    network = nx.relabel_nodes(nx.barbell_graph(5, 0), {0: "1", 2: (0, 1)})
    network.add_node("alone")
    found = METHODS[name](sw.Graph(network), 3)
    assert found.members(1) == ["1", 1, (0, 1), 3, 4]
    assert found.members(2) == [5, 6, 7, 8, 9]
    assert found.members(3) == ["alone"]


@every_method
def test_a_result_cannot_be_changed(name, depression):
    found = METHODS[name](depression, 4)
    labels = found.labels
    with pytest.raises(ValueError, match="read-only"):
        labels.iloc[0] = 9
    labels.index.name = "changed"
    with pytest.raises(AttributeError):
        found.method = "other"
    table = found.to_frame()
    table.iloc[0, 0] = 9
    assert found.labels.tolist() == FOUR_EIGHTS
    assert found.labels.index.name != "changed"


@every_method
def test_too_little_memory_is_a_refusal(name, depression, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 1000)
    with pytest.raises(TooLargeError, match="needs about"):
        METHODS[name](depression, 4)


@every_method
def test_what_is_no_graph_is_refused(name):
    with pytest.raises(InputError, match=r"dict.*DataFrame"):
        METHODS[name]({"a": ["b"]}, 2)


@pytest.mark.parametrize("name", ["kmeans", "fuzzy_cmeans", "spectral"])
@pytest.mark.parametrize("k", [0, 2.5, "3", True, None, 33])
def test_an_impossible_k_is_named(name, k, depression):
    with pytest.raises(InputError, match=r"^k "):
        METHODS[name](depression, k)


def test_two_rings_defeat_kmeans_but_not_the_graph_methods():
    angles = np.linspace(0, 2 * np.pi, 30, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points, ring = np.vstack([circle, 2.5 * circle]), [1] * 30 + [2] * 30
    for method in (community.kmeans, community.fuzzy_cmeans):
        assert abs(community.adjusted_rand_index(method(points, 2), ring)) < 0.05

    apart = sw.build.neighbors(points, k=4)
    assert community.spectral(apart, 2).labels.tolist() == ring
    assert community.walktrap(apart).cut(2).labels.tolist() == ring
    assert community.leiden(apart).labels.pipe(lambda at: set(at[:30]).isdisjoint(at[30:]))

    # Where the rings touch faintly, a walk must be long enough to go some way round.
    graph = sw.Graph(np.exp(-cdist(points, points, "sqeuclidean") / 0.3))
    assert graph.n_components == 1
    assert community.spectral(graph, 2).labels.tolist() == ring
    assert community.bisect(graph).labels.tolist() == ring
    assert community.walktrap(graph, steps=10).cut(2).labels.tolist() == ring
    assert community.leiden(graph, resolution=0.02).labels.tolist() == ring


def test_the_airports_stay_sparse(airports):
    # This comes first, so that importing scikit-learn is not counted.
    assert "One group holds" in community.kmeans(airports, 3, starts=1).notes[0]
    tracemalloc.start()
    try:
        found = community.fuzzy_cmeans(airports, 3, m=1.2, starts=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(airports) ** 2
    assert np.allclose(found.memberships.sum(axis=1), 1)
    assert community.leiden(airports).modularity > 0.6


def test_walktrap_on_the_airports_agrees_with_igraph_and_keeps_components_apart(airports):
    found = community.walktrap(airports)
    network = igraph.Graph.from_networkx(airports.to_networkx())
    expected = network.community_walktrap("weight").as_clustering().membership
    assert community.adjusted_rand_index(found, expected) == 1
    assert community.adjusted_rand_index(found.cut(8), airports.components) == 1


def test_importing_the_methods_loads_no_heavy_library():
    code = (
        "import sys, slepwidget.community\n"
        "assert not {'sklearn', 'igraph', 'matplotlib', 'bqplot'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("name", METHODS)
def test_a_networkx_graph_gives_the_same_groups(name, depression):
    found = METHODS[name](depression.to_networkx(), 4)
    assert found.labels.to_dict() == METHODS[name](depression, 4).labels.to_dict()


@every_method
def test_a_whole_float_is_a_number_of_groups(name, depression):
    assert METHODS[name](depression, 4.0).labels.tolist() == FOUR_EIGHTS


@pytest.mark.parametrize("name", ["walktrap", "leiden", "spectral"])
def test_a_table_of_edges_is_a_graph(name, depression):
    edges = nx.to_pandas_edgelist(depression.to_networkx())
    found = METHODS[name](edges, 4)
    assert community.adjusted_rand_index(found, depression.nodes["group"]) == 1
    assert community.modularity(edges, found) == pytest.approx(0.593613, abs=1e-6)


def test_a_partition_goes_into_a_table_of_cells_as_categories():
    cells = [f"cell {number}" for number in range(24)]
    graph = sw.Graph(nx.relabel_nodes(nx.path_graph(24), dict(enumerate(cells))))
    obs = pd.DataFrame(index=["another", *reversed(cells)])
    obs["group"] = community.from_labels(graph, np.arange(24) // 2).to_categorical()
    assert obs["group"].cat.categories.tolist() == [str(number) for number in range(1, 13)]
    assert obs["group"][["cell 0", "cell 23"]].tolist() == ["1", "12"]
    assert obs["group"].isna().tolist() == [True] + [False] * 24


def test_an_unknown_column_is_named_with_the_nearest(depression):
    with pytest.raises(
        InputError, match=r"labels: there is no column 'gruop'.*Did you mean 'group'"
    ):
        community.from_labels(depression, "gruop")


@pytest.mark.parametrize(
    ("run", "k", "right"),
    [
        (community.kmeans, 9, 4),
        (community.spectral, 9, 4),
        (lambda graph, k: community.walktrap(graph).cut(k), 9, 4),
        (lambda graph, k: community.walktrap(graph).cut(k), 1, 2),
    ],
)
def test_the_advice_on_k_works(run, k, right):
    graph = sw.Graph(nx.Graph([(0, 1), (2, 3)]))
    with pytest.raises(InputError) as caught:
        run(graph, k)
    assert run(graph, **caught.value.advice[0].arguments).k == right


def test_a_generator_that_igraph_was_given_goes_on_where_it_was(depression):
    def draw():
        return igraph.Graph.Erdos_Renyi(30, m=20).get_edgelist()

    igraph.set_random_number_generator(random.Random(5))
    expected = [draw(), draw()]
    igraph.set_random_number_generator(mine := random.Random(5))
    first = draw()
    sw.community.leiden(depression)
    igraph.set_random_number_generator(mine)
    second = draw()
    igraph.set_random_number_generator(random)
    assert [first, second] == expected
