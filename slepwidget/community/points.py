"""What k-means and fuzzy c-means work on: the rows of an adjacency matrix, or of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from slepwidget.build.measurements import ColumnNames, TableLike, as_frame, read_points
from slepwidget.build.missing_codes import Missing
from slepwidget.build.repeatable import row_keys
from slepwidget.checks import whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, GraphLike
from slepwidget.graph.inputs import is_library_graph
from slepwidget.memory import require_memory

# A graph's points are the rows of its adjacency matrix. A table is never read as a graph.
PointsLike: TypeAlias = "GraphLike | TableLike | Points"

# Up to this many cells, a dense copy is quicker than sparse arithmetic.
_DENSE_CELLS = 20_000
# k-means holds about this many arrays of the centres, and of the distances to them.
_WORKING_COPIES = 6


@dataclass(frozen=True, eq=False)
class Points:
    """One point per row of a dense or CSR matrix, with the rows' labels."""

    rows: np.ndarray | sparse.csr_array
    index: pd.Index
    graph: Graph | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, data: PointsLike, missing: Missing = None, measurements: ColumnNames = ()
    ) -> "Points":
        if isinstance(data, Points):
            return data
        if is_library_graph(data):
            data = Graph(data)
        if isinstance(data, Graph):
            rows = data.attraction.toarray() if len(data) ** 2 <= _DENSE_CELLS else data.attraction
            return cls(rows, data.labels, data)
        if isinstance(data, Mapping):
            raise InputError(
                "A dict could hold columns or neighbours. Pass pd.DataFrame(data) for points, or "
                "sw.Graph(data) for a network."
            )
        if sparse.issparse(data) and missing is None:
            return cls._of_sparse(data)
        frame = as_frame(data, "one row for each point, or a sw.Graph")
        table = read_points(frame, measurements, missing)
        is_kept = ~table.has_missing_code
        index = table.rows if is_kept.all() else table.rows[is_kept]
        return cls(table.values[is_kept], index, notes=tuple(table.notes))

    @classmethod
    def _of_sparse(cls, matrix: Any) -> "Points":
        rows = sparse.csr_array(matrix, dtype=np.float64, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        if rows.ndim != 2 or 0 in rows.shape:
            raise InputError(f"Points are a table with a row each, not of shape {rows.shape}.")
        if bad := np.count_nonzero(~np.isfinite(rows.data)):
            raise InputError(f"The table has {bad:,} missing or infinite values. Fill them in.")
        return cls(rows, pd.RangeIndex(rows.shape[0]))

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def n_distinct(self) -> int:
        if isinstance(self.rows, np.ndarray):
            return len(np.unique(row_keys(self.rows)))
        starts, columns, values = self.rows.indptr, self.rows.indices, self.rows.data
        spans = map(slice, starts[:-1], starts[1:])
        return len({(columns[span].tobytes(), values[span].tobytes()) for span in spans})

    @cached_property
    def products(self) -> np.ndarray:
        """N × N inner products of the rows about their mean."""
        if isinstance(self.rows, np.ndarray):
            centred = self.rows - self.rows.mean(axis=0)
            return centred @ centred.T
        products = (self.rows @ self.rows.T).toarray()
        means = products.mean(axis=0)
        return products - means - means[:, None] + means.mean()

    def check_k(self, k: int) -> int:
        """`k`, if that many groups can be formed and held in memory."""
        k = whole_number(k, "k")
        if k > self.n_distinct:
            raise InputError(
                f"k = {k:,} is more than the {self.n_distinct:,} distinct rows, and equal rows "
                "cannot be told apart.",
                Advice("or less", k=self.n_distinct),
            )
        require_memory(
            8 * _WORKING_COPIES * k * sum(self.rows.shape),
            f"Clustering {len(self):,} rows around {k:,} centres",
            "Use a smaller k, or sw.community.leiden.",
        )
        return k

    def means(self, weights: np.ndarray) -> np.ndarray:
        """One weighted mean of the rows for each column of the N × k `weights`."""
        return np.asarray(self._transposed @ (weights / weights.sum(axis=0))).T

    def centres(self, codes: np.ndarray) -> np.ndarray:
        """The mean of each group, given each point's group from 0 to k − 1. None may be empty."""
        return self.means(codes[:, None] == np.arange(codes.max() + 1))

    def squared_distances(self, centres: np.ndarray) -> np.ndarray:
        """N × k, from each row to each centre."""
        if isinstance(self.rows, np.ndarray):
            return scipy.spatial.distance.cdist(self.rows, centres, "sqeuclidean")
        squares = self._squared_lengths + (centres**2).sum(axis=1) - 2 * (self.rows @ centres.T)
        return np.maximum(squares, 0.0)

    def wss(self, codes: np.ndarray) -> float:
        """The within-cluster sum of squares."""
        distances = self.squared_distances(self.centres(codes))
        return float(distances[np.arange(len(self)), codes].sum())

    @cached_property
    def _transposed(self) -> np.ndarray | sparse.csc_array:
        return self.rows.T  # cached: on a small sparse matrix, .T costs as much as a product

    @cached_property
    def _squared_lengths(self) -> np.ndarray:
        return np.asarray((self.rows**2).sum(axis=1)).reshape(-1, 1)
