"""Which nodes are named, and where their names go so that none overlap."""

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.guides import TextWidth, guide_captions
from slepwidget.render.node_discs import node_scale
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import Label, display_names, shortened
from slepwidget.scene.opaque_codes import are_opaque_codes
from slepwidget.scene.parts import has_numbered_nodes
from slepwidget.scene.shared import LABEL_DENSITY, LABELS, LIMITS, TEXT_LENGTHS

# The nodes to name: True for the prominent ones, False for none, or a mask.
Named = bool | np.ndarray

# How many nodes are tried for a name. A graph with more counts as large here.
_MOST_CANDIDATES = LIMITS["labelled_nodes"]
_MOST_FROM_MASK = 2000
_SCORE_STEPS = 100_000
_HALF_HEIGHT = LABELS["font_size"] / 2 + 1
_PADDING = LABELS["padding"]
# The eight directions from a node to its label. Of two equally good, the earlier is used.
_ANGLES = np.array([0, 4, 2, 6, 1, 3, 5, 7]) * np.pi / 4
_SIDES = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def place_labels(
    picture: Picture, camera: Camera, text_width: TextWidth, named: Named = True
) -> list[Label]:
    """The guides' captions, then as many of the nodes' names as fit."""
    prominent = _prominent(picture, camera)
    discs = _disc_boxes(picture, camera, prominent)
    captions: list[Label] = []
    for places in guide_captions(picture, camera, text_width):
        # A caption avoids the other captions, and then covers as few nodes as it can.
        boxes = _label_boxes(places)
        overlaps = _overlap_counts(boxes, _label_boxes(captions))
        best = np.lexsort((_overlap_counts(boxes, discs), overlaps))[0]
        # A branch whose name has no room still has it in the list and the legend.
        if not overlaps[best] or places[best].branch is None:
            captions.append(places[best])
    if named is False:
        return captions
    if named is True:
        return captions + _place_names(
            picture, camera, text_width, prominent, captions, is_automatic=True
        )
    seen = np.flatnonzero(camera.in_view(picture.projection.points) & named)
    nodes = top_nodes(_prominence(picture), seen, _MOST_FROM_MASK)
    return captions + _place_names(picture, camera, text_width, nodes, captions, is_automatic=False)


def _place_names(
    picture: Picture,
    camera: Camera,
    text_width: TextWidth,
    nodes: np.ndarray,
    captions: list[Label],
    is_automatic: bool,
) -> list[Label]:
    """Name the nodes in order. Automatic names are kept sparse; others only must not overlap."""
    scene = picture.scene
    if is_automatic:
        most, may_cover = _label_count(picture, camera), LABELS["may_cover_nodes"]
        # Named nodes keep a distance, so that it is clear whose name each is.
        spacing = LABELS["spacing_small" if len(scene.graph) <= _MOST_CANDIDATES else "spacing"]
        # Long names would hide the picture, so the labels' total width is limited.
        width_left = LABELS["width_per_area"] * camera.size.prod()
    else:
        most, may_cover, spacing, width_left = len(nodes), len(nodes), 0, np.inf
    is_top = np.arange(len(nodes)) < LABELS["top_ranks"]
    spacings = np.where(is_top, min(spacing, LABELS["top_rank_spacing"]), spacing)
    emphasised = (scene.lens.weights[nodes] > 0) | (not scene.lens.weights.any())
    # The branches' names come first, so the nodes' are grey beside them.
    emphasised &= all(caption.branch is None for caption in captions)
    centres = camera.to_pixels(picture.projection.points[nodes])
    gaps = _radii(picture, camera, nodes) + LABELS["gap"]
    discs, taken = _disc_boxes(picture, camera, nodes), _label_boxes(captions)
    # A label prefers the side of its node that faces away from this pixel.
    away = camera.to_pixels(np.zeros(2)) if picture.is_slepian else camera.size * [0, 1]

    labels: list[Label] = []
    crowded = np.zeros(len(nodes), bool)
    for rank, full_name in enumerate(display_names(scene, nodes)):
        name = shortened(full_name, TEXT_LENGTHS["node"])
        if len(labels) >= most or width_left < 0:
            break
        if crowded[rank] or not name.strip():
            continue
        width, centre = text_width(name), centres[rank]
        sides = _SIDES[np.argsort(_SIDES @ (away - centre), stable=True)]
        half = np.array([width / 2 + _PADDING, _HALF_HEIGHT])
        middles = centre + sides * gaps[rank] + sides.round() * (half - _PADDING)
        boxes = np.hstack([middles - half, middles + half])
        inside = (boxes[:, :2] > 0).all(axis=1) & (boxes[:, 2:] < camera.size).all(axis=1)
        free = inside & (_overlap_counts(boxes, taken) == 0)
        off_nodes = free & (_overlap_counts(boxes, np.delete(discs, rank, axis=0)) == 0)
        # The first few labels may cover another node if they have no other place.
        options = np.flatnonzero(off_nodes if off_nodes.any() or len(labels) >= may_cover else free)
        if len(options):
            x, y = middles[options[0]]
            labels.append(Label(name, x - width / 2, y, width, bool(emphasised[rank])))
            width_left -= width
            taken = np.vstack([taken, boxes[options[0]]])
            crowded |= np.hypot(*(centres - centre).T) < spacings
    return labels


def top_nodes(scores: np.ndarray, among: np.ndarray, most: int) -> np.ndarray:
    """The `most` of the nodes `among` with the highest scores, highest first."""
    values = scores[among]
    if len(among) > most:
        # Partitioning first saves a sort of all the nodes. Of equal scores, the first are kept.
        least = np.partition(values, -most)[-most]
        above = np.flatnonzero(values > least)
        kept = np.append(above, np.flatnonzero(values == least)[: most - len(above)])
        among, values = among[kept], values[kept]
    return among[np.argsort(-values, kind="stable")]


def _label_count(picture: Picture, camera: Camera) -> int:
    """The most names to show. For a large graph, LABEL_DENSITY gives them per 100,000 px²."""
    scene = picture.scene
    if scene.view.label is None and are_opaque_codes(scene.graph.labels):
        return 0
    if len(scene.graph) <= _MOST_CANDIDATES:
        return _MOST_CANDIDATES
    numbered = scene.view.label is None and has_numbered_nodes(scene.graph)
    density = LABEL_DENSITY["slepian" if picture.is_slepian else "network"]
    return int(density["numbers" if numbered else "names"] * camera.size.prod() / 1e5 + 0.5)


def _radii(picture: Picture, camera: Camera, nodes: np.ndarray) -> np.ndarray:
    radii = picture.style.sizing.radii(nodes) * node_scale(picture, camera)
    return radii * np.where(picture.scene.lens.weights[nodes] > 0, LABELS["selected_scale"], 1)


def _disc_boxes(picture: Picture, camera: Camera, nodes: np.ndarray) -> np.ndarray:
    """The box around each node that labels avoid: left, top, right and bottom."""
    centres = camera.to_pixels(picture.projection.points[nodes])
    reach = LABELS["node_clearance"] * _radii(picture, camera, nodes)[:, None]
    return np.hstack([centres - reach, centres + reach])


def _label_boxes(labels: list[Label]) -> np.ndarray:
    boxes = [
        (x - _PADDING, y - _HALF_HEIGHT, x + width + _PADDING, y + _HALF_HEIGHT)
        for _, x, y, width, *_ in labels
    ]
    return np.reshape(boxes, (-1, 4))


def _overlap_counts(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the `others` each box overlaps."""
    apart = (boxes[:, None, :2] >= others[:, 2:]) | (others[:, :2] >= boxes[:, None, 2:])
    return (~apart.any(axis=2)).sum(axis=1)


def _prominence(picture: Picture) -> np.ndarray:
    return picture.style.distances if picture.is_slepian else picture.scene.graph_on_show.degrees


def _prominent(picture: Picture, camera: Camera) -> np.ndarray:
    """The outermost nodes of the Slepian view, or the network's hubs, most prominent first."""
    scores, weights = _prominence(picture), picture.scene.lens.weights
    wanted, is_large = camera.in_view(picture.projection.points), len(scores) > _MOST_CANDIDATES
    if not picture.is_slepian:
        if is_large and weights.any():
            wanted &= weights > 0
        return top_nodes(scores, np.flatnonzero(wanted), _MOST_CANDIDATES)
    if is_large:
        zoom_factor, _, _ = picture.zoom
        wanted &= scores > LABELS["min_distance"] / zoom_factor
    outer = top_nodes(scores, np.flatnonzero(wanted), int(LABELS["outer_candidates"]))
    return _tips_first(outer, picture.projection.points[outer])[:_MOST_CANDIDATES]


def _tips_first(nodes: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Sort by radius, favouring each direction's farthest node, so short branches get a name."""
    (x, y), count = points.T, int(LABELS["sectors"])
    radii, tips = np.hypot(x, y), np.full(count, 1e-12)
    sectors = np.round(np.arctan2(y, x) * count / (2 * np.pi)).astype(int) % count
    np.maximum.at(tips, sectors, radii)
    scores = radii * (radii / tips[sectors]) ** 2
    # In the branch view all tips are equally far out, but for rounding.
    return nodes[np.lexsort((nodes, -np.round(_SCORE_STEPS * scores / tips.max())))]
