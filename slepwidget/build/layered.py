"""One graph with layers, from several graphs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.checks import true_or_false
from slepwidget.errors import InputError
from slepwidget.graph import Graph, GraphLike, Origin, as_graph
from slepwidget.graph.layer_table import LayerTable
from slepwidget.tables.labels import has_row_numbers, label_index, locate, take
from slepwidget.tables.layer_column import MOST_LAYERS, layer_name
from slepwidget.wording import count, quote, quote_some


def layers(graphs: Mapping[Any, GraphLike], *, ordered: bool = False) -> Graph:
    """The sum of several graphs, which keeps each as a layer. Their nodes are matched by label.

    A node that a graph lacks is isolated in that layer. The node tables are joined, and a column
    in which the graphs disagree is kept once for each, as in "age (men)".

    Args:
        graphs: Each layer's name and its graph, which is anything that `sw.Graph` takes.
        ordered: Whether they follow one another in the order given, as the waves of a study do.

    >>> graph = layers({"work": [("a", "b"), ("b", "c")], "lunch": [("b", "a"), ("a", "d")]})
    >>> graph.degrees.tolist(), graph.layers["lunch"].degrees.tolist()
    ([3.0, 3.0, 1.0, 1.0], [2.0, 1.0, 0.0, 1.0])
    """
    ordered = true_or_false(ordered, "ordered")
    if not isinstance(graphs, Mapping) or not 0 < len(graphs) <= MOST_LAYERS:
        raise InputError(
            f"Give a dict of 1 to {MOST_LAYERS:,} graphs by name, such as "
            '{"men": a, "women": b}. For a list, that is dict(enumerate(graphs)).'
        )
    named = {layer_name(name): _as_layer(name, data) for name, data in graphs.items()}
    if len(named) < len(graphs):
        raise InputError(f"Two of {quote_some(graphs, 12)} are the same as text. Rename one.")
    choices = {graph.repels for graph in named.values() if graph.signs is not None}
    if len(choices) > 1:
        raise InputError(
            "Negative edges repel in some of these graphs, and count as positive in others. Make "
            'one choice for all, as with sw.Graph(graph, negative="repel").'
        )
    labels = _all_labels(named)
    edges = []
    for at, graph in enumerate(named.values()):
        signed = graph.adjacency if graph.signs is None else graph.adjacency * graph.signs
        upper, places = sparse.triu(signed, format="coo"), locate(labels, graph.labels)
        edges.append((np.full(upper.nnz, at), places[upper.row], places[upper.col], upper.data))
    layer, rows, columns, weights = map(np.concatenate, zip(*edges, strict=True))
    table = LayerTable.of(list(named), ordered, layer, (rows, columns), weights)
    adjacency, signs = table.summed(len(labels))
    notes = [
        f"The layer {quote(name)} lacks {count(len(labels) - len(graph), 'node')}."
        for name, graph in named.items()
        if len(graph) < len(labels)
    ]
    notes += table.offset_notes(len(labels))
    credits = dict.fromkeys(filter(None, (graph.origin.credit for graph in named.values())))
    weight, *other_weights = {graph.origin.weight for graph in named.values()}
    origin = Origin(credit="; ".join(credits), weight=None if other_weights else weight)
    nodes = _all_columns(named, labels)
    return Graph.from_parts(
        adjacency, nodes, notes=notes, signs=signs, origin=origin, repels=any(choices), layers=table
    )


def _as_layer(name: object, data: GraphLike) -> Graph:
    try:
        return as_graph(data)
    except InputError as error:
        raise InputError(f"The layer {quote(name)}, in sw.Graph: {error}") from None


def _all_labels(graphs: Mapping[str, Graph]) -> pd.Index:
    """The labels in order of first appearance, or an error if they cannot be the same nodes."""
    if len({len(graph) for graph in graphs.values() if has_row_numbers(graph.labels)}) > 1:
        raise InputError(
            "The matrices differ in size and have no labels, so their nodes cannot be matched. "
            "Label each, as in sw.Graph(matrix, nodes=labels)."
        )
    first, *others = graphs.values()
    labels = first.labels
    for graph in others:
        if len(new := graph.labels[locate(labels, graph.labels) < 0]):
            labels = label_index([*labels, *new])
    if others and len(labels) == sum(map(len, graphs.values())):
        raise InputError(
            f"The graphs have no label in common: one has {quote_some(first.labels, 3)}, and "
            f"another {quote_some(others[0].labels, 3)}. Label the same node alike in each."
        )
    return labels


def _all_columns(graphs: Mapping[str, Graph], labels: pd.Index) -> pd.DataFrame:
    versions: dict[object, dict[str, pd.Series]] = {}
    for layer, graph in graphs.items():
        places = locate(graph.labels, labels)
        for name, column in graph.nodes.items():
            versions.setdefault(name, {})[layer] = take(column, places)
    columns = {}
    for name, by_layer in versions.items():
        merged, *others = by_layer.values()
        for other in others:
            if (merged.isna() & other.notna()).any():
                merged = merged.astype(object).where(merged.notna(), other).infer_objects()
        if all(_agrees(each, merged) for each in others):
            columns[name] = merged
        else:
            columns |= {f"{name} ({layer})": each for layer, each in by_layer.items()}
    return pd.DataFrame(columns, pd.RangeIndex(len(labels)), label_index(columns)).set_axis(labels)


def _agrees(column: pd.Series, merged: pd.Series) -> bool:
    present = column.notna()
    return column[present].astype(object).equals(merged[present].astype(object))
