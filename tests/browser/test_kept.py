"""What is kept, exported or described is what is on screen."""

import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import slepwidget as sw
from slepwidget.report.csv_export import write_table
from tests.browser.explorer_view import ExplorerView
from tests.browser.lab_view import LabView


def tooltip_rows(view, graph, label):
    """Point at a node in the network, and read its tooltip."""
    places = sw.explore(graph).scene.positions.coordinates
    view.page.mouse.move(0, 0)
    view.page.mouse.move(*view.pixels_of(places[[graph.labels.get_loc(label)]], places)[0])
    expect(view.tooltip.locator("strong")).to_have_text(str(label))
    keys, values = (view.tooltip.locator(cell).all_inner_texts() for cell in ("dt", "dd"))
    return dict(zip(keys, values, strict=True))


def memberships_in(rows):
    return {key: float(value) for key, value in rows.items() if key.startswith("in ")}


def find_groups(view, method, k):
    view.press("Communities")
    view.root.get_by_role("spinbutton", name="Groups").fill(str(k))
    view.press(method)


def keep(view, name):
    view.press("Selection")
    view.root.get_by_role("textbox", name="Name").fill(name)
    view.page.keyboard.press("Enter")


def test_in_jupyterlab_columns_and_results_are_pythons(notebook):
    karate = "import networkx as nx, slepwidget as sw\n"
    karate += "explorer = sw.explore(nx.karate_club_graph())\nexplorer"
    notebook.open([karate, 'lab = sw.lab(sw.datasets.depression(), activity="lens")\nlab'])
    view = ExplorerView(notebook.run(0)).ready()
    club = sw.Graph(nx.karate_club_graph())
    for k in (4, 2):
        find_groups(view, "Fuzzy c-means", k)
        expect(view.root).to_contain_text(f"Fuzzy c-means: {k} groups")
        expected = sw.community.fuzzy_cmeans(club, k).memberships.loc[8]
        expected = expected.sort_values(ascending=False).round(2).rename("in group {}".format)
        assert list(memberships_in(tooltip_rows(view, club, 8)).items()) == list(expected.items())
    offered = view.picker("Colour").locator("optgroup[label=Columns] option").all_inner_texts()
    shares = [f"Share in group {group} (Fuzzy c-means)" for group in (1, 2)]
    assert offered == ["club", "Fuzzy c-means", *shares]
    notebook.evaluate("explorer.color = sw.community.leiden(explorer.graph)")
    expect(view.root).not_to_contain_text("Fuzzy c-means: 2 groups")
    find_groups(view, "Spectral clustering", 50)
    expect(view.root).to_contain_text("Set Groups to 34 or less.")

    view.search("8")
    for name, color in [("Fuzzy", "fuzzy_cmeans"), ("Clubs", "club")]:
        view.picker("Colour").select_option(color)
        keep(view, name)
    view.picker("Colour").select_option("selection")
    for answer, columns in [
        ("Leave out, and use the colours on screen", "fuzzy_cmeans"),
        ("Include club", "club, fuzzy_cmeans"),
    ]:
        view.press("Export", "Download live page")
        expect(view.root).to_contain_text("The colours of “Clubs” come from club.")
        assert f"<dd>{columns}</dd>" in view.downloaded(answer).read_text(encoding="utf-8")

    view.root.evaluate("(root) => { root.style.width = '330px'; }")
    view.press("Help and about this graph")
    keys = view.root.locator(".sw-help dl")
    assert keys.evaluate("(list) => list.scrollHeight <= list.clientHeight + 1")

    lab = LabView(notebook.run(1))
    view = ExplorerView(lab.root).ready()
    find_groups(view, "Fuzzy c-means", 5)
    expect(lab.scores).to_contain_text("Groups 5")
    lab.says(re.compile("aimed at all but group 3 of Fuzzy c-means.* Groups 3 and 4 coincide"))
    lab.aim_at("Group 5")
    lab.says("aimed at group 5")
    lab.slide("m", 3, 1.05, 4)
    lab.says("All memberships collapsed")
    view.press("Communities", "Leiden")
    expect(lab.scores).to_have_text("Groups 4 Q 0.594")
    lab.says(re.compile("of Leiden, which has 8 nodes.$"))
    assert list(tooltip_rows(view, sw.datasets.depression(), 29))[:3] == [
        "Leiden",
        "group",
        "neighbours",
    ]


def test_copied_code_replaces_the_line_that_read_the_file(notebook):
    (notebook.folder / "ties.csv").write_text("source,target\na,b\nb,c\nc,a\nc,d\nd,e\n")
    notebook.open(['import slepwidget as sw\nexplorer = sw.explore(sw.read("ties.csv"))\nexplorer'])
    for name in "ae":
        view = ExplorerView(notebook.run(0)).ready()
        view.search(name)
        notebook.wait_until(f"explorer.selection == [{name!r}]")
        view.press("Export", "Copy as Python")
        box = view.root.get_by_role("textbox", name="Python code")
        expect(box).to_have_value(re.compile("ties.csv"))
        code = box.input_value()
        notebook.evaluate("%reset -f")
        notebook.page.evaluate(
            "(code) => panel.model.cells.get(0).sharedModel.setSource(code)", code
        )
    notebook.run(0)
    assert notebook.evaluate("explorer.selection") == "['e']"


def current_stop(view):
    return view.root.get_by_role("group", name="Named selections").get_by_role(
        "button", pressed=True
    )


def test_a_stop_is_known_by_its_name(show, new_page):
    view = show(sw.datasets.depression(), range(1, 17), 4, color="group")
    keep(view, "First")
    view.picker("Colour").select_option("selection")
    keep(view, "Second")
    keep(view, "Its twin")
    expect(current_stop(view)).to_have_text("Its twin")

    other = new_page()
    view.page.wait_for_timeout(500)
    other.goto(view.page.evaluate("location.href"))
    expect(current_stop(ExplorerView(other))).to_have_text("Its twin")
    assert view.copied(sw.datasets.depression()).stop == "Its twin"
    view.press("Export")
    expect(view.root.get_by_role("textbox", name="Python code")).to_be_hidden()
    view.page.keyboard.press("Escape")

    view.press("Second", "Forget this named selection")
    expect(view.root.locator(".sw-chip")).to_have_text(["First", "Its twin"])
    view.press("Undo")
    expect(current_stop(view)).to_have_text("Second")
    view.press("First", "Undo")
    expect(current_stop(view)).to_have_text("Second")
    view.type_bandwidth(6)
    view.press("Next named selection")
    expect(current_stop(view)).to_have_text("Its twin")


def test_a_page_opens_at_the_stop_that_python_recalled(page, tmp_path):
    explorer = sw.explore(sw.datasets.depression(), range(1, 17), 4)
    for name in "ABC":
        explorer.keep(name, f"About {name}")
    explorer.recall("B")
    explorer.save(tmp_path / "work.slep")
    view = ExplorerView.exported(page, sw.load(tmp_path / "work.slep"), tmp_path)
    expect(view.root.locator(".sw-caption")).to_have_text("About B")


def test_the_table_has_what_is_plotted(page, tmp_path):
    graph = sw.datasets.depression()
    explorer = sw.explore(graph, range(1, 17), 5, axes=("u3", "u4"), color="u2", turn=(30, True))
    downloaded = ExplorerView.exported(page, explorer, tmp_path).downloaded("Download table")
    write_table(explorer.scene, tmp_path / "python.csv")
    expected = explorer.to_frame()
    assert expected["u3"].to_numpy() == pytest.approx(sw.eigenbasis(graph).vectors[:, 2], abs=1e-6)
    for path in (downloaded, tmp_path / "python.csv"):
        table = pd.read_csv(path, index_col="label")
        assert list(table)[5:] == ["weight", "u3", "u4", "u2", "x", "y"]
        assert table[expected.columns].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-6)


def test_one_person_is_a_success_and_an_empty_axis_singles_nobody_out(show):
    view = show(sw.datasets.depression(), [29], 4, "normalized", axes=("s1", "s2"), color="group")
    expect(view.root).to_contain_text("s₁ shows who comes into focus with it")
    expect(view.root.get_by_role("checkbox", name="Chance")).not_to_be_checked()
    view.press("2")
    view.says("μ₁ = 0.994")
    view.picture(view.slepian)
    panel = ElementTree.parse(view.downloaded("Export", "Download SVG")).findall("./{*}g/{*}svg")[1]
    assert "s₂ (empty)  μ = 0.004" in {text.text for text in panel.iterfind("{*}text")}
    places = np.array(
        [
            [float(dot.get("cx")), float(dot.get("cy"))]
            for dot in panel.iter("{http://www.w3.org/2000/svg}circle")
        ]
    )
    distances = np.sort(np.hypot(*(places - np.median(places, axis=0)).T))
    assert distances[-8] > 3 * distances[-9]


def test_a_tooltip_lists_the_largest_memberships_first(show, data_dir):
    football = sw.read(data_dir / "networks" / "football.gml")
    fuzzy = sw.community.fuzzy_cmeans(football, 12, starts=3)
    team = fuzzy.members(12)[0]
    rows = memberships_in(tooltip_rows(show(football, color=fuzzy), football, team))
    largest = fuzzy.memberships.loc[team].nlargest(5)
    assert list(rows) == [*(f"in group {group}" for group in largest.index), "in 7 more"]
    assert largest.index[0] == 12
    assert list(rows.values()) == pytest.approx([*largest, 1 - largest.sum()], abs=0.005)
