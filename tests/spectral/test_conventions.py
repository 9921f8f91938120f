import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from slepwidget.spectral.conventions import settle_by_node_order, signs


def orthonormal(random, rows, columns):
    return np.linalg.qr(random.standard_normal((rows, columns)))[0]


def by_the_rule(subspace):
    found = []
    for projection in subspace @ subspace.T:
        for earlier in found * 2:
            projection = projection - (earlier @ projection) * earlier
        if np.linalg.norm(projection) >= 1e-6:
            found.append(projection / np.linalg.norm(projection))
    return np.array(found).T


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(1, 6), st.integers(1, 60))
def test_any_basis_of_a_subspace_settles_to_gram_schmidt_in_node_order(seed, size, copies):
    random = np.random.default_rng(seed)
    # Repeated and empty rows must be skipped, across the blocks in which rows are read.
    subspace = np.repeat(orthonormal(random, 7, size), copies, axis=0) / np.sqrt(copies)
    subspace = np.vstack([np.zeros((3, size)), subspace])
    turned = subspace @ orthonormal(random, size, size)
    assert_allclose(turned @ settle_by_node_order(turned), by_the_rule(subspace), atol=1e-10)


def test_mixing_picks_the_subspace():
    random = np.random.default_rng(0)
    rows, mixing = orthonormal(random, 40, 9), orthonormal(random, 9, 4)
    settled = rows @ mixing @ settle_by_node_order(rows, mixing)
    assert_allclose(settled, by_the_rule(rows @ mixing), atol=1e-12)


def test_a_large_tie_stays_orthonormal():
    rotation = settle_by_node_order(orthonormal(np.random.default_rng(0), 301, 300))
    assert_allclose(rotation.T @ rotation, np.eye(300), atol=1e-13)


def test_a_tie_of_smooth_vectors_stays_orthonormal():
    # Each row is nearly a mix of those before it, so each step divides by a small residual.
    cosines = np.cos(np.pi * np.outer(np.arange(2000) + 0.5, np.arange(150)) / 2000)
    rotation = settle_by_node_order(cosines / np.linalg.norm(cosines, axis=0))
    assert_allclose(rotation.T @ rotation, np.eye(150), atol=1e-12)


def test_cubes_decide_the_sign_and_then_the_first_prominent_entry():
    vectors = np.array([[0.5, 0.5, -0.9, 0], [0.1, -0.7, 0.7, -0.1], [-0.4, 0.7, -0.7, 0.4]]).T
    assert signs(vectors).tolist() == [-1, -1, -1]
    assert signs(-vectors).tolist() == [1, 1, 1]
