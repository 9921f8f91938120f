"""What passes between the kernel and the browser, with the tests in the browser's place."""

import asyncio
import struct
import threading
from itertools import count
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.scene import Scene, parts
from slepwidget.scene.wire import to_bitmap
from slepwidget.widget import channel, last_picture, part_sender, scene_widget
from slepwidget.widget.channel import Channel


@pytest.fixture
def explorer(browser):
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    browser.messages.clear()
    return explorer


def first(count, nodes=32):
    return to_bitmap((np.arange(nodes) < count).astype(float))


def test_a_message_is_its_jsons_length_the_json_and_the_arrays():
    pieces = []
    Channel(lambda _, buffers: pieces.extend(buffers)).send({"type": "x", "a": np.int32([1, 258])})
    text = b'{"type":"x","a":{"dtype":"int32","bytes":[0,8]}}'
    assert b"".join(pieces) == struct.pack("<I", len(text)) + text + b"\1\0\0\0\2\1\0\0"


def test_a_message_that_loses_a_piece_is_dropped_and_the_next_arrives(monkeypatch):
    monkeypatch.setattr(channel, "PIECE_BYTES", 50)
    pieces = []
    sender = Channel(lambda header, buffers: pieces.append((header, buffers[0])))
    for value in range(2):
        sender.send({"type": "x", "values": np.full(20, value)})
    for lost in range(len(pieces) // 2):
        receiver = Channel(None)
        received = [receiver.receive(*piece) for at, piece in enumerate(pieces) if at != lost]
        assert [message["values"].tolist() for message in received if message] == [[1] * 20]


def test_a_large_basis_goes_in_pieces_that_every_host_takes(browser):
    explorer = sw.explore(sw.eigenbasis(sw.Graph(nx.path_graph(900)), "laplacian", size=200))
    vectors = browser.new_parts()[-1]["body"]["vectors"]
    assert vectors.nbytes > 1_400_000
    assert np.array_equal(vectors, explorer.basis.vectors.ravel())
    assert max(browser.piece_sizes) * 4 / 3 < 1_000_000


def test_a_wide_node_table_costs_few_messages(browser):
    nodes = pd.DataFrame(np.random.default_rng(0).random((10, 1200))).add_prefix("gene ")
    sw.explore(sw.Graph(nx.path_graph(10), nodes=nodes))
    assert browser.kinds().count("column") == 1200
    assert len(browser.piece_sizes) <= 3


def test_a_large_graph_is_displayed_ahead_of_its_edges_and_basis(browser, monkeypatch):
    monkeypatch.setattr(part_sender, "QUICK_NODES", 10)
    shown = {"parts": [{"kind": "display"}]}
    monkeypatch.setattr(last_picture, "display", lambda *_, **__: browser.messages.append(shown))
    sw.explore(sw.datasets.depression(), color="group")._ipython_display_()
    assert browser.kinds() == [
        *("catalog", "column", "positions", "graph", "bandwidths", "frame"),
        *("display", "display", "edges", "basis"),
    ]


def test_each_part_is_sent_once(browser, explorer):
    explorer.update(selection=[2], bandwidth=5, color="group")
    assert browser.kinds() == []
    explorer.operator = "laplacian"
    explorer.operator = "modularity"
    explorer.add_column("age", range(32))
    assert browser.kinds() == ["bandwidths", "basis", "bandwidths", "catalog", "column"]


def test_a_browser_that_has_nothing_can_ask_for_everything(browser, explorer):
    explorer.operator = "laplacian"
    versions = browser.ask(explorer, "versions")["answer"]
    browser.messages.clear()
    browser.ask(explorer, "parts", keys=list(versions))
    received = browser.new_parts()
    assert {part["key"]: part["version"] for part in received} == versions
    assert {"graph", "positions", "edges", "basis"} <= {part["kind"] for part in received}
    assert {"operator": "laplacian"} in [p["body"] for p in received if p["key"] == "operator"]


def test_settings_changed_together_are_sent_together(browser, explorer):
    explorer.update(bandwidth=5, color="group")
    assert len(browser.messages) == 1
    assert browser.settings() == {"bandwidth": 5, "color": "group"}


def test_a_turn_from_python_is_always_sent_and_outlasts_the_browsers_late_one(browser, explorer):
    browser.change(explorer, turn=[10, True])
    assert explorer.turn == (10, True)
    browser.messages.clear()
    explorer.turn = (10, True)
    assert browser.messages[0]["turnsSet"] == 1
    assert browser.settings() == {"turn": [10, True]}
    browser.change(explorer, turn=[20, False], bandwidth=5)
    assert (explorer.turn, explorer.bandwidth) == ((10, True), 5)


def test_a_brush_comes_back_as_the_same_label_objects(browser):
    labels = [1, "1", (0, 1), 2.5]
    explorer = sw.explore(nx.path_graph(labels), bandwidth=3)
    browser.change(explorer, weights=first(3, 4))
    assert all(a is b for a, b in zip(explorer.selection, labels[:3], strict=True))


def test_a_repeated_change_does_not_undo_a_later_cell(browser, explorer):
    browser.change(explorer, bandwidth=9)
    explorer.bandwidth = 3
    browser.change(explorer, repeated={"bandwidth": 1}, bandwidth=9, weights=first(2))
    assert (explorer.bandwidth, explorer.selection) == (3, [1, 2])


def test_a_change_that_cannot_be_made_is_refused_whole(browser, explorer):
    assert "at most 32" in browser.change(explorer, bandwidth=99, weights=first(5))["error"]
    assert (explorer.bandwidth, explorer.selection) == (4, [1])


def test_an_observers_answer_reaches_the_browser_before_the_reply(browser, explorer):
    explorer.observe(lambda change: setattr(explorer, "bandwidth", min(change.new, 6)), "bandwidth")
    browser.change(explorer, bandwidth=9)
    assert browser.settings() == {"bandwidth": 6}


@pytest.mark.parametrize(
    ("error", "said"),
    [(MemoryError(), "Python failed with MemoryError."), (KeyboardInterrupt(), "Interrupted.")],
)
def test_an_unexpected_error_is_answered(browser, explorer, monkeypatch, error, said):
    def fail(*_):
        raise error

    monkeypatch.setattr(scene_widget, "find_communities", fail)
    assert browser.ask(explorer, "communities")["error"] == said
    assert "error" not in browser.change(explorer, bandwidth=5)


def test_a_cell_outlasts_a_change_that_another_thread_is_making(browser, explorer, monkeypatch):
    solved, begun, overtaken = Scene.solved, threading.Event(), threading.Event()

    def slowly(scene):
        if not begun.is_set():
            begun.set()
            overtaken.wait(0.3)
        return solved(scene)

    monkeypatch.setattr(Scene, "solved", slowly)
    monkeypatch.setattr(browser, "take", lambda *_: None)
    browser.messages.append({"type": "reply", "number": 1})
    settings = {"weights": first(5), "operator": "laplacian"}
    handler = threading.Thread(target=browser.change, args=[explorer], kwargs=settings)
    handler.start()
    begun.wait()
    explorer.selection = [30]
    overtaken.set()
    handler.join()
    assert (explorer.selection, explorer.operator) == ([30], "laplacian")


def test_past_the_browsers_budget_the_kernel_solves(browser, monkeypatch):
    monkeypatch.setattr(parts, "BROWSER_BYTES", 32 * 4 * 5)
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    assert browser.new_parts()[-1]["body"]["vectors"].size == 32 * 5
    lens = {"weights": first(8), "bandwidth": 10}
    expected = explorer.basis.slepians(range(1, 9), 10)
    frame = browser.ask(explorer, "frame", lens=lens, axes=None, colorVector=None)["answer"]
    assert frame["y"]["values"] == pytest.approx(expected.vectors[:, 1], abs=1e-6)
    sweep = browser.ask(explorer, "sweep", lens=lens)["answer"]
    assert sweep[9]["mu"] == pytest.approx(expected.concentrations)
    band = browser.ask(explorer, "chance", lens=lens)["answer"]
    assert band["high"] == pytest.approx(sw.analysis.chance(expected).high)
    assert explorer.selection == [1]


def test_the_toolbar_finds_communities_or_hears_why_not(browser, explorer):
    assert "error" not in browser.ask(explorer, "communities", method="walktrap", k=0)
    assert (explorer.color, explorer.partition.k) == ("walktrap", 4)
    refusal = browser.ask(explorer, "communities", method="kmeans", k=99)["error"]
    assert refusal.endswith("told apart. Set Groups to 32 or less.")
    assert explorer.color == "walktrap"


def test_a_column_that_was_dropped_is_sent_again_if_it_returns(browser, explorer):
    explorer.color = sw.community.fuzzy_cmeans(explorer.graph, 4)
    explorer.color = "fuzzy_cmeans: in 4"
    fourth = explorer.color
    explorer.color = sw.community.fuzzy_cmeans(explorer.graph, 2)
    browser.messages.clear()
    explorer.color = fourth
    assert "column fuzzy_cmeans: in 4" in [part["key"] for part in browser.new_parts()]


def test_a_quick_picture_is_redrawn_in_time_for_a_save_a_second_later(browser, monkeypatch):
    shown, pauses = [], []
    monkeypatch.setattr(last_picture, "display", lambda bundle, **_: shown.append(bundle))
    # By this clock, each drawing takes 0.15 s.
    clock = SimpleNamespace(thread_time=count(step=0.15).__next__)
    monkeypatch.setattr(last_picture, "time", clock)
    loop = SimpleNamespace(call_later=lambda *call: pauses.append(call))
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: loop)
    explorer = sw.explore(sw.datasets.depression(), [1], 4)
    explorer._ipython_display_()
    browser.change(explorer, bandwidth=9)
    browser.ask(explorer, "versions")  # The view asks this after 0.3 s of rest.
    ((pause, redraw),) = pauses
    assert 0.3 + pause + 0.15 < 1
    redraw()
    assert "W = 9" in shown[-1]["text/plain"]


def test_sparse_and_whole_arrays_arrive_as_they_were_in_few_bytes():
    sparse = np.zeros(10_000, np.float32)
    sparse[[0, 77, 9999]] = np.nan, 0.1, -3
    arrays = {"sparse": sparse, "whole": np.arange(10_000.0)}
    data = channel._to_bytes(arrays)
    assert len(data) < 21_000
    for name, array in channel._from_bytes(data).items():
        np.testing.assert_array_equal(array, arrays[name], strict=True)
