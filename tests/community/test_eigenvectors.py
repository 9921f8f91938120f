import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import slepwidget as sw
from slepwidget.community import adjusted_rand_index, bisect, spectral, within
from slepwidget.errors import InputError
from slepwidget.spectral import OPERATORS
from tests.community.graphs import FOUR_EIGHTS, cycle_and_triangle, two_triangles


@pytest.mark.parametrize("operator", OPERATORS)
def test_each_operator_finds_the_groups_and_the_bridge(operator, depression):
    assert spectral(depression, 4, operator).labels.tolist() == FOUR_EIGHTS
    assert spectral(depression, 1, operator).k == 1
    halves = bisect(two_triangles(), operator)
    assert (halves.members(1), halves.cut_size) == (["a", "b", "c"], 1)


def test_the_fiedler_split_agrees_with_networkx():
    network = nx.karate_club_graph()
    expected = nx.spectral_bisection(network, method="tracemin_lu", seed=0)
    assert set(bisect(sw.Graph(network)).members(1)) in expected


def test_splits_that_need_a_word():
    apart = bisect(cycle_and_triangle())
    assert (apart.sizes.tolist(), apart.cut_size) == ([4, 3], 0)
    assert "2 components" in apart.notes[0]
    assert bisect(sw.Graph(nx.complete_graph(5)), "modularity").k == 1
    assert "repeated" in bisect(sw.Graph(nx.cycle_graph(8))).notes[0]


def test_stray_nodes_do_not_use_up_the_eigenvectors():
    network = nx.barbell_graph(60, 0)
    network.add_edges_from(["ab", "cd"])
    found = spectral(sw.Graph(network), 2)
    assert found.labels.tolist()[:120] == [1] * 60 + [2] * 60
    assert found.notes[0].startswith("4 of the nodes")


def test_more_components_than_groups_is_noted():
    found = spectral(sw.Graph(nx.caveman_graph(3, 4)), 2)
    assert (found.k, found.cut_size) == (2, 0)
    assert "more components" in found.notes[0]


def test_the_regions_of_africa(airports):
    africa = airports.nodes["continent"] == "Africa"
    found = within(sw.eigenbasis(airports, size=80).slepians(africa, 80), 5)
    assert found.labels.index.equals(africa.index[africa])
    regions = ["CAI ALG TUN", "DKR ACC ABJ", "NBO KGL EBB", "JNB CPT"]
    groups = [set(found.labels[region.split()]) for region in regions]
    assert [len(group) for group in groups] == [1, 1, 1, 1]
    assert (len(set.union(*groups)), found.k) == (4, 5)


def test_a_weighted_selection_covers_its_support(depression):
    weights = dict.fromkeys(range(9, 17), 1.0) | dict.fromkeys(range(25, 33), 0.8)
    found = within(sw.eigenbasis(depression).slepians(weights, 4), 2)
    assert (found.members(1), found.members(2)) == (list(range(9, 17)), list(range(25, 33)))
    assert found.modularity == sw.community.modularity(depression.subgraph(list(weights)), "group")


def test_a_lens_with_nothing_to_cluster_says_what_to_do(depression):
    basis = sw.eigenbasis(depression)
    with pytest.raises(InputError, match="Nothing is selected"):
        within(basis.slepians([], 4), 2)
    with pytest.raises(InputError, match="at most 2 for 2 selected nodes"):
        within(basis.slepians([1, 32], 4), 3)
    assert within(basis.slepians([1, 32], 4)).k == 1


@pytest.mark.parametrize("groups", [1, 2, 3, 4])
def test_within_picks_k(depression, groups):
    found = within(sw.eigenbasis(depression).slepians(range(1, 8 * groups + 1), 4))
    assert found.sizes.tolist() == [8] * groups


def test_a_wider_band_does_not_blur_the_groups(data_dir):
    cells = pd.read_csv(data_dir / "cells" / "pbmc-cells.csv")
    basis = sw.eigenbasis(sparse.load_npz(data_dir / "cells" / "pbmc-connectivities.npz"), size=100)
    for bandwidth in (10, 50, 100):
        found = within(basis.slepians(cells["louvain"].isin([1, 2, 5, 6, 7]), bandwidth), 2)
        # Scanpy's clusters 1 and 5 hold the monocytes.
        assert adjusted_rand_index(found, cells["louvain"][found.labels.index].isin([1, 5])) > 0.95


def test_a_scattered_selection_with_no_concentrated_vector(data_dir):
    email = sw.read(data_dir / "networks" / "email-Eu-core.txt")
    departments = dict(
        np.loadtxt(data_dir / "networks" / "email-Eu-core-department-labels.txt", int)
    )
    departments = pd.Series(departments)
    chosen = departments[departments.isin(departments.value_counts().index[:4])]
    basis, scores = sw.eigenbasis(email, size=20), []
    for seed in range(5):
        slepians = basis.slepians(list(chosen.sample(frac=0.3, random_state=seed).index), 20)
        scores.append(adjusted_rand_index(within(slepians, 4), departments))
    assert np.mean(scores) > 0.6
