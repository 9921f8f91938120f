"""The column that gives each edge's layer: a kind of tie, a wave, or a time cut into periods."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import date_readings, is_date, tidy
from slepwidget.tables.names import plain_name
from slepwidget.tables.options import Options, Period
from slepwidget.tables.roles import holds_dates, role_by_name
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

#: More layers than this cannot be stepped through, and are nearly always times that want a period.
MOST_LAYERS = 1000
# The card suggests a period for times with more values than this, which is about two months' days.
_MOST_WITHOUT_PERIOD = 60
_LAYERS = re.compile(r"(layer|relation)(id|name)?")
_LIKE_LAYERS = re.compile(r"type|kind|wave|round|season|period|week|session|condition")
_ZONE = re.compile(r"(?<=:\d\d)(\.\d+)? ?(Z|UTC|[-+]\d\d:?\d\d)$")
_SECONDS = {"minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_FREQUENCIES = {"minute": "min", "hour": "h", "day": "D", "week": "W", "month": "M", "year": "Y"}


def layer_column(table: Table, options: Options) -> Hashable:
    """The column that `layers` gives, or else the one that is named for layers, or None."""
    if options.layer_column is not None:
        return table.column(options.layer_column, "layers")
    named = (n for n in table.frame if _LAYERS.fullmatch(plain_name(n)) and n != options.weight)
    return next(named, None)


def names_a_layer(table: Table, options: Options) -> bool:
    """Whether `weight` is no column, but one of the values in a column of layers."""
    wanted, layers = options.weight_column, layer_column(table, options)
    if wanted is None or layers is None or wanted in table.frame or options.wants_layers:
        return False
    return layer_name(wanted) in layers_in(table, layers, options).cat.categories


def layer_name(value: object) -> str:
    """A value as the name of its layer: 3.0 is "3", and a midnight is its date."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return tidy(value) if isinstance(value, str) else str(value).removesuffix(" 00:00:00")


def layers_in(table: Table, name: Hashable, options: Options) -> pd.Series:
    """Each row's layer, as a category. They are ordered if they are numbers or times."""
    try:
        codes, distinct = pd.factorize(table.frame[name])
    except TypeError:  # cells such as lists
        codes, distinct = pd.factorize(table.frame[name].map(str, na_action="ignore"))
    values = pd.Series(distinct)
    if options.period is not None and isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(values.dtype.categories.dtype)
    values = _with_dates(values)
    if options.period is None:
        keys, names = _sort_keys(values), values.map(layer_name).astype(object)
    else:
        keys, names = _periods(table, name, values, options.period)
    in_order = names if keys is None else names.iloc[keys.argsort().to_numpy()]
    kinds = pd.CategoricalDtype(in_order[in_order != ""].unique(), ordered=keys is not None)
    codes = np.append(kinds.categories.get_indexer(pd.Index(names)), -1)[codes]
    if options.wants_layers and (codes < 0).any():
        row = table.frame.index[int(codes.argmin())]
        raise table.error("it has no layer. Complete or remove it.", row=row, column=name)
    if options.wants_layers and len(kinds.categories) > MOST_LAYERS:
        longer = Advice("or another period, if they are times", period=_next_period(options.period))
        cause = f"{quote(name)} gives {len(kinds.categories):,} layers, and {MOST_LAYERS:,} is"
        raise table.error(f"{cause} the most.", longer)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=kinds), name=name)


def _next_period(period: Period | None) -> str:
    return {"minute": "hour", "day": "week", "week": "month", "month": "year"}.get(
        str(period), "day"
    )


def _with_dates(values: pd.Series) -> pd.Series:
    """`values` as dates, if they are dates or texts that fit one order of day and month."""
    if values.dtype.kind != "O" or getattr(values.dtype, "ordered", False):
        return values
    # Without its zone, a time is that of the local clock.
    texts = pd.Series([_ZONE.sub("", tidy(str(value))) for value in values], dtype=object)
    readings = date_readings(texts.unique().tolist()) if len(texts) else []
    is_plain = readings and all(each.equals(readings[0]) for each in readings)
    return texts.map(readings[0]) if is_plain else values


def _sort_keys(values: pd.Series) -> pd.Series | None:
    """What puts the values in order, or None if they have none."""
    if isinstance(values.dtype, pd.CategoricalDtype) and values.cat.ordered:
        return values.cat.codes
    if values.dtype.kind in "iufmM" or isinstance(values.dtype, pd.PeriodDtype):
        return values
    # Names that differ only in a number, such as "week 2" and "week 10".
    parts = values.astype(str).str.strip().str.extract(r"^(.*?)(\d+)(\D*)$")
    is_series = parts[1].notna().all() and parts[0].nunique() == parts[2].nunique() == 1
    return parts[1].astype(float) if is_series else None


def _periods(
    table: Table, name: Hashable, times: pd.Series, period: Period
) -> tuple[pd.Series, pd.Series]:
    """The start and the name of each time's period."""
    if times.dtype.kind == "m":
        times = times.dt.total_seconds()
    elif times.dtype.kind == "O" and any(is_date(str(time)) for time in times.head(20)):
        raise table.error(
            f"the dates in {quote(name)}, such as {quote(times[0])}, do not fit one order of day "
            "and month. Write them as 2024-01-31, or convert them with pd.to_datetime."
        )
    if times.dtype.kind not in "iufM" or (times.dtype.kind == "f" and np.isinf(times).any()):
        found = quote_some(times, 3)
        raise table.error(f"a period cuts dates or numbers, and {quote(name)} holds {found}.")
    if not isinstance(period, str):
        if times.dtype.kind == "M":
            raise table.error(f"{quote(name)} holds dates.", Advice("or another", period="day"))
        # The rounding keeps 0.3 in the period that starts at 3 × 0.1.
        starts = (np.floor((times / period).round(9)) * period).round(9)
        table.notes.append(f"Cut {quote(name)} into periods of {period:g}, named by their starts.")
        return starts, starts.map(layer_name)
    if times.dtype.kind != "M" and (dated := _numbers_as_dates(times)):
        times, unit = dated
        table.notes.append(f"Took {quote(name)} as {unit}.")
    if times.dtype.kind == "M":
        spans = times.dt.tz_localize(None).dt.to_period(_FREQUENCIES[period])
        return spans, spans.astype(str)
    if period not in _SECONDS or holds_dates(times) or times.max() < _SECONDS[period]:
        raise table.error(
            f"{quote(name)} runs from {times.min():g} to {times.max():g}, which as seconds cannot "
            f"be cut by {period}. Give the period as a number in the column's own unit."
        )
    table.notes.append(f"Took {quote(name)} as seconds, where {period} 0 starts at 0.")
    numbers = (times // _SECONDS[period]).astype(np.int64)
    return numbers, f"{period} " + numbers.astype(str)


def _numbers_as_dates(numbers: pd.Series) -> tuple[pd.Series, str] | None:
    """The dates that large numbers stand for, and how they were read."""
    if numbers.min() < 10**7 or not holds_dates(numbers):
        return None
    if numbers.max() < 10**8:
        dates = pd.to_datetime(numbers.map(layer_name), format="%Y%m%d", errors="coerce")
        return None if dates.hasnans else (dates, "dates such as 20240131")
    if numbers.max() < 10**10:
        return pd.to_datetime(numbers, unit="s"), "seconds since 1970, in UTC"
    return pd.to_datetime(numbers, unit="ms"), "milliseconds since 1970, in UTC"


def way_to_layers(left_out: pd.DataFrame) -> Advice | None:
    """The arguments that would keep a column of times or kinds as layers, if there is one."""
    for name, column in left_out.items():
        is_time = column.dtype.kind == "M" or role_by_name(column) == "date"
        if not (is_time or _LIKE_LAYERS.fullmatch(plain_name(name))):
            continue
        if column.dtype == object and not column.map(pd.api.types.is_hashable).all():
            continue
        if 1 < (size := column.nunique()) <= _MOST_WITHOUT_PERIOD and not column.hasnans:
            return Advice("to keep it as layers", layers=name)
        if size > 1 and is_time:
            return Advice("to keep it as layers", layers=name, period="day")
    return None
