import base64
import copy
import pickle
from io import BytesIO

import ipywidgets
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.scene.view import SETTINGS
from slepwidget.scene.wire import encode_settings, pack, view_settings

FIRST_GROUP = list(range(1, 9))


@pytest.fixture
def explorer():
    return sw.explore(sw.datasets.depression(), FIRST_GROUP, bandwidth=4)


def test_the_result_is_that_of_the_plain_mathematics(explorer):
    adjacency = explorer.graph.adjacency.toarray()
    degrees = adjacency.sum(1)
    band = np.linalg.eigh(adjacency - np.outer(degrees, degrees) / degrees.sum())[1][:, -3:]
    explorer.bandwidth = 3
    expected = np.linalg.eigvalsh(band[:8].T @ band[:8])[::-1]
    assert explorer.slepians.concentrations == pytest.approx(expected, abs=1e-10)


def test_the_selection_is_the_support_of_the_weights(explorer):
    explorer.selection = {3: 0.5, 1: 1.0, 2: 0.0}
    assert explorer.selection == [1, 3]
    assert explorer.weights[explorer.weights > 0].to_dict() == {1: 1.0, 3: 0.5}
    explorer.weights = pd.Series({5: 0.25})
    assert explorer.selection == [5]
    explorer.selection = [5]
    assert explorer.weights[5] == 1


def test_a_selection_can_be_extended_in_place(explorer):
    explorer.selection += [20]
    assert explorer.selection == [*FIRST_GROUP, 20]


def test_the_weights_cannot_be_changed_behind_the_explorers_back(explorer):
    with pytest.raises(ValueError, match="read-only"):
        explorer.weights.values[0] = 0.5
    assert explorer.slepians.weights[0] == 1


def test_observers_hear_of_real_changes_and_see_the_whole_new_state(explorer):
    heard = []

    def note(change):
        heard.append((change.name, change.old, change.new, explorer.slepians.bandwidth))

    explorer.observe(note, ["selection", "bandwidth"])
    explorer.selection = FIRST_GROUP[::-1]
    explorer.selection = dict.fromkeys(FIRST_GROUP, 0.5)
    explorer.bandwidth = 4
    assert heard == []
    explorer.update(selection=[9], bandwidth=6)
    assert sorted(heard) == [("bandwidth", 4, 6, 6), ("selection", FIRST_GROUP, [9], 6)]


def test_links_work_both_ways(explorer):
    slider, twin = ipywidgets.IntSlider(10, min=1, max=32), sw.explore(explorer.graph)
    ipywidgets.link((slider, "value"), (explorer, "bandwidth"))
    ipywidgets.link((explorer, "selection"), (twin, "selection"))
    assert (explorer.bandwidth, twin.selection) == (10, FIRST_GROUP)
    explorer.bandwidth = 7
    twin.selection = [30]
    assert (slider.value, explorer.selection) == (7, [30])


def test_a_link_carries_weights(explorer):
    twin = sw.explore(explorer.graph)
    link = ipywidgets.link((explorer, "weights"), (twin, "weights"))
    explorer.weights = {1: 0.5, 2: 1}
    assert twin.weights[twin.weights > 0].to_dict() == {1: 0.5, 2: 1}
    twin.selection = {3: 0.25}
    assert explorer.weights[explorer.weights > 0].to_dict() == {3: 0.25}
    link.unlink()
    explorer.selection = [4]
    assert twin.selection == [3]


def test_a_link_carries_the_values_of_a_colour_and_of_positions(explorer):
    twin = sw.explore(explorer.graph)
    for name in ("color", "position"):
        ipywidgets.link((explorer, name), (twin, name))
    for one, other, k in [(explorer, twin, 4), (explorer, twin, 2), (twin, explorer, 3)]:
        one.color = partition = sw.community.kmeans(explorer.graph, k)
        assert other.color == "kmeans"
        assert other.scene.table.data["kmeans"].tolist() == partition.labels.tolist()
        one.position = points = np.random.default_rng(k).random((32, 2))
        assert np.array_equal(other.scene.positions.coordinates, points)


def test_a_linked_colour_leaves_a_column_that_the_user_added(explorer):
    twin = sw.explore(explorer.graph)
    explorer.add_column("score", range(32))
    twin.add_column("score", range(100, 132))
    ipywidgets.link((explorer, "color"), (twin, "color"))
    explorer.color = "score"
    assert (twin.color, twin.scene.table.data["score"].min()) == ("score", 100)


@pytest.mark.parametrize("order", [1, -1])
def test_a_linked_slider_shows_the_bandwidth_as_rounded(order):
    # On a ring the Laplacian's eigenvalues come in pairs, so every usable bandwidth is odd.
    explorer = sw.explore(nx.cycle_graph(40), [0], 7, "laplacian")
    slider = ipywidgets.IntSlider(6, min=1, max=39)
    link = ipywidgets.link(*[(explorer, "bandwidth"), (slider, "value")][::order])
    assert slider.value == explorer.bandwidth == 7
    for _ in range(2):
        slider.value = 12
        assert slider.value == explorer.bandwidth == 13
    link.unlink()
    slider.value = 4
    assert (slider.value, explorer.bandwidth) == (4, 13)


def test_a_list_that_is_read_cannot_be_changed_in_vain(explorer):
    with pytest.raises(InputError, match=r"explorer\.selection \+= "):
        explorer.selection.append(20)
    with pytest.raises(InputError, match=r"explorer\.tour"):
        explorer.tour.append({"name": "a", "selection": [1]})
    for own in (copy.copy(explorer.selection), pickle.loads(pickle.dumps(explorer.selection))):
        own.append(20)
        assert own == [*FIRST_GROUP, 20]
    assert explorer.selection == FIRST_GROUP


def test_pickling_says_how_to_save(explorer):
    with pytest.raises(InputError, match=r"explorer\.save"):
        pickle.dumps(explorer)


def test_values_named_like_a_vector_do_not_hide_it(explorer):
    explorer.color = explorer.slepians.to_frame()["s1"]
    assert explorer.color == "s1 (color)"
    explorer.update(selection=range(9, 17), color="s1")
    expected = explorer.basis.slepians(range(9, 17), 4).vectors[:, 0]
    assert explorer.scene.frame.color_vector.values == pytest.approx(expected, abs=1e-6)


def test_the_graphs_own_positions_return_after_others_on_a_map():
    own = pd.DataFrame({"longitude": [0.0, 10, 20, 30], "latitude": [0.0, 5, 0, 5]})
    explorer = sw.explore(sw.Graph(nx.path_graph(4), nodes=own))
    before = explorer.scene.positions.coordinates
    explorer.position = own + 40
    assert explorer.scene.positions.kind == "map"
    assert explorer.scene.positions.coordinates[:, 0] == pytest.approx(np.radians([40, 50, 60, 70]))
    explorer.position = None
    assert np.array_equal(explorer.scene.positions.coordinates, before)


def test_holding_notifications_keeps_weights(explorer):
    with explorer.hold_trait_notifications():
        explorer.selection = {1: 0.5, 20: 1}
        explorer.bandwidth = 5
    assert (explorer.weights[1], explorer.bandwidth) == (0.5, 5)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("selection", [1, 99], "99"),
        ("weights", {1: 1.5}, r"\[0, 1\]"),
        ("bandwidth", 0, "at least 1"),
        ("bandwidth", 33, "at most 32"),
        ("bandwidth", 2.5, "whole number"),
        ("operator", "laplace", "laplacian"),
        ("criterion", "distance", "Laplacian"),
        ("color", "gruop", "Did you mean 'group'"),
        ("color", [1, 2], "32"),
        ("size", ["big"] * 32, "needs numbers"),
        ("label", "name", "no column 'name'"),
        ("position", ("x", "y"), "no column 'x'"),
        ("axes", ("s1", "t2"), "two vectors"),
        ("axes", "s1", "two vectors"),
        ("turn", float("nan"), "degrees"),
        ("rotation", (0, 120), "pitch"),
        ("network_zoom", (0, 0, 0), "factor"),
        ("edges", "yes", "True or False"),
        ("tool", "brush", "lasso"),
        ("tour", [{"name": "a"}], "list of dicts"),
        ("tour", [{"name": "a", "selection": [1]}] * 2, "Two selections"),
    ],
)
def test_a_bad_value_says_why_and_changes_nothing(explorer, name, value, message):
    before = explorer.scene
    with pytest.raises(InputError, match=message):
        setattr(explorer, name, value)
    assert explorer.scene is before


def test_an_unknown_setting_lists_the_known_ones():
    with pytest.raises(InputError, match=r"no setting 'colour'.*color"):
        sw.explore(sw.datasets.depression(), colour="group")


def test_a_bandwidth_inside_a_tie_rounds_up():
    explorer = sw.explore(nx.hypercube_graph(8), bandwidth=5, operator="laplacian")
    assert explorer.bandwidth == explorer.slepians.bandwidth == 9


def test_the_bandwidth_is_picked_for_each_selection_until_one_is_given(airports):
    continent = airports.nodes["continent"]
    explorer = sw.explore(airports)
    assert explorer.bandwidth == 50
    explorer.selection = continent == "Africa"
    assert explorer.bandwidth == 56
    explorer.selection = continent == "Europe"
    assert explorer.bandwidth == 19

    moved = sw.explore(airports)
    moved.bandwidth = 50
    moved.selection = continent == "Africa"
    assert moved.bandwidth == 50


def test_the_basis_grows_for_a_bandwidth_or_an_eigenvector_past_its_end():
    explorer = sw.explore(sw.eigenbasis(sw.Graph(nx.path_graph(300)), "laplacian", size=10), [0], 5)
    assert (explorer.operator, explorer.basis.size) == ("laplacian", 10)
    explorer.bandwidth = 12
    assert explorer.slepians.vectors.shape == (300, 12)
    explorer.axes = ("u2", "u250")
    assert np.linalg.norm(explorer.scene.frame.y.values) == pytest.approx(1)


def test_a_basis_from_arrays_is_used_as_it_is():
    graph = sw.Graph(nx.path_graph(30))
    values, vectors = np.linalg.eigh(np.diag(graph.degrees) - graph.adjacency.toarray())
    basis = sw.Eigenbasis.from_arrays(graph, "laplacian", values[:6], vectors[:, :6])
    explorer = sw.explore(basis, range(10))
    explorer.operator = "modularity"
    explorer.operator = "laplacian"
    assert explorer.basis is basis
    with pytest.raises(InputError, match="at most 6"):
        explorer.bandwidth = 7


def test_a_second_explorer_shares_the_first_ones_basis(explorer):
    assert np.shares_memory(sw.explore(explorer.graph).basis.vectors, explorer.basis.vectors)


def test_named_selections_keep_their_lens(explorer):
    explorer.keep("first", "The first group")
    explorer.update(selection={9: 0.5}, bandwidth=6, operator="normalized")
    explorer.keep("half")
    assert dict(explorer.selections) == {"first": FIRST_GROUP, "half": {9: 0.5}}
    explorer.recall("first")
    assert (explorer.selection, explorer.bandwidth) == (FIRST_GROUP, 4)
    assert explorer.operator == "modularity"
    explorer.keep("first", "Again")
    assert [entry["caption"] for entry in explorer.tour] == ["Again", ""]
    assert sw.explore(explorer.graph, tour=explorer.tour).tour == explorer.tour
    with pytest.raises(InputError, match="'first', 'half'"):
        explorer.recall("second")


def test_every_setting_can_be_handed_to_a_new_explorer(explorer):
    explorer.update(color="s2", size="equal", axes=("u1", "s2"), turn=(30, True), edges=False)
    names = ["bandwidth", "operator", "criterion", "tour", *SETTINGS]
    settings = {name: getattr(explorer, name) for name in names}
    twin = sw.explore(explorer.graph, explorer.weights, **settings)
    ours, theirs = (encode_settings(view_settings(one.scene.view)) for one in (explorer, twin))
    assert pack(ours, bytes) == pack(theirs, bytes)


def test_a_display_carries_a_still_picture_and_no_basis(explorer):
    data, _ = explorer._repr_mimebundle_()
    pixels = np.asarray(Image.open(BytesIO(base64.b64decode(data["image/png"]))).convert("RGB"))
    # The bars are blue for the concentrated vectors only, and each is 13 pixels wide.
    blue = np.abs(pixels[460, 660:].astype(int) - (47, 116, 214)).max(axis=1) < 12
    assert round(blue.sum() / 13) == explorer.slepians.n_concentrated == 1
    for view in (pixels[28:398, :450], pixels[28:398, 450:]):
        assert (np.ptp(view, axis=2) > 80).sum() > 500, "coloured nodes"
    assert data["text/plain"] == "<Explorer: 8 of 32 nodes, modularity, W = 4>"
    assert not any(
        "vectors" in str(value) for key, value in explorer.get_state().items() if key != "_esm"
    )
