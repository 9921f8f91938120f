"""The network, coloured by group."""

from collections.abc import Callable
from importlib.resources import files

import anywidget
import numpy as np
import traitlets
from scipy import sparse

from slepwidget.classroom.panel import Panel
from slepwidget.classroom.terms import TERMS
from slepwidget.classroom.theme import INK, group_variables
from slepwidget.community import MergeTree, Partition
from slepwidget.graph import Graph
from slepwidget.layout.forces import separate
from slepwidget.scene.positions import find_positions

_MAX_EDGES = 2000
_MAX_NAMED_NODES = 40
# Nodes lie within ±_ASPECT across and ±1 up. The sizes below are in the same units.
_ASPECT = 1.3
_BORDER = 0.16
_NAMED_DIAMETER = 0.225
_SPACING_PER_DIAMETER = 1.2


class NetworkView(anywidget.AnyWidget):
    """Draws the network, and shows the node or the term under the pointer in any panel.

    js/src/classroom/model.ts says what the traits hold.
    """

    _esm = (files("slepwidget") / "static" / "lab.js").read_text(encoding="utf-8")
    drawing = traitlets.Dict().tag(sync=True)
    grouping = traitlets.Dict().tag(sync=True)
    terms = traitlets.Dict(TERMS).tag(sync=True)


class NetworkPanel(Panel):
    def __init__(self, graph: Graph, names: list[str], on_click: Callable[[int], None]) -> None:
        named = len(graph) <= _MAX_NAMED_NODES and max(map(len, names)) <= 2
        diameter = float(np.clip(1.25 / np.sqrt(len(graph)), 0.06, 0.17))
        diameter = _NAMED_DIAMETER if named else diameter
        size = 2 * (np.array([_ASPECT, 1]) + _BORDER)
        places = 0.5 + _places(graph, _SPACING_PER_DIAMETER * diameter) * (1, -1) / size
        drawing = {
            "names": names,
            "places": places.round(4).tolist(),
            "diameter": float(diameter / size[0]),
            "aspect": float(size[0] / size[1]),
            "named": named,
            "edges": _heaviest_edges(graph),
        }
        self.view = NetworkView(drawing=drawing)
        self.view.on_msg(lambda _, message, __: on_click(message["clicked"]))
        too_many = graph.n_edges > _MAX_EDGES
        self._omitted = f"; {_MAX_EDGES:,} of {graph.n_edges:,} edges" if too_many else ""
        super().__init__("network", self.view)

    def show(
        self,
        partition: Partition,
        tree: MergeTree,
        detail: str,
        ringed: list[int],
        chances: np.ndarray | None,
    ) -> None:
        """Colour by group. With `chances`, fade the nodes that a walker is unlikely to be on."""
        groups, memberships = partition.labels.to_numpy() - 1, partition.memberships
        # The exponent keeps small chances visible on a projector.
        strength = np.ones(len(groups)) if chances is None else (chances / chances.max()) ** 0.7
        opacities = (0.14 + 0.86 * strength).round(3)
        on_full_color = (opacities > 0.78) & (memberships is None)
        inks = np.where(on_full_color, np.take(group_variables(partition, "text"), groups), INK)
        self.set_title("Network", detail + self._omitted)
        self.view.grouping = {
            "groups": groups.tolist(),
            "fills": group_variables(partition),
            "inks": inks.tolist(),
            "memberships": None if memberships is None else memberships.round(5).values.tolist(),
            "chances": None if chances is None else chances.tolist(),
            "opacities": opacities.tolist(),
            "ringed": ringed,
            "sorted": np.argsort(groups, kind="stable").tolist(),
            "leaves": tree.leaf_order().tolist(),
        }


def _heaviest_edges(graph: Graph) -> list[dict[str, object]]:
    """The edges to draw, in two sets with a style each: up to the mean weight, and above it."""
    edges = sparse.triu(graph.adjacency, format="coo")
    # Shuffled first, so that among equal weights no part of the graph is favoured.
    shuffled = np.random.default_rng(0).permutation(edges.nnz)
    drawn = shuffled[np.argsort(-edges.data[shuffled], kind="stable")[:_MAX_EDGES]]
    ends = np.column_stack([edges.row, edges.col])[drawn]
    heavy = edges.data[drawn] > edges.data[drawn].mean() * (1 + 1e-9)
    fading = min(1.0, float(np.sqrt(400 / len(drawn))))
    return [
        {"ends": ends[mask].tolist(), "width": width, "opacity": opacity * fading}
        for mask, width, opacity in ((~heavy, 1, 0.35), (heavy, 1.8, 0.55))
    ]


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
