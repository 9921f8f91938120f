"""`read`: a graph from a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from slepwidget.errors import InputError, ReadError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.edges import graph_from_edges
from slepwidget.graph.rule import check_negative
from slepwidget.graph.table import has_row_numbers
from slepwidget.io import lists, sheets
from slepwidget.io.edge_list import read_edge_list
from slepwidget.io.edges_or_matrix import is_matrix
from slepwidget.io.formats import find_reader
from slepwidget.io.headings import names_both_ends
from slepwidget.io.matrix import read_matrix
from slepwidget.io.network import Network
from slepwidget.io.node_table import node_file, node_table
from slepwidget.io.options import Options
from slepwidget.io.source import FilePath, Source, open_source, quoted
from slepwidget.io.table import Table


def read(
    path: FilePath,
    nodes: FilePath | pd.DataFrame | None = None,
    *,
    weight: str | int | bool | None = None,
    negative: str | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    layout: Literal["edges", "matrix"] | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    comment: str | bool | None = None,
    sheet: str | int | None = None,
    variable: str | None = None,
    encoding: str | None = None,
) -> Graph:
    """Read a network from a file, under the adjacency rule of `Graph`.

    The file is an edge list or an adjacency matrix in text or xlsx; GraphML, GEXF, GML, Pajek,
    Matrix Market, node-link JSON or SIF; .npy, .npz or .mat; or a mesh in STL, OBJ or PLY. It may
    be inside gzip or a one-file zip. Most files need no arguments. One that can be read in two
    ways raises a `ReadError` with the argument to pass, and `notes` lists what was changed.

    nodes
        A node table, as a file or a DataFrame, joined by label.
    weight, source, target
        Columns, by name or by position from 0. `weight=False` counts each edge as 1.
    negative
        "absolute" or "drop", for a network with negative weights.
    layout, header
        Whether a table is "edges" or a "matrix", and whether its first row holds names.
    sep, decimal, comment
        The separator (" " for any blanks), the decimal mark, and the marker of comment lines
        (False for none).
    sheet, variable
        The sheet of a workbook, or the variable of a .mat or .npz file.
    encoding
        That of the text, and of a node table's file, if it is not UTF-8.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trade.csv")
    ...     _ = path.write_text("From;To;Weight\\nOslo;Bern;1,5\\nBern;Rome;2\\n", encoding="utf-8")
    ...     graph = read(path)
    >>> graph
    <Graph 'trade.csv': 3 nodes, 2 edges, 1 component>
    >>> graph.degrees.tolist()
    [1.5, 3.5, 2.0]
    """
    check_negative(negative)
    options = Options(
        weight, source, target, layout, header, sep, decimal, comment, sheet, variable, encoding
    )
    file = open_source(path)
    with _naming(file):
        network, node_sheet = _network(file, options)
        table: Any = nodes
        if isinstance(nodes, str | os.PathLike):
            table = node_file(nodes, Options(encoding=encoding), network)
        elif nodes is None and node_sheet is not None:
            table = node_table(file, node_sheet, Options(), network)
            network.notes.append("Joined the workbook's sheet of nodes.")
        labels, table = _matched(network, table)
        return graph_from_edges(
            labels,
            network.rows,
            network.columns,
            network.weights,
            directed=network.directed,
            attributes=network.attributes,
            nodes=table,
            negative=negative,
            notes=network.notes,
            origin=Origin(file.name, weight=network.weight_name),
        )


@contextmanager
def _naming(file: Source) -> Iterator[None]:
    """Add the file's name to the errors of the graph's own checks."""
    try:
        yield
    except ReadError:
        raise
    except InputError as error:
        raise file.error(str(error)) from None


def _network(file: Source, options: Options) -> tuple[Network, str | None]:
    """The file's edges, and the text of a sheet of nodes beside them."""
    node_sheet = None
    if reader := find_reader(file, options):
        network = reader(file, options)
    else:
        if file.suffix in sheets.SUFFIXES:
            text, node_sheet = sheets.network_sheets(file, options.sheet)
        else:
            text = file.text(options.encoding)
        table = Table(file, text, options, names_both_ends)
        del text
        if lists.is_cytoscape_table(table):
            network = lists.read_cytoscape_table(table)
        else:
            network = read_matrix(table) if is_matrix(table) else read_edge_list(table)
        network.notes[:0] = table.notes
    if network.weight_name is None and not isinstance(options.weight, bool | None):
        raise file.error(
            f"weight={quoted(options.weight)} names a column of edges, and this file has none. "
            "Leave it out, or pass weight=False to count each edge as 1."
        )
    if options.weight is False and network.weights is not None:
        network = replace(network, weights=np.where(np.isnan(network.weights), np.nan, 1.0))
    return network, node_sheet


def _matched(network: Network, table: Any) -> tuple[pd.Index | int, Any]:
    """The labels and the node table, in terms that the join can match."""
    labels = network.labels
    if isinstance(labels, int) or not isinstance(table, pd.DataFrame):
        return labels, table
    if network.numbered and (len(table) == len(labels) or has_row_numbers(table.index)):
        return len(labels), table
    if network.attributes is None or has_row_numbers(table.index) or table.index.isin(labels).any():
        return labels, table
    # The file knows each node by a number and by a name, and the table may use the other one.
    for name in ("id", "label"):
        other = pd.Index(network.attributes.get(name, []))
        if other.is_unique and table.index.isin(other).any():
            return labels, table.rename(index=dict(zip(other, labels, strict=True)))
    return labels, table
