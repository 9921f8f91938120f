"""The explorer: brush nodes, drag the bandwidth, and see how those nodes sit in the whole."""

import base64
from collections.abc import Iterable, Mapping
from os import PathLike
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.scene import NamedSelection, Scene, open_scene
from slepwidget.spectral import Eigenbasis, Slepians
from slepwidget.widget.live_scene import LiveScene, Setting
from slepwidget.wording import quote, quote_some

Path = str | PathLike[str]


def _labels(scene: Scene) -> list[Any]:
    return scene.table.frame.index[scene.lens.weights > 0].tolist()


def _weights(scene: Scene) -> pd.Series:
    return pd.Series(scene.lens.weights, scene.table.frame.index, name="weight", copy=False)


def _plain_selection(scene: Scene, weights: np.ndarray) -> list[Any] | dict[Any, float]:
    labels, values = scene.table.frame.index[weights > 0].tolist(), weights[weights > 0]
    return labels if (values == 1).all() else dict(zip(labels, values.tolist(), strict=True))


def _tour(scene: Scene) -> list[dict[str, Any]]:
    return [
        {
            "name": n.name,
            "caption": n.caption,
            "bandwidth": n.lens.bandwidth,
            "operator": n.lens.operator,
            "criterion": n.lens.criterion,
            "selection": _plain_selection(scene, n.lens.weights),
        }
        for n in scene.view.tour
    ]


class Explorer(LiveScene):
    """The live lens on a graph. `sw.explore` makes one.

    Each attribute below is a trait: read it, set it, `observe` it or `link` it. A bad value
    raises an error and changes nothing.

    Attributes:
        selection: The selected labels. Set it to labels, a mask, or weights by label.
        weights: Each node's weight in the selection, as a Series. A brushed node has 1.
        bandwidth: W, rounded up to the end of a tie. Set None to have one picked.
        operator: "modularity", "laplacian" or "normalized".
        criterion: "concentration", "local" or "distance".
        color: A column's name, a vector such as "s1" or "u2", "angle", "selection", or None
            for the automatic colours. Values for the nodes, or a Partition, become a column.
        size: A column of numbers, "degree", "radius", "equal", or None.
        label: The column that names the nodes, or None for their labels.
        position: Two or three columns, "layout", or None. Points become columns.
        axes: Two vectors such as ("s1", "s3") or ("u3", "u4"), or None for the default.
        turn: (degrees, mirrored) of the Slepian view. The browser changes it to hold the
            picture steady; `slepians` never depends on it.
        rotation: (yaw, pitch) in degrees, for positions in 3-D.
        network_zoom, slepian_zoom: (factor, x, y), where x and y place the view's middle, from
            -1 to 1 along the picture's longer side.
        edges, chance: Whether the edges, and the band of chance concentrations, are drawn.
        tool: What a drag does: "lasso", "box" or "move".
        tour: The named selections in order, each a dict of name, caption, selection,
            bandwidth, operator and criterion.
        partition: The communities that the toolbar found last, or None.
    """

    selection = Setting("weights", read=_labels)
    weights = Setting(argument="selection", read=_weights)
    bandwidth = Setting()
    operator = Setting()
    criterion = Setting()
    color = Setting()
    size = Setting()
    label = Setting()
    position = Setting()
    axes = Setting()
    turn = Setting()
    rotation = Setting()
    network_zoom = Setting()
    slepian_zoom = Setting()
    edges = Setting()
    chance = Setting()
    tool = Setting()
    tour = Setting(read=_tour)
    _still = traitlets.Unicode().tag(sync=True)

    @property
    def graph(self) -> Graph:
        return self.scene.graph

    @property
    def basis(self) -> Eigenbasis:
        return self.scene.basis

    @property
    def slepians(self) -> Slepians:
        """The result for what is on screen."""
        return self.scene.slepians

    @property
    def selections(self) -> Mapping[str, Any]:
        """The named selections: labels, or weights by label. `keep` adds one."""
        return MappingProxyType({stop["name"]: stop["selection"] for stop in self.tour})

    def keep(self, name: str, caption: str = "") -> None:
        """Keep the selection and its bandwidth under a name, in place of any of that name."""
        stop = NamedSelection(name, caption, self.scene.lens)
        self.tour = ({old.name: old for old in self.scene.view.tour} | {name: stop}).values()

    def recall(self, name: str) -> None:
        """Go back to a named selection."""
        stops = {stop.name: stop for stop in self.scene.view.tour}
        if name not in stops:
            known = f"There are {quote_some(stops, 12)}." if stops else "Name one with keep()."
            raise InputError(f"No selection is named {quote(name)}. {known}")
        self._adopt(self.scene.changed(**stops[name].lens.settings()))

    def add_column(self, name: str, values: Any) -> None:
        """Add or replace a column: a Series or dict by label, values in node order, a Partition."""
        self._adopt(self.scene.with_table(self.scene.table.with_column(name, values)))

    def to_html(self, path: Path, *, columns: Iterable[str] = (), title: str | None = None) -> None:
        """Write the explorer as one page that works offline, with no Python.

        It carries the labels, the columns that the view uses, and `columns`.
        """
        from slepwidget.report.page import write_page

        write_page(self.scene, path, columns=columns, title=title)

    def savefig(self, path: Path) -> None:
        """Write the picture as PNG, SVG or PDF, by the path's ending."""
        from slepwidget.report.figure import write_figure

        write_figure(self.scene, path)

    def save(self, path: Path) -> None:
        """Write the graph, the basis, the selections and the view, for `sw.load`."""
        from slepwidget.report.archive import write_archive

        write_archive(self.scene, path)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The widget, and a still picture for wherever there is no kernel."""
        from slepwidget.plot.still import still_png

        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        data["image/png"] = base64.b64encode(still_png(self.scene)).decode("ascii")
        self._still = f"data:image/png;base64,{data['image/png']}"
        return data, metadata

    def __repr__(self) -> str:
        return repr(self.scene).replace("Scene", "Explorer", 1)


def explore(
    graph: Any,
    selection: Any = None,
    bandwidth: int | None = None,
    operator: str | None = None,
    *,
    color: Any = None,
    size: Any = None,
    label: Any = ...,
    position: Any = None,
    **view: Any,
) -> Explorer:
    """A magnifying glass on a graph, to show in a notebook.

    Args:
        graph: A Graph, anything that makes one, or an Eigenbasis.
        selection: Labels, a boolean mask, or a Series or dict of weights in [0, 1].
        bandwidth: How many eigenvectors the lens uses. None picks one to suit the selection.
        operator: "modularity", "laplacian" or "normalized". By default modularity, or the
            operator of the basis that was given.
        label: The column that names the nodes, or None for their labels. By default the column
            "label", if there is one.
        color, size, position, view: Any other of the traits of `Explorer`.

    >>> import slepwidget as sw
    >>> explorer = sw.explore(sw.datasets.depression(), range(1, 9), bandwidth=4, color="group")
    >>> explorer
    <Explorer: 8 of 32 nodes, modularity, W = 4>
    >>> explorer.selection = [1, 2, 3]
    >>> explorer.slepians.shannon_number
    0.375
    """
    settings = {"color": color, "size": size, "position": position, **view}
    if label is not ...:
        settings["label"] = label
    if operator is not None:
        settings["operator"] = operator
    return Explorer(open_scene(graph, {"selection": selection, "bandwidth": bandwidth, **settings}))


def load(path: Path) -> Explorer:
    """The explorer that `Explorer.save` wrote, with the same numbers and no solving."""
    from slepwidget.report.archive import read_archive

    return Explorer(read_archive(path))
