import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

import slepwidget as sw
from slepwidget.community.branches import find_branches, follow_branches
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS
from tests.planted import two_layers_with_movers


def test_planted_movers_are_found():
    areas, found, others = [], [], []
    for seed in range(100, 110):
        graph, moved = two_layers_with_movers(seed)
        table = sw.analysis.movers(graph, range(200), "before", "after").to_frame()
        is_mover = table.index.isin(moved)
        areas.append(roc_auc_score(is_mover, table["move"]))
        found.append(table["changed"][is_mover].mean())
        others.append(table["changed"][~is_mover].mean())
    assert np.mean(areas) >= 0.98
    assert np.mean(found) >= 0.95
    assert np.mean(others) <= 0.01


@pytest.fixture(scope="module")
def seasons():
    """Five cliques of eight. In autumn 5 and 20 swap, and 12 to 15 and the last clique are away."""
    spring = nx.ring_of_cliques(5, 8)
    autumn = nx.relabel_nodes(spring, {5: 20, 20: 5})
    autumn.remove_nodes_from([*range(12, 16), *range(32, 40)])
    return sw.build.layers({"spring": spring, "again": spring, "autumn": autumn})


@pytest.mark.parametrize("operator", OPERATORS)
def test_absent_nodes_are_no_movers(seasons, operator):
    width = 4 if operator == "modularity" else 5
    result = sw.analysis.movers(
        seasons, None, ["spring", "again"], "autumn", bandwidth=width, operator=operator
    )
    table, branch = result.to_frame(), sw.community.within(result.slepians).labels
    assert sorted(result.changed) == sorted(table["move"].nlargest(2).index) == [5, 20]
    assert table.loc[5, ["before", "after"]].tolist() == branch[[0, 16]].tolist()
    away = [*range(12, 16), *range(32, 40)]
    assert sorted(table.index[table["after"].isna()]) == away
    assert sorted(table.index[table["move"].isna()]) == away
    assert "Of the 28 selected nodes" in result.methods()
    assert "cannot tell a move from noise" in result.methods()


def test_equal_layers_have_no_moves(seasons):
    result = sw.analysis.movers(seasons, range(24), "spring", "again")
    assert result.changed.empty
    assert_allclose(result.to_frame()["move"], 0, atol=1e-6)
    assert sw.explore(seasons, color=result).color == "move"


def test_a_graph_follows_its_own_branches():
    lens = sw.slepians(two_layers_with_movers(0)[0].layers["before"], range(200))
    branches = find_branches(lens)
    again = follow_branches(branches, lens)
    assert_array_equal(again.branch, branches.branch)
    assert_allclose([again.x, again.y], [branches.x, branches.y], atol=1e-9)


def test_bad_input(seasons):
    with pytest.raises(InputError, match="no layer 'fall'"):
        sw.analysis.movers(seasons, None, "spring", "fall")
    with pytest.raises(InputError, match="has no layers"):
        sw.analysis.movers(seasons.layers["spring"], None, "spring", "autumn")
    with pytest.raises(InputError, match="no edges in 'autumn'"):
        sw.analysis.movers(seasons.subgraph(range(32, 40)), None, "spring", "autumn")
    with pytest.raises(InputError, match="Nothing is selected"):
        sw.analysis.movers(seasons, [], "spring", "autumn")
