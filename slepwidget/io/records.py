"""From lists of nodes and edges with attributes, as the graph formats hold them, to a network."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from slepwidget.graph.attribute_lists import Attributes, attribute_table, by_attribute, with_weights
from slepwidget.io.files import InputFile
from slepwidget.tables import cells
from slepwidget.tables.attributes import standardized, with_display_names
from slepwidget.tables.cells import parse_labels, tidy
from slepwidget.tables.edges import Edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.names import plain_name
from slepwidget.tables.options import Options
from slepwidget.wording import count, quote, quote_some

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
    parents: Mapping[Hashable, Hashable] | None = None,
) -> Edges:
    """Number the edges' ends, and make tables of the attributes. The keywords are `with_nodes`'."""
    if not edges:
        raise file.error("it has no edges. Check that the export included them.")
    position: dict[Hashable, int] = {}
    for number, (source, target, _, _) in enumerate(edges, 1):
        if source in (None, "") or target in (None, ""):
            raise file.error("it lacks a source or a target. Complete it.", at=number, unit="edge")
        position.setdefault(source, len(position))
        position.setdefault(target, len(position))
    rows = np.array([position[edge[0]] for edge in edges])
    columns = np.array([position[edge[1]] for edge in edges])
    found = Edges(label_index(position), rows, columns, None, np.array([e[3] for e in edges]))
    found = with_nodes(file, found, nodes, serial_ids=serial_ids, typed=typed, parents=parents)
    return with_weights(found, _flat_columns([edge[2] for edge in edges]), options)


def with_nodes(
    file: InputFile,
    edges: Edges,
    nodes: Iterable[Node],
    *,
    serial_ids: bool = False,
    typed: Collection[str] = (),
    parents: Mapping[Hashable, Hashable] | None = None,
) -> Edges:
    """`edges`, whose labels are ids, on the `nodes` that the file lists.

    `typed` names the node attributes whose text stands for numbers or booleans. With `serial_ids`,
    the ids are mere serial numbers, so distinct names become the labels. `parents` has the group
    that each node is nested in.
    """
    records: dict[Hashable, Record] = {}
    for number, (node, values) in enumerate(nodes, 1):
        if node is None or records.setdefault(node, values) != values:
            fault = "it has no id" if node is None else f"its id {quote(node)} is taken"
            raise file.error(f"{fault}. Give each node its own.", at=number, unit="node")
    ends, notes = edges.labels.tolist(), list(edges.notes)
    unlisted = [end for end in ends if end not in records]
    if records and len(unlisted) == len(ends):
        raise file.error(
            f"its edges join {quote_some(ends, 3)}, and none of those is among its nodes, "
            f"{quote_some(records, 3)}. Give both the same ids."
        )
    if records and unlisted:
        notes.append(f"Added {count(len(unlisted), 'node')} that only the edges name.")
    records |= {end: {} for end in unlisted}
    # Early versions of Gephi write pid="0", which is no node, for a node without a group.
    if parents := {node: group for node, group in (parents or {}).items() if group in records}:
        notes.append(_groups_as_column(records, parents, set(ends)))
    position = {node: at for at, node in enumerate(records)}
    places = np.array([position[end] for end in ends])
    labels, table = _labelled(_node_table(records.values(), typed), list(records), serial_ids)
    return replace(
        edges,
        labels=labels,
        rows=places[edges.rows],
        columns=places[edges.columns],
        attributes=with_display_names(table, labels),
        notes=notes,
    )


def _groups_as_column(
    records: dict[Hashable, Record], parents: Mapping[Hashable, Hashable], ends: set[Hashable]
) -> str:
    """Name each node's groups in `records`, remove those that have no edge, and give a note."""
    groups = dict.fromkeys(parents.values())
    names = {group: str(records[group].get("label", group)) for group in groups}
    names = names if len({*names.values()}) == len(names) else {g: str(g) for g in groups}
    column = "parent node" if any("parent" in values for values in records.values()) else "parent"
    for node, values in records.items():
        path: dict[Hashable, str] = {}
        while node in parents and (node := parents[node]) not in path:
            path[node] = names[node]
        if path:
            values[column] = " / ".join(reversed(path.values()))
    removed = [records.pop(group) for group in groups if group not in ends]
    return (
        f"The column {quote(column)} names the group that each node is nested in. A group is a "
        f"node only if it has edges, which leaves out {count(len(removed), 'group')}."
    )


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
