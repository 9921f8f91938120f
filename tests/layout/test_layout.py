import itertools
import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from slepwidget import Graph, layout
from slepwidget.layout import force_layout


def planted(size, groups, degree=12, mixing=0.2):
    generator = np.random.default_rng(1)
    tails = generator.integers(size, size=size * degree // 2)
    inside = generator.integers(size // groups, size=len(tails)) * groups + tails % groups
    anywhere = generator.integers(size, size=len(tails))
    heads = np.where(generator.random(len(tails)) < mixing, anywhere, inside)
    matrix = sparse.csr_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))
    return Graph(matrix), np.arange(size) % groups


def share_beside_their_own(points, groups):
    nearest = KDTree(points).query(points, 2)[1][:, 1]
    return np.mean(groups[nearest] == groups)


def test_repeats_and_leaves_the_users_random_state_alone():
    parts = [nx.karate_club_graph(), nx.gnm_random_graph(400, 900, seed=0), nx.wheel_graph(6)]
    graph = Graph(nx.disjoint_union_all(parts))

    def states():
        return random.getstate(), np.random.get_state()[1].tobytes(), np.random.get_state()[2]  # noqa: NPY002

    before = states()
    first = force_layout(graph)
    assert states() == before
    layout.components._cache.clear()
    random.random()
    np.testing.assert_array_equal(force_layout(graph), first)
    assert not np.array_equal(force_layout(graph, seed=1), first)


def test_is_cached_by_content_and_cannot_be_changed():
    first = force_layout(Graph(nx.karate_club_graph()))
    assert np.shares_memory(force_layout(Graph(nx.karate_club_graph())), first)
    with pytest.raises(ValueError, match="WRITEABLE"):
        first.flags.writeable = True
    for size in range(3, 20):
        force_layout(Graph(nx.path_graph(size)))
    assert len(layout.components._cache) == 8


@pytest.mark.parametrize(("size", "groups"), [(200, 4), (2000, 10), (30_000, 30)])
def test_planted_communities_lie_apart(size, groups):
    graph, truth = planted(size, groups)
    assert share_beside_their_own(force_layout(graph), truth) > 0.93


def test_weights_alone_can_make_communities():
    groups = np.arange(30) % 3
    points = force_layout(Graph(np.where(groups[:, None] == groups, 5.0, 1.0)))
    assert share_beside_their_own(points, groups) == 1


@pytest.mark.parametrize("factor", [2.0**-200, 2.0**200])
def test_the_unit_of_the_weights_does_not_matter(factor):
    matrix = nx.to_numpy_array(nx.karate_club_graph())
    np.testing.assert_allclose(force_layout(Graph(matrix * factor)), force_layout(Graph(matrix)))


def uneven_weights():
    graph = nx.karate_club_graph()
    for number, edge in enumerate(graph.edges):
        graph.edges[edge]["weight"] = 10.0 ** (number % 13)
    return graph


@pytest.mark.parametrize(
    "network",
    [
        nx.karate_club_graph(),
        nx.star_graph(200),
        nx.complete_graph(90),
        nx.complete_bipartite_graph(2, 100),
        nx.barbell_graph(30, 5),
        nx.connected_caveman_graph(20, 12),
        nx.barabasi_albert_graph(600, 1, seed=0),
        uneven_weights(),
    ],
    ids=["karate", "star", "clique", "twins", "barbell", "caves", "tree", "uneven weights"],
)
def test_no_nodes_pile_up(network):
    points = force_layout(Graph(network))
    even_spacing = 2 / np.sqrt(len(points))
    assert pdist(points).min() > even_spacing / 8


def test_a_ring_is_a_circle_in_order():
    order = np.random.default_rng(0).permutation(100)
    ring = nx.empty_graph(100)
    nx.add_cycle(ring, order.tolist())
    points = force_layout(Graph(ring))[order]
    steps = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1)
    np.testing.assert_allclose(steps, 2 * np.pi / 100, rtol=0.01)


def test_a_grid_is_not_folded():
    grid = nx.grid_2d_graph(30, 24)
    distances = pdist(force_layout(Graph(grid)))
    assert np.corrcoef(distances, pdist(list(grid)))[0, 1] > 0.97


@pytest.mark.parametrize(
    "parts",
    [
        [nx.karate_club_graph(), nx.empty_graph(200)],
        [nx.path_graph(2)] * 300,
        [nx.wheel_graph(size) for size in range(4, 30)],
    ],
    ids=["isolated nodes", "pairs", "wheels"],
)
def test_many_components_fill_a_frame_of_five_by_four(parts):
    width, height = np.ptp(force_layout(Graph(nx.disjoint_union_all(parts))), axis=0)
    assert 1.05 < width / height < 1.45


@settings(max_examples=40)
@given(st.integers(2, 90), st.floats(0, 2), st.integers(0, 1000))
def test_any_graph_gets_distinct_points_and_components_stay_apart(size, density, seed):
    graph = Graph(nx.gnm_random_graph(size, 1 + int(density * size), seed=seed))
    points = force_layout(graph)
    assert points.shape == (size, 2)
    assert np.abs(points).max() <= 1
    assert (pdist(points) > 0.005).all()
    parts = [points[graph.components == number] for number in range(graph.n_components)]
    boxes = [(part.min(axis=0), part.max(axis=0)) for part in parts]
    for (low, high), (other_low, other_high) in itertools.combinations(boxes, 2):
        assert (high < other_low).any() or (other_high < low).any()
