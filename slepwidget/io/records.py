"""From lists of nodes and edges with attributes, as the graph formats hold them, to a network."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.errors import ReadError
from slepwidget.graph.columns import find_weight, plain_name
from slepwidget.graph.libraries import node_columns
from slepwidget.io.attributes import standardized, with_display_names
from slepwidget.io.cells import attribute, identifiers, parse_numbers, tidy
from slepwidget.io.network import Network
from slepwidget.io.options import Options
from slepwidget.io.source import Source, quoted
from slepwidget.wording import count

Node = tuple[Hashable, dict[str, Any]]
Edge = tuple[Hashable, Hashable, dict[str, Any]]


def network_from_records(
    source: Source,
    options: Options,
    nodes: Iterable[Node],
    edges: Iterable[Edge],
    directed: bool | Sequence[bool],
    *,
    serial_ids: bool = False,
    typed: Collection[str] | None = (),
) -> Network:
    """`typed` names the node attributes whose text stands for numbers; None means all of them.

    With `serial_ids`, identifiers only count the nodes, so distinct names become the labels.
    """
    records: dict[Hashable, dict[str, Any]] = {}
    for number, (node, values) in enumerate(nodes, 1):
        if node is None or node in records:
            fault = "it has no id" if node is None else f"its id {quoted(node)} is taken"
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
    weights, weight_name = _weights(source, options, edges, notes)
    labels, table = _node_table(records, serial_ids, typed)
    table = with_display_names(table, labels)
    arcs = np.asarray(directed, dtype=bool)
    return Network(labels, rows, columns, weights, arcs, table, notes, weight_name)


def _by_name(records: Collection[dict[str, Any]]) -> dict[Hashable, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _weights(
    source: Source, options: Options, edges: list[Edge], notes: list[str]
) -> tuple[NDArray[np.float64] | None, str | None]:
    columns = _by_name([edge[2] for edge in edges])
    columns.pop("SUID", None)  # Cytoscape's serial number
    table = pd.DataFrame({name: pd.Series(cells, dtype=object) for name, cells in columns.items()})
    name, weight_notes = find_weight(table, options.weight)
    notes += weight_notes
    if name is None:
        return None, None

    def error(position: int, message: str) -> ReadError:
        start, end, _ = edges[position]
        return source.error(f"its {name} {message}", f"edge {quoted(start)}–{quoted(end)}")

    cells = table[name].map(
        lambda cell: str(cell) if isinstance(cell, list | dict | tuple) else cell
    )
    weights = parse_numbers(cells, options.decimal, error)
    # Every one of these formats counts an edge with no weight of its own as 1.
    absent = np.array([name not in edge[2] for edge in edges])
    if absent.any():
        notes.append(f"Counted {count(int(absent.sum()), 'edge')} without {name!r} as 1.")
    return np.where(absent, 1.0, weights), str(name)


def _node_table(
    records: dict[Hashable, dict[str, Any]], serial_ids: bool, typed: Collection[str] | None
) -> tuple[pd.Index, pd.DataFrame]:
    columns = {
        name: cells
        for name, cells in _by_name(records.values()).items()
        if not any(isinstance(cell, dict) for cell in cells)
    }
    table = node_columns(columns, len(records))
    for name in table:
        if name != "label" and (typed is None or name in typed):
            table[name] = attribute(table[name])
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
