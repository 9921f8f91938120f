"""The lab: it redraws its panels when a setting changes, and can drive an explorer."""

import base64
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

import ipywidgets as widgets
import traitlets
from traitlets.utils.bunch import Bunch

from slepwidget.classroom import theme
from slepwidget.classroom.board import Board
from slepwidget.classroom.controls import Controls
from slepwidget.classroom.results import METHODS, Results, Truth
from slepwidget.classroom.settings import SETTING_NAMES, LabSettings
from slepwidget.community import Partition
from slepwidget.errors import InputError, SlepwidgetError
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.widget.presence import Presence


@runtime_checkable
class Drivable(Protocol):
    """The part of an Explorer that the lab sets."""

    color: Any
    selection: Any


class Lab(widgets.VBox, LabSettings):
    """The classroom lab that `sw.lab` makes. Every control is a trait to read, set and observe.

    Attributes:
        partition: The groups on screen. Read-only.
        activity: "methods", "iterations" (step through k-means) or "walk".
        method: "kmeans", "fuzzy_cmeans", "walktrap", "leiden" or "spectral".
        k, m, steps: The number of groups, the fuzzifier and WalkTrap's walk length.
        seed, iteration: Which random start of k-means is on screen, and how far along.
        start, time: The label of the walker's first node, and the steps that it has taken.
    """

    partition = traitlets.Instance(Partition, read_only=True)

    def __init__(self, graph: Graph, truth: Truth = None, **settings: object) -> None:
        self.graph, self._results = graph, Results(graph, truth)
        self._explorer: Drivable | None = None
        self._apply_settings(settings)
        super().__init__()
        self._controls = Controls(self, self._results)
        self._board = Board(self._results, self._on_click)
        self._refresh()
        header = widgets.Box([self._controls.tabs, self._board.scores]).add_class("lab-header")
        style = widgets.HTML(theme.style_sheet(), layout={"display": "none"})
        self._presence = Presence(self, "lab")
        parts = [header, self._controls.bar, self._board.caption, self._board]
        self.children = [style, self._presence, *parts]
        self.add_class("sw-lab")
        self.observe(self._on_change, SETTING_NAMES)

    def drive(self, explorer: Drivable | None) -> None:
        """Colour `explorer` by the lab's groups from now on; `drive(None)` stops that.

        A click on a node in the lab then selects the node's group there, or, under fuzzy
        c-means, that group's membership degrees.
        """
        if explorer is not None:
            if not isinstance(explorer, Drivable):
                raise InputError("drive takes an explorer: lab.drive(sw.explore(graph)).")
            explorer.color = self.partition
        self._explorer = explorer

    def close(self) -> None:
        """Close the lab and every chart in it."""
        self._explorer = None
        parts = []
        if self.comm is not None and self.children:
            roots = [self.children, self._board.matrix.spare_images, self.layout]
            parts = [*self._controls.links, *_widgets_in(roots)]
        super().close()
        for part in dict.fromkeys(parts):
            part.close()

    def _ipython_display_(self) -> None:
        self._presence.picture.display_with_widget()

    def _repr_mimebundle_(self, **kwargs: object) -> dict[str, object]:
        """The widget, and a still picture for wherever there is no kernel."""
        # Importing matplotlib's figures takes long, so it waits until a lab is displayed.
        from slepwidget.classroom.still import still_png

        texts = [self._board.scores.text, self._board.caption.text]
        png = still_png(self, self._results, self.partition, texts)
        picture = base64.b64encode(png).decode("ascii")
        view = {"application/vnd.jupyter.widget-view+json": self.get_view_spec()}
        return view | {"image/png": picture, "text/plain": repr(self)}

    def __repr__(self) -> str:
        method = METHODS[self.partition.method]
        return f"<Lab of {len(self.graph):,} nodes: {method}, k = {self.partition.k}>"

    @traitlets.observe("partition")
    def _recolor_explorer(self, _: Bunch) -> None:
        if self._explorer is not None:
            self._explorer.color = self.partition

    def _on_change(self, change: Bunch) -> None:
        self._presence.changed()
        if change["name"] in ("k", "seed") and self.iteration:
            self.iteration = 0  # This change refreshes the panels.
        else:
            self._refresh()

    def _on_click(self, position: int) -> None:
        if self.activity == "walk":
            self.start = self.graph.labels[position]
        elif self._explorer is not None:
            group, degrees = self.partition.labels.iloc[position], self.partition.memberships
            members = self.partition.members(group)
            self._explorer.selection = members if degrees is None else degrees[group]

    def _refresh(self) -> None:
        run = self._kmeans_run() if self.activity == "iterations" else ()
        self._controls.show(last_iteration=len(run) - 1)
        try:
            if run:
                partition = run[self.iteration]
            else:
                partition = self._results.partition(self.method, self.k, self.m, self.steps)
        except SlepwidgetError as error:
            if not self.children:
                raise
            # An exception raised in a slider's callback would reach only the log.
            self._board.caption.say(f"{error} The panels still show the last result.", warning=True)
            return
        if run:
            self._board.show_iteration(run, self.iteration, self.steps)
        elif self.activity == "walk":
            self._board.show_walk(partition, self.start, self.time, self.steps)
        else:
            self._board.show_method(partition, self.k, self.steps)
        self.set_trait("partition", partition)


def lab(graph: GraphLike, truth: Truth = None, **settings: object) -> Lab:
    """A live comparison of the community methods on a graph of up to 500 nodes.

    Args:
        graph: A Graph, or anything that makes one.
        truth: The known groups, if any: a node column's name, a Series or dict by label, a list or
            a Partition. With it the lab also shows the adjusted Rand index.
        settings: Where the controls begin: any of the traits of `Lab`.

    >>> import slepwidget as sw
    >>> lab = sw.lab(sw.datasets.depression(), truth="group", method="walktrap")
    >>> lab.k = 2
    >>> lab
    <Lab of 32 nodes: WalkTrap, k = 2>
    """
    return Lab(as_graph(graph), truth, **settings)


def _widgets_in(value: object) -> Iterator[widgets.Widget]:
    """Every widget that `value` refers to, each before those that it needs."""
    if isinstance(value, widgets.Widget):
        yield value
        yield from _widgets_in([getattr(value, name) for name in value.keys])
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _widgets_in(item)
