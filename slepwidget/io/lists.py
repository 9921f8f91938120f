"""Lists that are no tables: networkx's edge and adjacency lists, and Cytoscape's SIF."""

import re
from collections.abc import Iterator

from slepwidget.io.network import Network
from slepwidget.io.options import Options
from slepwidget.io.records import Edge, Node, network_from_records
from slepwidget.io.source import Source

# A line of networkx.write_edgelist, such as: a b {'weight': 2}
ATTRIBUTE_LINE = re.compile(r"(.+?)[\s,;]\{((?:'.*)?)\}")

# The braces hold Python source. It is matched as text, and never evaluated.
_ITEM = re.compile(
    r"'([^']*)': (?:np\.\w+\(([^()]*)\)|'((?:[^'\\]|\\.)*)'"
    r'|("[^"]*"|\[.*?\]|\(.*?\)|\{.*?\}|[^,]*))'
)


def _lines(source: Source, options: Options) -> Iterator[tuple[int, str]]:
    marker = "#" if options.comment is None else options.comment
    for number, line in enumerate(source.text(options.encoding).split("\n"), 1):
        if (line := line.strip()) and not (isinstance(marker, str) and line.startswith(marker)):
            yield number, line


def read_attribute_list(source: Source, options: Options) -> Network:
    edges: list[Edge] = []
    for number, line in _lines(source, options):
        match = ATTRIBUTE_LINE.fullmatch(line)
        sep = line[match.end(1)] if match else " "
        ends = match[1].split(None if sep == " " else sep) if match else []
        if match is None or len(ends) != 2:
            raise source.error(
                "expected two names and their attributes in braces. Is the file cut off? "
                'If names hold spaces, write it again with delimiter=",".',
                f"line {number:,}",
            )
        values = {key: "".join(value) for key, *value in _ITEM.findall(match[2])}
        edges.append((ends[0], ends[1], values))
    return network_from_records(source, options, [], edges, True)


def read_neighbour_lists(source: Source, options: Options) -> Network:
    """A node and its neighbours on each line. SIF puts the kind of link between them."""
    lines = list(_lines(source, options))
    sep = options.sep or ("\t" if any("\t" in line for _, line in lines) else " ")
    skip = int(source.suffix == ".sif")
    names: dict[str, None] = {}
    edges: list[Edge] = []
    for number, line in lines:
        node, *rest = filter(None, map(str.strip, line.split(sep)))
        if skip and len(rest) == 1:
            raise source.error("it has a kind of link and no target. Add one.", f"line {number:,}")
        names |= dict.fromkeys([node, *rest[skip:]])
        edges += [(node, other, {}) for other in rest[skip:]]
    nodes: list[Node] = [(name, {}) for name in names]
    return network_from_records(source, options, nodes, edges, True)
