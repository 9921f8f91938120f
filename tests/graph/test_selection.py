import networkx as nx
import numpy as np
import pandas as pd
import pytest

from slepwidget import Graph
from slepwidget.errors import InputError
from slepwidget.graph.selection import label_positions, selection_weights
from slepwidget.tables.look_alikes import close_labels

CITIES = Graph(nx.path_graph(["Oslo", "Lima", "Accra", "Zürich"]))
NUMBERS = Graph(nx.path_graph([10, 0, 5, 1]))
MIXED = Graph(nx.path_graph([1, "1", (0, 1), 0]))
GRID = Graph(nx.grid_2d_graph(2, 2))


@pytest.mark.parametrize(
    "selection",
    [
        ["Zürich", "Lima", "Lima"],
        ("Lima", "Zürich"),
        {"Lima", "Zürich"},
        np.array(["Lima", "Zürich"]),
        pd.Index(["Lima", "Zürich"]),
        pd.Series(["Lima", "Zürich"]),
        pd.Series(["Lima", "Zürich"], dtype="category"),
        (city for city in ("Lima", "Zürich")),
        {"Lima": 0, "Zürich": 0}.keys(),
        [False, True, False, True],
        np.array([False, True, False, True]),
        np.array([0.0, 1.0, 0.0, 1.0]),
        pd.array([None, True, False, True]),
        pd.Series([False, True, False, True], CITIES.nodes.index),
        pd.Series({"Zürich": True, "Oslo": False, "Lima": True}),
        pd.Series({"Zürich": True, "Oslo": None, "Lima": True}, dtype="boolean"),
        pd.Series({"Zürich": True, "Oslo": np.nan, "Lima": True}),
        {"Zürich": 1, "Lima": True, "Oslo": 0.0},
    ],
)
def test_every_form_of_selection(selection):
    weights = selection_weights(CITIES, selection)
    assert weights.tolist() == [0, 1, 0, 1]
    assert weights.dtype == np.float64
    assert not weights.flags.writeable


@pytest.mark.parametrize("selection", [None, [], (), set(), {}, np.array([]), pd.Series()])
def test_empty_selections(selection):
    for graph in (CITIES, NUMBERS, MIXED):
        assert selection_weights(graph, selection).tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("graph", "selection", "expected"),
    [
        (CITIES, "Lima", [0, 1, 0, 0]),
        (CITIES, {"Accra": 0.25}, [0, 0, 0.25, 0]),
        (CITIES, [0.5, 0, 1, 0], [0.5, 0, 1, 0]),
        (NUMBERS, [0], [0, 1, 0, 0]),
        (NUMBERS, 0, [0, 1, 0, 0]),
        (NUMBERS, np.int32(5), [0, 0, 1, 0]),
        (NUMBERS, np.array(5), [0, 0, 1, 0]),
        (NUMBERS, range(2), [0, 1, 0, 1]),
        (NUMBERS, [10.0, 0.0, 5.0, 1.0], [1, 1, 1, 1]),
        (NUMBERS, [True, False, False, False], [1, 0, 0, 0]),
        (MIXED, [1], [1, 0, 0, 0]),
        (MIXED, "1", [0, 1, 0, 0]),
        (MIXED, (0, 1), [0, 0, 1, 0]),
        (MIXED, [0, 1], [1, 0, 0, 1]),
        (MIXED, (1, 0), [1, 0, 0, 1]),
        (GRID, (1, 0), [0, 0, 1, 0]),
        (GRID, ((1, 0), (0, 0)), [1, 0, 1, 0]),
        (GRID, {(1, 0): 0.5}, [0, 0, 0.5, 0]),
        (GRID, pd.Series({(1, 0): 0.5}), [0, 0, 0.5, 0]),
    ],
)
def test_labels_are_never_positions(graph, selection, expected):
    assert selection_weights(graph, selection).tolist() == expected


def test_positions_keep_the_order_given():
    assert label_positions(MIXED, [(0, 1), 1, "1"]).tolist() == [2, 0, 1]
    assert label_positions(CITIES, "Accra").tolist() == [2]


@pytest.mark.parametrize(
    ("graph", "selection", "message"),
    [
        (CITIES, ["Zurich"], "'Zurich'. Did you mean 'Zürich'"),
        (CITIES, ["oslo ", "x", "y"], r"nor 2 more: 'x', 'y'\). Did you mean 'Oslo'"),
        (CITIES, [0, 1], "No node has the label 0.*The labels are 'Oslo'"),
        (NUMBERS, "5", r"'5'. Did you mean 5\?"),
        (NUMBERS, [6], "Did you mean 5"),
        (NUMBERS, [10**400], "No node has the label 1000"),
        (NUMBERS, True, "1 value for 4 nodes"),
        (MIXED, [True, False], "2 values for 4 nodes"),
        (MIXED, [True, "1"], "No node has the label True"),
        (NUMBERS, {True: 1}, "No node has the label True"),
        (NUMBERS, [0, 1, 1, 0], "a mask or labels"),
        (NUMBERS, pd.Series([True, True, False, False]), "matched by label.*to_numpy"),
        (NUMBERS, pd.Series([10, 5]), "pass them as a list"),
        (GRID, (0, 9), r"the label \(0, 9\)"),
        (GRID, [[0, 1]], "single values"),
        (CITIES, [["Oslo"]], "single values"),
        (CITIES, {"Oslo": 1.5}, r"\[0, 1\], and node 'Oslo' has 1.5"),
        (CITIES, {"Oslo": -0.1}, "has -0.1"),
        (CITIES, {"Oslo": "high"}, "has 'high'"),
        (CITIES, {"Oslo": np.nan, "Lima": 0.5}, "fillna"),
        (CITIES, np.array([0, np.nan, 0.5, 1]), "node 'Lima' has nan"),
        (CITIES, pd.Series([1, 1], ["Oslo", "Oslo"]), "repeats 1 label"),
        (CITIES, CITIES.nodes, "table.index"),
    ],
)
def test_bad_selections(graph, selection, message):
    with pytest.raises(InputError, match=message):
        selection_weights(graph, selection)


@pytest.mark.parametrize("typed", ["gene_1234x5", "xene_12345", "GENE_12345", "gene12345"])
def test_suggestions_among_many_labels(typed):
    index = pd.Index([f"gene_{number}" for number in range(20_000)])
    assert close_labels(index, typed)[0] == "gene_12345"
