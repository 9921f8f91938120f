"""Each analysis of focused Slepians, beside the same analysis of exact ones."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from benchmarks.graphs import nested_groups
from slepwidget.spectral import repeat
from slepwidget.spectral.focus import solver
from slepwidget.spectral.focused import ladder


@pytest.fixture(scope="module")
def both():
    graph = sw.Graph(nx.grid_2d_graph(36, 36))
    patch = np.array([15 <= row < 20 and 15 <= column < 20 for row, column in graph.labels])
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(solver, "_FEWEST_NODES", 600)
        focused = next(ladder(graph, "laplacian", patch * 1.0)).slepians(patch)
    assert len(focused.basis.rows) == 600
    return focused, sw.eigenbasis(graph, "laplacian").slepians(patch, focused.bandwidth)


def test_rankings_count_the_energy_that_the_focused_basis_leaves_out(both):
    focused, exact = (sw.analysis.reaching_in(slepians, None, negative=True) for slepians in both)
    assert len(set(focused.index[:24]) & set(exact.index[:24])) >= 20
    for column in ("similarity", "concentration"):
        assert (focused[column] - exact[column]).abs().max() < 0.15
    focused, exact = (sw.analysis.core_and_fringe(slepians) for slepians in both)
    assert (focused["concentration"] - exact["concentration"]).abs().max() < 0.1


def test_similar_nodes_are_the_rest_of_the_group():
    graph = nested_groups(20_000)
    part = np.flatnonzero(graph.nodes["part"] == 0)
    slepians = sw.slepians(graph, part[:35], 450)
    assert not slepians.exact
    added = set(np.flatnonzero(sw.analysis.select_similar(slepians))) - set(part[:35])
    assert len(added & set(part)) >= 8
    assert len(added) < 60


def test_signals(both):
    focused, exact = both
    signal = 2 * focused.vectors[:, 0] - focused.vectors[:, 3]
    coefficients = sw.analysis.project(focused, signal)
    assert_allclose(coefficients, [2, 0, 0, -1] + [0] * (focused.size - 4), atol=1e-12)
    assert_allclose(sw.analysis.reconstruct(focused, coefficients), signal, atol=1e-12)
    noise = np.random.default_rng(0).normal(size=len(signal))
    filtered = [sw.analysis.filter_inside(slepians, noise, 3) for slepians in (focused, exact)]
    assert_allclose(*filtered, atol=0.1)


def test_chance_does_not_judge_other_selections_by_this_one_s_basis(both, monkeypatch, focusing):
    focused, exact = both
    expected = sw.analysis.chance(exact, draws=39)
    found = sw.analysis.chance(focused, draws=39)
    assert_allclose(found.high, expected.high[: focused.size], atol=1e-9)

    monkeypatch.setattr(repeat, "_AFFORDABLE_ENTRIES", 0)
    scattered = np.random.default_rng(0).permutation(focused.weights)
    expected = exact.basis.slepians(scattered, focused.bandwidth).concentrations
    assert_allclose(repeat.concentrations_like(focused)(scattered)[:3], expected[:3], atol=0.06)
