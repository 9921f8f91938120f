"""A result depends on the graph and the lens alone, whatever was solved or shown before."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.scene.wire import decode_settings, encode_settings, view_settings
from slepwidget.spectral import focused, memory_cache, sizes
from slepwidget.spectral.repeat import in_layer
from tests.planted import nested_groups, weeks

# Computed densely from the definitions.
COUNTRIES = {
    "Italy": (224, [0.825, 0.539, 0.510, 0.469, 0.392]),
    "Iran": (513, [0.993, 0.981, 0.972, 0.878, 0.643]),
    "Norway": (346, [0.994, 0.971, 0.869, 0.744, 0.474]),
    "Indonesia": (257, [0.992, 0.976, 0.960, 0.881, 0.866]),
}


def assert_same(result, expected):
    assert (result.bandwidth, result.exact) == (expected.bandwidth, expected.exact)
    assert_allclose(result.concentrations, expected.concentrations, atol=1e-8)
    assert_allclose(result.take([0]), expected.take([0]), atol=1e-6)


def country(airports, name):
    return airports.nodes["country"] == name


@pytest.mark.parametrize("name", COUNTRIES)
def test_a_country_is_exact_by_every_route(airports, name):
    (given, leading), selection = COUNTRIES[name], country(airports, name)
    assert_allclose(
        sw.slepians(airports, selection, given).concentrations[:5], leading, atol=5.1e-4
    )
    expected = sw.slepians(airports, selection)
    bandwidth = expected.bandwidth
    narrower = sw.slepians(airports, selection, bandwidth - 1)
    assert expected.exact and narrower.concentrations.sum() < 5 < expected.concentrations.sum()

    clicked = sw.explore(airports, airports.nodes["continent"] == "Africa", 121)
    clicked.selection = selection
    restored = sw.explore(airports, selection, bandwidth)
    restored.bandwidth = 40
    restored.bandwidth = bandwidth
    for result in (
        clicked.slepians,
        restored.slepians,
        sw.slepians(airports, selection, bandwidth),
        sw.eigenbasis(airports).slepians(selection),
        sw.explore(expected).slepians,
    ):
        assert_same(result, expected)


def test_more_changes_neither_a_kept_lens_nor_the_automatic_bandwidth(airports):
    explorer = sw.explore(airports, country(airports, "Iran"))
    expected = explorer.slepians
    explorer.keep("Iran")
    explorer._change(lambda scene: scene.with_longer_basis())
    explorer.bandwidth = 1000
    explorer.recall("Iran")
    assert_same(explorer.slepians, expected)
    explorer.bandwidth = None
    assert explorer.bandwidth == expected.bandwidth


def test_a_large_selection_does_not_wait_for_the_whole_spectrum(monkeypatch):
    graph, counts, solve = nested_groups(1200), [], sizes.solve_spectrum
    memory_cache.forget()
    monkeypatch.setattr(sizes, "solve_spectrum", lambda *a: counts.append(a[2].count) or solve(*a))
    explorer = sw.explore(graph, range(400), position=np.zeros((1200, 2)))
    assert counts == [200]
    for selection, bandwidth in [(range(8), None), (range(9), 700), ([5], 1200)]:
        explorer.update(selection=selection, bandwidth=bandwidth)
    assert counts == [200, 1200]


def test_an_automatic_bandwidth_follows_the_selection_and_a_given_one_stays(airports):
    africa, europe = (airports.nodes["continent"] == name for name in ("Africa", "Europe"))
    explorer = sw.explore(airports, africa)
    explorer.selection = europe
    assert explorer.bandwidth == sw.slepians(airports, europe).bandwidth == 19
    explorer.bandwidth = 30
    for selection in (africa, ["IST"]):
        explorer.selection = selection
        assert explorer.bandwidth == 30


def test_hubs_under_the_laplacian_follow_the_rule_and_get_advice(airports):
    result = sw.slepians(airports, ["IST", "FRA", "CDG", "AMS", "LHR"], operator="laplacian")
    assert result.bandwidth == 3272
    assert "hubs" in result.advice and "another operator" in result.advice


def test_a_bandwidth_in_a_long_tie_has_the_vectors_of_that_tie():
    two_mode = nx.bipartite.gnmk_random_graph(500, 1600, 7000, seed=1)
    hub = max(two_mode, key=two_mode.degree)
    selection = [hub, *sorted(two_mode[hub])[:7]]
    result = sw.slepians(two_mode, selection, operator="normalized")
    values, vectors = np.linalg.eigh(nx.normalized_laplacian_matrix(two_mode).toarray())
    assert values[result.bandwidth] - values[result.bandwidth - 1] > 1e-9
    rows = vectors[[list(two_mode).index(node) for node in selection], : result.bandwidth]
    assert_allclose(result.concentrations[:8], np.linalg.eigvalsh(rows @ rows.T)[::-1], atol=1e-8)


def test_chance_tests_the_band_of_the_result():
    cliques = nx.disjoint_union_all([nx.complete_graph(10)] * 60)
    cliques.add_edges_from((10 * clique, 600 + clique % 12) for clique in range(60))
    result = sw.slepians(cliques, range(10))
    found = sw.analysis.chance(result, draws=39)
    assert found.p_value == 0.025
    assert_allclose(found.concentrations, result.concentrations)


def test_a_first_concentration_near_one_for_any_selection_does_not_defeat_chance(airports):
    europe = sw.slepians(airports, airports.nodes["continent"] == "Europe", 45, "normalized")
    found = sw.analysis.chance(europe)
    assert found.high[0] > found.concentrations[0] > 0.99
    assert found.p_value == 0.005


@pytest.mark.parametrize("nodes", [1200, 4200])
def test_nothing_moves_between_identical_graphs(nodes):
    graph = nested_groups(nodes)
    result = sw.slepians(graph, range(20))
    assert result.exact == (nodes == 1200) and result.bandwidth > 200
    assert sw.analysis.stability(result, [graph] * 3).by_node.max() < 1e-6
    groups = sw.analysis.stability(sw.community.within(result), [graph] * 3)
    assert groups.by_node.min() == 1


def test_a_focused_lens_of_format_2_keeps_its_numbers(tmp_path):
    explorer = sw.load(Path(__file__).parents[1] / "report" / "version-2-focused.slep")
    for _ in range(2):
        assert (explorer.bandwidth, explorer.exact) == (140, False)
        assert explorer.slepians.concentrations[0] == pytest.approx(0.0419473, abs=1e-7)
        explorer.save(tmp_path / "again.slep")
        explorer.selection = range(500)
        explorer.recall("auto")
        assert (explorer.bandwidth, explorer.exact) == (421, False)
        assert explorer.slepians.concentrations[0] == pytest.approx(0.2903599, abs=1e-7)
        explorer = sw.load(tmp_path / "again.slep")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("is_large", [False, True])
def test_any_sequence_of_gestures_ends_at_the_function_s_result(is_large, seed, tmp_path, request):
    if is_large:
        request.getfixturevalue("focusing")
    graph, random = nested_groups(1600), np.random.default_rng(seed)
    selections = [range(20), range(40, 65), {7: 0.5, 8: 1, 9: 0.8}, range(600), range(900, 1200)]
    explorer = sw.explore(graph, position=random.random((len(graph), 2)))
    seen, past, kept = [], [], {}

    def select():
        # The browser's Undo sends back the lens as it was asked for.
        past.append(encode_settings(vars(explorer.scene.view.request)))
        explorer.selection = selections[random.integers(len(selections))]

    def undo():
        if past:
            explorer.update(**decode_settings(past.pop(), len(graph)))

    def keep():
        kept[name := str(len(kept))] = explorer.slepians
        explorer.keep(name)

    def recall():
        if kept:
            explorer.recall(name := random.choice(list(kept)))
            assert_same(explorer.slepians, kept[name])

    def reopen():
        nonlocal explorer
        before = view_settings(explorer.scene.view)["bandwidth"] is None, explorer.slepians
        explorer.save(tmp_path / "work.slep")
        explorer = sw.load(tmp_path / "work.slep")
        assert (explorer.scene.view.request.bandwidth is None) == before[0]
        assert_same(explorer.slepians, before[1])

    def knob():
        explorer.bandwidth = int(random.choice([10, 150, 230, 420, 640]))

    def more():
        before = explorer.slepians
        explorer._change(lambda scene: scene.with_longer_basis(int(random.choice([200, 600]))))
        assert_same(explorer.slepians, before)

    def automatic():
        explorer.bandwidth = None

    gestures = [select, select, knob, knob, more, automatic, undo, keep, recall, reopen]
    for gesture in [select, *random.choice(gestures, 24)]:
        gesture()
        seen.append((explorer.weights, explorer.scene.view.request.bandwidth, explorer.slepians))

    assert any(not result.exact for _, _, result in seen) == is_large
    memory_cache.forget()
    focused._recent.clear()
    for weights, asked, result in reversed(seen):
        assert_same(result, sw.slepians(graph, weights, asked))
        assert_same(result, sw.slepians(graph, weights, result.bandwidth))


@pytest.mark.parametrize(("nodes", "seed"), [(120, 0), (120, 1), (1200, 2)])
def test_any_sequence_of_layers_ends_at_the_function_s_result(nodes, seed, tmp_path, focusing):
    graph, random = weeks(nodes), np.random.default_rng(seed)
    selections = [range(nodes // 2), range(nodes // 3, nodes), range(12)]
    choices = [None, ["week 1"], ["week 2"], ["week 2", "week 4"]]
    explorer = sw.explore(graph, selections[0], position=random.random((nodes, 2)))
    options = {
        "layers": choices,
        "against": choices,
        "selection": selections,
        "bandwidth": [None, 4, 9, 60],
        "operator": ["modularity", "normalized"][: 1 + (nodes == 120)],
    }
    seen = []
    for step, name in enumerate(random.choice([*options, "layers"], 16)):
        explorer.update(**{name: options[name][random.integers(len(options[name]))]})
        if step == 4:
            explorer.keep("kept")
            kept = explorer.to_frame()
        elif step == 12:
            explorer.save(tmp_path / "work.slep")
            explorer = sw.load(tmp_path / "work.slep")
            explorer.recall("kept")
            assert_allclose(explorer.to_frame().astype(float), kept.astype(float), atol=1e-5)
        seen.append((explorer.scene.view, explorer.slepians, explorer.to_frame()))

    assert len({view.layers for view, _, _ in seen}) > 1
    memory_cache.forget()
    focused._recent.clear()
    for view, result, table in reversed(seen):
        asked = view.request
        lens = {"bandwidth": asked.bandwidth, "operator": asked.operator}
        selection = np.flatnonzero(asked.weights)
        whole = sw.slepians(graph, selection, **lens)
        layers = view.layers or list(graph.layers)
        assert_same(result, in_layer(whole, graph.layers.sum(layers)))
        if view.against:
            moves = sw.analysis.movers(graph, selection, view.against, layers, **lens).to_frame()
            assert table.loc[moves.index, "branch"].equals(moves["after"])
            assert table.loc[moves.index, "before"].equals(moves["before"])
