"""The .mpx files of the multinet library: sections of actors, layers, attributes and edges."""

import re
from collections import defaultdict

from slepwidget.io.files import InputFile
from slepwidget.io.records import Edge, Record, edges_of_records
from slepwidget.tables.dialect import split
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote_some

_READ = ("VERSION", "TYPE", "LAYERS", "ACTOR ATTRIBUTES", "EDGE ATTRIBUTES", "ACTORS", "EDGES")


def read_multinet(file: InputFile, options: Options) -> Edges:
    """The actors, and the edges with their layer as a column."""
    sections = _sections(file)
    # A multilayer file gives each end its own layer: actor, layer, actor, layer.
    is_multilayer = [[c[0].lower()] for c in sections["TYPE"].values()] == [["multilayer"]]
    width = 4 if is_multilayer else 3
    directed = {c[0] for c in sections["LAYERS"].values() if "DIRECTED" in map(str.upper, c[1:2])}
    columns = [cells[0] for cells in sections["ACTOR ATTRIBUTES"].values()]
    typed = [c[0] for c in sections["ACTOR ATTRIBUTES"].values() if c[-1].upper() != "STRING"]
    nodes: list[tuple[str, Record]] = [
        (actor, {name: v for name, v in zip(columns, values, strict=False) if v not in ("", "NA")})
        for actor, *values in sections["ACTORS"].values()
    ]
    edges: dict[object, Edge] = {}
    for line, cells in sections["EDGES"].items():
        if len(cells) < width:
            raise file.error("an edge needs two actors and a layer. Is the file cut off?", at=line)
        ends, layer = (cells[0], cells[width - 2]), cells[width - 1]
        first_layer = cells[1] if is_multilayer else layer
        # An attribute is for all layers, or for one.
        scopes: list[list[str]] = [[], [layer], [first_layer, layer]]
        names = [c[-2] for c in sections["EDGE ATTRIBUTES"].values() if c[:-2] in scopes]
        layer = layer if first_layer == layer else f"{first_layer} to {layer}"
        values: Record = {**dict(zip(names, cells[width:], strict=False)), "layer": layer}
        # A layer has at most one edge for a pair, even if the file lists it in both directions.
        pair = ends if layer in directed else frozenset(ends)
        edges.setdefault((pair, layer), (*ends, values, layer in directed))
    # An actor needs a line of its own only to have attributes.
    named = {actor for actor, _ in nodes}
    present = [c[0] for name in ("NODES", "VERTICES") for c in sections.pop(name, {}).values()]
    present += [end for edge in edges.values() for end in map(str, edge[:2])]
    nodes += [(actor, {}) for actor in dict.fromkeys(present) if actor not in named]
    found = edges_of_records(file, options, nodes, list(edges.values()), typed=typed)
    found.declares_layers = True
    if left_out := [f"#{name}" for name in sections if name not in _READ]:
        found.notes.append(f"Left out the sections {quote_some(left_out)}.")
    return found


def _sections(file: InputFile) -> dict[str, dict[int, list[str]]]:
    """The cells of each line, by section and line number. Without sections, all lines are edges."""
    sections: dict[str, dict[int, list[str]]] = defaultdict(dict)
    name = "EDGES"
    for number, line in enumerate(map(str.strip, file.text().split("\n")), 1):
        if title := re.fullmatch(
            r"#\s*(TYPE|VERSION|[^,]*+(?=,*$))[\s,]*(.*)", line, re.IGNORECASE
        ):
            name, line = title[1].strip().upper(), title[2]
        if line.strip(",") and not line.startswith("--"):
            sections[name][number] = split(line, ",")
    return sections
