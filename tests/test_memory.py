"""The limits that a host puts on a process, which are far below its machine's memory."""

import os
import subprocess
import sys

import networkx as nx
import psutil
import pytest

import slepwidget as sw
from slepwidget import memory
from slepwidget.eigensolver import workers
from slepwidget.errors import TooLargeError

UNDER_ULIMIT = """
import resource, networkx, psutil, slepwidget as sw
from slepwidget.errors import TooLargeError
graph = sw.Graph(networkx.cycle_graph(12_000))
sw.eigenbasis(networkx.path_graph(9))
limit = psutil.Process().memory_info().vms + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
try:
    sw.eigenbasis(graph, size=12_000)
except TooLargeError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("own", "file", "unlimited"),
    [
        ("0::/", "memory.max", "max"),
        ("0::/hub/ann", "hub/ann/memory.max", "max"),
        ("0::/hub/ann/kernel", "hub/memory.max", "max"),
        ("5:cpu:/x\n4:memory:/docker/1f", "memory/memory.limit_in_bytes", "9223372036854771712"),
    ],
)
def test_a_container_has_less_memory_than_its_machine(monkeypatch, tmp_path, own, file, unlimited):
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    (tmp_path / "own").write_text(f"{own}\n", encoding="utf-8")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("1000000\n", encoding="utf-8")
    assert memory.available_memory() == 0
    (tmp_path / file).write_text(f"{unlimited}\n", encoding="utf-8")
    assert memory.available_memory() > 100e6


def test_jupyterhubs_limit_is_kept(monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", str(psutil.Process().memory_info().rss + 100_000_000))
    with pytest.raises(TooLargeError, match=r"0\.1 GB is free"):
        sw.eigenbasis(nx.cycle_graph(6000), size=6000)
    for no_limit in ("0", ""):
        monkeypatch.setenv("MEM_LIMIT", no_limit)
        assert memory.available_memory() > 200e6


def test_ulimit_is_kept():
    if not psutil.LINUX:
        pytest.skip("Only Linux enforces ulimit -v")
    said = subprocess.check_output([sys.executable, "-c", UNDER_ULIMIT], encoding="utf-8")
    assert "0.4 GB is free" in said


@pytest.mark.parametrize(("limit", "threads"), [("", 8), ("3", 3)])
def test_a_blas_that_cannot_be_seen_leaves_every_core_to_the_solver(monkeypatch, limit, threads):
    unseen = workers.thread_pools().select(user_api="none")
    monkeypatch.setattr(workers, "thread_pools", lambda: unseen)
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", limit)
    with workers.worker_pool(10**6) as pool:
        assert pool._pool._max_workers == threads
