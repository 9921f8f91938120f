"""GML, read by networkx after rewriting the variants that other programs write."""

import re

from slepwidget.errors import Advice
from slepwidget.io.files import InputFile
from slepwidget.io.records import Record, edges_of_records, flipped
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options

_TOKEN = re.compile(r'"[^"]*"|#[^\n]*|[\[\]]|[^\s\[\]"]+')
_EXPONENT_WITHOUT_POINT = re.compile(r"([-+]?\d+)([eE][-+]?\d+)")


def read_gml(file: InputFile, options: Options) -> Edges:
    import networkx as nx

    text = _standardized_text(
        file.text(Advice("if it is in GML's own encoding", encoding="latin-1"))
    )
    with file.parsing("GML"):
        graph = nx.parse_gml(text, label=None)
    # yEd and Cytoscape count y downwards, and Gephi counts it upwards.
    is_upwards = "gephi" in text[:200].lower()
    nodes = [(node, _flat(values, is_upwards)) for node, values in graph.nodes(data=True)]
    directed = graph.is_directed()
    edges = [(*edge, directed) for edge in graph.edges(data=True)]
    return edges_of_records(file, options, nodes, edges, serial_ids=True)


def _standardized_text(text: str) -> str:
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
        return token.upper() if token in ("NaN", "Inf", "-Inf") else token

    return _TOKEN.sub(rewrite, text)


def _flat(values: Record, is_upwards: bool) -> Record:
    """A node with the position and the name that yEd, Gephi and Cytoscape nest in blocks."""
    graphics, caption = values.pop("graphics", None), values.pop("LabelGraphics", None)
    if isinstance(graphics, dict):
        if "y" in graphics and not is_upwards:
            graphics["y"] = flipped(graphics["y"])
        values = {axis: graphics[axis] for axis in "xyz" if axis in graphics} | values
    if isinstance(caption, dict) and "text" in caption:
        values.setdefault("label", caption["text"])
    return values
