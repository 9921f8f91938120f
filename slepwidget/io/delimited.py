"""Networks in text tables and sheets, with the conventions that some programs declare in them."""

import re
from dataclasses import replace

from slepwidget.io import sheets
from slepwidget.io.files import InputFile
from slepwidget.tables.edges import Edges
from slepwidget.tables.header import network_has_header
from slepwidget.tables.layouts import edges_of_table
from slepwidget.tables.names import is_edge_header, usual_ends
from slepwidget.tables.options import Options
from slepwidget.tables.rows import Rows
from slepwidget.tables.sections import refuse_section_titles
from slepwidget.tables.table import Table
from slepwidget.tables.text import TextTable
from slepwidget.wording import quote


def read_table(file: InputFile, text: str, options: Options) -> Edges:
    """The edges in `text`, which is that of `file` or of one of its sheets."""
    with file.parsing("a table"):
        rows = Rows(text, file.name, options, is_edge_header, file.suffix in sheets.SUFFIXES)
        refuse_section_titles(text, rows)
        table = TextTable(rows, _is_from_cytoscape(rows.sample[0]) or network_has_header(rows))
    if _is_from_cytoscape(rows.sample[0]) and not options.has_named_ends:
        _add_cytoscape_ends(table)
    konect = re.match(r"%\s*(sym|asym|bip)\b", "".join(rows.comments[:1]))
    if konect is None or options.has_named_ends:
        return edges_of_table(table, options)
    # A file from the KONECT collection starts with its kind: undirected, directed or bipartite.
    # Its columns are the ends, a weight and a time.
    weight = 2 if options.weight is None and table.frame.shape[1] > 2 else options.weight
    declared = replace(options, source=0, target=1, weight=weight, two_mode=konect[1] == "bip")
    return replace(edges_of_table(table, declared), directed=konect[1] == "asym")


def _is_from_cytoscape(names: list[str]) -> bool:
    return {"shared name", "shared interaction"} <= set(names) and not usual_ends(names)


def _add_cytoscape_ends(table: Table) -> None:
    """Cytoscape's table of edges gives their ends only in a name such as `a (binds) b`."""
    names, kinds = table.written("shared name"), table.written("shared interaction")
    ends = [str(name).split(f" ({kind}) ") for name, kind in zip(names, kinds, strict=True)]
    for row, pair in enumerate(ends):
        if len(pair) != 2:
            cause = f"the shared name {quote(names[row])} does not give the edge's two nodes."
            raise table.error(f"{cause} Export the network as GraphML.", row=row)
    table.frame["source"], table.frame["target"] = map(list, zip(*ends, strict=True))
