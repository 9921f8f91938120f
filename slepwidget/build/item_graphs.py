"""Graphs of questionnaire items, from the answers that people gave to them."""

from typing import get_args

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.build.correlation_matrix import (
    FEWEST_ROWS,
    Answers,
    Correlations,
    Method,
    correlate,
    read_answers,
)
from slepwidget.build.graph_size import require_room_for_edges
from slepwidget.build.graphical_lasso import SMALLEST_PENALTY_RATIO, best_precision
from slepwidget.build.measurements import (
    ColumnNames,
    TableLike,
    as_frame,
    index_by_identifier,
    labels_of,
)
from slepwidget.build.missing_codes import Missing
from slepwidget.build.repeatable import order_by_name
from slepwidget.build.square_tables import AS_WEIGHTS, SquareLayout, given_correlations
from slepwidget.checks import one_of, real_number, whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, NodeData, Origin, graph_from_edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.options import Negative
from slepwidget.threads import one_thread
from slepwidget.wording import quote_some

# Below these sizes, an eigenvalue and an entry of its vector are only rounding.
_ZERO_EIGENVALUE = 1e-8
_ZERO_ENTRY = 1e-4


def correlation(
    responses: TableLike,
    *,
    method: Method = "pearson",
    negative: Negative | None = "absolute",
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
    layout: SquareLayout = None,
) -> Graph:
    """Join each pair of items by the correlation of their answers.

    `responses` has a row for each person and a column for each item, or is a correlation or
    covariance matrix. Each pair uses the people who answered both. The weights are absolute values
    and the signs are in `graph.signs`; `negative="repel"` lets the negative edges push items
    apart, and `"drop"` leaves them out.

    `method` is "pearson", "spearman" for ranks, or "polychoric" for ratings of a few levels.

    `missing` names codes such as 99 that stand for a missing answer. `measurements` names columns
    to use although they look like times or identifiers. `layout` says whether a square table holds
    `"answers"` or a `"covariance"` matrix. An error says when one of these is needed.

    >>> answers = pd.DataFrame({"calm": [1, 2, 3, 4], "tense": [4, 3, 1, 2]})
    >>> graph = correlation(answers)
    >>> round(float(graph.adjacency[0, 1]), 3), int(graph.signs[0, 1])
    (0.8, -1)
    """
    found = _correlations(responses, method, missing, measurements, layout)
    # Complete answers need no check. Polychoric estimates may fail it, yet still serve as weights.
    if found.n_people is None or (found.n_missing and method != "polychoric"):
        _require_semidefinite(found, method, np.linalg.eigvalsh(found.matrix)[0])
    return _graph(found.matrix, "correlation", found, negative, nodes)


def glasso(
    responses: TableLike,
    *,
    method: Method = "pearson",
    gamma: float = 0.5,
    n: int | None = None,
    negative: Negative | None = "absolute",
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
    layout: SquareLayout = None,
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
    gamma = real_number(gamma, "gamma=", least=0)
    found = _correlations(responses, method, missing, measurements, layout)
    people = found.n_people if n is None else whole_number(n, "n", least=FEWEST_ROWS)
    if people is not None and people <= len(found.items):
        raise InputError(
            f"Too few rows: {people:,} for {len(found.items):,} items. The graphical lasso needs "
            "more people (rows) than items (columns). Use fewer items, or sw.build.correlation."
        )
    _require_positive_definite(found, method)
    if people is None:
        raise InputError(
            "This is a correlation matrix, so the number of people behind it is needed: pass n=."
        )
    with one_thread():
        precision, penalty = best_precision(found.matrix, people, gamma)
    if not np.triu(precision, k=1).any() and not found.is_resample:
        raise InputError(
            f"The graphical lasso kept no edges: with {people:,} rows, no partial correlation is "
            f"strong enough at gamma={gamma:g}. Use more rows, or sw.build.correlation.",
            *([Advice("to keep weaker edges", gamma=0)] if gamma else []),
        )
    notes = [f"EBIC graphical lasso, γ = {gamma:g}, n = {people:,}: penalty {penalty:.5g}."]
    if np.isclose(penalty, SMALLEST_PENALTY_RATIO * np.abs(np.triu(found.matrix, k=1)).max()):
        notes.append("The lowest penalty won, so the network is dense: doubt its weakest edges.")
    found = found._replace(notes=found.notes + notes)
    scale = np.sqrt(np.diag(precision))
    partial_correlations = -precision / np.outer(scale, scale)
    return _graph(partial_correlations, "partial correlation", found, negative, nodes)


def _correlations(
    responses: TableLike,
    method: Method,
    missing: Missing,
    measurements: ColumnNames,
    layout: SquareLayout,
) -> Correlations:
    """The correlations of a table of answers, or those that the table already holds."""
    one_of(method, "method", get_args(Method))
    if isinstance(responses, Answers):  # from `bootstrap`, which has read the table once
        return correlate(responses, method)._replace(is_resample=True)
    one_of(layout, "layout", get_args(SquareLayout))
    frame = as_frame(responses, "a row for each person and a column for each item")
    labelled, _ = index_by_identifier(frame, measurements)
    items = labelled.columns
    if len(items) < 2:
        raise InputError("A network of items needs at least 2 columns, one for each item.")
    require_room_for_edges(len(items) ** 2 / 2, f"Are the {len(items):,} columns the items?")
    if (matrix := given_correlations(labelled, layout)) is None:
        return correlate(read_answers(frame, missing, measurements), method)
    if method != "pearson":
        raise InputError(
            f"The table is already a correlation matrix, and {method} correlations need answers.",
            Advice("to take the matrix as it is", method="pearson"),
        )
    order = order_by_name(items)
    note = "The table was taken as a correlation or covariance matrix."
    return Correlations(matrix[np.ix_(order, order)], items, [note])


def _require_semidefinite(found: Correlations, method: Method, least_eigenvalue: float) -> None:
    """Refuse correlations that contradict each other."""
    if least_eigenvalue >= -_ZERO_EIGENVALUE:
        return
    cause = (
        f"The correlation matrix is not positive definite (its smallest eigenvalue is "
        f"{least_eigenvalue:.3g}): no complete set of answers could give these correlations."
    )
    if found.n_people is None:
        raise InputError(f"{cause} Check its entries, or pass the answers themselves.", AS_WEIGHTS)
    if method == "polychoric":
        raise InputError(
            f"{cause} Polychoric estimates can disagree so when some answers are rare.",
            Advice("to correlate ranks", method="spearman"),
        )
    raise InputError(
        f"{cause} That happens when different people answered different pairs. Keep the complete "
        "rows with .dropna(), or leave out the items with the most missing answers."
    )


def _require_positive_definite(found: Correlations, method: Method) -> None:
    """Also refuse an item that is a linear function of others."""
    values, vectors = np.linalg.eigh(found.matrix)
    _require_semidefinite(found, method, values[0])
    if values[0] < _ZERO_EIGENVALUE:
        positions = order_by_name(found.items)[np.abs(vectors[:, 0]) > _ZERO_ENTRY]
        involved = quote_some(found.items[np.sort(positions)], 12)
        raise InputError(
            f"The correlation matrix is not positive definite: one of {involved} "
            "follows exactly from the others, as a copy or a total score does. Leave it out."
        )


def _graph(
    weights: np.ndarray,
    weight_name: str,
    found: Correlations,
    negative: Negative | None,
    nodes: NodeData | None,
) -> Graph:
    """The graph of the items, from `weights` in the order of `found.matrix`."""
    rows, columns = np.nonzero(np.triu(weights, k=1))
    # Leaving out the resamples that have no edges would make every edge look surer.
    if found.is_resample and not len(rows):
        no_edges = sparse.csr_array(weights.shape)
        return Graph.from_parts(no_edges, pd.DataFrame(index=label_index(found.items)))
    order = order_by_name(found.items)
    return graph_from_edges(
        labels_of(found.items, "The table's header"),
        order[rows],
        order[columns],
        weights[rows, columns],
        directed=False,
        nodes=nodes,
        negative=negative,
        notes=found.notes,
        origin=Origin(weight=weight_name),
    )
