"""The knob, the cameras, the colours and the themes, in a page with no kernel."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ


@pytest.fixture
def view(show):
    return show(sw.datasets.depression(), range(1, 13), 3, color="group")


def test_the_knob_by_keys_passes_over_ties(show):
    view = show(nx.hypercube_graph(4), bandwidth=1, operator="laplacian")
    view.knob.focus()
    for key, bandwidth in [("ArrowRight", 5), ("ArrowUp", 11), ("ArrowLeft", 5), ("End", 16)]:
        view.page.keyboard.press(key)
        view.says(f"W = {bandwidth} ")
    view.type_bandwidth(6)
    view.says("W = 11 ")
    view.type_bandwidth(400)
    view.says("W = 16 ")


def test_auto_and_play(view):
    view.press("Play")
    view.page.wait_for_function("() => document.querySelector('[type=range]').value >= 6")
    view.press("Auto")
    view.says(f"W = {sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 13)).bandwidth} ")
    expect(view.button("Play")).to_be_visible()


def test_the_view_gives_the_same_advice_as_the_summary(view):
    basis = sw.eigenbasis(sw.datasets.depression())
    view.type_bandwidth(20)
    expect(view.root).to_contain_text(basis.slepians(range(1, 13), 20).advice)
    view.type_bandwidth(3)
    view.search("17")
    expect(view.root).to_contain_text(basis.slepians([17], 3).advice)


def test_a_click_on_a_concentration_colours_by_its_vector(view):
    before = view.picture(view.network)
    view.press("Colour by s2")
    expect(view.picker("Colour")).to_have_value("s2")
    expect(view.legend).to_contain_text("s₂")
    assert differ(before, view.picture(view.network))


def test_the_chance_band_appears_behind_the_concentrations(view):
    chart = view.root.locator(".sw-chart canvas")

    def amber():
        pixels = view.picture(chart).astype(int)
        return np.count_nonzero(pixels[..., 0] - pixels[..., 2] > 80)

    box = view.root.get_by_role("checkbox", name="Chance")
    expect(box).to_be_checked()
    assert any(amber() > 50 for _ in range(40))
    box.uncheck()
    assert amber() == 0


def test_what_is_not_a_number_is_missing_and_can_be_selected(show):
    score = [np.nan, np.inf, -np.inf, *np.linspace(0, 5, 29)]
    view = show(sw.datasets.depression(), color=score, size=score)
    assert view.spread(view.network) > 12
    view.press("missing")
    view.has_selected(3)


def test_memberships_are_a_weighted_selection(show):
    graph = sw.datasets.depression()
    degrees = sw.community.fuzzy_cmeans(graph, 4).memberships[1]
    view = show(graph, color=degrees)
    view.press("Use as a weighted selection")
    view.says(f"32 of 32 nodes, weighted (Σ = {degrees.sum():.1f})")
    view.says(f"μ₁ = {sw.eigenbasis(graph).slepians(degrees).concentrations[0]:.3f}")


def test_the_karate_club_has_structure_before_and_after_a_brush(show):
    view = show(nx.karate_club_graph())
    assert view.spread(view.slepian) > 12
    view.drag(view.within(view.network, (0.01, 0.01), (0.5, 0.01), (0.5, 0.99), (0.01, 0.99)))
    view.says("concentrated")
    assert view.spread(view.slepian) > 8


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
def test_the_airports_under_a_laplacian_are_no_dot(show, airports, operator):
    view = show(airports, operator=operator, color="continent")
    assert view.spread(view.slepian) > 5
    view.press("Africa")
    view.has_selected(288)
    assert view.spread(view.slepian) > 5


def test_nodes_with_no_edge_or_no_position_stay_reachable(show):
    graph = nx.path_graph(5)
    graph.add_node(5)
    view = show(graph, position={k: (k, k % 2 * 3) for k in range(4)}, color="selection")
    view.drag(view.within(view.network, (0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99)))
    view.has_selected(6)


def test_a_plain_wheel_scrolls_and_a_wheel_with_control_zooms(view):
    view.page.evaluate("document.body.style.paddingBottom = '2000px'")
    whole = view.picture(view.network)
    view.page.mouse.move(*view.within(view.network, (0.02, 0.9))[0])
    view.page.mouse.wheel(0, 40)
    view.page.wait_for_function("() => scrollY > 0")
    assert not differ(whole, view.picture(view.network))
    view.page.keyboard.down("Control")
    view.page.mouse.wheel(0, -100)
    view.page.keyboard.up("Control")
    assert differ(whole, view.picture(view.network))
    view.button("Reset the view").first.click()
    assert not differ(whole, view.picture(view.network))


def test_in_space_the_lasso_takes_what_is_inside_it_on_screen(show):
    # Seen from the front, the near and the far row of nodes lie on top of each other.
    points = [(x, y, 0.01 * x) for y in (-1, 1) for x in (-3, -1, 1, 3)]
    view = show(nx.cycle_graph(8), position=np.array(points), rotation=(0, 0))
    upper = view.within(view.network, (0.01, 0.01), (0.99, 0.01), (0.99, 0.45), (0.01, 0.45))
    view.drag(view.within(view.network, (0.01, 0.3), (0.5, 0.3), (0.5, 0.7), (0.01, 0.7)))
    view.has_selected(4)
    view.drag(upper)
    view.has_selected(0)
    view.drag(view.within(view.network, (0.5, 0.1), (0.5, 0.9)), button="right")
    view.picture(view.network)
    view.drag(upper)
    view.has_selected(4)
    assert view.copied(nx.cycle_graph(8)).selection == [4, 5, 6, 7]


@pytest.mark.screen(reduced_motion=True)
def test_the_camera_is_steadied_and_the_code_brings_the_picture_back(show, airports):
    europe = airports.nodes["continent"] == "Europe"
    view = show(airports, europe, 60, axes=("s1", "s2"))
    basis, last = sw.eigenbasis(airports), None
    view.knob.focus()
    for bandwidth in range(60, 68):
        view.says(f"W = {bandwidth} ")
        plane = basis.slepians(europe, bandwidth).vectors[:, :2]
        left, _, right = np.linalg.svd(plane.T @ (plane if last is None else last))
        last = plane @ left @ right
        view.page.keyboard.press("ArrowRight" if bandwidth < 67 else "Shift")
    again = view.copied(airports)
    degrees, mirrored = again.turn
    turned = (plane[:, 0] + 1j * plane[:, 1] * (-1 if mirrored else 1)) * np.exp(
        1j * np.radians(degrees)
    )
    assert abs(degrees) > 1 or mirrored
    assert turned == pytest.approx(last[:, 0] + 1j * last[:, 1], abs=3e-3)
    assert (len(again.selection), again.bandwidth) == (663, 67)


def test_copied_code_keeps_odd_labels_weights_and_the_tour(show):
    graph = sw.Graph(nx.cycle_graph(['a"b', (0, 1), 1, "1", "東京\\"]))
    tour = [{"name": 'it\'s "one"', "caption": "two\nlines", "selection": [1, "1"]}]
    settings = {"axes": ("u1", "s2"), "edges": False, "size": "equal", "tour": tour}
    original = sw.explore(graph, {(0, 1): 0.3, "東京\\": 1}, **settings)
    again = show(graph, original.weights, **settings).copied(graph)
    pd.testing.assert_series_equal(again.weights, original.weights)
    assert [getattr(again, name) for name in settings] == [
        getattr(original, name) for name in settings
    ]


def test_copied_code_leaves_names_off_that_were_switched_off(show):
    graph = sw.Graph(nx.path_graph(3), nodes=pd.DataFrame({"label": ["Ann", "Bo", "Cy"]}))
    assert show(graph).copied(graph).label == "label"
    assert show(graph, label=None).copied(graph).label is None


@pytest.mark.screen(size=(640, 900), scale=2, dark=True)
def test_narrow_dark_and_dense_screens(view):
    box = view.network.bounding_box()
    pixels = view.picture(view.network)
    assert pixels.shape[1] == pytest.approx(2 * box["width"], abs=1)
    assert pixels[0, 0].max() < 60
    edge = view.root.bounding_box()
    for name in ("Selection", "Style", "Export", "Help and about this graph"):
        view.press(name)
        parts = view.root.locator(":is(button, select, input, .sw-drop-down):visible")
        places = parts.evaluate_all("all => all.map((one) => one.getBoundingClientRect().toJSON())")
        assert places
        for place in places:
            assert edge["x"] <= place["x"] <= edge["x"] + edge["width"] - place["width"]
        view.page.keyboard.press("Escape")
    view.has_selected(12)


def test_full_screen_and_the_account_of_the_graph(view):
    height = view.network.bounding_box()["height"]
    view.press("Full screen")
    view.page.wait_for_function("() => document.fullscreenElement")
    assert view.picture(view.network).shape[0] > height
    view.press("Help and about this graph")
    expect(view.root.get_by_text(re.compile("32 nodes · 160 edges"))).to_be_visible()


def test_dates_get_a_ramp_and_hundreds_of_categories_a_list(show):
    days = pd.date_range("1700-01-01", periods=450, freq="YS", unit="ns")
    nodes = pd.DataFrame({"day": days, "kind": [f"kind {k:03}" for k in range(450)]})
    graph = sw.Graph(nx.path_graph(450), nodes=nodes)
    view = show(graph, color="kind")
    view.press("426 more")
    expect(view.button("kind 000")).to_be_in_viewport()
    expect(view.legend).to_contain_text("the other 50")
    view.picker("Colour").select_option("day")
    expect(view.legend).to_have_text("day1700-01-012149-01-01Treat as categoriesSize: degree")
    view.search("1759-01-01")
    assert view.copied(graph).selection == [59]


def test_a_vector_past_the_bandwidth_is_explained(view):
    view.press("Plane")
    view.picker("First axis").select_option("s5")
    expect(view.root).to_contain_text("There is no s₅ below W = 5")
    view.type_bandwidth(5)
    expect(view.root).not_to_contain_text("There is no")


def test_another_operator_rounds_the_bandwidth_to_the_end_of_its_tie(show):
    tour = [{"name": "Corner", "selection": [(0, 0, 0, 0)], "operator": "laplacian"}]
    view = show(nx.hypercube_graph(4), bandwidth=4, tour=tour)
    view.picker("Operator").select_option("laplacian")
    view.says("W = 5 ")
    expect(view.knob).to_have_value("5")


def test_copied_code_takes_a_graph_from_networkx(show):
    graph = nx.karate_club_graph()
    view = show(graph, color="club")
    view.press("Officer")
    officers = [node for node, club in graph.nodes(data="club") if club == "Officer"]
    assert view.copied(graph).selection == officers


def test_in_jupyterlab_in_a_row_with_communities_and_after_a_restart(notebook):
    source = "import ipywidgets, slepwidget as sw\n"
    source += "explorer = sw.explore(sw.datasets.depression(), range(1, 17), bandwidth=6)\n"
    source += "ipywidgets.HBox([ipywidgets.IntSlider(), explorer])"
    view = ExplorerView(notebook.open([source]).run(0)).ready()
    expect(view.button("Full screen")).to_be_in_viewport(ratio=1)
    view.network.press("ArrowUp")
    assert view.tooltip.get_by_text("weighted degree").bounding_box()["height"] < 20

    graph = sw.datasets.depression()
    view.press("Communities", "Fuzzy c-means")
    view.picker("Colour").select_option("fuzzy_cmeans: in 2")
    expect(view.button("Use as a weighted selection")).to_be_visible()
    assert view.copied(graph).color == "fuzzy_cmeans: in 2"

    notebook.page.evaluate("panel.sessionContext.restartKernel()")
    expect(notebook.output(0).get_by_text("Python is gone: the kernel has")).to_be_visible()
