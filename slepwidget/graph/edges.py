"""A graph from numbered edges: the way in for builders and data sets."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slepwidget.graph.core import Graph
from slepwidget.graph.origin import UNKNOWN, Origin
from slepwidget.graph.parts import NodeData, assemble
from slepwidget.tables.edges import Edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.names import ROW_NAMES
from slepwidget.tables.options import Negative, Options


def graph_from_edges(
    labels: Iterable[object] | int,
    rows: ArrayLike,
    columns: ArrayLike,
    weights: ArrayLike | None,
    *,
    directed: bool,
    attributes: pd.DataFrame | None = None,
    nodes: NodeData | None = None,
    negative: Negative | None = None,
    notes: Iterable[str] = (),
    origin: Origin = UNKNOWN,
) -> Graph:
    """Apply the adjacency rule to the edges from `labels[rows]` to `labels[columns]`.

    `labels` may be the number of nodes, which then take their labels from `nodes`, in order.
    `attributes` are the source's own node columns, and `nodes` is the user's table.

    >>> graph_from_edges("abc", [0, 1], [1, 2], None, directed=False)
    <Graph: 3 nodes, 2 edges, 1 component>
    """
    named = label_index(labels if isinstance(labels, Iterable) else range(labels))
    values = None if weights is None else np.asarray(weights, dtype=float)
    edges = Edges(named, np.asarray(rows), np.asarray(columns), values, directed, attributes)
    edges.notes, edges.numbered = list(notes), not isinstance(labels, Iterable)
    if isinstance(labels, pd.Index) and labels.name is None and labels.dtype.kind == "i":
        edges.end_names = (ROW_NAMES,)  # they may be what is left of a table's row numbers
    return Graph._of(assemble(edges, nodes, Options(negative=negative), origin))
