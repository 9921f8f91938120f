"""From lists of nodes and edges with attributes, as the graph formats hold them, to a network."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.graph.libraries import attribute_table, by_attribute, with_weights
from slepwidget.io.files import Source
from slepwidget.tables import cells
from slepwidget.tables.attributes import standardized, with_display_names
from slepwidget.tables.cells import identifiers, tidy
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.tables.roles import plain_name
from slepwidget.wording import count, quote

Node = tuple[Hashable, dict[str, Any]]
Edge = tuple[Hashable, Hashable, dict[str, Any]]


def edges_of_records(
    source: Source,
    options: Options,
    nodes: Iterable[Node],
    edges: Iterable[Edge],
    directed: bool | Sequence[bool],
    *,
    serial_ids: bool = False,
    typed: Collection[str] | None = (),
) -> Edges:
    """`typed` names the node attributes whose text stands for numbers; None means all of them.

    With `serial_ids`, identifiers only count the nodes, so distinct names become the labels.
    """
    records: dict[Hashable, dict[str, Any]] = {}
    for number, (node, values) in enumerate(nodes, 1):
        if node is None or node in records:
            fault = "it has no id" if node is None else f"its id {quote(node)} is taken"
            raise source.error(f"{fault}. Give each node its own.", f"node {number:,}")
        records[node] = values
    edges, declared = list(edges), len(records)
    if not edges:
        raise source.error("it has no edges. Check that the export included them.")
    for number, (start, end, _) in enumerate(edges, 1):
        if start in (None, "") or end in (None, ""):
            raise source.error("it lacks a source or a target. Complete it.", f"edge {number:,}")
        records.setdefault(start, {})
        records.setdefault(end, {})
    notes = []
    if declared and (added := len(records) - declared):
        notes.append(f"Added {count(added, 'node')} that only the edges name.")

    position = {node: at for at, node in enumerate(records)}
    rows = np.array([position[edge[0]] for edge in edges])
    columns = np.array([position[edge[1]] for edge in edges])
    labels, table = _node_table(records, serial_ids, typed)
    arcs = np.asarray(directed, dtype=bool)
    found = Edges(labels, rows, columns, None, arcs, with_display_names(table, labels), notes)
    return with_weights(found, _flat_columns([edge[2] for edge in edges]), options)


def flipped(y: object) -> object:
    """A position that a screen counts downwards, counted upwards."""
    return 0.0 - float(str(y)) if cells.is_number(str(y)) and "," not in str(y) else y


def _flat_columns(records: Collection[dict[str, Any]]) -> dict[Hashable, list[Any]]:
    return {
        name: values
        for name, values in by_attribute(records).items()
        if not any(isinstance(value, dict) for value in values)
    }


def _node_table(
    records: dict[Hashable, dict[str, Any]], serial_ids: bool, typed: Collection[str] | None
) -> tuple[pd.Index, pd.DataFrame]:
    table = attribute_table(_flat_columns(records.values()), len(records))
    for name in table:
        if name != "label" and (typed is None or name in typed):
            table[name] = cells.typed(table[name].map(str, na_action="ignore"))
    table = standardized(table)
    # In a graph's own file, `name` is the attribute by which igraph and Cytoscape know a node.
    if "label" not in table and "name" in table and table["name"].dtype.kind == "O":
        table["label"] = table["name"]
    ids = identifiers(map(str, records))
    if not ids.is_unique:  # such as 1 and 1.0, or names that differ only in their padding
        ids = pd.Index(list(records), dtype=object)
    if "label" not in table:
        return ids, table
    table["label"] = table["label"].map(lambda name: tidy(str(name)) or None, na_action="ignore")
    if table["label"].hasnans:
        return ids, table
    names = identifiers(table["label"])
    if serial_ids and names.is_unique:
        if not any(plain_name(name) == "id" for name in table) and not names.equals(ids):
            table["id"] = ids
        return names, table.drop(columns="label") if names.dtype.kind == "i" else table
    return ids, table.drop(columns="label") if names.equals(ids) else table
