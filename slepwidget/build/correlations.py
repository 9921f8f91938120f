"""Graphs of questionnaire items, from the answers that people gave to them."""

from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import ThreadpoolController

from slepwidget.build.coefficients import FEWEST_ROWS, METHODS, Method, correlate
from slepwidget.build.given_matrix import Layout, given_correlations
from slepwidget.build.graphical_lasso import SMALLEST_PENALTY_RATIO, best_precision
from slepwidget.build.measurements import (
    BYTES_PER_EDGE,
    ColumnNames,
    Measurements,
    Table,
    as_frame,
    index_by_identifier,
    labels_of,
    order_by_name,
    read_measurements,
    row_keys,
)
from slepwidget.build.missing_codes import Missing
from slepwidget.checks import one_of, whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, NodeData, Origin, graph_from_edges
from slepwidget.memory import require_memory
from slepwidget.tables.labels import label_index
from slepwidget.tables.options import Negative
from slepwidget.wording import count, quote, quote_some

_ZERO = 1e-8


class _Correlations(NamedTuple):
    matrix: np.ndarray  # with the items sorted by name, so that their order cannot affect rounding
    items: pd.Index  # in the table's order
    order: np.ndarray  # the position in `items` of each row of the matrix
    rows: int | None  # None where the user gave the matrix itself
    people: int | None  # the mean number who answered both items of a pair
    n_missing: int
    method: Method
    notes: list[str]
    is_resample: bool = False


def correlation(
    responses: Table,
    *,
    method: Method = "pearson",
    negative: Negative | None = "absolute",
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
    layout: Layout = None,
) -> Graph:
    """Join each pair of items by the correlation of their answers.

    `responses` has a row for each person and a column for each item, or is a correlation or
    covariance matrix. Each pair uses the people who answered both. The weights are absolute values
    and the signs are in `graph.signs`; `negative="drop"` leaves the negative edges out.

    `method` is "pearson", "spearman" for ranks, or "polychoric" for ratings of a few levels.

    `missing` names codes such as 99 that stand for a missing answer. `measurements` names columns
    to use although they look like times or identifiers. `layout` says whether a square table holds
    `"answers"` or a `"covariance"` matrix. An error asks for each of these where it is needed.

    >>> answers = pd.DataFrame({"calm": [1, 2, 3, 4], "tense": [4, 3, 1, 2]})
    >>> graph = correlation(answers)
    >>> round(float(graph.adjacency[0, 1]), 3), int(graph.signs[0, 1])
    (0.8, -1)
    """
    found = _correlations(responses, method, missing, measurements, layout)
    # Complete answers give a valid matrix. Polychoric estimates need not, and are still weights.
    if found.rows is None or (found.n_missing and method != "polychoric"):
        _require_semidefinite(found, np.linalg.eigvalsh(found.matrix)[0])
    return _graph(found.matrix, found, "correlation", _describe(found), negative, nodes)


def glasso(
    responses: Table,
    *,
    method: Method = "pearson",
    gamma: float = 0.5,
    n: int | None = None,
    negative: Negative | None = "absolute",
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
    layout: Layout = None,
) -> Graph:
    """Join items by their partial correlations, with the weak ones set to zero (EBICglasso).

    From the pairwise correlations S, the precision matrix K minimises
    tr SK − log det K + λ Σᵢ≠ⱼ |Kᵢⱼ|, and the edges are −Kᵢⱼ/√(KᵢᵢKⱼⱼ). Of 100 penalties λ, from the
    largest |r| down to a hundredth of it, the one with the lowest extended BIC wins; a larger
    `gamma` favours fewer edges. These are the defaults of `EBICglasso` in R's qgraph (Friedman,
    Hastie and Tibshirani 2008; Foygel and Drton 2010).

    The other arguments are as for `correlation`. `n` is the number of people: by default the mean
    number who answered both items of a pair. A correlation matrix needs it.

    >>> chain = np.random.default_rng(0).normal(size=(500, 4)).cumsum(axis=1)
    >>> sorted(glasso(chain).threshold(weight=0.1).to_networkx().edges)
    [(0, 1), (1, 2), (2, 3)]
    """
    if not isinstance(gamma, int | float | np.number) or not 0 <= gamma < np.inf:
        raise InputError(f"gamma= takes a number from 0 up, usually to 0.5, not {quote(gamma)}.")
    found = _correlations(responses, method, missing, measurements, layout)
    people = found.people if n is None else whole_number(n, "n", least=FEWEST_ROWS)
    if people is not None and people <= len(found.items):
        raise InputError(
            f"Too few rows: {people:,} for {len(found.items):,} items. The graphical lasso needs "
            "more people (rows) than items (columns). Use fewer items, or sw.build.correlation."
        )
    _require_positive_definite(found)
    if people is None:
        raise InputError(
            "This is a correlation matrix, so the number of people behind it is needed: pass n=."
        )
    with _one_thread():
        precision, penalty = best_precision(found.matrix, people, gamma)
    if not np.triu(precision, k=1).any() and not found.is_resample:
        raise InputError(
            f"The graphical lasso kept no edges: with {people:,} rows, no partial correlation is "
            f"strong enough at gamma={gamma:g}. Use more rows, or sw.build.correlation.",
            *([Advice("to keep weaker edges", gamma=0)] if gamma else []),
        )
    scale = np.sqrt(np.diag(precision))
    notes = _describe(found)
    notes.append(f"EBIC graphical lasso, γ = {gamma:g}, n = {people:,}: penalty {penalty:.5g}.")
    if np.isclose(penalty, SMALLEST_PENALTY_RATIO * np.abs(np.triu(found.matrix, k=1)).max()):
        notes.append("The lowest penalty won, so the network is dense: doubt its weakest edges.")
    partial = -precision / np.outer(scale, scale)
    return _graph(partial, found, "partial correlation", notes, negative, nodes)


def _correlations(
    responses: Table, method: Method, missing: Missing, measurements: ColumnNames, layout: Layout
) -> _Correlations:
    one_of(method, "method", METHODS)
    if isinstance(responses, Measurements):  # from `bootstrap`, which has read the table once
        return _of_answers(responses, method)._replace(is_resample=True)
    one_of(layout, "layout", ("answers", "covariance", None))
    frame = as_frame(responses, "a row for each person and a column for each item")
    labelled, _ = index_by_identifier(frame, measurements)
    items = labelled.columns
    if len(items) < 2:
        raise InputError("A network of items needs at least 2 columns, one for each item.")
    task = f"Correlating {len(items):,} columns"
    require_memory(len(items) ** 2 / 2 * BYTES_PER_EDGE, task, "Are the items in the columns?")
    if (given := given_correlations(labelled, layout)) is None:
        return _of_answers(read_answers(frame, missing, measurements), method)
    if method != "pearson":
        raise InputError(
            f"The table is already a correlation matrix, and {method} correlations need answers.",
            Advice("to take the matrix as it is", method="pearson"),
        )
    order = order_by_name(items)
    return _Correlations(given[np.ix_(order, order)], items, order, None, None, 0, method, [])


def read_answers(frame: pd.DataFrame, missing: Missing, measurements: ColumnNames) -> Measurements:
    """The rows with any answer, sorted so that their order cannot affect rounding or a draw."""
    table = read_measurements(frame, measurements, missing)
    rows = np.flatnonzero(~np.isnan(table.values).all(axis=1))
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"Too few rows: {len(rows)} with answers. A correlation needs at least "
            f"{FEWEST_ROWS} people, one in each row."
        )
    rows = rows[np.argsort(row_keys(table.values[np.ix_(rows, order_by_name(table.columns))]))]
    return table._replace(values=table.values[rows], rows=table.rows[rows], coded=table.coded[rows])


def _of_answers(table: Measurements, method: Method) -> _Correlations:
    items, order = table.columns, order_by_name(table.columns)
    answers = table.values[:, order]
    with _one_thread():
        matrix, people = correlate(answers, items[order], method)
    n_missing = int(np.isnan(answers).sum())
    return _Correlations(matrix, items, order, len(answers), people, n_missing, method, table.notes)


def _one_thread() -> AbstractContextManager[object]:
    """With one thread, the sums round alike every time."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _require_semidefinite(found: _Correlations, smallest: float) -> None:
    if smallest >= -_ZERO:
        return
    advice = []
    if found.rows is None:
        way_out = (
            "Check its entries, or pass the answers themselves. To take its cells as weights "
            'all the same, use sw.Graph(matrix, negative="absolute").'
        )
    elif found.method == "polychoric":
        way_out = "Polychoric estimates can disagree so when some answers are rare."
        advice.append(Advice("to correlate ranks", method="spearman"))
    else:
        way_out = (
            "That happens when different people answered different pairs. Keep the complete rows "
            "with .dropna(), or leave out the items with the most missing answers."
        )
    raise InputError(
        f"The correlation matrix is not positive definite (its smallest eigenvalue is "
        f"{smallest:.3g}): no complete set of answers could give these correlations. {way_out}",
        *advice,
    )


def _require_positive_definite(found: _Correlations) -> None:
    values, vectors = np.linalg.eigh(found.matrix)
    _require_semidefinite(found, values[0])
    if values[0] < _ZERO:
        involved = found.items[np.sort(found.order[np.abs(vectors[:, 0]) > 1e-4])]
        raise InputError(
            f"The correlation matrix is not positive definite: one of {quote_some(involved, 12)} "
            "follows exactly from the others, as a copy or a total score does. Leave it out."
        )


def _describe(found: _Correlations) -> list[str]:
    if found.rows is None:
        return ["The table was taken as a correlation or covariance matrix."]
    note = f"{found.method.capitalize()} correlations of {found.rows:,} rows"
    if found.n_missing:
        note += f", pair by pair because of {count(found.n_missing, 'missing answer')}"
    return [*found.notes, note + "."]


def _graph(
    weights: np.ndarray,
    found: _Correlations,
    weight_name: str,
    notes: list[str],
    negative: Negative | None,
    nodes: NodeData | None,
) -> Graph:
    rows, columns = np.nonzero(np.triu(weights, k=1))
    # Leaving out the resamples that have no edges would make every edge look surer.
    if found.is_resample and not len(rows):
        nothing = sparse.csr_array(weights.shape)
        return Graph.from_parts(nothing, pd.DataFrame(index=label_index(found.items)))
    return graph_from_edges(
        labels_of(found.items, "The table's header"),
        found.order[rows],
        found.order[columns],
        weights[rows, columns],
        directed=False,
        nodes=nodes,
        negative=negative,
        notes=notes,
        origin=Origin(weight=weight_name),
    )
