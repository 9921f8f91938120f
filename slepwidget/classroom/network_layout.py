"""Where the lab's network has its nodes, edges and names, on screen and in the still picture."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.classroom.shown import Shown
from slepwidget.classroom.theme import INK, group_variables
from slepwidget.graph import Graph
from slepwidget.layout.forces import separate
from slepwidget.raster.canvas import text_width
from slepwidget.render.picture_text import shortened
from slepwidget.scene.positions import find_positions
from slepwidget.scene.shared import LABELS, TEXT_LENGTHS

_MAX_EDGES = 2000
_MAX_NAMED_NODES = 40
# Nodes lie within ±_ASPECT across and ±1 up. The sizes below are in the same units.
_ASPECT = 1.3
_BORDER = 0.16
_NAMED_DIAMETER = 0.225
_SPACING_PER_DIAMETER = 1.2
_SIZE = 2 * (np.array([_ASPECT, 1]) + _BORDER)
# The drawing is about this many pixels wide. Names are placed for that, and scale with it.
_USUAL_WIDTH = 320


class Edges(NamedTuple):
    """Edges that are drawn alike. `ends` has the positions of each one's two nodes."""

    ends: np.ndarray
    width: float
    opacity: float


@dataclass(frozen=True, eq=False)
class NetworkLayout:
    """Places are shares of the drawing's width and height, and sizes are shares of its width.

    Attributes:
        named: Whether the names are short enough to be written on the nodes.
        tags: Otherwise, the names that fit beside their nodes, each with its middle.
        omitted: What the heading says of edges that are left out.
    """

    names: list[str]
    places: np.ndarray
    diameter: float
    named: bool
    tags: list[tuple[str, float, float]]
    edges: list[Edges]
    omitted: str
    aspect: float = float(_SIZE[0] / _SIZE[1])
    font_size: float = LABELS["font_size"] / _USUAL_WIDTH

    @classmethod
    def of(cls, graph: Graph, names: list[str]) -> "NetworkLayout":
        named = len(graph) <= _MAX_NAMED_NODES and max(map(len, names)) <= 2
        diameter = float(np.clip(1.25 / np.sqrt(len(graph)), 0.06, 0.17))
        diameter = _NAMED_DIAMETER if named else diameter
        places = _places(graph, _SPACING_PER_DIAMETER * diameter) * (1, -1) + _SIZE / 2
        tags = [] if named else _tags(names, places, diameter / 2, graph.degrees)
        too_many = graph.n_edges > _MAX_EDGES
        omitted = f"; {_MAX_EDGES:,} of {graph.n_edges:,} edges" if too_many else ""
        edges = _heaviest_edges(graph)
        return cls(names, places / _SIZE, float(diameter / _SIZE[0]), named, tags, edges, omitted)


def fading(shown: Shown) -> tuple[np.ndarray, np.ndarray]:
    """Each node's opacity, which is low where a walker is unlikely, and a colour for its name."""
    partition, chances = shown.partition, shown.chances
    # The exponent keeps small chances visible on a projector.
    strength = np.ones(len(partition)) if chances is None else (chances / chances.max()) ** 0.7
    opacities = (0.14 + 0.86 * strength).round(3)
    on_full_color = (opacities > 0.78) & (partition.memberships is None)
    legible = np.take(group_variables(partition, "text"), partition.labels.to_numpy() - 1)
    return opacities, np.where(on_full_color, legible, INK)


def _tags(
    names: list[str], places: np.ndarray, radius: float, degrees: np.ndarray
) -> list[tuple[str, float, float]]:
    """The names that fit beside their nodes. The best connected nodes go first.

    A name keeps clear of other nodes and names, so that it is plain whose it is.
    """
    pixel, tags = _SIZE[0] / _USUAL_WIDTH, []
    sides, clearance = np.array([[1, 0], [-1, 0], [0, -1], [0, 1]]), 4 * pixel
    # The nodes and then the names, as the middles and half sizes of boxes.
    middles, halves = places, np.zeros_like(places)
    margins = np.full(len(places), radius + clearance)
    for node in np.argsort(-degrees, kind="stable"):
        text = shortened(names[node], TEXT_LENGTHS["node"])
        half = pixel * np.array([text_width(text), LABELS["font_size"]]) / 2
        for side in sides:
            middle = np.clip(places[node] + side * (radius + half + 2 * pixel), half, _SIZE - half)
            gaps = np.hypot(*np.maximum(np.abs(middles - middle) - halves - half, 0).T)
            if gaps[node] >= radius and (np.delete(gaps - margins, node) >= 0).all():
                middles, halves = np.vstack([middles, middle]), np.vstack([halves, half])
                margins = np.append(margins, clearance)
                x, y = (middle / _SIZE).round(4).tolist()
                tags.append((text, x, y))
                break
    return tags


def _heaviest_edges(graph: Graph) -> list[Edges]:
    """The edges to draw, in two sets with a style each: up to the mean weight, and above it."""
    edges = sparse.triu(graph.adjacency, format="coo")
    # Shuffled first, so that among equal weights no part of the graph is favoured.
    shuffled = np.random.default_rng(0).permutation(edges.nnz)
    drawn = shuffled[np.argsort(-edges.data[shuffled], kind="stable")[:_MAX_EDGES]]
    ends = np.column_stack([edges.row, edges.col])[drawn]
    heavy = edges.data[drawn] > edges.data[drawn].mean() * (1 + 1e-9)
    faint = min(1.0, float(np.sqrt(400 / len(drawn))))
    return [Edges(ends[~heavy], 1, 0.35 * faint), Edges(ends[heavy], 1.8, 0.55 * faint)]


def _places(graph: Graph, min_distance: float) -> np.ndarray:
    """The nodes' own positions or the force layout, fitted to the panel with room for each."""
    positions = find_positions(graph, graph.nodes)
    if np.isnan(positions.coordinates).any():
        positions = find_positions(graph, graph.nodes, "layout")
    places = _fitted(positions.coordinates[:, :2], stretch=not positions.columns)
    if positions.columns:
        return places
    for _ in range(3):
        apart = separate(places[:, 0] + 1j * places[:, 1], min_distance)
        places = _fitted(np.column_stack([apart.real, apart.imag]), stretch=True)
    return places


def _fitted(places: np.ndarray, stretch: bool) -> np.ndarray:
    """Centred and scaled to the panel. With `stretch`, one axis may get up to 1.5× the scale."""
    centred = places - (places.min(axis=0) + places.max(axis=0)) / 2
    reach = np.abs(centred).max(axis=0) / (_ASPECT, 1)
    return centred / (np.maximum(reach, reach.max() / 1.5) if stretch else reach.max())
