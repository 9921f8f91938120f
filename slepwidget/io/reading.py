"""`read`: a graph from a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from slepwidget.errors import Advice, InputError, ReadError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.assembly import assemble
from slepwidget.io import sheets
from slepwidget.io.delimited import read_table
from slepwidget.io.files import FilePath, InputFile, open_file
from slepwidget.io.formats import find_reader
from slepwidget.io.node_file import node_file
from slepwidget.tables.options import Layout, Negative, NodeOrder, Options
from slepwidget.tables.table import Table


def read(
    path: FilePath,
    nodes: FilePath | pd.DataFrame | None = None,
    *,
    weight: str | int | bool | None = None,
    negative: Negative | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    layout: Layout | None = None,
    two_mode: bool | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    comment: str | bool | None = None,
    sheet: str | int | None = None,
    variable: str | None = None,
    encoding: str | None = None,
    key: str | int | None = None,
    node_order: NodeOrder | None = None,
    nodes_sheet: str | int | None = None,
    nodes_encoding: str | None = None,
) -> Graph:
    """Read a network from a file, under the adjacency rule of `Graph`.

    The file is an edge list or an adjacency matrix in text or xlsx; GraphML, GEXF, GML, Pajek,
    Matrix Market, node-link JSON, SIF or LGL; .npy, .npz or .mat; or a mesh in STL, OBJ or PLY.
    It may be inside gzip, bzip2, xz or a one-file zip. Most files need no arguments. One that can
    be read in two ways raises a `ReadError` with the argument to pass. `notes` lists each choice.

    nodes
        A node table, as a file or a DataFrame, joined by label.
    weight, source, target
        Columns, by name or by position from 0. `weight=False` counts each edge as 1.
    negative
        "absolute" or "drop", for a network with negative weights.
    layout, header
        Whether a table holds "edges", a "matrix", or in each row a node and its "neighbors"; and
        whether its first row holds names.
    two_mode
        True if sources and targets, or rows and columns, are two kinds of node.
    sep, decimal, comment
        The separator (" " for any blanks), the decimal mark, and the marker of comment lines
        (False for none).
    sheet, variable
        The sheet of a workbook, or the variable of a .mat or .npz file.
    encoding
        The text's encoding, if it is not UTF-8.
    key, nodes_sheet, nodes_encoding
        The node table's column of labels, its sheet, and its encoding if that is another.
    node_order
        Whether a matrix without labels follows the node table's "rows", or its "ids".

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
    options = Options(
        *(weight, source, target, negative, layout, two_mode, key, node_order),
        *(header, sep, decimal, comment, sheet, variable),
    )
    file = open_file(path, encoding)
    edge_sheet = node_sheet = None
    shares_encoding = isinstance(nodes, str | os.PathLike) and not nodes_encoding
    with _errors_about(file, shares_encoding):
        if reader := find_reader(file, options):
            edges = reader(file, options)
        elif file.suffix in sheets.SUFFIXES:
            edge_sheet, text, node_sheet = sheets.network_sheets(file, sheet)
            edges = read_table(file, text, options)
        else:
            edges = read_table(file, file.text(), options)

    if nodes is None and (node_sheet or nodes_sheet is not None):
        nodes, nodes_sheet = path, node_sheet if nodes_sheet is None else nodes_sheet
        edges.notes.append("Joined the workbook's sheet of nodes.")
    table: Table | pd.DataFrame | None
    if isinstance(nodes, str | os.PathLike):
        other = open_file(nodes, nodes_encoding or encoding)
        sheet_to_skip = edge_sheet if other.data == file.data else None
        try:
            table = node_file(other, Options(key=key, sheet=nodes_sheet), edges, sheet_to_skip)
        except ReadError as error:
            raise _for_node_file(error) from None
    else:
        table = nodes
    with _errors_about(file):
        return Graph._of(assemble(edges, table, options, Origin(file.name)))


@contextmanager
def _errors_about(file: InputFile, shares_encoding: bool = False) -> Iterator[None]:
    """Add the file's name to errors that lack one.

    With `shares_encoding`, a new `encoding` would also apply to the node file, so advice to
    change it adds nodes_encoding="utf-8".
    """
    try:
        yield
    except ReadError as error:
        for advice in error.advice:
            if shares_encoding and "encoding" in advice.arguments:
                advice.arguments["nodes_encoding"] = "utf-8"
        raise
    except InputError as error:
        raise file.error(error.cause, *error.advice) from None


def _for_node_file(error: ReadError) -> ReadError:
    """The same error, with its advice renamed to `nodes_sheet` or `nodes_encoding`, or dropped."""
    advice = [
        Advice(each.case, **{f"nodes_{name}": value for name, value in each.arguments.items()})
        for each in error.advice
        if each.arguments.keys() <= {"sheet", "encoding"}
    ]
    return ReadError(error.cause, *advice)
