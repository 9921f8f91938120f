import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from slepwidget.analysis import filter_inside, project, reconstruct
from slepwidget.errors import InputError

LABELS = [f"n{k}" for k in range(60)]
NOISE = np.random.default_rng(0).normal(size=(60, 3))
INSIDE = np.arange(60) < 20


@pytest.fixture(scope="module")
def basis():
    graph = sw.Graph(nx.cycle_graph(LABELS)).with_nodes({"noise": NOISE[:, 0], "name": LABELS})
    return sw.eigenbasis(graph, "laplacian")


@pytest.fixture(scope="module")
def slepians(basis):
    return basis.slepians(INSIDE, 15)


def test_all_the_coefficients_give_the_fourier_low_pass(slepians):
    expected = np.fft.irfft(np.fft.rfft(NOISE, axis=0)[:8], 60, axis=0)
    assert_allclose(reconstruct(slepians, project(slepians, NOISE)), expected, atol=1e-12)


def test_every_form_of_a_signal(slepians):
    series = pd.Series(NOISE[:, 0], LABELS, name="noise")
    expected = slepians.vectors.T @ NOISE[:, 0]
    for signal in ["noise", series[::-1], series.to_dict(), NOISE[:, 0], list(NOISE[:, 0])]:
        assert_allclose(project(slepians, signal), expected, atol=1e-12)
    many = project(slepians, pd.DataFrame(NOISE, LABELS, list("abc"))[::-1], first=2)
    assert (list(many.index), list(many.columns)) == (["s1", "s2"], list("abc"))
    assert_allclose(many["a"], expected[:2])


def test_reconstruct_from_some_coefficients(slepians):
    coefficients = project(slepians, "noise")
    signal = reconstruct(slepians, coefficients[["s4", "s2"]])
    assert (signal.name, list(signal.index)) == ("noise", LABELS)
    assert_allclose(signal, slepians.vectors[:, [3, 1]] @ coefficients[["s4", "s2"]])
    assert_allclose(reconstruct(slepians, [0, 2]), 2 * slepians.vectors[:, 1])


@pytest.mark.parametrize("criterion", ["concentration", "local", "distance"])
def test_the_filter_is_a_least_squares_fit_inside_and_nothing_outside(basis, criterion):
    slepians = basis.slepians(INSIDE, 15, criterion)
    kept = slepians.vectors[INSIDE][:, slepians.concentrations > 0.5]
    kept = np.column_stack([np.ones(20), kept])
    signals = NOISE.copy()
    signals[40] = np.nan
    filtered = filter_inside(slepians, signals).to_numpy()
    assert_allclose(filtered[INSIDE], kept @ np.linalg.lstsq(kept, NOISE[INSIDE])[0], atol=1e-10)
    assert_array_equal(filtered[~INSIDE], signals[~INSIDE])
    assert_array_equal(signals[INSIDE], NOISE[INSIDE])


def test_gains_scale_what_each_vector_adds(slepians):
    one, two, three = (filter_inside(slepians, "noise", first) for first in (1, 2, 3))
    filtered = filter_inside(slepians, "noise", gains=[1, 0, 0.5])
    assert_allclose(filtered, one + (three - two) / 2, atol=1e-12)


@pytest.mark.parametrize("options", [{}, {"first": 1}, {"gains": [0.5, 0, 1]}])
def test_smoothing_keeps_the_level(options):
    slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 17), 4)
    assert_allclose(filter_inside(slepians, np.full(32, 10.0), **options), 10)
    signal = np.random.default_rng(0).uniform(48, 63, 32)
    filtered = filter_inside(slepians, signal, **options)
    assert filtered.between(48, 63).all() and filtered.mean() == pytest.approx(signal.mean())


def test_a_weighted_selection_blends(basis):
    weights = INSIDE * np.linspace(1, 0.1, 60)
    slepians = basis.slepians(weights, 15)
    first, signal = slepians.vectors[:, 0], NOISE[:, 0]
    fit = np.polyval(np.polyfit(first, signal, 1, w=np.sqrt(weights)), first)
    assert_allclose(filter_inside(slepians, signal, 1), weights * fit + (1 - weights) * signal)


def test_time_by_region(slepians):
    by_time = pd.DataFrame(NOISE.T, columns=LABELS)
    coefficients = project(slepians, by_time[LABELS[::-1]])
    assert_allclose(coefficients, NOISE.T @ slepians.vectors, atol=1e-12)
    assert_allclose(project(slepians, NOISE.T), coefficients)
    assert list(reconstruct(slepians, coefficients).columns) == LABELS
    assert filter_inside(slepians, by_time).equals(filter_inside(slepians, by_time.T).T)


def test_numbered_times_are_not_taken_for_numbered_nodes():
    slepians = sw.eigenbasis(sw.Graph(nx.karate_club_graph())).slepians([0, 1, 2], 4)
    by_time = np.random.default_rng(0).normal(size=(50, 34))
    assert_allclose(project(slepians, pd.DataFrame(by_time)), by_time @ slepians.vectors)


def test_vectors_that_vanish_on_the_selection_add_nothing(basis):
    slepians = basis.slepians(["n3"], 15)
    assert filter_inside(slepians, "noise", gains=[0.5, 1, 1])["n3"] == pytest.approx(NOISE[3, 0])
    with pytest.raises(InputError, match="No vector is concentrated"):
        filter_inside(slepians, "noise")


def test_slepians_denoise_the_swiss_roll_better_than_as_many_eigenvectors():
    roll = sw.datasets.swiss_roll()
    basis, patch = sw.eigenbasis(roll, "normalized", size=44), roll.nodes["patch"]
    clean = np.sin(4 * roll.nodes["y"]) * np.cos(3 * roll.nodes["z"]) * patch
    noisy = clean + np.random.default_rng(0).normal(0, 0.5, len(roll))
    local, plain = basis.slepians(patch, 44), basis.slepians(None, 44)

    def error(signal):
        return np.sqrt(((signal - clean)[patch] ** 2).mean())

    ours, theirs = (error(reconstruct(s, project(s, noisy, 10))) for s in (local, plain))
    errors = [error(noisy), theirs, ours, error(filter_inside(local, noisy, 10))]
    assert_allclose(errors, [0.49, 0.46, 0.25, 0.18], atol=0.005)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: project(s, np.ones(59)), "59 rows, and the graph has 60"),
        (lambda s: project(s, np.ones((60, 2, 2))), "one column of numbers, or a table"),
        (lambda s: project(s, {"n0": 1.0}), "59 of 60 rows"),
        (lambda s: project(s, pd.Series(np.ones(60))), "by label"),
        (lambda s: project(s, "name"), "real numbers"),
        (lambda s: project(s, np.full(60, 1j)), "real numbers"),
        (lambda s: project(s, "nose"), "no column 'nose'"),
        (lambda s: project(s, "noise", first=0), "first must be"),
        (lambda s: reconstruct(s, np.ones(16)), "no vector 's16'"),
        (lambda s: filter_inside(s, {"n0": 1.0}), "19 of 20 rows"),
        (lambda s: filter_inside(s, "noise", 2, gains=[1]), "not both"),
        (lambda s: filter_inside(s, "noise", gains=np.ones(16)), "1 to 15 numbers"),
    ],
)
def test_bad_input(slepians, call, message):
    with pytest.raises(InputError, match=message):
        call(slepians)
