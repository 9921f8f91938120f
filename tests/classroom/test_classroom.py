import asyncio
import base64
import re
from io import BytesIO

import bqplot
import ipywidgets
import networkx as nx
import numpy as np
import pytest
import traitlets
from PIL import Image

import slepwidget as sw
from slepwidget import community, memory
from slepwidget.classroom.terms import TERMS
from slepwidget.classroom.theme import light_color
from slepwidget.errors import InputError, TooLargeError
from slepwidget.raster.canvas import text_width
from slepwidget.render.node_style import NodeStyle


@pytest.fixture(scope="module", autouse=True)
def no_event_loop():
    """Playwright leaves its loop marked as running, which the lab would take for a kernel's."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    yield
    asyncio._set_running_loop(loop)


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


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def control(lab, name):
    return next(part for part in descendants(lab) if getattr(part, "description", "") == name)


def text(lab):
    """All that is written, without markup."""
    html = " ".join(part.value for part in descendants(lab) if isinstance(part, ipywidgets.HTML))
    return re.sub(r"<style>.*?</style>|<.*?>", "", html, flags=re.DOTALL)


def click_node(lab, position):
    lab._board.network.view._handle_custom_msg({"clicked": position}, [])


def aim_at(lab, name):
    control(lab, "Aim at").label = name


def open_widgets():
    module = ipywidgets.widgets.widget
    return set(module._instances if hasattr(module, "_instances") else module.Widget.widgets)


def still(lab):
    picture = base64.b64decode(lab._repr_mimebundle_()["image/png"])
    assert len(picture) < 40_000
    return np.asarray(Image.open(BytesIO(picture)).convert("RGB"), dtype=int)


def test_the_still_picture_shows_the_groups_on_screen(lab):
    colours = [(0, 114, 178), (230, 159, 0), (0, 158, 115), (213, 94, 0)]
    for lab.k in (2, 4):
        network = still(lab)[70:310, :340]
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


def test_a_line_break_in_a_name_is_a_space_in_the_still_picture():
    broken, spaced = (sw.lab(nx.path_graph([f"a{gap}", f"{gap}b", "c"])) for gap in "\n ")
    assert np.array_equal(still(broken), still(spaced))
    for lab in (broken, spaced):
        lab.close()


def test_a_first_method_that_fails_is_an_error(monkeypatch):
    def refuse(graph):
        raise TooLargeError("No room.")

    monkeypatch.setattr(community, "leiden", refuse)
    with pytest.raises(TooLargeError, match="No room"):
        sw.lab(nx.path_graph(3), method="leiden")


def test_it_opens_at_four_groups_with_the_courses_scores(lab):
    assert repr(lab) == "<Lab of 32 nodes: k-means, k = 4>"
    assert "Q 0.594" in text(lab)
    assert "ARI 1.00" in text(lab)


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
    assert "Groups 3 and 4 coincide" in text(lab)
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
    assert "other starts reach a WSS of 364.75: this is a local optimum" in text(lab)


def test_following_a_walk(lab):
    lab.activity, lab.time = "walk", 1
    assert f"chance {17 / 18:.0%}. In the long run that chance is 26%" in text(lab)
    click_node(lab, 8)
    assert lab.start == control(lab, "Start").value == 9


def test_driving_an_explorer(lab):
    explorer = sw.explore(lab.graph)

    def colours():
        return explorer.scene.table.data[explorer.color].tolist()

    lab.drive(explorer)
    click_node(lab, 8)
    assert explorer.selection == list(range(9, 17))
    lab.method, lab.k = "fuzzy_cmeans", 3
    assert colours() == lab.partition.labels.tolist()
    click_node(lab, 8)
    assert explorer.weights.tolist() == lab.partition.memberships[2].tolist()
    lab.drive(None)
    lab.k = 2
    assert max(colours()) == 3
    with pytest.raises(InputError, match="takes an explorer"):
        lab.drive(lab.graph)


def test_only_an_explorer_of_the_same_network_can_be_driven(lab):
    same = nx.Graph()
    same.add_nodes_from(range(32, 0, -1))
    same.add_edges_from(lab.graph.to_networkx().edges)
    lab.drive(explorer := sw.explore(same))
    assert explorer.scene.table.data[explorer.color].to_dict() == lab.partition.labels.to_dict()
    for other in (nx.cycle_graph(range(1, 33)), nx.karate_club_graph(), nx.path_graph([1, 2])):
        with pytest.raises(InputError, match="another graph"):
            lab.drive(sw.explore(other))


def test_the_lens_says_what_it_is_aimed_at_and_follows_the_groups():
    lab = sw.lab(sw.datasets.depression(), activity="lens")
    explorer = lab.explorer
    assert "aimed at all but group 4 of k-means" in text(lab)
    assert explorer.scene.frame.is_radial and explorer.selection == list(range(1, 25))
    assert sorted(explorer.branches.describe()["name"]) == ["group 1", "group 2", "group 3"]
    lab.k = 3
    assert explorer.selection == [*range(1, 9), *range(17, 33)]
    assert control(lab, "Aim at").label == "All but group 2"
    lab.k = 4
    aim_at(lab, "Group 4")
    assert explorer.selection == list(range(25, 33))
    assert "aimed at group 4 of k-means, which has 8 nodes" in text(lab)
    lab.k = 3
    assert explorer.selection == list(range(17, 33))
    assert control(lab, "Aim at").label == "Group 3"
    lab.method, lab.k = "fuzzy_cmeans", 4
    assert "counts by its membership" in text(lab)
    assert explorer.weights.tolist() == lab.partition.memberships[4].tolist()

    aim_at(lab, "Node 29")
    lab.method = "walktrap"
    assert explorer.selection == [29]
    assert "aimed at node 29, which WalkTrap puts in group 4" in text(lab)
    for selection, name, said in [
        ([1, 9, 17], "Your selection", "the 3 nodes that you selected"),
        (range(9, 17), "Group 2", "group 2 of WalkTrap"),
        (None, "Nothing", "aimed at nothing"),
    ]:
        explorer.selection = selection
        assert control(lab, "Aim at").label == name
        assert said in text(lab)
    assert still(lab).shape[1] == 900
    lab.close()
    assert explorer.comm is None


def test_the_lens_tab_has_the_labs_one_result_with_its_notes():
    lab = sw.lab(sw.datasets.depression(), method="fuzzy_cmeans", activity="lens")
    explorer = lab.explorer
    aim_at(lab, "Group 1")
    lab.m = 3
    assert re.search("aimed at group 1 of Fuzzy c-means.* collapsed to 1/4", text(lab))
    explorer.bandwidth = 6
    assert "collapsed" in text(lab)

    for _ in range(2):
        explorer.color = "group"
        explorer._color_by_communities({"method": "kmeans", "k": 3})
        assert (lab.method, lab.k, explorer.partition) == ("kmeans", 3, lab.partition)
        assert (explorer.color, list(explorer.scene.table.added)) == ("kmeans", ["kmeans"])
        assert "Groups 3" in text(lab)
        assert "collapsed" not in text(lab)
        assert control(lab, "Aim at")._options_labels[4:6] == ("Group 3", "Node 1")
    explorer._color_by_communities({"method": "walktrap", "k": 2})
    assert repr(lab) == "<Lab of 32 nodes: WalkTrap, k = 4>"
    for k in (None, 12, 2.5):
        with pytest.raises(InputError, match="from 1 to 11"):
            explorer._color_by_communities({"method": "spectral", "k": k})
    assert lab.method == "walktrap"

    # A named selection keeps the colours that it was kept with.
    explorer.keep("Four")
    lab.k = 2
    assert explorer.scene.table.data[explorer.color].nunique() == 2
    lab.k = 3
    explorer.recall("Four")
    assert explorer.scene.table.data[explorer.color].nunique() == 4
    assert len(explorer.scene.table.added) == 2
    lab.close()


def test_the_novel_has_notes_in_every_tab_sorted_lists_and_names():
    novel = nx.les_miserables_graph()
    lab = sw.lab(novel, method="fuzzy_cmeans", k=6, m=2)
    for lab.activity in ("methods", "lens"):
        assert "3 groups each hold a single node" in text(lab)
    assert "no elbow" in text(lab)
    lab.activity = "iterations"
    lab.iteration = len(community.kmeans_steps(lab.graph, 6)) - 1
    assert min(lab.partition.sizes) == 1
    assert "a single node" in text(lab)

    names = tuple(sorted(novel, key=str.lower))
    assert (
        control(lab, "Start")._options_labels
        == control(lab, "Aim at")._options_labels[-77:]
        == names
    )
    drawing = lab._board.network.view.drawing
    assert len(drawing["tags"]) >= 10
    # Each name's box is nearer to its own node than to any other.
    places = np.array(drawing["places"]) * (drawing["aspect"], 1)
    for name, x, y in drawing["tags"]:
        half = np.array([text_width(name) / 11, 1]) / 2 * drawing["fontSize"] * drawing["aspect"]
        gaps = np.maximum(np.abs(places - (x * drawing["aspect"], y)) - half, 0)
        assert drawing["names"][np.hypot(*gaps.T).argmin()] == name
    lab.close()


def test_every_control_heading_and_axis_is_explained(lab):
    parts = list(descendants(lab))
    names = [part.description for part in parts if getattr(part, "description", "")]
    for part in parts:
        if isinstance(part, ipywidgets.ToggleButtons):
            names += [name for name, _ in part.options]
        if isinstance(part, bqplot.Figure) and part.axes:
            names.append(part.axes[0].label)
    for lab.activity in ("methods", "walk"):
        html = " ".join(part.value for part in parts if isinstance(part, ipywidgets.HTML))
        names += re.findall(r'tabindex="0">(.*?)<', html)
    assert len(set(names)) > 35
    assert {name.lower() for name in names} <= set(TERMS)


def test_karate_opens_on_sound_groups_and_its_walker_is_trapped():
    karate = nx.karate_club_graph()
    lab = sw.lab(karate)
    groups = [lab.partition.members(group) for group in lab.partition.sizes.index]
    assert nx.community.modularity(karate, groups) > 0.43
    lab.method = "fuzzy_cmeans"
    assert lab.partition.notes == ()

    lab.method, lab.activity, lab.start, lab.time = "kmeans", "walk", 33, 2
    number, home = next((n, group) for n, group in enumerate(groups, 1) if 33 in group)
    weights = nx.to_numpy_array(karate)
    chance = np.linalg.matrix_power(weights / weights.sum(axis=1)[:, None], 2)[33, home].sum()
    limit = weights[home].sum() / weights.sum()
    assert chance > 1.5 * limit
    said = f"group {number}) with chance {chance:.0%}. In the long run that chance is {limit:.0%}"
    assert f"WalkTrap&#x27;s {said}" in text(lab)
    lab.close()


def test_each_method_has_its_own_curve_and_best_k():
    lab = sw.lab(nx.les_miserables_graph(), method="spectral", k=2)
    control(lab, "Best k").click()
    assert (lab.k, round(lab.partition.modularity, 3)) == (6, 0.558)
    for lab.method in ("spectral", "kmeans", "fuzzy_cmeans", "walktrap"):
        control(lab, "Best k").click()
        assert f"peak at k = {lab.k}" in text(lab)
        curve = lab._board.modularity._curve
        assert curve.y.max() == pytest.approx(lab.partition.modularity)
        lab.k = 3
        assert curve.y[2] == pytest.approx(lab.partition.modularity)
    lab.close()


def test_in_a_kernel_the_curve_follows_a_drag_of_the_fuzzifier(lab, monkeypatch):
    async def drag():
        for lab.m in (1.3, 1.4, 1.6):
            assert lab.partition.m == lab.m
        assert curve.y.tolist() == before
        async with asyncio.timeout(20):
            while curve.y.tolist() == before:
                await asyncio.sleep(0.001)

    lab.method = "fuzzy_cmeans"
    curve = lab._board.modularity._curve
    before = curve.y.tolist()
    monkeypatch.setattr("slepwidget.classroom.board._WORK_SECONDS", -1)
    asyncio.run(drag())
    expected = [community.fuzzy_cmeans(lab.graph, k, 1.6).modularity for k in range(1, 12)]
    assert curve.y.tolist() == expected != before


def test_the_truth_changes_nothing_but_the_ari():
    caves = nx.connected_caveman_graph(4, 5)
    plain, marked = sw.lab(caves), sw.lab(caves, truth=range(20))
    assert re.sub(r" ARI \S+", "", text(marked)) == text(plain) != text(marked)
    assert np.abs(still(marked) - still(plain))[25:].max() < 40
    assert control(marked, "Groups k").max == control(plain, "Groups k").max
    for lab in (plain, marked):
        lab.close()


def test_fourteen_groups_have_their_own_colours_as_in_the_lens():
    lab = sw.lab(nx.ring_of_cliques(14, 4), method="walktrap", k=14)
    in_lab = [light_color(fill) for fill in lab._board.network.view.grouping["fills"]]
    assert len(set(in_lab)) == 14
    assert in_lab == [colour for _, colour in NodeStyle(lab.explorer.scene).coloring.swatches]
    lab.close()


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
        lab.steps = 9
        lab.method = "walktrap"
    assert "needs about" in text(lab)
    assert lab.partition.method == "kmeans"


def test_a_large_graph_is_refused_with_a_way_out():
    with pytest.raises(InputError, match=r"up to 500 nodes.*has 501.*sw\.explore"):
        sw.lab(sw.Graph(nx.path_graph(501)))


def test_every_setting_works_on_an_awkward_graph_and_closing_frees_it():
    open_before = open_widgets()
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
    lab.activity = "lens"
    for name in control(lab, "Aim at")._options_labels:
        aim_at(lab, name)
    assert "aimed at node 東京" in text(lab)
    lab.close()
    assert open_widgets() <= open_before
