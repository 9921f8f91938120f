"""Real networks at the default size, against dense solutions."""

import pytest

import slepwidget as sw
from slepwidget.spectral import OPERATORS
from tests.spectral.hard_graphs import assert_matches_dense, empty_caches  # noqa: F401

NETWORKS = [
    "football.gml",
    "polbooks.gml",
    "netscience.gml",
    "jazz.net",
    "c.elegans.herm_pharynx_1.graphml",
    "diseasome.gexf",
    "soc-dolphins.mtx",
    "email-Eu-core.txt",
    "herm_full_edgelist.csv",
    "NeuronConnectFormatted.xlsx",
    "schaefer_100_mean_connectivity_matrix.csv",
    "Coactivation_matrix.mat",
    "bfi_qgraph.csv",
]


@pytest.mark.parametrize("name", NETWORKS)
def test_each_operator_agrees_with_the_dense_solution(name, data_dir):
    graph = sw.read(data_dir / "networks" / name, negative="absolute")
    for operator in OPERATORS:
        assert_matches_dense(sw.eigenbasis(graph, operator), min(len(graph), 200))
