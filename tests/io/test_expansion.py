"""A small file that expands to a great deal is refused at once, by `read` and by `load`."""

import io
import json
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import slepwidget as sw
from slepwidget.errors import TooLargeError
from slepwidget.io import expansion
from slepwidget.report import archive

# After the imports, the process may take 300 MB more, and 5 more seconds of CPU time.
CAPPED = """
import resource, sys, time, psutil
import slepwidget as sw
from slepwidget.errors import TooLargeError
sw.read, sw.load
room, seconds = psutil.Process().memory_info().vms + 300_000_000, int(time.process_time()) + 6
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
for path in sys.argv[1:]:
    try:
        (sw.load if path.endswith(".slep") else sw.read)(path)
    except TooLargeError as error:
        print(error)
"""


@pytest.fixture(scope="module")
def members(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "work.slep"
    sw.explore(sw.datasets.depression()).save(path)
    with zipfile.ZipFile(path) as saved:
        return {name: saved.read(name) for name in saved.namelist()}


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_refusals_under_a_cap_on_memory_and_time(tmp_path, members):
    header = io.BytesIO()
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(header, claim)
    long_json = b'{"version":2,"x":[' + b"[]," * 20_000_000 + b"0]}"
    (tmp_path / "e.csv.xz").write_bytes(lzma.compress(b"a,b\n" * 250_000) * 470)
    paths = [
        write_zip(tmp_path / "json.slep", members | {"slepwidget.json": long_json}),
        write_zip(tmp_path / "array.slep", members | {"arrays/0.npy": header.getvalue()}),
        tmp_path / "e.csv.xz",
    ]
    run = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    long, claimed, table = run.stdout.splitlines()
    assert "json.slep: it unpacks to 60 MB" in long
    assert "array.slep: it declares an array of 8,000.0 GB" in claimed
    assert "e.csv.xz: it unpacks to" in table


def test_an_array_counts_each_time_that_it_is_named(tmp_path, members, monkeypatch):
    monkeypatch.setattr(expansion, "ALLOWANCE", 1_000_000)
    record, zeros = json.loads(members["slepwidget.json"]), io.BytesIO()
    np.save(zeros, np.zeros(50_000))
    record["focused"] = [
        {"serves": "zeros.npy", "arrays": dict.fromkeys(map(str, range(20)), "zeros.npy")}
    ]
    changed = {"slepwidget.json": json.dumps(record), "zeros.npy": zeros.getvalue()}
    with pytest.raises(TooLargeError, match="unpacks to"):
        sw.load(write_zip(tmp_path / "work.slep", members | changed))


def test_whatever_is_saved_can_be_loaded(tmp_path, monkeypatch):
    for module in (expansion, archive):
        monkeypatch.setattr(module, "ALLOWANCE", 1_000_000)
    essays = [f"{'la' * 50_000}{i}" for i in range(32)]
    sw.explore(sw.datasets.depression().with_nodes({"essay": essays})).save(tmp_path / "w.slep")
    assert sw.load(tmp_path / "w.slep").graph.nodes["essay"].tolist() == essays
