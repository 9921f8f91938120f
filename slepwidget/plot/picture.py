"""One of the two views as dots, lines and names, by the rules of js/src/render/picture.ts."""

from dataclasses import dataclass

import numpy as np

from slepwidget.plot import theme
from slepwidget.plot.look import Look
from slepwidget.plot.placing import Camera, Placing, around_origin, place_nodes
from slepwidget.scene.parts import edge_strengths
from slepwidget.scene.view import Zoom

# Up to this many edges, the Slepian view shows them too.
STROKED_EDGES = 1200
# More are a haze, which is about this opaque where it lies.
_HAZE = 0.13
_CELL = 4


@dataclass(frozen=True, eq=False)
class Dots:
    """Nodes in drawing order. Those that are `rimmed` have an outline in their `rims` colour."""

    nodes: np.ndarray
    radii: np.ndarray
    colors: np.ndarray
    alphas: np.ndarray
    rimmed: np.ndarray
    rims: np.ndarray


@dataclass(frozen=True, eq=False)
class Lines:
    """Edges as n × 2 × 2 ends, with strengths from −1 to 1."""

    ends: np.ndarray
    strengths: np.ndarray

    def strokes(self, camera: Camera) -> tuple[np.ndarray, np.ndarray]:
        """Each line's width in pixels, and its opacity."""
        shares, room = np.abs(self.strengths), min(1, np.sqrt(160 / max(1, len(self.ends))))
        widths = 0.5 + 2 * shares**2 * room
        alphas = (0.12 + 0.42 * shares + 0.15 * (self.strengths < 0)) * room**0.55
        if len(self.ends) > STROKED_EDGES:
            opacity = self._opacity(camera, widths * alphas)
            # Fainter lines would round to nothing in an 8-bit image.
            alphas = np.maximum(alphas * _HAZE / max(opacity, _HAZE), 0.02)
        return widths, alphas

    def _opacity(self, camera: Camera, inks: np.ndarray) -> float:
        """The mean ink on the parts of the view that lines cross."""
        starts, ends = camera.project(self.ends).transpose(1, 0, 2)
        along = np.random.default_rng(0).random((max(4, 200_000 // len(inks)), len(inks), 1))
        spots = (starts + along * (ends - starts)).reshape(-1, 2)
        amounts = np.tile(inks * np.hypot(*(ends - starts).T) / len(along), len(along))
        cells = [np.arange(0, side + _CELL, _CELL) for side in camera.size]
        ink = np.histogram2d(spots[:, 0], spots[:, 1], cells, weights=amounts)[0]
        return float(ink.sum() / max(1, np.count_nonzero(ink)) / _CELL**2)


@dataclass(frozen=True, eq=False)
class Picture:
    """The network view or the Slepian view, in the units of its own points."""

    look: Look
    placing: Placing
    zoom: Zoom
    is_slepian: bool

    @classmethod
    def of_network(cls, look: Look) -> "Picture":
        view = look.scene.view
        return cls(look, place_nodes(look.scene.positions, view.rotation), view.network_zoom, False)

    @classmethod
    def of_slepians(cls, look: Look) -> "Picture":
        return cls(look, around_origin(look.points), look.scene.view.slepian_zoom, True)

    @property
    def is_map(self) -> bool:
        return not self.is_slepian and self.look.scene.positions.kind == "map"

    @property
    def has_edges(self) -> bool:
        scene = self.look.scene
        return scene.view.edges and not (self.is_slepian and scene.graph.n_edges > STROKED_EDGES)

    def camera(self, width: float, height: float) -> Camera:
        return Camera.framing(self.placing, self.zoom, width, height)

    def magnification(self, camera: Camera) -> float:
        """What multiplies every radius in a view of this size and zoom."""
        power = 0.3 if len(self.placing.points) > 400 else 0.1
        return float(np.sqrt(np.sqrt(camera.size.prod()) / 470) * min(2.2, self.zoom[0] ** power))

    def dots(self, camera: Camera, nodes: np.ndarray | None = None) -> Dots:
        """All nodes, or some. The selected ones come last, larger, solid and outlined."""
        everyone = self.look.scene.lens.weights
        nodes = np.arange(len(everyone)) if nodes is None else nodes
        radii, depths = self.look.sizing.of(nodes), self.placing.depths
        order = np.lexsort((radii if depths is None else -depths[nodes], everyone[nodes] > 0))
        nodes, radii = nodes[order], radii[order] * self.magnification(camera)
        weights, few = everyone[nodes], len(everyone) <= 400
        solid = 1.0 if few else 0.6 if len(everyone) > 20_000 else 0.85
        colors = self.look.coloring.of(nodes)
        if everyone.any():
            faint = 0.5 if few else 0.42 * solid
            radii = radii * (0.8 + (0.3 if few else 0.4) * weights)
            alphas = faint + (max(solid, 0.9) - faint) * weights
            rimmed = (weights > 0.5) & (radii > 2)
            rims = colors + (theme.rgb(theme.INK) - colors) * (0.78 if few else 0.47)
        else:
            alphas, rimmed, rims = np.full(len(nodes), solid), radii > 3, np.ones_like(colors)
        return Dots(nodes, radii, colors, np.where(rimmed, 1.0, alphas), rimmed, rims)

    def lines(self, most: int) -> Lines:
        """The edges, evenly thinned to `most`."""
        edges = edge_strengths(self.look.scene.graph)
        kept = evenly(edges.nnz, most)
        sources = np.searchsorted(edges.indptr, kept, side="right") - 1
        return self.joining(sources, edges.indices[kept], edges.data[kept] / 127)

    def joining(self, sources: np.ndarray, targets: np.ndarray, strengths: np.ndarray) -> Lines:
        """Lines between nodes. On a map, the short way may lead round the back of the world."""
        ends = np.stack([self.placing.points[sources], self.placing.points[targets]], axis=1)
        if not self.is_map:
            return Lines(ends, strengths)
        across = ends[:, 1, 0] - ends[:, 0, 0]
        behind = np.abs(across) > np.pi
        shifts, arrivals = 2 * np.pi * np.sign(across[behind]), ends[behind]
        ends[behind, 1, 0] -= shifts
        arrivals[:, 0, 0] += shifts
        return Lines(np.concatenate([ends, arrivals]), np.append(strengths, strengths[behind]))


def leading_count(concentrations: np.ndarray, shannon: float) -> int:
    """How many of the leading μ are worth drawing: those around the fall."""
    before_the_fall = max(shannon, float(np.count_nonzero(concentrations > 0.25)))
    return int(np.ceil(1.3 * before_the_fall)) + 6


def evenly(count: int, most: int) -> np.ndarray:
    """At most `most` of the numbers below `count`, evenly spread."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))


def highest(scores: np.ndarray, among: np.ndarray, most: int) -> np.ndarray:
    """The `most` of the nodes `among` with the highest scores, highest first."""
    values = scores[among]
    if len(among) > most:
        least = np.partition(values, -most)[-most]
        above = np.flatnonzero(values > least)
        kept = np.append(above, np.flatnonzero(values == least)[: most - len(above)])
        among, values = among[kept], values[kept]
    return among[np.argsort(-values, kind="stable")]
