"""Pajek networks and projects.

These are read here, section by section: networkx stops at a second list of arcs and needs a line
for every vertex, and igraph gives all links the direction of the last section.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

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
        sections = _sections(file.text())
    nodes: dict[str, Record] = {}
    edges: list[Edge] = []
    relations: list[str] = []  # one for each edge, or "" if it has none
    relation_names: dict[str, str] = {}  # by number, as in *Arcs :1 "likes"
    first_mode, column = 0, None
    for section in sections:
        keyword, line = section.keyword, section.line
        if keyword in _COLUMN_KEYWORDS:
            column = " ".join(section.arguments) or keyword
        elif keyword == "network":
            column = None
        elif keyword == "vertices" and column is not None:
            if len(section.rows) == len(nodes):
                for values, cells in zip(nodes.values(), section.rows.values(), strict=True):
                    values[column] = cells[0]
        elif keyword == "vertices":
            if nodes:
                raise file.error("a second network starts here. Save one in each file.", at=line)
            nodes, first_mode = _vertices(file, section)
        elif keyword in ("arcs", "edges", "arcslist", "edgeslist", "matrix"):
            if not nodes:
                raise file.error("links come before any vertex. Add *Vertices N above.", at=line)
            number, *name = [word.lstrip(":") for word in section.arguments] or [""]
            relation_names.setdefault(number, " ".join(name) or number)
            if keyword == "matrix":
                links = _matrix(file, section, list(nodes), first_mode)
            else:
                links = _links(file, section, nodes)
            for own, edge in links:
                edges.append(edge)
                relations.append(relation_names.get(own or number, own or number))
        elif keyword != "description":
            raise file.error(f"*{keyword} is no section of a network. Remove it.", at=line)

    kinds = [kind for kind in dict.fromkeys(relations) if kind]
    chosen = str(options.weight_column) if options.weight_column is not None else None
    if chosen in kinds:
        edges = [edge for edge, kind in zip(edges, relations, strict=True) if kind == chosen]
        options = replace(options, weight=None)
    typed = {name for values in nodes.values() for name in values}
    found = edges_of_records(file, options, nodes.items(), edges, serial_ids=True, typed=typed)
    if chosen in kinds:
        found.weight_name = chosen
    elif len(kinds) > 1:
        found.notes.append(
            f"Added up the relations {quote_some(kinds, 12)}. To read one, name it as the weight."
        )
    return found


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
