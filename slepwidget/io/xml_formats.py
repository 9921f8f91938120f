"""GraphML and GEXF. The XML is parsed by defusedxml, so no entity is expanded or fetched."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError

import defusedxml.ElementTree
from defusedxml import DefusedXmlException

from slepwidget.errors import Advice
from slepwidget.io.files import Source
from slepwidget.io.records import Edge, Node, edges_of_records, flipped
from slepwidget.tables.cells import is_number
from slepwidget.tables.edges import UNWEIGHTED, Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote, quote_some

_GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
_TYPED = {"int", "integer", "long", "short", "byte", "float", "double", "bigdecimal", "boolean"}
_GEXF_EDGE = {"id", "source", "target", "type", "label", "kind"}
_SPAN = {"start", "end", "startopen", "endopen", "timestamp"}


def read_xml(source: Source, options: Options) -> Edges:
    root = _parse(source, options)
    readers = {"graphml": _read_graphml, "gexf": _read_gexf}
    if _tag(root) not in readers:
        raise source.error(
            f"this XML starts with <{_tag(root)}>, so it is neither GraphML nor GEXF. "
            "Export the network as one of those."
        )
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise source.error(f"it holds {len(graphs)} graphs. Save one graph in each file.")
    return readers[_tag(root)](source, options, root, graphs[0])


def _parse(source: Source, options: Options) -> Element:
    # XML declares its own encoding, so the parser gets bytes unless the caller knows better.
    content = source.text(options.encoding) if options.encoding else source.data
    try:
        return defusedxml.ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise source.error(
            "it declares XML entities, which are never expanded. Remove its <!DOCTYPE> part."
        ) from None
    except (ParseError, ValueError, LookupError) as error:
        raise source.error(
            f"the XML is cut off or damaged ({error}). Save it again.",
            "",
            Advice("if it is not in the encoding that it declares", encoding="cp1252"),
        ) from None


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _read_graphml(source: Source, options: Options, root: Element, graph: Element) -> Edges:
    """networkx decodes each element's data, yEd's included.

    Its `read_graphml` is not used, because that ignores defaults, drops nested graphs, merges
    parallel edges that share an id, and refuses a mix of directed and undirected edges.
    """
    from networkx.readwrite.graphml import GraphMLReader

    own = root.tag.removesuffix("graphml")
    for element in root.iter():
        if element.tag == own + _tag(element):
            element.tag = _GRAPHML + _tag(element)
    if graph.find(".//{*}hyperedge") is not None:
        raise source.error("it has hyperedges. Replace each by ordinary edges.")

    keys, typed = {}, set()
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    for key in root.findall("{*}key"):
        name = key.get("attr.name") or key.get("yfiles.type") or key.get("id", "")
        keys[key.get("id")] = {"name": name, "type": str}
        for kind in defaults:
            if key.get("for", "all") in (kind, "all"):
                if default := (key.findtext("{*}default") or "").strip():
                    defaults[kind][name] = default
                if kind == "node" and key.get("attr.type", "").lower() in _TYPED:
                    typed.add(name)

    reader = GraphMLReader()

    def data(element: Element) -> dict[str, Any]:
        values = reader.decode_data_elements(keys, element)
        values.pop("shape_type", None)
        if element.find("{*}data//{*}Geometry") is not None and "y" in values:
            values["y"] = flipped(values["y"])  # yEd counts y downwards
        return defaults[_tag(element)] | {k: v for k, v in values.items() if v not in ("", None)}

    nodes: list[Node] = []
    edges: list[Edge] = []
    directed = []
    with source.parsing("GraphML"):
        nodes += [(node.get("id"), data(node)) for node in graph.iterfind(".//{*}node")]
        for level in graph.iter(_GRAPHML + "graph"):
            default = "true" if level.get("edgedefault") == "directed" else "false"
            for edge in level.findall("{*}edge"):
                edges.append((edge.get("source"), edge.get("target"), data(edge)))
                directed.append(edge.get("directed", default).lower() in ("true", "1"))
    # igraph and yEd number the nodes n0, n1, ... and keep their names in an attribute.
    serial = all(node == f"n{position}" for position, (node, _) in enumerate(nodes))
    return edges_of_records(source, options, nodes, edges, directed, serial_ids=serial, typed=typed)


def _read_gexf(source: Source, options: Options, root: Element, graph: Element) -> Edges:
    """Walk the tree: networkx refuses the older namespaces and mixed directions."""
    titles: dict[str, dict[str | None, str]] = {"node": {}, "edge": {}}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    typed = {"size"}
    for group in graph.findall("{*}attributes"):
        kind = "edge" if group.get("class") == "edge" else "node"
        for attribute in group.findall("{*}attribute"):
            title = attribute.get("title") or attribute.get("id", "")
            titles[kind][attribute.get("id")] = title
            if default := (attribute.findtext("{*}default") or "").strip():
                defaults[kind][title] = default
            if kind == "node" and attribute.get("type", "").lower() in _TYPED:
                typed.add(title)

    changing: dict[str, None] = {}

    def data(element: Element, own: dict[str, str]) -> dict[str, Any]:
        kind = _tag(element)
        values: dict[str, Any] = {}
        for value in element.iterfind("{*}attvalues/{*}attvalue"):
            key = value.get("for", value.get("id"))
            title = titles[kind].get(key, str(key))
            if values.get(title, value.get("value")) != value.get("value"):
                changing[title] = None
            values[title] = value.get("value")
        # An attribute may have the name of one that the element has itself.
        own = {f"{k} of the {kind}" if values.get(k, v) != v else k: v for k, v in own.items()}
        return defaults[kind] | own | values

    nodes: dict[str | None, dict[str, Any]] = {}
    repeats: list[Node] = []
    for node in graph.iterfind(".//{*}node"):
        values = data(node, {key: text for key, text in node.items() if key == "label"})
        if (position := node.find("{*}position")) is not None:
            values = {axis: position.get(axis) for axis in "xyz"} | values
        if (size := node.find("{*}size")) is not None:
            values.setdefault("size", size.get("value"))
        earlier = nodes.setdefault(node.get("id"), values)
        if earlier is not values and not _SPAN & set(node.attrib):
            repeats.append((node.get("id"), values))
        # A node of a changing network may be listed once for each of its time spans.
        changing |= dict.fromkeys(k for k, v in values.items() if earlier.get(k, v) != v)
        earlier |= values

    edges: list[Edge] = []
    directed = []
    unofficial: dict[str, None] = {}
    for edge in graph.iterfind(".//{*}edge"):
        own = {k: v for k, v in edge.items() if k in ("weight", options.weight)}
        others = (k for k, v in edge.items() if k not in own and is_number(v))
        unofficial |= dict.fromkeys(name for name in others if name not in _GEXF_EDGE | _SPAN)
        edges.append((edge.get("source"), edge.get("target"), data(edge, own)))
        directed.append(edge.get("type", graph.get("defaultedgetype", "")).lower() == "directed")

    found = edges_of_records(
        source, options, [*nodes.items(), *repeats], edges, directed, typed=typed
    )
    if found.weight_name in changing:
        cause = f"the edges' {quote(found.weight_name)} changes over time. Export one moment."
        raise source.error(cause, "", UNWEIGHTED)
    if changing:
        found.notes.append(
            f"Kept only the last value of what changes over time: {quote_some(changing)}."
        )
    if unofficial:
        found.notes.append(f"Left out the edges' {quote_some(unofficial)}.")
    return found
