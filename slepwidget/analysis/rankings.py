"""Rankings of the nodes outside and inside a selection, by their rows of the band (N × W)."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats, batches
from slepwidget.checks import real_number, whole_number
from slepwidget.spectral import Slepians
from slepwidget.spectral.basis import entries_at
from slepwidget.spectral.concentration import concentration_matrix
from slepwidget.spectral.slepians import beside_node_columns, check_slepians

_ROWS_AT_ONCE = 4096
# A squared length below this is zero but for rounding.
_ZERO_ENERGY = 1e-16
# Scores are compared to this many decimals, so that equal ones stay in node order.
_DECIMALS = 9
_BORDERLINE_CONCENTRATIONS = (0.4, 0.6)
_LEAST_SIMILARITY = 0.1
_SIMILARITY_TO_ONE_NODE = 0.5


def reaching_in(
    slepians: Slepians,
    top: int | None = 10,
    *,
    columns: str | Iterable[Hashable] = (),
    negative: bool = False,
) -> pd.DataFrame:
    """The `top` nodes outside the selection that reach farthest into it.

    Let uᵢ be node i's row of the first W eigenvectors, and c = Σⱼ wⱼuⱼ for the selection's weights
    w. The table has the node table's `columns` and then:

    - `reach`: uᵢ·c, the selection projected onto the band. A node reaches in if it is positive.
    - `similarity`: the cosine of uᵢ and c, which does not favour hubs.
    - `links`: the weight of its edges to the selection, less that of any that repel. Reach can be
      high with no links.
    - `concentration` and `share`, as in `core_and_fringe`. They have no sign.

    The table is the same under every criterion. It can be shorter than `top`, or empty.

    Args:
        slepians: The lens.
        top: The most nodes to list, or None for all that reach in.
        columns: The node columns to put first.
        negative: Also rank the nodes that do not reach in, whose reach is zero or less.

    >>> import networkx as nx, slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.Graph(nx.karate_club_graph())).slepians([4, 5, 6, 10], 4)
    >>> list(sw.analysis.reaching_in(slepians, top=1).index)
    [16]
    """
    check_slepians(slepians, needs_selection=True)
    top = None if top is None else whole_number(top, "top")
    table = _scores(slepians)[slepians.weights == 0]
    if not negative:
        # The similarity has the reach's sign, on a scale where rounding can be told from it.
        table = table[table["similarity"] > 10.0**-_DECIMALS]
    return _labelled(slepians, _largest_first(table, "reach").iloc[:top], columns)


def core_and_fringe(slepians: Slepians, *, columns: str | Iterable[Hashable] = ()) -> pd.DataFrame:
    """The selected nodes, from the highest `concentration` down.

    - `concentration`: the mean μ, weighted by each vector's energy at the node,
      Σₖ μₖ sₖ(i)² / Σₖ sₖ(i)². It changes with W, so compare nodes at one W.
    - `reach`, `similarity` and `links`, as in `reaching_in`.
    - `share`: the node's share of the μ-scaled vectors' energy, Σₖ (μₖ sₖ(i))² / Σₖ μₖ².
    - `role`: "core" above 0.6, "fringe" below 0.4, and "borderline" between. It only names a
      range of the concentration, and is no test.

    >>> import networkx as nx, slepwidget as sw
    >>> basis = sw.eigenbasis(sw.Graph(nx.karate_club_graph()))
    >>> table = sw.analysis.core_and_fringe(basis.slepians([4, 5, 6, 10, 16, 32], bandwidth=4))
    >>> list(table.index[table["role"] == "fringe"])
    [32]
    """
    check_slepians(slepians, needs_selection=True)
    table = _largest_first(_scores(slepians)[slepians.weights > 0], "concentration")
    table.insert(0, "concentration", table.pop("concentration"))
    roles = np.array(["fringe", "borderline", "core"])
    table["role"] = roles[np.digitize(table["concentration"], _BORDERLINE_CONCENTRATIONS)]
    return _labelled(slepians, table, columns)


def select_similar(slepians: Slepians, above: float | None = None) -> pd.Series:
    """The selection's weights, with 1 for each other node whose `similarity` is high enough.

    The threshold is `above`. By default it is the lower quartile of the selected nodes' similarity
    to the rest of the selection, and at least 0.1. If only one node is selected, it is 0.5.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians([1, 2, 3, 4], bandwidth=3)
    >>> grown = sw.analysis.select_similar(slepians, above=0.9)
    >>> list(grown.index[grown > 0])
    [1, 2, 3, 4, 5, 6, 7, 8]
    """
    check_slepians(slepians, needs_selection=True)
    if above is None:
        above = _default_similarity(slepians)
    else:
        above = real_number(above, "above", above=-1, below=1)
    weights = slepians.weights
    added = (weights == 0) & (_scores(slepians)["similarity"] >= above - 10.0**-_DECIMALS)
    return pd.Series(np.where(added, 1.0, weights), slepians.basis.graph.labels, name="selection")


def _default_similarity(slepians: Slepians) -> float:
    """Each selected node is compared with the other selected ones, as an outside node would be."""
    selected = np.flatnonzero(slepians.weights)
    if len(selected) == 1:
        return _SIMILARITY_TO_ONE_NODE
    rows = entries_at(slepians.basis, selected, slepians.size)
    weights = slepians.weights[selected] / slepians.weights.max()
    rest = weights @ rows - weights[:, None] * rows
    # A focused basis holds only part of each node's row. This is the rest's squared length.
    extra = slepians.basis.left_out(slepians.bandwidth)[selected]
    cosines = _cosines(
        _row_dots(rows, rest) - weights * extra,
        _row_dots(rows, rows) + extra,
        _row_dots(rest, rest) + weights**2 * extra,
    )
    return max(float(np.quantile(cosines, 0.25, method="lower")), _LEAST_SIMILARITY)


def _scores(slepians: Slepians) -> pd.DataFrame:
    """Every node's scores, by position. No Slepian vector needs to be computed."""
    basis, weights = slepians.basis, slepians.weights
    matrix = concentration_matrix(basis, weights, slepians.size)
    selected = np.flatnonzero(weights)
    row_sum = weights[selected] / weights.max() @ entries_at(basis, selected, slepians.size)
    # The last three are Σₖ μₖᵖ sₖ(i)² = u Cᵖ uᵀ for p = 0, 1, 2, with u a row and C the `matrix`.
    reach, energy, inside, scaled = np.zeros((4, len(weights)))
    nodes = np.arange(len(weights))[basis.rows]
    for batch in batches(len(nodes), _ROWS_AT_ONCE):
        some, rows = nodes[batch], np.asarray(basis.row_vectors[batch, : slepians.size])
        products = rows @ matrix
        reach[some], energy[some] = rows @ row_sum, _row_dots(rows, rows)
        inside[some], scaled[some] = _row_dots(products, rows), _row_dots(products, products)
    energy += basis.left_out(slepians.bandwidth)
    ratio = np.divide(inside, energy, out=np.zeros(len(weights)), where=energy > _ZERO_ENERGY)
    is_in_band = np.trace(matrix) > _ZERO_ENERGY
    return pd.DataFrame(
        {
            "reach": reach * weights.max(),
            "similarity": _cosines(reach, energy, row_sum @ row_sum),
            "concentration": ratio.clip(0, 1),
            "share": scaled / np.sum(matrix**2) if is_in_band else 0.0 * scaled,
            "links": basis.graph.attraction @ weights,
        }
    )


def _row_dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


def _cosines(dots: Floats, first: Floats, second: Floats | float) -> Floats:
    """From dot products and the two squared lengths. A row of zeros gets 0."""
    defined = np.minimum(first, second) > _ZERO_ENERGY
    cosines = np.divide(dots, np.sqrt(first * second), out=np.zeros(len(dots)), where=defined)
    return cosines.clip(-1, 1)


def _largest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    scores = table[column].to_numpy()
    scores = scores / (np.abs(scores).max(initial=0) or 1)
    return table.iloc[np.argsort(-scores.round(_DECIMALS), kind="stable")].copy()


def _labelled(
    slepians: Slepians, table: pd.DataFrame, columns: str | Iterable[Hashable]
) -> pd.DataFrame:
    return beside_node_columns(slepians.basis.graph.nodes.iloc[table.index], columns, table)
