import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import slepwidget as sw
from slepwidget import community
from slepwidget.errors import InputError
from slepwidget.plot import dendrogram, matrix, memberships, scree


@pytest.fixture
def ax():
    figure = Figure(layout="constrained")
    yield figure.subplots()
    figure.draw_without_rendering()


def names(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_the_matrix_is_sorted_by_group_and_shaded_by_weight(ax):
    network = nx.Graph()
    network.add_nodes_from(["a", "$\\b$", "c", "d"])
    network.add_weighted_edges_from([("a", "c", 3), ("$\\b$", "d", 3), ("a", "d", 1)])
    assert matrix(community.from_labels(sw.Graph(network), [7, 2, 7, 2]), ax=ax) is ax
    assert names(ax.xaxis) == names(ax.yaxis) == ["a", "c", "$\\b$", "d"]
    cells = np.asarray(ax.images[0].get_array())
    assert cells[0, 1].tolist() == [0x00, 0x72, 0xB2, 255]
    assert cells[2, 3].tolist() == [0xE6, 0x9F, 0x00, 255]
    assert cells[0, 2, 3] == 0 < cells[0, 3, 3] < 255


def test_a_large_matrix_is_binned(ax):
    matrix(sw.Graph(nx.path_graph(5000)), ax=ax)
    assert ax.images[0].get_array().shape == (500, 500, 4)
    assert ax.get_xlabel() == "5,000 nodes"


def test_the_scree_marks_its_elbow(ax):
    curve = community.scree(sw.datasets.depression(), 7, starts=5)
    scree(curve, ax=ax)
    assert ax.lines[0].get_ydata().tolist() == curve.wss.tolist()
    assert (ax.texts[0].get_text(), ax.texts[0].xy) == ("elbow: k = 4", (4, 364.75))


def test_the_bars_are_the_memberships(ax):
    found = community.fuzzy_cmeans([0, 9, 1, 8], 2)
    memberships(found, ax=ax)
    assert names(ax.xaxis) == ["0", "2", "1", "3"]
    heights = [bars.get_data().values - bars.get_data().baseline for bars in ax.patches]
    assert np.allclose(np.transpose(heights), found.memberships.loc[[0, 2, 1, 3]])


def test_the_dendrogram_of_a_graph_in_pieces(ax):
    found = community.walktrap(sw.Graph(nx.disjoint_union(nx.cycle_graph(4), nx.cycle_graph(3))))
    dendrogram(found, ax=ax)
    assert len(ax.collections[0].get_segments()) == 7 + 5
    (curve,) = ax.child_axes
    assert curve.lines[0].get_ydata().tolist() == found.tree.modularity.tolist()
    assert curve.texts[0].get_text() == "k = 2, Q = 0.490"


@pytest.mark.parametrize("draw", [matrix, scree, memberships, dendrogram])
def test_the_wrong_result_is_refused(draw, ax):
    with pytest.raises(InputError, match=f"{draw.__name__} draws"):
        draw(community.kmeans([0, 1, 5], 2), ax=ax)
