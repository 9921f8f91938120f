"""What every format's reader gives: numbered edges, before the adjacency rule."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.graph.frames import filled_cells


@dataclass
class Network:
    """Edges from `labels[rows]` to `labels[columns]`. A bare matrix has a count for labels."""

    labels: pd.Index | int
    rows: NDArray[Any]
    columns: NDArray[Any]
    weights: NDArray[np.float64] | None = None
    directed: bool | NDArray[np.bool_] = True
    attributes: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)
    weight_name: str | None = None
    numbered: bool = False  # the labels only count the rows, so a node table may replace them

    @property
    def size(self) -> int:
        return self.labels if isinstance(self.labels, int) else len(self.labels)


def network_from_matrix(
    matrix: Any, labels: pd.Index | None = None, *, numbered: bool = False
) -> Network:
    """The cells of a square array or sparse matrix."""
    rows, columns, weights = filled_cells(matrix)
    gaps = np.isnan(weights)
    # The empty half of a triangle is not missing data.
    for half in (rows < columns, rows > columns) if gaps.any() else ():
        if gaps[half].all():
            rows, columns, weights = rows[~half], columns[~half], weights[~half]
            break
    size = int(matrix.shape[0])
    return Network(size if labels is None else labels, rows, columns, weights, numbered=numbered)
