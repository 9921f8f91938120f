import networkx as nx
import numpy as np
import pandas as pd
import pytest

from slepwidget import Graph
from slepwidget.errors import InputError
from slepwidget.graph.alignment import align

PATH = nx.to_numpy_array(nx.path_graph(4))
REGIONS = ["V1", "V2", "MT", "FEF"]


def test_a_table_joins_by_label_and_the_differences_are_noted():
    table = pd.DataFrame({"age": [3, 9, 1], "ill": [True, True, False]}, index=["c", "Zoe", "a"])
    graph = Graph(nx.path_graph("abc"), nodes=table)
    assert graph.nodes.index.tolist() == ["a", "b", "c"]
    assert graph.nodes["age"].tolist() == [1, pd.NA, 3]
    assert graph.nodes["ill"].tolist() == [False, pd.NA, True]
    assert graph.notes == (
        "The node table has no row for 1 node.",
        "Left out 1 row of the node table that matched no node.",
    )


@pytest.mark.parametrize(
    ("labels", "key", "values"),
    [
        ("abc", "Id", ["c", "a", "b"]),
        ("abc", "airport", ["c", "a", "b"]),
        ([0, 1, 2], "node", [2, 0, 1]),
        ([1, 2, 3], "id", ["3", "1", "2"]),
        ("123", "id", [3, 1, 2]),
        ([(0, 0), (0, 1), 1], "node", [1, (0, 0), (0, 1)]),
    ],
)
def test_the_labels_may_be_a_column(labels, key, values):
    table = pd.DataFrame({"age": [30, 10, 20], key: values})
    for given in (table, table.iloc[::-1], table.set_index(key)):
        nodes = Graph(nx.path_graph(labels), nodes=given).nodes
        assert nodes.to_dict("list") == {"age": [10, 20, 30]}


def test_a_multiindex_matches_tuple_labels():
    table = pd.DataFrame({"i": [0, 0], "j": [1, 0], "age": [2, 1]}).set_index(["i", "j"])
    assert Graph(nx.grid_2d_graph(1, 2), nodes=table).nodes["age"].tolist() == [1, 2]


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [2, 0, 3, 1]])
@pytest.mark.parametrize("first", [0, 1])
def test_a_bare_matrix_takes_an_atlas_row_by_row(first, order):
    atlas = pd.DataFrame({"id": range(first, first + 4), "name": REGIONS}).iloc[order]
    for table in (atlas, atlas.set_index("id")):
        graph = Graph(PATH, nodes=table)
        assert graph.nodes["name"].to_dict() == dict(enumerate(REGIONS, first))
        assert graph.labels.tolist() == [first + row for row in order]
        assert len(graph.notes) == 1


def test_a_bare_matrix_takes_other_labels_in_order():
    assert Graph(PATH, nodes=REGIONS).nodes.index.tolist() == REGIONS
    assert Graph(PATH, nodes=pd.DataFrame(index=[7, 3, 9, 4])).nodes.index.tolist() == [7, 3, 9, 4]


@pytest.mark.parametrize(
    ("data", "table", "message"),
    [
        (PATH, pd.DataFrame(index=range(5)), "must have 4 rows.*It has 5"),
        (PATH, ["a", "a", "b", "c"], "'a' comes twice"),
        (PATH, ["a", None, "b", "c"], "no label in the index"),
        (PATH, "nodes.csv", "sw.read"),
        (Graph(PATH), pd.DataFrame({"name": REGIONS}, range(1, 5)), "numbered from 1"),
        (nx.path_graph([1, 2, 3, 4]), pd.DataFrame({"name": REGIONS}), "does not match"),
        (nx.path_graph("ab"), pd.DataFrame({"age": [1, 2]}), "does not match.*set_axis"),
        (nx.path_graph("ab"), pd.DataFrame({"age": [1, 2]}, ["a", "a"]), "'a' comes twice"),
    ],
)
def test_a_table_that_cannot_be_matched(data, table, message):
    with pytest.raises(InputError, match=message):
        Graph(data, nodes=table)


def test_more_columns_share_the_matrix():
    graph = Graph(PATH, nodes=REGIONS).with_nodes({"size": [1, 2, 3, 4], "area": {"MT": 5.0}})
    more = graph.with_nodes(pd.Series([8, 7, 6, 5], REGIONS[::-1], name="size"))
    assert more.nodes.loc["MT"].to_dict() == {"size": 7, "area": 5}
    assert more.notes[-1] == "The node table replaced the earlier 'size'."
    assert graph.nodes["size"].tolist() == [1, 2, 3, 4]
    assert np.shares_memory(more.adjacency.data, graph.adjacency.data)


def test_align():
    index = pd.Index([1, 2, 3])
    assert align(index, pd.Series(["c", "a", "z"], [3, 1, 9]), "color").dropna().to_dict() == {
        1: "a",
        3: "c",
    }
    assert align(index, np.array([5, 6, 7]), "size").to_dict() == {1: 5, 2: 6, 3: 7}
    assert align(index, pd.Categorical(list("xyx")), "color").dtype == "category"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2], "size has 2 values for 3 nodes"),
        (np.ones((3, 2)), "one value for each node"),
        ("abc", "one value for each node"),
        ({1, 2, 3}, "one value for each node"),
        (pd.Series([5, 6, 7]), "numbered from 0.*to_numpy"),
        ({"1": 5}, "Did you mean 1"),
    ],
)
def test_values_that_cannot_be_aligned(values, message):
    with pytest.raises(InputError, match=message):
        align(pd.Index([1, 2, 3]), values, "size")
