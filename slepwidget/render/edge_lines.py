"""Each edge's line: its ends, width, colour and opacity."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.graph.strengths import edge_strengths
from slepwidget.render.camera import Camera
from slepwidget.render.colors import mix, rgb
from slepwidget.render.picture import Picture
from slepwidget.scene.shared import CLOSE_UP, EDGES, LIMITS

# The browser draws many edges as a density. Python draws lines, faded to this mean opacity.
_DENSE_OPACITY = 0.13
# A fainter line would round to nothing in an 8-bit image.
_MIN_OPACITY = 0.02
_QUICK_FROM_EDGES, _QUICK_STRENGTH = 200_000, 0.1
# The mean opacity is estimated by counting this many points on the lines, in cells of this size.
_SAMPLES, _CELL_PIXELS = 200_000, 4


class Lines(NamedTuple):
    """n × 2 × 2 ends in data coordinates, widths in pixels, and RGBA colours."""

    ends: np.ndarray
    widths: np.ndarray
    colors: np.ndarray
    dashed: np.ndarray


def edge_lines(picture: Picture, camera: Camera, most: int, quick: bool = False) -> Lines:
    """The graph's edges, or an even sample of `most` of them. Any `close_up_lines` come last.

    With `quick`, a huge graph's edges are all equally faint, which saves a pass over the weights.
    """
    graph = picture.scene.graph_on_show
    if quick and graph.n_edges > _QUICK_FROM_EDGES:
        signs = graph.adjacency if graph.signs is None else graph.signs
        sources, targets, values = _sampled_entries(signs, LIMITS["stroked_edges"])
        strengths = _QUICK_STRENGTH * np.sign(values)
    else:
        sources, targets, values = _sampled_entries(edge_strengths(graph), most)
        strengths = values / EDGES["max_strength"]
    lines = _lines_between(picture, camera, sources, targets, strengths)
    if (within := close_up_lines(picture, camera)) is None:
        return lines
    lines.colors[:, 3] *= CLOSE_UP["other_edges"]
    return Lines(*map(np.concatenate, zip(lines, within, strict=True)))


def close_up_lines(picture: Picture, camera: Camera) -> Lines | None:
    """The edges within a small selection, if the view is zoomed in on a network of many edges."""
    graph, selected = picture.scene.graph_on_show, np.flatnonzero(picture.scene.lens.weights)
    is_close = picture.zoom[0] >= CLOSE_UP["from_zoom"] and 0 < len(selected) <= CLOSE_UP["nodes"]
    if not is_close or picture.is_slepian or graph.n_edges <= LIMITS["stroked_edges"]:
        return None
    within = edge_strengths(graph)[selected][:, selected].tocoo()
    if not 0 < within.nnz <= CLOSE_UP["edges"]:
        return None
    sources, targets = selected[within.row], selected[within.col]
    strengths = within.data / EDGES["max_strength"]
    return _lines_between(picture, camera, sources, targets, strengths, is_close_up=True)


def _lines_between(
    picture: Picture,
    camera: Camera,
    sources: np.ndarray,
    targets: np.ndarray,
    strengths: np.ndarray,
    is_close_up: bool = False,
) -> Lines:
    """A strength is a signed weight, scaled to ±1. More lines are each thinner and fainter."""
    points, theme = picture.projection.points, picture.style.theme
    ends = np.stack([points[sources], points[targets]], axis=1)
    if picture.is_map:
        ends, strengths = _split_at_date_line(ends, strengths)
    shares, negative = np.abs(strengths), strengths < 0
    # This is 1 for a few lines, and falls as they crowd the view.
    room = min(1, np.sqrt(EDGES["uncrowded"] / max(1, len(sources))))
    widths = EDGES["min_width"] + EDGES["width_growth"] * shares**2 * room
    opacities = EDGES["min_opacity"] + EDGES["opacity_growth"] * shares
    opacities = (opacities + EDGES["negative_opacity"] * negative) * room ** EDGES["crowding_power"]
    is_dense = len(sources) > LIMITS["stroked_edges"] and not is_close_up
    if is_dense:
        mean = _mean_opacity(camera, ends, widths * opacities)
        opacities = np.maximum(opacities * _DENSE_OPACITY / max(mean, _DENSE_OPACITY), _MIN_OPACITY)
    colors = mix(rgb(theme.ink if is_close_up else theme.edge), rgb(theme.negative), negative)
    return Lines(ends, widths, np.column_stack([colors, opacities]), negative & (not is_dense))


def _sampled_entries(matrix: sparse.csr_array, most: int) -> tuple[np.ndarray, ...]:
    """The rows, the columns and the values of at most `most` entries, evenly spread."""
    count = min(matrix.nnz, most)
    # With another dtype, searchsorted would copy all of indptr.
    kept = (np.arange(count) * matrix.nnz // max(1, count)).astype(matrix.indptr.dtype)
    rows = np.searchsorted(matrix.indptr, kept, side="right") - 1
    return rows, matrix.indices[kept], matrix.data[kept]


def _split_at_date_line(ends: np.ndarray, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An edge that crosses the date line becomes two lines, one at each side of the map."""
    across = ends[:, 1, 0] - ends[:, 0, 0]
    crossing = np.abs(across) > np.pi
    shifts, second_halves = 2 * np.pi * np.sign(across[crossing]), ends[crossing]
    ends[crossing, 1, 0] -= shifts
    second_halves[:, 0, 0] += shifts
    return np.concatenate([ends, second_halves]), np.append(strengths, strengths[crossing])


def _mean_opacity(camera: Camera, ends: np.ndarray, ink_per_pixel: np.ndarray) -> float:
    """The mean opacity of the parts of the view that lines cross, from random points on them."""
    (x0, x1), (y0, y1) = camera.to_pixels(ends).T
    along = np.random.default_rng(0).random((max(4, _SAMPLES // len(ends)), len(ends)))
    amounts = ink_per_pixel * np.hypot(x1 - x0, y1 - y0) / len(along)
    x, y = (x0 + along * (x1 - x0)) / _CELL_PIXELS, (y0 + along * (y1 - y0)) / _CELL_PIXELS
    columns, rows = np.ceil(camera.size / _CELL_PIXELS).astype(int)
    seen = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    # np.histogram2d would take several times as long.
    ink = np.bincount((y.astype(int) * columns + x.astype(int))[seen], (amounts * seen)[seen])
    return float(ink.sum() / max(1, np.count_nonzero(ink)) / _CELL_PIXELS**2)
