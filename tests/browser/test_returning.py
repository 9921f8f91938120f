"""Going back to a lens brings its picture back, and Undo loses nothing."""

import numpy as np
import pytest
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ

pytestmark = pytest.mark.screen(reduced_motion=True)


@pytest.fixture
def africa(airports):
    return airports.nodes["continent"] == "Africa"


def pictures(view):
    view.page.mouse.move(0, 0)
    return np.hstack([view.picture(view.network), view.picture(view.slepian)])


def go_to(view, *bandwidths):
    for bandwidth in bandwidths:
        view.type_bandwidth(bandwidth)
        view.says(f"W = {bandwidth} ")


def keep(view, name):
    view.press("Selection")
    view.root.get_by_role("textbox", name="Name", exact=True).fill(name)
    view.press("Keep")


def test_the_knob_undo_and_esc_bring_the_picture_back(show, airports, africa):
    view = show(airports, africa, 80)
    first = pictures(view)
    go_to(view, 50, 30, 20, 11, 14, 25, 40, 70, 80)
    assert not differ(first, pictures(view))

    view.network.press("Escape")
    view.has_selected(0)
    whole = pictures(view)
    for left in (0.05, 0.6):
        corners = (left, 0.2), (left + 0.3, 0.2), (left + 0.3, 0.8), (left, 0.8)
        view.drag(view.within(view.network, *corners))
        view.says("concentrated")
    view.page.keyboard.press("Escape")
    view.has_selected(0)
    assert not differ(whole, pictures(view))
    view.press(*["Undo"] * 4)
    view.has_selected(288)
    assert not differ(first, pictures(view))


def test_the_knob_never_changes_what_the_axes_and_the_colour_mean(show):
    roll = sw.datasets.swiss_roll(1000)
    view = show(roll, roll.nodes["patch"], 10, "normalized")
    for bandwidth in (3, 10, 16, 44):
        go_to(view, bandwidth)
        expect(view.picker("First axis")).to_have_value("s2")
        expect(view.legend).to_contain_text("s₁")
    view.picker("Colour").select_option("patch")
    expect(view.picker("First axis")).to_have_value("s1")


def test_each_stop_of_a_page_is_as_its_author_saw_it(page, tmp_path):
    explorer, seen = sw.explore(sw.datasets.depression()), {}
    stops = {
        "Near": {"selection": range(1, 17), "bandwidth": 4, "slepian_zoom": (2, 0.2, 0)},
        "Turned": {"turn": (70, True), "slepian_zoom": 1, "color": "group", "network_zoom": 2},
        "Other": {"selection": range(9, 30), "operator": "laplacian", "axes": ("s1", "u3")},
    }
    for name, settings in stops.items():
        explorer.update(**settings)
        explorer.keep(name)
    for name in stops:
        explorer.recall(name)
        view = ExplorerView.exported(page, explorer, tmp_path)
        seen[name] = pictures(view)
    for name in ("Near", "Other", "Turned", "Near", "Turned"):
        view.press(name)
        assert not differ(seen[name], pictures(view)), name
    view.press("Other", "Undo")
    view.says("16 of 32 nodes · W = 4 ")
    assert not differ(seen["Turned"], pictures(view))
    view.press("Undo")
    assert not differ(seen["Near"], pictures(view))


def test_undo_brings_back_a_name_that_was_replaced_or_forgotten(show):
    graph = sw.datasets.depression()
    view = show(graph, range(1, 9), color="group")
    keep(view, "Mine")
    view.search("20")
    keep(view, "Mine")
    view.press("Undo")
    view.has_selected(1)
    assert view.copied(graph).selections == {"Mine": list(range(1, 9))}
    view.press("Mine")
    view.button("Forget this named selection").press("Enter")
    expect(view.button("Mine")).to_have_count(0)
    expect(view.button("Undo")).to_be_focused()
    view.page.keyboard.press("Enter")
    expect(view.button("Mine")).to_be_visible()


def test_a_new_selection_is_shown_whole_and_undo_zooms_in_again(show, airports):
    view = show(airports, ["IST"], 30, color="continent")
    view.button("Zoom to the selection").last.click()
    view.page.wait_for_timeout(200)
    near = view.picture(view.slepian)
    view.press("Europe")
    view.has_selected(663)
    assert view.spread(view.slepian) > 10
    view.press("Undo")
    view.has_selected(1)
    assert not differ(near, view.picture(view.slepian))
