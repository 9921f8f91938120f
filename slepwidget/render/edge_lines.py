"""Each edge's line: its ends, width, colour and opacity."""

from dataclasses import dataclass, replace

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.colors import mix, rgb
from slepwidget.render.picture import Picture
from slepwidget.scene.parts import edge_strengths
from slepwidget.scene.shared import CLOSE_UP, EDGES, LIMITS

# Where the browser shades by density, these lines are faded to about the same mean opacity.
_DENSE_OPACITY = 0.13
# A fainter line would round to nothing in an 8-bit image.
_MIN_OPACITY = 0.02
_CELL_PIXELS = 4


@dataclass(frozen=True, eq=False)
class Lines:
    """n × 2 × 2 ends in data coordinates, widths in pixels, and RGBA colours."""

    ends: np.ndarray
    widths: np.ndarray
    colors: np.ndarray
    dashed: np.ndarray


def edge_lines(picture: Picture, camera: Camera, most: int) -> Lines:
    """The graph's edges, or an even sample of `most` of them."""
    edges = edge_strengths(picture.scene.graph)
    kept = even_sample(edges.nnz, most)
    sources = np.searchsorted(edges.indptr, kept, side="right") - 1
    strengths = edges.data[kept] / EDGES["max_strength"]
    return lines_between(picture, camera, sources, edges.indices[kept], strengths)


def own_lines(picture: Picture, camera: Camera) -> Lines | None:
    """The edges within a small selection, where a zoomed view strokes them over the others."""
    graph, selected = picture.scene.graph, np.flatnonzero(picture.scene.lens.weights)
    is_close = picture.zoom[0] >= CLOSE_UP["from_zoom"] and 0 < len(selected) <= CLOSE_UP["nodes"]
    if not is_close or picture.is_slepian or graph.n_edges <= LIMITS["stroked_edges"]:
        return None
    own = edge_strengths(graph)[selected][:, selected].tocoo()
    if not 0 < own.nnz <= CLOSE_UP["edges"]:
        return None
    ends, strengths = (selected[own.row], selected[own.col]), own.data / EDGES["max_strength"]
    return lines_between(picture, camera, *ends, strengths, stand_out=True)


def with_close_up(lines: Lines, picture: Picture, camera: Camera) -> Lines:
    """The lines, or in a close-up the lines faded and then the selection's own."""
    own = own_lines(picture, camera)
    if own is None:
        return lines
    colors = lines.colors * [1, 1, 1, CLOSE_UP["other_edges"]]
    pairs = zip(vars(replace(lines, colors=colors)).values(), vars(own).values(), strict=True)
    return Lines(*map(np.concatenate, pairs))


def lines_between(
    picture: Picture,
    camera: Camera,
    sources: np.ndarray,
    targets: np.ndarray,
    strengths: np.ndarray,
    stand_out: bool = False,
) -> Lines:
    """Lines with strengths from −1 to 1. The more there are, the thinner and fainter each is."""
    points, theme = picture.projection.points, picture.style.theme
    ends = np.stack([points[sources], points[targets]], axis=1)
    if picture.is_map:
        ends, strengths = _split_at_date_line(ends, strengths)
    shares, negative = np.abs(strengths), strengths < 0
    room = min(1, np.sqrt(EDGES["uncrowded"] / max(1, len(sources))))
    widths = EDGES["min_width"] + EDGES["width_growth"] * shares**2 * room
    opacities = EDGES["min_opacity"] + EDGES["opacity_growth"] * shares
    opacities = (opacities + EDGES["negative_opacity"] * negative) * room ** EDGES["crowding_power"]
    if dense := len(sources) > LIMITS["stroked_edges"] and not stand_out:
        mean = _mean_opacity(camera, ends, widths * opacities)
        opacities = np.maximum(opacities * _DENSE_OPACITY / max(mean, _DENSE_OPACITY), _MIN_OPACITY)
    colors = mix(rgb(theme.ink if stand_out else theme.edge), rgb(theme.negative), negative)
    return Lines(ends, widths, np.column_stack([colors, opacities]), negative & (not dense))


def even_sample(count: int, most: int) -> np.ndarray:
    """At most `most` of the numbers below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))


def _split_at_date_line(ends: np.ndarray, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An edge that crosses the date line becomes two lines, one at each side of the map."""
    across = ends[:, 1, 0] - ends[:, 0, 0]
    crossing = np.abs(across) > np.pi
    shifts, second_halves = 2 * np.pi * np.sign(across[crossing]), ends[crossing]
    ends[crossing, 1, 0] -= shifts
    second_halves[:, 0, 0] += shifts
    return np.concatenate([ends, second_halves]), np.append(strengths, strengths[crossing])


def _mean_opacity(camera: Camera, lines: np.ndarray, ink_per_pixel: np.ndarray) -> float:
    """The mean opacity of the parts of the view that lines cross, from random points on them."""
    starts, ends = camera.to_pixels(lines).transpose(1, 0, 2)
    along = np.random.default_rng(0).random((max(4, 200_000 // len(lines)), len(lines), 1))
    samples = (starts + along * (ends - starts)).reshape(-1, 2)
    amounts = np.tile(ink_per_pixel * np.hypot(*(ends - starts).T) / len(along), len(along))
    cells = [np.arange(0, side + _CELL_PIXELS, _CELL_PIXELS) for side in camera.size]
    ink = np.histogram2d(samples[:, 0], samples[:, 1], cells, weights=amounts)[0]
    return float(ink.sum() / max(1, np.count_nonzero(ink)) / _CELL_PIXELS**2)
