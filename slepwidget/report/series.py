"""A column of any pandas type as a JSON description, with its numbers in arrays beside it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.report.values import UnsavableError, decode, decode_zone, encode, encode_zone

Record = dict[str, Any]  # a JSON object of the saved description
# `store` adds an array to the saved file and returns its name there. `load` reads it back by name.
StoreArray = Callable[[np.ndarray], str]
LoadArray = Callable[[str], np.ndarray]

_DEFAULT_TEXT_TYPE = pd.Series([""]).dtype
# pandas' arrays that allow missing values, by the NumPy kind of their data.
_NULLABLE = {
    "b": pd.arrays.BooleanArray,
    "i": pd.arrays.IntegerArray,
    "u": pd.arrays.IntegerArray,
    "f": pd.arrays.FloatingArray,
}


def encode_series(column: pd.Series | pd.Index, store: StoreArray) -> Record:
    """The column's record, in one of the forms that docs/saved-format.md lists."""
    dtype, array = column.dtype, column.array
    if isinstance(dtype, np.dtype):
        if dtype.kind == "O":
            return {"type": "object", "values": [encode(value) for value in column.to_numpy()]}
        return {"type": "numpy", "values": store(column.to_numpy())}
    if isinstance(dtype, pd.StringDtype):
        texts = array.to_numpy(object, na_value=None).tolist()
        return {"type": "string" if dtype.na_value is pd.NA else "str", "values": texts}
    if isinstance(dtype, pd.CategoricalDtype):
        return {
            "type": "category",
            "categories": encode_series(dtype.categories, store),
            "ordered": bool(dtype.ordered),
            "codes": store(array.codes),
        }
    if isinstance(dtype, pd.DatetimeTZDtype):
        utc = array.tz_convert(None).to_numpy()
        return {"type": "zoned", "zone": encode_zone(dtype.tz), "values": store(utc)}
    if type(array) in _NULLABLE.values():
        values = array.to_numpy(np.dtype(dtype.type), na_value=dtype.type(0))
        return {"type": "nullable", "values": store(values), "missing": store(array.isna())}
    return _encode_extension(array)


def decode_series(record: Record, load: LoadArray) -> pd.Series:
    """The reverse of `encode_series`, with row numbers for an index."""
    values = _decode_array(record, load)
    # Without its type named, a column of objects would be taken for text or for times.
    return pd.Series(values, dtype=values.dtype, copy=False)


def _decode_array(record: Record, load: LoadArray) -> Any:
    match record["type"]:
        case "numpy":
            return load(record["values"])
        case "object":
            return np.fromiter(map(decode, record["values"]), object)
        case "string":
            return pd.array(record["values"], dtype="string")
        case "str":
            # pandas 2 keeps text as objects, and its own "str" would turn None into "None".
            texts = [np.nan if text is None else text for text in record["values"]]
            return pd.Series(texts, dtype=_DEFAULT_TEXT_TYPE).values
        case "category":
            categories = _decode_array(record["categories"], load)
            index = pd.Index(categories, dtype=categories.dtype, tupleize_cols=False)
            return pd.Categorical.from_codes(load(record["codes"]), index, record["ordered"])
        case "zoned":
            utc = pd.DatetimeIndex(load(record["values"])).tz_localize("UTC").array
            return utc.tz_convert(decode_zone(record["zone"]))
        case "nullable":
            values = load(record["values"])
            return _NULLABLE[values.dtype.kind](values, load(record["missing"]))
        case "extension":
            return _decode_extension(record)
    raise ValueError(f"no column has the type {record['type']!r}")


def _encode_extension(array: Any) -> Record:
    """Any other pandas type, such as periods, if its name and values rebuild an equal array."""
    record = {"type": "extension", "dtype": str(array.dtype), "values": list(map(encode, array))}
    try:
        again = _decode_extension(record)
        if again.dtype == array.dtype and again.equals(array):
            return record
    except (TypeError, ValueError, NotImplementedError):
        pass
    raise UnsavableError(f"the pandas type {array.dtype}")


def _decode_extension(record: Record) -> Any:
    return pd.array(list(map(decode, record["values"])), dtype=record["dtype"])
