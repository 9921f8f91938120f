import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path

from slepwidget import Graph
from slepwidget.errors import InputError
from slepwidget.layout import force_layout
from slepwidget.scene.positions import coastlines, find_positions, position_choices, position_table

TRIANGLE = Graph(np.ones((3, 3)))
INDEX = pd.Index(["a", "b", "c"])


def find(position=None, **columns):
    return find_positions(TRIANGLE, pd.DataFrame(columns, index=range(3)), position)


def miller(longitude, latitude):
    return np.radians(longitude), 1.25 * np.log(np.tan(np.pi / 4 + 0.4 * np.radians(latitude)))


@pytest.mark.parametrize("names", [("longitude", "latitude"), ("LON", "Lat"), ("lng", "lat")])
def test_longitude_and_latitude_make_a_map_in_either_order(names):
    columns = {"x": [1, 2, 3], "y": [1, 2, 3], names[1]: [0, 50, -90], names[0]: [0, -75, 180]}
    for position in (None, names, names[::-1]):
        found = find(position, **columns)
        assert (found.kind, found.columns) == ("map", names)
        expected = [miller(0, 0), miller(-75, 50), miller(180, -90)]
        np.testing.assert_allclose(found.coordinates, expected, atol=1e-12)


def test_longitudes_up_to_360_land_on_the_same_map():
    east = find(lon=[10, 285, 360], lat=[1, 2, 3]).coordinates
    np.testing.assert_allclose(east, find(lon=[10, -75, 0], lat=[1, 2, 3]).coordinates)


def test_degrees_out_of_range_are_no_map():
    columns = {"lon": [1, 2, 3], "lat": [1, 95, 3]}
    assert find(**columns).columns == ()
    with pytest.raises(InputError, match="'lat' holds 95"):
        find(("lon", "lat"), **columns)


def test_x_y_z_make_a_space_unless_z_is_constant():
    space = find(X=[1, 2, 3], Y=[4, 5, 6], Z=[7, 8, 9])
    assert space.kind == "space"
    assert space.coordinates.tolist() == [[1, 4, 7], [2, 5, 8], [3, 6, 9]]
    for z in ([0, 0, 0], [2, None, 2], [None] * 3):
        for position in (None, ("x", "y", "z")):
            plane = find(position, x=[1, 2, 3], y=[4, 5, 6], z=z)
            assert plane.kind == "plane"
            assert plane.coordinates.tolist() == [[1, 4], [2, 5], [3, 6]]


@pytest.mark.parametrize(
    "x", [[1, np.nan, 3], [1, np.inf, 3], ["1", "n/a", "3"], pd.array([1, None, 3], dtype="Int64")]
)
def test_a_node_that_lacks_one_coordinate_has_none(x):
    found = find(x=x, y=[4, 5, 6])
    np.testing.assert_array_equal(found.coordinates, [[1, 4], [np.nan, np.nan], [3, 6]])
    assert not found.coordinates.flags.writeable


@pytest.mark.parametrize(
    ("position", "columns"),
    [
        (None, {}),
        (None, {"x": [0, 0, 0], "y": [0, 0, 0]}),
        (None, {"x": ["u", "v", "w"], "y": [1, 2, 3]}),
        (None, {"x": [True, False, True], "y": [False, True, True]}),
        (None, {"x": [np.nan] * 3, "y": [1, 2, 3]}),
        ("layout", {"x": [1, 2, 3], "y": [1, 2, 3]}),
    ],
)
def test_the_force_layout_stands_in(position, columns):
    found = find(position, **columns)
    assert (found.kind, found.columns) == ("plane", ())
    np.testing.assert_array_equal(found.coordinates, force_layout(TRIANGLE))


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (("age", "hieght"), "no column 'hieght'. Did you mean 'height'"),
        (("age", "name"), "'name' holds 'u', and needs numbers"),
        (("age", "empty"), "No node has a number"),
        (("age",), "two or three columns"),
        ("spring", "two or three columns"),
    ],
)
def test_a_bad_position_says_why(position, message):
    with pytest.raises(InputError, match=message):
        find(position, age=[1, 2, 3], height=[4, 5, 6], name=list("uvw"), empty=[np.nan] * 3)


def test_choices_start_with_the_default():
    table = pd.DataFrame(
        {"x": [1, 2], "y": [3, 4], "z": [0, 0], "lat": [5, 6], "lon": [7, 8], 0: 1}
    )
    assert position_choices(table) == [("lon", "lat"), ("x", "y")]


@pytest.mark.parametrize(
    "value",
    [
        np.array([[1, 2], [3, 4], [5, 6]]),
        [(1, 2), (3, 4), (5, 6)],
        {"c": np.array([5, 6]), "a": (1, 2), "b": [3, 4]},
        pd.Series({"c": (5, 6), "a": (1, 2), "b": (3, 4)}),
        pd.DataFrame({"pc1": [5, 1, 3], "pc2": [6, 2, 4]}, index=list("cab")),
        pd.DataFrame({"name": "n", "Y": [6, 2, 4], "X": [5, 1, 3]}, index=list("cab")),
    ],
)
def test_given_points_align_with_the_nodes(value):
    expected = pd.DataFrame({"x": [1.0, 3, 5], "y": [2.0, 4, 6]}, index=INDEX)
    pd.testing.assert_frame_equal(position_table(INDEX, value), expected)


def test_given_points_may_be_degrees_or_in_space_or_missing():
    table = position_table(INDEX, pd.DataFrame({"Lat": [10], "Lon": [20]}, index=["b"]))
    assert table.loc["b"].to_dict() == {"longitude": 20, "latitude": 10}
    assert table.loc[["a", "c"]].isna().all(axis=None)
    assert list(position_table(INDEX, np.eye(3))) == ["x", "y", "z"]


def test_a_networkx_layout_keeps_its_tuple_labels():
    grid = nx.grid_2d_graph(2, 3)
    index = Graph(grid).nodes.index
    table = position_table(index, {node: node for node in reversed(list(grid))})
    assert list(zip(table["x"], table["y"], strict=True)) == list(index)


@pytest.mark.parametrize(
    "value", [np.ones((2, 2)), np.ones((3, 4)), np.ones(3), {"a": (1, 2), "b": (1,)}, {}, "xy", 3]
)
def test_points_of_the_wrong_shape_are_refused(value):
    with pytest.raises(InputError, match="position"):
        position_table(INDEX, value)


def test_coastlines_are_closed_and_cut_at_the_antimeridian():
    rings = coastlines()
    assert 11_000 < sum(map(len, rings)) < 13_000
    for ring in rings:
        assert (ring[0] == ring[-1]).all()
        assert np.abs(np.diff(ring[:, 0])).max() < 0.5
        assert np.abs(ring[:, 0]).max() <= np.pi


@pytest.mark.parametrize(
    ("longitude", "latitude", "is_land"),
    [
        (32.9, 39.9, True),  # Ankara
        (-104.9, 39.7, True),  # Denver
        (133.9, -23.7, True),  # Alice Springs
        (-177, 67, True),  # Chukotka, past the antimeridian
        (-30, 30, False),  # the Atlantic
        (0, 66, False),  # the Norwegian Sea
        (0, -80, False),  # Antarctica is left out
    ],
)
def test_coastlines_enclose_the_land(longitude, latitude, is_land):
    point = miller(longitude, latitude)
    assert any(Path(ring).contains_point(point) for ring in coastlines()) == is_land
