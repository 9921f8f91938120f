"""Pajek networks and projects.

These are read here, section by section: networkx stops at a second list of arcs and needs a line
for every vertex, and igraph gives all links the direction of the last section.
"""

import html
import re
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass

from slepwidget.errors import Advice
from slepwidget.io.files import InputFile
from slepwidget.io.records import Edge, Record, edges_of_records, flipped
from slepwidget.memory import require_memory
from slepwidget.tables.cells import is_number
from slepwidget.tables.dialect import BLANKS, split
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote, quote_some

# What may follow the two ends of a link in place of its weight: a drawing option or a time span.
_LINK_OPTION = re.compile(r"[wcpsal]|ap|l[prc]|la|lphi|fos|font|[hak][12]|\[.*", re.IGNORECASE)
_CHARACTER_CODE = re.compile(r"&#?\w+;")
_BYTES_PER_VERTEX = 400
# In a project, these start a list with one value for each vertex.
_COLUMN_KEYWORDS = ("partition", "vector", "permutation", "cluster", "hierarchy")

# The number of the relation (Pajek's kind of link) if the link's line gives one, and the edge.
_Link = tuple[str, Edge]


@dataclass
class _Section:
    """A line such as `*Vertices 34`, and the cells of each line below it, by line number."""

    keyword: str
    arguments: list[str]
    line: int
    rows: dict[int, list[str]]


def read_pajek(file: InputFile, options: Options) -> Edges:
    with file.parsing("Pajek"):
        networks, columns = _objects(file, _sections(file.text()))
    if options.layers is True and options.variable is None and len(networks) > 1:
        nodes, edges, is_numbered_alike = _as_layers(file, networks)
        left_out = []
    else:
        nodes, edges = _network(file, networks.pop(_chosen(file, networks, options.variable)))
        left_out, is_numbered_alike = list(networks), True
    for column, cells in columns.items():
        if is_numbered_alike and len(cells) == len(nodes):
            for values, cell in zip(nodes.values(), cells, strict=True):
                values[column] = cell
        else:
            left_out.append(column)
    typed = {name for values in nodes.values() for name in values}
    found = edges_of_records(file, options, nodes.items(), edges, serial_ids=True, typed=typed)
    found.declares_layers = True
    if left_out:
        found.notes.append(f"Left out the project's {quote_some(left_out, 12)}.")
    return found


def _chosen(file: InputFile, networks: Collection[str], wanted: str | None) -> str:
    if wanted in networks or (wanted is None and len(networks) == 1):
        return wanted or next(iter(networks))
    advice = [Advice(variable=name) for name in networks]
    if wanted is not None:
        raise file.error(f"it has no network {quote(wanted)}.", *advice)
    raise file.error("it holds several networks.", *advice, Advice("for all", layers=True))


def _network(file: InputFile, sections: list[_Section]) -> tuple[dict[str, Record], list[Edge]]:
    """The vertices by number, and the links. If any link has a relation, all have."""
    vertices, *link_sections = sections
    nodes, first_mode = _vertices(file, vertices)
    edges: list[Edge] = []
    relations: dict[str, str] = {}  # by number, as in *Arcs :1 "likes"
    for section in link_sections:
        number, *words = [word.lstrip(":") for word in section.arguments] or [""]
        relations.setdefault(number, " ".join(words) or number)
        if section.keyword == "matrix":
            links = _matrix(file, section, list(nodes), first_mode)
        else:
            links = _links(file, section, nodes)
        for own, edge in links:
            if relation := relations.get(own or number, own or number):
                edge[2]["relation"] = relation
            edges.append(edge)
    if any("relation" in edge[2] for edge in edges):
        for edge in edges:
            edge[2].setdefault("relation", "unnamed")
    return nodes, edges


def _as_layers(
    file: InputFile, networks: dict[str, list[_Section]]
) -> tuple[dict[str, Record], list[Edge], bool]:
    """All networks in one, each as a relation, and whether they number their vertices alike."""
    read = {name: _network(file, sections) for name, sections in networks.items()}
    labels = [[values.get("label") for values in own.values()] for own, _ in read.values()]
    # A project often labels the vertices of its first network only.
    is_alike = all(each in (labels[0], [None] * len(labels[0])) for each in labels)
    if not is_alike and any(None in each or len({*each}) < len(each) for each in labels):
        raise file.error(
            "its networks differ in their vertices, and lack distinct labels to match them by.",
            *(Advice(variable=name) for name in networks),
        )
    nodes: dict[str, Record] = {}
    edges: list[Edge] = []
    for name, (own, links) in read.items():
        ids: dict[Hashable, str] = {n: n if is_alike else str(own[n]["label"]) for n in own}
        nodes |= {ids[number]: own[number] for number in own if ids[number] not in nodes}
        for source, target, values, directed in links:
            relation = f"{name}: {values['relation']}" if "relation" in values else name
            edges.append((ids[source], ids[target], values | {"relation": relation}, directed))
    return nodes, edges, is_alike


def _objects(
    file: InputFile, sections: list[_Section]
) -> tuple[dict[str, list[_Section]], dict[str, list[str]]]:
    """A project's networks, each as its vertices and then its links; and its lists of values."""
    networks: dict[str, list[_Section]] = {}
    columns: dict[str, list[str]] = {}
    kind, name, network = "network", "", None
    for section in sections:
        keyword, line = section.keyword, section.line
        if keyword in ("network", *_COLUMN_KEYWORDS):
            kind, name = keyword, " ".join(section.arguments)
            if keyword != "network":
                name = _unused(name or keyword, columns)
                columns[name] = []
        elif keyword == "vertices" and kind != "network":
            columns[name] = [cells[0] for cells in section.rows.values()]
        elif keyword == "vertices":
            network = networks[_unused(name or "network", networks)] = [section]
        elif keyword in ("arcs", "edges", "arcslist", "edgeslist", "matrix"):
            if network is None:
                raise file.error("links come before any vertex. Add *Vertices N above.", at=line)
            network.append(section)
        elif keyword != "description":
            raise file.error(f"*{keyword} is no section of a network. Remove it.", at=line)
    if not networks:
        raise file.error("it has no network, so no edges. Save the network itself.")
    return networks, columns


def _unused(name: str, taken: Collection[str]) -> str:
    return f"{name} {len(taken) + 1}" if name in taken else name


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line.startswith("*"):
            keyword, *arguments = split(line[1:].replace(":", " :"), BLANKS)
            sections.append(_Section(keyword.lower(), arguments, number, {}))
        elif line and sections and not line.startswith(("%", "#")):
            sections[-1].rows[number] = split(line, BLANKS)
    return sections


def _vertices(file: InputFile, section: _Section) -> tuple[dict[str, Record], int]:
    """The vertices by number, and how many are in the first mode of a two-mode network."""
    sizes = [int(word) for word in section.arguments[:2] if re.fullmatch(r"\d{1,30}", word)]
    if not sizes:
        raise file.error("write the count, as in *Vertices 34.", at=section.line)
    count, first_mode = [*sizes, 0][:2]
    file.check_nodes(count)
    require_memory(_BYTES_PER_VERTEX * count, f"Reading {file.name}", "Save it as an edge list.")
    first = 0 if any(cells[0] == "0" for cells in section.rows.values()) else 1
    nodes: dict[str, Record] = {str(first + i): {} for i in range(count)}
    for line, (number, *cells) in section.rows.items():
        if nodes.get(number) != {}:
            raise file.error(
                f"vertex {quote(number)} is repeated, or is not one of the {count:,} that "
                "*Vertices declares. Correct the number or the count.",
                at=line,
            )
        if cells:
            nodes[number]["label"] = _CHARACTER_CODE.sub(lambda c: html.unescape(c[0]), cells[0])
        for axis, cell in zip("xyz", cells[1:], strict=False):
            if not is_number(cell):
                break
            nodes[number][axis] = flipped(cell) if axis == "y" else cell
    if first_mode:
        for position, values in enumerate(nodes.values()):
            values["mode"] = 1 if position < first_mode else 2
    return nodes, first_mode


def _links(file: InputFile, section: _Section, nodes: dict[str, Record]) -> Iterator[_Link]:
    """The links of *Arcs and *Edges, or of *Arcslist and *Edgeslist (adjacency lists)."""
    is_list, directed = section.keyword.endswith("list"), section.keyword.startswith("arcs")
    for line, cells in section.rows.items():
        relation = cells.pop(0)[:-1] if cells[0].endswith(":") else ""
        ends = [cell.lstrip("-") for cell in cells] if is_list else cells[:2]
        if len(ends) < 2 and not is_list:
            raise file.error("a link needs two vertices. Is the file cut off?", at=line)
        for end in ends:
            if end not in nodes:
                raise file.error(
                    f"{quote(end)} is not the number of one of the {len(nodes):,} vertices. "
                    "Correct it, or the count after *Vertices.",
                    at=line,
                )
        has_weight = not is_list and len(cells) > 2 and not _LINK_OPTION.fullmatch(cells[2])
        for end in ends[1:]:
            yield relation, (ends[0], end, {"weight": cells[2]} if has_weight else {}, directed)


def _matrix(file: InputFile, section: _Section, ids: list[str], first_mode: int) -> Iterator[_Link]:
    rows, columns = (ids[:first_mode], ids[first_mode:]) if first_mode else (ids, ids)
    cells = [cell for row in section.rows.values() for cell in row]
    if len(cells) != len(rows) * len(columns):
        raise file.error(
            f"the matrix has {len(cells):,} cells, where {len(rows):,} × {len(columns):,} are "
            "needed. Is the file cut off?",
            at=section.line,
        )
    for position, cell in enumerate(cells):
        if cell.strip("0."):  # not zero
            row, column = divmod(position, len(columns))
            yield "", (rows[row], columns[column], {"weight": cell}, True)
