import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.analysis import core_and_fringe, reaching_in
from slepwidget.errors import InputError

KARATE = sw.Graph(nx.karate_club_graph())


def africa(airports, bandwidth):
    return sw.eigenbasis(airports).slepians(airports.nodes["continent"] == "Africa", bandwidth)


def test_brussels_and_paris_reach_into_africa(airports):
    table = reaching_in(africa(airports, 20), columns="continent")
    assert list(table.index[:2]) == ["BRU", "CDG"]
    assert len(table) == 10 and "Africa" not in set(table["continent"])


def test_sabiha_gokcen_reaches_into_istanbul_with_no_route(airports):
    table = reaching_in(sw.eigenbasis(airports).slepians(["IST"], 30), top=4)
    assert list(table.index) == ["SAW", "ADB", "IKA", "ESB"]
    assert table.loc["SAW", "links"] == 0


def test_north_africa_is_the_fringe(airports):
    roles = core_and_fringe(africa(airports, 80))["role"]
    assert len(roles) == 288
    assert set(roles[["JNB", "NBO", "ABJ", "DKR"]]) == {"core"}
    assert set(roles[["CAI", "ALG"]]) == {"fringe"}


def test_the_columns_against_their_formulas():
    chosen = {0: 1, 1: 0.5, 2: 1, 3: 1, 7: 0.25}
    basis = sw.eigenbasis(KARATE)
    slepians = basis.slepians(chosen, 6)
    table = pd.concat([core_and_fringe(slepians), reaching_in(slepians, None)]).sort_index()
    squares, mu = slepians.vectors**2, slepians.concentrations
    assert_allclose(table["share"], squares @ mu**2 / (mu @ mu))
    assert_allclose(table["concentration"], squares @ mu / squares.sum(axis=1))
    edges = nx.karate_club_graph()[13]
    assert table.loc[13, "links"] == sum(
        w * edges[n]["weight"] for n, w in chosen.items() if n in edges
    )
    assert reaching_in(basis.slepians(chosen, 6, "local")).equals(reaching_in(slepians))


def test_nodes_outside_the_band_get_zeros():
    graph = sw.Graph(nx.disjoint_union(nx.barbell_graph(4, 0), nx.empty_graph(2)))
    slepians = sw.eigenbasis(graph).slepians([8], 1)
    for table in (reaching_in(slepians), core_and_fringe(slepians)):
        assert np.abs(table[["share", "concentration"]].to_numpy()).max() < 1e-20


def test_empty_and_full_selections():
    basis = sw.eigenbasis(KARATE)
    assert reaching_in(basis.slepians(range(34)), columns="club").empty
    with pytest.raises(InputError, match="Nothing is selected"):
        core_and_fringe(basis.slepians([]))
    with pytest.raises(InputError, match="top must be a whole number"):
        reaching_in(basis.slepians([0]), top=-1)
