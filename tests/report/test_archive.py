"""Saving and loading: everything comes back, or nothing is written."""

import datetime as dt
import enum
import errno
import io
import json
import os
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError, ReadError, WriteError
from slepwidget.spectral import sizes

VERSION_1 = Path(__file__).with_name("version-1.slep")
SETTINGS = [
    "selection",
    "bandwidth",
    "operator",
    "criterion",
    "color",
    "size",
    "label",
    "position",
    "axes",
    "turn",
    "rotation",
    "network_zoom",
    "slepian_zoom",
    "edges",
    "chance",
    "tool",
    "tour",
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.slep"


@pytest.fixture
def saved(path):
    explorer = sw.explore(sw.datasets.depression(), range(1, 9), 4, color="group")
    explorer.keep("First")
    explorer.save(path)
    return path


def forbid_work(monkeypatch):
    def refuse(*arguments):
        pytest.fail("Loading must neither solve nor lay out.")

    monkeypatch.setattr(sizes, "_cached", refuse)
    monkeypatch.setattr("slepwidget.scene.positions.force_layout", refuse)


def rewrite(path, change):
    """Let `change` edit the description and the members, and zip them with good checksums."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    held = json.loads(members.pop("slepwidget.json"))
    change(held, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"slepwidget.json": json.dumps(held)}).items():
            archive.writestr(name, content)


def npy(array):
    file = io.BytesIO()
    np.save(file, array, allow_pickle=True)
    return file.getvalue()


def test_everything_comes_back_with_no_solving(path, monkeypatch):
    network = nx.karate_club_graph()
    network.edges[0, 1]["weight"] = -4
    network.add_edge(3, 3)
    graph = sw.Graph(network, negative="absolute")
    explorer = sw.explore(graph, [0, 1, 2, 3], 5, color=sw.community.fuzzy_cmeans(graph, 2))
    explorer.keep("The instructor", "Four friends.")
    explorer.update(selection={32: 0.25, 33: 1}, operator="normalized", criterion="distance")
    explorer.keep("Weighted")
    explorer.add_column("club", np.arange(34.0))
    explorer.update(size="club", axes=("s2", "u3"), turn=(40, True), rotation=(5, 6), tool="box")
    explorer.update(network_zoom=(2, 0.1, 0.2), slepian_zoom=3, edges=False, chance=True)
    explorer.save(path)

    forbid_work(monkeypatch)
    again = sw.load(path)
    for name in SETTINGS:
        assert getattr(again, name) == getattr(explorer, name), name
    assert again.weights.to_dict() == explorer.weights.to_dict()
    assert again.graph.fingerprint == graph.fingerprint
    assert (again.graph.signs != graph.signs).nnz == 0
    assert again.graph.notes == graph.notes != ()
    assert again.graph.nodes["club"].tolist() == graph.nodes["club"].tolist()
    pd.testing.assert_frame_equal(again.scene.table.data, explorer.scene.table.data)
    assert np.array_equal(again.scene.positions.coordinates, explorer.scene.positions.coordinates)
    for name in ("Weighted", "The instructor"):
        for each in (explorer, again):
            each.recall(name)
        assert np.array_equal(again.basis.vectors, explorer.basis.vectors)
        assert np.allclose(again.slepians.vectors, explorer.slepians.vectors, rtol=0, atol=1e-12)
    assert not again.basis.vectors.flags.writeable


def test_the_airports_keep_their_credit_map_and_numbers(airports, path, monkeypatch):
    sw.explore(airports, airports.nodes["continent"] == "Africa", 80).save(path)
    forbid_work(monkeypatch)
    again = sw.load(path)
    assert again.graph.origin == airports.origin
    assert "OpenFlights" in again.graph.origin.credit
    assert again.scene.positions.kind == "map"
    assert again.graph.nodes.equals(airports.nodes)
    assert again.slepians.concentrations[:2] == pytest.approx([0.985270, 0.969116], abs=1e-6)


def test_a_loaded_explorer_goes_on_as_the_first_would(path):
    graph = sw.datasets.depression()
    first = sw.explore(sw.eigenbasis(graph, size=10), position=np.arange(96).reshape(32, 3) % 7)
    first.save(path)
    again = sw.load(path)
    assert again.position == first.position
    assert again.scene.positions.kind == "space"
    first.selection = again.selection = [1, 2, 9, 10]
    assert again.bandwidth == first.bandwidth != 8
    again.bandwidth = 32
    assert again.basis.size == 32


def test_a_basis_from_arrays_still_cannot_grow(path):
    graph = sw.datasets.depression()
    values, vectors = np.linalg.eigh(np.diag(graph.degrees) - graph.adjacency.toarray())
    sw.explore(sw.Eigenbasis.from_arrays(graph, "laplacian", values[:4], vectors[:, :4])).save(path)
    with pytest.raises(InputError, match="came from arrays"):
        sw.load(path).bandwidth = 9


def test_saving_again_gives_the_same_bytes(saved, tmp_path):
    sw.load(saved).save(tmp_path / "again.slep")
    assert (tmp_path / "again.slep").read_bytes() == saved.read_bytes()


def test_the_version_1_file_opens(monkeypatch):
    """Never write this file again: it stands for the files that people have kept."""
    forbid_work(monkeypatch)
    explorer = sw.load(VERSION_1)
    nodes, day = explorer.graph.nodes, dt.date(2020, 2, 29)
    assert nodes.index.tolist() == [1, "1", (0, 1), day, "東京", 2.5]
    assert nodes.dtypes.map(str).to_dict() == {
        "side": "category",
        "count": "Int64",
        "seen": "datetime64[s, Europe/Zurich]",
        "name": "object" if pd.__version__ < "3" else "str",
        "month": "period[M]",
        "mixed": "object",
    }
    assert nodes["count"].tolist() == [1, pd.NA, 3, 4, 5, 6]
    assert nodes["seen"].iloc[0] == pd.Timestamp("2020-01-01 11:00Z")
    assert nodes["mixed"].tolist() == [1, "a", None, (1, [2.0]), float("inf"), day]
    assert explorer.graph.adjacency.sum() / 2 == 13
    assert explorer.graph.signs[2, 3] == -1
    assert explorer.weights.tolist() == [1, 1, 0.5, 0, 0, 0]
    assert (explorer.operator, explorer.color, explorer.size) == ("laplacian", "side", "score")
    assert explorer.turn == (30, True)
    assert explorer.tour[0]["caption"] == "One triangle."
    matrix = explorer.graph.adjacency.toarray()
    band = np.linalg.eigh(np.diag(matrix.sum(0)) - matrix)[1][:, :2]
    expected = np.linalg.eigvalsh(band.T * [1, 1, 0.5, 0, 0, 0] @ band)[::-1]
    assert explorer.slepians.concentrations == pytest.approx(expected)
    explorer.recall("Right")
    assert (explorer.operator, explorer.selection) == ("modularity", [day, "東京", 2.5])
    assert (explorer.color, explorer.turn) == ("side", (30, True))


def test_a_version_1_laplacian_view_keeps_the_axes_that_it_showed():
    explorer = sw.load(VERSION_1.with_name("version-1-laplacian.slep"))
    assert (explorer.axes, explorer.color) == (("s2", "s3"), "group")
    assert (explorer.turn, explorer.slepian_zoom) == ((40, False), (2, 0.1, 0))


def test_the_version_2_file_opens(monkeypatch):
    """Never write this file again either."""
    forbid_work(monkeypatch)
    explorer = sw.load(VERSION_1.with_name("version-2.slep"))
    assert (explorer.selection, explorer.color, explorer.axes) == ([], None, None)
    explorer.recall("Left")
    assert (explorer.selection, explorer.operator) == ([0, 1, 2], "laplacian")
    assert (explorer.axes, explorer.turn, explorer.rotation) == (("s1", "u3"), (30, True), (5, 6))
    assert (explorer.network_zoom, explorer.slepian_zoom) == ((2, 0.1, 0.2), (3, 0, 0))
    assert explorer.scene.table.data[explorer.color].tolist() == [5, 4, 3, 2, 1, 0]
    explorer.recall("Right")
    assert (explorer.selection, explorer.turn) == ([3, 4, 5], (30, True))


def test_the_version_3_file_opens():
    """Nor this one."""
    explorer = sw.load(VERSION_1.with_name("version-3.slep"))
    assert explorer.graph.repels and list(explorer.graph.layers) == ["Mon", "Tue"]
    assert len(explorer.selection) == 12 and explorer.scene.view.request.bandwidth is None
    explorer.recall("Moved")
    assert (list(explorer.layers), list(explorer.against)) == (["Tue"], ["Mon"])
    assert (explorer.branch_order, explorer.categorical) == (((12, 4), (0, 0), (6, 9)), True)
    assert explorer.slepians.concentrations[2] == pytest.approx(0.948432, abs=1e-6)


class Suit(enum.IntEnum):
    HEARTS = 1


class Drifting(dt.tzinfo):
    def utcoffset(self, moment):
        return moment and dt.timedelta(hours=moment.month)


def cyclic():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (object(), "type object"),
        (Suit.HEARTS, "type Suit"),
        ([{"deep": print}], "type builtin_function"),
        ([dt.datetime(2020, 1, 1, tzinfo=Drifting())], "time zone"),
        (cyclic(), "contains itself"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_not_come_back_is_refused_before_writing(saved, value, cause):
    before = saved.read_bytes()
    column = pd.Series(np.fromiter([value, None], object), dtype=object)
    explorer = sw.explore(sw.Graph([[0, 1], [1, 0]]).with_nodes({"odd": column}))
    with pytest.raises(InputError, match=f"column 'odd' has .*{cause}.*astype"):
        explorer.save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_label_that_would_not_come_back_is_refused(path):
    with pytest.raises(InputError, match="label has a value of type object"):
        sw.explore(nx.path_graph([object(), "a", "b"])).save(path)
    assert not path.exists()


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), WriteError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
@pytest.mark.parametrize("method", ["save", "to_html"])
def test_a_full_disk_or_a_stop_leaves_the_old_file(saved, monkeypatch, method, trouble, raised):
    def fail(descriptor):
        raise trouble

    saved = saved.rename(saved.with_suffix(".slep" if method == "save" else ".html"))
    before, explorer = saved.read_bytes(), sw.explore(nx.karate_club_graph())
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        getattr(explorer, method)(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_file_that_another_program_holds_is_to_be_closed(saved, monkeypatch):
    def locked(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")  # As Windows does.

    explorer, table = sw.load(saved), saved.with_name("edges.csv")
    table.write_text("a,b\nb,c\n", encoding="utf-8")
    monkeypatch.setattr(type(saved), "open", locked)
    with pytest.raises(WriteError, match="such as Excel, close it"):
        explorer.save(saved)
    with pytest.raises(ReadError, match="such as Excel, close it"):
        sw.read(table)


def test_a_place_that_cannot_take_a_file_is_named(saved, tmp_path):
    explorer = sw.load(saved)
    with pytest.raises(WriteError, match=r"nowhere.*Make its folder"):
        explorer.save(tmp_path / "nowhere" / "work.slep")
    with pytest.raises(WriteError, match="is a folder"):
        explorer.save(tmp_path)
    with pytest.raises(ReadError, match="Check the path"):
        sw.load(tmp_path / "missing.slep")


@pytest.mark.parametrize("method", ["save", "savefig", "to_html"])
def test_an_open_file_is_no_path(saved, method):
    with pytest.raises(InputError, match="name of a file, not a BytesIO"):
        getattr(sw.load(saved), method)(io.BytesIO())


def test_saving_through_a_link_keeps_the_link_and_the_permissions(saved, tmp_path):
    saved.chmod(0o600)
    (link := tmp_path / "link.slep").symlink_to(saved)
    sw.explore(nx.karate_club_graph()).save(link)
    assert link.is_symlink()
    assert saved.stat().st_mode & 0o777 == 0o600
    assert len(sw.load(saved).graph) == 34


def test_a_newer_file_asks_for_an_upgrade(saved):
    rewrite(saved, lambda held, _: (held.clear(), held.update(version=99)))
    with pytest.raises(ReadError, match=r"version 99 .*Upgrade"):
        sw.load(saved)


def test_a_changed_or_cut_file_is_an_error_or_the_same_work(saved, tmp_path):
    whole, refused = saved.read_bytes(), 0
    random = np.random.default_rng(0)
    for at in random.integers(len(whole), size=80):
        flipped = bytearray(whole)
        flipped[at] ^= 1 << random.integers(8)
        saved.write_bytes(flipped)
        try:
            sw.load(saved).save(tmp_path / "again.slep")
        except ReadError:
            refused += 1
        else:
            assert (tmp_path / "again.slep").read_bytes() == whole
    assert refused > 60
    for content in (b"", b"a,b\n1,2\n", whole[:100], whole[:-30]):
        saved.write_bytes(content)
        with pytest.raises(ReadError, match="damaged"):
            sw.load(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda held, _: held.pop("bases"),
        lambda held, _: held["view"].update(bandwidth=99),
        lambda held, _: held["view"].update(color="gone"),
        lambda held, _: held["view"]["tour"][0]["view"].update(color="gone"),
        lambda held, files: files.pop(held["graph"]["weights"]),
        lambda held, files: files.update({held["view"]["weights"]: npy(np.full(32, 2.0))}),
        lambda held, files: files.update({held["positions"]["layout"]: npy(np.zeros((3, 2)))}),
        lambda held, files: files.update({held["bases"]["modularity"]["vectors"]: npy(np.eye(32))}),
        lambda held, files: files.update({held["graph"]["weights"]: npy(np.array([{}, {}]))}),
    ],
)
def test_parts_that_do_not_fit_together_or_need_pickle_are_refused(saved, change):
    rewrite(saved, change)
    with pytest.raises(ReadError, match="damaged"):
        sw.load(saved)
