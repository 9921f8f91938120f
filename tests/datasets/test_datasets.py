import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import slepwidget as sw
from slepwidget.errors import InputError


def test_airports(airports):
    assert (len(airports), airports.n_edges, airports.n_components) == (3281, 19_023, 8)
    assert airports.degrees.sum() / 2 == 67_201
    assert "Dropped 1 self-loop." in airports.notes
    nodes = airports.nodes
    assert list(nodes) == ["name", "city", "country", "continent", "latitude", "longitude"]
    assert nodes.notna().all(axis=None)
    assert nodes.index.str.fullmatch("[A-Z0-9]{3}").all()
    assert nodes["continent"].value_counts()[["Africa", "Europe"]].tolist() == [288, 663]
    assert nodes.loc["NAN", ["country", "continent"]].tolist() == ["Fiji", "Oceania"]
    assert nodes.loc["CPT", ["latitude", "longitude"]].tolist() == pytest.approx(
        [-34, 18.6], abs=0.1
    )


def test_depression():
    graph = sw.datasets.depression()
    assert graph.nodes.index.tolist() == list(range(1, 33))
    assert (graph.n_edges, graph.degrees.sum() / 2) == (160, 308)
    assert graph.nodes["group"].tolist() == [1] * 8 + [2] * 8 + [3] * 8 + [4] * 8
    assert graph.nodes["group"].dtype == "category"


def test_only_a_data_sets_own_table_is_public():
    graph = sw.datasets.depression()
    assert graph.origin.public
    assert graph.subgraph(range(1, 9)).origin.public
    assert not graph.with_nodes({"score": range(32)}).origin.public
    assert not sw.Graph(graph, nodes=graph.nodes).origin.public


def test_the_swiss_roll_has_the_papers_patch():
    graph = sw.datasets.swiss_roll()
    assert (len(graph), graph.n_components) == (4400, 1)
    assert 748 <= graph.nodes["patch"].sum() <= 799
    assert graph.nodes[["x", "y", "z"]].abs().max(axis=None) == 1


def test_the_swiss_rolls_kernel_scales_with_its_size():
    graph = sw.datasets.swiss_roll(440, seed=1)
    kernel = squareform(np.exp(-pdist(graph.nodes[["x", "y", "z"]], "sqeuclidean") / 0.05))
    assert np.allclose(graph.adjacency.toarray(), kernel * (kernel >= 0.01), atol=1e-12)
    assert graph.fingerprint == sw.datasets.swiss_roll(440, seed=1).fingerprint
    assert graph.fingerprint != sw.datasets.swiss_roll(440, seed=2).fingerprint


def test_the_smallest_swiss_roll():
    assert sw.datasets.swiss_roll(10).nodes["patch"].any()
    with pytest.raises(InputError, match="at least 10"):
        sw.datasets.swiss_roll(9)
