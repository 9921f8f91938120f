import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

from slepwidget import Graph
from slepwidget.errors import InputError
from slepwidget.graph import graph_from_edges

ENDS = st.integers(0, 4)
WEIGHTS = st.sampled_from([1.0, 2.0, 0.5, -1.0, -3.0, 0.0, np.nan])


def by_hand(edges, negative):
    matrix = np.zeros((5, 5))
    for source, target, weight, directed in edges:
        if source != target and not np.isnan(weight):
            matrix[source, target] += weight
            if not directed:
                matrix[target, source] += weight
    kept = matrix.clip(0) if negative == "drop" else matrix
    signed = kept if (matrix == matrix.T).all() else kept + kept.T
    return np.abs(signed), np.sign(signed)


@settings(max_examples=120)
@given(
    st.lists(st.tuples(ENDS, ENDS, WEIGHTS, st.booleans()), min_size=1, max_size=12),
    st.sampled_from(["repel", "absolute", "drop"]),
)
def test_any_edges_follow_the_rule(edges, negative):
    expected, signs = by_hand(edges, negative)
    assume(expected.any())
    rows, columns, weights, directed = zip(*edges, strict=True)
    graph = graph_from_edges(5, rows, columns, weights, directed=directed, negative=negative)
    assert np.array_equal(graph.adjacency.toarray(), expected)
    assert graph.n_edges == np.count_nonzero(expected) // 2
    assert graph.repels == (negative == "repel" and (signs < 0).any())
    assert (graph.fingerprint == Graph(expected).fingerprint) != graph.repels
    assert np.array_equal(graph.degrees, expected.sum(axis=1))
    if (signs < 0).any():
        assert np.array_equal(graph.signs.toarray(), signs)
        assert np.array_equal(graph.signs.indices, graph.adjacency.indices)
        assert graph.signs.dtype == np.int8


def test_each_change_is_noted_and_a_clean_matrix_has_no_notes():
    edges = [("a", "b", 1), ("a", "b", 2), ("b", "a", 4), ("c", "c", 1), ("b", "c", np.nan)]
    graph = Graph(edges)
    assert graph.adjacency.toarray().tolist() == [[0, 7, 0], [7, 0, 0], [0, 0, 0]]
    assert graph.notes == (
        "Dropped 1 self-loop.",
        "Summed 1 repeated edge.",
        "Took 1 missing weight as no edge.",
        "Made symmetric: the two directions were added for 1 pair of nodes.",
    )
    assert Graph([[0, 1], [1, 0]]).notes == ()


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array, sparse.coo_matrix])
def test_uint8_does_not_overflow(kind):
    graph = Graph(kind(np.array([[0, 200, 200], [200, 0, 0], [100, 0, 0]], dtype=np.uint8)))
    assert graph.degrees.tolist() == [700, 400, 300]


def test_repeats_in_a_uint8_sparse_matrix_do_not_overflow():
    matrix = sparse.coo_array((np.array([200, 200], np.uint8), ([0, 0], [1, 1])), shape=(2, 2))
    assert Graph(matrix).adjacency[0, 1] == 400


@pytest.mark.parametrize("scale", [1e-12, 1e-9, 1, 1e12])
def test_symmetry_is_judged_at_any_scale(scale):
    rounded = Graph(np.array([[0, 0.3], [0.1 + 0.2, 0]]) * scale).adjacency
    assert rounded[0, 1] == rounded[1, 0] == pytest.approx(0.3 * scale, rel=1e-14, abs=0)
    assert Graph(np.array([[0, 0.3], [0.3001, 0]]) * scale).degrees[0] / scale == pytest.approx(
        0.6001
    )


def test_single_precision_rounding_is_not_direction():
    answers = np.random.default_rng(0).random((30, 50), dtype=np.float32)
    matrix = np.corrcoef(answers, dtype=np.float32)
    assert (matrix != matrix.T).any()
    graph = Graph(matrix, negative="absolute")
    assert np.allclose(graph.adjacency.toarray() + np.eye(30), np.abs(matrix), atol=1e-6)


def test_a_heavy_edge_does_not_hide_a_one_way_edge():
    assert Graph([[0, 1e9, 1], [1e9, 0, 0], [0, 0, 0]]).degrees.tolist() == [2e9 + 1, 2e9, 1]


def test_the_diagonal_is_dropped_before_any_check():
    assert Graph([[np.inf, 0.5], [0.5, -1]]).degrees.tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, -1], [-1, 0]], '-1 between 0 and 1.*negative="absolute".*negative="drop"'),
        ([[0, 1], [-1, 0]], "1 negative weight"),
        ([[0, np.inf], [np.inf, 0]], "infinite: inf between 0 and 1"),
        ([[0, 1e308], [1.5e308, 0]], "too large"),
        (np.eye(3), "no edges. Dropped 3 self-loops"),
        (np.zeros((0, 0)), "no edges"),
        (nx.empty_graph(3), "no edges"),
        (nx.Graph(), "no edges"),
        (pd.DataFrame(columns=["source", "target"]), "no edges"),
    ],
)
def test_bad_weights(matrix, message):
    with pytest.raises(InputError, match=message):
        Graph(matrix)


def test_an_unknown_treatment_of_negatives():
    with pytest.raises(InputError, match="not 'abs'"):
        Graph([[0, 1], [1, 0]], negative="abs")
