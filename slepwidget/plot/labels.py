"""Names that keep clear of each other, by the rules of js/src/render/labels.ts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slepwidget.plot.picture import Picture, highest
from slepwidget.plot.placing import Camera
from slepwidget.plot.words import axis_name, node_names

FONT_SIZE = 11
# Up to this many nodes, every one is labelled that has room.
FEW_NODES = 120

_LEADING, _MOST_NAMED = 12, 2000
_SECTORS = 16
# Long names would bury the picture, so all labels together cover about a fifteenth of it.
_WIDTH_PER_AREA = 0.006
_HALF_HEIGHT = FONT_SIZE / 2 + 1
_ANGLES = np.array([0, 4, 2, 6, 1, 3, 5, 7]) * np.pi / 4
_SIDES = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])

Ruler = Callable[[str], float]
# The nodes to name: the prominent ones, none, or those that a mask marks.
Named = bool | np.ndarray


@dataclass(frozen=True)
class Label:
    """Text by the middle of its left side, in a view's pixels."""

    text: str
    x: float
    y: float
    width: float
    strong: bool = False

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.x - 2, self.y - _HALF_HEIGHT, self.x + self.width + 2, self.y + _HALF_HEIGHT


def place_labels(picture: Picture, camera: Camera, ruler: Ruler, named: Named) -> list[Label]:
    """The view's captions, then as many of the nodes' names as fit."""
    captions = (_axis_names if picture.is_slepian else _shelf_caption)(picture, camera, ruler)
    if named is False:
        return captions
    scene, nodes = picture.look.scene, _prominent(picture, camera, named)
    few, selected = len(scene.graph) <= FEW_NODES, scene.lens.weights[nodes] > 0
    most = FEW_NODES if few else (11 if picture.is_slepian else 4) * camera.size.prod() / 1e5
    # Labelled nodes lie apart, so that a label's owner is plain to see.
    spacing, insistent, room = 9 if few else 20, 5, _WIDTH_PER_AREA * camera.size.prod()
    if named is not True:
        most, spacing, insistent, room = len(nodes), 0, len(nodes), np.inf
    # The leading few are named even when they lie side by side.
    spacings = np.where(np.arange(len(nodes)) < _LEADING, min(spacing, 8), spacing)
    strong = selected | (not scene.lens.weights.any())
    centres = camera.project(picture.placing.points[nodes])
    radii = picture.look.sizing.of(nodes) * picture.magnification(camera) * (1 + 0.25 * selected)
    dots = np.hstack([centres - 0.8 * radii[:, None], centres + 0.8 * radii[:, None]])
    away = camera.project(np.zeros(2)) if picture.is_slepian else camera.size * [0, 1]

    labels: list[Label] = []
    taken = np.reshape([caption.box for caption in captions], (-1, 4))
    crowded = np.zeros(len(nodes), bool)
    for rank, name in enumerate(node_names(scene, nodes)):
        if len(labels) >= most or room < 0:
            break
        if crowded[rank] or not name.strip():
            continue
        width, sides = ruler(name), _SIDES[np.argsort(_SIDES @ (away - centres[rank]), stable=True)]
        half = np.array([width / 2 + 2, _HALF_HEIGHT])
        middles = centres[rank] + sides * (radii[rank] + 3) + sides.round() * (half - 2)
        boxes = np.hstack([middles - half, middles + half])
        free = (boxes[:, :2] > 0).all(axis=1) & (boxes[:, 2:] < camera.size).all(axis=1)
        free &= ~_overlaps(boxes, taken)
        clear = free & ~_overlaps(boxes, np.delete(dots, rank, axis=0))
        # The very first few are worth covering a dot for.
        options = np.flatnonzero(clear if clear.any() or len(labels) >= insistent else free)
        if len(options):
            x, y = middles[options[0]]
            labels.append(Label(name, x - width / 2, y, width, bool(strong[rank])))
            room -= width
            taken = np.vstack([taken, boxes[options[0]]])
            crowded |= np.hypot(*(centres - centres[rank]).T) < spacings
    return captions + labels


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    apart = (boxes[:, None, :2] >= others[:, 2:]) | (others[:, :2] >= boxes[:, None, 2:])
    return np.asarray(np.any(np.all(~apart, axis=2), axis=1))


def _prominent(picture: Picture, camera: Camera, named: Named) -> np.ndarray:
    """The outermost nodes of the Slepian view, or the network's hubs."""
    scene, wanted = picture.look.scene, camera.sees(picture.placing.points)
    scores = picture.look.distances if picture.is_slepian else scene.graph.degrees
    if named is not True:
        return highest(scores, np.flatnonzero(wanted & named), _MOST_NAMED)
    if len(scores) > FEW_NODES:
        if picture.is_slepian:
            wanted &= scores > 0.12 / picture.zoom[0]
        elif scene.lens.weights.any():
            wanted &= scene.lens.weights > 0
    if not picture.is_slepian:
        return highest(scores, np.flatnonzero(wanted), FEW_NODES)
    outer = highest(scores, np.flatnonzero(wanted), 8 * FEW_NODES)
    return _tips_first(outer, picture.placing.points[outer])[:FEW_NODES]


def _tips_first(nodes: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The tip of each branch comes ahead of another's flank."""
    x, y = points.T
    radii, tips = np.hypot(x, y), np.full(_SECTORS, 1e-12)
    sectors = np.round(np.arctan2(y, x) * _SECTORS / (2 * np.pi)).astype(int) % _SECTORS
    np.maximum.at(tips, sectors, radii)
    return nodes[np.argsort(-(radii**3) / tips[sectors] ** 2, stable=True)]


def _shelf_caption(picture: Picture, camera: Camera, ruler: Ruler) -> list[Label]:
    if picture.placing.shelf is None:
        return []
    count, corner = picture.placing.shelf
    text, (x, y) = f"{count:,} with no position", camera.project(corner)
    inside = 0 <= x <= camera.size[0] - ruler(text) and 16 <= y <= camera.size[1]
    return [Label(text, x, y - 9, ruler(text))] if inside else []


def _axis_names(picture: Picture, camera: Camera, ruler: Ruler) -> list[Label]:
    """Each axis is named at the end that it points to."""
    scene, origin = picture.look.scene, camera.project(np.zeros(2))
    labels: list[Label] = []
    for vector, way in zip((scene.frame.x, scene.frame.y), picture.look.directions, strict=True):
        text, way = axis_name(scene, vector), way * [1, -1]
        width = ruler(text)
        inset = np.array([width / 2 + 6, 10])
        gaps = np.where(way > 0, camera.size - inset, inset) - origin
        reach = np.abs(gaps[way != 0] / way[way != 0]).min()
        lift = [0, 16 if abs(way[1]) < 0.2 else 0]
        x, y = np.clip(origin + reach * way - lift, inset, camera.size - inset)
        for other in labels:
            if abs(other.y - y) < 13 and abs(other.x + width / 2 - x) < 2 * inset[0]:
                y = other.y + (-14 if other.y > camera.size[1] / 2 else 14)
        labels.append(Label(text, x - width / 2, y, width))
    return labels


def guide_lines(picture: Picture, camera: Camera) -> np.ndarray:
    """The axes through the origin, or the line above the shelf, in the picture's own units."""
    if picture.is_slepian:
        far = np.hypot(*camera.centre) + np.hypot(*camera.size) / camera.scale
        return np.stack([-far * picture.look.directions, far * picture.look.directions], axis=1)
    if picture.placing.shelf is None:
        return np.empty((0, 2, 2))
    corner = picture.placing.shelf[1]
    return np.array([[corner, [picture.placing.high[0], corner[1]]]])
