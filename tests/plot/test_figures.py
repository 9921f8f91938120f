"""The figures show the numbers that an independent calculation gives."""

import itertools
import re
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image
from scipy.spatial.distance import pdist

import slepwidget as sw
from slepwidget.classroom import theme as lab_theme
from slepwidget.errors import InputError
from slepwidget.raster.fonts import families_for
from slepwidget.raster.still_picture import still_png
from slepwidget.scene.shared import DARK, LIGHT

pytestmark = pytest.mark.usefixtures("sandbox")

PLANE = ("s1", "s2")
GRAPH = sw.datasets.depression()
CHOSEN = range(1, 13)
ODD = ["$x^2$", "\\frac{$a$", "</text><b>x", "=1+1", "Zürich", "a\x00b"]


def dense_concentrations(bandwidth):
    matrix = GRAPH.adjacency.toarray()
    degrees = matrix.sum(0)
    band = np.linalg.eigh(matrix - np.outer(degrees, degrees) / degrees.sum())[1][:12, ::-1]
    return np.linalg.svd(band[:, :bandwidth], compute_uv=False) ** 2


def dots(ax):
    return ax.collections[-1]


def rows(points):
    return np.array(sorted(np.asarray(points).round(5).tolist()))


def texts(artist):
    artist.figure.draw_without_rendering()
    return [text for text in artist.findobj(Text) if text.get_text()]


def words(artist):
    return [text.get_text() for text in texts(artist)]


def overlapping(found):
    boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in found]
    return [(a, b) for (a, one), (b, two) in itertools.combinations(boxes, 2) if one.overlaps(two)]


@pytest.mark.parametrize(
    ("turn", "matrix"),
    [(0, [[1, 0], [0, 1]]), (90, [[0, 1], [-1, 0]]), ((90, True), [[0, 1], [1, 0]])],
)
def test_the_slepian_view_is_the_vectors_after_the_turn(turn, matrix):
    explorer = sw.explore(GRAPH, CHOSEN, 5, turn=turn, axes=PLANE)
    expected = rows(explorer.slepians.vectors[:, :2] @ matrix)
    for ax in (sw.plot.slepian_view(explorer), sw.plot.overview(explorer).axes[1]):
        assert rows(dots(ax).get_offsets()) == pytest.approx(expected, abs=2e-5)
    assert f"s₂  μ = {dense_concentrations(5)[1]:.3f}" in words(ax)


def test_the_network_has_each_node_and_edge_and_needs_no_basis(monkeypatch):
    monkeypatch.setattr("slepwidget.scene.scene.eigenbasis", None)
    table = pd.DataFrame({"x": [0, 1, 2], "y": [0, 3, 0], "kind": ["a", "b", None]})
    graph = sw.Graph([[0, 1, 0], [1, 0, -2], [0, -2, 0]], nodes=table, negative="absolute")
    ax = sw.plot.network(graph, color="kind")
    colors = zip(dots(ax).get_offsets()[:, 0], dots(ax).get_facecolors(), strict=True)
    assert {x: to_hex(color) for x, color in colors} == {0: "#0072b2", 1: "#e69f00", 2: "#4a4f57"}
    positive, negative = ax.collections[:2]
    assert np.array(positive.get_segments()).tolist() == [[[0, 0], [1, 3]]]
    assert np.array(negative.get_segments()).tolist() == [[[1, 3], [2, 0]]]
    assert {"kind", "a", "b", "missing"} <= set(words(ax))


def test_the_bars_and_the_map_hold_the_concentrations():
    slepians = sw.eigenbasis(GRAPH).slepians(CHOSEN, 5)
    ax = sw.plot.concentrations(slepians, chance=True)
    assert ax.containers[0].datavalues == pytest.approx(dense_concentrations(5))
    assert {"Shannon number 1.9", "95% of random selections"} <= set(words(ax))
    table = sw.plot.concentration_map(slepians, up_to=8).images[0].get_array()
    for bandwidth in (3, 8):
        assert table[:bandwidth, bandwidth - 1].data == pytest.approx(
            dense_concentrations(bandwidth)
        )
    with pytest.raises(InputError, match=r"Pass selection=\[1, 2\]"):
        sw.plot.concentrations(GRAPH)


def test_settings_hold_for_one_figure_on_the_axes_given():
    explorer, ax = sw.explore(GRAPH, CHOSEN, 5), Figure().subplots()
    assert sw.plot.concentrations(explorer, ax=ax, bandwidth=3) is ax
    assert (len(ax.containers[0]), explorer.bandwidth) == (3, 5)


def test_the_airports_are_named_at_the_ends_of_the_branches(airports):
    explorer = sw.explore(airports, airports.nodes["continent"] == "Africa", 80)
    ax = sw.plot.slepian_view(explorer)
    assert {"NBO", "JNB", "ABJ", "Madagascar", "Algeria"} <= set(words(ax))
    assert overlapping(texts(ax)) == []
    ax = sw.plot.slepian_view(
        explorer, names=["CDG", "CMN"], legend=False, bandwidth=20, axes=PLANE
    )
    assert set(words(ax)) == {"CDG", "CMN", "s₁  μ = 0.778", "s₂  μ = 0.203"}


@pytest.mark.parametrize("conferences", [(1, 6), (1, 9)])
def test_an_axis_caption_steps_aside_from_a_branch_in_a_narrow_view(data_dir, conferences):
    graph = sw.read(data_dir / "networks" / "football.gml")
    # These are the inches of a view in an explorer 340 pixels wide.
    ax = Figure((2.9, 2.55)).add_axes((0, 0, 1, 1))
    sw.plot.slepian_view(graph, ax, selection=graph.nodes["value"].isin(conferences), axes=PLANE)
    boxes = [text.get_window_extent() for text in texts(ax) if "μ" in text.get_text()]
    centres = ax.transData.transform(dots(ax).get_offsets())
    assert [box.count_contains(centres) for box in boxes] == [0, 0]


def test_the_overview_has_no_text_that_collides_or_is_cut_off():
    figure = sw.plot.overview(GRAPH, selection=range(1, 9), color="group", chance=True)
    found = [text for text in texts(figure) if text.get_visible()]
    assert "eigenvalues ≤ 0" in words(figure)
    assert overlapping(found) == []
    for text in found:
        assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())


@pytest.fixture
def odd():
    table = pd.DataFrame({"$cost_$": ["$1 or $2", "<i>"] * 3}, ODD)
    return sw.explore(sw.Graph(nx.cycle_graph(ODD), nodes=table), ODD[:3], 3, color="$cost_$")


def test_an_svg_keeps_users_text_as_text(odd):
    odd.savefig("figure.svg")
    drawn = {text.text for text in ElementTree.parse("figure.svg").iterfind(".//{*}text")}
    drawn |= {text.partition(" (")[0] for text in filter(None, drawn)}
    assert {*ODD[:5], "a b", "$cost_$", "$1 or $2", "<i>"} <= drawn


def test_png_and_pdf_are_fit_for_print(odd, sandbox):
    odd.savefig("figure.PNG")
    with Image.open("figure.PNG") as image:
        assert (image.width, round(image.info["dpi"][0])) == (2250, 300)
    odd.savefig("figure.pdf")
    assert b"/FontFile2" in (sandbox / "figure.pdf").read_bytes()
    with pytest.raises(InputError, match=re.escape(".png, .svg or .pdf")):
        odd.savefig("figure.jpg")


@pytest.mark.filterwarnings("error:Glyph")
def test_labels_in_other_scripts_use_an_installed_font(sandbox):
    # Every machine has a font for the last label, because matplotlib brings one.
    labels = [text for text in ("東京", "서울", "ℊ𝒜") if len(families_for(text)) > 1]  # noqa: RUF001
    assert labels
    explorer = sw.explore(nx.cycle_graph([*labels, "a", "b"]))
    assert set(labels) <= set(words(sw.plot.network(explorer)))
    explorer.savefig("figure.pdf")
    assert b"/FontFile2" not in (sandbox / "figure.pdf").read_bytes()


# ipywidgets 7 itself raises the second.
@pytest.mark.filterwarnings("error", "ignore:Deprecated in traitlets 4.1")
@pytest.mark.parametrize(
    "settings",
    [
        {"bandwidth": 1, "color": "gaps", "size": "gaps", "slepian_zoom": (500, 1, 1)},
        {"selection": range(6), "color": "nothing", "position": ("gaps", "gaps"), "chance": True},
        {"selection": {0: 0.5}, "color": "selection", "operator": "normalized", "label": "gaps"},
    ],
)
def test_awkward_scenes_draw(settings):
    network = nx.path_graph(5)
    network.add_node(5)
    table = pd.DataFrame({"gaps": [0.5, np.nan, np.inf, -2, 3, 3], "nothing": np.nan})
    explorer = sw.explore(sw.Graph(network, nodes=table), **settings)
    pixels = np.asarray(Image.open(BytesIO(still_png(explorer.scene))).convert("RGB"), int)
    figure = sw.plot.overview(explorer)
    figure.draw_without_rendering()
    for ax in figure.axes[:2]:
        assert np.isfinite(dots(ax).get_offsets()).all(axis=1).sum() == 6
        assert np.isfinite(dots(ax).get_sizes()).all()
    # The still picture's network has the node that the figure draws on top, as it looks on white.
    *color, opacity = dots(figure.axes[0]).get_facecolors()[-1]
    on_white = 255 * (1 - opacity + opacity * np.array(color))
    assert (np.abs(pixels[28:398, :450] - on_white).max(axis=2) < 16).sum() > 40


def test_the_still_picture_has_each_node_at_its_place_in_its_colour():
    table = pd.DataFrame({"x": [0, 1, 1], "y": [0, 0, 1], "kind": ["a", "b", "c"]})
    graph = sw.Graph([[0, -1, 0], [-1, 0, 1], [0, 1, 0]], nodes=table, negative="absolute")
    png = still_png(sw.explore(graph, color="kind").scene)
    network = np.asarray(Image.open(BytesIO(png)).convert("RGB"), int)[28:398, :450]
    # A square of 310 pixels fits the view of 450 × 370 with a margin of 30.
    places = {(0, 114, 178): (340, 70), (230, 159, 0): (340, 380), (0, 158, 115): (30, 380)}
    for color, place in places.items():
        found = np.argwhere(np.abs(network - color).max(axis=2) < 12)
        assert found.mean(axis=0) == pytest.approx(place, abs=1.5)
    red = network[340, 100:350, 0] - network[340, 100:350, 1] > 30
    assert np.count_nonzero(np.diff(red.astype(int)) == 1) == pytest.approx(250 / 7, abs=1)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_categories_colours_differ_from_each_other_and_from_the_greys(theme):
    colors = [to_rgb(color) for color in (*theme.categories, theme.neutral, theme.missing)]
    assert len(theme.categories) == 24
    assert pdist(255 * np.array(colors)).min() > 35


def test_every_figure_and_the_lab_give_a_group_the_same_colour():
    sizes = [3, 4, 2, *[4] * 21, 2, 5]
    graph = sw.Graph(nx.disjoint_union_all(map(nx.complete_graph, sizes)))
    groups = sw.community.walktrap(graph)
    # The two smallest of the 26 groups are grey.
    palette = iter(LIGHT.categories)
    expected = [LIGHT.neutral if size == 2 else next(palette) for size in sizes]
    places = np.column_stack([np.arange(len(graph))] * 2)
    drawn = dots(sw.plot.network(groups, Figure().subplots(), position=places, size="equal"))
    assert list(map(to_hex, drawn.get_facecolors())) == np.repeat(expected, sizes).tolist()
    blocks = sw.plot.matrix(groups, Figure().subplots()).patches
    assert [to_hex(block.get_edgecolor()) for block in blocks] == expected
    light = dict(re.findall(r"(--lab-fill-\w+): (#\w+)", lab_theme.style_sheet())[::-1])
    in_lab = lab_theme.group_variables(groups)
    assert [light[variable[4:-1]] for variable in in_lab] == expected


@pytest.mark.parametrize("draw", [sw.plot.network, sw.plot.slepian_view, sw.plot.overview])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"operator": "nonsense"}, "operator.*nonsense"),
        ({"bandwidth": -3}, "bandwidth.*-3"),
        ({"color": "s30", "bandwidth": 16}, "no vector s30 at W = 16.*Pass bandwidth=30"),
        ({"color": "angle", "axes": ("s1", "s9"), "bandwidth": 4}, "no vector s9 at W = 4"),
        ({"color": "u33"}, "no vector u33 on 32 nodes"),
    ],
)
def test_a_setting_that_means_nothing_is_an_error(draw, settings, message):
    with pytest.raises(InputError, match=message):
        draw(GRAPH, **settings)
