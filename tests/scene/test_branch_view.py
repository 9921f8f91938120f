"""When a scene shows the branches, and how it arranges them."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.render.node_style import NodeStyle
from slepwidget.scene import open_scene

GRAPH = sw.datasets.depression()
THREE = {"selection": range(1, 25), "bandwidth": 4}


@pytest.mark.parametrize(
    ("settings", "has_branches"),
    [
        ({}, True),
        ({"axes": ("s1", "s2")}, False),
        ({"selection": None}, False),
        ({"selection": None, "axes": "branches"}, False),
        ({"selection": range(1, 33)}, False),
        ({"selection": range(1, 33), "axes": "branches"}, True),
        ({"criterion": "local"}, False),
        ({"criterion": "local", "axes": "branches"}, True),
        ({"operator": "normalized"}, False),
        ({"operator": "normalized", "axes": "branches"}, True),
    ],
)
def test_it_is_the_default_for_a_selection_under_modularity(settings, has_branches):
    assert bool(open_scene(GRAPH, THREE | settings).frame.branches) == has_branches


@pytest.mark.parametrize(("selection", "bandwidth"), [(["IST"], 30), ("Africa", 20)])
def test_where_two_axes_hold_everything_it_is_the_plane(airports, selection, bandwidth):
    if selection == "Africa":
        selection = airports.nodes["continent"] == selection
    explorer = sw.explore(airports, selection, bandwidth)
    np.testing.assert_allclose(
        explorer.to_frame()[["x", "y"]], explorer.slepians.take([0, 1]), atol=1e-6
    )


def test_an_order_moves_and_colours_whole_branches_and_a_stale_one_is_ignored():
    scene = open_scene(GRAPH, THREE)
    own, branch = NodeStyle(scene), scene.frame.branches.branch
    order = [(int(np.argmax(branch == b)), color) for b, color in [(2, 5), (0, 1), (1, 7)]]
    moved = NodeStyle(scene.changed(branch_order=order))
    angles = np.degrees(np.arctan2(*moved.points[[node for node, _ in order]].T[::-1]))
    assert np.round(angles / 120).tolist() == [0, 1, -1]
    np.testing.assert_allclose(moved.distances, own.distances, atol=1e-12)
    assert [color for _, color in moved.coloring.swatches] == [
        own.theme.categories[c] for c in (5, 1, 7)
    ]
    stale = NodeStyle(scene.changed(branch_order=[(0, 1), (1, 2), (999, 3)]))
    np.testing.assert_array_equal(stale.points, own.points)
    with pytest.raises(InputError, match="branch_order"):
        scene.changed(branch_order=[1, 2])


def test_branches_whose_tips_share_a_name_are_numbered():
    graph = sw.Graph(GRAPH.adjacency).with_nodes({"label": ["Anon"] * 32})
    names = sw.explore(graph, range(24), 4).branches.describe()["name"]
    assert names.tolist() == ["Around Anon #1", "Around Anon #2", "Around Anon #3"]


@pytest.mark.parametrize("name", ["version-1", "version-2", "version-2-focused"])
def test_earlier_work_opens_on_its_planes(name):
    scene = sw.load(Path(__file__).parents[1] / "report" / f"{name}.slep").scene
    shown = [scene, *scene.stops()]
    assert any(at.lens.weights.any() and at.lens.operator == "modularity" for at in shown)
    assert not any(at.frame.branches for at in shown)


def test_a_table_has_a_long_name_whole():
    books = [f"A title that is too long for a picture, part {node}" for node in range(24)]
    graph = nx.relabel_nodes(nx.ring_of_cliques(3, 8), dict(enumerate(books)))
    names = NodeStyle(open_scene(graph, {"selection": books[1:]})).branch_list["name"]
    assert {name.removeprefix("Around ") for name in names} < set(books)
