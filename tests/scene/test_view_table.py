from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.scene import open_scene
from slepwidget.scene.columns import read_column


@pytest.fixture
def scene():
    nodes = pd.DataFrame({"x": [0.0, 1, 2, 3], "y": [0.0, 1, 0, 1], 7: list("abab")})
    return open_scene(sw.Graph(nx.path_graph(4), nodes=nodes))


def test_a_column_is_known_by_its_name_or_by_its_values(scene):
    assert scene.changed(color=7).view.color == "7"
    named = scene.changed(color=scene.graph.nodes["x"])
    assert (named.view.color, named.table.added) == ("x", {})


def test_values_worked_out_from_a_column_do_not_replace_it(scene):
    doubled = scene.changed(color=scene.graph.nodes["x"] * 2)
    assert doubled.table.data[doubled.view.color].tolist() == [0, 2, 4, 6]
    assert doubled.table.data["x"].tolist() == [0, 1, 2, 3]


def test_values_align_by_label_and_are_copied(scene):
    values = pd.Series({3: 30.0, 0: 1.0})
    colored = scene.changed(color=values, size=np.arange(4))
    values[3] = -1
    assert colored.table.data["color"].fillna(0).tolist() == [1, 0, 0, 30]
    assert colored.used_columns == ["color", "size", "x", "y"]


def test_a_column_wins_over_a_vector_of_its_name(scene):
    assert scene.changed(color="s1").color_vector == "s1"
    assert (
        scene.with_table(scene.table.with_column("s1", range(4))).changed(color="s1").color_vector
        is None
    )


def test_given_points_become_positions_and_follow_their_columns(scene):
    moved = scene.changed(position={label: (label, 0, label % 2) for label in range(4)})
    assert moved.positions.kind == "space"
    again = scene.with_table(scene.table.with_column("x", [9, 8, 7, 6]))
    assert again.positions.coordinates[:, 0].tolist() == [9, 8, 7, 6]


def test_the_size_column_cannot_turn_into_text(scene):
    sized = scene.changed(size="x", position="layout")
    with pytest.raises(InputError, match="needs numbers"):
        sized.with_table(sized.table.with_column("x", list("abcd")))


def test_a_fuzzy_partition_brings_its_memberships_and_no_stale_ones():
    graph = sw.datasets.depression()
    five, four = (sw.community.fuzzy_cmeans(graph, k) for k in (5, 4))
    scene = open_scene(graph, {"color": five}).changed(color=four)
    name = scene.view.color
    assert list(scene.table.added) == [name, *(f"{name}: in {group}" for group in (1, 2, 3, 4))]
    assert scene.table.data[f"{name}: in 2"].tolist() == four.memberships[2].tolist()


def test_a_setting_lets_go_of_a_membership_that_is_dropped():
    graph, fourth = sw.datasets.depression(), "fuzzy_cmeans: in 4"
    scene = open_scene(graph, {"color": sw.community.fuzzy_cmeans(graph, 4)})
    scene = scene.changed(size=fourth, label=fourth, position=("fuzzy_cmeans: in 1", fourth))
    view = scene.changed(color=sw.community.fuzzy_cmeans(graph, 2)).view
    assert (view.color, view.size, view.label, view.position) == ("fuzzy_cmeans", None, None, None)


def test_display_names_are_used_unless_told_otherwise():
    graph = sw.Graph(nx.path_graph(3), nodes=pd.DataFrame({"label": list("abc")}))
    assert open_scene(graph).view.label == "label"
    assert open_scene(graph).changed(label=None).view.label is None


@pytest.mark.parametrize(
    ("values", "categories", "codes"),
    [
        (["b", None, "a"], ["a", "b"], [1, -1, 0]),
        ([10, 2, np.nan], ["2", "10"], [1, 0, -1]),
        ([True, False, True], ["False", "True"], [1, 0, 1]),
        ([[1], "x", 2], ["2", "[1]", "x"], [1, 2, 0]),
        (pd.Categorical(["hi", "lo"], ["lo", "unused", "hi"]), ["lo", "hi"], [1, 0]),
        ([None, None], [], [-1, -1]),
    ],
)
def test_any_column_gives_categories(values, categories, codes):
    column = read_column(pd.Series(values))
    assert (column.categories, column.codes.tolist()) == (categories, codes)


def test_what_is_not_finite_is_missing():
    column = read_column(pd.Series([Decimal("0.5"), np.inf, None, -np.inf]).astype(float))
    assert column.categories is None
    assert np.isnan(column.numbers).tolist() == [False, True, True, True]


def test_the_largest_categories_get_the_colours():
    column = read_column(pd.Series([f"g{k:02}" for k in range(30) for _ in range(k + 1)]))
    assert column.colored == tuple(range(6, 30))
