"""Node-link JSON, as networkx, d3, Cytoscape, graphology, sigma and vis.js write it."""

import json
from typing import Any

from slepwidget.io.files import Source
from slepwidget.io.records import Edge, edges_of_records, flipped
from slepwidget.tables.cells import tidy
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote

_ID_KEYS = ("id", "key", "name", "label")
_END_KEYS = (("source", "target"), ("from", "to"), ("src", "dst"))
_WRAPPERS = ("data", "attributes", "metadata", "position")
# Left behind by a drawing library, and no property of the network.
_DRAWING_KEYS = {"index", "vx", "vy", "fx", "fy", "px", "py", "selected", "suid"}


def read_node_link(source: Source, options: Options) -> Edges:
    text = source.text(options.encoding)
    with source.parsing("JSON"):
        document = json.loads(text)
    nodes, links, document = _lists(source, document)
    id_key = next((key for key in _ID_KEYS if all(key in node for node in nodes)), None)
    is_from_vis = {"from", "to"} <= set(links[0])  # vis.js counts y downwards
    ends = [_pop_ends(source, options, link, number) for number, link in enumerate(links, 1)]
    # After a simulation, d3 holds the node itself where its identifier was.
    ends = [
        [end.get(id_key, end.get("index")) if isinstance(end, dict) else end for end in pair]
        for pair in ends
    ]
    ids = [_name(node[id_key]) if id_key else str(i) for i, node in enumerate(nodes)]
    named = {_name(end) for pair in ends for end in pair}
    by_position = not named <= set(ids) and all(
        type(end) is int and 0 <= end < len(ids) for pair in ends for end in pair
    )
    if by_position and id_key in ("name", "label"):
        ids, id_key = [str(i) for i in range(len(nodes))], None
    edges: list[Edge] = [
        (ids[u], ids[v], link) if by_position else (_name(u), _name(v), link)
        for (u, v), link in zip(ends, links, strict=True)
    ]
    settings = document.get("options")
    undirected = document.get("directed") is False or (
        isinstance(settings, dict) and settings.get("type") == "undirected"
    )
    directed = [not (link.pop("undirected", False) or undirected) for link in links]
    for node in nodes:
        node.pop(id_key, None)
        if is_from_vis and "y" in node:
            node["y"] = flipped(node["y"])
    network = edges_of_records(
        source, options, zip(ids, nodes, strict=True), edges, directed, serial_ids=id_key is None
    )
    if by_position and id_key:
        network.notes.append("The links' ends were read as positions in the list of nodes.")
    return network


def _lists(source: Source, document: Any) -> tuple[list[Any], list[Any], dict[str, Any]]:
    """The nodes and the links as flat records, and the object that holds them."""
    if isinstance(document, list):
        document = {"elements": document}
    if isinstance(document, dict) and not {"links", "edges"} & set(document):
        document = document.get("elements", document.get("graph"))
    if isinstance(document, list):
        items = [_flat(item) for item in document]
        keys = {key for pair in _END_KEYS for key in pair}
        document = {
            "links": [item for item in items if sum(key.lower() in keys for key in item) > 1],
            "nodes": [item for item in items if sum(key.lower() in keys for key in item) < 2],
        }
    links = document.get("links", document.get("edges")) if isinstance(document, dict) else None
    nodes = document.get("nodes", []) if isinstance(document, dict) else None
    if isinstance(nodes, dict):
        nodes = [_flat(node) | {"id": key} for key, node in nodes.items()]
    if not isinstance(links, list) or not isinstance(nodes, list) or not links:
        raise source.error(
            'it has no edges: no list of "links" or "edges", each with a "source" and a '
            '"target". Save it as node-link JSON, as networkx.node_link_data does.'
        )
    nodes = [_flat(node) if isinstance(node, dict) else {"id": node} for node in nodes]
    links = [
        dict(zip(("source", "target", "weight"), link, strict=False))
        if isinstance(link, list)
        else _flat(link)
        for link in links
    ]
    return [_without_drawing(node) for node in nodes], list(map(_without_drawing, links)), document


def _flat(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        return {}
    flat: dict[str, Any] = {}
    for key in _WRAPPERS:
        if isinstance(item.get(key), dict):
            flat |= item[key]
    # Cytoscape keeps a position apart, and d3 adds an index. Both count y downwards.
    if "y" in flat.keys() | item.keys() and (
        "position" in item or {"index", "vy", "py"} & set(item)
    ):
        flat["y"] = flipped((item | flat)["y"])
    return {key: value for key, value in item.items() if key not in flat} | flat


def _without_drawing(item: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in item.items() if key.lower() not in _DRAWING_KEYS}


def _pop_ends(source: Source, options: Options, link: dict[str, Any], number: int) -> list[Any]:
    spelled = {key.lower(): key for key in link}
    for start, end in _END_KEYS:
        wanted = [str(options.source or start).lower(), str(options.target or end).lower()]
        if all(link.get(spelled.get(key, "")) is not None for key in wanted):
            return [link.pop(spelled[key], None) for key in wanted]
    raise source.error(
        f"it lacks a source or a target; its keys are {', '.join(map(quote, link)) or 'none'}. "
        "Complete it, or name the two keys with source and target.",
        f"link {number}",
    )


def _name(value: Any) -> str:
    return tidy(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
