"""Saving then loading, over odd labels and every kind of column."""

import datetime as dt
from zoneinfo import ZoneInfo

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import slepwidget as sw
from slepwidget.report.series import decode_series

N = 4
ZONES = st.sampled_from([dt.UTC, dt.timezone(dt.timedelta(hours=5.5)), ZoneInfo("Europe/Zurich")])
MOMENTS = st.datetimes(dt.datetime(1900, 1, 1), dt.datetime(2200, 1, 1))
SCALARS = st.one_of(
    st.integers(),
    st.floats(allow_nan=False),
    st.text(max_size=5),
    st.sampled_from([1, "1", "007", "NA", "", "</script>", "=1+1", 2**70]),
    st.binary(max_size=3),
    st.dates(),
    st.uuids(),
    st.fractions(),
)
LABELS = st.one_of(SCALARS, st.tuples(SCALARS, SCALARS), st.frozensets(st.integers(), max_size=1))
VALUES = st.recursive(
    st.one_of(
        LABELS,
        st.sampled_from([None, True, np.nan, pd.NA, pd.NaT, np.float32(0.1), np.str_("a"), -0.0]),
        st.sampled_from([np.datetime64("2020-01"), np.arange(4.0).reshape(2, 2), {3}]),
        st.decimals(allow_nan=False),
        st.complex_numbers(),
        st.times(),
        st.timedeltas(),
        st.datetimes(timezones=st.none() | ZONES),
        MOMENTS.map(lambda moment: pd.Timestamp(moment, tz="UTC").tz_convert("Asia/Tokyo")),
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(SCALARS, inner, max_size=2),
    max_leaves=3,
)


def of(values, dtype):
    def column(items):
        return pd.Series(np.fromiter(items, object) if dtype is object else items, dtype=dtype)

    return st.lists(values, min_size=N, max_size=N).map(column)


PLAIN = st.one_of(
    st.sampled_from(["?", "i1", "u8", "i8", "f4", "f8", "c16", "M8[s]", "m8[ns]"])
    .flatmap(lambda dtype: arrays.arrays(dtype, N))
    .map(pd.Series),
    *(of(st.none() | st.text(max_size=4), dtype) for dtype in ("str", "string", object)),
    of(st.none() | st.booleans(), "boolean"),
    of(st.none() | st.integers(0, 2**64 - 1), "UInt64"),
    of(st.none() | st.floats(width=32), "Float32"),
    st.builds(
        lambda column, zone: column.dt.tz_localize("UTC").dt.tz_convert(zone),
        of(st.none() | MOMENTS, "M8[us]"),
        ZONES,
    ),
    of(st.none() | MOMENTS, "M8[us]").map(lambda column: column.dt.to_period("Q")),
    of(VALUES, object),
)
CATEGORIES = st.one_of(
    st.builds(
        lambda codes, names, ordered: pd.Series(
            pd.Categorical.from_codes(codes, pd.Index(names, tupleize_cols=False), ordered)
        ),
        st.lists(st.integers(-1, 1), min_size=N, max_size=N),
        st.sampled_from([["b", "a", "unused"], [3, 1], [1, "1"], [(0, 1), (1, 0)], [True, False]]),
        st.booleans(),
    ),
    of(st.floats(0, 9), float).map(lambda column: pd.cut(column, [0, 2.5, 5])),
)


def spelled(values):
    """Equal only if each value and its type are, at every depth."""
    return [(type(value), repr(value)) for value in values]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("types") / "work.slep"


@settings(max_examples=40, phases=[Phase.generate])
@given(
    labels=st.lists(LABELS, min_size=N, max_size=N, unique=True),
    columns=st.dictionaries(LABELS, PLAIN | CATEGORIES, min_size=3, max_size=6),
    added=PLAIN | CATEGORIES,
    weights=st.lists(st.floats(0, 1), min_size=N, max_size=N),
)
def test_labels_and_columns_come_back_as_they_were(path, labels, columns, added, weights):
    graph = sw.Graph(nx.path_graph(labels))
    graph = graph.with_nodes({name: v.set_axis(graph.nodes.index) for name, v in columns.items()})
    explorer = sw.explore(graph, dict(zip(labels, weights, strict=True)), position="layout")
    explorer.add_column("added", added.set_axis(graph.nodes.index))
    explorer.save(path)
    again = sw.load(path)

    assert spelled(again.graph.nodes.index.tolist()) == spelled(labels)
    assert spelled(again.graph.nodes.columns.tolist()) == spelled(columns)
    assert again.weights.tolist() == weights
    loaded = [column for _, column in again.graph.nodes.items()]
    loaded.append(again.scene.table.added["added"].values)
    for before, after in zip([*columns.values(), added], loaded, strict=True):
        assert repr(after.dtype) == repr(before.dtype)
        assert spelled(after) == spelled(before)


def test_columns_under_a_header_of_two_levels_come_back(path):
    header = pd.MultiIndex.from_tuples([("age", 2020), ("age", 2021)])
    graph = sw.Graph(np.ones((3, 3)), nodes=pd.DataFrame(np.eye(3, 2), columns=header))
    sw.explore(graph).save(path)
    pd.testing.assert_frame_equal(sw.load(path).graph.nodes.copy(), graph.nodes.copy())


def test_a_gap_in_text_that_pandas_3_saved_is_a_gap_in_any_pandas():
    column = decode_series({"type": "str", "values": ["None", None]}, load=None)
    assert (column[0], column.isna().tolist()) == ("None", [False, True])
