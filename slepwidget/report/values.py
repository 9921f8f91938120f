"""Single Python values as JSON and back. docs/saved-format.md lists the types."""

import base64
import datetime as dt
import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

# Values of NumPy's `dtype.kind`: durations and times; then booleans, numbers, bytes and text.
_TIME_KINDS = "mM"
_SAVED_KINDS = _TIME_KINDS + "biufcSU"


class UnsavableError(Exception):
    """A value would not load as it was saved. The message names it."""


class _Codec(NamedTuple):
    """A type, with the functions that turn its values into JSON and back."""

    kind: type
    encode: Callable[[Any], object]
    decode: Callable[[Any], object]


def encode(value: object) -> object:
    """The value itself where JSON has its type, and else `{tag: content}`.

    >>> encode((1, Decimal("2.50")))
    {'tuple': [1, {'decimal': '2.50'}]}
    """
    # Only exact types: a subclass, such as an Enum, would come back as its parent.
    kind = type(value)
    if value is None or kind in (bool, int, str) or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, np.generic):
        return {"numpy": _encode_array(np.asarray(value))}
    if kind not in _TAGS:
        raise UnsavableError(f"a value of type {kind.__name__}")
    return {_TAGS[kind]: _CODECS[_TAGS[kind]].encode(value)}


def decode(encoded: Any) -> Any:
    if not isinstance(encoded, dict):
        return encoded
    [(tag, content)] = encoded.items()
    return _decode_array(content)[()] if tag == "numpy" else _CODECS[tag].decode(content)


def encode_zone(zone: dt.tzinfo | None) -> str | float | None:
    """A zone's IANA name, or its fixed offset in seconds."""
    if zone is None:
        return None
    # zoneinfo calls the name `key`, and pytz calls it `zone`.
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    if (offset := zone.utcoffset(None)) is None:
        raise UnsavableError("a time zone that has no IANA name")
    return offset.total_seconds()


def decode_zone(encoded: str | float | None) -> dt.tzinfo | None:
    if isinstance(encoded, str):
        return ZoneInfo(encoded)
    return None if encoded is None else dt.timezone(dt.timedelta(seconds=encoded))


def _encode_all(values: Iterable[object]) -> list[object]:
    return [encode(value) for value in values]


def _collection_codec(kind: type) -> _Codec:
    return _Codec(kind, _encode_all, lambda items: kind(map(decode, items)))


def _fields_codec(kind: type, *fields: str) -> _Codec:
    """Saves a list of these attributes, which are also the arguments of `kind`."""
    return _Codec(
        kind,
        lambda value: [encode(getattr(value, field)) for field in fields],
        lambda arguments: kind(*map(decode, arguments)),
    )


def _encode_array(array: np.ndarray) -> list[object]:
    # The size of a long double differs between machines.
    is_long_double = array.dtype.type in (np.longdouble, np.clongdouble)
    if array.dtype.kind not in _SAVED_KINDS or is_long_double:
        raise UnsavableError(f"a numpy value of type {array.dtype}")
    plain = array.astype(np.int64) if array.dtype.kind in _TIME_KINDS else array
    return [array.dtype.str, list(array.shape), _encode_all(plain.ravel().tolist())]


def _decode_array(content: list[Any]) -> np.ndarray:
    type_name, shape, items = content
    dtype = np.dtype(type_name)
    plain = np.array(list(map(decode, items)), np.int64 if dtype.kind in _TIME_KINDS else dtype)
    return plain.view(dtype).reshape(shape)


def _encode_time(value: dt.datetime | dt.time) -> list[object]:
    return [value.replace(tzinfo=None).isoformat(), encode_zone(value.tzinfo), value.fold]


def _decode_time(kind: type[dt.datetime | dt.time], content: list[Any]) -> object:
    local_time, zone, fold = content
    return kind.fromisoformat(local_time).replace(tzinfo=decode_zone(zone), fold=fold)


def _decode_timestamp(content: list[Any]) -> pd.Timestamp:
    moment, zone = pd.Timestamp(decode(content[0])), decode_zone(content[1])
    return moment if zone is None else moment.tz_localize("UTC").tz_convert(zone)


_CODECS = {
    "float": _Codec(float, repr, float),
    "complex": _fields_codec(complex, "real", "imag"),
    "decimal": _Codec(Decimal, str, Decimal),
    "fraction": _fields_codec(Fraction, "numerator", "denominator"),
    "bytes": _Codec(bytes, lambda data: base64.b64encode(data).decode(), base64.b64decode),
    "uuid": _Codec(UUID, str, UUID),
    "tuple": _collection_codec(tuple),
    "list": _collection_codec(list),
    "set": _collection_codec(set),
    "frozenset": _collection_codec(frozenset),
    "dict": _Codec(
        dict,
        lambda mapping: [_encode_all(pair) for pair in mapping.items()],
        lambda pairs: {decode(key): decode(item) for key, item in pairs},
    ),
    "date": _Codec(dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": _Codec(dt.time, _encode_time, partial(_decode_time, dt.time)),
    "datetime": _Codec(dt.datetime, _encode_time, partial(_decode_time, dt.datetime)),
    "timedelta": _fields_codec(dt.timedelta, "days", "seconds", "microseconds"),
    "array": _Codec(np.ndarray, _encode_array, _decode_array),
    "NA": _Codec(type(pd.NA), lambda _: None, lambda _: pd.NA),
    "NaT": _Codec(type(pd.NaT), lambda _: None, lambda _: pd.NaT),
    # pandas' `asm8` is the NumPy time or duration, in UTC.
    "Timestamp": _Codec(
        pd.Timestamp, lambda time: [encode(time.asm8), encode_zone(time.tz)], _decode_timestamp
    ),
    "Timedelta": _Codec(
        pd.Timedelta, lambda span: encode(span.asm8), lambda content: pd.Timedelta(decode(content))
    ),
    "Period": _Codec(
        pd.Period,
        lambda period: [period.ordinal, period.freqstr],
        lambda content: pd.Period(ordinal=content[0], freq=content[1]),
    ),
    "Interval": _fields_codec(pd.Interval, "left", "right", "closed"),
}
_TAGS = {codec.kind: tag for tag, codec in _CODECS.items()}
