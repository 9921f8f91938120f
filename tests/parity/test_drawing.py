"""slepwidget/render and js/src/render draw the same scenes in the same way."""

import json
from base64 import b64encode
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

import slepwidget as sw
from slepwidget.render.bars import leading_count
from slepwidget.render.colors import rgb
from slepwidget.render.compression import is_empty
from slepwidget.render.edge_lines import close_up_lines, edge_lines
from slepwidget.render.guides import guide_lines
from slepwidget.render.label_placement import place_labels
from slepwidget.render.node_discs import node_discs
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import status_line
from slepwidget.scene import open_scene, parts
from slepwidget.scene.shared import DARK, DEFAULTS, LIGHT, LIMITS
from slepwidget.scene.wire import pack
from tests.conftest import public_data

THEMES = {"light": LIGHT, "dark": DARK}
# The browser mixes colours in 8 bits, and may round to the next of a gradient's 256 colours.
COLOR_TOLERANCE = 6 / 255
PIXEL_TOLERANCE = 0.01
PLANE, SPACE, MAP = ("a", "b"), ("a", "b", "c"), ("lon", "lat")

COLORS = [None, "angle", "selection", "s1", "u2", "few", "many", "whole", "flag", "day"]
COLORS += ["positive", "signed", "huge", "tiny", "halves", "constant", "nothing", "long" * 12]
SIZES = [None, "equal", "radius", "degree", "positive", "signed", "huge", "constant", "nothing"]
# Each case is the number of nodes (None for the airports), the selection, and the view's settings.
CASES = [(32, "hard", {"color": color, "size": SIZES[k % 9]}) for k, color in enumerate(COLORS)]
CASES += [
    (32, "none", {"color": "selection", "turn": (30, True), "label": "positive"}),
    (32, "soft", {"color": "selection", "position": ("signed", "b"), "label": "long" * 12}),
    (32, "hard", {"operator": "laplacian", "criterion": "distance", "position": SPACE}),
    (32, "hard", {"axes": ("s1", "s8"), "bandwidth": 8, "turn": (30, True)}),
    (150, "none", {"color": "many", "position": MAP, "label": "many"}),
    (150, "soft", {"color": "angle", "criterion": "local", "network_zoom": (3, 0.2, -0.1)}),
    (500, "none", {"position": SPACE, "rotation": (100, -40), "size": "radius"}),
    (500, "hard", {"position": MAP, "label": "many", "slepian_zoom": (2, 0.1, 0.1)}),
    (500, "soft", {"position": ("signed", "b"), "label": "few", "turn": (200, False)}),
    (900, "hard", {"network_zoom": (2.5, 0, 0), "color": "angle"}),
    (900, "none", {"compress": False}),
    (900, "hard", {"color": "many", "axes": ("s1", "s2")}),
    (500, "few", {"color": "count"}),
    (500, "few", {"color": "count", "categorical": True}),
    (32, "hard", {"color": "day", "categorical": True}),
    (None, "Asia", {"bandwidth": 35}),
    (None, "Europe", {"bandwidth": 80, "label": "continent"}),
    (None, "Africa", {"bandwidth": 20, "label": "name"}),
    (None, "Africa", {"bandwidth": 80, "turn": (40, True), "branch_order": "shuffled"}),
    (None, "Europe", {"operator": "normalized", "axes": "branches", "color": "country"}),
    (20_100, "few", {"network_zoom": (2, 0, 0)}),
    (20_100, "soft", {"color": "many", "size": "signed", "label": "few"}),
    (20_100, "none", {"color": "angle", "position": MAP}),
]


@cache
def basis_of(nodes):
    """A signed, weighted graph with a column of every kind."""
    random = np.random.default_rng(nodes)
    network = nx.barabasi_albert_graph(nodes, 2, seed=1)
    for _, _, edge in network.edges(data=True):
        edge["weight"] = random.lognormal() * random.choice([1, 1, -1])

    def with_gaps(values):
        return pd.Series(values).mask(np.arange(nodes) % 9 == 4)

    columns = {name: random.normal(size=nodes) for name in SPACE} | {
        "lon": random.uniform(-180, 180, nodes),
        "lat": random.uniform(-60, 70, nodes),
        "few": with_gaps(random.choice(["red", " ", "東京 " * 12], nodes)),
        "many": with_gaps([f"kind {k * k % 97}" for k in range(nodes)]),
        "whole": random.integers(0, 5, nodes),
        "count": random.integers(-20, 40, nodes),
        "flag": random.random(nodes) < 0.5,
        "day": pd.date_range("2001-01-01", periods=nodes),
        "positive": random.lognormal(0, 2, nodes),
        "signed": with_gaps(random.normal(size=nodes)),
        "huge": random.uniform(-1, 1, nodes) * 1.7e308,
        "tiny": random.random(nodes) * 1e-7,
        "halves": np.linspace(1.125, 12.25, nodes),
        "constant": 0.5,
        "nothing": np.nan,
        "long" * 12: random.choice(["x" * 50, "y"], nodes),
    }
    graph = sw.Graph(network, nodes=pd.DataFrame(columns), negative="absolute")
    return sw.eigenbasis(graph, size=8)


def airports_scene(continent, settings):
    public_data()
    graph = sw.datasets.airports()
    selection = graph.nodes["continent"] == continent
    scene = open_scene(graph, {"selection": selection, **settings, "branch_order": ()})
    if "branch_order" in settings:
        branch = scene.frame.branches.branch
        places = np.random.default_rng(0).permutation(branch.max() + 1)
        scene = scene.changed(branch_order=[(np.argmax(branch == b), 3 * b) for b in places])
    return scene


def scene_of(nodes, selected, settings):
    if nodes is None:
        return airports_scene(selected, settings)
    chosen = np.arange(nodes) % 4 == 0
    selection = {"none": None, "hard": chosen, "soft": chosen * np.linspace(0.1, 1, nodes)}
    selection["few"] = np.arange(nodes) < 100
    basis = basis_of(nodes)
    settings = {"position": PLANE, "bandwidth": 5} | settings
    return open_scene(basis, {"selection": selection[selected], **settings})


def job_of(scene, theme, size):
    # Only the branches' names need the columns that are not in use.
    names = scene.table.data if scene.frame.branches else scene.used_columns
    sent = [
        parts.graph_part(scene.graph, []),
        parts.edges_part(scene.graph),
        parts.positions_part(scene.positions),
        parts.frame_part(scene.frame),
        *(parts.column_part(scene.table, name) for name in names),
    ]
    settings = {name: (vars(scene.view) | vars(scene.lens))[name] for name in DEFAULTS}
    weights = scene.lens.weights.tolist()
    return {
        "settings": settings,
        "weights": weights,
        "parts": pack(sent),
        "theme": theme,
        "size": size,
    }


@pytest.fixture(scope="module")
def drawings(node_program):
    """For each case and theme: Python's style, the view's size, and what the browser drew."""
    run, sizes, found = node_program("view"), {"light": (520, 400), "dark": (300, 330)}, {}
    for number, case in enumerate(CASES):
        scene = scene_of(*case)
        for name, theme in THEMES.items():
            job = job_of(scene, name, sizes[name])
            drawn = run(json.dumps(job, default=lambda data: b64encode(data).decode()))
            found[number, name] = NodeStyle(scene, theme), sizes[name], drawn
    return found


@pytest.fixture(params=range(len(CASES)))
def both_themes(request, drawings):
    return [drawings[request.param, theme] for theme in THEMES]


@pytest.fixture
def views(both_themes):
    """Each view as Python's picture and camera, and the browser's drawing."""
    return [
        (picture := make(style), picture.camera(*size), drawn[kind])
        for style, size, drawn in both_themes
        for kind, make in (("network", Picture.of_network), ("slepian", Picture.of_slepians))
    ]


def close(ours, theirs, tolerance):
    np.testing.assert_allclose(ours, np.reshape(theirs, np.shape(ours)), atol=tolerance, rtol=0)


def test_nodes_have_the_same_place_radius_colour_opacity_and_outline(views):
    for picture, camera, drawn in views:
        discs, theirs = node_discs(picture, camera), np.array(drawn["discs"], dtype=float)
        order, selected = theirs[:, 0].astype(int), picture.scene.lens.weights > 0
        assert np.array_equal(selected[order], selected[discs.nodes])
        theirs = theirs[np.argsort(order)][discs.nodes]
        points = camera.to_pixels(picture.projection.points[discs.nodes])
        close(points, theirs[:, 1:3], PIXEL_TOLERANCE)
        close(discs.radii, theirs[:, 3], 1e-4)
        close(discs.colors[:, :3], theirs[:, 4:7], COLOR_TOLERANCE)
        close(discs.colors[:, 3], theirs[:, 7], 1e-9)
        outlines = np.where(discs.outlines[:, 3:] > 0, discs.outlines[:, :3], -1)
        close(outlines, theirs[:, 8:], COLOR_TOLERANCE)


def test_compressed_and_plain_views_and_close_ups_are_among_the_cases(drawings):
    styles = [style for style, _, _ in drawings.values()]
    assert {style.is_compressed for style in styles} == {True, False}
    assert {is_empty(style.scene.frame, style.scene.frame.y) for style in styles} == {True, False}
    pictures = map(Picture.of_network, styles)
    assert any(close_up_lines(picture, picture.camera(500, 400)) for picture in pictures)


def test_edges_have_the_same_ends_width_colour_opacity_and_dashes(views):
    for picture, camera, drawn in views:
        is_dense = picture.scene.graph.n_edges > LIMITS["stroked_edges"]
        lines = close_up_lines(picture, camera) if is_dense else edge_lines(picture, camera, 10**6)
        if lines is None:
            assert drawn["edges"] == []
            continue
        theirs = np.array(drawn["edges"])
        assert lines.dashed.any() and len(theirs) == len(lines.ends)
        # The two halves of an edge that crosses the date line come in another order.
        distances, match = KDTree(theirs[:, :4]).query(camera.to_pixels(lines.ends).reshape(-1, 4))
        assert distances.max() < 2 * PIXEL_TOLERANCE
        close(np.column_stack([lines.widths, lines.colors, lines.dashed]), theirs[match, 4:], 1e-9)


def test_the_same_labels_stand_in_the_same_places(views):
    for picture, camera, drawn in views:
        labels, theirs = place_labels(picture, camera, lambda text: 6 * len(text)), drawn["labels"]
        assert [(a.text, a.emphasised) for a in labels] == [
            (b["text"], b["emphasised"]) for b in theirs
        ]
        close([(a.x, a.y) for a in labels], [(b["x"], b["y"]) for b in theirs], PIXEL_TOLERANCE)
        if not picture.is_slepian or picture.scene.frame.is_radial:
            close(camera.to_pixels(guide_lines(picture, camera)), drawn["guides"], PIXEL_TOLERANCE)


def test_the_legend_the_status_line_and_the_number_of_bars_are_the_same(both_themes):
    for style, _, drawn in both_themes:
        coloring, legend, scene = style.coloring, drawn["legend"], style.scene
        assert [coloring.title, style.sizing.title] == legend["titles"]
        swatches = [[text, rgb(color).tolist()] for text, color in coloring.swatches]
        assert swatches == legend["swatches"]
        assert (list(coloring.ends), coloring.wheel) == (legend["ends"], legend["wheel"])
        close([] if coloring.gradient is None else coloring.gradient, legend["gradient"], 1 / 255)
        assert status_line(scene) == f"{drawn['status']} · {scene.basis.operator}"
        frame = scene.frame
        assert leading_count(frame.concentrations, frame.shannon_number) == drawn["bars"]
