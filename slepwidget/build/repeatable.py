"""Keeping rounding errors the same for any number of threads and any order of rows and columns."""

import sys
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController


def order_by_name(columns: pd.Index) -> np.ndarray:
    return np.argsort([str(name) for name in columns], kind="stable")


def row_keys(values: np.ndarray) -> np.ndarray:
    """The bytes of each row, as one sortable key that is equal for equal rows."""
    # Equal values need equal bits, so −0 becomes 0 (by adding 0) and every NaN becomes infinity.
    cells = np.ascontiguousarray(np.where(np.isnan(values), np.inf, values + 0.0))
    return cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()


def one_thread() -> AbstractContextManager[object]:
    """A block in which NumPy, SciPy and scikit-learn use one thread."""
    return _thread_pools("sklearn.cluster" in sys.modules).limit(limits=1)


@cache
def _thread_pools(with_scikit_learn: bool) -> ThreadpoolController:
    """A controller sees only loaded libraries. The argument is a cache key, to get a new one."""
    return ThreadpoolController()
