"""An explorer of some layers: its numbers, its pictures, and what a page or a file holds."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import orthogonal_procrustes

import slepwidget as sw
from slepwidget.cli import main
from slepwidget.errors import InputError
from slepwidget.raster.still_picture import still_png
from slepwidget.render.node_discs import node_discs
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.report.csv_export import write_table
from slepwidget.report.page_data import page_data
from slepwidget.report.page_layers import PageLayers
from slepwidget.widget.part_sender import PartSender
from tests.planted import weeks

SELECTION = range(60)


@pytest.fixture(scope="module")
def graph():
    return weeks()


def test_a_layer_is_solved_on_its_own_and_the_sum_keeps_its_part(graph):
    explorer, seen = sw.explore(graph, SELECTION), []
    before = explorer.bandwidth, explorer.scene.positions, explorer.branches.labels.tolist()
    colors = NodeStyle(explorer.scene).coloring.colors(np.arange(120))
    explorer.observe(lambda change: seen.append(change.new), "layers")
    explorer.layers = ["week 3", "week 1"]
    assert seen == [("week 1", "week 3")]

    adjacency = (graph.layers["week 1"].adjacency + graph.layers["week 3"].adjacency).toarray()
    degrees = adjacency.sum(axis=0)
    band = np.linalg.eigh(adjacency - np.outer(degrees, degrees) / degrees.sum())[1]
    rows = band[:60, -explorer.bandwidth :]
    assert_allclose(explorer.slepians.concentrations, np.linalg.eigvalsh(rows.T @ rows)[::-1])
    after = explorer.bandwidth, explorer.scene.positions, explorer.branches.labels.tolist()
    assert after == before
    assert_array_equal(NodeStyle(explorer.scene).coloring.colors(np.arange(120)), colors)


@pytest.mark.parametrize("operator", ["modularity", "laplacian"])
@pytest.mark.parametrize("axes", [None, ("s1", "s2")])
@pytest.mark.parametrize("layers", ["week 2", None])
def test_the_table_and_the_trails_are_those_of_movers(graph, operator, axes, layers):
    explorer = sw.explore(graph, SELECTION, 6, operator, layers=layers, against="week 4", axes=axes)
    after = layers or list(graph.layers)
    moves = sw.analysis.movers(graph, SELECTION, "week 4", after, bandwidth=6, operator=operator)
    table, expected = explorer.to_frame().loc[SELECTION], moves.to_frame().loc[SELECTION]
    assert table["branch"].equals(expected["after"]) and table["before"].equals(expected["before"])

    ax = sw.plot.slepian_view(explorer, edges=False)
    trails = [lines for lines in ax.collections if isinstance(lines, LineCollection)][-1]
    starts = np.array(trails.get_segments())[: len(moves.changed), 0]
    earlier = sw.explore(explorer, layers="week 4").to_frame()
    assert len(trails.get_segments()) == 3 * len(moves.changed) > 0
    assert_allclose(starts, earlier.loc[sorted(moves.changed), ["x", "y"]], atol=1e-6)


def test_the_plane_is_the_procrustes_fit_to_the_sum_s(graph):
    explorer = sw.explore(graph, SELECTION, 6, axes=("s1", "s2"))
    target = explorer.to_frame()[["x", "y"]].to_numpy()
    explorer.layers = "week 3"
    vectors = explorer.slepians.vectors[:, : explorer.slepians.n_concentrated]
    padded = np.pad(target, ((0, 0), (0, vectors.shape[1] - 2)))
    fitted = vectors @ orthogonal_procrustes(vectors, padded)[0][:, :2]
    assert_allclose(explorer.to_frame()[["x", "y"]], fitted, atol=1e-6)
    assert np.linalg.norm(fitted - target) < 0.7 * np.linalg.norm(vectors[:, :2] - target)


def test_the_global_view_of_a_layer_is_its_own_plane(graph):
    explorer = sw.explore(graph, layers="week 3")
    drawn, own = explorer.to_frame()[["x", "y"]].to_numpy(), explorer.basis.vectors[:, :2]
    assert_allclose(drawn @ drawn.T, own @ own.T, atol=1e-6)


def test_absent_nodes_are_empty_rings_with_no_branch(graph, tmp_path):
    explorer = sw.explore(graph, SELECTION, layers="week 2", against="week 1")
    picture = Picture.of_network(NodeStyle(explorer.scene))
    discs = node_discs(picture, picture.camera(400, 400))
    assert sorted(discs.nodes[(discs.colors == 1).all(axis=1)]) == [7, 8, 30, 100]
    write_table(explorer.scene, tmp_path / "table.csv")
    table = pd.read_csv(tmp_path / "table.csv", index_col="label").loc[SELECTION]
    assert table.index[table["branch"].isna()].tolist() == [7, 8, 30]
    assert table["before_name"].notna().all() and not table.loc[7, ["x", "y"]].any()


def test_a_layer_with_no_edges_is_drawn_and_has_no_vectors(graph, tmp_path):
    explorer = sw.explore(graph, SELECTION, layers="week 5", against="week 4")
    assert not explorer.to_frame()[["x", "y"]].to_numpy().any()
    explorer.savefig(tmp_path / "figure.svg")
    assert "week 5 against week 4: 0 edges" in (tmp_path / "figure.svg").read_text()
    assert still_png(explorer.scene).startswith(b"\x89PNG")
    with pytest.raises(InputError, match="no edges in 'week 5'"):
        _ = explorer.slepians
    explorer.against = None
    with pytest.raises(InputError, match="page would be empty"):
        explorer.to_html(tmp_path / "page.html")


def test_an_unknown_layer_is_refused_and_changes_nothing(graph):
    explorer = sw.explore(graph, SELECTION, layers="week 1")
    with pytest.raises(InputError, match="no layer 'week 9'"):
        explorer.update(layers="week 2", against="week 9")
    assert (explorer.layers, explorer.against) == (("week 1",), None)
    with pytest.raises(InputError, match="fitted to the sum"):
        sw.analysis.stability(explorer, [graph.layers["week 2"]] * 3)
    with pytest.raises(InputError, match="has no layers"):
        sw.explore(graph.layers["week 1"], layers="week 1")


def test_saved_work_and_its_tour_carry_the_layers(graph, tmp_path):
    explorer = sw.explore(graph, SELECTION, layers=["week 1", "week 2"], against="week 4")
    explorer.keep("early")
    table = explorer.to_frame()
    explorer.update(layers="week 3", against=None)
    explorer.save(tmp_path / "work.slep")
    loaded = sw.load(tmp_path / "work.slep")
    assert (loaded.layers, loaded.against) == (("week 3",), None)
    loaded.recall("early")
    pd.testing.assert_frame_equal(loaded.to_frame(), table)


def kinds_in(data):
    return [json.loads(text) for text in data.parts.values()]


@pytest.mark.parametrize("axes", [None, ("u1", "u2")])
def test_a_page_holds_nothing_of_another_layer_but_the_picture(axes):
    def scene_with(weight):
        """The layer "secret" differs from one call to the next in the weight of a single edge."""
        layers = {name: layer.adjacency.tolil() for name, layer in weeks().layers.items()}
        secret = layers["week 3"]
        secret[70, 110] = secret[110, 70] = weight
        graph = sw.build.layers({"a": layers["week 1"], "b": layers["week 2"], "secret": secret})
        position = np.random.default_rng(0).random((120, 2))
        view = {"layers": "a", "against": "b", "axes": axes, "position": position}
        return sw.explore(graph, SELECTION, 6, **view).scene

    scene = scene_with(1)
    one, other = page_data(scene), page_data(scene_with(1.001))
    assert "secret" not in repr(one) and one.contents["Layers"].startswith("Only a, b.")
    assert (one.contents, one.settings) == (other.contents, other.settings)
    differing = [json.loads(one.parts[key]) for key in one.parts.keys() - other.parts.keys()]
    assert {part["kind"] for part in differing} <= {"frame", "heldFrame"}
    layers = PageLayers.of([scene], None)
    (held,) = (p["body"] for p in layers.all_parts(lambda *_: 6) if p["kind"] == "heldFrame")
    for values in (held["frame"]["x"]["values"], layers.opening_frame().whole.y.values):
        steps = 128 * values / (np.abs(values).max() or 1)
        assert_allclose(steps, steps.round(), atol=1e-3)
        assert values.any() == bool(axes)


def test_a_page_says_which_layers_it_holds(graph):
    def held(explorer, layers=None):
        data = page_data(explorer.scene, layers=layers)
        found = [part["body"]["layers"] for part in kinds_in(data) if part["kind"] == "layer"]
        return found, data.contents["Layers"]

    explorer = sw.explore(graph, SELECTION)
    assert held(explorer) == ([], "Only the sum of 5 layers")
    assert held(explorer, True)[0] == [[name] for name in graph.layers]
    explorer.keep("all")
    explorer.layers = "week 1"
    assert held(explorer, "week 4") == (
        [["week 1"], ["week 4"]],
        "week 1, week 4; and the sum of all 5, which a view shows",
    )


def test_a_large_graph_s_layers_are_sent_when_chosen_and_only_once(focusing):
    graph, sent = weeks(1800), []
    sender = PartSender(lambda message: sent.extend(part["key"] for part in message["parts"]))
    scene = sw.explore(graph, range(600), position=np.zeros((1800, 2))).scene
    sender.display(scene)
    assert not [key for key in sent if "week" in key]
    for layers in ("week 1", "week 2", "week 1"):
        sender.update(scene := scene.changed(layers=layers))
    assert [key for key in sent if "week 1" in key] == [
        "layer ('week 1',)",
        "basis modularity ('week 1',)",
    ]


def test_the_command_line_s_page_has_the_layers_that_were_asked_for(tmp_path):
    (tmp_path / "edges.csv").write_text("from,to,kind\na,b,work\nb,c,work\nc,a,lunch\nc,d,lunch\n")
    page = tmp_path / "page.html"
    main(["report", str(tmp_path / "edges.csv"), "--layers", "kind", "-o", str(page)])
    assert "All: work, lunch" in page.read_text(encoding="utf-8")
