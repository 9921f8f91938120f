import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings
from scipy import sparse

import slepwidget as sw
from slepwidget.spectral import disk_cache

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def public_data():
    folder = os.environ.get("SLEPWIDGET_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SLEPWIDGET_DATA does not name the folder of public data")
    return Path(folder)


@pytest.fixture(scope="session")
def data_dir():
    return public_data()


@pytest.fixture(scope="session")
def airports(data_dir):
    return sw.datasets.airports()


@pytest.fixture(scope="session")
def bfi_answers(data_dir):
    return pd.read_csv(data_dir / "networks" / "bfi.csv", index_col=0).iloc[:, :25]


@pytest.fixture
def focusing(monkeypatch):
    """Graphs of over 1,000 nodes count as large, so that a focused lens is quick to test."""
    monkeypatch.setattr("slepwidget.spectral.sizes.SMALL_GRAPH", 1000)


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, and return the path."""

    def write(content, name="network.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return path

    return write


@pytest.fixture
def read(save):
    return lambda content, name="network.csv", **options: sw.read(save(content, name), **options)


@pytest.fixture(scope="session")
def ties():
    """A graph's edges as {"a-b": weight}, with the two ends in alphabetical order."""

    def listed(graph):
        labels = [str(label) for label in graph.nodes.index]
        cells = sparse.triu(graph.adjacency).tocoo()
        return {
            "-".join(sorted([labels[row], labels[column]])): weight
            for row, column, weight in zip(cells.row, cells.col, cells.data.tolist(), strict=True)
        }

    return listed


def pytest_configure(config):
    cache = TemporaryDirectory(prefix="slepwidget-cache-", ignore_cleanup_errors=True)
    config.add_cleanup(cache.cleanup)
    os.environ["SLEPWIDGET_CACHE"] = cache.name
    # Whether a test finds another's basis on disk must not depend on the machine's speed.
    disk_cache.SLOW_SECONDS = float("inf")
    if os.environ.get("SLEPWIDGET_DATA"):
        # Many tests change folder, where a relative path would lead nowhere.
        os.environ["SLEPWIDGET_DATA"] = str(Path(os.environ["SLEPWIDGET_DATA"]).resolve())
    # As plugins these reach the package's doctests too, which lie outside this folder.
    config.pluginmanager.register(Examples())
    if os.environ.get("CI") == "true":
        config.pluginmanager.register(SkipsFail())


class Examples:
    @pytest.fixture
    def sandbox(self, tmp_path, monkeypatch):
        """An empty working folder, and figures that open no window."""
        import matplotlib

        matplotlib.use("Agg")
        monkeypatch.chdir(tmp_path)
        yield tmp_path
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    @pytest.fixture(autouse=True)
    def _prepare_doctest(self, request):
        if isinstance(request.node, pytest.DoctestItem):
            if any("airports(" in example.source for example in request.node.dtest.examples):
                public_data()
            request.getfixturevalue("sandbox")


class SkipsFail:
    """CI has the browser and the data, so a skip there is a test that was lost."""

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self):
        return self._strict((yield))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self):
        return self._strict((yield))

    @staticmethod
    def _strict(report):
        if report.skipped and not hasattr(report, "wasxfail"):
            report.outcome = "failed"
            report.longrepr = f"Nothing may be skipped under CI=true. {report.longrepr[2]}"
        return report
