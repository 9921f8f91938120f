"""The explorer as a small PNG, for notebooks that are read with no kernel.

It is drawn at every display, before the live view, so it is quick and thins large graphs.
"""

from io import BytesIO

import numpy as np
from PIL import Image

from slepwidget.plot import theme
from slepwidget.plot.labels import guide_lines, place_labels
from slepwidget.plot.look import Look, wheel_colors
from slepwidget.plot.pen import Pen, ink, text_width
from slepwidget.plot.picture import STROKED_EDGES, Lines, Picture, evenly, highest, leading_count
from slepwidget.plot.placing import Camera
from slepwidget.plot.words import status_line
from slepwidget.scene import Scene
from slepwidget.scene.positions import coastlines
from slepwidget.spectral.criteria import CONCENTRATED

_WIDTH, _VIEW_HEIGHT, _HEADER, _STRIP, _PAD, _LINE = 900, 370, 28, 100, 12, 18
_BARS_WIDTH, _BARS_HEIGHT = 210, 42
_MOST_NODES, _OUTERMOST, _MOST_EDGES, _WEIGHED_EDGES = 6000, 600, 3000, 200_000


def still_png(scene: Scene) -> bytes:
    """Both views, the legend, the concentrations and the status line."""
    look, top = Look(scene), _HEADER + _VIEW_HEIGHT
    split = 530 if scene.positions.kind == "map" else _WIDTH // 2
    pen = Pen(_WIDTH, _HEADER)
    pen.write(_PAD, 16, "Network", theme.INK, bold=True)
    pen.write(split + _PAD, 16, "Slepian view", theme.INK, bold=True)

    image = Image.new("RGB", (_WIDTH, top + _STRIP))
    image.paste(pen.finished())
    image.paste(_view(Picture.of_network(look), split), (0, _HEADER))
    image.paste(_view(Picture.of_slepians(look), _WIDTH - split), (split, _HEADER))
    image.paste(_strip(look), (0, top))
    right, bottom = image.size
    for x in (0, split, right - 1):
        image.paste(theme.COAST, (x, 0, x + 1, top if x == split else bottom))
    for y in (0, top, bottom - 1):
        image.paste(theme.COAST, (0, y, right, y + 1))
    file = BytesIO()
    _in_few_colors(image).save(file, "PNG")
    return file.getvalue()


def _in_few_colors(image: Image.Image) -> Image.Image:
    """A palette makes the file a third of the size."""
    flat = [ink(theme.PAPER), ink(theme.LAND)]
    first = 256 - len(flat)
    reduced = image.quantize(first, Image.Quantize.FASTOCTREE)
    # The quick method would merge the land with the paper, so each gets its own entry.
    pixels, entries = np.asarray(image.convert("RGBA")).view("<u4")[..., 0], np.array(reduced)
    palette = bytes(reduced.getpalette() or []).ljust(3 * first, b"\0")[: 3 * first]
    for entry, color in enumerate(flat, first):
        entries[pixels == int.from_bytes(color, "little")] = entry
        palette += bytes(color[:3])
    reduced = Image.fromarray(entries)
    reduced.putpalette(palette)
    return reduced


def _view(picture: Picture, width: int) -> Image.Image:
    pen, camera = Pen(width, _VIEW_HEIGHT), picture.camera(width, _VIEW_HEIGHT)
    for ring in coastlines() if picture.is_map else ():
        # Far outside the view, Pillow's whole numbers would overflow.
        pen.shape(camera.project(ring).clip(-1e6, 1e6), theme.LAND, theme.COAST)
    if picture.has_edges:
        lines = _some_lines(picture)
        widths, alphas = lines.strokes(camera)
        colors = theme.mix(theme.rgb(theme.EDGE), theme.rgb(theme.NEGATIVE), lines.strengths < 0)
        _clipped_lines(pen, camera, lines.ends, widths, np.column_stack([colors, alphas]))
    guides = guide_lines(picture, camera)
    grey = np.tile([*theme.rgb(theme.MUTED), 0.3], (len(guides), 1))
    _clipped_lines(pen, camera, guides, np.ones(len(guides)), grey)

    dots = picture.dots(camera, _some_nodes(picture, camera))
    # Each rim is a larger disc, drawn just before its dot.
    drawn = np.column_stack([dots.rimmed, np.ones_like(dots.rimmed)])
    centres = np.repeat(camera.project(picture.placing.points[dots.nodes]), drawn.sum(1), axis=0)
    under, over = np.insert(dots.rims, 3, 1, axis=1), np.column_stack([dots.colors, dots.alphas])
    radii = np.column_stack([dots.radii + 0.7, dots.radii])
    pen.discs(centres, radii[drawn], np.stack([under, over], axis=1)[drawn])

    for label in place_labels(picture, camera, text_width, True):
        x, y = label.x, label.y
        pen.box((x - 1, y - 6, x + label.width + 1, y + 5), ink(theme.PAPER, 0.72))
        pen.write(x, y, label.text, theme.INK if label.strong else theme.MUTED)
    return pen.finished()


def _clipped_lines(
    pen: Pen, camera: Camera, ends: np.ndarray, widths: np.ndarray, colors: np.ndarray
) -> None:
    """Pillow walks the whole of a line, however far a zoom has put its ends outside."""
    ends = camera.project(ends)
    starts, steps = ends[:, 0], ends[:, 1] - ends[:, 0]
    steps[np.abs(steps) < 1e-9] = 1e-9
    crossings = np.sort([-starts / steps, (camera.size - starts) / steps], axis=0)
    shares = np.column_stack([crossings[0].max(axis=1), crossings[1].min(axis=1)]).clip(0, 1)
    seen = shares[:, 0] < shares[:, 1]
    inside = starts[:, None] + shares[:, :, None] * steps[:, None]
    pen.lines(inside[seen], widths[seen], colors[seen])


def _some_nodes(picture: Picture, camera: Camera) -> np.ndarray:
    """The nodes in view, or a sample that keeps the outermost and favours the selected."""
    seen = np.flatnonzero(camera.sees(picture.placing.points))
    if len(seen) <= _MOST_NODES:
        return seen
    look, draw = picture.look, np.random.default_rng(0).choice
    selected = seen[look.scene.lens.weights[seen] > 0]
    kept = [
        draw(seen, _MOST_NODES * 2 // 3, replace=False),
        draw(selected, min(len(selected), _MOST_NODES // 3), replace=False),
        highest(look.distances, seen, _OUTERMOST),
        highest(look.scene.graph.degrees, selected if len(selected) else seen, _OUTERMOST // 4),
    ]
    return np.unique(np.concatenate(kept))


def _some_lines(picture: Picture) -> Lines:
    graph = picture.look.scene.graph
    if graph.n_edges <= _WEIGHED_EDGES:
        return picture.lines(_MOST_EDGES)
    # Weighing millions of edges would take longer than all the rest.
    matrix, signs = graph.adjacency, graph.signs
    kept = evenly(matrix.nnz, STROKED_EDGES)
    sources = np.searchsorted(matrix.indptr, kept.astype(matrix.indptr.dtype), side="right") - 1
    strengths = np.full(len(kept), 0.1) * (1 if signs is None else signs.data[kept])
    return picture.joining(sources, matrix.indices[kept], strengths)


def _strip(look: Look) -> Image.Image:
    pen, left = Pen(_WIDTH, _STRIP), _WIDTH - _BARS_WIDTH - _PAD - 12
    _legend(pen, look, left - 2 * _PAD)
    _bars(pen, look.scene, left, 26)
    pen.write(_PAD, _STRIP - 15, status_line(look.scene), theme.INK)
    return pen.finished()


def _legend(pen: Pen, look: Look, right: float) -> None:
    coloring, x, y = look.coloring, float(_PAD), 16.0
    if coloring.wheel:
        angles = np.linspace(0, 2 * np.pi, 48)
        ring = np.column_stack([x + 6 + 4.5 * np.cos(angles), y - 4.5 * np.sin(angles)])
        pen.discs(ring, np.full(48, 2), np.insert(wheel_colors(angles, np.ones(48)), 3, 1, axis=1))
        x += 19
    if coloring.title:
        x = pen.write(x, y, coloring.title, theme.MUTED) + _PAD
    if coloring.ramp is not None:
        low, high = coloring.ends
        x = pen.write(x, y, low, theme.INK) + 6
        for step, color in enumerate(coloring.ramp[::8]):
            pen.box((x + 3.5 * step, y - 4, x + 3.5 * step + 3.5, y + 4), ink(color))
        x = pen.write(x + 118, y, high, theme.INK) + _PAD
    sizes = [(f"Size: {look.sizing.title}", None)] if look.sizing.title else []
    for text, swatch in [*coloring.swatches, *sizes]:
        if x + 13 + text_width(text) > right:
            x, y = _PAD, y + _LINE
        if y > 4 * _LINE:
            break
        if swatch:
            pen.discs(np.array([[x + 4.5, y]]), np.array([4.5]), np.array([ink(swatch)]) / 255)
        x = pen.write(x + 13 * bool(swatch), y, text, theme.INK if swatch else theme.MUTED) + _PAD


def _bars(pen: Pen, scene: Scene, left: float, top: float) -> None:
    if not scene.lens.weights.any():
        return
    mu, shannon = scene.frame.concentrations, scene.frame.shannon_number
    slots = min(max(12, leading_count(mu, shannon)), _BARS_WIDTH // 3)
    slot, bottom, middle = _BARS_WIDTH / slots, top + _BARS_HEIGHT, top + _BARS_HEIGHT / 2
    pen.write(left, 16, "Concentrations μ", theme.MUTED)
    pen.box((left, middle, left + _BARS_WIDTH, middle + 1), ink(theme.GUIDE, 0.7))
    pen.write(left + _BARS_WIDTH + 3, middle, "½", theme.MUTED)
    for k, value in enumerate(mu[:slots]):
        color = theme.CONCENTRATION[-1] if value > CONCENTRATED else theme.NEUTRAL
        x, height = left + k * slot, max(1.5, _BARS_HEIGHT * value)
        pen.box((x + slot / 8, bottom - height, x + slot * 7 / 8, bottom), ink(color))
    for y in np.arange(top, bottom, 7) if shannon <= slots else ():
        x = left + shannon * slot
        pen.box((x, y, x + 1, y + 4), ink(theme.INK, 0.75))
