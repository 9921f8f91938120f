"""Single Python values as JSON and back. docs/saved-format.md lists the types."""

import base64
import datetime as dt
import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd


class UnsavableError(Exception):
    """A value would not load as it was saved. The message names it."""


def encode(value: object) -> object:
    """The value itself where JSON has its type, and else `{tag: content}`."""
    # Only exact types: a subclass, such as an Enum, would come back as its parent.
    kind = type(value)
    if value is None or kind in (bool, int, str) or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, np.generic):
        return {"numpy": _from_numpy(np.asarray(value))}
    if kind not in _TAGS:
        raise UnsavableError(f"a value of type {kind.__name__}")
    return {_TAGS[kind]: _FORMS[_TAGS[kind]][1](value)}


def decode(encoded: Any) -> Any:
    """The reverse of `encode`."""
    if not isinstance(encoded, dict):
        return encoded
    [(tag, content)] = encoded.items()
    return _to_numpy(content)[()] if tag == "numpy" else _FORMS[tag][2](content)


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
    if encoded is None:
        return None
    return (
        ZoneInfo(encoded)
        if isinstance(encoded, str)
        else dt.timezone(dt.timedelta(seconds=encoded))
    )


def _encode_all(values: Iterable[object]) -> list[object]:
    return [encode(value) for value in values]


def _from_numpy(array: np.ndarray) -> list[object]:
    if array.dtype.kind not in "biufcmMSU" or array.dtype.char in "gG":
        raise UnsavableError(f"a numpy value of type {array.dtype}")
    plain = array.astype(np.int64) if array.dtype.kind in "mM" else array
    return [array.dtype.str, list(array.shape), _encode_all(plain.ravel().tolist())]


def _to_numpy(content: list[Any]) -> np.ndarray:
    name, shape, items = content
    dtype, plain = np.dtype(name), list(map(decode, items))
    return np.array(plain, np.int64 if dtype.kind in "mM" else dtype).view(dtype).reshape(shape)


def _from_time(value: dt.datetime | dt.time) -> list[object]:
    return [value.replace(tzinfo=None).isoformat(), encode_zone(value.tzinfo), value.fold]


def _to_time(kind: Any) -> Callable[[Any], Any]:
    return lambda encoded: kind.fromisoformat(encoded[0]).replace(
        tzinfo=decode_zone(encoded[1]), fold=encoded[2]
    )


def _to_timestamp(encoded: list[Any]) -> pd.Timestamp:
    moment, zone = pd.Timestamp(decode(encoded[0])), decode_zone(encoded[1])
    return moment if zone is None else moment.tz_localize("UTC").tz_convert(zone)


# For each tag: the type, the function that encodes it, and the function that decodes it.
_FORMS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float": (float, repr, float),
    "complex": (
        complex,
        lambda v: _encode_all([v.real, v.imag]),
        lambda c: complex(*map(decode, c)),
    ),
    "decimal": (Decimal, str, Decimal),
    "fraction": (Fraction, lambda v: [v.numerator, v.denominator], lambda c: Fraction(*c)),
    "bytes": (bytes, lambda v: base64.b64encode(v).decode("ascii"), base64.b64decode),
    "uuid": (UUID, str, UUID),
    "tuple": (tuple, _encode_all, lambda c: tuple(map(decode, c))),
    "list": (list, _encode_all, lambda c: list(map(decode, c))),
    "set": (set, _encode_all, lambda c: set(map(decode, c))),
    "frozenset": (frozenset, _encode_all, lambda c: frozenset(map(decode, c))),
    "dict": (
        dict,
        lambda v: [_encode_all(pair) for pair in v.items()],
        lambda c: {decode(key): decode(item) for key, item in c},
    ),
    "date": (dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": (dt.time, _from_time, _to_time(dt.time)),
    "datetime": (dt.datetime, _from_time, _to_time(dt.datetime)),
    "timedelta": (
        dt.timedelta,
        lambda v: [v.days, v.seconds, v.microseconds],
        lambda c: dt.timedelta(*c),
    ),
    "array": (np.ndarray, _from_numpy, _to_numpy),
    "NA": (type(pd.NA), lambda _: None, lambda _: pd.NA),
    "NaT": (type(pd.NaT), lambda _: None, lambda _: pd.NaT),
    "Timestamp": (pd.Timestamp, lambda v: [encode(v.asm8), encode_zone(v.tz)], _to_timestamp),
    "Timedelta": (pd.Timedelta, lambda v: encode(v.asm8), lambda c: pd.Timedelta(decode(c))),
    "Period": (
        pd.Period,
        lambda v: [v.ordinal, v.freqstr],
        lambda c: pd.Period(ordinal=c[0], freq=c[1]),
    ),
    "Interval": (
        pd.Interval,
        lambda v: _encode_all([v.left, v.right, v.closed]),
        lambda c: pd.Interval(*map(decode, c)),
    ),
}
_TAGS = {kind: tag for tag, (kind, _, _) in _FORMS.items()}
