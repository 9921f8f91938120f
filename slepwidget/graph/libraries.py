"""Edges from networkx, igraph and AnnData, and the way back to networkx."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.graph.attribute_lists import Attributes, attribute_table, by_attribute, with_weights
from slepwidget.tables.edges import Edges, matrix_edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.options import Options
from slepwidget.wording import quote

if TYPE_CHECKING:
    import igraph
    import networkx


@runtime_checkable
class AnnData(Protocol):
    """The parts of an `anndata.AnnData` that hold a neighbour graph."""

    obs: pd.DataFrame
    obsm: Mapping[str, np.ndarray]
    obsp: Mapping[str, sparse.csr_matrix]


def edges_of_networkx(graph: "networkx.Graph", options: Options) -> Edges:
    """The edges and node attributes of any of networkx's four graph classes."""
    position = {node: at for at, node in enumerate(graph)}
    # Keeping a tuple for each edge would double the time, by setting off the garbage collector.
    ends, records = list[int](), []
    for source, target, record in graph.edges(data=True):
        ends += position[source], position[target]
        records.append(record)
    rows, columns = np.array(ends, np.int64).reshape(-1, 2).T
    table = attribute_table(by_attribute(list(graph.nodes.values())), len(position))
    edges = Edges(label_index(position), rows, columns, None, graph.is_directed(), table)
    return with_weights(edges, by_attribute(records), options)


def edges_of_igraph(graph: "igraph.Graph", options: Options) -> Edges:
    """The edges and vertex attributes of an igraph graph. Distinct names become the labels."""
    attributes: Attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    rows, columns = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T
    numbers = pd.RangeIndex(graph.vcount())
    edges = Edges(numbers, rows, columns, None, graph.is_directed(), numbered=True)
    key, names = igraph_labels(graph)
    if names is not None:
        edges.labels, edges.numbered = names, False
        del attributes[key]
    elif key in attributes:
        edges.notes.append("The vertex names are not all distinct, so they are not the labels.")
    edges.attributes = attribute_table(attributes, len(numbers))
    return with_weights(edges, {name: graph.es[name] for name in graph.es.attributes()}, options)


def igraph_labels(graph: "igraph.Graph") -> tuple[str, pd.Index | None]:
    """The attribute that would name the vertices, and its values if they can be labels."""
    # igraph keeps the nodes of a graph that it converted from networkx in `_nx_name`.
    key = "_nx_name" if "_nx_name" in graph.vs.attributes() else "name"
    names = label_index(graph.vs[key]) if key in graph.vs.attributes() else None
    return key, names if names is not None and names.is_unique and not names.hasnans else None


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
