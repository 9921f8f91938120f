"""What passes between the kernel and the browser, with the browser's part played by hand."""

import json

import networkx as nx
import numpy as np
import pytest

import slepwidget as sw
from slepwidget.scene import parts
from slepwidget.scene.wire import pack, pack_message, to_bitmap, unpack
from slepwidget.widget import feed, live_scene


@pytest.fixture
def sent(monkeypatch):
    messages = []

    def record(_, message, buffers=None):
        json.dumps(message, allow_nan=False)
        messages.append(unpack(message["content"], buffers) if "content" in message else message)

    monkeypatch.setattr(sw.Explorer, "_send", record)
    return messages


def kinds(sent):
    return [message["kind"] for message in sent if "kind" in message]


def updates(sent):
    return [message["state"] for message in sent if message.get("method") == "update"]


def first(count, nodes=32):
    return (np.arange(nodes) < count).astype(float)


def ask(explorer, sent, question, **details):
    packed, buffers = pack_message(details)
    explorer._handle_custom_msg({"id": "1", "question": question, "details": packed}, buffers)
    return sent[-1]


def test_the_first_frame_goes_ahead_of_the_basis(sent):
    sw.explore(sw.datasets.depression())
    assert kinds(sent)[0] == "frame"
    assert kinds(sent)[-1] == "basis"


def test_a_large_graph_is_displayed_ahead_of_its_edges_and_basis(sent, monkeypatch):
    monkeypatch.setattr(feed, "QUICK_NODES", 10)
    monkeypatch.setattr(live_scene, "display", lambda *_, **__: sent.append({"kind": "display"}))
    explorer = sw.explore(sw.datasets.depression(), color="group")
    explorer._ipython_display_()
    assert kinds(sent) == [
        *("frame", "reach", "catalog", "column", "positions", "graph", "display", "edges", "basis")
    ]


def test_each_part_is_sent_once(sent):
    explorer = sw.explore(sw.datasets.depression())
    sent.clear()
    explorer.update(selection=[1], bandwidth=5, color="group")
    assert kinds(sent) == []
    explorer.operator = "laplacian"
    explorer.operator = "modularity"
    explorer.add_column("age", range(32))
    assert kinds(sent) == ["basis", "catalog", "column"]


def test_a_turn_from_python_is_always_sent_and_outlasts_the_browsers_late_one(sent):
    explorer = sw.explore(sw.datasets.depression())
    explorer.set_state({"turn": [10, True, 0]})
    assert explorer.turn == (10, True)
    sent.clear()
    explorer.turn = (10, True)
    assert updates(sent) == [{"turn": [10, True, 1]}]
    explorer.set_state({"turn": [20, False, 0], "bandwidth": 5})
    assert (explorer.turn, explorer.bandwidth) == ((10, True), 5)


def test_settings_changed_together_travel_together(sent):
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    sent.clear()
    explorer.update(bandwidth=5, color="group")
    assert updates(sent) == [{"bandwidth": 5, "color": "group"}]


def test_a_brush_comes_back_as_the_same_label_objects(sent):
    labels = [1, "1", (0, 1), 2.5]
    explorer = sw.explore(nx.path_graph(labels), bandwidth=3)
    sent.clear()
    explorer.set_state({"weights": pack(to_bitmap(first(3, 4))), "turn": [10, True, 0]})
    assert all(a is b for a, b in zip(explorer.selection, labels[:3], strict=True))
    assert explorer.turn == (10, True)
    assert updates(sent) == []


def test_a_change_that_cannot_be_made_is_undone_in_the_browser(sent):
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    sent.clear()
    explorer.set_state({"bandwidth": 99})
    assert updates(sent) == [{"bandwidth": 4}]
    assert "at most 32" in sent[-1]["error"]
    assert explorer.bandwidth == 4


def test_an_observers_answer_reaches_the_browser(sent):
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    explorer.observe(lambda change: setattr(explorer, "bandwidth", min(change.new, 6)), "bandwidth")
    sent.clear()
    explorer.set_state({"bandwidth": 9})
    assert updates(sent) == [{"bandwidth": 6}]


def test_past_the_browsers_budget_the_kernel_solves(sent, monkeypatch):
    monkeypatch.setattr(parts, "BROWSER_BYTES", 32 * 4 * 5)
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    assert sent[-1]["body"]["vectors"].size == 32 * 5
    lens = {"weights": to_bitmap(first(8)), "operator": "modularity"}
    expected = explorer.basis.slepians(range(1, 9), 10)
    frame = ask(explorer, sent, "frame", **lens, bandwidth=10, axes=None, shade=None)["answer"]
    assert frame["y"]["values"] == pytest.approx(expected.vectors[:, 1], abs=1e-6)
    assert ask(explorer, sent, "sweep", **lens)["answer"][9] == pytest.approx(
        expected.concentrations
    )
    band = ask(explorer, sent, "chance", **lens, bandwidth=10)["answer"]
    assert band["high"] == pytest.approx(sw.analysis.chance(expected).high)
    assert explorer.selection == [1]


def test_the_toolbar_finds_communities_or_hears_why_not(sent):
    explorer = sw.explore(sw.datasets.depression())
    assert ask(explorer, sent, "communities", method="walktrap", k=0)["error"] is None
    assert (explorer.color, explorer.partition.k) == ("walktrap", 4)
    assert "99" in ask(explorer, sent, "communities", method="kmeans", k=99)["error"]
    assert explorer.color == "walktrap"


def test_a_reloaded_page_gets_everything_again(sent):
    explorer = sw.explore(sw.datasets.depression())
    before = kinds(sent)
    sent.clear()
    ask(explorer, sent, "parts", begun=False)
    assert kinds(sent) == before
