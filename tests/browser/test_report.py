"""Reports, embedded explorers, addresses and print, all opened from disk with no network."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from nbconvert import HTMLExporter
from nbformat import write
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import slepwidget as sw
from scripts import tutorials
from slepwidget import cli
from tests.browser.explorer_view import ExplorerView, differ
from tests.browser.harness import page_errors

CELLS = (
    """import numpy, pandas, slepwidget as sw
explorer = sw.explore(sw.datasets.depression(), range(1, 9), 4, color="group")
explorer""",
    "explorer.selection = range(1, 17)\nexplorer.embed()",
    f"pandas.DataFrame(numpy.full((2, 16), 1234.5678))  # {'long ' * 40}",
    'pandas.DataFrame({"Dose": [11, 99]}).style.background_gradient()',
)


def lesson():
    answer = new_markdown_cell("<details><summary>Answer</summary>\n\nForty-two\n\n</details>")
    return new_notebook(
        cells=[*map(new_code_cell, CELLS), answer, new_markdown_cell("## End\n[To the end](#End)")]
    )


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "lesson.html"
    write(lesson(), path.with_suffix(".ipynb"))
    assert cli.main(["report", str(path.with_suffix(".ipynb")), "--code", "-o", str(path)]) == 0
    return path.as_uri()


def explorers(page):
    return [ExplorerView(host).ready() for host in page.locator(":has(> .slepwidget)").all()]


def begin_printing(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})


def test_a_report_is_live_offline_and_its_address_holds_each_view(page, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report)
    first, second = explorers(page)
    first.says("8 of 32 nodes · W = 4 ")
    before = second.picture(second.slepian)
    second.type_bandwidth(6)
    second.says("16 of 32 nodes · W = 6 ")
    assert differ(before, second.picture(second.slepian))
    first.search("30")
    expect(page).to_have_url(re.compile("#view1-.*&view2-"))
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [report]

    address = page.url
    for _ in range(2):
        with page.expect_event("framenavigated", lambda frame: frame.url.endswith("#End")):
            page.get_by_role("link", name="To the end").click()
        expect(page).to_have_url(address)
    expect(page.get_by_role("heading", name="End")).to_be_in_viewport()
    page.reload()
    first, second = explorers(page)
    first.says("1 of 32 nodes · W = 4 ")
    second.says("16 of 32 nodes · W = 6 ")


def test_a_printed_report_has_its_answers_open_and_nothing_cut(page, report):
    page.goto(report)
    begin_printing(page)
    expect(page.get_by_text("Forty-two")).to_be_visible()
    expect(page.locator(".sw-handout figure:visible")).to_have_count(2)
    expect(page.get_by_role("button")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
    expect(page.get_by_role("cell", name="99", exact=True)).to_have_css(
        "print-color-adjust", "exact"
    )
    expect(page.locator("pre.source").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.get_by_text("Forty-two")).to_be_hidden()


def test_nbconvert_shows_a_picture_and_an_embedded_explorer_is_live(page, tmp_path):
    html, _ = HTMLExporter().from_notebook_node(tutorials.run(lesson()))
    (tmp_path / "converted.html").write_text(html, encoding="utf-8")
    page.context.route(re.compile("^http"), lambda route: route.fulfill(body=""))
    page.goto((tmp_path / "converted.html").as_uri())
    picture = page.get_by_role("img", name="A picture of the explorer")
    expect(picture).to_be_visible()
    assert picture.evaluate("(image) => image.naturalWidth") > 600
    (view,) = explorers(page)
    view.type_bandwidth(6)
    view.says("16 of 32 nodes · W = 6 ")
    # nbconvert's own scripts come from a CDN, and miss it.
    assert not [error for error in page_errors(page) if "slepwidget" in error]
    page_errors(page).clear()


@pytest.fixture
def guided():
    explorer = sw.explore(sw.datasets.depression(), range(1, 17), 4, color="group")
    explorer.keep("Half", "Two groups together.")
    explorer.update(selection={1: 1, 2: 0.5}, bandwidth=7, operator="laplacian", color="s1")
    explorer.keep("Two", "Under the Laplacian.")
    explorer.recall("Half")
    return explorer


@pytest.mark.screen(dark=True)
def test_a_printed_page_has_every_stop_on_white(page, guided, tmp_path):
    view = ExplorerView.exported(page, guided, tmp_path)
    view.type_bandwidth(9)
    view.says("W = 9 ")
    begin_printing(page)
    own, *stops = page.locator("figure").all()
    expect(own).to_contain_text("16 of 32 nodes · W = 9 ")
    for figure, named in zip(stops, guided.tour, strict=True):
        guided.recall(named["name"])
        expect(figure).to_contain_text(named["caption"])
        expect(figure).to_contain_text(f"μ₁ = {guided.slepians.concentrations[0]:.3f}")
        assert figure.locator("svg svg circle").count() == 64
        expect(figure.locator("rect").first).to_have_css("fill", "rgb(255, 255, 255)")
    expect(stops[0].locator("g > circle").first).to_have_css("fill", "rgb(0, 114, 178)")
    expect(view.root).to_be_hidden()


def test_an_address_gives_another_reader_the_same_view(page, new_page, guided, tmp_path):
    view = ExplorerView.exported(page, guided, tmp_path)
    assert "#" not in page.url
    view.press("Two")
    view.type_bandwidth(9)
    view.says("(Σ = 1.5) · W = 9 ")
    view.press("Selection")
    view.root.get_by_role("textbox", name="Name").fill("Mine & 東京")
    page.keyboard.press("Enter")
    view.root.get_by_role("button", name="Zoom in").last.click()
    picture, code = view.picture(view.slepian), view.python_code()
    assert "Mine & 東京" in code
    page.wait_for_timeout(500)
    address = page.evaluate("location.href")
    assert 0 < len(address.split("#")[1]) < 600

    other = new_page()
    other.goto(address)
    theirs = ExplorerView(other)
    theirs.says("(Σ = 1.5) · W = 9 ")
    assert theirs.python_code() == code
    assert not differ(picture, theirs.picture(theirs.slepian))

    other.goto(address[:-9])
    expect(theirs.root).to_contain_text("cut short")
    sw.explore(nx.path_graph(5)).to_html(tmp_path / "view.html")
    page.reload()
    expect(view.root).to_contain_text("another version of this page")
    view.says("0 of 5 nodes")


def test_added_columns_reach_the_copied_code_and_the_table(page, tmp_path):
    graph = sw.Graph(nx.karate_club_graph()).with_nodes({"Name": [f"=n{k}" for k in range(34)]})
    groups, points = sw.community.walktrap(graph), np.random.default_rng(0).random((34, 2))
    sizes = [None, *np.linspace(0.1, 2, 33)]
    explorer = sw.explore(graph, [0, 1], 3, color=groups, size=sizes, position=points, label="Name")
    view = ExplorerView.exported(page, explorer, tmp_path)
    table = pd.read_csv(view.downloaded("Download table"))
    assert list(table) == [
        "label",
        "Name",
        "walktrap",
        "s1",
        "s2",
        "s3",
        "weight",
        "x",
        "y",
        "branch",
        "branch_name",
    ]
    assert (table["Name"][3], table["walktrap"].tolist()) == ("'=n3", groups.labels.tolist())

    pictures = [view.picture(canvas) for canvas in (view.network, view.slepian)]
    again = ExplorerView.exported(page, view.copied(graph), tmp_path)
    assert not any(map(differ, pictures, map(again.picture, (again.network, again.slepian))))
