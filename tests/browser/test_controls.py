"""Finding nodes, pieces in space, the number box, and whose keys are whose."""

import networkx as nx
import numpy as np
import pandas as pd
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ


def test_find_takes_words_from_several_columns_and_shows_a_match_without_selecting(show):
    nodes = pd.DataFrame(
        {"city": ["London", "London", "Brussels"], "name": ["Heathrow", "Gatwick", "Zaventem"]},
        ["LHR", "LGW", "BRU"],
    )
    graph = sw.Graph(nx.path_graph(nodes.index), nodes=nodes)
    points = {"LHR": (0, 0), "LGW": (0, 1), "BRU": (9, 0)}
    view = show(graph, position=points, network_zoom=(8, -1, 0))
    view.search("london heathrow")
    assert view.copied(graph).selection == ["LHR"]

    overlay = view.root.locator(".sw-overlay").first
    view.find.fill("brussels")
    view.root.get_by_role("option", name="BRU").get_by_text("BRU", exact=True).click()
    view.page.mouse.move(*view.within(view.network, (0.1, 0.1))[0])
    marked = view.picture(overlay)
    assert marked[len(marked) // 2, marked.shape[1] // 2].any()
    assert view.copied(graph).selection == ["LHR"]
    view.find.press("Enter")
    expect(overlay).to_be_hidden()
    assert view.copied(graph).selection == ["BRU"]


def test_a_lasso_through_three_sheets_says_so_and_can_keep_the_front_one(show):
    sheet = nx.grid_2d_graph(5, 5)
    graph = nx.disjoint_union_all([sheet] * 3)
    points = np.array([(x, depth + 0.3 * x, z) for depth in (1, 0, 2) for x, z in sheet])
    view = show(graph, position=points, rotation=(0, 0))
    view.drag(view.within(view.network, (0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99)))
    expect(view.root).to_contain_text("3 pieces deep")
    view.press("Front only")
    expect(view.button("Front only")).to_be_hidden()
    assert view.copied(graph).selection == list(range(25, 50))


def test_the_front_piece_of_the_roll_is_one_turn_of_it(show):
    roll = sw.datasets.swiss_roll(2000)
    view = show(roll, rotation=(90, 0))
    view.drag(view.within(view.network, (0.4, 0.42), (0.6, 0.42), (0.6, 0.58), (0.4, 0.58)))
    # The spiral runs from π to 4π, so it crosses this line of sight four times.
    expect(view.root).to_contain_text("4 pieces deep")
    through = roll.nodes["x"][view.copied(roll).selection]
    view.press("Front only")
    assert view.copied(roll).selection == through.index[through > through.max() - 0.2].tolist()


def test_the_arrows_of_the_number_box_step_over_ties(show):
    view = show(nx.cycle_graph(40), range(9), 13, "laplacian")
    number = view.root.get_by_role("spinbutton", name="W", exact=True)
    box = number.bounding_box()
    for height, bandwidth in [(0.7, 11), (0.7, 9), (0.3, 11)]:
        number.hover()
        number.click(position={"x": box["width"] - 10, "y": box["height"] * height})
        view.says(f"W = {bandwidth} ")
    view.type_bandwidth(10)
    expect(number).to_have_value("11")


def test_esc_in_a_picker_keeps_the_selection(show):
    view = show(sw.datasets.depression(), range(1, 9))
    before = view.picture(view.network)
    view.picker("Colour").click()
    view.page.keyboard.press("Escape")
    view.picker("Colour").press("Escape")
    assert not differ(before, view.picture(view.network))
    expect(view.button("Undo")).to_be_disabled()


def test_in_jupyterlab_its_keys_and_the_controls_that_need_python(notebook):
    source = "import networkx as nx, slepwidget as sw\n"
    source += "e = sw.explore(sw.eigenbasis(nx.path_graph(60), size=20), range(9), 8)\ne"
    view = ExplorerView(notebook.open([source, "1"]).run(0)).ready()
    view.press("More")
    expect(view.knob).not_to_have_attribute("max", "20")
    expect(view.knob).to_have_value("8")
    assert [view.layout_faults(width) for width in (320, 332, 521, 721, 900)] == [[]] * 5

    view.press("Communities")
    expect(view.button("Leiden")).to_contain_text("Try this first")
    assert view.layout_faults(900) == []
    view.press("Leiden")
    score = sw.community.leiden(nx.path_graph(60)).modularity
    expect(view.root).to_contain_text(f"Q = {score:.3f}")

    view.network.press("ArrowUp")
    view.network.press("0")
    view.network.press("0")
    notebook.page.evaluate(
        "() => { window.ran = []; jupyterapp.commands.commandExecuted.connect("
        "(_, { id }) => ran.push(id)); }"
    )
    view.network.press("Control+s")
    notebook.page.wait_for_function("() => ran.includes('docmanager:save')")
    notebook.page.evaluate("document.querySelector('.jp-Dialog .jp-mod-reject')?.click()")
    notebook.evaluate("before = e")
    view.network.press("ArrowUp")
    view.network.press("Shift+Enter")
    notebook.page.wait_for_function("() => ran.includes('notebook:run-cell-and-select-next')")
    assert notebook.evaluate("print(before.selection == list(range(9)))").strip() == "True"
