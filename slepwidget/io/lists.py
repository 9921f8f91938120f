"""Lists that are no tables: networkx's edge and adjacency lists, SIF and LGL."""

import re
from collections.abc import Iterator

from slepwidget.errors import Advice
from slepwidget.io.files import Source
from slepwidget.io.records import Edge, Node, edges_of_records
from slepwidget.tables.dialect import BLANKS, SAMPLE_LINES, find_separator, quote_tuples, split
from slepwidget.tables.edges import Edges
from slepwidget.tables.names import heads_edges
from slepwidget.tables.options import Options

# A line of networkx.write_edgelist, such as: a b {'weight': 2}
_ATTRIBUTE_LINE = re.compile(r"(.+?)[\s,;]\{((?:'.*)?)\}")

# The braces hold Python source. It is matched as text, and never evaluated.
_ITEM = re.compile(
    r"'([^']*)': (?:np\.\w+\(([^()]*)\)|'((?:[^'\\]|\\.)*)'"
    r'|("[^"]*"|\[.*?\]|\(.*?\)|\{.*?\}|[^,]*))'
)


def _lines(source: Source, options: Options) -> Iterator[tuple[int, str]]:
    marker = "#" if options.comment is None else options.comment
    for number, line in enumerate(quote_tuples(source.text(options.encoding)).split("\n"), 1):
        line = line.strip()
        if line.strip(",;") and not (isinstance(marker, str) and line.startswith(marker)):
            yield number, line


def read_attribute_list(source: Source, options: Options) -> Edges:
    edges: list[Edge] = []
    for number, line in _lines(source, options):
        match = _ATTRIBUTE_LINE.fullmatch(line)
        sep = line[match.end(1)] if match else " "
        ends = split(match[1], BLANKS if sep.isspace() else sep) if match else []
        if match is None or len(ends) != 2:
            raise source.error(
                "expected two names and their attributes in braces. Is the file cut off? "
                'If names hold spaces, write it again with delimiter=",".',
                f"line {number:,}",
            )
        values = {key: "".join(value) for key, *value in _ITEM.findall(match[2])}
        edges.append((ends[0], ends[1], values))
    return edges_of_records(source, options, [], edges, True)


def read_neighbour_lists(source: Source, options: Options) -> Edges:
    """A node and its neighbours on each line. SIF puts the kind of link between them."""
    lines = list(_lines(source, options))
    skip = int(source.suffix == ".sif")
    if skip:
        sep = options.sep or ("\t" if any("\t" in line for _, line in lines) else BLANKS)
    else:
        sep = options.sep or find_separator(
            [line for _, line in lines[:SAMPLE_LINES]] or [""], heads_edges
        )
    names: dict[str, None] = {}
    edges: list[Edge] = []
    for number, line in lines:
        node, *rest = [cell for cell in split(line, sep) if cell] or [""]
        if skip and len(rest) == 1:
            raise source.error("it has a kind of link and no target. Add one.", f"line {number:,}")
        if any(cell.startswith("{") for cell in rest):
            raise source.error(
                "a multiline adjacency list is not read. Save it as GraphML.", f"line {number:,}"
            )
        names |= dict.fromkeys([node, *rest[skip:]])
        edges += [(node, other, {}) for other in rest[skip:]]
    nodes: list[Node] = [(name, {}) for name in names]
    return edges_of_records(source, options, nodes, edges, True)


def read_lgl(source: Source, options: Options) -> Edges:
    """A line `# node`, and below it a line for each neighbour, perhaps with a weight."""
    nodes: list[Node] = []
    edges: list[Edge] = []
    for number, line in enumerate(source.text(options.encoding).split("\n"), 1):
        cells = line.split()
        if len(cells) > 2 or (cells and not nodes and cells[0] != "#") or cells == ["#"]:
            raise source.error(
                "expected # and a node, or a neighbour and its weight.", f"line {number:,}"
            )
        if cells[:1] == ["#"]:
            nodes.append((cells[1], {}))
        elif cells:
            edges.append((nodes[-1][0], cells[0], dict(zip(["weight"], cells[1:], strict=False))))
    named = {node for node, _ in nodes}
    is_declared = source.suffix == ".lgl" or options.layout == "neighbors"
    if not is_declared and not any(edge[1] in named for edge in edges):
        raise source.error(
            "its lines with # may be comments, or nodes above their neighbours, as in LGL.",
            "",
            Advice("if they are nodes", layout="neighbors"),
            Advice("if they are comments", comment="#"),
        )
    ends = dict.fromkeys([*(node for node, _ in nodes), *(edge[1] for edge in edges)])
    return edges_of_records(source, options, [(node, {}) for node in ends], edges, False)
