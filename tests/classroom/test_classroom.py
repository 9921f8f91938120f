import base64
from io import BytesIO

import ipywidgets
import networkx as nx
import numpy as np
import pytest
import traitlets
from PIL import Image

import slepwidget as sw
from slepwidget import community, memory
from slepwidget.errors import InputError, TooLargeError


@pytest.fixture(scope="module")
def shared_lab():
    lab = sw.lab(sw.datasets.depression(), truth="group")
    yield lab
    lab.close()


@pytest.fixture
def lab(shared_lab):
    """One lab serves all tests, and each leaves it as it began."""
    names = ("activity", "method", "k", "m", "steps", "seed", "iteration", "start", "time")
    before = {name: getattr(shared_lab, name) for name in names}
    yield shared_lab
    shared_lab.drive(None)
    for name, value in before.items():
        setattr(shared_lab, name, value)


class Driven(traitlets.HasTraits):
    color = traitlets.Any()
    selection = traitlets.Any()


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def control(lab, name):
    return next(part for part in descendants(lab) if getattr(part, "description", "") == name)


def text(lab):
    return " ".join(part.value for part in descendants(lab) if isinstance(part, ipywidgets.HTML))


def click_node(lab, position):
    lab._board.network.nodes._handle_custom_msgs(
        None, {"event": "element_click", "data": {"index": position}}
    )


def still(lab):
    picture = base64.b64decode(lab._repr_mimebundle_()["image/png"])
    assert len(picture) < 40_000
    return np.asarray(Image.open(BytesIO(picture)).convert("RGB"), dtype=int)


def test_the_still_picture_shows_the_groups_on_screen(lab):
    colours = [(0, 114, 178), (230, 159, 0), (0, 158, 115), (213, 94, 0)]
    for lab.k in (2, 4):
        network = still(lab)[80:300, :340]
        areas = [(np.abs(network - colour).max(axis=2) < 12).sum() for colour in colours]
        assert np.divide(areas, sum(areas))[: lab.k] == pytest.approx(
            lab.partition.sizes / 32, abs=0.06
        )
    assert "application/vnd.jupyter.widget-view+json" in lab._repr_mimebundle_()


def test_it_can_open_at_any_setting_and_takes_networkx():
    lab = sw.lab(nx.barbell_graph(4, 0), method="walktrap", activity="walk", start=7, time=1)
    assert repr(lab) == "<Lab of 8 nodes: WalkTrap, k = 2>"
    assert "After 1 step from node 7" in text(lab)
    assert control(lab, "Steps taken").value == 1
    lab.close()
    with pytest.raises(InputError, match=r"'method', 'm', 'steps', 'k'.*not 'groups'"):
        sw.lab(lab.graph, groups=2)


def test_a_first_method_that_fails_is_an_error(monkeypatch):
    def refuse(graph):
        raise TooLargeError("No room.")

    monkeypatch.setattr(community, "leiden", refuse)
    with pytest.raises(TooLargeError, match="No room"):
        sw.lab(nx.path_graph(3), method="leiden")


def test_it_opens_at_the_elbow_with_the_courses_scores(lab):
    assert repr(lab) == "<Lab of 32 nodes: k-means, k = 4>"
    assert "Q <b>0.594</b>" in text(lab)
    assert "ARI <b>1.00</b>" in text(lab)


def test_the_partition_is_the_methods_own_and_can_be_observed(lab):
    seen, graph = [], lab.graph
    lab.observe(seen.append, "partition")
    control(lab, "Groups k").value = 6
    lab.method, lab.m = "fuzzy_cmeans", 1.5
    lab.method, lab.steps = "walktrap", 2
    lab.method = "spectral"
    lab.method = "leiden"
    lab.unobserve(seen.append, "partition")
    expected = [
        community.kmeans(graph, 6),
        community.fuzzy_cmeans(graph, 6),
        community.fuzzy_cmeans(graph, 6, 1.5),
        community.walktrap(graph).cut(6),
        community.walktrap(graph, 2).cut(6),
        community.spectral(graph, 6),
        community.leiden(graph),
    ]
    assert [repr(change.new) for change in seen] == [repr(found) for found in expected]
    assert control(lab, "Groups k").disabled
    with pytest.raises(traitlets.TraitError, match="read-only"):
        lab.partition = expected[0]


def test_one_cluster_too_many_is_said_and_best_k_goes_back(lab):
    lab.method, lab.k = "fuzzy_cmeans", np.int64(5)
    assert "Clusters 3 and 4 coincide" in text(lab)
    control(lab, "Best k").click()
    assert lab.k == 4
    assert "coincide" not in text(lab)


def test_stepping_through_kmeans(lab):
    lab.activity = "iterations"
    for step in community.kmeans_steps(lab.graph, 4):
        assert lab.partition.labels.equals(step.labels)
        control(lab, "Next iteration").click()
    assert "no better" in text(lab)
    assert control(lab, "Next iteration").disabled

    control(lab, "New start").click()
    assert (lab.seed, lab.iteration) == (1, 0)
    lab.iteration = 2
    assert "other starts reach 364.75: this is a local optimum" in text(lab)


def test_following_a_walk(lab):
    lab.activity, lab.time = "walk", 1
    assert f"chance {17 / 18:.0%}. In the long run that chance is 26%" in text(lab)
    click_node(lab, 8)
    assert lab.start == control(lab, "Start").value == 9


def test_driving_an_explorer(lab):
    explorer = Driven()
    lab.drive(explorer)
    assert explorer.color is lab.partition
    click_node(lab, 8)
    assert explorer.selection == list(range(9, 17))
    lab.method = "fuzzy_cmeans"
    assert explorer.color is lab.partition
    click_node(lab, 8)
    assert explorer.selection.equals(lab.partition.memberships[2])
    lab.drive(None)
    lab.k = 2
    assert explorer.color.k == 4
    with pytest.raises(InputError, match="takes an explorer"):
        lab.drive(lab.graph)


def test_a_real_explorer_follows(lab):
    explorer = sw.explore(lab.graph)
    lab.drive(explorer)
    lab.method, lab.k = "fuzzy_cmeans", 3
    assert explorer.scene.table.frame[explorer.color].tolist() == lab.partition.labels.tolist()
    click_node(lab, 8)
    assert explorer.weights.tolist() == lab.partition.memberships[2].tolist()
    explorer.close()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("k", 12),
        ("k", 2.5),
        ("m", 1),
        ("steps", "4"),
        ("iteration", 50),
        ("start", 0),
        ("method", "louvain"),
        ("activity", None),
        ("k", None),
        ("start", None),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(lab, name, value):
    before = getattr(lab, name), lab.partition
    with pytest.raises(InputError):
        setattr(lab, name, value)
    assert (getattr(lab, name), lab.partition) == before


def test_a_method_that_fails_says_so_on_screen(lab, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(memory, "available_memory", lambda: 0)
        lab.k = 9
    assert "needs about" in text(lab)
    assert lab.partition.k == 4


def test_a_large_graph_is_refused_with_a_way_out():
    with pytest.raises(InputError, match=r"up to 500 nodes.*has 501.*sw\.explore"):
        sw.lab(sw.Graph(nx.path_graph(501)))


def test_every_setting_works_on_an_awkward_graph_and_closing_frees_it():
    open_before = set(ipywidgets.widgets.widget._instances)
    network = nx.Graph([("<b>x", 1), (1, "1"), ("1", "<b>x"), ((0, 1), "東京")])
    network.add_node("alone")
    lab = sw.lab(sw.Graph(network))
    assert "ARI" not in text(lab)
    for lab.method in ("kmeans", "fuzzy_cmeans", "spectral", "walktrap"):
        for lab.k in (6, 3, 1):
            assert lab.partition.k == (max(lab.k, 3) if lab.method == "walktrap" else lab.k)
    assert "3 components" in text(lab)
    before_the_walk = still(lab)

    lab.activity, lab.time = "walk", 2
    assert "from node &lt;b&gt;x" in text(lab)
    for lab.start in network:
        assert control(lab, "Start").value == lab.start
        assert "that chance is 100%" in text(lab)
    assert not np.array_equal(still(lab), before_the_walk)
    lab.close()
    assert set(ipywidgets.widgets.widget._instances) <= open_before
