"""What every source gives: edges between numbered nodes, before `graph/rule.py` sums them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.tables.labels import label_index

TWO_MODE = Advice("if it is two-mode, with two kinds of node", two_mode=True)
EDGE_LIST = Advice("if each row is an edge", layout="edges")
NEIGHBORS = Advice("if each row is a node and its neighbours", layout="neighbors")
UNWEIGHTED = Advice("to count each edge as 1", weight=False)


@dataclass
class Edges:
    """Edges from `labels[rows]` to `labels[columns]`. A NaN weight is missing."""

    labels: pd.Index
    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray | None = None
    directed: bool | np.ndarray = True  # for all edges, or for each
    attributes: pd.DataFrame | None = None  # one row a node, in order
    notes: list[str] = field(default_factory=list)
    weight_name: str | None = None
    end_names: tuple[object, ...] = ()  # the columns that held the nodes
    numbered: bool = False  # the labels are mere serial numbers, which a node table may replace
    signed: bool = False  # negative weights come from a column of signs
    layers: pd.Series | None = None  # each edge's layer as a category, named after its column
    layer: str | None = None  # the one layer that was asked for
    declares_layers: bool = False  # the file's format has layers, so they are kept unasked


def matrix_edges(
    matrix: np.ndarray | sparse.coo_array,
    two_mode: bool | None = None,
    row_labels: pd.Index | None = None,
    column_labels: pd.Index | None = None,
) -> Edges:
    """The cells of an array or a sparse matrix. Without labels, nodes are numbered from 0."""
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"An adjacency matrix must hold real numbers, not {matrix.dtype}.")
    if matrix.ndim != 2 or not (two_mode or matrix.shape[0] == matrix.shape[1]):
        shape = " × ".join(f"{length:,}" for length in matrix.shape)
        advice = [TWO_MODE] if matrix.ndim == 2 else []
        if advice and {2, 3} & set(matrix.shape):
            advice.insert(0, EDGE_LIST)
        raise InputError(
            f"An adjacency matrix must be square, and this one is {shape}. For points or "
            "questionnaire answers, see sw.build.",
            *advice,
        )
    if isinstance(matrix, np.ndarray):
        rows, columns = np.nonzero(matrix)
        weights = matrix[rows, columns]
    else:
        filled = matrix.data != 0
        rows, columns, weights = matrix.row[filled], matrix.col[filled], matrix.data[filled]
    left = pd.RangeIndex(matrix.shape[0]) if row_labels is None else row_labels
    right = pd.RangeIndex(matrix.shape[1]) if column_labels is None else column_labels
    edges = Edges(left, rows, columns, weights.astype(float), numbered=True)
    return with_two_modes(edges, left, right) if two_mode else edges


def with_two_modes(
    edges: Edges, left: pd.Index, right: pd.Index, kinds: tuple[str, str] | None = None
) -> Edges:
    """Edges from `left[rows]` to `right[columns]`, with a column `side` for the kind of node."""
    note = f"Kept the two kinds of node apart: {len(left):,} and {len(right):,}."
    labels = label_index([*left, *right])
    if {*map(str, left)} & {*map(str, right)}:
        first, second = [f"{kind} " for kind in kinds] if kinds else "LR"
        labels = label_index([f"{first}{n}" for n in left] + [f"{second}{n}" for n in right])
        note += f" They share labels, so each starts with {first.strip()} or {second.strip()}."
    sides = np.repeat(kinds or ("left", "right"), [len(left), len(right)])
    return replace(
        edges,
        labels=labels,
        columns=edges.columns + len(left),
        directed=False,
        attributes=pd.DataFrame({"side": sides}),
        notes=[*edges.notes, note],
        numbered=False,
    )
