"""The explorer: brush nodes, drag the bandwidth, and see how those nodes sit in the whole."""

import base64
from collections.abc import Hashable, Iterable, Mapping
from types import EllipsisType, MappingProxyType
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from IPython.display import display

from slepwidget.community import Partition, within
from slepwidget.errors import InputError
from slepwidget.graph import Graph, Selection
from slepwidget.report.writing import PathLike
from slepwidget.scene import Scene, SceneSource, open_scene
from slepwidget.scene.view import BranchOrder, Choice, Zoom
from slepwidget.scene.view_table import NodeValues
from slepwidget.spectral import Criterion, Eigenbasis, Operator, Slepians
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.slepians import beside_node_columns
from slepwidget.widget.exports import TypedCode, call_as_typed, typed_graph
from slepwidget.widget.scene_widget import SceneWidget
from slepwidget.widget.traits import ColumnTrait, ListCopy, SceneTrait, SelectionTrait
from slepwidget.wording import quote, quote_some

# The selected labels or, if any weight is below 1, the weights by label.
PlainSelection = list[Hashable] | dict[Hashable, float]


def _labels(scene: Scene) -> list[Hashable]:
    return ListCopy(scene.table.data.index[scene.lens.weights > 0].tolist(), "selection")


def _weights(scene: Scene) -> pd.Series:
    return pd.Series(scene.lens.weights, scene.table.data.index, name="weight", copy=False)


def _plain_selection(scene: Scene, weights: np.ndarray) -> PlainSelection:
    labels, values = scene.table.data.index[weights > 0].tolist(), weights[weights > 0]
    return labels if (values == 1).all() else dict(zip(labels, values.tolist(), strict=True))


def _tour(scene: Scene) -> list[dict[str, Any]]:
    entries = (
        {
            "name": named.name,
            "caption": named.caption,
            **named.lens.settings(),
            "selection": _plain_selection(scene, named.lens.weights),
            **{name: scene.table.attach_values(value) for name, value in named.view.items()},
        }
        for named in scene.view.tour
    )
    return ListCopy(entries, "tour")


class Explorer(SceneWidget):
    """The live lens on a graph. `sw.explore` makes one.

    Each attribute below is a trait: read it, set it, `observe` it or `link` it. A bad value
    raises an error and changes nothing.

    Attributes:
        selection: The selected labels. Set it to labels, a mask, or weights by label.
        weights: Each node's weight in the selection, as a Series. A brushed node has 1.
        bandwidth: W, rounded up to the end of a tie. Set None to have it picked, for this
            selection and each later one. A W that you set stays, until a new selection is too small
            for the global basis.
        exact: False where the lens has focused, so that the result is approximate. Set True to
            solve for W eigenvectors, however long it takes.
        operator: "modularity", "laplacian" or "normalized".
        criterion: "concentration", "local" or "distance".
        color: A column's name, a vector such as "s1" or "u2", "angle", "selection", or None
            for the automatic colours. Values for the nodes, or a Partition, become a column.
        size: A column of numbers, "degree", "radius", "equal", or None.
        label: The column that names the nodes, "index" for their labels, or None for their
            labels unless those are identifiers, such as cell barcodes.
        position: Two or three columns, "layout", or None. Points become columns.
        categorical: Whether many whole numbers or dates that give the colours are categories,
            and not amounts on a scale.
        layers: The names of the layers on show, which are added up, or None for the sum of all.
            That sum always gives the layout, the bandwidth, the branches and the colours.
        against: Other layers to compare with, or None. Trails then show who changed branch.
        axes: "branches" for the branch view, two vectors such as ("s1", "s2") or ("u3", "u4") for
            a plane, or None, which is the branch view for a selection under modularity.
        branch_order: For each branch round the circle, the position of one of its nodes and the
            number of its colour. The browser sets it to hold the picture steady.
        turn: (degrees, mirrored) of the Slepian view. The browser changes it to hold the
            picture steady; `slepians` never depends on it.
        rotation: (yaw, pitch) in degrees, for positions in 3-D.
        network_zoom, slepian_zoom: (factor, x, y), where x and y place the view's middle, from
            -1 to 1 along the picture's longer side.
        edges: Whether the edges are drawn.
        compress: Whether the Slepian view pulls in a few distant nodes that would leave the
            others in a clump. It also narrows an empty axis. The axis captions say so.
        chance: Whether the chance band is drawn. None draws it where it is quick to compute.
        tool: What a drag does: "lasso", "box" or "move".
        tour: The named selections in order, each a dict of name, caption, selection,
            bandwidth, operator, criterion and exact, and of the layers, color, axes, turn, rotation
            and zooms that it keeps.
        stop: The name that was last kept or recalled. Its caption shows while its nodes are
            selected. To go to a named selection, use `recall`.
        partition: The communities that the toolbar found last, or None.
    """

    selection = SelectionTrait(_labels, stored_as="weights")
    weights = SceneTrait(_weights, argument="selection")
    bandwidth = SceneTrait[int]()
    exact = SceneTrait[bool]()
    operator = SceneTrait[Operator]()
    criterion = SceneTrait[Criterion]()
    color = ColumnTrait[str | None]()
    size = ColumnTrait[str | None]()
    label = ColumnTrait[str | None]()
    position = ColumnTrait[tuple[str, ...] | str | None]()
    categorical = SceneTrait[bool]()
    layers = SceneTrait[Choice | None]()
    against = SceneTrait[Choice | None]()
    axes = SceneTrait[tuple[str, str] | str | None]()
    branch_order = SceneTrait[BranchOrder]()
    turn = SceneTrait[tuple[float, bool]]()
    rotation = SceneTrait[tuple[float, float]]()
    network_zoom = SceneTrait[Zoom]()
    slepian_zoom = SceneTrait[Zoom]()
    edges = SceneTrait[bool]()
    compress = SceneTrait[bool]()
    chance = SceneTrait[bool | None]()
    tool = SceneTrait[str]()
    tour = SceneTrait(_tour)
    stop = SceneTrait[str | None]()

    @property
    def graph(self) -> Graph:
        return self.scene.graph

    @property
    def basis(self) -> Eigenbasis | FocusedBasis:
        return self._solved_scene().basis

    @property
    def slepians(self) -> Slepians:
        """The result for what is on screen. For some layers it is their own, and not aligned."""
        return self._solved_scene().slepians

    @property
    def branches(self) -> Partition:
        """The selection's branches, as `sw.community.within(explorer.slepians)` gives them.

        Whichever layers are on show, they are those of the sum of all.
        """
        return within(self._solved_scene().whole.slepians)

    @property
    def selections(self) -> Mapping[str, PlainSelection]:
        """The named selections: labels, or weights by label. `keep` adds one."""
        return MappingProxyType({entry["name"]: entry["selection"] for entry in self.tour})

    def to_frame(self, columns: str | Iterable[str] = ()) -> pd.DataFrame:
        """The Slepian view as a table by node label.

        It holds the node `columns`, the vectors that are the axes and the colour, and `x` and
        `y`, which are the places on screen, before any compression. With layers on show, `branch`
        is a selected node's branch in them, and `before` its branch in those they are held against.
        """
        from slepwidget.render.node_style import NodeStyle

        scene = self._solved_scene()
        style = NodeStyle(scene)
        table = pd.DataFrame(style.plotted, dtype=float)
        table = table.join(style.branch_numbers) if scene.sides else table
        return beside_node_columns(scene.table.data, columns, table)

    def keep(self, name: str, caption: str = "") -> None:
        """Keep the lens, layers, axes, turn, zooms and colour under a name, new or not."""

        def kept(scene: Scene) -> Scene:
            scene = scene.solved()
            tour = (*scene.view.tour, scene.named(name, caption))
            return scene.changed(tour={named.name: named for named in tour}.values(), stop=name)

        self._change(kept)

    def recall(self, name: str) -> None:
        """Go back to a named selection."""
        tour = {named.name: named for named in self.scene.view.tour}
        if name not in tour:
            known = f"There are {quote_some(tour, 12)}." if tour else "Name one with keep()."
            raise InputError(f"No selection is named {quote(name)}. {known}")
        self.update(**tour[name].settings())

    def add_column(self, name: str, values: NodeValues) -> None:
        """Add or replace a column: a Series or dict by label, values in node order, a Partition."""
        self._change(lambda scene: scene.with_table(scene.table.with_column(name, values)))

    def to_html(
        self,
        path: PathLike,
        *,
        columns: Iterable[str] = (),
        layers: object = None,
        title: str | None = None,
    ) -> None:
        """Write the explorer as one page that works offline, with no Python.

        It carries the labels, and the columns and the layers that the view and its tour use.

        Args:
            path: The file, which ends in .html.
            columns: More node columns to carry.
            layers: More layers to carry: their names, or True for all.
            title: The page's heading.
        """
        from slepwidget.report.page import write_page

        write_page(self.scene, path, columns=columns, layers=layers, title=title)

    def embed(self, *, columns: Iterable[str] = (), layers: object = None) -> None:
        """Display the explorer so that it stays live in a static document, with no Python.

        The output carries what `to_html` writes, so the notebook's file then holds the network.
        """
        from slepwidget.report.page import EmbeddedExplorer

        display(EmbeddedExplorer(self.scene, columns, layers))

    def savefig(self, path: PathLike) -> None:
        """Write the picture as PNG, SVG or PDF, by the path's ending."""
        from slepwidget.report.figure import write_figure

        write_figure(self.scene, path)

    def save(self, path: PathLike) -> None:
        """Write the graph, the basis, the selections and the view, for `sw.load`."""
        from slepwidget.report.archive import write_archive

        write_archive(self.scene, path)

    def _repr_mimebundle_(self, **kwargs: dict) -> tuple[dict, dict]:
        """The widget, and a still picture for wherever there is no kernel."""
        from slepwidget.raster.still_picture import still_png

        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        data["image/png"] = base64.b64encode(still_png(self._scene)).decode("ascii")
        return data, metadata

    def __reduce__(self) -> NoReturn:
        raise InputError(
            "An explorer belongs to this kernel, and cannot be pickled. Use explorer.save(path) "
            "and sw.load(path)."
        )

    def __repr__(self) -> str:
        return repr(self._scene).replace("Scene", "Explorer", 1)


def explore(
    graph: SceneSource,
    selection: Selection = None,
    bandwidth: int | None = None,
    operator: Operator | None = None,
    *,
    color: str | NodeValues | None = None,
    size: str | NodeValues | None = None,
    label: str | NodeValues | EllipsisType | None = ...,
    position: str | NodeValues | None = None,
    **view: object,
) -> Explorer:
    """A magnifying glass on a graph, to show in a notebook.

    Args:
        graph: A Graph, anything that makes one, an Eigenbasis, a Slepians or a Partition.
        selection: Labels, a boolean mask, or a Series or dict of weights in [0, 1].
        bandwidth: How many eigenvectors the lens uses. None picks one to suit the selection.
        operator: "modularity", "laplacian" or "normalized". By default modularity, or the
            operator of the basis that was given.
        label: The column that names the nodes, or None for their labels. By default the column
            "label", if there is one.
        color, size, position, view: Any other of the traits of `Explorer`, such as `layers`.

    >>> import slepwidget as sw
    >>> explorer = sw.explore(sw.datasets.depression(), range(1, 9), bandwidth=4, color="group")
    >>> explorer
    <Explorer: 8 of 32 nodes, modularity, W = 4>
    >>> explorer.selection = [1, 2, 3]
    >>> explorer.slepians.shannon_number
    0.375
    """
    lens = {"selection": selection, "bandwidth": bandwidth, "operator": operator}
    style = {"color": color, "size": size, "position": position}
    settings = {name: value for name, value in (lens | style).items() if value is not None}
    if label is not ...:
        view["label"] = label
    scene = open_scene(graph, settings | view, solve=None)
    return Explorer(scene, typed_graph(call_as_typed(), graph))


def load(path: PathLike) -> Explorer:
    """The explorer that `Explorer.save` wrote, with the same numbers. Only layers are solved."""
    from slepwidget.report.archive import read_archive

    call = call_as_typed()
    return Explorer(read_archive(path), TypedCode.of(call, ".graph") if call else None)
