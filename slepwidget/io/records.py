"""From lists of nodes and edges with attributes, as the graph formats hold them, to a network."""

from collections.abc import Collection, Hashable, Iterable

import numpy as np
import pandas as pd

from slepwidget.graph.attribute_lists import Attributes, attribute_table, by_attribute, with_weights
from slepwidget.io.files import InputFile
from slepwidget.tables import cells
from slepwidget.tables.attributes import standardized, with_display_names
from slepwidget.tables.cells import parse_labels, tidy
from slepwidget.tables.edges import Edges
from slepwidget.tables.names import plain_name
from slepwidget.tables.options import Options
from slepwidget.wording import count, quote

# The attributes of one node or edge.
Record = dict[str, object]
# An id and its attributes.
Node = tuple[Hashable, Record]
# A source, a target, their attributes, and whether the edge is directed.
Edge = tuple[Hashable, Hashable, Record, bool]


def edges_of_records(
    file: InputFile,
    options: Options,
    nodes: Iterable[Node],
    edges: list[Edge],
    *,
    serial_ids: bool = False,
    typed: Collection[str] = (),
) -> Edges:
    """Number the edges' ends, and make tables of the attributes.

    `typed` names the node attributes whose text stands for numbers or booleans. With `serial_ids`,
    the ids are mere serial numbers, so distinct names become the labels.
    """
    records: dict[Hashable, Record] = {}
    for number, (node, values) in enumerate(nodes, 1):
        if node is None or node in records:
            fault = "it has no id" if node is None else f"its id {quote(node)} is taken"
            raise file.error(f"{fault}. Give each node its own.", at=number, unit="node")
        records[node] = values
    if not edges:
        raise file.error("it has no edges. Check that the export included them.")
    declared = len(records)
    for number, (source, target, _, _) in enumerate(edges, 1):
        if source in (None, "") or target in (None, ""):
            raise file.error("it lacks a source or a target. Complete it.", at=number, unit="edge")
        records.setdefault(source, {})
        records.setdefault(target, {})
    notes = []
    if declared and (added := len(records) - declared):
        notes.append(f"Added {count(added, 'node')} that only the edges name.")

    position = {node: at for at, node in enumerate(records)}
    rows = np.array([position[edge[0]] for edge in edges])
    columns = np.array([position[edge[1]] for edge in edges])
    directed = np.array([edge[3] for edge in edges])
    labels, table = _labelled(_node_table(records.values(), typed), list(records), serial_ids)
    found = Edges(labels, rows, columns, None, directed, with_display_names(table, labels), notes)
    return with_weights(found, _flat_columns([edge[2] for edge in edges]), options)


def flipped(y: object) -> object:
    """`y` with its sign changed, because screens count it downwards and the view upwards."""
    return 0.0 - float(str(y)) if cells.is_number(str(y)) and "," not in str(y) else y


def _flat_columns(records: Collection[Record]) -> Attributes:
    """The attributes as columns, without those that hold nested blocks."""
    return {
        name: values
        for name, values in by_attribute(records).items()
        if not any(isinstance(value, dict) for value in values)
    }


def _node_table(records: Collection[Record], typed: Collection[str]) -> pd.DataFrame:
    table = attribute_table(_flat_columns(records), len(records))
    for name in table:
        if name != "label" and name in typed:
            table[name] = cells.typed(table[name].map(str, na_action="ignore"))
    table = standardized(table)
    # In a graph's own file, `name` is the attribute by which igraph and Cytoscape know a node.
    if "label" not in table and "name" in table and table["name"].dtype.kind == "O":
        table["label"] = table["name"]
    if "label" in table:
        table["label"] = table["label"].map(lambda v: tidy(str(v)) or None, na_action="ignore")
    return table


def _labelled(
    table: pd.DataFrame, given: list[Hashable], serial_ids: bool
) -> tuple[pd.Index, pd.DataFrame]:
    """The nodes' labels, which are the `given` ids or the display names, and the other columns."""
    ids = parse_labels(map(str, given))
    if not ids.is_unique:  # such as 1 and "1", or names that differ only in their padding
        ids = pd.Index(given, dtype=object)
    if "label" not in table or table["label"].hasnans:
        return ids, table
    names = parse_labels(table["label"])
    if serial_ids and names.is_unique:
        if not any(plain_name(name) == "id" for name in table) and not names.equals(ids):
            table["id"] = ids
        return names, table.drop(columns="label") if names.dtype.kind == "i" else table
    return ids, table.drop(columns="label") if names.equals(ids) else table
