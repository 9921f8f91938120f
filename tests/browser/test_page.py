"""The exported page, opened from disk with every request blocked."""

import csv
import re
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import slepwidget as sw
from slepwidget.report.csv_export import write_table
from slepwidget.report.page import page_html
from tests.browser.explorer_view import ExplorerView

ODD = ["</script><b>x", "=1+1", "<!--<script>", '-a, "b"', "東京", "<img src=x onerror=alert(1)>"]
RESTORED = (
    *("bandwidth", "operator", "criterion", "color", "size", "label", "position", "axes"),
    *("turn", "rotation", "network_zoom", "slepian_zoom", "edges", "chance", "tour"),
)


@pytest.fixture
def offline(page, tmp_path):
    """Opens an explorer's page. The test fails if that asks for anything but itself."""
    path, asked = tmp_path / "report.html", []

    def is_foreign(url):
        return url != path.as_uri() and not url.startswith(("blob:", "data:"))

    def show(explorer, **options):
        explorer.to_html(path, **options)
        page.goto(path.as_uri())
        return ExplorerView(page).ready()

    page.context.set_offline(True)
    page.context.route(is_foreign, lambda route: route.abort())
    page.context.on("request", lambda request: asked.append(request.url))
    yield show
    assert path.as_uri() in asked
    assert list(filter(is_foreign, asked)) == []


def svg_texts(path):
    return {text.text for text in ElementTree.parse(path).iterfind(".//{*}text")}


def test_the_airports_table_equals_pythons_after_the_knob_moves(offline, airports):
    africa = airports.nodes["continent"] == "Africa"
    view = offline(sw.explore(airports, africa, 20, color="continent"))
    view.says("288 of 3,281 nodes · W = 20 ")
    view.drag([view.knob_at(20), view.knob_at(50), view.knob_at(80)])
    view.says("W = 80 · 6 concentrated (μ > ½) · Shannon number 7.0 · μ₁ = 0.985")

    table = pd.read_csv(view.downloaded("Download table"), index_col=0, keep_default_na=False)
    expected = sw.eigenbasis(airports).slepians(africa, 80).to_frame()
    assert table.index.tolist() == expected.index.tolist()
    assert list(table) == ["continent", *expected, "weight", "x", "y", "branch", "branch_name"]
    assert table.pop("continent").tolist() == airports.nodes["continent"].tolist()
    assert table.pop("weight").tolist() == africa.tolist()
    assert np.abs(table[expected.columns].to_numpy() - expected.to_numpy()).max() < 1e-4

    view.search("istanbul")
    view.has_selected(1)
    assert view.copied(airports).selection == ["IST"]


def test_odd_labels_stay_text_in_the_page_the_tooltip_and_the_downloads(offline, tmp_path):
    points = np.array([[k % 3, k // 3] for k in range(6)], float)
    table = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], ODD[0]: ODD[::-1]}, ODD)
    explorer = sw.explore(sw.Graph(nx.path_graph(ODD), nodes=table), ODD[:2], 3, color=ODD[0])
    explorer.keep(ODD[0], ODD[5])
    view = offline(explorer, title=ODD[0])
    page = view.page
    expect(page.get_by_role("heading", level=1)).to_have_text(ODD[0])
    expect(view.root.get_by_role("group", name="Named selections")).to_contain_text(ODD[5])
    expect(view.legend).to_contain_text(ODD[2])
    for label, pixel in zip(ODD[:2], view.pixels_of(points[:2], points), strict=True):
        page.mouse.move(*pixel)
        expect(view.tooltip).to_contain_text(label)
    assert page.locator("img, b:text-is('x')").count() == 0

    write_table(explorer.scene, tmp_path / "python.csv")
    browsers, pythons = (
        list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
        for path in (view.downloaded("Download table"), tmp_path / "python.csv")
    )
    inert = ["label", ODD[0], "'=1+1", ODD[2], '\'-a, "b"', *ODD[4:]]
    assert [row[0] for row in browsers] == [row[0] for row in pythons] == inert
    assert [row[1] for row in browsers] == [row[1] for row in pythons] == [ODD[0], *inert[:0:-1]]
    assert browsers[0] == pythons[0]
    assert [row[-2:] for row in browsers] == [row[-2:] for row in pythons]
    numbers = [np.array([row[2:-2] for row in rows[1:]], float) for rows in (browsers, pythons)]
    assert numbers[0] == pytest.approx(numbers[1], abs=1e-6)
    assert set(ODD[:5]) <= svg_texts(view.downloaded("Export", "Download SVG"))
    assert view.copied(explorer.graph).tour == explorer.tour


def test_a_second_graph_shows_nothing_of_the_first_nor_of_private_columns(offline):
    offline(sw.explore(nx.path_graph([f"FIRST{k}" for k in range(34)]), ["FIRST0"]))
    graph = sw.Graph(nx.karate_club_graph()).with_nodes({"patient": ["SECRET"] * 34})
    view = offline(sw.explore(graph, color="club"))
    view.says("0 of 34 nodes")
    assert not re.search("FIRST|SECRET", view.page.content())
    assert "patient" not in view.picker("Colour").inner_text()
    expect(view.page.locator("dt:text-is('Node columns') + dd")).to_have_text("club")


@pytest.fixture
def guided():
    explorer = sw.explore(sw.datasets.depression(), range(1, 17), 4, color="group")
    explorer.keep("Half", "Two groups together.")
    explorer.update(selection={1: 1, 2: 0.5, 30: 0.25}, bandwidth=7, operator="laplacian")
    explorer.keep("Three", "Weighted, under the Laplacian.")
    explorer.recall("Half")
    return explorer


def test_the_tour_leads_through_the_named_selections(offline, guided):
    view = offline(guided)
    tour = view.root.get_by_role("group", name="Named selections")
    expect(tour).to_contain_text("Two groups together.")
    view.press("Next named selection")
    guided.recall("Three")
    expect(tour).to_contain_text("Weighted, under the Laplacian.")
    view.has_selected(3)
    view.says(f"μ₁ = {guided.slepians.concentrations[0]:.3f}")
    table = pd.read_csv(view.downloaded("Download table"), index_col=0).drop(columns="group")
    assert table.pop("weight").tolist() == guided.weights.tolist()
    assert table.filter(regex="^s").to_numpy() == pytest.approx(guided.slepians.vectors, abs=1e-6)
    view.press("Half")
    view.says("16 of 32 nodes · W = 4 ")


def test_controls_that_need_a_kernel_are_absent(offline, guided):
    view = offline(guided)
    offered = view.picker("Operator").locator("option").evaluate_all("all => all.map(o => o.value)")
    assert offered == ["modularity", "laplacian"]
    view.press("Style")
    expect(view.picker("Size")).to_be_visible()
    for absent in (view.picker("Position"), view.button("Communities")):
        expect(absent).to_have_count(0)
    expect(view.button("Forget this named selection")).to_have_count(0)


def test_copy_as_python_gives_the_state_back(offline, guided):
    guided.recall("Three")
    guided.update(axes=("s2", "u3"), turn=(30, True), size="equal", position="layout", chance=True)
    guided.update(network_zoom=(1.25, 0.1, 0), slepian_zoom=2, edges=False, criterion="local")
    view = offline(guided)
    again = view.copied(guided.graph)
    assert again.weights.equals(guided.weights)
    for name in RESTORED:
        assert getattr(again, name) == getattr(guided, name), name

    view.drag(view.within(view.network, (0.02, 0.02), (0.5, 0.02), (0.5, 0.98), (0.02, 0.98)))
    view.type_bandwidth(5)
    view.says("W = 5 ")
    brushed = view.copied(guided.graph)
    assert brushed.selection != guided.selection
    table = pd.read_csv(view.downloaded("Download table"), index_col=0).drop(columns="group")
    assert table.index[table.pop("weight") > 0].tolist() == brushed.selection
    assert table.filter(regex="^s").to_numpy() == pytest.approx(brushed.slepians.vectors, abs=1e-6)


def test_copied_code_names_mixed_labels_whatever_the_order_of_the_nodes(offline):
    chosen = ["3", 3, (0, "a"), 2.5, 2**60]
    edges = list(pairwise([*chosen, "Dee", "Eve", "Fay", (1,), "3"]))
    view = offline(sw.explore(nx.Graph(edges), chosen))
    assert set(view.copied(sw.Graph(nx.Graph(edges[::-1]))).selection) == set(chosen)


def test_the_toolbars_figures_have_both_views_and_the_legend(offline, guided):
    view = offline(guided)
    svg = view.downloaded("Export", "Download SVG")
    assert {"Network", "Slepian view", "group", "32"} <= svg_texts(svg)
    views = ElementTree.parse(svg).findall("./{*}g/{*}svg")
    assert [len(each.findall("{*}circle")) for each in views] == [32, 32]
    with Image.open(view.downloaded("Export", "Download PNG")) as image:
        assert image.format == "PNG"
        assert image.width > 3000
        pixels = np.asarray(image.convert("RGB"))
    for half in np.array_split(pixels, 2, axis=1):
        assert (half == [0x00, 0x72, 0xB2]).all(axis=2).sum() > 1000


def test_the_page_as_a_string_is_live_in_a_frame(page, guided):
    page.set_content('<iframe style="width: 1200px; height: 900px"></iframe>')
    page.locator("iframe").evaluate("(frame, html) => frame.srcdoc = html", page_html(guided.scene))
    view = ExplorerView(page.frame_locator("iframe")).ready()
    view.type_bandwidth(6)
    view.says("16 of 32 nodes · W = 6 ")
