"""Keeping rounding errors the same for any order of rows and columns."""

import numpy as np
import pandas as pd


def order_by_name(columns: pd.Index) -> np.ndarray:
    return np.argsort([str(name) for name in columns], kind="stable")


def row_keys(values: np.ndarray) -> np.ndarray:
    """The bytes of each row, as one sortable key that is equal for equal rows."""
    # Equal values need equal bits, so −0 becomes 0 (by adding 0) and every NaN becomes infinity.
    cells = np.ascontiguousarray(np.where(np.isnan(values), np.inf, values + 0.0))
    return cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()
