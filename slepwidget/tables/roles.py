"""Columns of numbers that are no strength or measurement: identifiers, times and distances."""

import re
from typing import Literal

import pandas as pd

from slepwidget.tables.cells import is_date, share_of
from slepwidget.tables.labels import is_numbering
from slepwidget.tables.names import plain_name, words_of

Role = Literal["identifier", "date", "time", "distance"]

_ID_WORDS = {"id", "ids", "uuid", "guid", "suid", "identifier", "nr"}
_IDENTIFIER = re.compile(
    r"participant|subj(ect)?|seqn|respondent|nodes?|vertex|[ps]id|(networkx|nxmultiedge)?key"
    r"|(participant|subject|respondent|node|vertex|edge|person|patient|user|record|sample|case"
    r"|student|pupil|employee|customer|cell|row|item|movie)(id|no|nr|number)"
)
_OWN_ID = re.compile(
    r"(|person|pupil|student|employee|member|user|patient|author|actor)(id|ids|uuid|suid)?"
)
_ROW_NUMBERS = re.compile(r"|no|nr|row|rownames?|row(num|number)|rank|index|idx|unnamed\d+")
_DATE = re.compile(r"time(stamp|set)?|date(time)?|year|month|day|start|end")
_TIME_WORDS = {"time", "timestamp", "date", "datetime", "year", "epoch", "unixtime", "ts"}
_TIME_WORDS |= {"created", "updated", "modified", "duration", "delay", "latency"}
_DISTANCE_WORDS = {"dist", "distance", "length", "cost", "km", "miles", "metres", "meters"}
_PERIOD = re.compile(r"wave|round|season|period|week")
_DISTANCE = re.compile(r".*distance.*|rank|order|dissimilarity|fdr|(adj)?[pq](val(ue)?)?(adj)?")
# 1990 to 2040 as seconds and milliseconds since 1970, and as dates such as 20240131.
_TIMESTAMP_RANGES = ((6.3e8, 2.2e9), (6.3e11, 2.2e12), (19_900_100, 20_401_232))
# A rating scale has up to 11 levels, from 0 to 10, and takes about twice as many rows to show it.
_MOST_LEVELS = 11
_FEWEST_ANSWERS = 20


def role_of(column: pd.Series) -> Role | None:
    """What a column holds by its name and values, or None for an ordinary quantity.

    A date is a point in time. A time may also be a duration. A distance is anything where more
    means a weaker edge, so costs, ranks and p-values count.

    >>> [role_of(pd.Series([3, 1], name=name)) for name in ("userId", "year", "dist_km", "lipid")]
    ['identifier', 'date', 'distance', None]
    """
    plain, words = plain_name(column.name), words_of(column.name)
    if is_id_name(column.name) or is_row_counter(column):
        return "identifier"
    if column.dtype.kind == "M" or _DATE.fullmatch(plain):
        return "date"
    if "per" in words:  # a rate, such as trips per year
        return None
    is_named = _TIME_WORDS.intersection(words) or _PERIOD.fullmatch(plain)
    if is_named or column.dtype.kind == "m" or _holds_timestamps(column):
        return "time"
    if _DISTANCE.fullmatch(plain) or _DISTANCE_WORDS.intersection(words):
        return "distance"
    return None


def has_few_values(column: pd.Series) -> bool:
    """Whether a column repeats a few values, as answers and categories do."""
    return column.count() >= _FEWEST_ANSWERS and column.head(1000).nunique() <= _MOST_LEVELS


def is_rating(column: pd.Series) -> bool:
    """Whether a column holds answers on a short scale, apart from a few codes such as 99."""
    numbers = pd.to_numeric(column.dropna().head(1000), errors="coerce")
    if len(numbers) < _FEWEST_ANSWERS or numbers.dtype.kind not in "iuf":
        return False
    answers = numbers[numbers.isin(range(-3, _MOST_LEVELS))]
    # The waves of a study also have few levels, but they count up, and fall only to start again.
    counts_up = (answers[answers.diff() < 0] == answers.min()).all()
    return len(answers) > 0.8 * len(numbers) and not counts_up


def holds_dates(column: pd.Series) -> bool:
    """Whether the values are dates, years, or seconds since 1970, whatever the heading."""
    if column.dtype.kind == "O":
        return share_of(column, is_date) > 0.5
    are_years = column.dtype.kind in "iuf" and column.dropna().between(1500, 2100).all()
    return bool(are_years) or column.dtype.kind == "M" or _holds_timestamps(column)


def role_by_name(column: pd.Series) -> Role | None:
    """The role that a column's name and type give it, whatever its values."""
    return role_of(column.head(0))


def is_id_name(name: object) -> bool:
    """Whether a name such as `id`, `patient_id` or `subject` says that a column identifies."""
    words = words_of(name)
    return bool(_IDENTIFIER.fullmatch(plain_name(name)) or _ID_WORDS & {*words[:1], *words[-1:]})


def is_own_id_name(name: object) -> bool:
    """Whether a name such as `id` or `pupil` is for the row itself. `Partner ID` may not be."""
    plain = plain_name(name)
    return bool(plain and (_IDENTIFIER.fullmatch(plain) or _OWN_ID.fullmatch(plain)))


def is_row_counter(column: pd.Series) -> bool:
    """Whether a column such as `No.`, or one that R or pandas added, only numbers the rows."""
    if column.dtype.kind not in "iu":
        return False
    if column.name in ("X", "...1"):  # R's names for a column with no heading
        return is_numbering(column)
    return bool(_ROW_NUMBERS.fullmatch(plain_name(column.name))) and column.is_unique


def _holds_timestamps(column: pd.Series) -> bool:
    if column.dtype.kind not in "iuf" or column.isna().all():
        return False
    low, high = column.min(), column.max()
    return any(start < low and high < end for start, end in _TIMESTAMP_RANGES)
