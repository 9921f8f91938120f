import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import slepwidget as sw
from slepwidget.analysis import chance
from slepwidget.errors import InputError
from slepwidget.spectral.shuffle import Shuffler

HUBBED = sw.Graph(nx.powerlaw_cluster_graph(200, 3, 0.4, seed=0))


def test_africa_beats_chance(airports):
    result = chance(sw.eigenbasis(airports).slepians(airports.nodes["continent"] == "Africa", 80))
    assert result.p_value == 1 / 200
    assert result.concentrations[0] == pytest.approx(0.985270, abs=1e-6)
    assert np.all(result.concentrations[:5] > result.high[:5])
    assert "without looking at this graph's edges" in repr(result)


@pytest.mark.parametrize("hub_bias", [0, 1])
def test_the_p_value_is_calibrated(hub_bias):
    """Also for selections that favour hubs, whose μ₁ is larger for that reason alone."""
    basis, rng = sw.eigenbasis(HUBBED), np.random.default_rng(0)
    odds = HUBBED.degrees**hub_bias
    selections = [rng.choice(200, 15, replace=False, p=odds / odds.sum()) for _ in range(300)]
    results = [chance(basis.slepians(s, 8), draws=39, seed=k) for k, s in enumerate(selections)]
    p_values = np.array([result.p_value for result in results])
    for level in (0.05, 0.25, 0.5):
        low, high = stats.binom.interval(0.99, 300, level)
        assert low <= np.count_nonzero(p_values <= level) <= high
    within = [r.low[0] <= r.concentrations[0] <= r.high[0] for r in results]
    low, high = stats.binom.interval(0.99, 300, 0.95)
    assert low <= sum(within) <= high


def test_draws_keep_the_weights_and_the_degrees(airports):
    africa = (airports.nodes["continent"] == "Africa").to_numpy()
    weights = africa * np.random.default_rng(0).uniform(0.5, 1, len(airports))
    shuffler = Shuffler(airports.degrees, weights)
    for drawn in map(shuffler.draw, range(5)):
        assert_array_equal(np.sort(drawn), np.sort(weights))
        assert_allclose(
            np.sort(airports.degrees[drawn > 0]), np.sort(airports.degrees[africa]), rtol=0.15
        )
        assert np.count_nonzero(drawn[africa]) < 60


def test_every_node_of_a_group_is_drawn_equally_often():
    shuffler = Shuffler(np.ones(20), (np.arange(20) < 2) * 1.0)
    draws = np.array([shuffler.draw(number) for number in range(3000)])
    pairs = (draws.T @ draws)[np.triu_indices(20, 1)]
    assert stats.chisquare(pairs).pvalue > 0.01


def test_all_the_hubs_are_compared_with_the_next_largest():
    ranks = stats.rankdata(-HUBBED.degrees, "min")
    hubs = ranks <= 12
    shuffler = Shuffler(HUBBED.degrees, hubs * 1.0)
    draws = np.array([shuffler.draw(number) for number in range(100)]) > 0
    assert draws[:, hubs].mean() < 0.65
    assert ranks[draws.any(axis=0)].max() <= 30
    result = chance(sw.eigenbasis(HUBBED).slepians(hubs, 8))
    assert result.high[0] - result.low[0] > 0.05


def test_the_samples_are_the_concentrations_of_the_draws():
    basis = sw.eigenbasis(HUBBED)
    slepians = basis.slepians(range(50, 80), 8)
    result = chance(slepians)
    rows = basis.vectors[Shuffler(HUBBED.degrees, slepians.weights).draw(7) > 0, :8]
    assert_allclose(result.samples[7], np.linalg.svd(rows, compute_uv=False) ** 2)
    assert set((result.samples < result.low).sum(axis=0)) == {4}
    assert set((result.samples > result.high).sum(axis=0)) == {4}
    assert list(result.to_frame().loc[1]) == [
        result.concentrations[0],
        result.low[0],
        result.high[0],
    ]


def test_it_repeats_under_any_criterion_and_changes_with_the_seed():
    basis = sw.eigenbasis(HUBBED)
    paper, local = (basis.slepians(range(50, 80), 8, name) for name in ("concentration", "local"))
    assert chance(paper).to_frame().equals(chance(local).to_frame())
    assert not np.isin(chance(paper).samples[:, 0], chance(paper, seed=1).samples[:, 0]).any()


def test_a_full_band_is_no_evidence():
    assert chance(sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), 32)).p_value == 1


def test_bad_input():
    basis = sw.eigenbasis(HUBBED)
    with pytest.raises(InputError, match="Nothing is selected"):
        chance(basis.slepians(None))
    with pytest.raises(InputError, match="no other selection"):
        chance(basis.slepians(range(200)))
    with pytest.raises(InputError, match="at least 39"):
        chance(basis.slepians([0]), draws=10)
    with pytest.raises(InputError, match=r"explorer\.slepians"):
        chance(HUBBED)


def test_the_users_own_permutations():
    ring = sw.eigenbasis(sw.Graph(nx.cycle_graph(60)), "laplacian").slepians(range(10), 9)
    turns = np.array([np.roll(np.arange(60), step) for step in range(1, 50)])
    assert chance(ring).p_value == 0.005
    assert chance(ring, permutations=turns).p_value == 1
    shuffles = np.random.default_rng(0).permuted(np.tile(np.arange(60), (60, 1)), axis=1)
    found = chance(ring, permutations=shuffles)
    rows = ring.basis.vectors[shuffles[7] < 10, :9]
    assert np.allclose(found.samples[7], np.linalg.eigvalsh(rows.T @ rows)[::-1])
    assert np.array_equal(chance(ring, permutations=shuffles.T).samples, found.samples)
    assert found.p_value == 1 / 61 and "60 given permutations" in repr(found)
    for bad, message in [
        (turns + 1, "subtract 1"),
        (turns[:10], "needs 39"),
        (turns[:, :50], "60 in each row"),
        (np.vstack([np.roll(np.arange(60), step) for step in range(60)]), "is square"),
    ]:
        with pytest.raises(InputError, match=message):
            chance(ring, permutations=bad)
