"""Node-link JSON, as networkx, d3, Cytoscape, graphology, sigma and vis.js write it."""

import json

from slepwidget.io.files import InputFile
from slepwidget.io.records import Edge, Record, edges_of_records, flipped
from slepwidget.tables.cells import tidy
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote

_ID_KEYS = ("id", "key", "name", "label")
_END_KEYS = (("source", "target"), ("from", "to"), ("src", "dst"))
# Objects inside a node or a link whose entries are attributes too.
_WRAPPERS = ("data", "attributes", "metadata", "position")
# Left behind by a drawing library, and no property of the network.
_DRAWING_KEYS = {"index", "vx", "vy", "fx", "fy", "px", "py", "selected", "suid"}


def read_node_link(file: InputFile, options: Options) -> Edges:
    with file.parsing("JSON"):
        document = _network_object(json.loads(file.text()))
    nodes, links = _records(file, document)
    is_from_vis = {"from", "to"} <= set(links[0])
    id_key = next((key for key in _ID_KEYS if all(key in node for node in nodes)), None)
    ids = [_name(node[id_key]) if id_key else str(i) for i, node in enumerate(nodes)]
    # Each link's source and then its target.
    ends = [end for at, link in enumerate(links, 1) for end in _pop_ends(file, options, link, at)]
    # After a simulation, d3 holds the node itself where its identifier was.
    ends = [end.get(id_key, end.get("index")) if isinstance(end, dict) else end for end in ends]
    names = [_name(end) for end in ends]
    positions = [end for end in ends if type(end) is int and 0 <= end < len(nodes)]
    by_position = len(positions) == len(ends) and not set(names) <= set(ids)
    if by_position:
        if id_key in ("name", "label"):  # then these are display names, which may repeat
            ids, id_key = [str(i) for i in range(len(nodes))], None
        names = [ids[position] for position in positions]
    settings = document.get("options")  # graphology's
    undirected = document.get("directed") is False or (
        isinstance(settings, dict) and settings.get("type") == "undirected"
    )
    edges: list[Edge] = [
        (source, target, link, not (link.pop("undirected", False) or undirected))
        for source, target, link in zip(names[::2], names[1::2], links, strict=True)
    ]
    for node in nodes:
        if id_key:
            del node[id_key]
        if is_from_vis and "y" in node:
            node["y"] = flipped(node["y"])
    network = edges_of_records(
        file, options, zip(ids, nodes, strict=True), edges, serial_ids=not id_key
    )
    if by_position and id_key:
        network.notes.append("The links' ends were read as positions in the list of nodes.")
    return network


def _network_object(document: object) -> Record:
    """The object that holds the nodes and the links."""
    if isinstance(document, dict) and not {"links", "edges"} & set(document):
        document = document.get("elements", document.get("graph"))
    if not isinstance(document, list):
        return document if isinstance(document, dict) else {}
    # In one list of both, the links are the items with two ends.
    nodes, links = list[object](), list[object]()
    for item in document:
        n_ends = sum(key.lower() in pair for key in _flat(item) for pair in _END_KEYS)
        (links if n_ends > 1 else nodes).append(item)
    return {"nodes": nodes, "links": links}


def _records(file: InputFile, document: Record) -> tuple[list[Record], list[Record]]:
    """The nodes and the links. A node may be only its id, and a link only a list of its ends."""
    nodes, links = document.get("nodes", []), document.get("links", document.get("edges"))
    if isinstance(nodes, dict):
        nodes = [{**v, "id": key} if isinstance(v, dict) else key for key, v in nodes.items()]
    if not isinstance(links, list) or not isinstance(nodes, list) or not links:
        raise file.error(
            'it has no edges: no list of "links" or "edges", each with a "source" and a '
            '"target". Save it as node-link JSON, as networkx.node_link_data does.'
        )
    keys = ("source", "target", "weight")
    return (
        [_flat(node) if isinstance(node, dict) else {"id": node} for node in nodes],
        [dict(zip(keys, v, strict=False)) if isinstance(v, list) else _flat(v) for v in links],
    )


def _flat(item: object) -> Record:
    """An item's attributes, with those inside wrappers and without those of a drawing."""
    if not isinstance(item, dict):
        return {}
    inner: Record = {}
    for key in _WRAPPERS:
        if isinstance(item.get(key), dict):
            inner |= item[key]
    flat = {key: value for key, value in item.items() if key not in inner} | inner
    # Screen coordinates come with a position object (Cytoscape), or an index or a velocity (d3).
    is_on_screen = isinstance(item.get("position"), dict) or item.keys() & {"index", "vy", "py"}
    if is_on_screen and "y" in flat:
        flat["y"] = flipped(flat["y"])
    return {key: value for key, value in flat.items() if key.lower() not in _DRAWING_KEYS}


def _pop_ends(file: InputFile, options: Options, link: Record, number: int) -> list[object]:
    """Take the source and the target out of a link, whose keys may be in any letter case."""
    spelled = {key.lower(): key for key in link}
    for source, target in _END_KEYS:
        wanted = [str(options.source or source).lower(), str(options.target or target).lower()]
        if all(key in spelled and link[spelled[key]] is not None for key in wanted):
            return [link.pop(spelled[key], None) for key in wanted]
    raise file.error(
        f"it lacks a source or a target; its keys are {', '.join(map(quote, link)) or 'none'}. "
        "Complete it, or name the two keys with source and target.",
        at=number,
        unit="link",
    )


def _name(value: object) -> str:
    return tidy(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
