"""Nothing overlaps or is cut off, from 320 px up."""

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import slepwidget as sw

WIDTHS = [320, 332, 390, 441, 521, 561, 640, 721, 801, 1100]
LONG = "The people who answered in the second wave, and their nearest friends"


@pytest.fixture
def crowded(show):
    """A view with every control that a page can have, and long texts."""
    roll = sw.datasets.swiss_roll(600)
    graph = roll.with_nodes({LONG: [f"{LONG} {k % 3}" for k in range(600)]})
    tour = [{"name": LONG, "caption": LONG, "selection": roll.nodes["patch"]}]
    settings = {"color": LONG, "axes": ("s1", "s3"), "size": "x", "tour": tour}
    explorer = sw.explore(graph, roll.nodes["patch"], **settings)
    return show(explorer, operator="normalized")


def test_no_control_overlaps_another_or_is_cut_off(crowded):
    expect(crowded.button(LONG)).to_have_text(LONG)
    assert {width: faults for width in WIDTHS if (faults := crowded.layout_faults(width))} == {}


def test_menus_stay_inside_a_narrow_view(crowded):
    crowded.layout_faults(320)
    for name in ("Selection", "Style", "Export", "Help and about this graph"):
        crowded.press(name)
        assert crowded.layout_faults(320) == []
        crowded.page.keyboard.press("Escape")
    crowded.find.fill("wave")
    assert crowded.layout_faults(320) == []


@pytest.mark.parametrize("width", [320, 600])
def test_the_tooltip_leaves_its_node_free(show, width):
    points = [(x, y) for x in range(3) for y in range(3)]
    nodes = pd.DataFrame({f"note {k}": [LONG] * 9 for k in range(9)})
    view = show(sw.Graph(nx.path_graph(9), nodes=nodes), position=dict(enumerate(points)))
    view.layout_faults(width)
    for node, (x, y) in enumerate(view.pixels_of(points, points)):
        view.page.mouse.move(x, y)
        expect(view.tooltip.locator("strong")).to_have_text(str(node))
        box, root = view.tooltip.bounding_box(), view.root.bounding_box()
        assert not (-6 < x - box["x"] < box["width"] + 6 and -6 < y - box["y"] < box["height"] + 6)
        assert root["x"] <= box["x"] <= root["x"] + root["width"] - box["width"]
        assert root["y"] <= box["y"] <= root["y"] + root["height"] - box["height"]
