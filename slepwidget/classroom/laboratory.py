"""The lab: it redraws its panels when a setting changes, and holds an explorer."""

import base64
from collections.abc import Iterator
from dataclasses import replace

import ipywidgets as widgets
import traitlets
from traitlets.utils.bunch import Bunch

from slepwidget.classroom import theme
from slepwidget.classroom.board import Board
from slepwidget.classroom.controls import Controls
from slepwidget.classroom.lab_picture import lab_png
from slepwidget.classroom.lens_tab import LensTab, group_selection
from slepwidget.classroom.network_layout import NetworkLayout
from slepwidget.classroom.results import METHODS, Results, Truth
from slepwidget.classroom.settings import SETTING_NAMES, LabSettings
from slepwidget.classroom.shown import Shown, shown_at
from slepwidget.community import Partition
from slepwidget.errors import InputError, SlepwidgetError
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.graph.core import refuse_repelling
from slepwidget.raster.still_picture import still_png
from slepwidget.widget.answers import in_plain_words
from slepwidget.widget.explorer import Explorer
from slepwidget.widget.last_picture import WIDGET_VIEW
from slepwidget.widget.presence import Presence


class Lab(widgets.VBox, LabSettings):
    """The classroom lab that `sw.lab` makes. Every control is a trait to read, set and observe.

    Attributes:
        partition: The groups on screen. Read-only.
        activity: "methods", "iterations" (step through k-means), "walk" or "lens".
        method: "kmeans", "fuzzy_cmeans", "walktrap", "leiden" or "spectral".
        k, m, steps: The number of groups, the fuzzifier and WalkTrap's walk length.
        seed, iteration: The random start of the k-means run on screen, and its step.
        start, time: The label of the walker's first node, and the steps that it has taken.
    """

    partition = traitlets.Instance(Partition, read_only=True)

    def __init__(self, graph: Graph, truth: Truth = None, **settings: object) -> None:
        refuse_repelling(graph, "the lab's random walks cannot use signs", "sw.explore(graph)")
        self.graph, self._results = graph, Results(graph, truth)
        self._driven: Explorer | None = None
        self._apply_settings(settings)
        self._shown = shown_at(self, self._results)
        self._layout = NetworkLayout.of(graph, self._results.names)
        super().__init__()
        self._presence = Presence(self, "lab")
        self._lens_tab = LensTab(self._results, self._on_lens_change, self._run_method)
        self._controls = Controls(self, self._results, self._lens_tab.picker)
        self._board = board = Board(self._layout, self._results, self._on_click)
        if self.activity == "lens":
            board.show(self._shown)  # The hidden panels are laid out too.
        self._refresh()
        header = widgets.Box([self._controls.tabs, board.scores]).add_class("lab-header")
        style = widgets.HTML(theme.style_sheet(), layout={"display": "none"})
        parts = [header, self._controls.bar, board.caption, board, self._lens_tab]
        self.children = [style, self._presence, *parts]
        self.add_class("sw-lab")
        self.observe(self._on_change, SETTING_NAMES)

    @property
    def explorer(self) -> Explorer:
        """The explorer in the tab "Use the lens"."""
        return self._lens_tab.start(self.partition)

    def drive(self, explorer: Explorer | None) -> None:
        """Colour another explorer of this graph by the lab's groups; `drive(None)` stops that.

        A click on a node in the lab then selects the node's group there, or, under fuzzy
        c-means, that group's memberships.
        """
        if explorer is not None:
            if not isinstance(explorer, Explorer):
                raise InputError("drive takes an explorer: lab.drive(sw.explore(graph)).")
            if not _same_network(explorer.graph, self.graph):
                raise InputError(
                    "That explorer shows another graph, so the lab's groups do not apply to it. "
                    "Use lab.drive(sw.explore(lab.graph))."
                )
            explorer.update(color=self.partition)
        self._driven = explorer

    def close(self) -> None:
        """Close the lab and every chart in it."""
        self._driven = None
        parts = []
        if self.comm is not None and self.children:
            parts = list(_widgets_in([self.children, self.layout]))
        super().close()
        for part in dict.fromkeys(parts):
            part.close()

    def _ipython_display_(self) -> None:
        self._presence.picture.display_widget()
        self._presence.picture.display_picture()

    def _repr_mimebundle_(self, **kwargs: object) -> dict[str, object]:
        """The widget, and a still picture for wherever there is no kernel."""
        explorer_png = still_png(self.explorer.scene) if self.activity == "lens" else None
        png = lab_png(self._with_aim(), self._layout, explorer_png)
        picture = base64.b64encode(png).decode("ascii")
        view = {WIDGET_VIEW: self.get_view_spec()}
        return view | {"image/png": picture, "text/plain": repr(self)}

    def __repr__(self) -> str:
        method = METHODS[self.partition.method]
        return f"<Lab of {len(self.graph):,} nodes: {method}, k = {self.partition.k}>"

    @traitlets.observe("partition")
    def _recolor_explorer(self, _: Bunch) -> None:
        if self._driven is not None:
            self._driven.update(color=self.partition)

    def _on_change(self, change: Bunch) -> None:
        self._presence.changed()
        if change["name"] in ("k", "seed") and self.iteration:
            self.iteration = 0  # This change refreshes the panels.
        else:
            self._refresh()

    def _on_click(self, position: int) -> None:
        if self.activity == "walk":
            self.start = self.graph.labels[position]
        elif self._driven is not None:
            group = self.partition.labels.iloc[position]
            self._driven.update(selection=group_selection(self.partition, group))

    def _on_lens_change(self) -> None:
        if self.activity == "lens":
            self._presence.changed()
            self._board.say(self._with_aim())

    def _with_aim(self) -> Shown:
        if self.activity != "lens" or self._lens_tab.explorer is None:
            return self._shown
        return replace(self._shown, story=f"The lens is aimed at {self._lens_tab.aim_text()}.")

    def _run_method(self, method: str, k: int | None) -> Partition:
        """Move the controls to what the explorer's Communities menu asks for."""
        most = self._results.k_max
        if method in ("leiden", "walktrap"):
            k = self._results.best_k(method, self.m, self.steps)
        elif not k or not 1 <= k <= most or k != int(k):
            raise InputError(
                f"Set Groups to a whole number from 1 to {most}, as on the lab's slider."
            )
        with self.hold_trait_notifications():
            self.method, self.k = method, int(k)
        return self.partition

    def _refresh(self) -> None:
        try:
            self._shown = shown = shown_at(self, self._results)
        except SlepwidgetError as error:
            # An exception raised in a slider's callback would reach only the log.
            notes = (in_plain_words(error), "The last result is still on screen.")
            self._shown = shown = replace(self._shown, story="", notes=notes, last_iteration=0)
        self._controls.show(shown.last_iteration)
        (self.add_class if self.activity == "lens" else self.remove_class)("lab-through-lens")
        self._lens_tab.show(shown.partition)
        if self.activity == "lens":
            self._lens_tab.start(shown.partition)
        else:
            self._board.show(shown)
        self._board.say(self._with_aim())
        self.set_trait("partition", shown.partition)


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


def _same_network(first: Graph, second: Graph) -> bool:
    """Whether the same labels are joined, in any order and with any weights."""
    order = first.labels.get_indexer(second.labels)
    if len(first) != len(second) or (order < 0).any():
        return False
    return not (first.adjacency[order][:, order].sign() - second.adjacency.sign()).count_nonzero()


def _widgets_in(value: object) -> Iterator[widgets.Widget]:
    """Every widget that `value` refers to, each before the widgets that it refers to."""
    if isinstance(value, widgets.Widget):
        yield value
        yield from _widgets_in([getattr(value, name) for name in value.keys])
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _widgets_in(item)
