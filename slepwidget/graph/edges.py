"""A graph from numbered edges: the way in for builders and data sets."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slepwidget.errors import InputError
from slepwidget.graph.core import Graph
from slepwidget.graph.origin import UNKNOWN, Origin
from slepwidget.graph.parts import NodeData, assemble
from slepwidget.tables.edges import Edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.options import Negative, Options


def graph_from_edges(
    labels: Iterable[object] | int,
    rows: ArrayLike,
    columns: ArrayLike,
    weights: ArrayLike | None,
    *,
    directed: bool | ArrayLike,
    attributes: pd.DataFrame | None = None,
    nodes: NodeData | None = None,
    negative: Negative | None = None,
    notes: Iterable[str] = (),
    origin: Origin = UNKNOWN,
) -> Graph:
    """Apply the adjacency rule to the edges from `labels[rows]` to `labels[columns]`.

    `labels` may be the number of nodes, for a source with no labels of its own: they then come
    from `nodes`, in order. `weights` is None for ones, and NaN in it is no edge. `directed` holds
    for all edges or is a mask with one value for each. `attributes` are the source's own node
    columns, one row a node in the order of `labels`; `nodes` is the user's table.

    >>> graph_from_edges("abc", [0, 1], [1, 2], None, directed=False)
    <Graph: 3 nodes, 2 edges, 1 component>
    """
    numbered = not isinstance(labels, Iterable)
    named = label_index(labels if isinstance(labels, Iterable) else range(labels))
    size = len(named)
    sources, targets = np.asarray(rows), np.asarray(columns)
    for ends in (sources, targets):
        if len(ends) and not 0 <= ends.min() <= ends.max() < size:
            raise InputError(f"An edge ends at a node that is not among the {size:,} nodes.")
    edges = Edges(
        named,
        sources,
        targets,
        None if weights is None else np.asarray(weights, dtype=float),
        np.asarray(directed, dtype=bool),
        attributes,
        list(notes),
        numbered=numbered,
    )
    return Graph._of(assemble(edges, nodes, Options(negative=negative), origin))
