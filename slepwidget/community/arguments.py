"""Checks of the arguments that several methods share."""

import math
from numbers import Integral, Real
from typing import Any

from slepwidget.errors import InputError
from slepwidget.graph import Graph


def whole_number(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def number_above(value: Any, name: str, bound: float) -> float:
    if not isinstance(value, Real) or not bound < float(value) < math.inf:
        raise InputError(f"{name} must be a number above {bound:g}, not {value!r}.")
    return float(value)


def require_graph(graph: Any, task: str) -> None:
    if not isinstance(graph, Graph):
        raise InputError(
            f"{task} needs a Graph, not a {type(graph).__name__}. "
            "Make one with sw.Graph(data), or from points with sw.build."
        )


def require_edges(graph: Any, task: str) -> None:
    require_graph(graph, task)
    if graph.n_edges == 0:
        raise InputError(f"{task} needs edges, and this graph has none.")
