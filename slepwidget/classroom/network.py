"""The network, coloured by group, and the matrix sorted by group."""

from collections.abc import Callable
from io import BytesIO

import bqplot as bq
import ipywidgets as widgets
import numpy as np
from scipy import sparse

from slepwidget.classroom import theme
from slepwidget.classroom.panel import PLAIN_MARGIN, Panel, paths, update
from slepwidget.graph import Graph
from slepwidget.layout.forces import separate
from slepwidget.plot.communities import matrix_image
from slepwidget.scene.positions import find_positions
from slepwidget.scene.shared import DARK, LIGHT

_MAX_EDGES = 2000
_NAMED_NODES = 40
_ASPECT = 1.4
_THEMES = (LIGHT, DARK)


def node_names(graph: Graph) -> list[str]:
    """Each node's value in the column "label", else its label."""
    labels = graph.labels.astype(object).to_series()
    shown = graph.nodes["label"].astype(object).fillna(labels) if "label" in graph.nodes else labels
    return [str(name) for name in shown]


class NetworkPanel(Panel):
    def __init__(self, graph: Graph, on_click: Callable[[int], None]) -> None:
        x, y = bq.LinearScale(min=-_ASPECT, max=_ASPECT), bq.LinearScale(min=-1, max=1)
        super().__init__("network", x, y, dict.fromkeys(PLAIN_MARGIN, 18))
        names = node_names(graph)
        named = len(graph) <= _NAMED_NODES and max(map(len, names)) <= 2
        self._area = 400 if named else int(np.clip(14_000 / len(graph), 30, 260))
        self._places = _places(graph, closest=np.sqrt(self._area) / 76)
        self._omitted = self._draw_edges(graph)

        x, y = self._places.T
        self._rings = self.dots(round((np.sqrt(self._area) + 6) ** 2), stroke_width=0)
        self.dots(self._area, x=x, y=y, colors=[theme.PAPER])  # hides edges behind a faded node
        self.nodes = self.dots(
            self._area,
            x=x,
            y=y,
            names=names,
            names_unique=False,
            display_names=False,
            tooltip=None if named else bq.Tooltip(fields=["name"], show_labels=False),
        )
        self.nodes.on_element_click(lambda _, event: on_click(event["data"]["index"]))
        self._names = self.labels(x=x, y=y, text=names, align="middle") if named else None

    def show(
        self, groups: np.ndarray, detail: str, ringed: np.ndarray, chances: np.ndarray | None = None
    ) -> None:
        """Colour by group. With `chances`, fade the nodes that a walker is unlikely to be on."""
        # The power keeps small chances visible on a projector.
        strength = np.ones(len(groups)) if chances is None else (chances / chances.max()) ** 0.7
        self.title("Network", detail + self._omitted)
        update(
            self.nodes,
            colors=theme.group_colors(groups)[groups].tolist(),
            opacities=0.14 + 0.86 * strength,
        )
        update(self._rings, x=self._places[ringed, 0], y=self._places[ringed, 1])
        if self._names is not None:
            text_colors = np.where(
                strength > 0.75, theme.group_colors(groups, "text")[groups], theme.INK
            )
            update(self._names, colors=text_colors.tolist())

    def _draw_edges(self, graph: Graph) -> str:
        """Draw the heaviest edges. Returns a note for the title if some are left out."""
        edges = sparse.triu(graph.adjacency, format="coo")
        # Shuffled first, so that among equal weights no part of the graph is favoured.
        mixed = np.random.default_rng(0).permutation(edges.nnz)
        drawn = mixed[np.argsort(-edges.data[mixed], kind="stable")[:_MAX_EDGES]]
        ends = self._places[np.column_stack([edges.row, edges.col])[drawn]]
        heavy = edges.data[drawn] > edges.data[drawn].mean() * (1 + 1e-9)
        fading = min(1, np.sqrt(400 / len(drawn)))
        for kind, width, opacity in ((~heavy, 1, 0.35), (heavy, 1.8, 0.55)):
            x, y = (paths([ends[kind, :, axis]]) for axis in (0, 1))
            self.lines(theme.MUTED, width, x=x, y=y, opacities=[float(opacity * fading)])
        return f"; {len(drawn):,} of {edges.nnz:,} edges" if len(drawn) < edges.nnz else ""


class MatrixPanel(Panel):
    def __init__(self, graph: Graph) -> None:
        n = len(graph)
        x, y = bq.LinearScale(min=0, max=n), bq.LinearScale(min=0, max=n)
        super().__init__("matrix", x, y, PLAIN_MARGIN)
        self.title("Matrix", "sorted by group")
        self._graph, self._groups = graph, np.empty(0)
        # An image cannot follow CSS variables, so there is one per theme, and CSS shows one.
        self._images = [
            self.add(bq.Image(image=widgets.Image(), x=(0, n), y=(0, n), scales=self.scales))
            for _ in _THEMES
        ]
        self.spare_images = [widgets.Image() for _ in _THEMES]
        self.lines(theme.RULE, 1, x=[0, n, n, 0, 0], y=[0, 0, n, n, 0])
        self._blocks = self.lines(width=1.5)

    def show(self, groups: np.ndarray) -> None:
        if np.array_equal(groups, self._groups):
            return
        self._groups = groups
        for at, (mark, colors) in enumerate(zip(self._images, _THEMES, strict=True)):
            # bqplot redraws for another Image widget, and not for a new value in the same one.
            spare = self.spare_images[at]
            spare.value = _png(matrix_image(self._graph, groups, colors))
            self.spare_images[at], mark.image = mark.image, spare
        sizes = np.bincount(groups)[1:]
        ends = sizes.cumsum()
        starts = ends - sizes
        update(
            self._blocks,
            x=np.column_stack([starts, ends, ends, starts, starts]).squeeze(),
            y=len(groups) - np.column_stack([starts, starts, ends, ends, starts]).squeeze(),
            colors=theme.group_colors(groups)[1:].tolist(),
        )


def _places(graph: Graph, closest: float) -> np.ndarray:
    """The nodes' own positions or the force layout, fitted to the panel with room for each."""
    positions = find_positions(graph, graph.nodes)
    if np.isnan(positions.coordinates).any():
        positions = find_positions(graph, graph.nodes, "layout")
    places = _fitted(positions.coordinates[:, :2], stretch=not positions.columns)
    if positions.columns:
        return places
    for _ in range(3):
        apart = separate(places[:, 0] + 1j * places[:, 1], closest)
        places = _fitted(np.column_stack([apart.real, apart.imag]), stretch=True)
    return places


def _fitted(places: np.ndarray, stretch: bool) -> np.ndarray:
    """Centred and scaled to the panel. `stretch` lets one axis grow up to half as much again."""
    centred = places - (places.min(axis=0) + places.max(axis=0)) / 2
    reach = np.abs(centred).max(axis=0) / (_ASPECT, 1)
    return centred / (np.maximum(reach, reach.max() / 1.5) if stretch else reach.max())


def _png(cells: np.ndarray) -> bytes:
    from matplotlib.image import imsave

    file = BytesIO()
    imsave(file, cells, format="png")
    return file.getvalue()
