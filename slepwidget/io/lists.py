"""Lists that are no tables: networkx's edge and adjacency lists, and Cytoscape's exports."""

import re
from collections.abc import Iterator

from slepwidget.graph.columns import usual_endpoints
from slepwidget.io.dialect import BLANKS, SAMPLE_LINES, find_separator, split
from slepwidget.io.headings import names_both_ends
from slepwidget.io.network import Network
from slepwidget.io.options import Options
from slepwidget.io.records import Edge, Node, network_from_records
from slepwidget.io.source import Source, quoted
from slepwidget.io.table import Table

# A line of networkx.write_edgelist, such as: a b {'weight': 2}
_ATTRIBUTE_LINE = re.compile(r"(.+?)[\s,;]\{((?:'.*)?)\}")

# The braces hold Python source. It is matched as text, and never evaluated.
_ITEM = re.compile(
    r"'([^']*)': (?:np\.\w+\(([^()]*)\)|'((?:[^'\\]|\\.)*)'"
    r'|("[^"]*"|\[.*?\]|\(.*?\)|\{.*?\}|[^,]*))'
)


def _lines(source: Source, options: Options) -> Iterator[tuple[int, str]]:
    marker = "#" if options.comment is None else options.comment
    for number, line in enumerate(source.text(options.encoding).split("\n"), 1):
        line = line.strip()
        if line.strip(",;") and not (isinstance(marker, str) and line.startswith(marker)):
            yield number, line


def read_attribute_list(source: Source, options: Options) -> Network:
    edges: list[Edge] = []
    for number, line in _lines(source, options):
        match = _ATTRIBUTE_LINE.fullmatch(line)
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
    skip = int(source.suffix == ".sif")
    if skip:
        sep = options.sep or ("\t" if any("\t" in line for _, line in lines) else BLANKS)
    else:
        sep = options.sep or find_separator(
            [line for _, line in lines[:SAMPLE_LINES]] or [""], names_both_ends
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
    return network_from_records(source, options, nodes, edges, True)


def is_cytoscape_table(table: Table) -> bool:
    """Cytoscape's table of edges gives their ends only in a name such as `a (binds) b`."""
    names = table.head[0].cells
    is_named = table.options.source is not None or usual_endpoints(names)
    return {"shared name", "shared interaction"} <= set(names) and not is_named


def read_cytoscape_table(table: Table) -> Network:
    names = table.head[0].cells
    frame = table.frame(1, text=range(len(names))).iloc[:, : len(names)]
    edges: list[Edge] = []
    for position, cells in enumerate(frame.itertuples(index=False)):
        values = {name: cell or None for name, cell in zip(names, cells, strict=False)}
        name, kind = values.pop("shared name", None) or "", values.pop("shared interaction", "")
        ends = name.split(f" ({kind}) ")
        if len(ends) != 2:
            raise table.error(
                f"the shared name {quoted(name)} does not give the edge's two nodes. "
                "Export the network as GraphML.",
                table.row(1, position).line,
            )
        edges.append((ends[0], ends[1], values))
    return network_from_records(table.source, table.options, [], edges, True)
