"""What the explorer's Communities menu gets from Python."""

import networkx as nx
import pytest

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.render.node_style import NodeStyle
from slepwidget.scene import open_scene
from slepwidget.scene.shared import LIGHT
from slepwidget.widget.answers import describe_communities, find_communities


def choose(graph, method, k):
    return find_communities(open_scene(graph), {"method": method, "k": k})[0]


def test_the_result_gives_q_and_the_fuzzifier(depression):
    found = choose(depression, "walktrap", None)
    assert describe_communities(found) == ("4 groups, with modularity Q = 0.594.",)
    karate = nx.karate_club_graph()
    found = choose(karate, "fuzzy_cmeans", 2)
    q = nx.community.modularity(karate, [found.members(1), found.members(2)])
    assert describe_communities(found)[0] == f"2 groups at m = 1.5, with modularity Q = {q:.3f}."


def test_fuzzy_c_means_is_usable_on_the_airports(airports):
    found = choose(airports, "fuzzy_cmeans", 4)
    assert found.k == 4
    assert found.memberships.max(axis=1).mean() > 0.5


@pytest.mark.parametrize("k", [None, 0, -1, 2.5])
def test_a_bad_number_of_groups_is_called_by_the_name_of_its_box(depression, k):
    with pytest.raises(InputError, match="Groups box"):
        choose(depression, "kmeans", k)


def test_nodes_outside_the_lens_are_grey_and_not_selected(depression, tmp_path):
    found = sw.community.within(sw.eigenbasis(depression).slepians(range(1, 17), 4), 2)
    explorer = sw.explore(depression, color=found)
    explorer.save(tmp_path / "view.slepwidget")
    for scene in (explorer.scene, sw.load(tmp_path / "view.slepwidget").scene):
        assert NodeStyle(scene).coloring.swatches == (
            ("1", LIGHT.categories[0]),
            ("2", LIGHT.categories[1]),
            ("not selected", LIGHT.neutral),
        )
