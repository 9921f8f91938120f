"""The browser finds the branches that Python finds, at the same places and with the same names."""

import json

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from slepwidget.community.branches import find_branches, follow_branches
from slepwidget.scene.columns import read_column
from slepwidget.scene.parts import edges_part
from slepwidget.spectral import OPERATORS
from slepwidget.spectral.repeat import in_layer
from tests.parity.conftest import encode
from tests.planted import camps, nested_groups


def basis_record(basis, dtype):
    return {
        "operator": basis.operator,
        "nodes": len(basis.graph),
        "values": basis.values,
        "vectors": basis.row_vectors.astype(dtype),
        "focus": None if basis.exact else {"rows": basis.rows.astype(np.int32)},
        "degrees": basis.graph.degrees,
        "components": basis.graph.components.astype(np.int32),
    }


@pytest.fixture(scope="module")
def run(node_program):
    return node_program("branches")


@pytest.fixture(scope="module")
def check(run):
    """A function that compares the two languages on some Slepians of one basis."""

    def compare(lenses, dtype):
        basis = lenses[0].basis
        graph = basis.graph
        job = {
            "basis": basis_record(basis, dtype),
            "edges": edges_part(graph)["body"],
            "columns": [
                {"name": name, **vars(read_column(graph.nodes[name]))} for name in graph.nodes
            ],
            "names": [str(name) for name in graph.nodes.get("label", graph.labels)],
            "lenses": [
                {"weights": one.weights, "size": one.size, "mu": one.concentrations}
                for one in lenses
            ],
        }
        for lens, answer in zip(lenses, run(json.dumps(job, default=encode)), strict=True):
            assert_same(lens, answer)

    return compare


def assert_same_places(found, answer):
    assert (answer["count"], answer["fitsPlane"]) == (found.count, found.fits_plane)
    assert_array_equal(answer["branch"], found.branch)
    assert_array_equal(answer["second"], found.second)
    for name in ("lean", "reach", "x", "y"):
        assert_allclose(answer[name], getattr(found, name), rtol=1e-5, atol=1e-3, err_msg=name)


def assert_same(lens, answer):
    assert_same_places(find_branches(lens), answer)
    labels = lens.basis.graph.labels
    table = sw.community.within(lens).describe()
    assert table.to_dict("records") == [
        {
            "name": row["name"],
            "size": row["size"],
            "tips": labels[row["tips"]].tolist(),
            "marks": "; ".join(row["marks"]),
            "between": labels[row["between"]].tolist(),
            "reaching_in": labels[row["reachingIn"]].tolist(),
        }
        for row in answer["rows"]
    ]


def test_the_continents(check, airports):
    basis, continent = sw.eigenbasis(airports, size=80), airports.nodes["continent"]
    cases = [("Asia", 35), ("Africa", 20), ("Africa", 80), ("Europe", 80), ("Oceania", 3)]
    check([basis.slepians(continent == name, width) for name, width in cases], np.float32)


def test_a_graph_in_many_pieces(check, data_dir):
    basis = sw.eigenbasis(sw.read(data_dir / "networks" / "netscience.gml"))
    check([basis.slepians(np.arange(1589) < 1200, width) for width in (6, 30)], np.float32)


def test_a_sparse_graph(check, data_dir):
    grid = sw.read(data_dir / "networks" / "power.gml.zip")
    graph = grid.subgraph(np.arange(len(grid)) < 1200).largest_component()
    check([sw.eigenbasis(graph).slepians(graph.labels[20:], 20)], np.float32)


GRAPHS = {
    "cliques": lambda: nx.ring_of_cliques(6, 5),
    "grid": lambda: nx.grid_2d_graph(8, 8),
    "karate": nx.karate_club_graph,
    "complete": lambda: nx.complete_graph(9),
    "pieces": lambda: nx.disjoint_union_all(
        [nx.empty_graph(2), nx.barbell_graph(5, 2), nx.cycle_graph(4), nx.star_graph(5)]
    ),
}


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", GRAPHS)
def test_ties_weights_and_isolated_nodes(check, name, operator):
    graph = sw.Graph(GRAPHS[name]())
    basis, nodes = sw.eigenbasis(graph, operator, len(graph)), np.arange(len(graph))
    weighted = np.random.default_rng(0).random(len(graph)) * (nodes > 2)
    selections = [nodes == 0, nodes < len(graph) * 2 // 3, nodes >= 0, weighted]
    lenses = [basis.slepians(one, width) for one in selections for width in (1, 6, len(graph))]
    check(lenses, np.float32)


@pytest.mark.parametrize("negative", ["repel", "absolute"])
@pytest.mark.parametrize("operator", OPERATORS)
def test_negative_edges(check, operator, negative):
    basis = sw.eigenbasis(sw.Graph(camps(160, 4, 30)[0], negative=negative), operator)
    selections = [range(120), range(30, 60), np.random.default_rng(0).random(160)]
    check([basis.slepians(one, width) for one in selections for width in (4, 20)], np.float32)


def test_a_focused_basis(check):
    graph = nested_groups(8000)
    lens = sw.slepians(graph, graph.nodes["group"] == "group 0.")
    assert not lens.exact
    check([lens], np.float64)


@pytest.mark.parametrize("operator", OPERATORS)
def test_branches_followed_into_layers(run, data_dir, operator):
    graph = sw.read(data_dir / "networks" / "aucs.mpx")
    whole = sw.slepians(graph, np.arange(len(graph)) % 5 > 0, 8, operator)
    layers = [in_layer(whole, layer) for layer in graph.layers.values()]
    lens = {"weights": whole.weights, "size": whole.size, "mu": whole.concentrations}
    others = [
        {
            "basis": basis_record(layer.basis, np.float32),
            "edges": edges_part(layer.basis.graph)["body"],
            "size": layer.size,
        }
        for layer in layers
    ]
    job = {
        "basis": basis_record(whole.basis, np.float32),
        "edges": edges_part(graph)["body"],
        "lenses": [lens | {"layer": other} for other in others],
    }
    branches = find_branches(whole)
    assert branches.count > 2
    for layer, answer in zip(layers, run(json.dumps(job, default=encode)), strict=True):
        assert_same_places(follow_branches(branches, layer), answer)
