import numpy as np
import pytest
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.errors import InputError
from slepwidget.render.node_style import NodeStyle

pytestmark = pytest.mark.usefixtures("sandbox")
DEPRESSION = sw.datasets.depression()
PLACES = np.random.default_rng(0).normal(size=(32, 3)) * [1, 3, 2]
SLEPIANS = sw.eigenbasis(DEPRESSION).slepians(range(1, 17), 4)


def drawn(ax, kind=PathCollection):
    return [found for found in ax.collections if type(found) is kind][-1]


def test_three_sides_on_one_scale():
    figure = sw.plot.anatomy(DEPRESSION, position=PLACES)
    x, y, z = (PLACES - (PLACES.min(axis=0) + PLACES.max(axis=0)) / 2).T
    for ax, (right, up) in zip(figure.axes, [(x, y), (y, z), (-x, z)], strict=True):
        points, expected = drawn(ax).get_offsets(), np.column_stack([right, up])
        assert_allclose(points[points[:, 0].argsort()], expected[right.argsort()], atol=1e-5)
        assert all(ax.viewLim.contains(*point) for point in points)
    scales = [ax.bbox.size / ax.viewLim.size for ax in figure.axes]
    assert_allclose(scales, scales[0][0])


def test_a_gallery_gives_a_value_one_colour_in_every_panel():
    figure = sw.plot.gallery(SLEPIANS, position=PLACES, viewpoint="top")
    colors = [
        drawn(ax).get_facecolors()[drawn(ax).get_offsets()[:, 0].argsort()] for ax in figure.axes
    ]
    values = SLEPIANS.vectors[PLACES[:, 0].argsort()].T.ravel()
    colors = np.vstack(colors)[values.argsort()]
    is_near = np.diff(np.sort(values)) < 0.003
    assert len(figure.axes) == 4 and is_near.sum() > 30
    assert np.abs(np.diff(colors, axis=0))[is_near].max() < 0.03
    assert np.abs(colors[0] - colors[-1]).max() > 0.4


def test_the_ellipses_are_the_regions_after_a_turn():
    found = sw.analysis.stability(SLEPIANS, draws=20, axes=("s1", "s2"))
    ax = sw.plot.stability(found, turn=(90, False))
    outlines = [path.vertices[:-1] for path in drawn(ax, PolyCollection).get_paths()]
    assert len(outlines) == 32
    for outline in outlines:
        assert all(ax.viewLim.contains(*point) for point in outline)
        unturned = outline @ [[0, -1], [1, 0]]
        node = np.square(found.points - unturned.mean(axis=0)).sum(axis=1).argmin()
        gaps = unturned - found.points[node]
        assert_allclose(
            (gaps @ np.linalg.inv(found.regions[node]) * gaps).sum(axis=1), 1, atol=1e-3
        )


def in_order(points):
    return np.sort(np.asarray(points).round(5) @ [1, 1j])


@pytest.mark.parametrize(
    "settings",
    [
        {"selection": range(1, 25), "branch_order": [(0, 0), (16, 1), (8, 2)], "turn": (40, True)},
        {"selection": range(1, 25), "operator": "normalized", "turn": (40, True)},
        {"selection": [29]},
    ],
)
def test_the_stability_figure_is_the_picture_on_screen(settings):
    explorer = sw.explore(DEPRESSION, bandwidth=4, **settings)
    found = sw.analysis.stability(explorer, draws=5)
    on_screen = in_order(drawn(sw.plot.slepian_view(explorer)).get_offsets())
    ax = sw.plot.stability(found, color="group")
    assert_allclose(in_order(drawn(ax).get_offsets()), on_screen, atol=1e-4)
    middles = [path.vertices[:-1].mean(axis=0) for path in drawn(ax, PolyCollection).get_paths()]
    assert np.abs((middles @ np.array([1, 1j]))[:, None] - on_screen).min(axis=1).max() < 1e-4
    assert ("Branches come back: group" in ax.get_title("left")) == (found.axes == "branches")


def test_the_ellipses_are_compressed_with_the_nodes(airports):
    explorer = sw.explore(airports, operator="normalized")
    assert NodeStyle(explorer.scene).is_compressed
    ax = sw.plot.stability(sw.analysis.stability(explorer, [airports] * 2), top=400)
    places = drawn(sw.plot.slepian_view(explorer)).get_offsets() @ np.array([1, 1j])
    corners = [complex(*path.vertices[0]) for path in drawn(ax, PolyCollection).get_paths()]
    assert np.abs(np.subtract.outer(corners, places)).min(axis=1).max() < 1e-5


def test_the_charts_show_the_tables():
    edges = sw.analysis.stability(DEPRESSION, draws=20, counts=True)
    ax = sw.plot.stability(edges, top=5)
    spans = [line[:, 0] for line in drawn(ax, LineCollection).get_segments()]
    assert_allclose(spans, edges.to_frame()[["low", "high"]][:5])
    groups = sw.analysis.stability(sw.community.walktrap(DEPRESSION).cut(6), draws=5)
    ax = sw.plot.stability(groups)
    shown = groups.by_node[[int(label.get_text()) for label in ax.get_yticklabels()]]
    assert_allclose(drawn(ax).get_offsets()[:, 0], shown)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sw.plot.anatomy(DEPRESSION), "three dimensions"),
        (lambda: sw.plot.anatomy(DEPRESSION, "below", position=PLACES), "viewpoint must be"),
        (lambda: sw.plot.gallery(SLEPIANS, 5), "only 4 vectors"),
        (lambda: sw.plot.gallery(SLEPIANS, color="group"), "Leave out color"),
        (lambda: sw.plot.stability(SLEPIANS), "not Slepians"),
        (
            lambda: sw.plot.stability(sw.analysis.stability(SLEPIANS, draws=2), bandwidth=6),
            "one view",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
