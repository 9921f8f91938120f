import networkx as nx
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import slepwidget as sw
from slepwidget.graph.strengths import edge_strengths
from slepwidget.scene import parts
from slepwidget.scene.positions import find_positions
from slepwidget.scene.wire import from_bitmap, pack, to_bitmap


@given(st.lists(st.sampled_from([0.0, 1.0]) | st.floats(0, 1), min_size=1, max_size=40))
def test_any_selection_survives_the_wire(weights):
    bitmap = to_bitmap(np.array(weights))
    assert from_bitmap(bitmap, len(weights)).values.tolist() == weights


def test_a_million_brushed_nodes_fit_a_small_message():
    packed = pack(to_bitmap(np.ones(1_000_000)), len)
    assert (packed["bits"]["bytes"], packed["values"]) == (125_000, None)


def test_each_edge_travels_once_with_its_sign():
    graph = sw.Graph([[0, 4, -1], [4, 0, 0], [-1, 0, 0]], negative="absolute")
    strengths = edge_strengths(graph).toarray()
    assert np.sign(strengths).tolist() == [[0, 1, -1], [0, 0, 0], [0, 0, 0]]
    assert strengths[0, 1] > -strengths[0, 2]


def test_labels_too_long_for_a_float_travel_as_text():
    graph = sw.Graph(nx.path_graph([2**60, 2**60 + 1]))
    assert parts.graph_part(graph, [])["body"]["labels"] == [str(2**60), str(2**60 + 1)]


def test_far_off_coordinates_keep_their_differences():
    table = pd.DataFrame({"x": 1e9 + np.arange(3), "y": [0.0, 1, 0]})
    part = parts.positions_part(find_positions(sw.Graph(nx.path_graph(3)), table))
    assert part["body"]["axes"][0].tolist() == [0, 0.5, 1]


def test_the_browsers_columns_never_cut_a_tie(monkeypatch):
    monkeypatch.setattr(parts, "BROWSER_BYTES", 4 * 16 * 4)
    basis = sw.eigenbasis(sw.Graph(nx.hypercube_graph(4)), "laplacian")
    assert parts.browser_size(basis) == 1


def test_long_arrays_of_whole_numbers_travel_narrow():
    def stored(last):
        return pack(np.append(last, np.ones(2000)), len).get("stored")

    assert [stored(last) for last in (-128, 128, 40_000)] == ["int8", "int16", "int32"]
    assert [stored(last) for last in (0.5, 2.0**31, np.nan, np.inf)] == [None] * 4
