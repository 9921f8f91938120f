"""From any accepted source to the parts of a graph."""

import os
import sys
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph.columns import plain_name
from slepwidget.graph.frames import edges_of_frame, edges_of_matrix, edges_of_rows
from slepwidget.graph.labels import require_distinct
from slepwidget.graph.libraries import edges_of_igraph, edges_of_networkx
from slepwidget.graph.origin import Origin
from slepwidget.graph.rule import Edges, apply_rule
from slepwidget.graph.table import join, label_rows
from slepwidget.wording import quote

if TYPE_CHECKING:
    import igraph
    import networkx

GraphData: TypeAlias = (
    "pd.DataFrame | np.ndarray | sparse.sparray | sparse.spmatrix | Sequence[Sequence[object]]"
    " | networkx.Graph | igraph.Graph"
)

_TOTAL_NAMES = ("all", "sum", "total", "totals", "grandtotal")


class Parts(NamedTuple):
    """All that a graph holds."""

    adjacency: sparse.csr_array
    nodes: pd.DataFrame
    notes: tuple[str, ...]
    signs: sparse.csr_array | None
    origin: Origin


def edges_of(data: Any, weight: Hashable, source: Hashable, target: Hashable) -> Edges:
    """The edges of whatever was passed to `Graph`."""
    if isinstance(data, pd.DataFrame):
        return edges_of_frame(data, weight, source, target)
    if isinstance(data, str | os.PathLike):
        raise InputError("Graph takes data in memory. To open a file, use sw.read(path).")
    if source is not None or target is not None:
        raise InputError("source= and target= name columns, so they apply only to a DataFrame.")
    if _is_graph_of("networkx", data):
        return edges_of_networkx(data, weight)
    if _is_graph_of("igraph", data):
        return edges_of_igraph(data, weight)
    if isinstance(data, list | tuple):
        return edges_of_rows(data, weight)
    if sparse.issparse(data) or hasattr(data, "__array__"):
        return edges_of_matrix(data, weight)
    raise InputError(
        f"A graph cannot be made from {type(data).__name__!r}. Pass a networkx or igraph graph, "
        "a square matrix (numpy or scipy.sparse), or a DataFrame of edges."
    )


def is_library_graph(data: Any) -> bool:
    """Whether `data` is a networkx or igraph graph."""
    return _is_graph_of("networkx", data) or _is_graph_of("igraph", data)


def _is_graph_of(library: str, data: Any) -> bool:
    # Whoever holds such a graph has imported its library; nobody else should wait for it.
    return library in sys.modules and isinstance(data, sys.modules[library].Graph)


def assemble(edges: Edges, table: Any, negative: str | None, origin: Origin) -> Parts:
    """Apply the adjacency rule and join the node table."""
    table_notes: list[str] = []
    if isinstance(edges.labels, pd.Index):
        require_distinct(edges.labels, "The graph")
        _refuse_totals(edges, edges.labels)
        nodes = _with_attributes(edges.labels, edges.attributes)
        if table is not None:
            nodes, table_notes = join(nodes, table)
    elif table is None:
        nodes = _with_attributes(pd.RangeIndex(edges.labels), edges.attributes)
    else:
        nodes, table_notes = label_rows(edges.labels, table)
        if edges.attributes is not None:
            own = _with_attributes(nodes.index, edges.attributes)
            nodes, replaced = join(own, dict(nodes.items()))
            table_notes += replaced
    adjacency, signs, rule_notes = apply_rule(edges, nodes.index, negative)
    if edges.weight_name is not None:
        origin = replace(origin, weight=edges.weight_name)
    return Parts(adjacency, nodes, (*edges.notes, *rule_notes, *table_notes), signs, origin)


def _refuse_totals(edges: Edges, labels: pd.Index) -> None:
    """A pivot table's margins would pass for a node that is tied to all the others."""
    last = len(labels) - 1
    if edges.weights is None or last < 2 or plain_name(labels[last]) not in _TOTAL_NAMES:
        return
    weights = np.nan_to_num(edges.weights)
    for lines, across in ((edges.rows, edges.columns), (edges.columns, edges.rows)):
        margin, sums = (
            np.bincount(lines[cells], weights[cells], len(labels))[:last]
            for cells in (across == last, across != last)
        )
        if not np.allclose(margin, sums, rtol=0.01, atol=0):
            return
    raise InputError(
        f"The last row and column, {quote(labels[last])}, hold the sums of the others, and are "
        "no node. Remove them."
    )


def _with_attributes(labels: pd.Index, attributes: pd.DataFrame | None) -> pd.DataFrame:
    if attributes is None or not attributes.shape[1]:
        return pd.DataFrame(index=labels)
    return attributes.set_axis(labels).copy()
