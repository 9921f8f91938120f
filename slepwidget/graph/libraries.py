"""Edges from networkx and igraph, and the way back to networkx."""

from collections.abc import Hashable
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.graph.columns import as_numbers, find_weight
from slepwidget.graph.labels import label_index
from slepwidget.graph.rule import Edges
from slepwidget.wording import count, quote


def edges_of_networkx(graph: Any, weight: Hashable = None) -> Edges:
    """The edges and node attributes of any of networkx's four graph classes."""
    position = {node: at for at, node in enumerate(graph)}
    rows, columns, records = [], [], []
    for source, target, record in graph.edges(data=True):
        rows.append(position[source])
        columns.append(position[target])
        records.append(record)
    edges = Edges(
        label_index(position),
        np.array(rows, dtype=np.int64),
        np.array(columns, dtype=np.int64),
        None,
        graph.is_directed(),
        node_columns(_by_name([record for _, record in graph.nodes(data=True)]), len(position)),
    )
    return _weighted(edges, _by_name(records), weight)


def edges_of_igraph(graph: Any, weight: Hashable = None) -> Edges:
    """The edges and vertex attributes of an igraph graph. Distinct names become the labels."""
    attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    labels: pd.Index | int = graph.vcount()
    notes = []
    if key := next((key for key in ("_nx_name", "name") if key in attributes), None):
        names = label_index(attributes[key])
        if names.is_unique and not names.hasnans:
            labels = names
            del attributes[key]
        else:
            notes.append("The vertex names are not all distinct, so they are not the labels.")
    ends = np.array(graph.get_edgelist(), dtype=np.int64).reshape(-1, 2)
    table = node_columns(attributes, graph.vcount())
    edges = Edges(labels, ends[:, 0], ends[:, 1], None, graph.is_directed(), table, notes)
    return _weighted(edges, {name: graph.es[name] for name in graph.es.attributes()}, weight)


def _by_name(records: list[dict[Hashable, Any]]) -> dict[Hashable, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _weighted(edges: Edges, attributes: dict[Hashable, list[Any]], weight: Hashable) -> Edges:
    table = pd.DataFrame({name: pd.Series(values) for name, values in attributes.items()})
    name, notes = find_weight(table, weight)
    edges.notes += notes
    if name is not None:
        # Both libraries' own algorithms count an edge without the attribute as 1.
        absent = np.array([value is None for value in attributes[name]])
        given = as_numbers(table[name], f"The edge attribute {quote(name)}")
        edges.weights, edges.weight_name = np.where(absent, 1.0, given), str(name)
        if absent.any():
            edges.notes.append(f"Counted {count(absent.sum(), 'edge')} without {quote(name)} as 1.")
    return edges


def node_columns(attributes: dict[Hashable, list[Any]], size: int) -> pd.DataFrame:
    """Node attributes as a table, with None where a node lacks one. `pos` becomes x, y and z."""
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


def _is_point(value: Any) -> bool:
    return (
        isinstance(value, tuple | list | np.ndarray)
        and len(value) in (2, 3)
        and all(isinstance(coordinate, Real) for coordinate in value)
    )


def _column(values: list[Any]) -> pd.Series:
    column = pd.Series(np.fromiter(values, dtype=object), dtype=object)
    kind = pd.api.types.infer_dtype(column)
    if column.hasnans and kind in ("integer", "boolean"):
        with suppress(OverflowError, TypeError):
            return pd.Series(pd.array(values, dtype="Int64" if kind == "integer" else "boolean"))
        return column
    return column.infer_objects()


def as_networkx(
    adjacency: sparse.csr_array, signs: sparse.csr_array | None, nodes: pd.DataFrame
) -> Any:
    """An undirected networkx graph with `weight` and, if there are signs, `sign` on its edges."""
    import networkx as nx

    labels = nodes.index.tolist()
    graph = nx.Graph()
    graph.add_nodes_from(labels)
    for name, column in nodes.items():
        present = column.dropna()
        nx.set_node_attributes(graph, dict(zip(present.index, present.tolist(), strict=True)), name)
    cells = adjacency.tocoo()
    upper = cells.row < cells.col
    values = {"weight": cells.data[upper].tolist()}
    if signs is not None:
        values["sign"] = signs.data[upper].tolist()
    ends = zip(cells.row[upper].tolist(), cells.col[upper].tolist(), strict=True)
    graph.add_edges_from(
        (labels[row], labels[column], {name: listed[at] for name, listed in values.items()})
        for at, (row, column) in enumerate(ends)
    )
    return graph
