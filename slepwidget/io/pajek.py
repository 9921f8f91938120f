"""Pajek networks and projects.

These are read here, section by section: networkx stops at a second list of arcs and needs a line
for every vertex, and igraph gives all links the direction of the last section.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from slepwidget.io.files import Source
from slepwidget.io.records import Edge, edges_of_records, flipped
from slepwidget.memory import require_memory
from slepwidget.tables.cells import is_number
from slepwidget.tables.dialect import BLANKS, split
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote, quote_some

# What may follow the two ends of a link in place of its weight: a drawing option or a time span.
_LINK_OPTION = re.compile(r"[wcpsal]|ap|l[prc]|la|lphi|fos|font|[hak][12]|\[.*", re.IGNORECASE)


@dataclass
class _Section:
    keyword: str
    arguments: list[str]
    line: int
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read_pajek(source: Source, options: Options) -> Edges:
    with source.parsing("Pajek"):
        sections = _sections(source.text(options.encoding))
    nodes: dict[str, dict[str, Any]] = {}
    edges: list[Edge] = []
    directed: list[bool] = []
    relations: list[str] = []
    names: dict[str, str] = {}
    first_mode, column = 0, None
    for section in sections:
        where = f"line {section.line}"
        if section.keyword in ("partition", "vector", "permutation", "cluster", "hierarchy"):
            column = " ".join(section.arguments) or section.keyword
        elif section.keyword == "network":
            column = None
        elif section.keyword == "vertices" and column is not None:
            if len(section.rows) == len(nodes):
                for values, (_, cells) in zip(nodes.values(), section.rows, strict=True):
                    values[column] = cells[0]
        elif section.keyword == "vertices":
            if nodes:
                raise source.error("a second network starts here. Save one in each file.", where)
            nodes, first_mode = _vertices(source, section)
        elif section.keyword in ("arcs", "edges", "arcslist", "edgeslist", "matrix"):
            if not nodes:
                raise source.error("links come before any vertex. Add *Vertices N above.", where)
            number, *name = [word.lstrip(":") for word in section.arguments] or [""]
            names.setdefault(number, " ".join(name) or number)
            if section.keyword == "matrix":
                links = [("", edge) for edge in _matrix(source, section, list(nodes), first_mode)]
            else:
                links = list(_links(source, section, nodes))
            edges += [edge for _, edge in links]
            relations += [names.get(own or number, own or number) for own, _ in links]
            directed += [not section.keyword.startswith("edges")] * len(links)
        elif section.keyword != "description":
            raise source.error(f"*{section.keyword} is no section of a network. Remove it.", where)
    kinds = [kind for kind in dict.fromkeys(relations) if kind]
    if chosen := options.weight_column is not None and str(options.weight) in kinds:
        kept = [relation == str(options.weight) for relation in relations]
        edges, directed = list(compress(edges, kept)), list(compress(directed, kept))
    found = edges_of_records(
        source,
        replace(options, weight=None) if chosen else options,
        nodes.items(),
        edges,
        directed,
        serial_ids=True,
        typed=None,
    )
    if chosen:
        found.weight_name = str(options.weight)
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
            sections.append(_Section(keyword.lower(), arguments, number))
        elif line and sections and not line.startswith(("%", "#")):
            sections[-1].rows.append((number, split(line, BLANKS)))
    return sections


def _vertices(source: Source, section: _Section) -> tuple[dict[str, dict[str, Any]], int]:
    """The vertices by number, and how many are in the first mode of a two-mode network."""
    sizes = [int(word) for word in section.arguments[:2] if re.fullmatch(r"\d{1,30}", word)]
    if not sizes:
        raise source.error("write the count, as in *Vertices 34.", f"line {section.line}")
    count, first_mode = [*sizes, 0][:2]
    source.check_nodes(count)
    require_memory(400.0 * count, f"Reading {source.name}", "Save it as an edge list.")
    first = 0 if any(cells[0] == "0" for _, cells in section.rows) else 1
    nodes: dict[str, dict[str, Any]] = {str(first + i): {} for i in range(count)}
    for line, (number, *cells) in section.rows:
        if nodes.get(number) != {}:
            raise source.error(
                f"vertex {quote(number)} is repeated, or is not one of the {count:,} that "
                "*Vertices declares. Correct the number or the count.",
                f"line {line}",
            )
        if cells:
            nodes[number]["label"] = re.sub(
                r"&#?\w+;", lambda code: html.unescape(code[0]), cells[0]
            )
        for axis, cell in zip("xyz", cells[1:], strict=False):
            if not is_number(cell):
                break
            nodes[number][axis] = flipped(cell) if axis == "y" else cell  # Pajek counts y downwards
    if first_mode:
        for position, values in enumerate(nodes.values()):
            values["mode"] = 1 if position < first_mode else 2
    return nodes, first_mode


def _links(
    source: Source, section: _Section, nodes: dict[str, dict[str, Any]]
) -> Iterator[tuple[str, Edge]]:
    """Each link, after the number of its relation if its own line gives one."""
    is_list = section.keyword.endswith("list")
    for line, cells in section.rows:
        relation = cells.pop(0)[:-1] if cells[0].endswith(":") else ""
        ends = [cell.lstrip("-") for cell in cells] if is_list else cells[:2]
        if len(ends) < 2 and not is_list:
            raise source.error("a link needs two vertices. Is the file cut off?", f"line {line}")
        for end in ends:
            if end not in nodes:
                raise source.error(
                    f"{quote(end)} is not the number of one of the {len(nodes):,} vertices. "
                    "Correct it, or the count after *Vertices.",
                    f"line {line}",
                )
        has_weight = not is_list and len(cells) > 2 and not _LINK_OPTION.fullmatch(cells[2])
        for end in ends[1:]:
            yield relation, (ends[0], end, {"weight": cells[2]} if has_weight else {})


def _matrix(source: Source, section: _Section, ids: list[str], first_mode: int) -> Iterator[Edge]:
    rows, columns = (ids[:first_mode], ids[first_mode:]) if first_mode else (ids, ids)
    cells = [cell for _, row in section.rows for cell in row]
    if len(cells) != len(rows) * len(columns):
        raise source.error(
            f"the matrix has {len(cells):,} cells, where {len(rows):,} × {len(columns):,} are "
            "needed. Is the file cut off?",
            f"line {section.line}",
        )
    for position, cell in enumerate(cells):
        if cell.strip("0."):
            row, column = divmod(position, len(columns))
            yield rows[row], columns[column], {"weight": cell}
