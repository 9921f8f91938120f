"""GraphML and GEXF. The XML is parsed by defusedxml, so no entity is expanded or fetched."""

import math
import re
from collections.abc import Hashable
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

import defusedxml.ElementTree
import pandas as pd
from defusedxml import DefusedXmlException

from slepwidget.errors import Advice
from slepwidget.io.files import InputFile
from slepwidget.io.records import Edge, Node, Record, edges_of_records, flipped
from slepwidget.tables.cells import is_number
from slepwidget.tables.edges import UNWEIGHTED, Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote, quote_some

_GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
# The declared types whose values are not text.
_TYPED = {"int", "integer", "long", "short", "byte", "float", "double", "bigdecimal", "boolean"}
# GEXF's own XML attributes for an edge, and for the time span of a node or an edge.
_GEXF_EDGE = {"id", "source", "target", "type", "label", "kind"}
_SPAN = {"start", "end", "startopen", "endopen", "timestamp"}


def read_xml(file: InputFile, options: Options) -> Edges:
    root = _parse(file)
    readers = {"graphml": _read_graphml, "gexf": _read_gexf}
    if _tag(root) not in readers:
        raise file.error(
            f"this XML starts with <{_tag(root)}>, so it is neither GraphML nor GEXF. "
            "Export the network as one of those."
        )
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise file.error(f"it holds {len(graphs)} graphs. Save one graph in each file.")
    with file.parsing("GEXF" if _tag(root) == "gexf" else "GraphML"):
        return readers[_tag(root)](file, options, root, graphs[0])


def _parse(file: InputFile) -> Element:
    # The parser itself knows only the encodings with one byte to a character, and Unicode's.
    declared = re.match(rb"\s*<\?xml[^>]*encoding=.(?!(?i:utf))([-\w]+)", file.data)
    if declared and not file.encoding:
        file = replace(file, encoding=declared[1].decode())
    content = file.text() if file.encoding else file.data
    try:
        return defusedxml.ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise file.error(
            "it declares XML entities, which are never expanded. Remove its <!DOCTYPE> part."
        ) from None
    except (ParseError, ValueError, LookupError) as error:
        raise file.error(
            f"the XML is cut off or damaged ({error}). Save it again.",
            Advice("if it is not in the encoding that it declares", encoding="cp1252"),
        ) from None


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _read_graphml(file: InputFile, options: Options, root: Element, graph: Element) -> Edges:
    """Walk the tree, and have networkx decode each element's data, the yEd editor's included.

    Its `read_graphml` is not used, because that ignores defaults, drops nested graphs, merges
    parallel edges that share an id, and refuses a mix of directed and undirected edges.
    """
    from networkx.readwrite.graphml import GraphMLReader

    # networkx knows only the standard namespace, which some files lack.
    namespace = root.tag.removesuffix("graphml")
    for element in root.iter():
        if element.tag == namespace + _tag(element):
            element.tag = _GRAPHML + _tag(element)
    if graph.find(".//{*}hyperedge") is not None:
        raise file.error("it has hyperedges. Replace each by ordinary edges.")

    keys, typed = {}, set()
    defaults: dict[str, Record] = {"node": {}, "edge": {}}
    for key in root.findall("{*}key"):
        name = key.get("attr.name") or key.get("yfiles.type") or key.get("id", "")
        keys[key.get("id")] = {"name": name, "type": str}
        for kind in defaults:
            if key.get("for", "all") in (kind, "all"):
                if default := key.findtext("{*}default", "").strip():
                    defaults[kind][name] = default
                if kind == "node" and key.get("attr.type", "").lower() in _TYPED:
                    typed.add(name)

    reader = GraphMLReader()

    def data(element: Element) -> Record:
        values = reader.decode_data_elements(keys, element)
        values.pop("shape_type", None)  # networkx adds this for yEd's shapes
        if element.find("{*}data//{*}Geometry") is not None and "y" in values:
            values["y"] = flipped(values["y"])  # yEd counts y downwards
        return defaults[_tag(element)] | {k: v for k, v in values.items() if v not in ("", None)}

    edges: list[Edge] = []
    nodes = [(node.get("id"), data(node)) for node in graph.iterfind(".//{*}node")]
    for level in graph.iter(_GRAPHML + "graph"):
        default = "true" if level.get("edgedefault") == "directed" else "false"
        for edge in level.findall("{*}edge"):
            directed = edge.get("directed", default).lower() in ("true", "1")
            edges.append((edge.get("source"), edge.get("target"), data(edge), directed))
    # igraph and yEd number the nodes n0, n1, ... and keep their names in an attribute.
    serial = all(node == f"n{position}" for position, (node, _) in enumerate(nodes))
    parents = _nesting(graph, "{*}graph/{*}node")
    return edges_of_records(
        file, options, nodes, edges, serial_ids=serial, typed=typed, parents=parents
    )


def _nesting(graph: Element, path: str) -> dict[Hashable, Hashable]:
    """The id of the node in which each nested node lies. `path` leads from one to the other."""
    return {
        child.get("id"): node.get("id")
        for node in graph.iterfind(".//{*}node")
        for child in node.iterfind(path)
    }


def _lateness(element: Element) -> tuple[float, float]:
    """When a GEXF element ends and starts, to sort by. One with no end lasts for ever."""
    moment = element.get("timestamp")
    end = element.get("end", element.get("endopen", moment))
    start = element.get("start", element.get("startopen", moment))

    def time(text: str) -> float:
        return float(text) if is_number(text) else pd.Timestamp(text).timestamp()

    if not (start or end):
        return -math.inf, -math.inf  # a value for no time in particular
    return time(end) if end else math.inf, time(start) if start else -math.inf


def _read_gexf(file: InputFile, options: Options, root: Element, graph: Element) -> Edges:
    """Walk the tree: networkx refuses the older namespaces and mixed directions."""
    titles: dict[tuple[str, str | None], str] = {}
    defaults: dict[str, Record] = {"node": {}, "edge": {}}
    typed = {"size"}
    for group in graph.findall("{*}attributes"):
        kind = "edge" if group.get("class") == "edge" else "node"
        for attribute in group.findall("{*}attribute"):
            title = attribute.get("title") or attribute.get("id", "")
            titles[kind, attribute.get("id")] = title
            if default := attribute.findtext("{*}default", "").strip():
                defaults[kind][title] = default
            if kind == "node" and attribute.get("type", "").lower() in _TYPED:
                typed.add(title)

    changing: set[str] = set()  # the attributes that change over time

    def data(element: Element, own: dict[str, str]) -> Record:
        """The element's `own` XML attributes, and its values of the declared ones."""
        kind = _tag(element)
        values: Record = {}
        for value in sorted(element.iterfind("{*}attvalues/{*}attvalue"), key=_lateness):
            key = value.get("for", value.get("id"))
            title = titles.get((kind, key), str(key))
            if values.get(title, value.get("value")) != value.get("value"):
                changing.add(title)
            values[title] = value.get("value")
        # If an XML attribute and a declared one share a name and differ in value, keep both.
        own = {f"{k} of the {kind}" if values.get(k, v) != v else k: v for k, v in own.items()}
        return defaults[kind] | own | values

    nodes: list[Node] = []
    spans: dict[str | None, list[tuple[Element, Record]]] = {}
    parents = _nesting(graph, "{*}nodes/{*}node")
    for node in graph.iterfind(".//{*}node"):
        values = data(node, {key: text for key, text in node.items() if key == "label"})
        if (position := node.find("{*}position")) is not None:
            values = {axis: position.get(axis) for axis in "xyz"} | values
        if (size := node.find("{*}size")) is not None:
            values.setdefault("size", size.get("value"))
        for parent in [node.get("pid"), *(p.get("for") for p in node.iterfind("{*}parents/*"))]:
            if parent:
                parents.setdefault(node.get("id"), parent)
        # A node of a changing network may be listed once for each of its time spans.
        if node.get("id") not in spans or _SPAN.isdisjoint(node.attrib):
            nodes.append((node.get("id"), values))
        spans.setdefault(node.get("id"), []).append((node, values))
    for listed in (listed for listed in spans.values() if len(listed) > 1):
        latest: Record = {}
        for _, values in sorted(listed, key=lambda each: _lateness(each[0])):
            changing |= {k for k, v in values.items() if latest.get(k, v) != v}
            latest |= values
        if any(_SPAN & node.attrib.keys() for node, _ in listed):
            listed[0][1].update(latest)

    edges: list[Edge] = []
    left_out: dict[str, None] = {}
    for edge in graph.iterfind(".//{*}edge"):
        own = {k: v for k, v in edge.items() if k in ("weight", options.weight, options.layers)}
        others = (k for k, v in edge.items() if k not in own and is_number(v))
        left_out |= dict.fromkeys(name for name in others if name not in _GEXF_EDGE | _SPAN)
        directed = edge.get("type", graph.get("defaultedgetype", "")).lower() == "directed"
        edges.append((edge.get("source"), edge.get("target"), data(edge, own), directed))

    found = edges_of_records(file, options, nodes, edges, typed=typed, parents=parents)
    if found.weight_name in changing:
        cause = f"the edges' {quote(found.weight_name)} changes over time. Export one moment."
        raise file.error(cause, UNWEIGHTED)
    if changing:
        found.notes.append(
            f"Kept only the latest value of what changes over time: {quote_some(sorted(changing))}."
        )
    if left_out:
        found.notes.append(f"Left out the edges' {quote_some(left_out)}.")
    return found
