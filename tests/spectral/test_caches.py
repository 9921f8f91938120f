import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.errors import TooLargeError
from slepwidget.spectral import OPERATORS, disk_cache, memory_cache
from tests.spectral.hard_graphs import (
    empty_caches,  # noqa: F401
    forbid_solving,
    fresh,
    from_networkx,
    hard_graphs,
)


@pytest.fixture
def on_disk(monkeypatch):
    """Every solve counts as slow. Gives a function that lists the entries."""
    monkeypatch.setattr(disk_cache, "SLOW_SECONDS", 0)
    return lambda: sorted(disk_cache.folder().glob("*"))


def test_an_equal_graph_reuses_the_numbers_and_keeps_its_own_labels(monkeypatch):
    network = nx.karate_club_graph()
    first = sw.eigenbasis(sw.Graph(network))
    forbid_solving(monkeypatch)
    renamed = sw.Graph(nx.relabel_nodes(network, "member {}".format))
    second = sw.eigenbasis(renamed)
    assert second.graph is renamed
    assert second.vectors is first.vectors


def test_another_weight_or_operator_is_solved_anew():
    adjacency = planted(40).adjacency
    values = sw.eigenbasis(sw.Graph(adjacency), "laplacian").values
    assert_allclose(sw.eigenbasis(sw.Graph(2 * adjacency), "laplacian").values, 2 * values)
    assert sw.eigenbasis(sw.Graph(adjacency), "normalized").values.max() <= 2 < values.max()


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", ["planted", "torus", "twelve orders on a path"])
def test_a_basis_is_the_same_whether_solved_or_cut_from_a_larger_one(name, operator):
    graph = hard_graphs(1500)[name]()
    solved = fresh(graph, operator, 50)
    fresh(graph, operator, 120)
    cut = sw.eigenbasis(graph, operator, 50)
    assert_array_equal(cut.tie_ends, solved.tie_ends)
    assert_allclose(cut.vectors, solved.vectors, atol=1e-8)
    assert cut.vectors.flags.c_contiguous


def test_a_smaller_size_needs_no_solve(monkeypatch):
    sw.eigenbasis(planted(300))
    forbid_solving(monkeypatch)
    assert sw.eigenbasis(planted(300), size=50).size == 50


def test_the_memory_cache_lets_go_of_the_oldest_that_nobody_uses(monkeypatch):
    monkeypatch.setattr(memory_cache, "MOST_BYTES", 2.5 * 8 * 40 * 40)
    in_use = sw.eigenbasis(planted(40, seed=9))
    held = [weakref.ref(sw.eigenbasis(planted(40, seed=seed)).vectors) for seed in range(4)]
    assert [reference() is not None for reference in held] == [False, False, True, True]
    forbid_solving(monkeypatch)
    assert sw.eigenbasis(planted(40, seed=9)).vectors is in_use.vectors


def test_a_quick_solve_writes_nothing():
    sw.eigenbasis(planted(40))
    assert not disk_cache.folder().exists()


def test_a_slow_basis_comes_back_from_disk(on_disk, monkeypatch):
    solved = sw.eigenbasis(planted(100), size=30)
    forbid_solving(monkeypatch)
    loaded = fresh(planted(100), size=30)
    for name in ("values", "vectors", "tie_ends"):
        assert_array_equal(getattr(loaded, name), getattr(solved, name))
    assert not loaded.vectors.flags.writeable
    assert_array_equal(fresh(planted(100), size=10).vectors, solved.vectors[:, :10])
    assert len(on_disk()) == 1


def test_a_tie_too_large_is_remembered(on_disk, monkeypatch):
    star = from_networkx(nx.star_graph(9000))
    sw.eigenbasis(star, "laplacian")
    forbid_solving(monkeypatch)
    with pytest.raises(TooLargeError, match="tie of 8,999"):
        fresh(star, "laplacian", 3)


def test_an_entry_is_private_and_holds_no_labels(on_disk):
    sw.eigenbasis(sw.Graph(nx.relabel_nodes(nx.karate_club_graph(), "patient {}".format)))
    (entry,) = on_disk()
    for encoding in ("utf-8", "utf-32-le"):
        assert "patient".encode(encoding) not in entry.read_bytes()
    if os.name == "posix":
        assert entry.stat().st_mode & 0o077 == entry.parent.stat().st_mode & 0o077 == 0


def test_damage_anywhere_costs_only_a_solve(on_disk):
    graph = planted(60)
    expected = sw.eigenbasis(graph, size=20)
    (entry,) = on_disk()
    intact = entry.read_bytes()
    places = [*range(0, 1500, 23), *range(1500, len(intact), 199)]
    flipped = [intact[:at] + bytes([intact[at] ^ 1]) + intact[at + 1 :] for at in places]
    shorter = intact.replace(b"(60, 20)", b"(20, 20)")
    for damaged in [b"", intact[: len(intact) // 2], shorter, *flipped]:
        entry.write_bytes(damaged)
        basis = fresh(graph, size=20)
        assert_array_equal(basis.vectors, expected.vectors)
        assert_array_equal(basis.values, expected.values)


def test_an_entry_under_another_name_is_ignored(on_disk):
    expected = sw.eigenbasis(planted(40), "laplacian").values
    sw.eigenbasis(planted(40), "normalized")
    laplacian, normalized = on_disk()
    normalized.replace(laplacian)
    assert_array_equal(fresh(planted(40), "laplacian").values, expected)


def test_a_folder_that_cannot_be_written_costs_nothing(on_disk, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SLEPWIDGET_CACHE", str(tmp_path / "file"))
    assert sw.eigenbasis(planted(40)).size == 40


def test_a_full_disk_leaves_no_draft(on_disk, monkeypatch):
    def savez(file, **arrays):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez", savez)
    assert sw.eigenbasis(planted(40)).size == 40
    assert on_disk() == []


def test_the_disk_cache_drops_the_least_recently_used_and_only_its_own(on_disk, monkeypatch):
    graphs = [planted(40, seed=seed) for seed in range(3)]
    for graph in graphs[:2]:
        sw.eigenbasis(graph)
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 2.5 * on_disk()[0].stat().st_size)
    for name in ("notes.npz", "basis-abandoned.part"):
        (disk_cache.folder() / name).touch()
    for path in on_disk():
        os.utime(path, (1, 1))
    fresh(graphs[0])
    sw.eigenbasis(graphs[2])
    names = " ".join(path.name for path in on_disk())
    assert [graph.fingerprint in names for graph in graphs] == [True, False, True]
    assert "notes" in names
    assert "abandoned" not in names


def test_writers_and_readers_at_once(on_disk):
    graph = planted(200)
    expected = sw.eigenbasis(graph)
    key, spectrum = (graph.fingerprint, "modularity"), expected._spectrum

    def write_and_read(_):
        disk_cache.remember(key, spectrum)
        return fresh(graph).vectors

    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(write_and_read, range(16)):
            assert_array_equal(vectors, expected.vectors)
    assert len(on_disk()) == 1
