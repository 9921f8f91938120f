"""The lab's state, as traits, and its link to an explorer."""

import base64
from collections.abc import Iterator
from numbers import Real
from typing import Any

import ipywidgets as widgets
import traitlets

from slepwidget.classroom import theme
from slepwidget.classroom.board import Board
from slepwidget.classroom.controls import ACTIVITIES, FUZZIFIERS, MAX_WALK_LENGTH, Controls
from slepwidget.classroom.results import METHODS, WALK_STEPS, Results
from slepwidget.classroom.still import still_png
from slepwidget.community import Partition
from slepwidget.errors import InputError, SlepwidgetError
from slepwidget.graph import Graph
from slepwidget.graph.selection import label_positions

_SETTINGS = ["activity", "method", "m", "steps", "k", "seed", "iteration", "start", "time"]


class _Checked(traitlets.TraitType[Any, Any]):
    """Leaves every value, None too, to the lab's validators, which take NumPy's numbers."""


class Lab(widgets.VBox):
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
    activity = _Checked("methods")
    method = _Checked("kmeans")
    k = _Checked(1)
    m = _Checked(2.0)
    steps = _Checked(4)
    seed = _Checked(0)
    iteration = _Checked(0)
    time = _Checked(0)
    start = _Checked()

    def __init__(self, graph: Graph, truth: Any = None, **settings: Any) -> None:
        self.graph, self._results = graph, Results(graph, truth)
        self._explorer: Any = None
        self._begin_with(settings)
        super().__init__()
        self._controls = Controls(self, self._results)
        self._board = Board(self._results, self._on_click)
        self._refresh()
        header = widgets.Box([self._controls.tabs, self._board.scores]).add_class("lab-header")
        style = widgets.HTML(theme.style_sheet(), layout={"display": "none"})
        self.children = [style, header, self._controls.bar, self._board.caption, self._board]
        self.add_class("sw-lab")
        self.observe(self._on_change, _SETTINGS)

    def drive(self, explorer: Any) -> None:
        """Colour `explorer` by the lab's groups from now on; `drive(None)` lets go.

        A click on a node in the lab then aims the lens at the node's group, or, under fuzzy
        c-means, at that group's membership degrees.
        """
        if explorer is not None:
            if not hasattr(explorer, "color"):
                raise InputError("drive takes an explorer: lab.drive(sw.explore(graph)).")
            explorer.color = self.partition
        self._explorer = explorer

    def close(self) -> None:
        """Close the lab and every chart in it."""
        self._explorer = None
        parts = []
        if self.comm is not None and self.children:
            roots = [self.children, self._board.matrix.spares, self.layout]
            parts = [*self._controls.links, *_parts(roots)]
        super().close()
        for part in dict.fromkeys(parts):
            part.close()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The widget, and a still picture for wherever there is no kernel."""
        picture = base64.b64encode(still_png(self._board)).decode("ascii")
        return super()._repr_mimebundle_(**kwargs) | {"image/png": picture}

    def __repr__(self) -> str:
        method = METHODS[self.partition.method]
        return f"<Lab of {len(self.graph):,} nodes: {method}, k = {self.partition.k}>"

    def _begin_with(self, settings: dict[str, Any]) -> None:
        if unknown := sorted(settings.keys() - _SETTINGS):
            raise InputError(f"No setting is {unknown[0]!r}. The lab has {', '.join(_SETTINGS)}.")
        self.start = self.graph.labels[0]
        for name in _SETTINGS:
            if name in settings:
                setattr(self, name, settings[name])
            elif name == "k":
                self.k = self._results.best_k(self.method, self.steps)

    @traitlets.validate("activity", "method")
    def _on_offer(self, proposal: Any) -> str:
        name, value = proposal["trait"].name, proposal["value"]
        choices = list(ACTIVITIES if name == "activity" else METHODS)
        if not isinstance(value, str) or value not in choices:
            raise InputError(f"{name} is one of {', '.join(map(repr, choices))}, not {value!r}.")
        return value

    @traitlets.validate("k", "m", "steps", "seed", "iteration", "time")
    def _in_range(self, proposal: Any) -> float:
        name, value = proposal["trait"].name, proposal["value"]
        low, high = {
            "k": (1, self._results.k_max),
            "m": FUZZIFIERS,
            "steps": (1, MAX_WALK_LENGTH),
            "seed": (0, 2**32 - 1),
            "iteration": (0, len(self._run()) - 1 if name == "iteration" else 0),
            "time": (0, WALK_STEPS),
        }[name]
        kind = type(low)
        if not (isinstance(value, Real) and low <= float(value) <= high and kind(value) == value):
            what = "a whole number" if kind is int else "a number"
            raise InputError(f"In this lab {name} is {what} from {low} to {high}, not {value!r}.")
        return kind(value)

    @traitlets.validate("start")
    def _known_node(self, proposal: Any) -> Any:
        (position,) = label_positions(self.graph, [proposal["value"]])
        return self.graph.labels.tolist()[position]

    @traitlets.observe("partition")
    def _recolour(self, _: Any) -> None:
        if self._explorer is not None:
            self._explorer.color = self.partition

    def _on_change(self, change: Any) -> None:
        if change["name"] in ("k", "seed") and self.iteration:
            self.iteration = 0  # which refreshes
        else:
            self._refresh()

    def _on_click(self, position: int) -> None:
        if self.activity == "walk":
            self.start = self.graph.labels[position]
        elif self._explorer is not None:
            group, degrees = self.partition.labels.iloc[position], self.partition.memberships
            members = self.partition.members(group)
            self._explorer.selection = members if degrees is None else degrees[group]

    def _run(self) -> tuple[Partition, ...]:
        return self._results.kmeans_run(self.k, self.seed)

    def _refresh(self) -> None:
        run = self._run() if self.activity == "iterations" else ()
        self._controls.show(last_iteration=len(run) - 1)
        try:
            if run:
                partition = run[self.iteration]
            else:
                partition = self._results.partition(self.method, self.k, self.m, self.steps)
        except SlepwidgetError as error:
            if not self.children:
                raise
            # An exception raised under a slider would reach only the log.
            self._board.caption.say(f"{error} The panels still show the last result.", warning=True)
            return
        if run:
            self._board.show_iteration(run, self.iteration, self.steps)
        elif self.activity == "walk":
            self._board.show_walk(partition, self.start, self.time, self.steps)
        else:
            self._board.show_method(partition, self.k, self.steps)
        self.set_trait("partition", partition)


def lab(graph: Any, truth: Any = None, **settings: Any) -> Lab:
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
    return Lab(graph if isinstance(graph, Graph) else Graph(graph), truth, **settings)


def _parts(value: Any) -> Iterator[widgets.Widget]:
    """Every widget that `value` refers to, each before those that it needs."""
    if isinstance(value, widgets.Widget):
        yield value
        yield from _parts([getattr(value, name) for name in value.keys])
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
