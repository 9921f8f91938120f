"""Small selections, exact or focused, with a kernel and in a page."""

import re

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView, differ
from tests.planted import nested_groups

# The small global basis and the given positions only save time.
FACEBOOK = """
import numpy as np, slepwidget as sw
graph = sw.read({path!r})
groups = sw.community.leiden(graph).labels
sizes = groups.value_counts()
chosen = np.where(groups == sizes.index[sizes.between(150, 260)][0], "wanted", "other")
places = np.random.default_rng(0).random((len(graph), 2))
explorer = sw.explore(sw.eigenbasis(graph, size=20), bandwidth=20, position=places, compress=False)
explorer.add_column("kind", chosen)
explorer
"""


GROUPS = """
import time, numpy as np, pandas as pd, slepwidget as sw
from slepwidget.spectral import sizes

random = np.random.default_rng(0)
group = np.arange(900) // 15
ties = np.triu(random.random((900, 900)) < np.where(group == group[:, None], 0.4, 0.01), 1)
kind = np.select([group == 0, group == 1, group < 20], ["first", "second", "many"], "rest")
graph = sw.Graph(ties + ties.T, nodes=pd.DataFrame({"kind": kind}))
sizes.SMALL_GRAPH = %d
explorer = sw.explore(graph, kind == "rest", color="kind", position=random.random((900, 2)))
explorer
"""


def select_all(view, text):
    view.search(text, "ArrowUp")
    view.find.press("Enter")


def shown_bandwidth(view):
    return int(re.search(r"W . ([\d,]+)", view.status.inner_text())[1].replace(",", ""))


def agrees_with_python(view, notebook):
    notebook.wait_until(f"explorer.bandwidth == {shown_bandwidth(view)} and not explorer.exact")
    result = "explorer.slepians"
    view.says(f"{notebook.evaluate(f'{result}.n_concentrated')} concentrated")
    view.says(f"μ₁ = {float(notebook.evaluate(f'float({result}.concentrations[0])')):.3f}")


def test_a_small_facebook_community_opens_into_branches_and_undo_climbs_back(notebook, data_dir):
    path = str(data_dir / "networks/musae-facebook-edges.csv.gz")
    view = ExplorerView(notebook.open([FACEBOOK.format(path=path)]).run(0)).ready()
    select_all(view, "wanted")
    view.says(re.compile(r"of 22,470 nodes · W ≈ [\d,]+ · ([3-9]|\d\d) concentrated"))
    assert view.spread(view.slepian) >= 12
    agrees_with_python(view, notebook)

    before = shown_bandwidth(view)
    view.knob.press("End")
    expect(view.status).not_to_contain_text(f"W ≈ {before:,} ")
    agrees_with_python(view, notebook)
    community, picture = view.status.inner_text(), view.picture(view.slepian)

    # A box around the tip of the longest branch.
    notebook.evaluate("np.save('points.npy', explorer.to_frame()[['x', 'y']])")
    points = np.load(notebook.folder / "points.npy")
    tip = points[np.hypot(*points.T).argmax()]
    ((x, y),) = view.pixels_of([tip], np.vstack([points, [0, 0]]), view.slepian)
    view.drag([(x - 25, y - 25), (x + 25, y - 25), (x + 25, y + 25), (x - 25, y + 25)])
    notebook.wait_until("len(explorer.selection) < 150")
    view.says(f"W ≈ {int(notebook.evaluate('explorer.bandwidth')):,} ")
    agrees_with_python(view, notebook)
    assert differ(picture, view.picture(view.slepian))

    view.press("Undo")
    view.says(community)
    agrees_with_python(view, notebook)
    view.type_bandwidth(20)
    view.says("W = 20 ")
    notebook.wait_until("explorer.exact and explorer.bandwidth == 20")


def says_what_python_gives(view, notebook, kind):
    notebook.evaluate(f"result = sw.slepians(graph, kind == {kind!r})")
    sign = "=" if notebook.evaluate("result.exact") == "True" else "≈"
    view.says(f"W {sign} {notebook.evaluate('result.bandwidth')} · ")
    view.says(f"μ₁ = {float(notebook.evaluate('float(result.concentrations[0])')):.3f}")
    notebook.wait_until("explorer.bandwidth == result.bandwidth > 200")


@pytest.mark.parametrize("small_graph", [4096, 800])
def test_a_busy_kernel_shows_that_the_bandwidth_is_being_picked(notebook, small_graph):
    busy = "while not pathlib.Path('go').exists(): time.sleep(0.02)"
    cells = [GROUPS % small_graph, f"import pathlib\n{busy}\npathlib.Path('go').unlink()"]
    view = ExplorerView(notebook.open(cells).run(0)).ready()
    notebook.start(1)
    view.type_bandwidth(121)
    view.says("W = 121 ")
    view.press("first")
    view.says("15 of 900 nodes · W is being picked")
    view.press("Selection")
    view.root.get_by_role("textbox", name="Name").fill("Kept")
    view.press("Keep")
    (notebook.folder / "go").touch()
    notebook.wait(1)
    says_what_python_gives(view, notebook, "first")
    assert notebook.evaluate("explorer.tour[0]['bandwidth'] == result.bandwidth") == "True"

    # A large selection needs no Python, and nor does a small one once the eigenvectors are here.
    notebook.start(1)
    for kind in ["many", "second"] if small_graph > 900 else ["many"]:
        view.press(kind)
        view.says(re.compile(rf"^{270 if kind == 'many' else 15} of 900 nodes · W = "))
        expect(view.root).not_to_contain_text("Waiting")
    shown = shown_bandwidth(view)
    (notebook.folder / "go").touch()
    notebook.wait_until(f"explorer.bandwidth == {shown}")

    view.press("Kept", "More")
    notebook.wait_until("explorer.scene.view.request.bandwidth == result.bandwidth")
    says_what_python_gives(view, notebook, "first")


def test_undo_after_an_interrupted_solve_does_not_start_it_again(notebook):
    interrupted = "def stop(*_): solves.append(1); raise KeyboardInterrupt"
    view = ExplorerView(notebook.open([GROUPS % 4096]).run(0)).ready()
    notebook.evaluate(f"solves = []\n{interrupted}\nsizes.solve_spectrum = stop")
    view.press("many")
    view.has_selected(270)
    view.press("first")
    expect(view.root).to_contain_text("Interrupted")
    view.has_selected(270)
    view.press("Undo")
    notebook.wait_until("len(explorer.selection) == 600 and len(solves) == 1")
    view.has_selected(600)


@pytest.fixture(scope="module")
def toured():
    explorer = sw.explore(nested_groups(4200), range(40))
    explorer.keep("First")
    explorer.update(selection=range(2000), bandwidth=30)
    return explorer


def test_a_page_solves_its_focused_stops_and_says_what_needs_python(page, tmp_path, toured):
    view = ExplorerView.exported(page, toured, tmp_path)
    (stop,) = toured.scene.stops()
    view.press("First")
    for bandwidth in (stop.lens.bandwidth, int(stop.basis.bandwidths[-1])):
        view.type_bandwidth(bandwidth)
        result = stop.basis.slepians(range(40), bandwidth)
        view.says(f"W ≈ {bandwidth:,} · {result.n_concentrated} concentrated")
        view.says(f"number {result.shannon_number:.1f} · μ₁ = {result.concentrations[0]:.3f}")
    np.testing.assert_array_equal(view.copied(toured.graph).slepians.vectors, result.vectors)

    select_all(view, "group 77.")
    view.says("40 of 4,200 nodes · W = 200 ")
    expect(view.root).to_contain_text("To focus the lens on it takes Python")
    view.press("Undo")
    view.says(f"W ≈ {bandwidth:,} ")


def test_repainting_only_a_focused_basis_gives_the_whole_picture(show):
    result = sw.slepians(nested_groups(21_000), range(40))
    assert len(result.basis.rows) < 10_000
    view = show(result, edges=False, color="angle")
    before = view.picture(view.network)
    view.knob.press("ArrowLeft")
    expect(view.status).not_to_contain_text(f"W ≈ {result.bandwidth:,} ")
    stepped = view.picture(view.network)
    assert differ(before, stepped) and (stepped != stepped[0, 0]).any(axis=2).mean() > 0.05
    for name in ("Zoom in", "Reset the view"):
        view.button(name).first.click()
        last = view.picture(view.network)
    assert not differ(stepped, last)


def test_the_radius_can_be_left_as_it_is(show):
    graph = nx.barabasi_albert_graph(1000, 3, seed=1)
    weights = np.random.default_rng(0).lognormal(0, 2, len(graph.edges))
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    view = show(graph, bandwidth=5)
    assert "s₁ (compressed)" in view.named_in_slepian_view()
    compressed = view.spread(view.slepian)
    view.press("Style")
    view.root.get_by_role("checkbox", name="Compress the radius").uncheck()
    view.page.keyboard.press("Escape")
    assert "s₁" in view.named_in_slepian_view()
    assert view.spread(view.slepian) < compressed
