import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.analysis import core_and_fringe, reaching_in, select_similar
from slepwidget.errors import InputError

KARATE = sw.Graph(nx.karate_club_graph())


def africa(airports, bandwidth):
    return sw.eigenbasis(airports).slepians(airports.nodes["continent"] == "Africa", bandwidth)


def test_brussels_and_paris_reach_into_africa(airports):
    table = reaching_in(africa(airports, 20), columns="continent")
    assert list(table.index[:2]) in (["BRU", "CDG"], ["CDG", "BRU"])
    assert len(table) == 10 and "Africa" not in set(table["continent"])


def test_sabiha_gokcen_reaches_into_istanbul_with_no_route(airports):
    table = reaching_in(sw.eigenbasis(airports).slepians(["IST"], 30), top=4)
    assert list(table.index) == ["SAW", "ADB", "IKA", "ESB"]
    assert table.loc["SAW", "links"] == 0


def test_north_africa_lies_more_outside_than_inside(airports):
    table = core_and_fringe(africa(airports, 80))
    assert len(table) == 288
    assert set(table.loc[["JNB", "NBO", "ABJ", "DKR"], "role"]) == {"core"}
    assert (table.loc[["CAI", "ALG"], "concentration"] < 0.5).all()


def test_the_far_side_of_the_graph_does_not_reach_in():
    slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), 3)
    table = reaching_in(slepians, None, negative=True)
    assert table["reach"].corr(table["links"], method="spearman") > 0.5
    assert (table["links"].iloc[:2] > 0).all()


@pytest.mark.parametrize("bandwidth", [4, 5])
def test_the_bridges_to_neuroticism(bfi_answers, bandwidth):
    items = sw.eigenbasis(sw.build.glasso(bfi_answers))
    slepians = items.slepians(["N1", "N2", "N3", "N4", "N5"], bandwidth)
    assert {"C5", "O4", "E2"} <= set(reaching_in(slepians, 4, negative=True).index)
    assert reaching_in(slepians).empty  # Even the nearest items have a negative reach.
    table = core_and_fringe(slepians)
    assert table.columns[0] == "concentration" and table["concentration"].is_monotonic_decreasing
    assert bandwidth == 4 or table.loc["N4", "role"] == "borderline"


def test_half_of_a_conference_finds_most_of_the_other_half(data_dir):
    football = sw.read(data_dir / "networks" / "football.gml")
    teams = football.labels[football.nodes["value"] == 2]
    grown = select_similar(sw.eigenbasis(football).slepians(list(teams[::2])))
    found = set(grown.index[grown > 0]) - set(teams[::2])
    assert found <= set(teams) and len(found) >= 0.75 * len(teams[1::2])


def test_growing_keeps_the_weights_and_follows_the_cosine():
    slepians = sw.eigenbasis(KARATE).slepians({4: 0.5, 5: 1, 6: 1}, 4)
    similarity = reaching_in(slepians, None)["similarity"]
    grown = select_similar(slepians, above=0.6)
    assert grown[grown > 0].to_dict() == {4: 0.5, 5: 1, 6: 1} | dict.fromkeys(
        similarity.index[similarity >= 0.6], 1
    )
    alone = sw.eigenbasis(KARATE).slepians([16], 4)
    assert select_similar(alone).equals(select_similar(alone, above=0.5))
    with pytest.raises(InputError, match="above must be"):
        select_similar(slepians, above=2)


def test_the_columns_against_their_formulas():
    chosen = {0: 1, 1: 0.5, 2: 1, 3: 1, 7: 0.25}
    basis = sw.eigenbasis(KARATE)
    slepians = basis.slepians(chosen, 6)
    table = pd.concat([core_and_fringe(slepians), reaching_in(slepians, None, negative=True)])
    table = table.sort_index()
    squares, mu = slepians.vectors**2, slepians.concentrations
    assert_allclose(table["share"], squares @ mu**2 / (mu @ mu))
    assert_allclose(table["concentration"], squares @ mu / squares.sum(axis=1))
    projector = slepians.vectors @ slepians.vectors.T
    reach = projector @ slepians.weights
    assert_allclose(table["reach"], reach, atol=1e-12)
    assert set(reaching_in(slepians, None).index) == set(np.flatnonzero(reach > 0)) - set(chosen)
    assert_allclose(table["similarity"], reach / np.sqrt(np.diag(projector) * (reach @ reach)))
    edges = nx.karate_club_graph()[13]
    assert table.loc[13, "links"] == sum(
        w * edges[n]["weight"] for n, w in chosen.items() if n in edges
    )
    assert reaching_in(basis.slepians(chosen, 6, "local")).equals(reaching_in(slepians))


def test_nodes_outside_the_band_get_zeros():
    graph = sw.Graph(nx.disjoint_union(nx.barbell_graph(4, 0), nx.empty_graph(2)))
    slepians = sw.eigenbasis(graph).slepians([8], 1)
    for table in (reaching_in(slepians, negative=True), core_and_fringe(slepians)):
        assert np.abs(table[["share", "concentration"]].to_numpy()).max() < 1e-20


def test_empty_and_full_selections():
    basis = sw.eigenbasis(KARATE)
    assert reaching_in(basis.slepians(range(34)), columns="club").empty
    with pytest.raises(InputError, match="Nothing is selected"):
        core_and_fringe(basis.slepians([]))
    with pytest.raises(InputError, match="top must be a whole number"):
        reaching_in(basis.slepians([0]), top=-1)
