import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.graph.strengths import heavy_ties
from tests.planted import school

WEIGHTS = np.array([[0, 1, -9], [1, 0, 63], [-9, 63, 0]])


@pytest.mark.parametrize(
    ("scale", "expected"), [("log", [np.log2(10 / 9), 1, 3]), ("sqrt", [1, 3, 63**0.5])]
)
def test_reweight_keeps_the_signs_and_ignores_the_unit(scale, expected):
    graph, in_hours = (sw.Graph(WEIGHTS / unit, negative="absolute") for unit in (1, 3600))
    weights, other = (one.reweight(scale).adjacency.toarray() for one in (graph, in_hours))
    assert_allclose(weights[np.triu_indices(3, 1)], expected)
    assert_allclose(other / other.max(), weights / weights.max())
    assert (graph.reweight(scale).signs != graph.signs).nnz == 0
    assert graph.reweight(scale).notes[-1].startswith("Replaced each weight")


def test_an_unknown_scale_names_the_known_ones():
    with pytest.raises(InputError, match="sqrt"):
        sw.Graph(abs(WEIGHTS)).reweight("rank")


def test_a_few_heavy_ties_are_named_until_they_are_evened_out():
    graph = school(0)
    weights = graph.adjacency.data
    assert f"is {np.median(weights):g} and the largest {weights.max():,g}" in heavy_ties(graph)
    assert heavy_ties(graph.reweight("log")) is heavy_ties(graph.reweight("sqrt")) is None


def test_one_heavy_tie_in_a_small_graph():
    ring = nx.cycle_graph(20)
    assert heavy_ties(sw.Graph(ring)) is None
    nx.set_edge_attributes(ring, 1, "weight")
    ring[0][1]["weight"] = 50
    assert "heaviest 1 of 20 ties" in heavy_ties(sw.Graph(ring))


def test_the_airports_have_hubs_but_no_heavy_ties(airports):
    assert heavy_ties(airports) is None
