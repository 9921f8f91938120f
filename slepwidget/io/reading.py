"""`read`: a graph from a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pandas as pd

from slepwidget.errors import Advice, InputError, ReadError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.assembly import assemble
from slepwidget.io import sheets
from slepwidget.io.delimited import read_table
from slepwidget.io.files import FilePath, InputFile, open_file
from slepwidget.io.formats import find_reader
from slepwidget.io.node_file import node_file
from slepwidget.tables.options import Layout, MissingEnds, Negative, NodeOrder, Options, Period
from slepwidget.tables.table import Table
from slepwidget.wording import quote_some

_NO_SHEET = Advice("to leave out the sheet of nodes", nodes_sheet=False)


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
    missing_ends: MissingEnds | None = None,
    node_order: NodeOrder | None = None,
    nodes_sheet: str | int | bool | None = None,
    nodes_encoding: str | None = None,
    layers: str | int | bool | None = None,
    period: Period | None = None,
) -> Graph:
    """Read a network from a file, under the adjacency rule of `Graph`.

    The file is an edge list or an adjacency matrix in text or xlsx; GraphML, GEXF, GML, Pajek,
    Matrix Market, node-link JSON, multinet, SIF or LGL; .npy, .npz or .mat; or a mesh in STL, OBJ
    or PLY.

    It may be inside gzip, bzip2, xz or a one-file zip. Most files need no arguments. One that can
    be read in two ways raises a `ReadError` with the argument to pass. `notes` lists each choice.

    Args:
        path: The network's file.
        nodes: A node table, as a file or a data frame, joined by label.
        weight, negative, source, target, layout, two_mode, key, missing_ends: As for `Graph`.
        header: Whether a table's first row holds names.
        sep: The separator, or " " for any blanks.
        decimal: The decimal mark, "." or ",".
        comment: The marker of comment lines, or False for none.
        sheet: The sheet of a workbook, by name or by position from 0.
        variable: Which network, if a .mat, .npz or JSON file or a Pajek project holds several.
        encoding: The text's encoding, if it is not UTF-8.
        node_order: Whether a matrix without labels follows the node table's "rows", or its "ids".
        nodes_sheet: The node table's sheet, or False to leave out a workbook's sheet of nodes.
        nodes_encoding: The node table's encoding, if that is another.
        layers, period: As for `Graph`. Multinet's layers and Pajek's relations are kept unasked,
            and True makes a layer of each network in a Pajek project.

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
        *(weight, source, target, negative, layout, two_mode, key, missing_ends, node_order),
        *(header, sep, decimal, comment, sheet, variable, layers, period),
    )
    file = open_file(path, encoding)
    edge_sheet, own_nodes, other_sheets = None, None, list[str]()
    with _errors_about(file, None if nodes_encoding else nodes):
        if reader := find_reader(file, options):
            edges = reader(file, options)
        elif file.suffix in sheets.SUFFIXES:
            edge_sheet, text, own_nodes, other_sheets = sheets.network_sheets(file, sheet)
            edges = read_table(file, text, options)
        else:
            edges = read_table(file, file.text(), options)

    way_out = []
    if nodes is None and nodes_sheet is None and own_nodes is not None:
        nodes_sheet, way_out = own_nodes, [_NO_SHEET]
    if nodes_sheet is False:
        nodes_sheet = None
    elif nodes is None and nodes_sheet is not None:
        nodes = path
        edges.notes.append("Joined the workbook's sheet of nodes.")
    table: Table | pd.DataFrame | None
    if isinstance(nodes, str | os.PathLike):
        other = open_file(nodes, nodes_encoding or encoding)
        sheet_to_skip = edge_sheet if other.data == file.data else None
        if sheet_to_skip:  # without its name, any of the other sheets may hold the nodes
            other_sheets = [
                n for n in other_sheets if isinstance(nodes_sheet, str) and n != nodes_sheet
            ]
        try:
            table = node_file(other, Options(key=key, sheet=nodes_sheet), edges, sheet_to_skip)
        except ReadError as error:
            raise _for_node_file(error, way_out) from None
    else:
        table = nodes
    if other_sheets:
        edges.notes.append(f"Left out the sheets {quote_some(other_sheets, 12)}.")
    with _errors_about(file):
        try:
            return Graph._of(assemble(edges, table, options, Origin(file.name)))
        except ReadError as error:  # only the node table raises these here
            raise ReadError(error.cause, *error.advice, *way_out) from None


@contextmanager
def _errors_about(file: InputFile, nodes: object = None) -> Iterator[None]:
    """Add the file's name to errors that lack one.

    A new `encoding` would also apply to a file of `nodes`. If that is UTF-8, the advice says so.
    """
    try:
        yield
    except ReadError as error:
        about_encoding = [advice for advice in error.advice if "encoding" in advice.arguments]
        if about_encoding and isinstance(nodes, str | os.PathLike):
            with suppress(ReadError):
                open_file(nodes, None).text()
                for advice in about_encoding:
                    advice.arguments["nodes_encoding"] = "utf-8"
        raise
    except InputError as error:
        raise file.error(error.cause, *error.advice) from None


def _for_node_file(error: ReadError, way_out: list[Advice]) -> ReadError:
    """The same error, with its advice renamed to `nodes_sheet` or `nodes_encoding`, or dropped."""
    advice = [
        Advice(each.case, **{f"nodes_{name}": value for name, value in each.arguments.items()})
        for each in error.advice
        if each.arguments.keys() <= {"sheet", "encoding"}
    ]
    return ReadError(error.cause, *advice, *way_out)
