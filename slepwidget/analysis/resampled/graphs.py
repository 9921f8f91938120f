"""The other graphs: given ones in the graph's node order, or redraws of its own edges."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.analysis.resampled.result import Trials
from slepwidget.build.resampling import Resamples, attempt_all, draw_generator
from slepwidget.checks import whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, GraphLike
from slepwidget.tables.labels import has_row_numbers, locate
from slepwidget.tables.options import Negative
from slepwidget.wording import quote_some

Others: TypeAlias = Iterable[GraphLike] | Mapping[Any, GraphLike]
Result = TypeVar("Result")

_DRAWS = 200


@dataclass(frozen=True)
class OtherGraphs:
    """`make` turns each of the `items` into a graph, in the process that analyses it."""

    items: Sequence[object]
    make: Callable[..., Graph]
    description: str
    failures: Mapping[str, int] = field(default_factory=dict)
    has_whole_edges: bool = False

    def map(self, analyse: Callable[[Graph], Result]) -> tuple[list[Result], Trials]:
        results, failures = attempt_all(partial(_both, self.make, analyse), self.items, "Stability")
        failures = Counter(self.failures) + failures
        return results, Trials(self.description, len(results), dict(failures.most_common()))


def _both(make: Callable[..., Graph], analyse: Callable[[Graph], Result], item: object) -> Result:
    return analyse(make(item))


def other_graphs(
    graph: Graph,
    given: Others | None,
    draws: int | None,
    seed: int,
    counts: bool,
    negative: Negative | None,
    keep_edges: bool,
) -> OtherGraphs:
    if given is None:
        draws = whole_number(_DRAWS if draws is None else draws, "draws", least=2)
        return _redrawn(graph, draws, whole_number(seed, "seed", least=0), counts, keep_edges)
    if draws is not None or counts:
        raise InputError("draws= and counts= redraw the graph's own edges. Pass them or resamples.")
    if negative is None and graph.signs is not None:
        negative = "absolute"
    listed = _listed(given, len(graph))
    items = [_signed_in_order(graph, other, negative, at) for at, other in enumerate(listed)]
    make = partial(_graph_of, graph.labels)
    if not isinstance(given, Resamples):
        return OtherGraphs(items, make, f"{len(items):,} graphs on the same nodes")
    total = len(given) + given.n_failed
    description = f"{total:,} bootstrap resamples of the {given.n_rows:,} cases"
    return OtherGraphs(items, make, description, given.failures)


def signed(graph: Graph) -> sparse.csr_array:
    return graph.adjacency if graph.signs is None else graph.adjacency * graph.signs


def _graph_of(labels: pd.Index, weights: sparse.csr_array) -> Graph:
    signs = weights.sign() if (weights.data < 0).any() else None
    return Graph.from_parts(abs(weights), pd.DataFrame(index=labels), signs=signs)


def _listed(given: Others, n_nodes: int) -> list[GraphLike]:
    if isinstance(given, np.ndarray) and given.ndim == 3:
        # NumPy users stack subjects along the first axis, and MATLAB users along the last.
        stacks = [s for s in (given, np.moveaxis(given, 2, 0)) if s.shape[1:] == (n_nodes, n_nodes)]
        if len(stacks) == 2:
            stacks = [s for s in stacks if np.allclose(s, s.mT, equal_nan=True)]
        if len(stacks) != 1:
            raise InputError(
                f"The shape {given.shape} does not tell which are the {n_nodes:,} × {n_nodes:,} "
                "matrices. Pass a list with one for each subject."
            )
        given = stacks[0]
    elif hasattr(given, "shape") or hasattr(given, "edges") or isinstance(given, str):
        given = []
    if isinstance(given, Mapping):
        given = given.values()
    if not isinstance(given, Iterable) or len(listed := list(given)) < 2:
        raise InputError(
            "The resamples are two or more graphs: a list, a stack of matrices, or for a table of "
            "answers sw.build.bootstrap(answers, sw.build.glasso)."
        )
    return listed


def _signed_in_order(
    graph: Graph, data: GraphLike, negative: Negative | None, position: int
) -> sparse.csr_array:
    try:
        is_ready = isinstance(data, Graph) and negative != "drop"
        other = data if isinstance(data, Graph) and is_ready else Graph(data, negative=negative)
    except InputError as error:
        raise InputError(
            f"Graph {position + 1} of the resamples: {error.cause}", *error.advice
        ) from None
    order = locate(other.labels, graph.labels)
    is_bare = isinstance(data, np.ndarray | sparse.sparray | sparse.spmatrix)
    if len(other) == len(graph):
        if is_bare or (has_row_numbers(other.labels) and (order < 0).any()):
            return signed(other)
        if (order >= 0).all():
            return signed(other) if (np.diff(order) > 0).all() else signed(other)[order][:, order]
    odd = [*graph.labels[order < 0], *other.labels[locate(graph.labels, other.labels) < 0]]
    raise InputError(
        f"Graph {position + 1} of the resamples has {len(other):,} nodes, and needs the same "
        f"{len(graph):,}. Only one of the two has {quote_some(odd)}."
    )


def _redrawn(graph: Graph, draws: int, seed: int, counts: bool, keep_edges: bool) -> OtherGraphs:
    edges = sparse.triu(signed(graph), format="coo")
    if counts and (edges.data % 1).any():
        raise InputError(
            "Some weights are fractions, so they do not count events.",
            Advice("to redraw whole edges", counts=False),
        )
    make = partial(_redraw, graph.labels, edges, seed, counts, keep_edges)
    kind = "Bayesian" if keep_edges else "Poisson"
    what = "the events that the weights count" if counts else "the edges"
    description = f"{draws:,} {kind} bootstrap resamples of {what}"
    return OtherGraphs(range(draws), make, description, has_whole_edges=not counts)


def _redraw(
    labels: pd.Index,
    edges: sparse.coo_array,
    seed: int,
    counts: bool,
    keep_edges: bool,
    number: int,
) -> Graph:
    """Each observation counts a random number of times, with a mean and a variance of 1."""
    random, observations = draw_generator(seed, number), np.abs(edges.data) if counts else 1.0
    times = (random.gamma if keep_edges else random.poisson)(observations, size=edges.nnz)
    upper = sparse.csr_array(
        (edges.data / observations * times, (edges.row, edges.col)), shape=edges.shape
    )
    return _graph_of(labels, upper + upper.T)
