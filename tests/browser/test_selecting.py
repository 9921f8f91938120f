"""Selecting with the mouse, the keys and a finger, on a 10 × 8 grid whose nodes lie at (x, y)."""

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ

CORNERS = [(0, 0), (9, 7)]


def grid():
    graph = nx.grid_2d_graph(10, 8)
    nodes = pd.DataFrame(list(graph), columns=["x", "y"]).astype(float)
    nodes["side"] = ["west" if x < 3 else "east" for x, _ in graph]
    nodes["town"] = ["İstanbul", "Zürich", "Zug", *[None] * 77]
    nodes.index = [f"n{x}{y}" for x, y in graph]
    return sw.Graph(
        nx.relabel_nodes(graph, dict(zip(graph, nodes.index, strict=True))), nodes=nodes
    )


@pytest.fixture
def view(page, tmp_path):
    return ExplorerView.exported(page, sw.explore(grid(), color="side"), tmp_path)


def around(view, left, bottom, right, top):
    """A path round the nodes from (left, bottom) to (right, top)."""
    x0, y0, x1, y1 = left - 0.4, bottom - 0.4, right + 0.4, top + 0.4
    return view.pixels_of([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], CORNERS)


def test_the_lasso_acts_while_it_is_drawn_and_escape_takes_it_back(view):
    expect(view.root).to_contain_text("Nothing is selected")
    before = view.picture(view.slepian)
    view.drag(around(view, 0, 0, 3, 2), release=False)
    view.has_selected(12)
    assert differ(before, view.picture(view.slepian))
    view.page.keyboard.press("Escape")
    view.page.mouse.up()
    view.has_selected(0)


def test_shift_adds_alt_subtracts_and_undo_goes_back_step_by_step(view):
    view.drag(around(view, 0, 0, 3, 2))
    view.drag(around(view, 8, 0, 9, 0), holding="Shift")
    view.has_selected(14)
    view.press("Box")
    view.drag(around(view, 0, 0, 0, 7)[::2], holding="Alt")
    view.has_selected(11)
    view.press("Undo")
    view.has_selected(14)
    view.page.keyboard.press("Control+z")
    view.has_selected(12)
    view.press("Redo", "Redo")
    view.has_selected(11)


def test_each_selection_picks_the_bandwidth_that_python_would(view):
    view.drag(around(view, 0, 0, 3, 2))
    labels = [f"n{x}{y}" for x in range(4) for y in range(3)]
    picked = sw.eigenbasis(grid()).slepians(labels)
    view.says(f"W = {picked.bandwidth} · {picked.n_concentrated} concentrated")
    view.says(f"μ₁ = {picked.concentrations[0]:.3f}")
    expect(view.knob).to_have_value(str(picked.bandwidth))
    view.drag(around(view, 0, 0, 9, 5))
    wider = sw.slepians(grid(), [f"n{x}{y}" for x in range(10) for y in range(6)])
    view.says(f"60 of 80 nodes · W = {wider.bandwidth} ")
    expect(view.button("Auto")).to_have_attribute("aria-pressed", "true")
    view.type_bandwidth(picked.bandwidth)
    view.drag(around(view, 0, 0, 9, 4))
    view.says(f"50 of 80 nodes · W = {picked.bandwidth} ")
    expect(view.button("Auto")).to_have_attribute("aria-pressed", "false")


def test_a_lasso_in_the_slepian_view_takes_the_nodes_where_they_were(view):
    frame = sw.explore(grid()).scene.frame
    points = list(zip(frame.x.values, frame.y.values, strict=True))
    right = frame.x.values > 0.03
    low, high = frame.y.values.min() - 0.01, frame.y.values.max() + 0.01
    far = frame.x.values.max() + 0.01
    outline = [(0.03, low), (far, low), (far, high), (0.03, high)]
    view.drag(view.pixels_of(outline, points, view.slepian))
    view.has_selected(right.sum())


def test_click_grow_invert_and_clear(view):
    view.page.mouse.click(*view.pixels_of([(4, 4)], CORNERS)[0])
    view.has_selected(1)
    view.press("Selection", "Grow by neighbours")
    view.has_selected(5)
    view.press("Selection", "Invert")
    view.has_selected(75)
    view.press("Selection", "Clear")
    view.has_selected(0)


def test_the_legend_selects_a_category(view):
    view.press("west")
    view.has_selected(24)
    expect(view.button("west")).to_have_attribute("aria-pressed", "true")
    view.button("east").click(modifiers=["Shift"])
    view.has_selected(80)


def test_find_ignores_case_and_accents(view):
    view.search("istanbul")
    view.has_selected(1)
    view.search("ZU", "ArrowUp")
    expect(view.root.get_by_role("option", selected=True, name="Select all 2")).to_be_visible()
    view.find.press("Shift+Enter")
    view.has_selected(3)
    view.search("nowhere")
    expect(view.root).to_contain_text("No node matches")
    view.has_selected(3)


def test_hover_names_a_node_and_lights_it_in_both_views(view):
    view.page.mouse.move(*view.pixels_of([(0, 1)], CORNERS)[0])
    expect(view.tooltip).to_contain_text("n01")
    expect(view.tooltip).to_contain_text("townZürich")
    expect(view.tooltip).to_contain_text("neighbours3")
    assert all(view.picture(overlay).any() for overlay in view.root.locator(".sw-overlay").all())
    view.status.hover()
    expect(view.tooltip).to_be_hidden()


def test_named_selections_bring_back_their_bandwidth_and_caption(view):
    view.press("west")
    view.type_bandwidth(12)
    view.press("Selection")
    view.root.get_by_role("textbox", name="Name").fill("Left")
    view.root.get_by_role("textbox", name="Caption").fill("Three <b>columns</b>")
    view.press("Keep", "east")
    view.type_bandwidth(30)
    view.has_selected(56)
    view.press("Next named selection")
    view.says("24 of 80 nodes · W = 12")
    expect(view.root).to_contain_text("Three <b>columns</b>")


def test_the_keyboard_alone_selects(view):
    view.network.focus()
    for key in ("ArrowRight", "Enter", "ArrowRight", "Shift+Space"):
        view.page.keyboard.press(key)
    view.has_selected(2)
    view.page.keyboard.press("Escape")
    view.has_selected(0)


@pytest.mark.screen(touch=True)
def test_a_finger_draws_a_lasso_and_two_pinch(view):
    screen = view.page.context.new_cdp_session(view.page)

    def touch(kind, *fingers):
        points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(fingers)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    first, *rest = around(view, 0, 0, 3, 2)
    touch("Start", first)
    for point in rest:
        touch("Move", point)
    touch("End")
    view.has_selected(12)
    before = view.picture(view.network)
    touch("Start", *view.within(view.network, (0.4, 0.5), (0.6, 0.5)))
    touch("Move", *view.within(view.network, (0.2, 0.5), (0.8, 0.5)))
    touch("End")
    assert differ(before, view.picture(view.network))
    view.has_selected(12)


def test_the_click_that_closes_a_menu_keeps_the_selection(view):
    view.press("west", "Style")
    nowhere = view.within(view.network, (0.02, 0.98))[0]
    view.page.mouse.click(*nowhere)
    expect(view.picker("Size")).to_be_hidden()
    view.press("Selection", "Grow by neighbours")
    view.has_selected(32)
    view.page.mouse.click(*nowhere)
    view.has_selected(0)


@pytest.mark.screen(narrow=True)
def test_a_long_caption_does_not_move_the_view_from_under_the_lasso(page, tmp_path):
    explorer = sw.explore(grid(), ["n00"])
    explorer.keep("Corner", "A caption that takes several lines. " * 8)
    view = ExplorerView.exported(page, explorer, tmp_path)
    before = view.network.bounding_box()
    view.drag(around(view, 0, 0, 3, 2))
    view.has_selected(12)
    assert view.network.bounding_box() == before
