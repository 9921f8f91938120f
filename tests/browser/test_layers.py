"""Choosing and comparing layers with the mouse and the keys, in a page and with a kernel."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ
from tests.planted import weeks

WEEKS = [f"week {number}" for number in range(1, 6)]


class LayeredView(ExplorerView):
    def __init__(self, scope):
        super().__init__(scope)
        self.layers = self.root.get_by_role("listbox", name="Layers")
        self.movers = self.root.get_by_role("region", name="Who moved")

    @classmethod
    def of(cls, page, explorer, folder, layers=True):
        explorer.to_html(folder / "view.html", layers=layers, columns="group")
        page.goto((folder / "view.html").as_uri())
        return cls(page).ready()

    def layer(self, number):
        return self.layers.get_by_role("option", name=f"week {number}")

    def shows(self, *numbers):
        names = [f"week {number}" for number in numbers]
        expect(self.layers.get_by_role("option", selected=True)).to_have_text(names)

    def names_movers(self, graph, before, after, **lens):
        changed = sw.analysis.movers(graph, range(60), before, after, **lens).changed
        expect(self.movers).to_contain_text(f"{len(changed)} changed branch from {before}")
        names = self.movers.locator(".sw-mover-rows button").all_inner_texts()
        assert sorted(map(int, names)) == sorted(changed) != []

    def agrees_with(self, explorer, atol=2e-4):
        table = pd.read_csv(self.downloaded("Export", "Download table"), index_col="label")
        expected = explorer.to_frame()
        assert_allclose(table[["x", "y"]], expected[["x", "y"]], atol=atol)
        for column in expected.columns.intersection(["branch", "before"]):
            assert table[column].fillna(0).tolist() == expected[column].fillna(0).tolist()


@pytest.fixture(scope="module")
def graph():
    return weeks()


def test_a_page_steps_plays_compares_and_comes_back(page, tmp_path, graph):
    explorer = sw.explore(graph, range(60), 6)
    view = LayeredView.of(page, explorer, tmp_path)
    whole = view.picture(view.network)
    view.layer(2).click()
    second = graph.layers["week 2"]
    view.says(f"week 2: {second.n_edges} edges, 4 absent")
    view.says(f"μ₁ = {sw.slepians(second, range(60), 6).concentrations[0]:.3f}")
    assert differ(whole, view.picture(view.network))

    plain = view.picture(view.slepian)
    view.picker("Against").select_option(label="week 1")
    view.names_movers(graph, "week 1", "week 2", bandwidth=6)
    expect(view.movers).to_contain_text("cannot tell a move from noise")
    assert differ(plain, view.picture(view.slepian))
    places = sw.explore(explorer, layers="week 2").scene.positions.coordinates
    page.mouse.move(*view.pixels_of(places[[100]], places)[0])
    expect(view.tooltip).to_contain_text(re.compile("absent from ?week 2.*neighbours ?0"))
    view.layer(2).press("ArrowRight")
    view.names_movers(graph, "week 2", "week 3", bandwidth=6)
    copied = view.copied(graph)
    assert (copied.layers, copied.against) == (("week 3",), ("week 2",))
    view.agrees_with(copied)

    page.wait_for_url(re.compile("#view"))
    page.wait_for_timeout(400)
    page.reload()
    view.says("week 3 against week 2")
    view.press("Play the layers")
    view.says("week 5 against week 4: 0 edges")
    expect(view.root).to_contain_text("There are no edges in week 5.")
    expect(view.button("Play the layers")).to_be_visible()
    view.press("Undo")
    view.says("week 3 against week 2")

    view.layer(1).click(modifiers=["Shift"])
    expect(view.root).to_contain_text("To add them up takes Python")
    view.shows(3)
    view.picker("Against").select_option(label="None")
    view.press("All")
    assert not differ(whole, view.picture(view.network))
    view.press("Plane")
    expect(view.root.locator(".sw-branches")).to_be_hidden()
    assert view.layout_faults(380) == []


@pytest.mark.parametrize(
    "settings",
    [
        {"axes": ("s1", "s3"), "against": "week 1"},
        {"operator": "laplacian", "bandwidth": 5},
        {"selection": None, "axes": ("u1", "s2")},
        {"operator": "normalized", "axes": "branches", "against": ["week 1", "week 4"]},
    ],
)
def test_the_browser_places_a_layer_as_python_does(page, tmp_path, graph, settings):
    explorer = sw.explore(graph, **({"selection": range(60), "layers": "week 3"} | settings))
    view = LayeredView.of(page, explorer, tmp_path)
    view.layer(2).click()
    view.says("week 2")
    explorer.layers = "week 2"
    view.agrees_with(explorer)


@pytest.mark.parametrize("axes", [None, ("s1", "s2")])
def test_a_page_of_two_layers_opens_on_the_same_picture(page, tmp_path, graph, axes):
    explorer = sw.explore(graph, range(60), layers="week 2", against="week 1", axes=axes)
    view = LayeredView.of(page, explorer, tmp_path, layers=None)
    expect(view.layers.get_by_role("option")).to_have_text(WEEKS[:2])
    expect(page.locator("main")).to_contain_text("Only week 1, week 2.")
    view.names_movers(graph, "week 1", "week 2")
    view.agrees_with(explorer, atol=2e-3)
    view.type_bandwidth(4)
    view.says("W = 4 ")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".sw-handout")).to_contain_text("week 2 against week 1")


def test_a_kernel_adds_up_layers_and_a_busy_one_still_steps(notebook, graph, request):
    opening = f"import sys, os, time; sys.path.insert(0, {str(request.config.rootpath)!r})\n"
    opening += "import slepwidget as sw\nfrom tests.planted import weeks\n"
    busy = "while not os.path.exists('go'): time.sleep(0.02)"
    notebook.open([opening + "(explorer := sw.explore(weeks(), range(60), 6))", busy])
    view = LayeredView(notebook.run(0)).ready()

    def adds_up(*numbers):
        view.shows(*numbers)
        view.says(f": {graph.layers.sum([WEEKS[n - 1] for n in numbers]).n_edges:,} edges")

    view.drag([view.within(view.layer(number), (0.5, 0.5))[0] for number in (1, 2, 3)])
    adds_up(1, 2, 3)
    view.layer(2).click(modifiers=["Alt"])
    adds_up(1, 3)
    view.layer(4).click(modifiers=["Shift"])
    adds_up(1, 3, 4)
    notebook.wait_until("explorer.layers == ('week 1', 'week 3', 'week 4')")
    view.press("Undo", "Undo", "Undo")
    view.shows()
    view.layer(1).press("Enter")
    notebook.page.keyboard.press("Shift+ArrowRight")
    adds_up(1, 2)
    notebook.page.keyboard.press("ArrowRight")
    adds_up(2, 3)
    notebook.wait_until("explorer.layers == ('week 2', 'week 3')")
    notebook.evaluate("explorer.keep('middle')")

    notebook.start(1)
    view.layer(4).click()
    adds_up(4)
    view.picker("Against").select_option(label="week 3")
    view.names_movers(graph, "week 3", "week 4", bandwidth=6)
    view.layer(2).click(modifiers=["Shift"])
    expect(view.root).to_contain_text("Waiting for Python to solve the layers")
    (notebook.folder / "go").touch()
    adds_up(2, 4)
    view.names_movers(graph, "week 3", ["week 2", "week 4"], bandwidth=6)
    view.press("middle")
    adds_up(2, 3)
    expect(view.movers).to_be_hidden()
    notebook.wait_until("explorer.layers == ('week 2', 'week 3') and explorer.against is None")
    mu = float(notebook.evaluate("float(explorer.slepians.concentrations[0])"))
    assert np.isclose(mu, sw.slepians(graph.layers.sum(WEEKS[1:3]), range(60), 6).concentrations[0])
    view.says(f"μ₁ = {mu:.3f}")
