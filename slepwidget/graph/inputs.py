"""The edges of whatever is passed to `Graph`."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph.attribute_lists import by_attribute, with_weights
from slepwidget.graph.libraries import AnnData, edges_of_anndata, edges_of_igraph, edges_of_networkx
from slepwidget.tables.cells import holds_words
from slepwidget.tables.edges import Edges, matrix_edges
from slepwidget.tables.frames import in_pandas
from slepwidget.tables.layouts import edges_of_table
from slepwidget.tables.options import Options
from slepwidget.tables.table import Table

if TYPE_CHECKING:
    import igraph
    import networkx

GraphData: TypeAlias = (
    "pd.DataFrame | pd.Series | np.ndarray | sparse.sparray | sparse.spmatrix"
    " | Sequence[Sequence[object]] | networkx.Graph | igraph.Graph | AnnData"
)

_NO_COLUMNS: dict[str, Any] = {"weight": None, "layers": None, "period": None}


def edges_of(data: GraphData, options: Options) -> Edges:
    """Hand `data` to the reader for its type."""
    data = in_pandas(data)
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        data = pd.DataFrame(list(data))
    if isinstance(data, pd.DataFrame):
        return edges_of_table(Table(data), options)
    if isinstance(data, str | os.PathLike):
        raise InputError("Graph takes data in memory. To open a file, use sw.read(path).")
    if isinstance(data, pd.Series) and data.index.nlevels == 2:  # the counts of a groupby
        frame = data.reset_index(name="weight")
        source, target = frame.columns[:2]
        return edges_of_table(Table(frame), replace(options, source=source, target=target))
    if isinstance(data, list | tuple) and options.layout != "matrix":
        widths = {len(row) if isinstance(row, tuple) else 0 for row in data}
        if widths in ({2}, {3}) or (widths == {4} and isinstance(data[0][3], Mapping)):
            return _edges_of_tuples(data, options)
    if options.has_named_ends and options.layout is None:
        raise InputError("source and target name columns, so they apply only to a DataFrame.")
    if _is_graph_of("networkx", data):
        return edges_of_networkx(data, options)
    if _is_graph_of("igraph", data):
        return edges_of_igraph(data, options)
    if isinstance(data, AnnData):
        return edges_of_anndata(data, options)
    if isinstance(data, list | tuple) or sparse.issparse(data) or hasattr(data, "__array__"):
        return edges_of_array(data, options)
    raise InputError(
        f"A graph cannot be made from {type(data).__name__!r}. Pass a networkx or igraph graph, "
        "a square matrix (numpy or scipy.sparse), a DataFrame of edges, or AnnData."
    )


def _edges_of_tuples(rows: Sequence[Sequence[object]], options: Options) -> Edges:
    """Each tuple is a source, a target and perhaps a weight, or networkx's key or attributes."""
    columns = [np.fromiter(cells, dtype=object) for cells in zip(*rows, strict=True)]
    frame = pd.DataFrame(dict(enumerate(columns)))
    if len(columns) > 2 and all(isinstance(cell, Mapping) for cell in columns[-1]):
        edges = _edges_of_tuples([row[:2] for row in rows], replace(options, **_NO_COLUMNS))
        return with_weights(edges, by_attribute(columns[-1].tolist()), options)
    if (
        frame.shape[1] == 3
        and options.weight is options.layers is None
        and _are_multigraph_keys(rows)
    ):
        edges = _edges_of_tuples([row[:2] for row in rows], options)
        edges.notes.append("Took the third values, which number each pair's edges, as no weights.")
        return edges
    # Three triples of numbers may be a matrix. Leave them unnamed, so the error offers both.
    could_be_matrix = frame.shape == (3, 3) and not options.layout and not holds_words(frame[0])
    if options.wants_layers or not could_be_matrix:
        third = "layer" if options.wants_layers else "weight"
        frame.columns = pd.Index(["source", "target", third][: len(columns)])
        options = replace(options, source="source", target="target")
    options = replace(options, missing_ends=options.missing_ends or "names")  # a gap is None here
    return edges_of_table(Table(frame, "The list", header=False), options)


def _are_multigraph_keys(rows: Sequence[Sequence[object]]) -> bool:
    """Whether the third values count each pair's edges from 0, as in `list(multigraph.edges)`."""
    seen: dict[object, Iterator[int]] = defaultdict(count)
    return all(
        type(key) is int and pd.api.types.is_hashable(pair := (a, b)) and key == next(seen[pair])
        for a, b, key in rows
    )


def edges_of_array(data: Any, options: Options) -> Edges:
    """A dense or sparse matrix or, with a layout that says so, rows of edges."""
    if hasattr(data, "tocoo"):
        return matrix_edges(sparse.coo_array(data), options.two_mode)
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError("A matrix must be square, and these rows differ in length.") from None
    if array.ndim == 2 and options.layout in ("edges", "neighbors"):
        is_wide = len(array) in (2, 3) and array.shape[1] > 3  # an edge in each column
        frame = pd.DataFrame(array.T if is_wide and options.layout == "edges" else array)
        return edges_of_table(Table(frame, "The array", header=False), options)
    if array.ndim == 2 and array.dtype.kind in "OUS":  # objects or text
        table = Table(pd.DataFrame(array), "The matrix")
        array = table.numbers(table.frame)
    if isinstance(data, np.ma.MaskedArray):
        array = np.where(data.mask, np.nan, array)
    return matrix_edges(array, options.two_mode)


def is_library_graph(data: object) -> bool:
    return (
        _is_graph_of("networkx", data) or _is_graph_of("igraph", data) or isinstance(data, AnnData)
    )


def _is_graph_of(library: str, data: object) -> bool:
    # If the library is not loaded, `data` cannot be its graph, and the slow import is spared.
    return library in sys.modules and isinstance(data, sys.modules[library].Graph)
