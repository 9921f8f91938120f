"""The branches of a selection: that they are the known groups, and that none is invented."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import breadth_first_order
from sklearn.metrics import adjusted_rand_score

import slepwidget as sw
from slepwidget.community import from_labels, kmeans, within
from slepwidget.community.branches import find_branches
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS
from tests.community.graphs import random_graph
from tests.planted import school


def continent(airports, name, bandwidth):
    basis = sw.eigenbasis(airports, size=80)
    return basis.slepians(airports.nodes["continent"] == name, bandwidth)


def test_asia_gets_finer_and_its_branches_have_names(airports):
    coarse, fine = (within(continent(airports, "Asia", width)) for width in (10, 35))
    assert coarse.k < fine.k
    table = fine.describe().set_index("name")
    assert {"India", "Iran", "Japan", "Indonesia"} <= set(table.index)
    members = fine.members(fine.labels["DEL"])
    share = (airports.nodes.loc[members, "country"] == "India").mean()
    assert table.loc["India", "marks"] == f"India, {share:.0%}"
    assert table.loc["Iran", "tips"][0] == "THR"
    assert "GUM" in table.loc["Japan", "reaching_in"]


def test_africa_has_west_east_and_south_and_europe_keeps_its_branches(airports):
    labels = within(continent(airports, "Africa", 80)).labels
    regions = [set(labels[codes.split()]) for codes in ("ABJ DKR ACC", "NBO KGL EBB", "JNB CPT")]
    assert [len(region) for region in regions] == [1, 1, 1] and len(set.union(*regions)) == 3
    for bandwidth in (None, 35, 80):
        labels = within(continent(airports, "Europe", bandwidth)).labels
        assert labels[["OSL", "PMI", "DME"]].nunique() == 3


def test_the_plane_is_kept_where_it_holds_everything(airports):
    assert find_branches(sw.eigenbasis(airports).slepians(["IST"], 30)).fits_plane
    assert find_branches(continent(airports, "Africa", 20)).fits_plane
    assert not find_branches(continent(airports, "Africa", 80)).fits_plane


def test_unrelated_nodes_stay_at_the_centre(airports):
    found = find_branches(continent(airports, "Asia", 35))
    far = airports.nodes["continent"].isin(["South America"]).to_numpy()
    assert np.hypot(found.x, found.y)[far].max() < 0.1
    assert (found.branch[far] == -1).all()


def test_three_classes_are_three_branches_and_one_class_is_one():
    graph = school(1)
    basis, classes = sw.eigenbasis(graph), graph.nodes["class"]
    for triple in list(itertools.combinations(range(1, 11), 3))[::4]:
        slepians = basis.slepians(classes.isin(triple))
        found = within(slepians)
        assert adjusted_rand_score(found.labels, classes[classes.isin(triple)]) == 1
        assert not find_branches(slepians).fits_plane
    assert set(found.describe()["marks"]) == {f"class {number}, 100%" for number in triple}
    assert [within(basis.slepians(classes == one)).k for one in range(1, 11)] == [1] * 10


def test_the_five_traits(bfi_answers):
    graph = sw.build.glasso(bfi_answers)
    found = within(sw.slepians(graph, list(graph.labels)))
    assert adjusted_rand_score(found.labels, graph.labels.str[0]) == 1


@pytest.mark.parametrize(
    "make",
    [lambda n, m, seed: nx.gnm_random_graph(n, n * m, seed), nx.barabasi_albert_graph],
    ids=["even", "heavy-tailed"],
)
def test_random_graphs_rarely_get_branches(make):
    random, counts = np.random.default_rng(0), []
    for seed, (nodes, edges) in enumerate([(30, 3), (150, 2), (300, 6)] * 4):
        basis = sw.eigenbasis(sw.Graph(make(nodes, edges, seed)))
        for share, bandwidth in itertools.product((0.25, 0.5, 0.9), (None, 12)):
            counts.append(
                find_branches(basis.slepians(random.random(nodes) < share, bandwidth)).count
            )
    assert np.mean(np.array(counts) > 1) <= 1 / 20


def test_neighbours_on_a_ring_are_neighbours_on_the_circle_with_a_bridge_between():
    network = nx.ring_of_cliques(6, 8)
    network.add_edges_from(("bridge", node) for node in (2, 3, 4, 10, 11, 12))
    found = within(sw.slepians(network, list(network), 5))
    assert found.labels[list(range(0, 48, 8))].tolist() in ([1, 2, 3, 4, 5, 6], [1, 6, 5, 4, 3, 2])
    gap = 1 if found.labels[8] == 2 else 6
    assert found.describe()["between"].to_dict() == {
        b: ["bridge"] * (b == gap) for b in range(1, 7)
    }


def test_the_criterion_and_the_unit_of_the_weights_make_no_difference():
    graph = school(2)
    chosen = graph.nodes["class"] <= 4
    plain = find_branches(sw.slepians(graph, chosen, 12))
    for other in (
        sw.slepians(graph, chosen, 12, criterion="local"),
        sw.slepians(sw.Graph(graph.adjacency / 1024), chosen.to_numpy(), 12),
        sw.slepians(graph, chosen * 0.25, 12),
    ):
        found = find_branches(other)
        assert_array_equal(found.branch, plain.branch)
        assert_allclose([found.x, found.y], [plain.x, plain.y], atol=1e-6)


@pytest.mark.parametrize("operator", OPERATORS)
def test_any_lens_gives_whole_branches_at_their_angles(operator):
    for seed in range(12):
        random, graph = np.random.default_rng(seed), random_graph(seed, 20, 0.12)
        weights = random.random(20) * (random.permutation(20) <= 2 * seed)
        slepians = sw.slepians(graph, weights, int(random.integers(1, 21)), operator)
        for count in (None, int(random.integers(np.count_nonzero(weights))) + 1):
            found = find_branches(slepians, count)
            assert set(found.branch[weights > 0]) == set(range(count or found.count))
            places, inside = found.x + 1j * found.y, found.branch >= 0
            turns = np.angle(places * np.exp(-2j * np.pi * found.branch / found.count))
            assert (np.abs(turns[inside]) < np.pi / found.count).all()
            assert (np.abs(places) < 1.2).all() and (found.lean <= 0.5).all()


def test_any_partition_is_described_by_the_values_that_mark_its_groups():
    graph = sw.Graph(nx.karate_club_graph())
    table = from_labels(graph, "club").describe()
    assert table.to_dict("list") == {
        "name": ["Mr. Hi", "Officer"],
        "size": [17, 17],
        "tips": [[0, 1, 2], [33, 32, 23]],
        "marks": ["Mr. Hi, 100%", "Officer, 100%"],
    }
    names = from_labels(graph, "club").describe([])["name"]
    assert names.tolist() == ["Around node 0", "Around node 33"]
    with pytest.raises(InputError, match="club"):
        from_labels(graph, "club").describe("clubs")
    assert kmeans(pd.DataFrame({"x": [0, 1, 9.0], "y": 0.0}), 2).describe()["size"].tolist() == [
        2,
        1,
    ]


def test_chance_rarely_marks_a_group():
    random = np.random.default_rng(0)
    columns = {f"c{k}": random.integers(2 + k % 10, size=120) for k in range(100)}
    graph = sw.Graph(nx.cycle_graph(120)).with_nodes(columns)
    found = from_labels(graph, np.arange(120) // 20)
    assert np.mean([found.describe(name)["marks"].any() for name in columns]) <= 1 / 20


@pytest.mark.parametrize("bandwidth", [None, 30, 120])
def test_strangers_from_other_components_are_in_no_community(data_dir, bandwidth):
    graph = sw.read(data_dir / "networks" / "netscience.gml")
    found = sw.community.within(sw.slepians(graph, graph.labels[:1200], bandwidth))
    components = nx.connected_components(nx.from_scipy_sparse_array(graph.adjacency))
    piece_of = {graph.labels[node]: at for at, nodes in enumerate(components) for node in nodes}
    pieces = found.labels.index.to_series().map(piece_of).groupby(found.labels).nunique()
    [rest] = pieces.index[pieces > 1]
    assert found.describe().loc[rest, "name"] == f"{pieces[rest]} separate pieces"
    assert len(pieces) > 6
    for group, row in found.describe().drop(index=rest).iterrows():
        own = piece_of[found.labels.index[found.labels == group][0]]
        assert {piece_of[node] for node in row["reaching_in"] + row["between"]} <= {own}


def test_a_value_that_says_nothing_alone_is_named_with_its_column():
    roles = pd.DataFrame({"role": np.repeat(["NA", "Other", "Motor"], 8)})
    graph = sw.Graph(nx.ring_of_cliques(3, 8)).with_nodes(roles)
    names = from_labels(graph, "role").describe()["name"]
    assert set(names) == {"role NA", "role Other", "Motor"}


def test_the_regions_of_a_sparse_power_grid_are_branches(data_dir):
    grid = sw.read(data_dir / "networks" / "power.gml.zip")
    nearest = breadth_first_order(grid.adjacency, 3000, return_predecessors=False)[:600]
    graph = grid.subgraph(np.isin(np.arange(len(grid)), nearest))
    found = within(sw.slepians(graph, graph.labels, 20))
    assert found.modularity > 0.8 * sw.community.leiden(graph).modularity


@pytest.mark.parametrize("degree", [3, 4])
def test_a_sparse_random_graph_has_one_branch(degree):
    for seed in range(3):
        basis = sw.eigenbasis(sw.Graph(nx.random_regular_graph(degree, 400, seed)))
        assert find_branches(basis.slepians(range(399), 20)).count == 1
