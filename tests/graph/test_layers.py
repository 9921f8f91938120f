import pickle
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slepwidget as sw
from slepwidget.cli import main
from slepwidget.errors import InputError, ReadError

LOG = pd.DataFrame(
    [("a", "b", 10, 3), ("b", "c", 2, 1), ("b", "a", 2, 4), ("d", "e", 10, 9), ("c", "a", 2, -2)],
    columns=["from", "to", "day", "weight"],
)


@pytest.fixture
def days():
    return sw.Graph(LOG, layers="day", negative="absolute")


def signed(graph):
    return (graph.adjacency if graph.signs is None else graph.adjacency * graph.signs).toarray()


def at_times(times, **options):
    edges = pd.DataFrame({"from": "hub", "to": [f"n{k}" for k in range(len(times))], "t": times})
    return sw.Graph(edges, layers="t", **options)


def test_layers_are_graphs_on_the_same_nodes(days, ties):
    assert list(days.layers) == ["2", "10"]
    assert ties(days.layers[2]) == {"a-b": 4, "b-c": 1, "a-c": 2}
    assert days.layers["10"].degrees.tolist() == [3, 3, 0, 9, 9]
    assert signed(days.layers[2])[0, 2] == signed(days)[0, 2] == -2
    assert days.layers[10].signs is None
    assert "Layers: 2, in order: 2, 10" in days.summary()
    assert days.layers[2] is days.layers.sum(["2", 2])
    assert days.layers.sum([10, 2]) is days
    assert not days.layers[2].layers
    assert not sw.Graph(days, layers=False).layers
    assert days.layers.get("3") is None
    with pytest.raises(InputError, match=r"no layer 3\. The layers are '2', '10'"):
        days.layers[3]


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 5)] * 2, st.sampled_from("xyz"), st.integers(1, 9))))
def test_each_layer_has_its_own_rows(rows):
    rows = [(6, 7, "x", 1), *rows]
    frame = pd.DataFrame(rows, columns=["from", "to", "kind", "weight"])
    graph = sw.Graph(frame, layers="kind", weight=True)
    expected = {name: np.zeros((8, 8)) for name in frame["kind"]}
    for a, b, name, weight in rows:
        expected[name][[a, b], [b, a]] += weight * (a != b)
    order = np.ix_(graph.labels, graph.labels)
    for name, matrix in expected.items():
        assert (signed(graph.layers[name]) == matrix[order]).all()
    assert (signed(graph) == sum(expected.values())[order]).all()


DERIVED = {
    "subgraph": (lambda g: g.subgraph(["a", "c", "d"]), {"a-c": 2}),
    "component": (lambda g: g.largest_component(), {"a-b": 4, "b-c": 1, "a-c": 2}),
    "binary": (lambda g: g.binary(), {"a-b": 1, "b-c": 1, "a-c": 1}),
    "sqrt": (lambda g: g.reweight("sqrt"), {"a-b": 2, "b-c": 1, "a-c": 2**0.5}),
    "log": (
        lambda g: g.reweight("log"),
        {"a-b": np.log2(7 / 3), "b-c": np.log2(4 / 3), "a-c": np.log2(5 / 3)},
    ),
    "threshold": (lambda g: g.threshold(2), {"a-b": 4, "a-c": 2}),
    "drop": (lambda g: sw.Graph(g, negative="drop"), {"a-b": 4, "b-c": 1}),
    "nodes": (lambda g: g.with_nodes({"z": range(5)}), {"a-b": 4, "b-c": 1, "a-c": 2}),
    "pickle": (lambda g: pickle.loads(pickle.dumps(g)), {"a-b": 4, "b-c": 1, "a-c": 2}),
}


@pytest.mark.parametrize("name", DERIVED)
def test_a_derived_graph_is_the_sum_of_its_layers(days, ties, name):
    derive, expected = DERIVED[name]
    graph = derive(days)
    assert ties(graph.layers[2]) == pytest.approx(expected)
    assert (graph.layers[2].signs is None) == (name == "drop")
    assert graph.layers[2].nodes.equals(graph.nodes)
    assert signed(graph) == pytest.approx(sum(map(signed, graph.layers.values())))


@pytest.mark.parametrize(
    ("times", "period", "names", "ordered"),
    [
        (["work", "lunch ", "lunch"], None, ["work", "lunch"], False),
        (["week 10", "week 2"], None, ["week 2", "week 10"], True),
        ([2.0, 0.5], None, ["0.5", "2"], True),
        (pd.Categorical(["pm", "am"], ["am", "noon", "pm"], True), None, ["am", "pm"], True),
        (["13.02.2024", "31.01.2024"], None, ["2024-01-31", "2024-02-13"], True),
        (["2024-02-01 09:30", "2024-01-31 23:59"], "day", ["2024-01-31", "2024-02-01"], True),
        (pd.to_datetime(["2024-01-31 23:30-05:00"] * 2), "month", ["2024-01"], True),
        (
            ["2024-03-30T23:30:00+01:00", "2024-04-01T00:30:00.5Z"],
            "day",
            ["2024-03-30", "2024-04-01"],
            True,
        ),
        (pd.Categorical(["2024-02-01", "2024-01-01"]), "month", ["2024-01", "2024-02"], True),
        ([[1], [1, 2]], None, ["[1]", "[1, 2]"], False),
        ([864_000, 86_399, 172_800], "day", ["day 0", "day 2", "day 10"], True),
        (pd.to_timedelta(["90min", "5min"]), "hour", ["hour 0", "hour 1"], True),
        ([1_700_000_000, 1_700_086_400], "day", ["2023-11-14", "2023-11-15"], True),
        ([1_700_000_000_000, 1_710_000_000_000], "year", ["2023", "2024"], True),
        ([20240131, 20240201], "month", ["2024-01", "2024-02"], True),
        ([1999, 2004, 2000], 5, ["1995", "2000"], True),
    ],
)
def test_names_and_order(times, period, names, ordered):
    layers = at_times(times, period=period).layers
    assert (list(layers), layers.ordered) == (names, ordered)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: at_times(["x", None]), "row 1, column 't': it has no layer"),
        (lambda: at_times(range(0, 200_000, 20)), '10,000 layers.*period="day"'),
        (lambda: at_times(["01/02/2024", "03/02/2024"], period="day"), "order of day and month"),
        (lambda: at_times([1, 2, 9], period="week"), "in the column's own unit"),
        (lambda: at_times(["x", "y"], period="day"), "dates or numbers"),
        (lambda: at_times([1, 2], period="daily"), "must be one of"),
        (lambda: sw.Graph(LOG, period="day"), "Name that column with layers"),
        (lambda: sw.Graph(LOG, layers="from"), "'from' holds nodes"),
        (lambda: sw.Graph(LOG, layers="dya"), "Did you mean 'day'"),
        (lambda: sw.Graph(1 - np.eye(4), layers="day"), "no column of layers"),
        (lambda: sw.build.layers({"a": [(1, 2)], "b": [("1", "2")]}), "no label in common"),
        (lambda: sw.build.layers({"a": 1 - np.eye(4), "b": 1 - np.eye(5)}), "have no labels"),
        (lambda: sw.build.layers([[(1, 2)]]), "dict"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_graph_that_only_sums_says_so(read):
    assert 'Pass layers="day" to keep it' in sw.Graph(LOG, negative="drop").summary()
    text = "from,to,layer\na,b,work\na,b,lunch\n"
    assert 'Pass layers="layer" to keep them apart' in read(text).summary()
    assert list(read(text, layers=True).layers) == ["work", "lunch"]
    assert "layers" not in read(text, layers=False).summary()


def test_layers_from_attributes_and_tuples(ties):
    rows = [("a", "b", "work"), ("b", "a", "lunch"), ("b", "c", "work")]
    records = [(a, b, {"kind": kind}) for a, b, kind in rows]
    for data, layers in (rows, 2), (records, "kind"), (nx.MultiGraph(records), "kind"):
        assert ties(sw.Graph(data, layers=layers).layers["work"]) == {"a-b": 1, "b-c": 1}


def test_graphs_are_matched_by_label(ties):
    first = sw.Graph([("a", "b", 1), ("b", "c", -2)], negative="absolute")
    first = first.with_nodes({"age": [30, 40, 50], "mood": [1, 2, 3]})
    second = sw.Graph([("d", "c", 5), ("b", "c", 3)])
    second = second.with_nodes({"age": [60, 50, 40], "mood": [1, 1, 1]})
    graph = sw.build.layers({2020: first, 2021: second}, ordered=True)
    assert graph.layers.ordered
    assert ties(graph) == {"a-b": 1, "b-c": 1, "c-d": 5}
    assert ties(graph.layers[2021]) == ties(second)
    assert (signed(graph.layers[2020])[:3, :3] == signed(first)).all()
    assert graph.nodes["age"].to_dict() == {"a": 30, "b": 40, "c": 50, "d": 60}
    assert list(graph.nodes) == ["age", "mood (2020)", "mood (2021)"]


def test_signs_stay_in_their_layers_and_offset_in_the_sum(tmp_path):
    rows = [("a", "b", "x", 1), ("a", "b", "y", -1), ("b", "c", "y", 1)]
    frame = pd.DataFrame(rows, columns=["from", "to", "kind", "sign"])
    graph = sw.Graph(frame, layers="kind", negative="repel")
    assert (graph.n_edges, graph.signs) == (1, None)
    assert "in different layers offset each other for 1 pair" in graph.summary()
    sw.explore(graph).save(tmp_path / "work.slep")
    for each in graph, sw.build.layers(graph.layers), sw.load(tmp_path / "work.slep").graph:
        assert each.layers["y"].attraction[0, 1] == -1
    assert sw.Graph(graph, negative="absolute").layers["y"].attraction[0, 1] == 1


def test_a_pajek_project(read, ties):
    content = (
        '*Network spring\n*Vertices 3\n1 "Al"\n2 "Bo"\n3 "Cy"\n*Edges\n1 2\n'
        '*Network autumn\n*Vertices 2\n1 "Di"\n2 "Al"\n*Edges\n1 2 4\n'
    )
    with pytest.raises(ReadError, match="layers=True for all"):
        read(content, "p.paj")
    layers = read(content, "p.paj", layers=True).layers
    assert {name: ties(layers[name]) for name in layers} == {
        "spring": {"Al-Bo": 1},
        "autumn": {"Al-Di": 4},
    }


def test_saved_work_has_the_layers(days, tmp_path):
    path, damaged = tmp_path / "work.slep", tmp_path / "damaged.slep"
    sw.explore(days, ["a", "b"]).save(path)
    layers = sw.load(path).graph.layers
    assert (list(layers), layers.ordered) == (["2", "10"], True)
    assert all((signed(layers[name]) == signed(days.layers[name])).all() for name in layers)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(damaged, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, data.replace(b'"10"', b'"2"') if name.endswith("json") else data)
    with pytest.raises(ReadError):
        sw.load(damaged)


def test_the_multiplex_department(data_dir):
    layers = sw.read(data_dir / "networks" / "aucs.mpx").layers
    sizes = {"coauthor": 21, "facebook": 124, "leisure": 88, "lunch": 193, "work": 194}
    assert {name: layer.n_edges for name, layer in layers.items()} == sizes
    assert not layers.ordered


def test_the_workplace_by_day(data_dir, capsys):
    graph = sw.datasets.workplace()
    assert list(graph.layers) == [f"day {day}" for day in (*range(5), *range(7, 12))]
    sizes = [(g.n_edges, g.degrees.sum() / 2) for g in (graph, *graph.layers.values())]
    assert [*sizes[:2], sizes[-1]] == [(4274, 78249), (1485, 12162), (366, 5737)]
    assert (len(graph), graph.nodes.loc[20, "department"]) == (217, "DCAR")
    path = data_dir / "networks" / "workplace_InVS15_tij.dat.gz"
    assert main(["info", str(path), "--layers", "#0", "--period", "day"]) == 0
    assert "Layers: 10, in order: day 0, day 1" in capsys.readouterr().out
