"""When a scene focuses, and what plots, saved work and pages make of it."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.report.page import page_html
from slepwidget.report.page_data import page_data
from slepwidget.scene import open_scene
from slepwidget.scene.shared import LIMITS
from slepwidget.spectral import choose_basis, sizes
from slepwidget.spectral.focus import solver
from tests.planted import nested_groups

GROUP, OTHER, HALF = range(40), range(40, 80), range(2000)


@pytest.fixture(scope="module")
def graph():
    return nested_groups(4200)


@pytest.fixture(scope="module")
def wide(graph):
    return open_scene(graph, {"selection": HALF, "bandwidth": 30})


@pytest.fixture(scope="module")
def deep(wide):
    return wide.changed(selection=GROUP)


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_: pytest.fail(f"{name} was called"))


def test_a_small_selection_gets_the_slepians_that_the_function_gives(graph, deep):
    expected = sw.slepians(graph, GROUP)
    assert not deep.lens.exact and deep.lens.bandwidth == expected.bandwidth > 200
    np.testing.assert_array_equal(deep.slepians.vectors, expected.vectors)
    assert repr(deep).endswith(f"W ≈ {expected.bandwidth:,}>")


def test_a_given_bandwidth_stays_exact(graph, wide, deep):
    expected = sw.eigenbasis(graph).slepians(GROUP, 30).concentrations
    for scene in (wide.changed(selection=GROUP, bandwidth=30), deep.changed(bandwidth=30)):
        assert scene.lens.exact
        np.testing.assert_array_equal(scene.slepians.concentrations, expected)


def test_a_large_selection_keeps_an_exact_bandwidth_and_leaves_a_focused_one(wide, deep):
    assert wide.changed(selection=range(1000)).lens.bandwidth == 30
    back = deep.changed(selection=HALF).lens
    assert back.exact and back.bandwidth == wide.changed(bandwidth=None).lens.bandwidth


def test_going_back_to_a_lens_solves_nothing(deep, monkeypatch):
    away = deep.changed(selection=HALF)
    forbid(monkeypatch, solver.FocusSolver, "__init__")
    assert away.changed(**deep.lens.settings()).basis is deep.basis
    assert deep.changed(bandwidth=deep.lens.bandwidth, edges=False).basis is deep.basis


def test_the_settings_of_a_focused_lens_repeat_its_numbers(graph, deep):
    moved = deep.changed(bandwidth=int(deep.basis.bandwidths[-1]), exact=False)
    again = open_scene(graph, moved.lens.settings(), place=False)
    np.testing.assert_array_equal(again.slepians.vectors, moved.slepians.vectors)


def test_more_adds_a_rung_and_changes_nothing_below_it(deep):
    longer = deep.with_longer_basis()
    assert longer.focus.widest > deep.focus.widest
    assert longer.basis is deep.basis and longer.lens.bandwidth == deep.lens.bandwidth
    assert longer.changed(bandwidth=None).lens.bandwidth == deep.lens.bandwidth


def test_eigenvectors_are_never_drawn_from_a_focused_basis(wide, deep):
    assert wide.changed(selection=GROUP, color="u2").lens.exact
    with pytest.raises(InputError, match="no eigenvectors"):
        sw.plot.network(deep, Figure().subplots(), color="u2", bandwidth=deep.lens.bandwidth)


def test_figures_take_focused_slepians_and_solve_no_basis(deep, monkeypatch):
    forbid(monkeypatch, sizes, "_cached")
    result = deep.slepians
    ax = sw.plot.concentration_map(result, Figure().subplots())
    assert f"W ≈ {result.bandwidth:,}" in [text.get_text() for text in ax.get_legend().texts]
    assert ax.get_xlim()[1] == result.basis.bandwidths[-1] + 0.5
    np.testing.assert_allclose(open_scene(result).frame.x.values, result.vectors[:, 0], atol=1e-6)
    assert sw.plot.gallery(result, 2).axes[0].get_title("left").startswith("s₁")


def test_saved_work_and_pages_hold_the_focused_bases_of_their_stops_alone(
    deep, tmp_path, monkeypatch
):
    explorer = sw.explore(deep)
    explorer.keep("group")
    explorer.selection = OTHER
    explorer.selection = HALF
    explorer.save(tmp_path / "work.slep")
    forbid(monkeypatch, choose_basis, "ladder")
    forbid(monkeypatch, choose_basis, "estimated_bandwidth")
    loaded = sw.load(tmp_path / "work.slep")
    assert len(loaded.scene.focused) == 1
    loaded.recall("group")
    assert not loaded.exact and re.search("Bandwidth</dt>.*, an estimate", page_html(loaded.scene))
    np.testing.assert_array_equal(loaded.slepians.vectors, deep.slepians.vectors)
    assert page_data(explorer.scene).contents["Focused bases"].startswith("For 1 selection.")


def test_a_huge_graph_solves_its_global_basis_only_when_it_is_read(graph, tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "huge_graph", 1000)
    with monkeypatch.context() as patch:
        forbid(patch, sizes, "_cached")
        explorer = sw.explore(graph)
        assert "image/png" in explorer._repr_mimebundle_()[0]
        explorer.selection = GROUP
        assert explorer.slepians.n_concentrated >= 4
        explorer.selection = []
        explorer.save(tmp_path / "work.slep")
        assert not sw.load(tmp_path / "work.slep").scene.is_solved
    assert explorer.slepians.exact and explorer.scene.is_solved and explorer.bandwidth == 50
