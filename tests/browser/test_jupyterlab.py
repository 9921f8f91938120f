"""The explorer in real JupyterLab, with a real kernel behind it."""

import json

import pytest
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ
from tests.browser.world_map import AFRICA, miller

DEPRESSION = """
import slepwidget as sw
graph = sw.datasets.depression()
explorer = sw.explore(graph, range(1, 9), bandwidth=4, color="group")
"""


def test_lasso_africa_drag_the_knob_and_read_the_result_back(notebook, airports):
    notebook.open(
        [
            "import json, slepwidget as sw\ngraph = sw.datasets.airports()\n"
            'explorer = sw.explore(graph, bandwidth=20, color="continent")\nexplorer',
            "print(json.dumps([explorer.selection, list(explorer.slepians.concentrations)]))",
        ]
    )
    view = ExplorerView(notebook.run(0)).ready()
    everywhere = miller(airports.nodes[["longitude", "latitude"]])
    view.drag(view.pixels_of(miller(AFRICA), everywhere))
    view.says("concentrated")
    before = view.picture(view.slepian)

    view.drag([view.knob_at(20), view.knob_at(50)], release=False)
    view.says("W = 50 ")
    midway = view.picture(view.slepian)
    view.page.mouse.move(*view.knob_at(80), steps=10)
    view.page.mouse.up()
    view.says("W = 80 · 6 concentrated")
    assert differ(before, midway)
    assert differ(midway, view.picture(view.slepian))

    notebook.wait_until("explorer.bandwidth == 80")
    expect(notebook.run(1)).to_contain_text("]]")
    selection, concentrations = json.loads(notebook.output(1).inner_text())
    africa = set(airports.nodes.index[airports.nodes["continent"] == "Africa"])
    assert len(africa & set(selection)) >= 280
    assert len(set(selection) - africa) <= 20
    assert concentrations == pytest.approx(
        sw.eigenbasis(airports).slepians(selection, 80).concentrations
    )
    assert concentrations[:4] == pytest.approx([0.985270, 0.969116, 0.931674, 0.921090], abs=0.01)
    view.says(f"{len(selection)} of 3,281 nodes")
    view.says(f"μ₁ = {concentrations[0]:.3f}")

    view.press("Africa")
    view.says(
        "288 of 3,281 nodes · W = 80 · 6 concentrated (μ > ½) · Shannon number 7.0 · μ₁ = 0.985"
    )
    notebook.wait_until("len(explorer.selection) == 288")
    leading = json.loads(notebook.evaluate("explorer.slepians.concentrations[:4].tolist()"))
    assert leading == pytest.approx([0.985270, 0.969116, 0.931674, 0.921090], abs=1e-6)
    view.type_bandwidth(210)
    view.says("W = 210 ")
    assert int(view.knob.get_attribute("max")) >= 210


def test_python_and_the_view_follow_each_other(notebook):
    link = "import ipywidgets\nslider = ipywidgets.IntSlider(4, 1, 32)\n"
    link += "ipywidgets.link((slider, 'value'), (explorer, 'bandwidth'))\n"
    notebook.open([DEPRESSION + link + "explorer", "explorer"])
    view = ExplorerView(notebook.run(0)).ready()

    notebook.evaluate("explorer.selection = range(1, 17); slider.value = 6")
    view.says("16 of 32 nodes · W = 6 ")
    view.knob.press("ArrowLeft")
    view.knob.press("a")
    notebook.wait_until("slider.value == 5")
    expect(notebook.page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)

    # Neither the colour nor the operator costs the selection or the zoom.
    view.button("Zoom in").first.click()
    view.picker("Colour").select_option("angle")
    view.picker("Operator").select_option("normalized")
    mu = sw.eigenbasis(sw.datasets.depression(), "normalized").slepians(range(1, 17), 5)
    view.says(f"16 of 32 nodes · W = 5 · {mu.n_concentrated} concentrated")
    view.says(f"μ₁ = {mu.concentrations[0]:.3f}")
    notebook.wait_until("(explorer.color, explorer.operator) == ('angle', 'normalized')")
    assert notebook.evaluate("len(explorer.selection), explorer.network_zoom[0]") == "(16, 1.5)"

    notebook.evaluate("explorer.add_column('mood', ['up', 'down'] * 16); explorer.color = 'mood'")
    view.press("up")
    notebook.wait_until("explorer.selection == list(range(1, 33, 2))")
    notebook.evaluate("explorer.update(bandwidth=8, turn=(40, True))")
    view.says("W = 8 ")
    view.picture(view.slepian)
    assert notebook.evaluate("explorer.turn") == "(40.0, True)"

    second = ExplorerView(notebook.run(1)).ready()
    second.says("16 of 32 nodes · W = 8 ")
    assert not differ(view.picture(view.slepian), second.picture(second.slepian))
    second.press("Selection", "Clear")
    view.has_selected(0)
    notebook.wait_until("explorer.selection == []")

    view.press("Communities", "WalkTrap")
    expect(view.legend).to_contain_text("WalkTrap")
    view.legend.get_by_role("button", name="3").click()
    notebook.wait_until("explorer.selection == explorer.partition.members(3)")
    view.press("Selection")
    view.root.get_by_role("textbox", name="Name").fill("third")
    view.press("Keep")
    notebook.wait_until("explorer.selections.get('third') == list(range(17, 25))")

    notebook.theme("dark")
    expect(view.root).to_have_attribute("data-theme", "dark")
    assert view.picture(view.network)[0, 0].max() < 60


def test_the_view_is_live_while_the_kernel_is_busy_and_after_a_reload(notebook):
    busy = "import pathlib, time\ndisplay(explorer)\n"
    busy += "while not pathlib.Path('go').exists():\n    time.sleep(0.02)\nexplorer.bandwidth = 3"
    notebook.open([DEPRESSION + busy])
    notebook.start(0)
    view = ExplorerView(notebook.output(0)).ready()
    view.press("2")
    view.type_bandwidth(9)
    view.says("8 of 32 nodes · W = 9 ")
    expect(view.status).to_have_css("opacity", "1")
    # Another operator needs Python, so the picture is faded until that is free.
    view.root.get_by_label("Operator").select_option("laplacian")
    expect(view.status).to_have_css("opacity", "0.45")
    view.root.get_by_label("Operator").select_option("modularity")
    expect(view.status).to_have_css("opacity", "1")
    (notebook.folder / "go").touch()
    notebook.wait(0)
    # The cell set the bandwidth too. Both sides must end on the same one.
    notebook.wait_until("explorer.selection == list(range(9, 17)) and explorer.bandwidth == 9")
    view.says("W = 9 ")

    notebook.page.evaluate("panel.context.save()")
    assert (notebook.folder / "notebook-1.ipynb").stat().st_size < 150_000
    notebook.page.reload()
    notebook.wait_for_kernel()
    view.says("8 of 32 nodes · W = 9 ")


def test_past_the_browsers_columns_the_kernel_solves(notebook):
    budget = "from slepwidget.scene import parts\nparts.BROWSER_BYTES = 4 * 32 * 5\n"
    view = ExplorerView(notebook.open([budget + DEPRESSION + "explorer"]).run(0)).ready()
    view.search("20", "Shift+Enter")
    view.type_bandwidth(12)
    expected = sw.eigenbasis(sw.datasets.depression()).slepians([*range(1, 9), 20], 12)
    view.says(f"9 of 32 nodes · W = 12 · {expected.n_concentrated} concentrated")
    view.says(f"μ₁ = {expected.concentrations[0]:.3f}")
    assert view.spread(view.slepian) > 3


def test_hidden_views_draw_when_revealed_and_closed_ones_let_go(notebook):
    hidden = "import ipywidgets\nfold = ipywidgets.Accordion([explorer], titles=['Open me'])\nfold"
    many = "many = [sw.explore(graph, [k + 1]) for k in range(20)]\ndisplay(*many)"
    # As for a large graph, the basis is held back at first.
    waiting = "from slepwidget.widget import part_sender\npart_sender.QUICK_NODES = 10\n"
    page = notebook.open([waiting + DEPRESSION + hidden, many]).page
    view = ExplorerView(notebook.run(0))
    notebook.output(0).get_by_text("Open me").click()
    view.ready().type_bandwidth(6)
    view.says("W = 6 ")
    for width in (1400, 900):
        page.set_viewport_size({"width": width, "height": 1000})
        assert view.spread(view.network) > 12
        drawn = view.picture(view.network).shape[1]
        assert drawn == pytest.approx(view.network.bounding_box()["width"], abs=1)
        assert drawn > 0.3 * width

    lines = notebook.run(1).get_by_role("status")
    expect(lines).to_contain_text(["1 of 32 nodes"] * 20)
    assert len(page.workers) == 21
    # A listener that outlived its view would keep the view's canvases from being collected.
    page.evaluate("canvases = [...document.querySelectorAll('canvas')].map((c) => new WeakRef(c))")
    notebook.evaluate("for one in many: one.close()")
    expect(page.locator(".slepwidget")).to_have_count(1)
    tools = page.context.new_cdp_session(page)
    for _ in range(50):
        tools.send("HeapProfiler.collectGarbage")
        lingering = page.evaluate("canvases.some((c) => c.deref()?.isConnected === false)")
        if len(page.workers) == 1 and not lingering:
            break
        page.wait_for_timeout(100)
    assert (len(page.workers), lingering) == (1, False)
