"""What k-means and fuzzy c-means work on: the rows of an adjacency matrix, or of a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist

from slepwidget.build.inputs import with_labels
from slepwidget.checks import whole_number
from slepwidget.community.partition import Partition
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.sources import is_library_graph
from slepwidget.memory import require_memory

# Up to this many cells, a dense copy is quicker than sparse arithmetic.
_DENSE_CELLS = 20_000
_WORKING_COPIES = 6


@dataclass(frozen=True, eq=False)
class Points:
    """One point per row of a dense or CSR matrix, with the rows' labels."""

    rows: Any
    index: pd.Index
    graph: Graph | None = None

    @classmethod
    def of(cls, data: Any) -> "Points":
        if is_library_graph(data):
            data = Graph(data)
        if isinstance(data, Graph):
            rows = data.adjacency.toarray() if len(data) ** 2 <= _DENSE_CELLS else data.adjacency
            return cls(rows, data.labels, data)
        if isinstance(data, pd.DataFrame):
            data = with_labels(data)
        rows = _numbers(data)
        labelled = isinstance(data, pd.DataFrame | pd.Series)
        return cls(rows, data.index if labelled else pd.RangeIndex(rows.shape[0]))

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def n_distinct(self) -> int:
        if not sparse.issparse(self.rows):
            return len(np.unique(self.rows, axis=0))
        starts, columns, values = self.rows.indptr, self.rows.indices, self.rows.data
        spans = map(slice, starts[:-1], starts[1:])
        return len({(columns[span].tobytes(), values[span].tobytes()) for span in spans})

    def checked(self, k: Any) -> int:
        """`k`, if that many groups can be formed and held in memory."""
        k = whole_number(k, "k")
        if k > self.n_distinct:
            raise InputError(
                f"k = {k:,} is more than the {self.n_distinct:,} distinct rows, and equal rows "
                f"cannot be told apart. Use a k of at most {self.n_distinct:,}."
            )
        require_memory(
            8 * _WORKING_COPIES * k * sum(self.rows.shape),
            f"Clustering {len(self):,} rows around {k:,} centres",
            "Use a smaller k, or sw.community.leiden.",
        )
        return k

    def means(self, weights: np.ndarray) -> np.ndarray:
        """One weighted mean of the rows for each column of the N × k `weights`."""
        return np.asarray(self.rows.T @ (weights / weights.sum(axis=0))).T

    def centres(self, codes: np.ndarray) -> np.ndarray:
        """The mean of each group, for codes 0 to k − 1 that all occur."""
        return self.means(codes[:, None] == np.arange(codes.max() + 1))

    def squared_distances(self, centres: np.ndarray) -> np.ndarray:
        """N × k, from each row to each centre."""
        if not sparse.issparse(self.rows):
            return cdist(self.rows, centres, "sqeuclidean")
        squares = self._squared_lengths + (centres**2).sum(axis=1) - 2 * (self.rows @ centres.T)
        return np.maximum(squares, 0.0)

    def wss(self, codes: np.ndarray) -> float:
        distances = self.squared_distances(self.centres(codes))
        return float(distances[np.arange(len(self)), codes].sum())

    def partition(self, method: str, groups: np.ndarray, **details: Any) -> Partition:
        return Partition(method, self.index, groups, self.graph, **details)

    @cached_property
    def _squared_lengths(self) -> np.ndarray:
        return np.asarray(self.rows.power(2).sum(axis=1)).reshape(-1, 1)


def _numbers(data: Any) -> Any:
    if sparse.issparse(data):
        rows = sparse.csr_array(data, dtype=np.float64, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        values = rows.data
    else:
        rows = values = _dense(data)
    if rows.ndim != 2 or 0 in rows.shape:
        raise InputError(f"Points are a table with a row each, and this has shape {rows.shape}.")
    if not np.isfinite(values).all():
        raise InputError(
            f"The table has {(~np.isfinite(values)).sum():,} missing or infinite values. "
            "Drop those rows with dropna(), or fill them in."
        )
    return rows


def _dense(data: Any) -> np.ndarray:
    if isinstance(data, pd.DataFrame | pd.Series):
        table = pd.DataFrame(data)
        is_number = pd.api.types.is_numeric_dtype
        text = [name for name, kind in table.dtypes.items() if not is_number(kind)]
        if text:
            raise InputError(
                f"Points need numbers, and column {text[0]!r} holds something else. "
                "Make it the index, or keep the rest with select_dtypes('number')."
            )
        return table.to_numpy(np.float64, na_value=np.nan)
    is_table = isinstance(data, list | tuple) or hasattr(data, "__array__")
    try:
        rows = np.asarray(data, dtype=np.float64) if is_table else None
    except (TypeError, ValueError):
        rows = None
    if rows is None:
        raise InputError(
            f"Expected a Graph or a table of numbers, and this {type(data).__name__} is neither. "
            "For a network, pass sw.Graph(data)."
        )
    return rows[:, None] if rows.ndim == 1 else rows
