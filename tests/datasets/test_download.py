import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from slepwidget.datasets import download, openflights
from slepwidget.errors import DataUnavailableError

FILES = {
    "airports.dat": (
        '1,"Nadi","Nadi","Fiji","NAN","NFFN",-17.7,177.4\n'
        '2,"Zürich","Zürich","Switzerland","ZRH",\\N,47.4,8.5\n'
        '3,"Unused","Bern","Switzerland","",\\N,46.9,7.5\n'
    ).encode(),
    "routes.dat": b"X,1,NAN,1,ZRH,2\nX,1,ZRH,2,NAN,1\nY,2,NAN,1,ZRH,2\nY,2,NAN,1,QQQ,\\N\n",
}


def write_files(folder):
    folder.mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(autouse=True)
def silent_server(monkeypatch, tmp_path):
    """An empty cache, and in place of the real address a loopback port that never answers."""
    monkeypatch.delenv("SLEPWIDGET_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "cache")
    (tmp_path / "cache").mkdir()
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
    monkeypatch.setattr(openflights.FILES, "hashes", hashes)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        monkeypatch.setattr(openflights.FILES, "address", f"http://127.0.0.1:{port}/")
        yield


@pytest.fixture
def served(silent_server, monkeypatch, tmp_path):
    folder = write_files(tmp_path / "served")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(openflights.FILES, "address", f"http://127.0.0.1:{server.server_port}/")
        yield folder
        server.shutdown()


def test_the_files_are_downloaded_once(served):
    graph = openflights.airports()
    assert graph.nodes["name"].to_dict() == {"NAN": "Nadi", "ZRH": "Zürich"}
    assert graph.degrees.tolist() == [3, 3]
    for name in FILES:
        (served / name).unlink()
    assert openflights.airports().fingerprint == graph.fingerprint


def test_a_damaged_cache_is_mended(served, tmp_path):
    (write_files(tmp_path / "cache/openflights") / "routes.dat").write_bytes(b"X,1")
    assert openflights.airports().degrees.tolist() == [3, 3]


def test_a_changed_download_is_refused_and_not_kept(served, tmp_path):
    (served / "routes.dat").write_bytes(b"<html>Please log in</html>")
    with pytest.raises(DataUnavailableError, match="arrived changed"):
        openflights.airports()
    assert [path.name for path in (tmp_path / "cache/openflights").iterdir()] == ["airports.dat"]


def test_a_missing_download(served):
    (served / "airports.dat").unlink()
    with pytest.raises(DataUnavailableError, match="could not be downloaded"):
        openflights.airports()


def test_without_a_network_the_error_says_what_to_put_where(monkeypatch, tmp_path):
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    with pytest.raises(DataUnavailableError) as caught:
        openflights.airports()
    for part in (*FILES, str(tmp_path / "cache"), "$SLEPWIDGET_DATA/openflights/"):
        assert part in str(caught.value)


def test_the_users_own_files_come_first_and_are_checked(monkeypatch, tmp_path):
    folder = write_files(tmp_path / "openflights")
    monkeypatch.setenv("SLEPWIDGET_DATA", str(tmp_path))
    assert len(openflights.airports()) == 2
    (folder / "routes.dat").write_bytes(FILES["routes.dat"][:16])
    with pytest.raises(DataUnavailableError, match="is not the version"):
        openflights.airports()
