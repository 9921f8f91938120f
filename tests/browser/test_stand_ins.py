"""The explorer and the lab in stand-ins for VS Code, Colab and a host that offers nothing."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView
from tests.browser.harness import forget_errors, stand_ins
from tests.browser.lab_view import LabView

IMPORTS = "import networkx as nx, slepwidget as sw\n"
EXPLORER = IMPORTS + "explorer = sw.explore(sw.datasets.depression(), range(1, 9), 4)\nexplorer"
LAB = IMPORTS + "lab = sw.lab(nx.karate_club_graph(), method='walktrap', m=1.33)\nlab"
SLOW_TO_LOAD = "Failed to initialize model"
RUN_THE_CELL = "Run the cell to use it"
# The least contrast that WCAG 2 allows for text.
READABLE = 4.5
# The colour of each text in the lab, and the first opaque background behind it.
TEXT_COLORS = """(lab) => [...lab.querySelectorAll(
  `.lab-scores b, .lab-caption p, .lab-panel b, button:enabled, select, .widget-label,
   .widget-readout, .bqplot .tick text`)].filter((text) => text.checkVisibility()).map((text) => {
    const { color, fill } = getComputedStyle(text);
    let behind = text;
    while (!getComputedStyle(behind).backgroundColor.startsWith("rgb(")) behind = behind.parentNode;
    return [text instanceof SVGElement ? fill : color, getComputedStyle(behind).backgroundColor]
      .map((css) => css.match(/\\d+/g).slice(0, 3).map(Number));
  })"""


@pytest.fixture(scope="module")
def kernel(lab):
    with stand_ins.kernel(lab) as started:
        yield started


@pytest.fixture
def open_host(page, lab, kernel):
    yield lambda name, theme="light": stand_ins.StandIn(page, lab, kernel, name, theme)
    forget_errors(page, SLOW_TO_LOAD)


def least_contrast(lab):
    channels = np.array(lab.root.evaluate(TEXT_COLORS)) / 255
    linear = np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    luminance = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return (luminance.max(axis=1) / luminance.min(axis=1)).min()


@pytest.mark.parametrize("name", stand_ins.HOSTS)
def test_the_explorer_is_live(open_host, page, name):
    host = open_host(name, "dark")
    view = ExplorerView(host.run(EXPLORER)).ready()
    expect(view.root).to_have_attribute("data-theme", "dark")
    expect(page.locator(".sw-last-picture")).to_be_hidden()
    view.drag(view.within(view.network, (0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.6)))
    expect(view.status).not_to_contain_text("8 of 32")
    view.type_bandwidth(9)
    view.says("W = 9 ")
    view.has_selected(int(host.evaluate("print(len(explorer.selection))")))
    assert host.evaluate("print(explorer.bandwidth)") == "9"
    host.evaluate("explorer.update(selection=range(1, 4), bandwidth=6)")
    view.says("3 of 32 nodes · W = 6 ")
    view.press("Communities", "Leiden")
    expect(view.legend).to_contain_text("leiden", ignore_case=True)
    assert page.evaluate("standIn.rejected > 0") == (name == "bare")


@pytest.mark.parametrize("name", stand_ins.HOSTS)
def test_the_lab_is_readable_and_showing_it_changes_nothing(open_host, page, name):
    host = open_host(name, "dark")
    lab = LabView(host.run(LAB))
    expect(lab.root).to_have_attribute("data-theme", "dark")
    expect(lab.nodes.first).to_have_attribute("style", re.compile("background"))
    expect(lab.panel("scree").locator(".tick text").first).to_be_visible()
    expect(lab.panel("steps").locator(".widget-readout")).to_have_value("4")
    expect(lab.scores).to_have_text("Groups 4 Q 0.440")
    expect(page.locator(".sw-last-picture")).to_be_hidden()
    assert host.evaluate("print(lab.k, lab.m, lab.steps, lab.time)") == "4 1.33 4 0"
    assert least_contrast(lab) > READABLE

    lab.slide("steps", 7, 1, 10)
    expect(lab.panel("tree")).to_contain_text("walks of 7 steps")
    # A slider that sent back what it was shown would undo the second of these.
    host.evaluate("lab.steps = 4; lab.steps = 10; lab.activity = 'walk'")
    expect(lab.root.get_by_role("combobox")).to_be_visible()
    assert host.evaluate("print(lab.steps)") == "10"
    lab.root.locator(".widget-play button").first.click()
    lab.says(re.compile(r"After \d+ step"))
    assert least_contrast(lab) > READABLE
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    expect(lab.root).to_have_attribute("data-theme", "light")
    assert least_contrast(lab) > READABLE


def test_a_view_runs_only_while_it_is_in_the_page(open_host, page):
    host = open_host("vscode")
    for _ in range(3):
        output = host.run(EXPLORER)
        ExplorerView(output).ready().type_bandwidth(9)
        cleared = output.element_handle()
        (worker,) = page.workers
        with worker.expect_event("close"):
            page.evaluate("standIn.clearOutputs()")
    cleared.evaluate("(output) => document.body.append(output)")
    view = ExplorerView(page)
    view.says("8 of 32 nodes · W = 9 ")
    page.evaluate("standIn.disposeKernel()")
    expect(page.get_by_role("alert")).to_contain_text("Python is gone")
    view.type_bandwidth(6)
    view.says("W = 6 ")


def test_a_view_that_cannot_start_says_why_and_what_to_do(open_host, page):
    host = open_host("colab")

    def says_in_place_of_the_caption(text):
        output = host.run(EXPLORER)
        expect(output.get_by_role("alert")).to_contain_text(re.compile(text))
        expect(output.get_by_role("img", name="A picture of the explorer")).to_be_visible()
        expect(output.locator("p", has_text=RUN_THE_CELL)).to_have_css("display", "none")

    page.evaluate("() => { ResizeObserver = class { constructor() { throw Error('Banned') } } }")
    says_in_place_of_the_caption("could not start. Error: Banned. .*reload the page")
    forget_errors(page, "Banned")
    page.evaluate("standIn.loseMessages()")
    says_in_place_of_the_caption(r"has not heard from Python.*explorer\.embed\(\)")


def test_a_late_frame_does_not_bring_back_a_selection_that_python_has_cleared(open_host, page):
    host = open_host("vscode")
    # The workers' answers are held back until they are released.
    page.evaluate("""() => {
        window.held = [];
        Worker = class extends Worker {
            set onmessage(take) { super.onmessage = (event) => held.push(() => take(event)); }
        };
    }""")
    huge = "sw.Graph(sparse.block_diag([nx.adjacency_matrix(nx.ring_of_cliques(6, 5))] * 1700))"
    view = ExplorerView(
        host.run(f"{IMPORTS}from scipy import sparse\nexplorer = sw.explore({huge})\nexplorer")
    )
    view.has_selected(0)
    host.evaluate("explorer.selection = range(10)")
    page.wait_for_function("held.length")
    host.evaluate("explorer.selection = []")
    view.has_selected(0)
    page.evaluate("held.splice(0).forEach((release) => release())")
    view.picture(view.network)
    assert view.status.inner_text().startswith("0 of 51,000 nodes")
