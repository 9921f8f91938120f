import networkx as nx
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.render.label_placement import place_labels
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.scene import open_scene
from slepwidget.scene.opaque_codes import are_opaque_codes

CODES = ["AAACATACAACCAC-1", "ENSG00000141510", 783214123, "3f2b8c1e-9a4d-4e7b-b1c2-5d6e7f8a9b0c"]
NAMES = ["LHR", "7Networks_LH_Vis_1", "TP53", "CATTACH", "sub-01", 2024, (3, 4), 0.3333333, "東京"]


@pytest.mark.parametrize("label", CODES + NAMES)
def test_codes_are_told_from_names(label):
    assert are_opaque_codes(pd.Index([label], tupleize_cols=False)) == (label in CODES)


def test_a_figure_draws_them_only_if_asked():
    graph = sw.Graph(nx.path_graph(["AAACATACAACCAC-1", "AAACATTGAGCTAC-1", "TTTGCATGCCTCAC-1"]))

    def drawn(named=True, **settings):
        picture = Picture.of_network(NodeStyle(open_scene(graph, settings)))
        return len(place_labels(picture, picture.camera(600, 600), len, named))

    assert (drawn(), drawn(label="index"), drawn(graph.degrees > 1)) == (0, 3, 1)
