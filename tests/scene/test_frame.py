import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.scene.frame import compute_frame

RING = sw.Graph(nx.cycle_graph(60))
KARATE = sw.Graph(nx.karate_club_graph())


def names(frame):
    return frame.x.name, frame.y.name, frame.color_vector and frame.color_vector.name


@pytest.mark.parametrize(
    ("operator", "selection", "expected"),
    [
        ("modularity", None, ("s1", "s2", None)),
        ("modularity", range(20), ("s1", "s2", None)),
        ("laplacian", range(20), ("s2", "s3", "s1")),
        ("normalized", range(8), ("s1", "s2", None)),
        ("laplacian", None, ("s2", "s3", None)),
        ("laplacian", range(60), ("s2", "s3", None)),
    ],
)
def test_default_views(operator, selection, expected):
    assert names(compute_frame(sw.eigenbasis(RING, operator).slepians(selection, 15))) == expected


@pytest.mark.parametrize(
    ("color", "expected"),
    [
        (None, ("s2", "s3", "s1")),
        ("s1", ("s2", "s3", "s1")),
        ("s2", ("s1", "s2", "s2")),
        ("angle", ("s1", "s2", None)),
        (range(60), ("s1", "s2", None)),
    ],
)
def test_s1_is_an_axis_unless_it_is_the_colour_at_every_bandwidth(color, expected):
    scene = sw.explore(RING, range(20), operator="laplacian", color=color).scene
    assert {names(scene.changed(bandwidth=w).frame) for w in (1, 3, 7, 15, 60)} == {expected}


def test_the_explorers_table_holds_what_is_on_screen():
    explorer = sw.explore(RING, range(20), 15, "laplacian", turn=(90, True))
    table, vectors = explorer.to_frame(), explorer.slepians.to_frame(3)
    assert list(table) == ["s2", "s3", "s1", "x", "y"]
    assert_allclose(table, vectors[["s2", "s3", "s1", "s3", "s2"]], atol=1e-7)


def test_another_picture_is_shown_whole():
    scene = sw.explore(RING, range(20), 15, slepian_zoom=4).scene
    for same in ({"bandwidth": 9}, {"selection": range(20)}, {"selection": [], "slepian_zoom": 4}):
        assert scene.changed(**same).view.slepian_zoom == (4, 0, 0)
    for other in ({"selection": [1]}, {"operator": "laplacian"}, {"axes": ("s1", "s3")}):
        assert scene.changed(**other).view.slepian_zoom == (1, 0, 0)


def test_the_global_view_of_a_ring_is_a_circle():
    frame = compute_frame(sw.eigenbasis(RING, "laplacian").slepians(None))
    assert_allclose(np.hypot(frame.x.values, frame.y.values), np.sqrt(2 / 60), rtol=1e-6)


def test_default_axes_follow_the_component_with_most_of_the_selection():
    graph = sw.Graph(
        nx.disjoint_union_all([nx.path_graph(6), nx.path_graph(30), nx.empty_graph(3)])
    )
    basis = sw.eigenbasis(graph, "laplacian")
    for selection, main in [(None, 1), ([0, 1, 2, 10], 0), ([0, 10, 11, 12, 36, 37], 1)]:
        frame = compute_frame(basis.slepians(selection, 20))
        for axis in (frame.x, frame.y):
            assert np.linalg.norm(axis.values[graph.components == main]) == pytest.approx(1)


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
@pytest.mark.parametrize("continent", [None, "Africa"])
def test_the_airports_are_not_a_dot_under_a_laplacian(airports, operator, continent):
    selection = continent and airports.nodes["continent"] == continent
    frame = compute_frame(sw.eigenbasis(airports, operator).slepians(selection))
    main = airports.components == np.bincount(airports.components).argmax()
    assert min(np.ptp(frame.x.values[main]), np.ptp(frame.y.values[main])) > 0.25


def test_named_vectors():
    basis = sw.eigenbasis(KARATE, size=10)
    slepians = basis.slepians(range(9), 4)
    frame = compute_frame(slepians, ("u7", "s3"), "s3")
    assert_allclose(frame.x.values, basis.vectors[:, 6], atol=1e-7)
    assert frame.x.concentration == pytest.approx((basis.vectors[:9, 6] ** 2).sum())
    assert_allclose(frame.color_vector.values, slepians.vectors[:, 2], atol=1e-7)
    assert frame.y.concentration == slepians.concentrations[2]
    assert frame.y.values.dtype == np.float32 and not frame.y.values.flags.writeable


def test_an_axis_that_does_not_exist_is_zero():
    basis = sw.eigenbasis(KARATE, size=10)
    named = compute_frame(basis.slepians(range(9), 4), ("s5", "u11"))
    default = compute_frame(basis.slepians(range(9), 1))
    assert names(default) == ("s1", "s2", None)
    for axis in (named.x, named.y, default.y):
        assert (axis.values.tolist(), axis.concentration) == ([0] * 34, 0)


def test_a_frame_computes_only_the_vectors_on_show():
    slepians = sw.eigenbasis(KARATE).slepians(range(9), 8)
    compute_frame(slepians)
    assert "vectors" not in vars(slepians)


@pytest.mark.parametrize("axes", ["s1", ("s1",), ("s0", "s1"), ("s1", "degree"), (1, 2)])
def test_bad_axes(axes):
    with pytest.raises(InputError, match="vector"):
        sw.explore(KARATE, axes=axes)


def test_europe_has_unstable_axes_and_africa_is_not(airports):
    basis, continent = sw.eigenbasis(airports), airports.nodes["continent"]

    def is_unstable(selection, criterion="concentration"):
        return compute_frame(basis.slepians(selection, 80, criterion)).unstable_axes

    assert is_unstable(continent == "Europe") and is_unstable(continent == "Asia")
    assert not is_unstable(continent == "Europe", "local")
    assert not any(map(is_unstable, [continent == "Africa", None, ["IST"], continent != ""]))
