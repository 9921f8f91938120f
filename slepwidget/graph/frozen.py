"""Making what a graph hands out read-only, so that a change in place is an error."""

import sys
from typing import Any, ClassVar, NoReturn

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError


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


class NodeTable(pd.DataFrame):
    """A copy of a graph's nodes. It refuses an assignment that would be lost with it.

    `table = graph.nodes` may be changed like any DataFrame, and `graph.nodes["z"] = 3` raises.
    """

    def __setitem__(self, key: Any, value: Any) -> None:
        if _is_temporary(self):
            _refuse_assignment()
        super().__setitem__(key, value)

    def _indexer(name: str) -> Any:  # type: ignore[misc]
        def get(self: "NodeTable") -> Any:
            is_temporary = _is_temporary(self)
            indexer = getattr(pd.DataFrame, name).fget(self)
            return _ReadOnlyIndexer(indexer) if is_temporary else indexer

        return property(get)

    loc, iloc, at, iat = map(_indexer, ("loc", "iloc", "at", "iat"))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return pd.DataFrame, (pd.DataFrame(self),)


class _ReadOnlyIndexer:
    def __init__(self, indexer: Any) -> None:
        self._indexer = indexer

    def __call__(self, axis: Any = None) -> "_ReadOnlyIndexer":
        return _ReadOnlyIndexer(self._indexer(axis))

    def __getitem__(self, key: Any) -> Any:
        return self._indexer[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        _refuse_assignment()


def _refuse_assignment() -> NoReturn:
    raise InputError(
        "A Graph is immutable, and graph.nodes is a copy, so this change would be lost. Make a new "
        'graph, as in graph = graph.with_nodes({"name": values}).'
    )


def _is_temporary(table: object) -> bool:
    """Whether nothing else holds the calling method's `self`. pandas makes the same test."""
    if sys.getrefcount(table) > _Probe.counts[0]:
        return False
    # From Python 3.14, a local variable may lend its reference without adding to the count.
    return id(table) not in map(id, sys._getframe(2).f_locals.values())


class _Probe:
    """Counts the references to a temporary object, which differ between versions of Python."""

    counts: ClassVar[list[int]] = []

    def __setitem__(self, key: None, value: None) -> None:
        _Probe.counts.append((lambda table: sys.getrefcount(table))(self))


_Probe()[None] = None
