"""Other libraries' data frames give what the same pandas frame gives."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import slepwidget as sw
from slepwidget.errors import InputError

EDGES = {"source": [1, 2, 3], "target": [2, 3, 1], "weight": [5, 6, 7]}


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        pl.LazyFrame,
        lambda columns: pd.DataFrame(columns).to_records(index=False),
        lambda columns: pd.DataFrame(columns).to_dict("records"),
    ],
)
def test_three_edges_keep_their_column_names(ties, make):
    assert ties(sw.Graph(make(EDGES))) == {"1-2": 5, "2-3": 6, "1-3": 7}


def test_an_id_is_not_measured():
    random = np.random.default_rng(3)
    points = {"id": random.permutation(900)[:40], "a": random.random(40), "b": random.random(40)}
    graph = sw.build.neighbors(pl.DataFrame(points))
    assert graph.fingerprint == sw.build.neighbors(np.c_[points["a"], points["b"]]).fingerprint
    assert graph.labels.tolist() == points["id"].tolist()


def test_node_tables_columns_and_masks():
    long = 2**60 + 1
    people = pl.DataFrame({"id": [3, 1, 2], "card": [long, None, 5], "town": ["c", "a", None]})
    graph = sw.Graph(pl.DataFrame(EDGES), nodes=people)
    assert graph.nodes.loc[3].tolist() == [long, "c"]
    assert graph.with_nodes({"n": pl.Series([7, 8, 9])}).nodes["n"].to_dict() == {1: 7, 2: 8, 3: 9}
    assert graph.subgraph(pl.Series([True, False, True])).labels.tolist() == [1, 3]
    assert graph.subgraph(people["id"][:2]).labels.tolist() == [1, 3]


@pytest.mark.parametrize("use", [sw.Graph, sw.build.correlation])
def test_an_unknown_table_is_refused_by_name(use):
    class Sheet:
        columns, shape = ("source", "target", "weight"), (3, 3)

        def __array__(self, *_, **__):
            return np.array(list(EDGES.values())).T

    with pytest.raises(InputError, match=r"Sheet is not read.*pandas"):
        use(Sheet())


def test_ordered_categories_are_answers():
    scale = ["none", "mild", "moderate", "severe"]
    random = np.random.default_rng(1)
    codes = pd.DataFrame(random.integers(0, 3, (90, 3)) + random.integers(0, 2, (90, 1)))
    codes = codes.set_axis(["pain", "sleep", "mood"], axis=1).astype(float)
    codes.iloc[4, 1] = np.nan
    words = {n: [None if np.isnan(v) else scale[int(v)] for v in c] for n, c in codes.items()}
    for answers in (
        pd.DataFrame(words).astype(pd.CategoricalDtype(scale, ordered=True)),
        pl.DataFrame(words).cast(pl.Enum(scale)),
    ):
        graph = sw.build.correlation(answers)
        np.testing.assert_allclose(graph.adjacency.toarray() + np.eye(3), codes.corr().abs())
        assert "'severe' as 1 to 4" in graph.summary()
    with pytest.raises(InputError, match="not a number"):
        sw.build.correlation(pd.DataFrame(words).astype("category"))


def test_networkx_lists_of_edges(ties):
    network = nx.MultiGraph(["ab", "bc", "bc", "cd"])
    assert ties(sw.Graph(list(network.edges))) == {"a-b": 1, "b-c": 2, "c-d": 1}
    network.add_edge("d", "a", weight=4)
    for keys in (False, True):
        assert ties(sw.Graph(list(network.edges(data=True, keys=keys))))["a-d"] == 4
    assert ties(sw.Graph([("a", "b", 0), ("b", "c", 1)])) == {"b-c": 1}


@pytest.mark.parametrize(
    "edit", ['graph.nodes["z"] = 3', 'graph.nodes.loc[1, "age"] = 3', "graph.nodes.iat[0, 0] = 3"]
)
def test_an_assignment_to_the_nodes_is_never_lost_in_silence(edit):
    graph = sw.Graph(pd.DataFrame(EDGES)).with_nodes({"age": [7, 8, 9]})
    with pytest.raises(InputError, match="with_nodes"):
        exec(edit)
    held = {"table": graph.nodes}
    exec(edit.replace("graph.nodes", "held['table']"))
    assert 3 in held["table"].to_numpy()
    table = graph.nodes
    table["z"] = 3
    table.loc[1, "age"] = 3
    assert table.loc[1].tolist() == [3, 3]
    assert graph.nodes.loc[1].tolist() == [7]
    assert type(pickle.loads(pickle.dumps(graph.nodes))) is pd.DataFrame
