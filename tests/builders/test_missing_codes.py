import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import slepwidget as sw
from slepwidget.build.missing_codes import blank_codes
from slepwidget.errors import InputError

ITEMS = [sw.build.correlation, sw.build.glasso]
POINTS = [sw.build.neighbors, sw.build.gaussian]


def survey(size=400, low=1, high=5):
    random = np.random.default_rng(0)
    traits = random.normal(size=(size, 2)) @ [[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]]
    raw = (low + high) / 2 + (high - low) / 4 * (traits + 0.8 * random.normal(size=(size, 6)))
    return pd.DataFrame(raw.round().clip(low, high), columns=list("abcdef"))


def with_codes(table, codes, columns="abcdef", cells=3):
    """The table with each code in a few cells of each column, and the same with NaN there."""
    random, coded, blank = np.random.default_rng(1), table.copy(), table.copy()
    for name in columns:
        rows = random.choice(len(table), cells * len(codes), replace=False)
        coded.loc[rows, name], blank.loc[rows, name] = np.repeat(codes, cells), np.nan
    return coded, blank


def advice_of(build, table, **options):
    with pytest.raises(InputError, match="missing answer") as caught:
        build(table, **options)
    return [advice.arguments for advice in caught.value.advice]


@pytest.mark.parametrize(("columns", "cells"), [("abcdef", 3), ("c", 1)])
@pytest.mark.parametrize(
    ("low", "high", "codes"),
    [
        *[(1, 5, [code]) for code in (9, -9, -1, 99, -99, 999, 9999)],
        (1, 5, [77, 88]),
        (1, 5, [7, 8, 9]),
        (1, 5, [-99, -9, 9, 98, 99]),
        (1, 7, [9]),
        (0, 3, [-8, -7]),
        (0, 1, [9]),
        (-3, 3, [-9, 9]),
        (0, 10, [77, 88, 99]),
        (0, 100, [-99, 999]),
    ],
)
def test_codes_are_asked_about_and_the_advice_blanks_them(low, high, codes, columns, cells):
    coded, blank = with_codes(survey(400, low, high), codes, columns, cells)
    first, last = advice_of(sw.build.correlation, coded)
    assert (first, last) == ({"missing": codes}, {"missing": []})
    for advice, table in ((first, blank), (last, coded)):
        found = sw.build.correlation(coded, **advice).adjacency.toarray()
        assert np.allclose(found + np.eye(6), table.corr().abs())


def test_a_small_class_shows_its_codes_over_all_items():
    coded, _ = with_codes(survey(15), [9], "ab", cells=1)
    assert advice_of(sw.build.correlation, coded)[0] == {"missing": [9]}


@pytest.mark.parametrize("build", ITEMS)
def test_people_who_answered_nothing(build):
    coded = survey()
    coded.iloc[:4] = 999
    graph = build(coded, **advice_of(build, coded)[0])
    assert graph.fingerprint == build(coded[4:]).fingerprint
    assert "Took 999 as a missing answer in 24 cells." in graph.notes


@pytest.mark.parametrize("build", POINTS)
def test_points_with_a_code_are_left_out(build):
    coded, blank = with_codes(survey(), [-99])
    names = pd.DataFrame(index=[f"p{row}" for row in coded.index])
    graph = build(coded.to_numpy(), nodes=names, **advice_of(build, coded.to_numpy())[0])
    complete = blank.dropna()
    assert graph.fingerprint == build(complete).fingerprint
    assert graph.labels.tolist() == [f"p{row}" for row in complete.index]
    assert f"Left out {400 - len(complete)} rows with a missing answer." in graph.notes


@pytest.mark.parametrize("method", [sw.community.kmeans, sw.community.fuzzy_cmeans])
def test_clustering_asks_too(method):
    coded, blank = with_codes(survey(80), [99])
    found = method(coded, 2, **advice_of(method, coded, k=2)[0])
    assert found.labels.equals(method(blank.dropna(), 2).labels)


def test_shared_counts_a_code_as_no():
    coded, blank = with_codes(survey(60, 0, 1), [9])
    graph = sw.build.shared(coded, **advice_of(sw.build.shared, coded)[0])
    assert graph.fingerprint == sw.build.shared(blank.fillna(0)).fingerprint


def test_a_real_99_in_another_column_is_kept():
    coded, blank = with_codes(survey(), [99], "ab")
    age = np.random.default_rng(0).integers(18, 100, 400)
    advice = advice_of(sw.build.correlation, coded.assign(age=age))[0]
    assert advice == {"missing": {"a": [99], "b": [99]}}
    graph = sw.build.correlation(coded.assign(age=age), **advice)
    assert np.allclose(graph.adjacency.toarray() + np.eye(7), blank.assign(age=age).corr().abs())


def test_naming_one_code_does_not_hide_another():
    coded, blank = with_codes(survey(), [9, 99])
    both, only_named = advice_of(sw.build.correlation, coded, missing=99)
    for advice, table in ((both, blank), (only_named, coded.mask(coded == 99))):
        found = sw.build.correlation(coded, **advice).adjacency.toarray()
        assert np.allclose(found + np.eye(6), table.corr().abs())


@pytest.mark.parametrize(
    ("missing", "message"), [("99", "takes a number"), ({"z": 99}, "no column 'z'")]
)
def test_bad_codes(missing, message):
    with pytest.raises(InputError, match=message):
        sw.build.correlation(survey(), missing=missing)


def is_unchanged(values):
    values = np.asarray(values, dtype=float)
    return blank_codes(values, pd.RangeIndex(values.shape[1]), None) is values


@pytest.mark.parametrize("name", ["iris", "digits", "wine", "breast_cancer", "linnerud"])
def test_no_alarm_on_public_measurements(name):
    values = getattr(datasets, f"load_{name}")().data
    assert is_unchanged(values)
    for start in range(5):
        assert is_unchanged(values[start::5])


def test_no_alarm_on_a_questionnaire_with_ages(data_dir):
    assert is_unchanged(pd.read_csv(data_dir / "networks/bfi.csv", index_col=0))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("size", [30, 1000])
def test_no_alarm_on_counts_ages_and_series(seed, size):
    random = np.random.default_rng(seed)
    for values in (
        random.poisson(np.linspace(0.2, 6, 30), (size, 30)),
        random.negative_binomial(0.5, 1 / (1 + random.lognormal(0, 2, 300)), (size, 300)),
        random.integers(18, 100, (size, 3)),
        np.append(random.integers(18, 23, size), 66)[:, None],
        random.integers(0, 256, (size, 50)),
        random.integers(-1, 2, (size, 20)).cumsum(axis=0),
        random.normal(size=(size, 20)).cumsum(axis=0),
        random.choice([-2, -1, 1, 2], (size, 5)),
        random.choice([1, 3, 5, 7, 9], (size, 5)),
        random.integers(1, 10, (size, 5)),
    ):
        assert is_unchanged(values)
