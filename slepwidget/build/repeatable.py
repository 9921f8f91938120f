"""Making sums round alike, whatever the threads and the order of a table's rows and columns."""

import sys
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController


def order_by_name(columns: pd.Index) -> np.ndarray:
    """The positions of the columns in alphabetical order."""
    return np.argsort([str(name) for name in columns], kind="stable")


def row_keys(values: np.ndarray) -> np.ndarray:
    """The bytes of each row, as one sortable key that is equal for equal rows."""
    # Adding 0 turns −0 into 0, and NaN too has more than one pattern of bits.
    cells = np.ascontiguousarray(np.where(np.isnan(values), np.inf, values + 0.0))
    return cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()


def one_thread() -> AbstractContextManager[object]:
    """A block in which NumPy, SciPy and scikit-learn use one thread."""
    return _thread_pools("sklearn.cluster" in sys.modules).limit(limits=1)


@cache
def _thread_pools(with_scikit_learn: bool) -> ThreadpoolController:
    """A controller is slow to make, and must be made again once scikit-learn is loaded."""
    return ThreadpoolController()
