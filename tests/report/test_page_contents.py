"""What a page holds and says, read from its text. tests/browser/test_page.py opens it."""

import base64
import html
import json
import re
import zlib

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.report import page_data
from slepwidget.report.page import page_html


def carried(page):
    return [json.loads(text) for text in re.findall(r'part="\w+">(.*?)</script>', page)]


def columns_in(page):
    return [part["body"]["name"] for part in carried(page) if part["kind"] == "column"]


def facts(page):
    return {
        name: html.unescape(text) for name, text in re.findall("<dt>(.*)</dt><dd>(.*)</dd>", page)
    }


@pytest.fixture
def clinic(tmp_path):
    """All that must stay behind is called SECRET, or is the number 987654."""
    edges = tmp_path / "SECRET-file.csv"
    rows = "".join(f"p{k},p{(k + 1) % 12},{k + 1}\n" for k in range(12))
    edges.write_text(f"source,target,SECRET_visits\n{rows}p0,p0,1\n", encoding="utf-8")
    table = {
        "SECRET_name": [f"SECRET {k}" for k in range(13)],
        "SECRET_income": np.full(13, 987654.0),
        "ward": pd.Categorical(["A", "B"] * 6 + ["SECRET ward"], ["A", "B", "SECRET ward"]),
        "age": np.arange(13) + 30.5,
        "longitude": np.arange(13.0),
        "latitude": np.arange(13.0),
    }
    labels = [*(f"p{k}" for k in range(12)), "SECRET stranger"]
    return sw.read(edges, nodes=pd.DataFrame(table, labels), weight="SECRET_visits")


def test_only_what_is_shown_travels(clinic):
    assert "SECRET" in clinic.summary()
    explorer = sw.explore(clinic, clinic.nodes["SECRET_name"] < "SECRET 3", color="SECRET_name")
    explorer.keep("First")
    explorer.add_column("SECRET_added", ["SECRET"] * 12)
    explorer.update(color="ward", position="layout")
    assert '"color":"SECRET_name"' in page_html(explorer.scene, columns="SECRET_name")
    with pytest.warns(UserWarning, match="'First' is coloured by 'SECRET_name'.*columns="):
        page = page_html(explorer.scene)
    assert "SECRET" not in page
    assert "longitude" not in json.dumps(carried(page))
    arrays = []
    for dtype, text in re.findall(r'"dtype":"(\w+)","bytes":"([^"]*)"', page):
        by_significance = np.frombuffer(zlib.decompress(base64.b64decode(text), -15), np.uint8)
        arrays.append(by_significance.reshape(np.dtype(dtype).itemsize, -1).T.tobytes())
    assert len(arrays) > 8
    assert clinic.degrees.tobytes() in arrays
    for secret in (np.float64(987654).tobytes(), np.float32(987654).tobytes(), b"SECRET"):
        assert not any(secret in array for array in arrays)
    assert columns_in(page) == ["ward"]
    assert facts(page)["Node columns"] == "ward"


def test_a_page_lists_the_columns_in_use_and_those_asked_for(clinic):
    page = page_html(sw.explore(clinic, size="age").scene, columns=["ward"])
    assert columns_in(page) == ["ward", "age", "longitude", "latitude"]
    assert facts(page)["Node columns"] == "ward, age, longitude, latitude"


def test_a_built_in_data_set_brings_its_own_columns_and_no_others():
    graph = sw.datasets.depression()
    explorer = sw.explore(graph)
    explorer.add_column("mine", ["SECRET"] * 32)
    assert columns_in(page_html(explorer.scene)) == ["group"]
    explorer.add_column("group", ["SECRET"] * 32)
    assert "SECRET" not in page_html(explorer.scene)
    joined = sw.explore(graph.with_nodes({"mine": ["SECRET"] * 32}).largest_component())
    assert "SECRET" not in page_html(joined.scene)


def test_saving_and_loading_keeps_a_private_table_private(clinic, tmp_path):
    sw.explore(clinic).save(tmp_path / "work.slep")
    assert "SECRET" not in page_html(sw.load(tmp_path / "work.slep").scene)


def test_nothing_of_an_earlier_graph_is_in_a_page():
    def karate():
        return page_html(sw.explore(nx.karate_club_graph(), [0, 1]).scene)

    alone = karate()
    first = sw.explore(nx.path_graph([f"FIRST{k}" for k in range(34)]), ["FIRST0"])
    first.keep("FIRST stop")
    assert "FIRST33" in page_html(first.scene)
    assert karate() == alone
    assert "FIRST" not in alone


def test_the_airports_page_states_its_method(airports, tmp_path):
    explorer = sw.explore(airports, airports.nodes["continent"] == "Africa", 80)
    explorer.to_html(path := tmp_path / "airports.html")
    stated = facts(path.read_text(encoding="utf-8"))
    assert stated["Operator"].startswith("The modularity")
    assert stated["Bandwidth"] == "W = 80"
    assert stated["Graph"] == "3,281 nodes, 19,023 edges, 8 components"
    assert stated["Graph SHA-256"] == airports.fingerprint
    assert stated["Software"] == f"slepwidget {sw.__version__}"
    assert "OpenFlights" in stated["Credit"]
    assert stated["Node columns"] == ", ".join(airports.nodes.columns)


def test_an_unknown_column_is_an_error_and_writes_nothing(clinic, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'ward'"):
        sw.explore(clinic).to_html(tmp_path / "page.html", columns="wart")
    assert not (tmp_path / "page.html").exists()


def test_a_page_says_that_it_carries_the_weights_even_without_edges(clinic):
    said = facts(page_html(sw.explore(clinic, edges=False).scene))["Also carried"]
    assert "whole network with its weights, even where no edges are drawn" in said


@pytest.mark.parametrize("setting", [{"color": "s9"}, {"axes": ("s1", "s9")}])
def test_a_vector_past_the_bandwidth_is_an_error(clinic, tmp_path, setting):
    explorer = sw.explore(clinic, ["p0"], 4, **setting)
    for show in (lambda: explorer.to_html(tmp_path / "page.html"), explorer.embed):
        with pytest.raises(InputError, match="no vector s9 at W = 4"):
            show()


@pytest.mark.parametrize(
    ("method", "name"),
    [
        *(("save", name) for name in ("e.csv", "e.XLSX", "e.graphml", "e.html", "e.ipynb")),
        *(("to_html", name) for name in ("r.pdf", "r.png", "r.slep", "e.txt")),
    ],
)
def test_another_formats_ending_is_refused(clinic, tmp_path, method, name):
    with pytest.raises(InputError, match=r"another format's ending.*End the name in \.(slep|html)"):
        getattr(sw.explore(clinic), method)(tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("method", ["save", "to_html"])
@pytest.mark.parametrize("name", ["edges", "edges.v2"])
def test_an_unknown_ending_replaces_only_a_file_of_the_same_kind(clinic, tmp_path, method, name):
    write, path = getattr(sw.explore(clinic), method), tmp_path / name
    write(path)
    write(path)
    path.write_bytes(b"a,b\n")
    with pytest.raises(InputError, match="would be lost"):
        write(path)
    assert path.read_bytes() == b"a,b\n"


def test_a_page_holds_the_vectors_that_it_shows_and_spare_ones_that_fit(monkeypatch):
    monkeypatch.setattr(page_data, "_ENTRIES", 150 * 40)
    explorer = sw.explore(sw.Graph(nx.barabasi_albert_graph(150, 3, seed=0)), range(30), 5)
    assert facts(page_html(explorer.scene))["Eigenvectors"].startswith("40 (")
    explorer.bandwidth = 70
    explorer.keep("Wide")
    explorer.bandwidth = 5
    assert facts(page_html(explorer.scene))["Eigenvectors"].startswith("90 (")


@pytest.mark.parametrize("operator", ["modularity", "laplacian", "normalized"])
def test_the_airports_page_can_be_mailed(airports, operator):
    africa = airports.nodes["continent"] == "Africa"
    explorer = sw.explore(airports, africa, 80, operator=operator, color="continent")
    assert len(page_html(explorer.scene).encode()) < 2e6
