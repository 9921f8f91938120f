from functools import cache

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.linalg import eigsh

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.eigensolver import completeness
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS
from tests.spectral.hard_graphs import (
    dense_operator,
    empty_caches,  # noqa: F401
    forbid_solving,
    from_networkx,
    union,
)

GRID = from_networkx(nx.grid_2d_graph(20, 20))
from_arrays = sw.Eigenbasis.from_arrays


@pytest.fixture(params=["dense check", "deflation check"])
def either_check(request, monkeypatch):
    if request.param == "deflation check":
        monkeypatch.setattr(completeness, "LARGEST_DENSE_CHECK", 0)


@cache
def elsewhere(operator="laplacian"):
    values, vectors = np.linalg.eigh(dense_operator(GRID, operator))
    return (values[::-1], vectors[:, ::-1]) if operator == "modularity" else (values, vectors)


def leading(columns):
    values, vectors = elsewhere()
    return values[columns], vectors[:, columns]


def mapped(array, path, mode="r"):
    np.save(path, array)
    return np.load(path, mmap_mode=mode)


@pytest.mark.parametrize("operator", OPERATORS)
def test_another_solver_gives_the_same_basis(operator, either_check):
    own = sw.eigenbasis(GRID, operator, 12)
    values, vectors = (array[..., : own.size].copy() for array in elsewhere(operator))
    basis = from_arrays(GRID, operator, values, vectors)
    assert_array_equal(basis.tie_ends, own.tie_ends)
    assert_allclose(basis.values, own.values, atol=1e-12)
    assert_allclose(basis.vectors, own.vectors, atol=1e-9)
    assert_array_equal(vectors, elsewhere(operator)[1][:, : own.size])
    assert vectors.flags.writeable
    assert not np.shares_memory(vectors, basis.vectors)


def test_a_solver_with_a_loose_tolerance():
    graph = planted(1600)
    start = np.random.default_rng(0).uniform(-1, 1, len(graph))
    values, vectors = eigsh(dense_operator(graph, "modularity"), 6, which="LA", tol=1e-8, v0=start)
    basis = from_arrays(graph, "modularity", values[::-1], vectors[:, ::-1])
    assert_allclose(basis.vectors, sw.eigenbasis(graph, size=6).vectors, atol=1e-6)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_memory_map_stays_on_disk_and_its_file_is_unchanged(order, mode, tmp_path):
    values, vectors = leading(slice(8))
    given = mapped(np.array(vectors, order=order), tmp_path / "vectors.npy", mode)
    basis = from_arrays(GRID, "laplacian", values, given)
    assert isinstance(basis.vectors, np.memmap)
    assert not basis.vectors.flags.writeable
    assert_array_equal(given, vectors)
    own = sw.eigenbasis(GRID, "laplacian", 8)
    assert_allclose(basis.vectors, own.vectors, atol=1e-9)
    assert_allclose(
        basis.slepians(range(50), 8).vectors, own.slepians(range(50), 8).vectors, atol=1e-6
    )


def test_a_memory_map_that_follows_the_conventions_is_used_as_it_is(tmp_path):
    own = sw.eigenbasis(GRID, "laplacian", 8)
    given = mapped(own.vectors, tmp_path / "vectors.npy", "r+")
    assert np.shares_memory(from_arrays(GRID, "laplacian", own.values, given).vectors, given)
    assert given.flags.writeable


def test_it_cannot_grow(monkeypatch):
    basis = from_arrays(GRID, "laplacian", *leading(slice(8)))
    forbid_solving(monkeypatch)
    assert basis.slepians(range(50)).bandwidth == 8
    with pytest.raises(InputError, match="at most 8, not 9"):
        basis.slepians(range(50), bandwidth=9)


@pytest.mark.parametrize("columns", [[1, 2, 3], [0, 1, 3], [0, 1, 2, 4, 5], [397, 398, 399]])
def test_a_missed_eigenvalue(columns, either_check):
    with pytest.raises(InputError, match="not the leading"):
        from_arrays(GRID, "laplacian", *leading(columns))


def test_a_path_too_long_for_a_polynomial_is_checked_too(monkeypatch):
    monkeypatch.setattr("slepwidget.eigensolver.density._MOST_STEPS", 100)
    path, angles = from_networkx(nx.path_graph(3000)), np.pi * np.arange(6) / 3000
    values, cosines = 4 * np.sin(angles / 2) ** 2, np.cos(np.outer(np.arange(3000) + 0.5, angles))
    cosines /= np.linalg.norm(cosines, axis=0)
    assert from_arrays(path, "laplacian", values, cosines).size == 6
    with pytest.raises(InputError, match="missing"):
        from_arrays(path, "laplacian", np.delete(values, 3), np.delete(cosines, 3, axis=1))


def test_a_tie_that_was_cut(either_check):
    with pytest.raises(InputError, match=r"end inside a tie.*only the first 4"):
        from_arrays(GRID, "laplacian", *leading(slice(5)))


def test_a_missed_component(either_check):
    graph = union(nx.gnm_random_graph(300, 1500, seed=0), nx.path_graph(2))
    own = sw.eigenbasis(graph, "normalized", 6)
    with pytest.raises(InputError, match="not the leading"):
        from_arrays(graph, "normalized", own.values[1:], own.vectors[:, 1:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda values, vectors: (values, vectors.T), r"Pass vectors\.T"),
        (lambda values, vectors: (values[:3], vectors), r"shape \(400, 3\), not \(400, 4\)"),
        (lambda values, vectors: (values[:0], vectors[:, :0]), "list of eigenvalues"),
        (lambda values, vectors: (values + 0j, vectors), "real numbers"),
        (lambda values, vectors: (values * np.nan, vectors), "values hold NaN"),
        (lambda values, vectors: (values, vectors * np.nan), "vectors hold NaN"),
        (lambda values, vectors: (values, vectors * 1.001), "not orthonormal"),
        (lambda values, vectors: (values, vectors.astype(np.float32)), "float64"),
        (lambda values, vectors: (values * 1.001, vectors), "Column 3 is not an eigenvector"),
        (lambda values, vectors: (values, np.roll(vectors, 1, 0)), "rows follow graph.nodes"),
        (lambda values, vectors: (values[::-1], vectors[:, ::-1]), "smallest first"),
    ],
)
def test_bad_arrays(spoil, message):
    with pytest.raises(InputError, match=message):
        from_arrays(GRID, "laplacian", *spoil(*leading(slice(4))))


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_restored_basis_has_the_same_bits_and_can_grow(operator, monkeypatch):
    saved = sw.eigenbasis(GRID, operator)
    arrays = saved.values.tolist(), saved.vectors.copy(), saved.tie_ends.tolist()
    with monkeypatch.context() as patch:
        forbid_solving(patch)
        patch.setattr("slepwidget.spectral.memory_cache.recall", None)
        basis = sw.Eigenbasis.restore(GRID, operator, *arrays)
        assert basis.with_default_size() is basis
    for name in ("values", "vectors", "tie_ends"):
        assert_array_equal(getattr(basis, name), getattr(saved, name))
    assert_allclose(basis.covering(300).vectors[:, : saved.size], saved.vectors, atol=1e-9)


@pytest.mark.parametrize("tie_ends", [[], [1, 3], [3, 1, 4], [0, 4], [1.5, 4], [[4]], None])
def test_restore_refuses_bad_tie_ends(tie_ends):
    with pytest.raises(InputError, match="tie ends"):
        sw.Eigenbasis.restore(GRID, "laplacian", *leading(slice(4)), tie_ends)


def test_restore_refuses_the_basis_of_something_else():
    values, vectors = leading(slice(4))
    for graph, factor in [(planted(400), 1), (GRID, 2), (GRID, np.nan)]:
        with pytest.raises(InputError, match="not this graph's laplacian basis"):
            sw.Eigenbasis.restore(graph, "laplacian", values, vectors * factor, [1, 3, 4])
