"""Text that is no table: networkx's edge and adjacency lists, Cytoscape's SIF, and LGL."""

import re
from collections.abc import Iterator

from slepwidget.errors import Advice
from slepwidget.io.files import InputFile
from slepwidget.io.records import Edge, Record, edges_of_records
from slepwidget.tables.dialect import BLANKS, SAMPLE_LINES, find_separator, quote_tuples, split
from slepwidget.tables.edges import Edges
from slepwidget.tables.names import is_edge_header
from slepwidget.tables.options import Options

# A line of networkx.write_edgelist, such as: a b {'weight': 2}
_ATTRIBUTE_LINE = re.compile(r"(.+?)([\s,;])\{((?:'.*)?)\}")

# The braces hold Python source. It is matched as text, and never evaluated.
# After the key comes a numpy scalar, text in single quotes, or any other value.
_ITEM = re.compile(
    r"'([^']*)': (?:np\.\w+\(([^()]*)\)|'((?:[^'\\]|\\.)*)'"
    r'|("[^"]*"|\[.*?\]|\(.*?\)|\{.*?\}|[^,]*))'
)


def _lines(file: InputFile, options: Options) -> Iterator[tuple[int, str]]:
    """The number and the text of each line that is neither empty nor a comment."""
    marker = "#" if options.comment is None else options.comment
    for number, line in enumerate(quote_tuples(file.text()).split("\n"), 1):
        line = line.strip()
        if line.strip(",;") and not (isinstance(marker, str) and line.startswith(marker)):
            yield number, line


def read_attribute_list(file: InputFile, options: Options) -> Edges:
    """Two nodes on each line, and a dict of the edge's attributes."""
    edges: list[Edge] = []
    for number, line in _lines(file, options):
        match = _ATTRIBUTE_LINE.fullmatch(line)
        ends = split(match[1], match[2].strip() or BLANKS) if match else []
        if match is None or len(ends) != 2:
            raise file.error(
                "expected two names and their attributes in braces. Is the file cut off? "
                'If names hold spaces, write it again with delimiter=",".',
                at=number,
            )
        values: Record = {key: "".join(value) for key, *value in _ITEM.findall(match[3])}
        edges.append((ends[0], ends[1], values, True))
    return edges_of_records(file, options, [], edges)


def read_neighbour_lists(file: InputFile, options: Options) -> Edges:
    """A node and its neighbours on each line. SIF puts the kind of link between them."""
    lines, is_sif = dict(_lines(file, options)), file.suffix == ".sif"
    if is_sif:
        sep = options.sep or ("\t" if any("\t" in line for line in lines.values()) else BLANKS)
    else:
        sep = options.sep or find_separator(
            [*lines.values()][:SAMPLE_LINES] or [""], is_edge_header
        )
    nodes: dict[str, Record] = {}
    edges: list[Edge] = []
    for number, line in lines.items():
        node, *rest = [cell for cell in split(line, sep) if cell] or [""]
        if is_sif and len(rest) == 1:
            raise file.error("it has a kind of link and no target. Add one.", at=number)
        if any(cell.startswith("{") for cell in rest):
            raise file.error(
                "a multiline adjacency list is not read. Save it as GraphML.", at=number
            )
        neighbours = rest[1:] if is_sif else rest
        nodes |= {name: {} for name in (node, *neighbours)}
        edges += [(node, other, {}, True) for other in neighbours]
    return edges_of_records(file, options, nodes.items(), edges)


def read_lgl(file: InputFile, options: Options) -> Edges:
    """A line `# node`, and below it a line for each neighbour, perhaps with a weight."""
    heads: list[str] = []
    edges: list[Edge] = []
    for number, line in enumerate(file.text().split("\n"), 1):
        match line.split():
            case ["#", node]:
                heads.append(node)
            case [other, *weight] if heads and other != "#" and len(weight) < 2:
                edges.append((heads[-1], other, {"weight": weight[0]} if weight else {}, False))
            case [_, *_]:
                raise file.error("expected # and a node, or a neighbour and its weight.", at=number)
    neighbours = [edge[1] for edge in edges]
    is_declared = file.suffix == ".lgl" or options.layout == "neighbors"
    if not is_declared and set(heads).isdisjoint(neighbours):
        raise file.error(
            "its lines with # may be comments, or nodes above their neighbours, as in LGL.",
            Advice("if they are nodes", layout="neighbors"),
            Advice("if they are comments", comment="#"),
        )
    names = dict.fromkeys([*heads, *neighbours])
    return edges_of_records(file, options, [(name, {}) for name in names], edges)
