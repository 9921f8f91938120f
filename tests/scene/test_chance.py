"""Where the view shows chance, and when it says that a selection is no more than that."""

import networkx as nx
import numpy as np
import pytest

import slepwidget as sw
from slepwidget.scene import open_scene
from slepwidget.scene.chance import shows_chance


@pytest.fixture(scope="module")
def planted():
    return sw.eigenbasis(nx.planted_partition_graph(4, 25, 0.5, 0.05, seed=0))


def test_random_selections_are_called_chance_and_a_planted_group_is_not(planted):
    random = np.random.default_rng(0)
    drawn = [planted.slepians(random.choice(100, 24, replace=False), 24) for _ in range(20)]
    assert sum(sw.analysis.chance(slepians).p_value > 0.05 for slepians in drawn) >= 17
    assert sw.analysis.chance(planted.slepians(range(25), 6)).p_value == 0.005


def test_a_band_so_wide_that_every_first_concentration_is_one_still_tells():
    ring = sw.eigenbasis(nx.cycle_graph(60), "laplacian")
    result = sw.analysis.chance(ring.slepians(range(30), 35))
    assert result.low[0] == pytest.approx(1) and result.p_value == 0.005


def test_it_is_shown_where_it_is_cheap_unless_it_is_set(airports):
    basis, africa = sw.eigenbasis(airports), airports.nodes["continent"] == "Africa"
    cheap, dear = basis.slepians(africa, 140), basis.slepians(africa, 145)
    assert shows_chance(None, cheap) and not shows_chance(False, cheap)
    assert shows_chance(True, dear) and not shows_chance(None, dear)
    assert open_scene(basis, {"chance": True}).chance is None
