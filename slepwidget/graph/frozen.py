"""Arrays, matrices and tables that refuse to be changed in place."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError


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


class Matrix(sparse.csr_array):
    """A CSR array that refuses changes. Whatever is computed from it is a plain CSR array."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        # scipy makes each result by calling its operand's class.
        return sparse.csr_array(*args, **kwargs)

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> sparse.csr_array:
        """A view of a matrix whose arrays are locked."""
        view: sparse.csr_array = object.__new__(cls)
        vars(view).update(vars(matrix))
        return view

    def __setitem__(self, *args: Any) -> NoReturn:
        raise InputError(
            "A graph's matrix is read-only. Edit graph.adjacency.copy(), and make a new graph with "
            "sw.Graph(matrix, nodes=graph.nodes)."
        )

    def __setattr__(self, name: str, value: Any) -> None:
        content = name in ("data", "indices", "indptr", "_shape")
        if content and not np.array_equal(value, getattr(self, name)):
            self.__setitem__()
        super().__setattr__(name, value)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return sparse.csr_array, ((self.data, self.indices, self.indptr), self.shape)


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise InputError(
        "A graph's node table is read-only. To add or replace a column, make a new graph with "
        "graph.with_nodes({'name': values}). For a table to edit, take graph.nodes.copy()."
    )


def _reading_only(name: str) -> property:
    """The indexer `name` (such as `loc`) of a DataFrame, without its assignment."""
    indexer = type(getattr(pd.DataFrame(), name))
    locked = type(indexer.__name__, (indexer,), {"__setitem__": _refuse})
    return property(lambda table: locked(name, table))


class NodeTable(pd.DataFrame):
    """A DataFrame that refuses changes. Whatever is computed from it is a plain DataFrame.

    A graph hands out a new one at each request, and pandas copies on write, so the graph is safe
    in any case. The refusals are there so that an edit is never lost without a word.
    """

    __setitem__ = __delitem__ = insert = isetitem = update = _update_inplace = _refuse
    loc, iloc, at, iat = map(_reading_only, ("loc", "iloc", "at", "iat"))

    def __getitem__(self, key: Any) -> Any:
        # Copy-on-write does not guard the `.values` of a column of text or categories.
        found = super().__getitem__(key)
        return found.copy() if isinstance(found, pd.Series) else found

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            _refuse()
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return pd.DataFrame, (self.copy(deep=False),)
