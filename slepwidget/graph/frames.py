"""Edges from arrays, sparse matrices and DataFrames."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph.columns import (
    WEIGHT_NAMES,
    as_numbers,
    find_endpoints,
    find_weight,
    plain_name,
    usual_endpoints,
)
from slepwidget.graph.labels import label_index, locate, require_distinct
from slepwidget.graph.rule import Edges
from slepwidget.graph.table import has_row_numbers
from slepwidget.wording import quote, quote_some

# A table of numbers with more columns than this, and no usual names, is not taken for edges.
_WIDEST_LIST = 4


def edges_of_matrix(matrix: Any, weight: Hashable = None) -> Edges:
    """The cells of a square array, nested list or sparse matrix."""
    if weight is not None and not isinstance(weight, bool):
        raise InputError(
            f"weight={quote(weight)} names a column of edges, but this is a matrix, whose cells "
            "are the weights. Leave it out, or pass weight=False to count each edge as 1."
        )
    if not sparse.issparse(matrix):
        matrix = _dense(matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        shape = " × ".join(f"{length:,}" for length in matrix.shape)
        raise InputError(
            f"An adjacency matrix must be square, and this one has the shape {shape}. Pass an edge "
            "list as a DataFrame with the columns source and target; for points or questionnaire "
            "answers, see sw.build."
        )
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"An adjacency matrix must hold real numbers, not {matrix.dtype}.")
    rows, columns, weights = filled_cells(matrix)
    if weight is False:
        weights = np.where(np.isnan(weights), np.nan, 1.0)
    return Edges(matrix.shape[0], rows, columns, weights, directed=True)


def filled_cells(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and float64 values of the cells that are not zero."""
    if sparse.issparse(matrix):
        cells = matrix.tocoo()
        filled = cells.data != 0
        rows, columns, values = cells.row[filled], cells.col[filled], cells.data[filled]
    else:
        rows, columns = np.nonzero(matrix)
        values = matrix[rows, columns]
    return rows, columns, np.asarray(values, dtype=np.float64)


def _dense(matrix: Any) -> np.ndarray:
    try:
        array = np.asarray(matrix)
    except ValueError:
        raise InputError(
            "An adjacency matrix must be square, and these rows differ in length."
        ) from None
    if array.ndim == 2 and array.shape[0] == array.shape[1] and array.dtype.kind in "OUS":
        array = _numbers(pd.DataFrame(array))
    if np.ma.is_masked(matrix):
        array = np.where(matrix.mask, np.nan, array)
    return array


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    if all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return frame.to_numpy(dtype=float, na_value=np.nan)
    return np.column_stack(
        [as_numbers(cells, f"The matrix's column {quote(name)}") for name, cells in frame.items()]
    )


def edges_of_frame(
    frame: pd.DataFrame, weight: Hashable = None, source: Hashable = None, target: Hashable = None
) -> Edges:
    """A DataFrame as a labelled matrix if it is laid out as one, else as an edge list."""
    if source is None and target is None:
        if _has_names_in_first_column(frame):
            frame = frame.iloc[:, 1:].set_axis(label_index(frame.iloc[:, 0]))
            return edges_of_labelled_matrix(frame, weight)
        if _is_matrix(frame):
            return edges_of_labelled_matrix(frame, weight)
    return edges_of_list(frame, weight, source, target)


def _texts(labels: Any) -> list[str]:
    return [str(label).strip() for label in labels]


def _has_names_in_first_column(frame: pd.DataFrame) -> bool:
    if frame.shape[1] != len(frame) + 1 or len(frame) < 2 or has_row_numbers(frame.columns):
        return False
    return set(_texts(frame.iloc[:, 0])) == set(_texts(frame.columns[1:]))


def _is_matrix(frame: pd.DataFrame) -> bool:
    height, width = frame.shape
    numeric = [dtype.kind in "biuf" for dtype in frame.dtypes]
    numbered = frame.index.dtype.kind in "iu"
    labelled = height == width and not has_row_numbers(frame.index)
    if labelled and set(_texts(frame.index)) == set(_texts(frame.columns)):
        return True
    fits = height == width and all(numeric) and _is_like_adjacency(_numbers(frame))
    named = usual_endpoints(frame.columns) or WEIGHT_NAMES & set(map(plain_name, frame.columns))
    if numbered and named and not (fits and width > _WIDEST_LIST):
        return False
    if usual_endpoints(frame.columns) and not fits:
        return False
    if height != width:
        return all(numeric) and (not numbered or width > _WIDEST_LIST)
    if numbered and width in (2, 3) and all(numeric) and not fits:
        raise InputError(
            f"These {width} × {width} numbers could be a matrix or a list of {width} edges. For a "
            "matrix pass a numpy array; for edges, a DataFrame with source= and target=."
        )
    return all(numeric) or (width > 3 and any(numeric[:2]))


def _is_like_adjacency(square: np.ndarray) -> bool:
    cells = np.nan_to_num(square)
    return not cells.diagonal().any() or bool(np.allclose(cells, cells.T, atol=0))


def edges_of_rows(rows: Sequence[Any], weight: Hashable = None) -> Edges:
    """A nested list as a matrix, or tuples of source, target and perhaps weight as edges."""
    widths = {len(row) if isinstance(row, tuple) else 0 for row in rows}
    if widths not in ({2}, {3}) or (widths == {len(rows)} and _is_matrix(pd.DataFrame(rows))):
        return edges_of_matrix(rows, weight)
    columns = zip(("source", "target", "weight"), zip(*rows, strict=True), strict=False)
    frame = pd.DataFrame({name: np.fromiter(cells, dtype=object) for name, cells in columns})
    return edges_of_list(frame, weight)


def edges_of_labelled_matrix(frame: pd.DataFrame, weight: Hashable = None) -> Edges:
    """A square DataFrame. Its columns may come in another order than its rows."""
    if len(frame) != frame.shape[1]:
        raise InputError(
            f"An adjacency matrix must be square, and this table is {len(frame):,} × "
            f"{frame.shape[1]:,}. If it is an edge list, name its columns with source= and "
            "target=; for points or questionnaire answers, see sw.build."
        )
    rows, columns = label_index(frame.index), label_index(frame.columns)
    require_distinct(rows, "The matrix")
    require_distinct(columns, "The matrix's header")
    order = locate(columns, rows)
    header = pd.Index(_texts(columns))
    if (order < 0).any() and header.is_unique:
        order = header.get_indexer(_texts(rows))  # pandas reads a header of numbers as text
    labels: pd.Index | int = rows
    if (order >= 0).all():
        frame = frame.iloc[:, order]
        if has_row_numbers(frame.index):
            labels = len(frame)
    elif has_row_numbers(frame.index):
        labels = columns
    elif not has_row_numbers(frame.columns):
        raise InputError(
            f"The matrix's rows and columns have different names: {quote_some(rows[order < 0])} "
            f"only among the rows, and {quote_some(columns.delete(order[order >= 0]))} only among "
            "the columns. Give both the same names."
        )
    edges = edges_of_matrix(_numbers(frame), weight)
    edges.labels = labels
    return edges


def edges_of_list(
    frame: pd.DataFrame, weight: Hashable = None, source: Hashable = None, target: Hashable = None
) -> Edges:
    """A DataFrame with one edge a row. Nodes are in order of first appearance."""
    require_distinct(label_index(frame.columns), "The edge list's header")
    source, target, notes = find_endpoints(frame.columns, source, target)
    name, weight_notes = find_weight(frame.drop(columns=[source, target]), weight)
    weights = None if name is None else as_numbers(frame[name], f"The column {quote(name)}")
    _refuse_numbers_as_text(frame[source], frame[target])
    codes, labels = _number_ends(frame[source], frame[target])
    if notes and labels.dtype.kind == "f":
        raise InputError(
            f"The columns {quote(source)} and {quote(target)} hold fractions, which do not look "
            "like nodes. Name the edges' ends with source= and target=; for points or "
            "questionnaire answers, see sw.build."
        )
    if (codes < 0).any():
        empty = (codes < 0).all(axis=1)
        half = (codes < 0).any(axis=1) & ~empty
        if half.any():
            row = int(half.argmax())
            raise InputError(
                f"Row {quote(frame.index[row])} of the edge list has no "
                f"{quote(source if codes[row, 0] < 0 else target)}. Fill it in or remove the row."
            )
        codes, weights = codes[~empty], None if weights is None else weights[~empty]
    weight_name = None if name is None else str(name)
    return Edges(
        labels, codes[:, 0], codes[:, 1], weights, True, None, notes + weight_notes, weight_name
    )


def _refuse_numbers_as_text(sources: pd.Series, targets: pd.Series) -> None:
    """One word in a column makes pandas read it all as text, and "7" would then not be node 7."""
    for numbers, others in ((sources, targets), (targets, sources)):
        if numbers.dtype.kind in "iuf" and others.dtype.kind == "O":
            texts = pd.Index([end for end in others.tolist() if isinstance(end, str)]).unique()
            twins = texts[pd.to_numeric(texts, errors="coerce").isin(numbers.dropna())]
            if len(twins):
                raise InputError(
                    f"The node {quote(twins[0])} is text in {quote(others.name)} and a number in "
                    f"{quote(numbers.name)}, so it would become two nodes. Give both columns one "
                    "type, or open their file with sw.read(path)."
                )


def _number_ends(sources: pd.Series, targets: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each edge's two positions (−1 where a cell is empty), and the labels that they stand for."""
    plain = sources.dtype == targets.dtype and isinstance(sources.dtype, np.dtype)
    dtype = sources.dtype if plain and sources.dtype.kind in "iuf" else object
    ends = np.column_stack([sources.to_numpy(dtype=dtype), targets.to_numpy(dtype=dtype)])
    try:
        codes, distinct = pd.factorize(ends.ravel())
    except TypeError as error:
        raise InputError(
            f"Node labels are single values such as text, numbers or tuples ({error})."
        ) from None
    if {sources.dtype.kind, targets.dtype.kind} in ({"f"}, {"f", "i"}):
        # One empty cell, or a trip through a numpy array, makes floats of integer labels.
        numbers = distinct.astype(float)
        whole = (numbers == np.rint(numbers)).all() and (np.abs(numbers) < 2**63).all()
        distinct = distinct.astype(np.int64) if whole else numbers
    return codes.reshape(-1, 2), label_index(distinct)
