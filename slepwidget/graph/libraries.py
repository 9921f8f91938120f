"""Edges from networkx, igraph and AnnData, and the way back to networkx."""

from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.tables.edges import Edges, matrix_edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.options import Options
from slepwidget.tables.table import Table
from slepwidget.tables.weights import add_weights
from slepwidget.wording import count, quote

if TYPE_CHECKING:
    import igraph
    import networkx

# For each attribute, one value a node or an edge, with None where it is absent.
Attributes = dict[Hashable, list[Any]]


@runtime_checkable
class AnnData(Protocol):
    """The parts of an `anndata.AnnData` that hold a neighbour graph."""

    obs: pd.DataFrame
    obsm: Mapping[str, np.ndarray]
    obsp: Mapping[str, sparse.csr_matrix]


def edges_of_networkx(graph: "networkx.Graph", options: Options) -> Edges:
    """The edges and node attributes of any of networkx's four graph classes."""
    position = {node: at for at, node in enumerate(graph)}
    listed = list(graph.edges(data=True))
    ends = [(position[source], position[target]) for source, target, _ in listed]
    rows, columns = np.array(ends, np.int64).reshape(-1, 2).T
    table = attribute_table(by_attribute(list(graph.nodes.values())), len(position))
    edges = Edges(label_index(position), rows, columns, None, graph.is_directed(), table)
    return with_weights(edges, by_attribute([record for _, _, record in listed]), options)


def edges_of_igraph(graph: "igraph.Graph", options: Options) -> Edges:
    """The edges and vertex attributes of an igraph graph. Distinct names become the labels."""
    attributes: Attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    rows, columns = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T
    edges = Edges(pd.RangeIndex(graph.vcount()), rows, columns, None, graph.is_directed())
    edges.numbered = True
    # igraph keeps the nodes of a graph that it converted from networkx in `_nx_name`.
    key = "_nx_name" if "_nx_name" in attributes else "name"
    if key in attributes:
        names = label_index(attributes[key])
        if names.is_unique and not names.hasnans:
            edges.labels, edges.numbered = names, False
            del attributes[key]
        else:
            edges.notes.append("The vertex names are not all distinct, so they are not the labels.")
    edges.attributes = attribute_table(attributes, graph.vcount())
    return with_weights(edges, {name: graph.es[name] for name in graph.es.attributes()}, options)


def edges_of_anndata(data: AnnData, options: Options) -> Edges:
    """The neighbour graph that scanpy stores, with `obs` and the UMAP positions."""
    name = str(options.weight_column or "connectivities")
    if name not in data.obsp:
        raise InputError(
            f"The AnnData has no graph {quote(name)} in .obsp. Make one with scanpy.pp.neighbors.",
            *[Advice(weight=other) for other in data.obsp if not other.endswith("distances")],
        )
    table, notes = data.obs.reset_index(drop=True), []
    if "X_umap" in data.obsm:
        axes = dict(zip("xyz", np.asarray(data.obsm["X_umap"], dtype=float).T, strict=False))
        table = table.rename(columns={axis: f"{axis} (obs)" for axis in "xyz"}).assign(**axes)
        notes.append("Took 'X_umap' as the nodes' positions.")
    return replace(
        matrix_edges(sparse.coo_array(data.obsp[name])),
        labels=label_index(data.obs.index),
        numbered=False,
        attributes=table,
        notes=notes,
        weight_name=name,
    )


def by_attribute(records: Collection[Mapping[Any, object]]) -> Attributes:
    """Records as columns: `[{"a": 1}, {"b": 2}]` gives `{"a": [1, None], "b": [None, 2]}`."""
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


class _EdgeAttributes(Table):
    """The edges' attributes as a table, whose errors name an edge by its ends."""

    def __init__(self, edges: Edges, attributes: Attributes) -> None:
        columns = {name: pd.Series(values) for name, values in attributes.items()}
        super().__init__(pd.DataFrame(columns), "The graph")
        self._edges = edges

    def place(self, row: int, column: Hashable = None) -> str:
        ends = self._edges.labels[[self._edges.rows[row], self._edges.columns[row]]]
        return f"edge {'–'.join(map(quote, ends))}"


def with_weights(edges: Edges, attributes: Attributes, options: Options) -> Edges:
    """`edges` with the weights among their attributes."""
    table = _EdgeAttributes(edges, attributes)
    table.decimal = options.decimal
    add_weights(edges, table, options, ())
    name = next((name for name in attributes if str(name) == edges.weight_name), None)
    if name is not None and edges.weights is not None:
        # Graph libraries and graph formats all count an edge without the attribute as 1.
        absent = np.array([value is None for value in attributes[name]])
        edges.weights = np.where(absent, 1.0, edges.weights)
        if absent.any():
            edges.notes.append(f"Counted {count(absent.sum(), 'edge')} without {quote(name)} as 1.")
    return edges


def attribute_table(attributes: Attributes, size: int) -> pd.DataFrame:
    """The attributes of `size` nodes as a table. networkx's `pos` becomes x, y and z."""
    columns = dict(attributes)
    points = columns.get("pos", [])
    given = [point for point in points if point is not None]
    if given and all(map(_is_point, given)) and not {"x", "y", "z"} & columns.keys():
        del columns["pos"]
        for axis, name in enumerate("xyz"[: max(map(len, given))]):
            columns[name] = [
                float(point[axis]) if point is not None and axis < len(point) else np.nan
                for point in points
            ]
    table = {name: _column(values) for name, values in columns.items()}
    return pd.DataFrame(table, index=pd.RangeIndex(size), columns=label_index(table))


def _is_point(value: object) -> bool:
    return (
        isinstance(value, tuple | list | np.ndarray)
        and len(value) in (2, 3)
        and all(isinstance(coordinate, Real) for coordinate in value)
    )


def _column(values: list[Any]) -> pd.Series:
    """Values as a column, in which a gap does not turn integers or booleans into floats."""
    column = pd.Series(np.fromiter(values, dtype=object), dtype=object)
    kind = pd.api.types.infer_dtype(column)
    if column.hasnans and kind in ("integer", "boolean"):
        with suppress(OverflowError, TypeError):
            return pd.Series(pd.array(values, dtype="Int64" if kind == "integer" else "boolean"))
        return column
    return column.infer_objects()


def as_networkx(
    adjacency: sparse.csr_array, signs: sparse.csr_array | None, nodes: pd.DataFrame
) -> "networkx.Graph":
    """An undirected networkx graph with `weight` and, if there are signs, `sign` on its edges."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(nodes.index.tolist())
    for name, column in nodes.items():
        present = column.dropna()
        nx.set_node_attributes(graph, dict(zip(present.index, present.tolist(), strict=True)), name)
    cells = adjacency.tocoo()
    upper = cells.row < cells.col
    sources, targets = (nodes.index[ends[upper]].tolist() for ends in (cells.row, cells.col))
    for name, matrix in (("weight", adjacency), ("sign", signs)):
        if matrix is not None:
            values = matrix.data[upper].tolist()
            graph.add_weighted_edges_from(zip(sources, targets, values, strict=True), name)
    return graph
