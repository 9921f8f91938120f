"""Which nodes are named, and where their names go so that none overlap."""

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.guides import TextWidth, guide_labels
from slepwidget.render.node_discs import node_scale
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import Label, node_names
from slepwidget.scene.identifiers import are_identifiers
from slepwidget.scene.parts import has_numbered_nodes
from slepwidget.scene.shared import LABEL_DENSITY, LABELS, LIMITS

# The nodes to name: True for the prominent ones, False for none, or a mask.
Named = bool | np.ndarray

_FEW_NODES = LIMITS["labelled_nodes"]
_MOST_NAMED = 2000
_HALF_HEIGHT = LABELS["font_size"] / 2 + 1
_PADDING = LABELS["padding"]
# The eight directions in which a label can stand from its node.
_ANGLES = np.array([0, 4, 2, 6, 1, 3, 5, 7]) * np.pi / 4
_SIDES = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def place_labels(
    picture: Picture, camera: Camera, text_width: TextWidth, named: Named = True
) -> list[Label]:
    """The guides' labels, then as many of the nodes' names as fit."""
    captions = guide_labels(picture, camera, text_width)
    if named is False:
        return captions
    scene, nodes = picture.scene, _candidates(picture, camera, named)
    if named is True:
        most, may_cover = _label_count(picture, camera), LABELS["may_cover_nodes"]
        # Named nodes keep a distance, so that it is clear whose name each is.
        spacing = LABELS["spacing_small" if len(scene.graph) <= _FEW_NODES else "spacing"]
        # Long names would hide the picture, so the labels' total width is limited.
        room = LABELS["width_per_area"] * camera.size.prod()
    else:
        most, may_cover, spacing, room = len(nodes), len(nodes), 0, np.inf
    leading = np.arange(len(nodes)) < LABELS["leading"]
    spacings = np.where(leading, min(spacing, LABELS["spacing_leading"]), spacing)
    selected = scene.lens.weights[nodes] > 0
    strong = selected | (not scene.lens.weights.any())
    centres = camera.to_pixels(picture.projection.points[nodes])
    radii = picture.style.sizing.radii(nodes) * node_scale(picture, camera)
    radii = radii * np.where(selected, LABELS["selected_scale"], 1)
    clearance = LABELS["node_clearance"] * radii[:, None]
    discs = np.hstack([centres - clearance, centres + clearance])
    # A label prefers the side of its node that faces away from this pixel.
    away = camera.to_pixels(np.zeros(2)) if picture.is_slepian else camera.size * [0, 1]

    labels: list[Label] = []
    taken = np.reshape([_box(caption) for caption in captions], (-1, 4))
    crowded = np.zeros(len(nodes), bool)
    for rank, name in enumerate(node_names(scene, nodes)):
        if len(labels) >= most or room < 0:
            break
        if crowded[rank] or not name.strip():
            continue
        width, centre = text_width(name), centres[rank]
        sides = _SIDES[np.argsort(_SIDES @ (away - centre), stable=True)]
        half = np.array([width / 2 + _PADDING, _HALF_HEIGHT])
        middles = centre + sides * (radii[rank] + LABELS["gap"]) + sides.round() * (half - _PADDING)
        boxes = np.hstack([middles - half, middles + half])
        free = (boxes[:, :2] > 0).all(axis=1) & (boxes[:, 2:] < camera.size).all(axis=1)
        free &= ~_overlaps(boxes, taken)
        clear = free & ~_overlaps(boxes, np.delete(discs, rank, axis=0))
        # The first few labels may cover another node if they have no other place.
        options = np.flatnonzero(clear if clear.any() or len(labels) >= may_cover else free)
        if len(options):
            x, y = middles[options[0]]
            labels.append(Label(name, x - width / 2, y, width, bool(strong[rank])))
            room -= width
            taken = np.vstack([taken, boxes[options[0]]])
            crowded |= np.hypot(*(centres - centre).T) < spacings
    return captions + labels


def highest(scores: np.ndarray, among: np.ndarray, most: int) -> np.ndarray:
    """The `most` of the nodes `among` with the highest scores, highest first."""
    values = scores[among]
    if len(among) > most:
        least = np.partition(values, -most)[-most]
        above = np.flatnonzero(values > least)
        kept = np.append(above, np.flatnonzero(values == least)[: most - len(above)])
        among, values = among[kept], values[kept]
    return among[np.argsort(-values, kind="stable")]


def _label_count(picture: Picture, camera: Camera) -> int:
    """A large graph gets a number of labels for each 100,000 px², and fewer if they are numbers."""
    scene = picture.scene
    if scene.view.label is None and are_identifiers(scene.graph.labels):
        return 0
    if len(scene.graph) <= _FEW_NODES:
        return _FEW_NODES
    numbered = scene.view.label is None and has_numbered_nodes(scene.graph)
    density = LABEL_DENSITY["slepian" if picture.is_slepian else "network"]
    return int(density["numbers" if numbered else "names"] * camera.size.prod() / 1e5 + 0.5)


def _box(label: Label) -> tuple[float, float, float, float]:
    _, x, y, width, _ = label
    return x - _PADDING, y - _HALF_HEIGHT, x + width + _PADDING, y + _HALF_HEIGHT


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    apart = (boxes[:, None, :2] >= others[:, 2:]) | (others[:, :2] >= boxes[:, None, 2:])
    return np.asarray(np.any(np.all(~apart, axis=2), axis=1))


def _candidates(picture: Picture, camera: Camera, named: Named) -> np.ndarray:
    """The outermost nodes of the Slepian view, or the network's hubs, most prominent first."""
    scene, wanted = picture.scene, camera.in_view(picture.projection.points)
    scores = picture.style.distances if picture.is_slepian else scene.graph.degrees
    if named is not True:
        return highest(scores, np.flatnonzero(wanted & named), _MOST_NAMED)
    if len(scores) > _FEW_NODES:
        if picture.is_slepian:
            wanted &= scores > LABELS["min_distance"] / picture.zoom[0]
        elif scene.lens.weights.any():
            wanted &= scene.lens.weights > 0
    if not picture.is_slepian:
        return highest(scores, np.flatnonzero(wanted), _FEW_NODES)
    outer = highest(scores, np.flatnonzero(wanted), int(LABELS["outer_candidates"]))
    return _tips_first(outer, picture.projection.points[outer])[:_FEW_NODES]


def _tips_first(nodes: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Favours the farthest node in each direction, so that short branches get a name too."""
    (x, y), count = points.T, int(LABELS["sectors"])
    radii, tips = np.hypot(x, y), np.full(count, 1e-12)
    sectors = np.round(np.arctan2(y, x) * count / (2 * np.pi)).astype(int) % count
    np.maximum.at(tips, sectors, radii)
    return nodes[np.argsort(-(radii**3) / tips[sectors] ** 2, stable=True)]
