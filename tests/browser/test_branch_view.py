"""The branch view, with its list, its crumbs and its colours."""

import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import adjusted_rand_score

import slepwidget as sw
from slepwidget.render.colors import rgb
from slepwidget.render.node_style import NodeStyle
from tests.browser.explorer_view import ExplorerView, differ
from tests.planted import school


def rows(view):
    return view.root.get_by_role("group", name="Branches").get_by_role("button")


def listed(view):
    """Each branch's name and colour, in the list's order."""
    name, color = (
        'row.querySelector("b").textContent',
        'row.querySelector(".sw-dot").style.background',
    )
    return dict(rows(view).evaluate_all(f"(rows) => rows.map((row) => [{name}, {color}])"))


def at_bandwidth(view, bandwidth):
    view.type_bandwidth(bandwidth)
    view.says(f"W = {bandwidth} ")
    view.picture(view.slepian)
    return listed(view)


@pytest.fixture
def asia(show, airports):
    return show(airports, airports.nodes["continent"] == "Asia", 35)


def test_the_list_and_the_table_are_the_partition_that_python_has(asia, airports):
    explorer = sw.explore(airports, airports.nodes["continent"] == "Asia", 35)
    described = explorer.branches.describe()
    assert {"India", "Iran", "Japan", "Indonesia"} <= set(described["name"])
    asia.says(f"{len(described)} branches")
    expect(rows(asia)).to_have_count(len(described))
    for row, (_, branch) in zip(rows(asia).all(), described.iterrows(), strict=True):
        expect(row).to_contain_text(f"{branch['name']}{branch['size']}{branch['marks']}")
        for nodes in branch[["tips", "between", "reaching_in"]]:
            expect(row).to_contain_text(", ".join(nodes))
    assert {"India", "Iran", "Japan", "Indonesia"} <= asia.named_in_slepian_view()

    table = pd.read_csv(asia.downloaded("Download table"), index_col=0, keep_default_na=False)
    labels = explorer.branches.labels
    assert table["branch"][labels.index].astype(int).tolist() == labels.tolist()
    np.testing.assert_allclose(table[["x", "y"]], explorer.to_frame()[["x", "y"]], atol=1e-4)


def test_as_the_knob_moves_branches_keep_their_order_and_colours(asia, airports):
    start = before = listed(asia)
    for bandwidth in (40, 48, 60, 28, 20):
        now = at_bandwidth(asia, bandwidth)
        kept = [name for name in ("India", "Iran", "Japan") if name in before and name in now]
        assert [now[name] for name in kept] == [before[name] for name in kept]
        assert sorted(kept, key=list(now).index) == sorted(kept, key=list(before).index)
        assert len(set(now.values())) == len(now)
        before = now
    assert len(before) < len(start)

    # Python draws what the screen shows, though a new explorer would have another order.
    copied = asia.copied(airports)
    swatches = NodeStyle(copied.scene).coloring.swatches
    assert copied.branch_order
    assert [re.findall(r"\d+", color)[:3] for color in before.values()] == [
        [str(round(255 * channel)) for channel in rgb(color)] for _, color in swatches
    ]
    assert list(at_bandwidth(asia, 35).items()) == list(start.items())


def test_pointing_lights_a_branch_a_click_goes_down_and_crumbs_and_undo_lead_back(asia):
    upper, picture = asia.status.inner_text(), asia.picture(asia.slepian)
    china = rows(asia).filter(has_text=re.compile("^China"))
    china.hover()
    expect(asia.root.locator(".sw-overlay:visible")).to_have_count(2)
    size = int(china.locator(".sw-end").inner_text())
    china.click()
    asia.has_selected(size)
    crumbs = asia.root.get_by_role("navigation")
    expect(crumbs).to_have_text("736 nodesChina")
    expect(rows(asia)).not_to_have_count(10)
    middle, names = asia.status.inner_text(), listed(asia)
    assert len(names) > 1

    rows(asia).first.press("Enter")
    expect(crumbs.get_by_role("button")).to_have_count(2)
    asia.press("Undo")
    asia.says(middle)
    expect(crumbs).to_have_text("736 nodesChina")
    asia.picture(asia.slepian)
    assert listed(asia) == names
    asia.press("736 nodes")
    asia.says(upper)
    expect(crumbs).to_be_hidden()
    asia.page.mouse.move(0, 0)
    assert not differ(picture, asia.picture(asia.slepian))


def test_three_classes_are_three_branches_and_a_name_on_the_picture_can_be_clicked(show):
    graph = school(0)
    classes = graph.nodes.iloc[:, 0]
    chosen = classes.isin(classes.unique()[:3])
    found = sw.explore(graph, chosen).branches
    assert adjusted_rand_score(classes[chosen], found.labels) == 1
    view = show(graph, chosen)
    view.says("3 branches")
    expect(view.root).to_contain_text('graph.reweight("log")')
    figure = ElementTree.parse(view.downloaded("Export", "Download SVG"))
    texts = figure.findall("./{*}g/{*}svg")[1].iterfind("{*}text")
    name = next(text for text in texts if text.text == found.describe().loc[2, "name"])
    [(left, top)] = view.within(view.slepian, (0, 0))
    spot = left + float(name.get("x")) + 4, top + float(name.get("y")) - 3
    view.page.mouse.move(*spot)
    expect(view.root.locator(".sw-lit b")).to_have_text(name.text)
    view.page.mouse.click(*spot)
    view.has_selected(found.sizes[2])
    expect(view.root.get_by_role("navigation")).to_contain_text(name.text)


def test_one_click_gives_the_plane_and_one_the_branches_again(asia, airports):
    asia.press("Plane")
    expect(rows(asia)).to_have_count(0)
    assert any(text.startswith("s₁") for text in asia.named_in_slepian_view())
    assert asia.copied(airports).axes == ("s1", "s2")
    asia.press("Branches")
    expect(rows(asia)).to_have_count(10)


def test_a_random_graph_is_a_cloud_with_one_branch(show):
    view = show(nx.gnm_random_graph(500, 3000, seed=0), range(120))
    view.says("one branch")
    expect(view.root).to_contain_text("no more than chance would")
    assert view.spread(view.slepian) > 30


def test_a_page_names_branches_only_by_the_columns_that_travel(page, tmp_path):
    graph = sw.Graph(nx.planted_partition_graph(4, 25, 0.5, 0.02, seed=0))
    graph = graph.with_nodes(pd.DataFrame({"ward": np.repeat(["SECRET", "B", "C", "D"], 25)}))
    explorer = sw.explore(graph, range(75))
    assert "SECRET" in explorer.branches.describe(columns="ward")["name"].tolist()
    explorer.to_html(tmp_path / "page.html")
    assert "SECRET" not in (tmp_path / "page.html").read_text(encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri())
    expect(rows(ExplorerView(page))).to_contain_text(["Around"] * 3)


def test_numbered_departments_become_categories_and_a_small_one_stands_out(show):
    sizes = [12] * 28 + [8, 8]
    graph = sw.Graph(nx.random_partition_graph(sizes, 0.7, 0.01, seed=0))
    view = show(graph, color="block")
    expect(view.legend.locator(".sw-ramp")).to_be_visible()
    view.press("Treat as categories", "6 more", "29")
    view.has_selected(8)
    expect(view.button("29")).to_have_text("29(8)")
    style = NodeStyle(view.copied(graph).scene)
    assert [text for text, _ in style.coloring.swatches] == ["29 (8)", "29 more"]
    colors = style.coloring.colors(np.arange(len(graph)))
    assert (colors[:-8] == colors[0]).all() and (colors[-8:] != colors[0]).any(axis=1).all()


def test_the_whole_graph_has_branches_on_request_and_the_keys_stay_in_the_list(show):
    view = show(nx.ring_of_cliques(4, 8), range(32))
    expect(view.root).to_contain_text("Every node is selected")
    view.press("Branches")
    expect(rows(view)).to_have_count(4)
    rows(view).last.press("Enter")
    view.says("one branch")
    expect(view.root.locator(".sw-branches")).to_be_focused()
    view.root.get_by_role("navigation").get_by_role("button").press("Enter")
    expect(rows(view)).to_have_count(4)
    expect(view.root.locator(".sw-branches")).to_be_focused()
