"""In a notebook, a large graph's first picture comes before its default basis."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from ipywidgets import VBox
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from slepwidget.scene.shared import LIMITS
from slepwidget.spectral import memory_cache, sizes
from slepwidget.widget import last_picture, scene_widget

GRAPH = sw.Graph(nx.planted_partition_graph(12, 125, 0.06, 0.002, seed=0))
CHOSEN = range(500)


@pytest.fixture
def events(browser, monkeypatch, tmp_path):
    """The size of each solve, the kind of each part and the displays, in order."""
    monkeypatch.setenv("SLEPWIDGET_CACHE", str(tmp_path))
    memory_cache.forget()
    shell = SimpleNamespace(events=SimpleNamespace(register=lambda *_: None))
    monkeypatch.setattr(scene_widget, "get_ipython", lambda: shell)

    def note(kind):
        browser.messages.append({"parts": [{"kind": kind}]})

    def solve(graph, operator, request, solve=sizes.solve_spectrum):
        note(request.count)
        return solve(graph, operator, request)

    monkeypatch.setattr(last_picture, "display", lambda *_, **__: note("display"))
    monkeypatch.setattr(sizes, "solve_spectrum", solve)
    told = ("frame", "display", "basis")
    return lambda: [kind for kind in browser.kinds() if kind in told or isinstance(kind, int)]


@pytest.mark.parametrize(("lens", "size"), [((CHOSEN, 12), 12), ((), 50)])
def test_the_first_frame_is_the_one_that_the_default_basis_gives(events, browser, lens, size):
    explorer = sw.explore(GRAPH, *lens)
    first = {part["kind"]: part.get("body") for m in browser.messages for part in m["parts"]}
    explorer._ipython_display_()
    assert events() == [size, "frame", "display", "display", 200, "basis"]
    assert first["bandwidths"]["ends"] == explorer.basis.tie_ends.tolist()
    sent, final = first["frame"], explorer.scene.frame
    assert sent["bandwidth"] == final.bandwidth == size
    assert_allclose(sent["concentrations"], final.concentrations, atol=1e-10)
    if lens:
        assert_array_equal(sent["branches"]["branch"], final.branches.branch)
        assert_allclose(sent["branches"]["x"], final.branches.x, atol=1e-6)
    else:
        assert_allclose(sent["x"]["values"], final.x.values, atol=1e-6)


def test_python_never_sees_the_preview(events):
    explorer = sw.explore(GRAPH, CHOSEN, 12)
    assert "W = 12" in repr(VBox([explorer]))
    assert events() == [12, "frame"]
    assert explorer.basis.size == 200
    assert events() == [200]
    sw.explore(GRAPH, CHOSEN, 12)
    assert events() == ["frame"]


@pytest.mark.parametrize("bandwidth", [None, 101])
def test_there_is_no_preview_where_it_would_save_little(events, bandwidth):
    sw.explore(GRAPH, CHOSEN, bandwidth)
    assert events() == [200, "frame"]


def test_after_an_interrupt_the_explorer_works_with_the_basis_that_it_has(events, monkeypatch):
    explorer = sw.explore(GRAPH, CHOSEN, 12)

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sizes, "solve_spectrum", interrupted)
        explorer._ipython_display_()
    assert explorer.basis.size == 12
    explorer.bandwidth = 20
    expected = sw.slepians(GRAPH, CHOSEN, 20).concentrations
    assert_allclose(explorer.slepians.concentrations, expected, atol=1e-10)


def test_a_huge_graph_is_displayed_ahead_of_its_frame(events, monkeypatch):
    monkeypatch.setitem(LIMITS, "huge_graph", 1000)
    sw.explore(GRAPH, CHOSEN, 12)._ipython_display_()
    assert events() == [12, "display", "frame", "display", 200, "basis"]


def test_a_huge_graphs_places_are_rounded_but_not_the_users_own(browser, monkeypatch):
    monkeypatch.setitem(LIMITS, "huge_graph", 1000)
    scene = sw.explore(GRAPH, CHOSEN, 12).scene
    sent = {part["kind"]: part["body"] for part in browser.new_parts()}
    x, layout = sent["frame"]["branches"]["x"], sent["positions"]["axes"][0]
    assert_allclose(x["steps"] * x["step"], scene.frame.branches.x, atol=5e-5)
    assert np.corrcoef(layout["steps"], scene.positions.coordinates[:, 0])[0, 1] > 1 - 1e-8
    sw.explore(GRAPH, position=scene.positions.coordinates)
    sent = {part["kind"]: part["body"] for part in browser.new_parts()}
    assert sent["positions"]["axes"][0].dtype == np.float32


def test_a_lens_that_cannot_be_solved_is_refused_at_once_and_leaves_no_widget(events, monkeypatch):
    closed = []
    monkeypatch.setattr(sw.Explorer, "close", lambda self: closed.append(len(self.graph)))
    with pytest.raises(sw.SlepwidgetError, match="tie"):
        sw.explore(nx.star_graph(5999), bandwidth=5, operator="laplacian")
    assert 6000 in closed
