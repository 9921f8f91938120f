"""The graphs on which `stability` repeats a result: the user's, or resamples of the edges."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.analysis.resampled.result import RunSummary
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
    """Each item is a matrix or a draw's number. `weights_of` makes it a signed adjacency."""

    labels: pd.Index
    items: Sequence[Any]
    weights_of: Callable[..., sparse.csr_array]
    description: str
    failures: Mapping[str, int] = field(default_factory=dict)
    redraws_edges: bool = False  # whole edges, and not the events that their weights count
    repels: bool = False

    def map(self, analyse: Callable[[Graph], Result]) -> tuple[list[Result], RunSummary]:
        """The results of `analyse` on the graphs where it succeeds, and a record of the rest."""
        nodes, repels = pd.DataFrame(index=self.labels), self.repels

        def analyse_weights(weights: sparse.csr_array) -> Result:
            signs = weights.sign() if (weights.data < 0).any() else None
            return analyse(Graph.from_parts(abs(weights), nodes, signs=signs, repels=repels))

        return self.map_weights(analyse_weights)

    def map_weights(
        self, analyse: Callable[[sparse.csr_array], Result]
    ) -> tuple[list[Result], RunSummary]:
        """The same on their signed adjacency matrices."""
        # With `self` in a function, every process would be sent all the items.
        weights_of = self.weights_of
        results, failures = attempt_all(lambda at: analyse(weights_of(at)), self.items, "Stability")
        failures = Counter(self.failures) + failures
        description = self.description + (" (negative edges repel)" if self.repels else "")
        return results, RunSummary(description, len(results), dict(failures.most_common()))


def redrawn_graphs(
    graph: Graph, draws: int | None, seed: int, counts: bool, keep_edges: bool
) -> OtherGraphs:
    """Bootstrap the edges, or with `counts` the events that their weights count.

    Each gets a random multiplier with mean and variance 1. It is Poisson, or with `keep_edges`
    gamma, which is never 0.
    """
    draws = whole_number(_DRAWS if draws is None else draws, "draws", least=2)
    seed = whole_number(seed, "seed", least=0)
    edges = sparse.triu(signed(graph), format="coo")
    if counts and (edges.data % 1).any():
        raise InputError(
            "Some weights are fractions, so they do not count events.",
            Advice("to redraw whole edges", counts=False),
        )
    observations = np.abs(edges.data) if counts else 1.0

    def redraw(number: int) -> sparse.csr_array:
        random = draw_generator(seed, number)
        times = (random.gamma if keep_edges else random.poisson)(observations, size=edges.nnz)
        upper = sparse.csr_array((edges.data / observations * times, edges.coords), edges.shape)
        return upper + upper.T

    kind = "Bayesian" if keep_edges else "Poisson"
    what = "the events that the weights count" if counts else "the edges"
    description = f"{draws:,} {kind} bootstrap resamples of {what}"
    return OtherGraphs(
        graph.labels,
        range(draws),
        redraw,
        description,
        redraws_edges=not counts,
        repels=graph.repels,
    )


def given_graphs(
    graph: Graph, given: Others, negative: Negative | None, what: str = "resamples"
) -> OtherGraphs:
    """The user's resamples or subjects, with their nodes in the order of `graph`."""
    listed = listed_graphs(given, len(graph), what)
    if negative is None:
        # A graph with no negative edge has made no choice, and the others may have.
        graphs = [each for each in (graph, *listed) if isinstance(each, Graph)]
        if choosing := [each for each in graphs if each.signs is not None]:
            negative = "repel" if choosing[0].repels else "absolute"
    items = [
        signed_in_order(graph, other, negative, f"Graph {at} of the {what}")
        for at, other in enumerate(listed, 1)
    ]
    description, failures = f"{len(items):,} graphs on the same nodes", {}
    if isinstance(given, Resamples):
        total, failures = len(given) + given.n_failed, dict(given.failures)
        description = f"{total:,} bootstrap resamples of the {given.n_rows:,} cases"
    return OtherGraphs(
        graph.labels,
        items,
        lambda weights: weights,
        description,
        failures,
        repels=negative == "repel",
    )


def signed(graph: Graph) -> sparse.csr_array:
    """The adjacency with the signs that its weights were given with."""
    return graph.adjacency if graph.signs is None else graph.adjacency * graph.signs


def listed_graphs(given: Others, n_nodes: int | None, what: str) -> list[GraphLike]:
    """A list, a dict or a stack as a list. `what` names it in errors."""
    if isinstance(given, np.ndarray) and given.ndim == 3:
        n_nodes = n_nodes or given.shape[1]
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
        given = []  # one graph, whose rows or nodes must not be taken for graphs
    if isinstance(given, Mapping):
        given = given.values()
    if not isinstance(given, Iterable) or len(listed := list(given)) < 2:
        raise InputError(
            f"The {what} are two or more graphs: a list or a stack of matrices. To resample a "
            "table of answers, use sw.build.bootstrap(answers, sw.build.glasso)."
        )
    return listed


def signed_in_order(
    graph: Graph, data: GraphLike, negative: Negative | None, name: str
) -> sparse.csr_array:
    """The signed weights of one other graph, which errors call `name`."""
    try:
        if isinstance(data, Graph) and negative != "drop":
            other = data
        else:
            other = Graph(data, negative=negative)
    except InputError as error:
        raise InputError(f"{name}: {error.cause}", *error.advice) from None
    order, weights = locate(other.labels, graph.labels), signed(other)
    is_matched = (order >= 0).all()
    is_array = isinstance(data, np.ndarray | sparse.sparray | sparse.spmatrix)
    is_by_position = is_array or (has_row_numbers(other.labels) and not is_matched)
    if len(other) != len(graph) or not (is_matched or is_by_position):
        odd = [*graph.labels[order < 0], *other.labels[locate(graph.labels, other.labels) < 0]]
        raise InputError(
            f"{name} has {len(other):,} nodes, and needs the same {len(graph):,}. Only one of the "
            f"two has {quote_some(odd)}."
        )
    is_in_order = is_by_position or (np.diff(order) > 0).all()
    return weights if is_in_order else weights[order][:, order]
