"""Locking arrays, so that a change in place is an error."""

import numpy as np
import pandas as pd
from scipy import sparse


def frozen_array(array: np.ndarray) -> np.ndarray:
    """Lock `array`, and return a view of it whose lock cannot be lifted."""
    array.setflags(write=False)
    if isinstance(array.base, np.ndarray):
        array.base.setflags(write=False)
    return array.view()


def frozen_matrix(matrix: sparse.csr_array) -> sparse.csr_array:
    """Lock a canonical CSR matrix that nobody else holds, with 32-bit indices where they fit."""
    index_type = np.int32 if max(matrix.nnz, *matrix.shape) < 2**31 else np.int64
    matrix.data = frozen_array(matrix.data)
    matrix.indices = frozen_array(matrix.indices.astype(index_type, copy=False))
    matrix.indptr = frozen_array(matrix.indptr.astype(index_type, copy=False))
    matrix.has_canonical_format = True
    return matrix


def frozen_index(index: pd.Index) -> pd.Index:
    """Lock the array of an Index, which pandas 2 hands out writable."""
    if isinstance(index.dtype, np.dtype) and not isinstance(index, pd.RangeIndex):
        np.asarray(index).setflags(write=False)
    return index
