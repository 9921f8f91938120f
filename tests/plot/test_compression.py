"""The Slepian view's radius, compressed where a few nodes set the scale."""

import numpy as np
import pytest

from slepwidget.render.compression import compressed

NONE = np.zeros(1000)


def cloud(bulk):
    """One point at radius 1, and 999 up to about `bulk`."""
    radii = np.append(1, np.linspace(0, bulk / 0.9, 999))
    angles = np.random.default_rng(0).uniform(-3, 3, 1000)
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def test_a_clump_opens_and_keeps_its_angles_and_order():
    before = cloud(0.001)
    after = compressed(before, NONE)
    radii = np.hypot(*after.T)
    np.testing.assert_allclose(np.arctan2(*after[2:].T), np.arctan2(*before[2:].T))
    assert radii[0] == pytest.approx(1) and radii[1] == 0 and (np.diff(radii[1:]) > 0).all()
    assert np.quantile(radii, 0.9) == pytest.approx(0.44, abs=0.01)


def test_it_sets_in_without_a_jump():
    spread, nearly = cloud(0.061), cloud(0.0598)
    assert compressed(spread, NONE) is spread
    assert 0 < np.abs(compressed(nearly, NONE) - nearly).max() < 0.002


def test_only_the_selected_nodes_count():
    points = cloud(0.001)
    assert compressed(points, np.eye(1000)[0]) is points
