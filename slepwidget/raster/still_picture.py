"""The explorer as a small PNG, for notebooks that are read with no kernel.

It is drawn at every display, so it has to be quick: of a large graph it draws a sample.
"""

from io import BytesIO

import numpy as np
from PIL import Image

from slepwidget.raster.canvas import RasterCanvas, rgba, text_width
from slepwidget.render.bars import leading_count, slot_count
from slepwidget.render.camera import Camera
from slepwidget.render.coloring import wheel_colors
from slepwidget.render.colors import rgb
from slepwidget.render.edge_lines import Lines, edge_lines
from slepwidget.render.guides import guide_lines
from slepwidget.render.label_placement import place_labels, top_nodes
from slepwidget.render.node_discs import node_discs
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import legend_notes, status_line
from slepwidget.render.trails import trail_lines
from slepwidget.scene import Scene
from slepwidget.scene.positions import coastlines
from slepwidget.scene.shared import GUIDES, LABELS, LIGHT, NODES
from slepwidget.spectral.criteria import CONCENTRATED

# In pixels.
_WIDTH, _MAP_WIDTH, _PAD, _LINE_HEIGHT = 900, 530, 12, 18
_HEADER_HEIGHT, _VIEW_HEIGHT, _FOOTER_HEIGHT = 28, 370, 100
_BARS_WIDTH, _BARS_HEIGHT = 210, 42

_MOST_NODES, _MOST_EDGES = 6000, 3000
# A sample of the nodes also has this many of the outermost, and of the hubs.
_OUTERMOST, _HUBS = 600, 150


def still_png(scene: Scene) -> bytes:
    """Both views, the legend, the concentrations and the status line."""
    style, footer_top = NodeStyle(scene), _HEADER_HEIGHT + _VIEW_HEIGHT
    # A map is wide, but the names round a circle of branches need the room more.
    is_radial = scene.is_solved and scene.frame.is_radial
    split = _MAP_WIDTH if scene.positions.kind == "map" and not is_radial else _WIDTH // 2
    canvas = RasterCanvas(_WIDTH, _HEADER_HEIGHT)
    canvas.write(_PAD, 16, "Network", LIGHT.ink, bold=True)
    canvas.write(split + _PAD, 16, "Slepian view", LIGHT.ink, bold=True)

    footer = _footer(style)
    image = Image.new("RGB", (_WIDTH, footer_top + footer.height))
    image.paste(canvas.finished())
    image.paste(_view(Picture.of_network(style), split), (0, _HEADER_HEIGHT))
    image.paste(_slepian_view(style, _WIDTH - split), (split, _HEADER_HEIGHT))
    image.paste(footer, (0, footer_top))
    # The borders.
    right, bottom = image.size
    for x in (0, split, right - 1):
        image.paste(LIGHT.coast, (x, 0, x + 1, footer_top if x == split else bottom))
    for y in (0, footer_top, bottom - 1):
        image.paste(LIGHT.coast, (0, y, right, y + 1))
    file = BytesIO()
    _with_palette(image).save(file, "PNG")
    return file.getvalue()


def _with_palette(image: Image.Image) -> Image.Image:
    """A palette makes the file a third of the size."""
    backgrounds = [rgba(LIGHT.paper), rgba(LIGHT.land)]
    n_colors = 256 - len(backgrounds)
    reduced = image.quantize(n_colors, Image.Quantize.FASTOCTREE)
    # FASTOCTREE would merge the colours of land and paper, so each gets its own entry.
    pixels, entries = np.asarray(image.convert("RGBA")).view("<u4")[..., 0], np.array(reduced)
    palette = bytes(reduced.getpalette() or []).ljust(3 * n_colors, b"\0")[: 3 * n_colors]
    for entry, color in enumerate(backgrounds, n_colors):
        entries[pixels == int.from_bytes(color, "little")] = entry
        palette += bytes(color[:3])
    reduced = Image.fromarray(entries)
    reduced.putpalette(palette)
    return reduced


def _slepian_view(style: NodeStyle, width: int) -> Image.Image:
    if style.scene.is_solved:
        return _view(Picture.of_slepians(style), width)
    canvas, text = RasterCanvas(width, _VIEW_HEIGHT), "Nothing is selected yet."
    canvas.write((width - text_width(text)) / 2, _VIEW_HEIGHT / 2, text, LIGHT.muted)
    return canvas.finished()


def _view(picture: Picture, width: int) -> Image.Image:
    canvas, camera = RasterCanvas(width, _VIEW_HEIGHT), picture.camera(width, _VIEW_HEIGHT)
    for ring in coastlines() if picture.is_map else ():
        # Far outside the view, Pillow's integers would overflow.
        canvas.polygon(camera.to_pixels(ring).clip(-1e6, 1e6), LIGHT.land, LIGHT.coast)
    if picture.has_edges:
        _clipped_lines(canvas, camera, edge_lines(picture, camera, _MOST_EDGES, quick=True))
    guides = guide_lines(picture, camera)
    grey = np.tile([*rgb(LIGHT.muted), GUIDES["opacity"]], (len(guides), 1))
    ones = np.ones(len(guides))
    _clipped_lines(canvas, camera, Lines(guides, ones, grey, dashed=ones == 0))

    discs = node_discs(picture, camera, _sampled_nodes(picture, camera))
    # An outline is a larger disc, drawn just before its node.
    colors = np.stack([discs.outlines, discs.colors], axis=1)
    radii = np.column_stack([discs.radii + NODES["outline_width"], discs.radii])
    drawn = colors[..., 3] > 0
    centres = camera.to_pixels(picture.projection.points[discs.nodes])
    canvas.discs(np.repeat(centres, drawn.sum(axis=1), axis=0), radii[drawn], colors[drawn])
    if trails := trail_lines(picture, camera):
        _clipped_lines(canvas, camera, trails)

    background = rgba(LIGHT.paper, LABELS["background_opacity"])
    for label in place_labels(picture, camera, text_width):
        x, y = label.x, label.y
        canvas.box((x - 1, y - 6, x + label.width + 1, y + 5), background)
        color = LIGHT.ink if label.emphasised else LIGHT.muted
        canvas.write(x, y, label.text, color, bold=label.branch is not None)
    return canvas.finished()


def _clipped_lines(canvas: RasterCanvas, camera: Camera, lines: Lines) -> None:
    """Cut the lines at the view's border. Pillow takes time for every pixel outside it too."""
    ends = camera.to_pixels(lines.ends)
    starts, steps = ends[:, 0], ends[:, 1] - ends[:, 0]
    steps[np.abs(steps) < 1e-9] = 1e-9
    crossings = np.sort([-starts / steps, (camera.size - starts) / steps], axis=0)
    # How far along each line it enters the view and leaves it.
    shares = np.column_stack([crossings[0].max(axis=1), crossings[1].min(axis=1)]).clip(0, 1)
    seen = shares[:, 0] < shares[:, 1]
    inside = starts[:, None] + shares[:, :, None] * steps[:, None]
    canvas.lines(inside[seen], lines.widths[seen], lines.colors[seen], lines.dashed[seen])


def _sampled_nodes(picture: Picture, camera: Camera) -> np.ndarray:
    """The nodes in view, or a sample that keeps the outermost and favours the selected."""
    seen = np.flatnonzero(camera.in_view(picture.projection.points))
    if len(seen) <= _MOST_NODES:
        return seen
    style, sample = picture.style, np.random.default_rng(0).choice
    selected = seen[style.scene.lens.weights[seen] > 0]
    kept = [
        sample(seen, _MOST_NODES * 2 // 3, replace=False),
        sample(selected, min(len(selected), _MOST_NODES // 3), replace=False),
        top_nodes(style.scene.graph_on_show.degrees, selected if len(selected) else seen, _HUBS),
    ]
    if style.scene.is_solved:
        kept.append(top_nodes(style.distances, seen, _OUTERMOST))
    return np.unique(np.concatenate(kept))


def _footer(style: NodeStyle) -> Image.Image:
    """The legend, the bars and the status line. A long legend makes it taller."""
    tallest = _FOOTER_HEIGHT + _LINE_HEIGHT * (
        len(style.coloring.swatches) // 2 + len(style.scene.sides)
    )
    canvas, left = RasterCanvas(_WIDTH, tallest), _WIDTH - _BARS_WIDTH - _PAD - 12
    height = max(_FOOTER_HEIGHT, round(_legend(canvas, style, left - 2 * _PAD)) + 2 * _LINE_HEIGHT)
    _bars(canvas, style.scene, left, 26)
    canvas.write(_PAD, height - 15, status_line(style.scene), LIGHT.ink)
    return canvas.finished().crop((0, 0, _WIDTH, height))


def _legend(canvas: RasterCanvas, style: NodeStyle, right: float) -> float:
    """Returns the y of the legend's last line."""
    coloring, x, y = style.coloring, float(_PAD), 16.0
    if coloring.wheel:
        angles = np.linspace(0, 2 * np.pi, 48)
        ring = np.column_stack([x + 6 + 4.5 * np.cos(angles), y - 4.5 * np.sin(angles)])
        canvas.discs(ring, np.full(48, 2), np.insert(wheel_colors(angles, LIGHT), 3, 1, axis=1))
        x += 19
    if coloring.title:
        x = canvas.write(x, y, coloring.title, LIGHT.muted) + _PAD
    if coloring.gradient is not None:
        low, high = coloring.ends
        x = canvas.write(x, y, low, LIGHT.ink) + 6
        for step, color in enumerate(coloring.gradient[::8]):
            canvas.box((x + 3.5 * step, y - 4, x + 3.5 * step + 3.5, y + 4), rgba(color))
        x = canvas.write(x + 118, y, high, LIGHT.ink) + _PAD
    notes = filter(None, [style.sizing.title, *legend_notes(style.scene)])
    for text, swatch in [*coloring.swatches, *((note, None) for note in notes)]:
        if x + 13 + text_width(text) > right:
            x, y = _PAD, y + _LINE_HEIGHT
        if swatch:
            canvas.discs(np.array([[x + 4.5, y]]), np.array([4.5]), np.array([rgba(swatch)]) / 255)
            x += 13
        x = canvas.write(x, y, text, LIGHT.ink if swatch else LIGHT.muted) + _PAD
    return y


def _bars(canvas: RasterCanvas, scene: Scene, left: float, top: float) -> None:
    if not scene.lens.weights.any():
        return
    mu, shannon = scene.frame.concentrations, scene.frame.shannon_number
    slots = min(slot_count(leading_count(mu, shannon)), _BARS_WIDTH // 3)
    slot, bottom, middle = _BARS_WIDTH / slots, top + _BARS_HEIGHT, top + _BARS_HEIGHT / 2
    canvas.write(left, 16, "Concentrations μ", LIGHT.muted)
    canvas.box((left, middle, left + _BARS_WIDTH, middle + 1), rgba(LIGHT.guide, 0.7))
    canvas.write(left + _BARS_WIDTH + 3, middle, "½", LIGHT.muted)
    for k, value in enumerate(mu[:slots]):
        color = LIGHT.concentration[-1] if value > CONCENTRATED else LIGHT.neutral
        x, height = left + k * slot, max(1.5, _BARS_HEIGHT * value)
        canvas.box((x + slot / 8, bottom - height, x + slot * 7 / 8, bottom), rgba(color))
    # The dashed line at the Shannon number.
    for y in np.arange(top, bottom, 7) if shannon <= slots else ():
        x = left + shannon * slot
        canvas.box((x, y, x + 1, y + 4), rgba(LIGHT.ink, 0.75))
