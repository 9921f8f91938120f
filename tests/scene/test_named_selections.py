"""A named selection comes back as it was kept."""

import json

import networkx as nx
import numpy as np
import pytest

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.report.page_data import page_data

KEPT = {
    "color": "club",
    "axes": ("s1", "u3"),
    "turn": (40, True),
    "rotation": (5, 6),
    "network_zoom": (2, 0.1, 0.2),
    "slepian_zoom": (3, 0, 0),
}


@pytest.fixture
def explorer():
    return sw.explore(nx.karate_club_graph(), range(8), 5)


def colors(explorer):
    return explorer.scene.table.data[explorer.color].tolist()


def test_it_keeps_its_axes_turn_zooms_and_colour(explorer):
    plain = {name: getattr(explorer, name) for name in KEPT}
    explorer.keep("Plain")
    explorer.update(selection=[33], **KEPT)
    explorer.keep("Styled")
    for name, expected in [("Plain", plain), ("Styled", KEPT)]:
        explorer.recall(name)
        assert {key: getattr(explorer, key) for key in KEPT} == expected


def test_later_values_leave_its_colours_alone(explorer):
    fuzzy = [sw.community.fuzzy_cmeans(explorer.graph, k, m=1.2) for k in (3, 2)]
    kept = {}
    for name, color in enumerate([np.arange(34.0), -np.arange(34.0), *fuzzy]):
        explorer.color = color
        if color is fuzzy[0]:
            explorer.color += ": in 3"
        explorer.keep(str(name))
        kept[str(name)] = colors(explorer)
    for again in (explorer, sw.explore(explorer.graph, tour=explorer.tour)):
        for name, expected in kept.items():
            again.recall(name)
            assert colors(again) == expected


def test_a_page_keeps_its_colours_if_their_column_is_carried(explorer):
    explorer.tour = [{"name": "A", "selection": [1], "color": "club"}]
    settings = json.loads(page_data(explorer.scene, "club").settings)
    assert settings["tour"][0]["view"] == {"color": "club"}
    with pytest.warns(UserWarning, match="left behind"):
        assert page_data(explorer.scene).contents["Node columns"] == "None"


@pytest.mark.parametrize("bad", [{"color": "gone"}, {"turn": "left"}, {"tool": "box"}])
def test_a_bad_setting_is_refused(explorer, bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        explorer.tour = [{"name": "A", "selection": [1], **bad}]
    assert explorer.tour == []
