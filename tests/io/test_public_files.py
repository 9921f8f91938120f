"""Public data sets, as their authors saved them."""

import numpy as np
import pytest

import slepwidget as sw
from slepwidget.errors import ReadError

FIGURES = [
    ("football.gml", None, 115, 613, 616, 1),
    ("polbooks.gml", None, 105, 441, 441, 1),
    ("netscience.gml", None, 1589, 2742, 1189.9997, 396),
    ("jazz.net", None, 198, 2742, 5484, 1),
    ("c.elegans.herm_pharynx_1.graphml", None, 279, 2287, 6817, 1),
    ("diseasome.gexf", None, 1419, 2738, 3926, 1),
    ("soc-dolphins.mtx", None, 62, 159, 159, 1),
    ("email-Eu-core.txt", None, 1005, 16064, 24929, 20),
    ("herm_full_edgelist.csv", None, 448, 4741, 39553, 1),
    ("NeuronConnectFormatted.xlsx", None, 281, 2402, 15972, 1),
    ("schaefer_100_mean_connectivity_matrix.csv", "drop", 100, 4930, 1604.7475, 1),
    ("schaefer_100_mean_connectivity_matrix.csv", "absolute", 100, 4950, 1605.3152, 1),
    ("Coactivation_matrix.mat", None, 638, 18625, 1048.8444, 1),
    ("bfi_qgraph.csv", "absolute", 25, 155, 11.9843, 1),
    ("aucs.mpx", None, 61, 353, 620, 1),
    ("tribes.csv", "repel", 16, 58, 58, 1),
]


@pytest.fixture
def networks(data_dir):
    return data_dir / "networks"


@pytest.mark.parametrize(("name", "negative", "nodes", "edges", "weight", "components"), FIGURES)
def test_figures(networks, name, negative, nodes, edges, weight, components):
    graph = sw.read(networks / name, negative=negative)
    assert (len(graph), graph.n_edges, graph.n_components) == (nodes, edges, components)
    assert graph.adjacency.sum() / 2 == pytest.approx(weight, abs=1e-4)
    assert graph.origin.name == name


@pytest.mark.parametrize("name", ["schaefer_100_mean_connectivity_matrix.csv", "bfi_qgraph.csv"])
def test_negative_weights_need_a_choice(networks, name):
    with pytest.raises(ReadError, match=f'{name}.*negative="absolute".*negative="drop"'):
        sw.read(networks / name)


def test_each_layer_of_a_multiplex_network(networks):
    sizes = {"coauthor": 21, "facebook": 124, "leisure": 88, "lunch": 193, "work": 194}
    assert {name: sw.read(networks / "aucs.mpx", weight=name).n_edges for name in sizes} == sizes


def test_contacts_after_their_times(networks):
    graph = sw.read(networks / "workplace_InVS15_tij.dat.gz", source=1, target=2)
    assert (len(graph), graph.n_edges, graph.adjacency.sum() / 2) == (217, 4274, 78249)


def test_node_table_without_a_header(networks):
    graph = sw.read(
        networks / "email-Eu-core.txt", networks / "email-Eu-core-department-labels.txt"
    )
    departments = graph.nodes["column 2"]
    assert departments[[0, 2, 1004]].tolist() == [1, 21, 22]
    assert departments.nunique() == 42


def test_names_attributes_and_positions_are_kept(networks):
    assert sw.read(networks / "football.gml").nodes.loc["BrighamYoung", "value"] == 7
    disease = sw.read(networks / "diseasome.gexf").nodes.loc[30]
    assert disease[["label", "disclass"]].tolist() == ["Alzheimer disease", "Neurological"]
    assert "parent" not in disease
    assert disease[["x", "y"]].tolist() == [-116.486664, -126.38917]
    assert sw.read(networks / "c.elegans.herm_pharynx_1.graphml").nodes.loc[2, "label"] == "ADAR"
    assert list(sw.read(networks / "Coactivation_matrix.mat").nodes) == ["x", "y", "z"]
    items = sw.read(networks / "bfi_qgraph.csv", networks / "bfi.dictionary.csv", negative="drop")
    assert items.nodes.loc["A4", "Item"] == "Love children."


def test_questionnaire_answers_are_no_network(networks):
    with pytest.raises(ReadError, match="2,800 rows and 28 columns"):
        sw.read(networks / "bfi.csv")


def test_the_mesh_gives_the_published_concentrations(data_dir):
    graph = sw.read(data_dir / "mesh" / "oncapintada.stl")
    head = graph.nodes["y"] < -0.4
    assert (len(graph), graph.n_edges, head.sum()) == (4567, 13650, 1715)
    slepians = sw.eigenbasis(graph, "normalized", size=9).slepians(head, bandwidth=9)
    published = [0.9950, 0.9832, 0.9443, 0.0788, 0.0006]
    np.testing.assert_allclose(slepians.concentrations[:5], published, atol=5e-5)
