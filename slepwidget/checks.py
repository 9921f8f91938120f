"""The checks of arguments that all packages share."""

import math
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import TypeVar

from slepwidget.errors import InputError
from slepwidget.wording import quote, quote_some

Option = TypeVar("Option")

_MOST_LISTED = 20


def whole_number(value: object, name: str, least: int = 1) -> int:
    """`value` as an integer of at least `least`. A float such as 4.0 counts."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if number.is_integer() and number >= least:
            return int(value) if isinstance(value, Integral) else int(number)
    raise InputError(f"{name} must be a whole number of at least {least}, not {quote(value)}.")


def number_above(value: object, name: str, low: float, below: float = math.inf) -> float:
    """`value`, which must lie strictly between `low` and `below`."""
    if not isinstance(value, Real) or not low < float(value) < below:
        upper = f" and below {below:g}" if below < math.inf else ""
        raise InputError(f"{name} must be a number above {low:g}{upper}, not {quote(value)}.")
    return float(value)


def number_from(
    value: object, name: str, least: float = -math.inf, most: float = math.inf
) -> float:
    """`value`, which may equal `least` or `most`, and must be below infinity."""
    if not isinstance(value, Real) or not least <= float(value) <= most or value == math.inf:
        lower = f" from {least:g}" if least > -math.inf else ""
        upper = f" up to {most:g}" if most < math.inf else ""
        raise InputError(f"{name} must be a number{lower}{upper}, not {quote(value)}.")
    return float(value)


def one_of(value: object, name: str, options: Iterable[Option]) -> Option:
    """The option that `value` equals."""
    options = list(options)
    if isinstance(value, Hashable) and value in options:
        return options[options.index(value)]
    raise InputError(
        f"{name} must be one of {quote_some(options, _MOST_LISTED)}, not {quote(value)}."
    )


def column_named(
    wanted: object, columns: Iterable[Hashable], name: str, way_out: str = ""
) -> Hashable:
    """The column that the argument `name` asks for. `way_out` ends the error if there is none.

    >>> column_named("Tema", ["Team", "Age"], "color")
    Traceback (most recent call last):
    slepwidget.errors.InputError: color: there is no column 'Tema'. Did you mean 'Team'? \
The columns are 'Team', 'Age'.
    """
    columns = list(columns)
    if isinstance(wanted, Hashable) and wanted in columns:
        return columns[columns.index(wanted)]
    by_text = {str(column).casefold(): column for column in columns}
    close = get_close_matches(str(wanted).casefold(), by_text, n=1)
    sentences = [
        f"{name}: there is no column {quote(wanted)}.",
        f"Did you mean {quote(by_text[close[0]])}?" if close else "",
        f"The columns are {quote_some(columns, _MOST_LISTED)}." if columns else "There are none.",
        way_out,
    ]
    raise InputError(" ".join(filter(None, sentences)))
