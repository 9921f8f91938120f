"""GML, read by networkx once the spellings of other programs are made standard."""

import re
from typing import Any

from slepwidget.io.files import Source
from slepwidget.io.records import edges_of_records, flipped
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options

_TOKEN = re.compile(r'"[^"]*"|#[^\n]*|[\[\]]|[^\s\[\]"]+')
_EXPONENT_WITHOUT_POINT = re.compile(r"([-+]?\d+)([eE][-+]?\d+)")


def read_gml(source: Source, options: Options) -> Edges:
    import networkx as nx

    text = _standard(source.text(options.encoding))
    with source.parsing("GML"):
        graph = nx.parse_gml(text, label=None)
    # yEd and Cytoscape count y downwards, and Gephi counts it upwards.
    is_upwards = "gephi" in text[:200].lower()
    nodes = [(node, _flat(values, is_upwards)) for node, values in graph.nodes(data=True)]
    return edges_of_records(
        source, options, nodes, graph.edges(data=True), graph.is_directed(), serial_ids=True
    )


def _standard(text: str) -> str:
    """Rewrite what networkx refuses (repeated edges, accents) or misreads (1e-05 as 1)."""
    depth, previous = 0, ""

    def rewrite(match: re.Match[str]) -> str:
        nonlocal depth, previous
        token = match[0]
        if token[0] == "#":
            return ""
        key, previous = previous, token
        depth += (token == "[") - (token == "]")
        if token == "[" and depth == 1 and key == "graph":
            return "[ multigraph 1 "
        if token[0] == '"':
            return token.encode("ascii", "xmlcharrefreplace").decode().replace("\n", " ")
        if number := _EXPONENT_WITHOUT_POINT.fullmatch(token):
            return f"{number[1]}.{number[2]}"
        if token in ("NaN", "Inf", "-Inf"):
            return token.upper()
        return token

    return _TOKEN.sub(rewrite, text)


def _flat(values: dict[str, Any], is_upwards: bool) -> dict[str, Any]:
    """Lift the position and the name that yEd, Gephi and Cytoscape keep in blocks."""
    graphics, caption = values.pop("graphics", None), values.pop("LabelGraphics", None)
    if isinstance(graphics, dict):
        if "y" in graphics and not is_upwards:
            graphics["y"] = flipped(graphics["y"])
        values = {axis: graphics[axis] for axis in "xyz" if axis in graphics} | values
    if isinstance(caption, dict) and "text" in caption:
        values.setdefault("label", caption["text"])
    return values
