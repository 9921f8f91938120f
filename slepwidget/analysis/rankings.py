"""Nodes ranked by their share of a selection's Slepian vectors, outside it and inside it."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.analysis.arguments import check_slepians
from slepwidget.arrays import batches
from slepwidget.checks import whole_number
from slepwidget.spectral import Slepians
from slepwidget.spectral.concentration import concentration_matrix
from slepwidget.spectral.criteria import CONCENTRATED
from slepwidget.spectral.slepians import beside_node_columns

_ROWS_AT_ONCE = 4096
# A node with less energy in the band has only rounding errors there.
_OUT_OF_BAND = 1e-16
# Shares are compared to this many decimals, so that equal ones stay in node order.
_DECIMALS = 12


def reaching_in(
    slepians: Slepians, top: int | None = 10, *, columns: str | Iterable[Hashable] = ()
) -> pd.DataFrame:
    """The `top` nodes outside the selection that weigh most in its Slepian vectors.

    After the node table's `columns`, the table has:

    - `share`: the node's part of the vectors, each scaled by its concentration,
      Σₖ (μₖ sₖ(i))² / Σₖ μₖ². The shares of all nodes sum to 1.
    - `concentration`: how much of the node's own part of the band lies in the selection,
      Σₖ μₖ sₖ(i)² / Σₖ sₖ(i)².
    - `links`: the weight of its edges to the selection. A node can reach in with none.

    The table is the same under every criterion. `top=None` keeps every node.

    >>> import networkx as nx, slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.Graph(nx.karate_club_graph())).slepians([4, 5, 6, 10], 4)
    >>> list(sw.analysis.reaching_in(slepians, top=1).index)
    [16]
    """
    check_slepians(slepians, needs_selection=True)
    if top is not None:
        top = whole_number(top, "top", least=1)
    table = _ranked(slepians, np.flatnonzero(slepians.weights == 0)).iloc[:top]
    return _labelled(slepians, table, columns)


def core_and_fringe(slepians: Slepians, *, columns: str | Iterable[Hashable] = ()) -> pd.DataFrame:
    """The selected nodes, largest share first, with the columns of `reaching_in` and a `role`.

    A node is "core" if its concentration is above ½: at this bandwidth it belongs with the
    selection more than with the rest of the graph. Otherwise it is "fringe".

    >>> import networkx as nx, slepwidget as sw
    >>> basis = sw.eigenbasis(sw.Graph(nx.karate_club_graph()))
    >>> table = sw.analysis.core_and_fringe(basis.slepians([4, 5, 6, 10, 16, 32], bandwidth=4))
    >>> list(table.index[table["role"] == "fringe"])
    [32]
    """
    check_slepians(slepians, needs_selection=True)
    table = _ranked(slepians, np.flatnonzero(slepians.weights > 0))
    table["role"] = np.where(table["concentration"] > CONCENTRATED, "core", "fringe")
    return _labelled(slepians, table, columns)


def _ranked(slepians: Slepians, nodes: NDArray[np.intp]) -> pd.DataFrame:
    """The scores of `nodes`, largest share first, indexed by position.

    With u the row of node i in the first W eigenvectors, Σₖ μₖᵖ sₖ(i)² equals u Cᵖ uᵀ.
    """
    basis, bandwidth = slepians.basis, slepians.bandwidth
    matrix = concentration_matrix(basis, slepians.weights, bandwidth)
    whole, inside, scaled = np.empty((3, len(nodes)))
    for some in batches(len(nodes), _ROWS_AT_ONCE):
        rows = basis.vectors[nodes[some], :bandwidth]
        products = rows @ matrix
        whole[some] = np.einsum("ij,ij->i", rows, rows)
        inside[some] = np.einsum("ij,ij->i", products, rows)
        scaled[some] = np.einsum("ij,ij->i", products, products)
    share = scaled / np.sum(matrix**2) if np.trace(matrix) > _OUT_OF_BAND else 0.0 * scaled
    ratio = np.divide(inside, whole, out=np.zeros(len(nodes)), where=whole > _OUT_OF_BAND)
    links = (basis.graph.adjacency @ slepians.weights)[nodes]
    table = pd.DataFrame(
        {"share": share, "concentration": ratio.clip(0, 1), "links": links}, index=nodes
    )
    return table.iloc[np.argsort(-share.round(_DECIMALS), kind="stable")].copy()


def _labelled(
    slepians: Slepians, table: pd.DataFrame, columns: str | Iterable[Hashable]
) -> pd.DataFrame:
    return beside_node_columns(slepians.basis.graph.nodes.iloc[table.index], columns, table)
