"""A column of any pandas type as a JSON description, with its numbers in arrays beside it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.report.values import UnsavableError, decode, decode_zone, encode, encode_zone

Held = dict[str, Any]
Put = Callable[[np.ndarray], str]
Get = Callable[[str], np.ndarray]

_NULLABLE = {
    "b": pd.arrays.BooleanArray,
    "i": pd.arrays.IntegerArray,
    "u": pd.arrays.IntegerArray,
    "f": pd.arrays.FloatingArray,
}


def encode_series(column: pd.Series | pd.Index, put: Put) -> Held:
    """`put` stores an array, and gives the name to find it by."""
    dtype, array = column.dtype, column.array
    if isinstance(dtype, np.dtype):
        if dtype.kind == "O":
            return {"type": "object", "values": [encode(value) for value in column.to_numpy()]}
        return {"type": "numpy", "values": put(column.to_numpy())}
    if isinstance(dtype, pd.StringDtype):
        texts = array.to_numpy(object, na_value=None).tolist()
        return {"type": "string" if dtype.na_value is pd.NA else "str", "values": texts}
    if isinstance(dtype, pd.CategoricalDtype):
        return {
            "type": "category",
            "categories": encode_series(dtype.categories, put),
            "ordered": bool(dtype.ordered),
            "codes": put(array.codes),
        }
    if isinstance(dtype, pd.DatetimeTZDtype):
        utc = array.tz_convert(None).to_numpy()
        return {"type": "zoned", "zone": encode_zone(dtype.tz), "values": put(utc)}
    if type(array) in _NULLABLE.values():
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0))
        return {"type": "nullable", "values": put(values), "missing": put(array.isna())}
    return _by_name(array)


def decode_series(held: Held, get: Get) -> pd.Series:
    """The reverse of `encode_series`, with row numbers for an index."""
    values = _array(held, get)
    # Without its type named, a column of objects would be taken for text or for times.
    return pd.Series(values, dtype=values.dtype, copy=False)


def _array(held: Held, get: Get) -> Any:
    match held["type"]:
        case "numpy":
            return get(held["values"])
        case "object":
            return np.fromiter(map(decode, held["values"]), object)
        case "str" | "string":
            return pd.array(held["values"], dtype=held["type"])
        case "category":
            categories = _array(held["categories"], get)
            index = pd.Index(categories, dtype=categories.dtype, tupleize_cols=False)
            return pd.Categorical.from_codes(get(held["codes"]), index, held["ordered"])
        case "zoned":
            utc = pd.array(get(held["values"])).tz_localize("UTC")
            return utc.tz_convert(decode_zone(held["zone"]))
        case "nullable":
            values = get(held["values"])
            return _NULLABLE[values.dtype.kind](values, get(held["missing"]))
        case "extension":
            return _from_name(held)
    raise ValueError(f"no column has the type {held['type']!r}")


def _by_name(array: Any) -> Held:
    """Periods, intervals and the rest, if pandas makes the same again from the type's name."""
    held = {"type": "extension", "dtype": str(array.dtype), "values": list(map(encode, array))}
    try:
        again = _from_name(held)
        if again.dtype == array.dtype and again.equals(array):
            return held
    except (TypeError, ValueError, NotImplementedError):
        pass
    raise UnsavableError(f"the pandas type {array.dtype}")


def _from_name(held: Held) -> Any:
    return pd.array(list(map(decode, held["values"])), dtype=held["dtype"])
