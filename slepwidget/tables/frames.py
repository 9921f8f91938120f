"""The data frames of other libraries, such as polars and Arrow, as pandas objects."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError

if TYPE_CHECKING:
    import narwhals

_PLAIN = (pd.DataFrame, pd.Series, pd.Index, np.ndarray, Mapping, list, tuple, str, range)
# An object with one of these has named columns, which it would lose as an array.
_SIGNS_OF_NAMES = ("columns", "colnames", "column_names", "to_pandas")


def in_pandas(data: Any) -> Any:
    """Any library's data frame or column in pandas. What is no table comes back as it is."""
    if isinstance(data, np.ndarray) and data.dtype.names and data.ndim == 1:
        return pd.DataFrame(data)
    if isinstance(data, _PLAIN) or sparse.issparse(data):
        return data
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True, allow_series=True)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    if not isinstance(frame, nw.DataFrame | nw.Series):
        if any(hasattr(type(data), name) for name in _SIGNS_OF_NAMES):
            name = f"{type(data).__module__.partition('.')[0]}'s {type(data).__name__}"
            raise InputError(f"{name} is not read. Convert it to a pandas DataFrame.")
        return data
    if frame.implementation.is_pandas_like():  # these have an index to keep
        return frame.to_pandas()
    if isinstance(frame, nw.Series):
        return _column(frame).array  # it has no index, so its values are in node order
    return pd.DataFrame({column.name: _column(column) for column in frame.iter_columns()})


def _column(column: "narwhals.Series[Any]") -> pd.Series:
    """Converted here, because polars' own `to_pandas` needs pyarrow."""
    import narwhals as nw

    if isinstance(column.dtype, nw.Enum):
        return pd.Series(pd.Categorical(column.to_list(), column.dtype.categories, ordered=True))
    if column.null_count() and (column.dtype.is_integer() or column.dtype == nw.Boolean):
        return pd.Series(pd.array(column.to_list()))  # as floats, long ids would lose digits
    if column.dtype.is_numeric() or column.dtype.is_temporal():
        return pd.Series(column.to_numpy())
    return pd.Series(column.to_list())
