"""Making arrays read-only, so that a change in place is an error."""

import numpy as np
import pandas as pd
from scipy import sparse


def frozen_array(array: np.ndarray) -> np.ndarray:
    """Make `array` read-only, and return a view of it, which cannot be made writable again."""
    array.setflags(write=False)
    if isinstance(array.base, np.ndarray):
        array.base.setflags(write=False)
    return array.view()


def freeze_matrix(matrix: sparse.csr_array) -> None:
    """Make a matrix read-only, with 32-bit indices where they fit.

    It must be in SciPy's canonical format (sorted, with no repeated entry), and not shared.
    """
    index_type = np.int32 if max(matrix.nnz, *matrix.shape) < 2**31 else np.int64
    matrix.data = frozen_array(matrix.data)
    matrix.indices = frozen_array(matrix.indices.astype(index_type, copy=False))
    matrix.indptr = frozen_array(matrix.indptr.astype(index_type, copy=False))
    matrix.has_canonical_format = True


def freeze_index(index: pd.Index) -> None:
    """Make the array of an Index read-only. pandas 2 hands it out writable."""
    if isinstance(index.dtype, np.dtype) and not isinstance(index, pd.RangeIndex):
        np.asarray(index).setflags(write=False)
