from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from slepwidget import Graph
from slepwidget.errors import InputError

MATRIX = np.array([[0, 2, 0, 1], [2, 0, 3, 0], [0, 3, 0, 0], [1, 0, 0, 0]])
NAMES = list("abcd")
LABELLED = pd.DataFrame(MATRIX, NAMES, NAMES)
EDGES = [("a", "b", 2), ("b", "c", 3), ("a", "d", 1)]
FORMATS = [
    f"{layout}_{kind}"
    for layout in ("bsr", "coo", "csc", "csr", "dia", "dok", "lil")
    for kind in ("array", "matrix")
]


def listed(*names):
    return pd.DataFrame(EDGES, columns=list(names))


def networkx_graph(kind):
    graph = kind()
    graph.add_weighted_edges_from(EDGES)
    return graph


BARE = {
    "array": MATRIX,
    "float16": MATRIX.astype(np.float16),
    "object": np.where(MATRIX == 0, None, MATRIX),
    "np.matrix": sparse.csr_matrix(MATRIX).todense(),
    "masked": np.ma.masked_equal(np.where(MATRIX == 0, 9, MATRIX), 9),
    "lists": MATRIX.tolist(),
    "tuples": [tuple(row) for row in MATRIX],
    "upper triangle": np.triu(MATRIX),
    "lower triangle, the rest missing": np.where(np.tri(4), MATRIX, np.nan),
    "frame": pd.DataFrame(MATRIX),
    "igraph": igraph.Graph.Weighted_Adjacency(MATRIX.tolist(), mode="undirected"),
    "directed igraph": igraph.Graph.Weighted_Adjacency(MATRIX.tolist()),
    "graph": Graph(MATRIX),
} | {name: getattr(sparse, name)(MATRIX) for name in FORMATS}
NAMED = {
    "labelled": LABELLED,
    "columns in another order": LABELLED[list("dcab")],
    "names in the header only": LABELLED.reset_index(drop=True),
    "names in the index only": LABELLED.set_axis(range(4), axis=1),
    "names in the first column": LABELLED.reset_index(),
    "nullable": LABELLED.astype("Int64").replace(0, pd.NA),
    "edge list": listed("source", "target", "weight"),
    "other case and order": listed("From", "TO", "Count")[["Count", "TO", "From"]],
    "numbered ends": listed("Neuron 1", "Neuron 2", "Nbr").assign(Type="S"),
    "unusual names": listed("giver", "taker", "gifts"),
    "no names": pd.DataFrame(EDGES),
    "categories": listed("u", "v", "w").astype({"u": "category", "v": "category"}),
    "weights as text": listed("u", "v", "gifts").astype(str),
    "with an id and a year": listed("src", "dst", "n").assign(Id=[7, 8, 9], year=2020),
    "an empty row": listed("u", "v", "w").reindex([0, 9, 1, 2]),
    "edge tuples": EDGES,
    "named igraph": igraph.Graph.TupleList(EDGES, weights=True),
    "igraph from networkx": igraph.Graph.from_networkx(networkx_graph(nx.Graph)),
} | {
    kind.__name__: networkx_graph(kind)
    for kind in (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)
}


@pytest.mark.parametrize("name", [*BARE, *NAMED])
def test_every_source_gives_the_same_graph(name):
    graph = Graph((BARE | NAMED)[name])
    assert np.array_equal(graph.adjacency.toarray(), MATRIX)
    assert graph.adjacency.dtype == np.float64
    assert graph.nodes.index.tolist() == (NAMES if name in NAMED else [0, 1, 2, 3])
    assert graph.fingerprint == BARE["graph"].fingerprint


@pytest.mark.parametrize("data", [MATRIX, LABELLED, EDGES, NAMED["Graph"], BARE["graph"]])
def test_weights_can_be_left_out(data):
    assert Graph(data, weight=False).fingerprint == Graph(MATRIX > 0).fingerprint


def test_parallel_and_opposite_edges_add_up():
    edges = [(0, 1), (0, 1), (1, 0), (1, 2)]
    for data in (nx.MultiGraph(edges), nx.MultiDiGraph(edges), igraph.Graph(edges), edges):
        assert Graph(data).degrees.tolist() == [3, 4, 1]


def test_an_edge_without_the_attribute_counts_as_one():
    graph = Graph(nx.Graph([(0, 1, {"value": 5}), (1, 2)]))
    assert graph.degrees.tolist() == [5, 6, 1]
    assert graph.origin.weight == "value"
    assert graph.notes == ("Counted 1 edge without 'value' as 1.",)


@pytest.mark.parametrize(
    "labels",
    [[1, "1", (0, 1)], [(0, 0), (0, 1), (1, 1)], [1, 2.5, 3], [2**70, 1, 2], ["NA", "nan", ""]],
)
def test_labels_stay_what_they_are(labels):
    source = nx.path_graph(labels)
    for data in (source, list(source.edges) * 2):
        index = Graph(data).nodes.index
        assert index.nlevels == 1
        assert [(type(label), label) for label in index] == [(type(x), x) for x in labels]


def test_integer_ends_stay_integers():
    frame = pd.DataFrame({"source": [10.0, np.nan, 0.0], "target": [0.0, np.nan, 5.0]})
    for data in (frame, frame.dropna().astype({"source": int}), frame.astype("Int64")):
        assert list(map(repr, Graph(data).nodes.index)) == ["10", "0", "5"]


def test_a_header_of_numbers_read_as_text():
    frame = pd.DataFrame(MATRIX, [4, 3, 2, 1], list("4321"))[list("1234")]
    graph = Graph(frame)
    assert graph.nodes.index.tolist() == [4, 3, 2, 1]
    assert np.array_equal(graph.adjacency.toarray(), MATRIX)


def test_node_attributes_become_columns():
    source = nx.path_graph("abc")
    source.add_node("a", pos=(0, 1, 2), size=3, tags=["x"])
    source.add_node("b", pos=np.array([3, 4, 5]), size=2**60 + 1)
    for data in (source, igraph.Graph.from_networkx(source)):
        nodes = Graph(data).nodes
        assert set(nodes.columns) == {"x", "y", "z", "size", "tags"}
        assert nodes.loc["b", ["x", "y", "z"]].tolist() == [3, 4, 5]
        assert nodes.at["b", "size"] == 2**60 + 1
        assert nodes.loc["c"].isna().all()


def test_repeated_igraph_names_are_a_column():
    graph = Graph(igraph.Graph([(0, 1)], vertex_attrs={"name": ["Li", "Li"]}))
    assert graph.nodes["name"].to_dict() == {0: "Li", 1: "Li"}


def test_three_edges_are_not_a_matrix():
    triangle = {"a": [1, 2, 3], "b": [2, 3, 1], "weight": [5, 6, 7]}
    assert Graph(pd.DataFrame(triangle)).degrees.tolist() == [12, 11, 13]
    unnamed = pd.DataFrame(triangle).set_axis(range(3), axis=1)
    with pytest.raises(InputError, match="3 edges, or an adjacency matrix"):
        Graph(unnamed)
    assert Graph(unnamed, source=0, target=1).degrees.tolist() == [12, 11, 13]


def test_a_matrix_whose_names_are_those_of_ends():
    names = ["u", "v", "w", "i", "j"]
    frame = pd.DataFrame(1 - np.eye(5), names, names)
    assert Graph(frame).n_edges == Graph(frame.reset_index(drop=True)).n_edges == 10


def test_the_weight_is_never_guessed_among_several():
    frame = listed("source", "target", "count").assign(Minutes=[5, 5, 5])
    with pytest.raises(InputError, match=r"'count', 'Minutes'.*weight=.count.*weight=False"):
        Graph(frame)
    graph = Graph(frame, weight="minutes")
    assert (graph.origin.weight, graph.degrees.sum()) == ("Minutes", 30)
    assert Graph(frame.assign(Weight=2)).degrees.sum() == 12


def test_guesses_about_columns_are_noted():
    notes = " ".join(Graph(NAMED["unusual names"]).notes)
    assert "'giver' and 'taker'" in notes
    assert "'gifts', the only numeric column" in notes
    assert (
        "Every edge counts as 1. Left out the edges' 'year'."
        in Graph(listed("u", "v", "year")).notes
    )


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("edges.csv", {}, "sw.read"),
        ({"a": "b"}, {}, "from 'dict'"),
        (np.ones((3, 2)), {}, "square.*3 × 2"),
        (np.ones(3), {}, "square"),
        ([[0, 1], [1]], {}, "differ in length"),
        ([[0, "x"], [1, 0]], {}, "row 0, column 1: 'x'"),
        (MATRIX * 1j, {}, "real numbers"),
        (MATRIX, {"weight": "w"}, "no column 'w'"),
        (MATRIX, {"source": "w"}, "only to a DataFrame"),
        (LABELLED.iloc[:3], {}, "3 rows and 4 columns.*square"),
        (LABELLED.rename(columns={"d": "e"}), {}, "row 'd' with no column.*column 'e' with no row"),
        (LABELLED.rename(index={"d": "a"}), {}, "repeats 1 label: 'a'"),
        (LABELLED.astype(object).replace(3, "three"), {}, "row 'b', column 'c': 'three'"),
        (listed("u", "v", "km"), {}, "a weight is a strength"),
        (listed("u", "v", "w"), {"weight": "x"}, "no column 'x'.*'w'"),
        (listed("u", "v", "w"), {"weight": [1, 2]}, "name of a column"),
        (listed("u", "v", "w"), {"source": "u", "target": "U"}, "both name"),
        (
            listed("u", "v", "gifts").astype(object).replace(3, "many"),
            {},
            "row 1, column 'gifts': 'many'",
        ),
        (listed("u", "v", "w").replace("c", None), {}, "row 1: it has no target"),
        (listed("u", "v", "v"), {}, "repeats 1 label"),
        (listed("u", "v", "w")[["u"]], {}, "source and target"),
        (pd.DataFrame(np.random.default_rng(0).random((9, 2))), {}, "fractions"),
        (pd.DataFrame({"u": [[1]], "v": [[2]]}), {}, "single values"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        Graph(data, **options)


def test_a_number_that_is_text_in_one_column_does_not_become_two_nodes():
    edges = pd.DataFrame({"source": ["1", "2", "X"], "target": [2, 3, 1]})
    assert Graph(edges).labels.tolist() == ["1", "2", "3", "X"]
    assert len(Graph(edges.astype(str))) == 4
    assert len(Graph(edges.assign(target=[7, 8, 9]))) == 6


def test_the_margins_of_a_pivot_table_are_no_node():
    table = pd.crosstab(pd.Series(list("abca")), pd.Series(list("bcab")), margins=True)
    assert Graph(table).degrees.tolist() == [3, 3, 2]
    assert len(Graph(LABELLED.rename(index={"d": "All"}, columns={"d": "All"}))) == 4


def test_networkx_views_are_read_by_node():
    path = nx.path_graph("abc")
    graph = Graph(path).with_nodes({"degree": path.degree(["c", "b", "a"])})
    assert graph.nodes["degree"].tolist() == [1, 2, 1]
    assert graph.subgraph(path.subgraph("bc").nodes).nodes.index.tolist() == ["b", "c"]


@pytest.fixture
def cells(data_dir):
    """What `Graph` reads of an AnnData, which is not a dependency."""
    obs = pd.read_csv(data_dir / "cells" / "pbmc-cells.csv", index_col=0)
    return SimpleNamespace(
        obs=obs.drop(columns="y").astype({"bulk_labels": "category"}).assign(x=0.0),
        obsm={"X_umap": obs[["x", "y"]].to_numpy()},
        obsp={"connectivities": sparse.load_npz(data_dir / "cells" / "pbmc-connectivities.npz")},
    )


def test_anndata(cells):
    graph = Graph(cells)
    assert graph.labels.tolist() == cells.obs.index.tolist()
    assert abs(graph.adjacency - cells.obsp["connectivities"]).max() < 1e-6
    assert np.array_equal(graph.nodes[["x", "y"]], cells.obsm["X_umap"])
    assert graph.nodes["bulk_labels"].dtype == "category"
    assert (graph.nodes["x (obs)"] == 0).all()


def test_anndata_with_its_graph_under_another_key(cells):
    cells.obsp = {"rna_connectivities": cells.obsp["connectivities"], "rna_distances": None}
    with pytest.raises(InputError, match=r'pp.neighbors. Pass weight="rna_connectivities"\.$'):
        Graph(cells)
    assert len(Graph(cells, weight="rna_connectivities")) == 700
