import copy
import pickle
import subprocess
import sys
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import slepwidget as sw
from slepwidget import Graph
from slepwidget.errors import InputError
from slepwidget.graph import Origin

SIGNED = np.zeros((6, 6))
SIGNED[[0, 1, 1, 2], [5, 2, 4, 4]] = [1, 2, -3, 2]
SIGNED += SIGNED.T


def table():
    columns = {
        "age": np.arange(6.0),
        "town": list("xxyyzz"),
        "kind": pd.Categorical(list("ppqqpp")),
    }
    return pd.DataFrame(columns, index=list("abcdef"))


@pytest.fixture
def graph():
    return Graph(SIGNED, nodes=table(), negative="absolute")


def assert_untouched(graph):
    assert np.array_equal((graph.adjacency * graph.signs).toarray(), SIGNED)
    assert graph.degrees.tolist() == [1, 5, 4, 0, 5, 1]
    pd.testing.assert_frame_equal(graph.nodes, table())


def test_counts_and_components(graph):
    assert (len(graph), graph.n_edges, graph.n_components) == (6, 4, 3)
    assert graph.components.tolist() == [0, 1, 1, 2, 1, 0]
    assert graph.components.dtype == np.int32
    assert repr(graph) == "<Graph: 6 nodes, 4 edges, 3 components>"


def test_the_fingerprint_is_of_the_matrix_alone(graph):
    assert graph.fingerprint == Graph(np.abs(SIGNED)).fingerprint
    others = (graph.binary(), graph.largest_component(), Graph(np.abs(SIGNED) * (1 + 1e-15)))
    assert graph.fingerprint not in {other.fingerprint for other in others}


@pytest.mark.parametrize(
    "edit",
    [
        "graph.adjacency[0, 5] = 9",
        "graph.adjacency[0, 1] = 9",
        "graph.adjacency.data[0] = 9",
        "graph.adjacency.data.setflags(write=True)",
        "graph.adjacency.indices[0] = 1",
        "graph.adjacency *= 2",
        "graph.signs.data[:] = 1",
        "graph.degrees[0] = 9",
        "graph.components[0] = 9",
        "graph.degrees = None",
        "graph.nodes = None",
    ],
)
def test_an_edit_in_place_is_refused(graph, edit):
    with pytest.raises((ValueError, AttributeError), match=r"read-only|immutable|WRITEABLE"):
        exec(edit, {"graph": graph})
    assert_untouched(graph)


@pytest.mark.parametrize(
    "edit",
    [
        "graph.adjacency.data = graph.adjacency.data * 2",
        "graph.adjacency.setdiag(1)",
        "graph.adjacency.resize(9, 9)",
        "graph.nodes['new'] = 1",
        "graph.nodes['age'] += 1",
        "graph.nodes.age = 1",
        "graph.nodes.loc['a', 'age'] = 9",
        "graph.nodes.iloc[0, 0] = 9",
        "graph.nodes.at['a', 'age'] = 9",
        "graph.nodes.index = range(6)",
        "graph.nodes.pop('age')",
        "graph.nodes.insert(0, 'new', 1)",
        "graph.nodes.drop(columns='age', inplace=True)",
        "graph.nodes.rename(columns=str.upper, inplace=True)",
        "graph.nodes.sort_values('kind', inplace=True)",
        "graph.nodes['age'].to_numpy()[0] = 9",
        "column = graph.nodes['age']; column.iloc[0] = 9",
        "graph.nodes['town'].values[0] = 'q'",
        "graph.nodes['town'].to_numpy()[0] = 'q'",
        "graph.nodes['kind'].values[0] = 'q'",
        "graph.nodes['town'].array[0] = 'q'",
        "graph.nodes['age'].array[0] = 9",
        "graph.nodes.index.values[0] = 'q'",
        "graph.nodes.index.to_numpy()[0] = 'q'",
        "graph.nodes.index.name = 'q'",
        "graph.nodes.columns.values[0] = 'q'",
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_an_edit_of_what_a_graph_hands_out_cannot_reach_it(graph, edit):
    with suppress(ValueError):
        exec(edit, {"graph": graph})
    assert_untouched(graph)


def test_what_is_computed_from_a_graph_is_free_to_edit(graph):
    nodes, matrix = graph.nodes, graph.adjacency
    for frame in (
        nodes.copy(),
        copy.deepcopy(nodes),
        pickle.loads(pickle.dumps(nodes)),
        nodes.assign(new=1),
        nodes.query("age > 1"),
        nodes.loc[["a", "b"]],
        nodes.reset_index(),
        nodes.dropna(),
        nodes.join(nodes.groupby("town")["age"].mean().rename("mean"), on="town"),
        pd.concat([nodes, nodes]),
    ):
        frame["age"] = 9
        assert type(frame) is pd.DataFrame
    for result in (matrix.copy(), copy.deepcopy(matrix), matrix * 2, matrix @ matrix, matrix[:3]):
        result.data[:] = 9
        assert type(result) is sparse.csr_array
    assert_untouched(graph)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, sparse.coo_array])
def test_later_changes_to_the_input_change_nothing(kind):
    matrix, nodes = kind(SIGNED), table()
    graph = Graph(matrix, nodes=nodes, negative="absolute")
    clean = graph.adjacency.copy()
    rebuilt = Graph.from_parts(clean, nodes, signs=graph.signs)
    matrix *= 2
    clean *= 2
    nodes.loc["a", "age"] = 9
    assert_untouched(graph)
    assert_untouched(rebuilt)


def test_a_pickled_graph_is_the_same_and_still_locked(graph):
    for twin in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        assert_untouched(twin)
        assert twin.notes == graph.notes
        assert not twin.adjacency.data.flags.writeable


@pytest.mark.parametrize(
    ("matrix", "signs", "message"),
    [
        (np.abs(SIGNED)[:5, :5], None, "shape"),
        (SIGNED, None, "positive"),
        (np.triu(np.abs(SIGNED)), None, "symmetric"),
        (np.abs(SIGNED), np.ones((6, 6)), "signs"),
        (sparse.csr_array(([1.0], [7], [0, 1, 1, 1, 1, 1, 1]), shape=(6, 6)), None, "damaged"),
    ],
)
def test_parts_are_checked(matrix, signs, message):
    with pytest.raises(InputError, match=message):
        Graph.from_parts(matrix, table(), signs=signs)


def test_subgraphs_keep_order_signs_and_columns(graph):
    for part in (graph.largest_component(), graph.subgraph(["e", "c", "b"])):
        assert part.nodes["age"].to_dict() == {"b": 1, "c": 2, "e": 4}
        assert (part.adjacency * part.signs).toarray().tolist() == [
            [0, 2, -3],
            [2, 0, 2],
            [-3, 2, 0],
        ]
        assert "3 of 6 nodes" in part.notes[-1]
    assert graph.subgraph(["a", "f"]).signs is None
    with pytest.raises(InputError, match="empty"):
        graph.subgraph([])


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"weight": 2}, [-3, 2, 2]),
        ({"density": 1 / 15}, [-3]),
        ({"density": 2 / 15}, [-3, 2, 2]),
        ({"density": 1}, [-3, 1, 2, 2]),
        ({"weight": -np.inf}, [-3, 1, 2, 2]),
    ],
)
def test_thresholds_keep_ties_whole(graph, options, kept):
    fewer = graph.threshold(**options)
    assert sorted(sparse.triu(fewer.adjacency * fewer.signs).data) == kept
    assert (len(fewer), fewer.n_edges) == (6, len(kept))
    assert_untouched(graph)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one of"),
        ({"weight": 1, "density": 0.5}, "one of"),
        ({"density": 10}, "0.1 for 10%"),
        ({"weight": "1"}, "a number"),
        ({"weight": 4}, "the largest is 3"),
    ],
)
def test_bad_thresholds(graph, options, message):
    with pytest.raises(InputError, match=message):
        graph.threshold(**options)


def test_binary_and_dropping_later(graph):
    assert np.array_equal((graph.binary().adjacency * graph.signs).toarray(), np.sign(SIGNED))
    assert np.array_equal(Graph(graph, negative="drop").adjacency.toarray(), SIGNED.clip(0))


def test_there_and_back_through_networkx(graph):
    exported = graph.to_networkx()
    assert exported.edges["b", "e"] == {"weight": 3, "sign": -1}
    assert exported.nodes["d"] == {"age": 3, "town": "y", "kind": "q"}
    for data in (exported, nx.to_pandas_edgelist(exported)):
        back = Graph(data, negative="absolute")
        assert sorted(sparse.triu(back.adjacency * back.signs).data) == [-3, 1, 2, 2]
    assert Graph(exported, negative="absolute").fingerprint == graph.fingerprint


def test_the_summary_says_what_was_read(graph):
    assert graph.summary().splitlines() == [
        "6 nodes · 4 edges · 3 components",
        "Weight: 1 to 3, total 8",
        "Signs: 1 negative edge, taken as positive",
        "Components: the largest has 3 nodes; 1 isolated node",
        "Node columns: age, town, kind",
        "Note: Took the absolute value of 1 negative weight; the signs are kept.",
        "Note: The matrix has no labels, so its rows took the node table's, in order.",
    ]


def test_the_card_keeps_text_as_text(graph):
    text = "</div><script>x"
    nodes = table().rename(columns={"age": text})
    card = Graph.from_parts(graph.adjacency, nodes, notes=[text], origin=Origin(text, text, text))
    assert "<script" not in card._repr_html_()
    assert card._repr_html_().count("&lt;/div&gt;&lt;script&gt;x") == 5


@pytest.mark.parametrize("operator", ["modularity", "laplacian", "normalized"])
def test_an_isolated_node_and_tiny_weights(operator):
    source = nx.karate_club_graph()
    source.add_node(34)
    graph = Graph(source)
    plain, tiny = (
        sw.eigenbasis(each, operator).slepians(range(10), bandwidth=8).vectors
        for each in (graph, Graph(graph.adjacency * 1e-9))
    )
    assert len(plain) == 35
    assert np.isfinite(plain).all()
    assert np.allclose(plain, tiny, atol=1e-6)


def test_a_graph_needs_no_heavy_library():
    script = (
        "import sys, slepwidget as sw; sw.datasets.depression().summary(); "
        "print({'networkx', 'igraph', 'sklearn', 'matplotlib', 'pooch'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert result.stdout.strip() == b"set()"
