"""Node-link JSON, as networkx, d3, Cytoscape, graphology, vis.js and VOSviewer write it.

The list of links is read as a table, so its ends and its weight are found as any table's are.
"""

import json
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from slepwidget.errors import Advice, ReadError
from slepwidget.graph.attribute_lists import attribute_table, by_attribute, count_absent_as_one
from slepwidget.io.files import InputFile
from slepwidget.io.records import Record, flipped, with_nodes
from slepwidget.tables.cells import parse_labels, tidy
from slepwidget.tables.edge_list import edge_list
from slepwidget.tables.edges import Edges
from slepwidget.tables.names import paired_names, usual_ends
from slepwidget.tables.options import Options
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

_ID_KEYS = ("id", "key", "name", "label")
_NODE_LISTS = ("nodes", "vertices", "items")
# Objects inside a node or a link whose entries are attributes too.
_WRAPPERS = ("data", "attributes", "metadata", "properties", "position")
# What a d3 simulation leaves on each node.
_SIMULATION_KEYS = {"index", "vx", "vy", "fx", "fy", "px", "py"}


class _Links(Table):
    """The links as a table. With `by_id`, its labels stay the text by which nodes are listed."""

    error_type = ReadError

    def __init__(self, file: InputFile, links: list[Record], by_id: bool) -> None:
        columns = by_attribute(links)
        for name, values in columns.items():
            if any(isinstance(value, list | dict) for value in values):
                columns[name] = [None if v is None else _name(_id_of(v)) for v in values]
        super().__init__(attribute_table(columns, len(links)), file.name)
        self._by_id = by_id

    def place(self, row: int, column: Hashable = None) -> str:
        return f"link {row + 1:,}"

    def written(self, name: Hashable) -> pd.Series:
        return self.frame[name].astype(object).map(_name, na_action="ignore")

    def labels(self, cells: pd.Series | pd.Index) -> pd.Index:
        return pd.Index(cells, dtype=object) if self._by_id else parse_labels(cells)


def read_node_link(file: InputFile, options: Options) -> Edges:
    with file.parsing("JSON"):
        document = json.loads(file.text())
    holder, key = _find_links(file, document, options.variable)
    nodes, links, notes = _nodes_and_links(holder, key)
    is_from_networkx = "multigraph" in holder
    settings = holder.get("options")  # graphology's
    is_undirected = holder.get("directed") is False or (
        isinstance(settings, dict) and settings.get("type") == "undirected"
    )
    # Where a link has ends of its own, an attribute cannot be one.
    is_wrapped = any(isinstance(links[0].get(key), dict) for key in _WRAPPERS)
    ends = usual_ends(links[0]) if is_wrapped or is_from_networkx else None
    if ends and not options.has_named_ends:
        options = replace(options, source=ends[0], target=ends[1])
    links = [_flat(link) for link in links]
    directed = np.array([not (link.pop("undirected", False) or is_undirected) for link in links])
    table = _Links(file, links, by_id=bool(nodes))
    table.decimal = options.decimal
    if nodes:  # the list of nodes says what is a node
        options = replace(options, two_mode=False, missing_ends=options.missing_ends or "names")
    edges = edge_list(table, options)
    count_absent_as_one(edges, by_attribute([links[row] for row in table.frame.index]))
    edges.directed = edges.directed & directed[table.frame.index]
    edges.notes[:0] = [*notes, *table.notes]
    if not nodes:
        return edges
    # vis.js calls the ends from and to, and counts y downwards.
    is_from_vis = edges.end_names == ("from", "to")
    records = [_node(node, is_from_networkx, is_from_vis) for node in nodes]
    id_key = _id_key(nodes, records, edges)
    ids = [_name(node.pop(id_key)) if id_key else str(i) for i, node in enumerate(records)]
    return with_nodes(file, edges, zip(ids, records, strict=True), serial_ids=id_key is None)


def _find_links(file: InputFile, document: object, wanted: str | None) -> tuple[Record, str]:
    """The outermost object with a list of links, and the key of that list."""
    level: dict[str, Record] = {"": document if isinstance(document, dict) else {"": document}}
    while level:
        found = {
            f"{path}{key}": (holder, key)
            for path, holder in level.items()
            for key, value in holder.items()
            if isinstance(value, list) and key not in _NODE_LISTS and _links_among(key, value)
        }
        if len(found) == 1 or wanted in found:
            return found.get(str(wanted)) or next(iter(found.values()))
        if found:
            advice = [Advice(variable=name) for name in found]
            raise file.error("it holds several lists of links.", *advice)
        level = {
            f"{path}{key}.": value
            for path, holder in level.items()
            for key, value in _children(holder).items()
            if isinstance(value, dict) and key not in _NODE_LISTS
        }
    raise file.error(
        'it has no edges: no list of "links" or "edges", each with a "source" and a "target". '
        "Save it as node-link JSON, as networkx.node_link_data does."
    )


def _nodes_and_links(holder: Record, key: str) -> tuple[list[Record], list[Record], list[str]]:
    """The nodes, the links under `key`, and a note on any other lists."""
    items = holder[key]
    assert isinstance(items, list)
    links = _links_among(key, items)
    node_key = next((name for name in _NODE_LISTS if name in holder), None)
    # In one list of both, the items without two ends are the nodes.
    mixed = [item for item in items if not _has_ends(item)] if len(links) < len(items) else []
    nodes = holder[node_key] if node_key else mixed
    if isinstance(nodes, dict):
        nodes = [(v if isinstance(v, dict) else {}) | {"id": k} for k, v in nodes.items()]
    nodes = (
        [n if isinstance(n, dict) else {"id": n} for n in nodes] if isinstance(nodes, list) else []
    )
    others = [
        k for k, v in holder.items() if v and isinstance(v, list) and k not in (key, node_key)
    ]
    return nodes, links, [f"Left out the lists {quote_some(others)}."] if others else []


def _children(holder: Record) -> Record:
    """An object's entries, with the first few items of each list as entries too."""
    lists = {k: v for k, v in holder.items() if isinstance(v, list) and k not in _NODE_LISTS}
    return holder | {f"{k}[{i}]": item for k, v in lists.items() for i, item in enumerate(v[:12])}


def _links_among(key: str, items: list[object]) -> list[Record]:
    """The links in the list `key`. Under the usual names, a link may be a list of its ends."""
    if key.lower() in ("links", "edges"):
        names = ("source", "target", "weight")
        links = [dict(zip(names, i, strict=False)) if isinstance(i, list) else i for i in items]
        return [link if isinstance(link, dict) else {} for link in links]
    records = [item for item in items if isinstance(item, dict)]
    # A file that is only a list of records is a table, whatever its columns are called.
    return [item for item in records if _has_ends(item)] or ([] if key else records)


def _has_ends(item: object) -> bool:
    return _are_end_names(tuple(_flat(item)))


@lru_cache
def _are_end_names(keys: tuple[str, ...]) -> bool:
    return bool(usual_ends(keys) or paired_names(keys))


def _flat(item: object) -> Record:
    """An item's own entries, and those inside its wrappers. A name in both keeps both values."""
    if not isinstance(item, dict):
        return {}
    wrappers = [key for key in _WRAPPERS if isinstance(item.get(key), dict)]
    flat = {key: value for key, value in item.items() if key not in wrappers}
    for wrapper in wrappers:
        for key, value in item[wrapper].items():
            flat[key if flat.get(key, value) == value else f"{key} ({wrapper})"] = value
    return flat


def _node(item: Record, is_from_networkx: bool, is_from_vis: bool) -> Record:
    """A node's attributes, with y upwards if a program drew it on a screen."""
    node = _flat(item)
    is_simulated = bool(node.keys() & {"vy", "py"}) and ("index" in node or not is_from_networkx)
    has_position = isinstance(item.get("position"), dict) and (
        "data" in item or not is_from_networkx
    )
    if "y" in node and (is_simulated or has_position or (is_from_vis and not is_from_networkx)):
        node["y"] = flipped(node["y"])
    return {k: v for k, v in node.items() if not (is_simulated and k in _SIMULATION_KEYS)}


def _id_key(nodes: list[Record], records: list[Record], edges: Edges) -> str | None:
    """The key whose values the links name, or None if they name the nodes' positions."""
    ends = set(edges.labels)
    shared = [key for key in records[0] if all(key in record for record in records)]
    # A node's own entries come before the attributes in its wrappers.
    usual = sorted((k for k in _ID_KEYS if k in shared), key=lambda key: key not in nodes[0])

    def n_matched(key: str) -> int:
        return len(ends.intersection(_name(record[key]) for record in records))

    if usual and n_matched(usual[0]) == len(ends):
        return usual[0]
    if ends <= {str(i) for i in range(len(records))}:
        if not usual or usual[0] in ("name", "label"):  # display names, which may repeat
            return None
        edges.labels = pd.Index([_name(records[int(end)][usual[0]]) for end in edges.labels])
        edges.notes.append("The links' ends were read as positions in the list of nodes.")
        return usual[0]
    distinct = [k for k in shared if len({_name(r[k]) for r in records}) == len(records)]
    key = max([*usual[:1], *distinct], key=n_matched, default=None)
    if key is not None and [key] != usual[:1]:
        edges.notes.append(f"The links name the nodes by their {quote(key)}.")
    return key


def _id_of(value: object) -> object:
    """After a simulation, d3 holds the node itself where its identifier was."""
    keys = [key for key in (*_ID_KEYS, "index") if isinstance(value, dict) and key in value]
    return value[keys[0]] if keys and isinstance(value, dict) else value


def _name(value: object) -> str:
    return tidy(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
