"""The checks of arguments that all packages share."""

import math
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import TypeVar

import numpy as np

from slepwidget.errors import InputError
from slepwidget.wording import quote, quote_some

Option = TypeVar("Option")

_MOST_LISTED = 20


def whole_number(value: object, name: str, least: int = 1, most: float = math.inf) -> int:
    """`value` as an integer from `least` to `most`. A float such as 4.0 counts."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if number.is_integer() and least <= number <= most:
            return int(value) if isinstance(value, Integral) else int(number)
    span = f"from {least} to {most:,}" if most < math.inf else f"of at least {least}"
    raise InputError(f"{name} must be a whole number {span}, not {quote(value)}.")


def real_number(
    value: object,
    name: str,
    *,
    above: float = -math.inf,
    least: float = -math.inf,
    below: float = math.inf,
    most: float = math.inf,
) -> float:
    """`value` as a float within the bounds. `least` and `most` are inclusive, the others not.

    >>> real_number(10, "density", above=0, most=1)
    Traceback (most recent call last):
    slepwidget.errors.InputError: density must be a number above 0 and at most 1, not 10.
    """
    number = float(value) if isinstance(value, Real) else math.nan
    if least <= number <= most and above < number < below:
        return number
    bounds = {"above": above, "of at least": least, "below": below, "at most": most}
    span = " and".join(
        f" {words} {bound:g}" for words, bound in bounds.items() if math.isfinite(bound)
    )
    raise InputError(f"{name} must be a number{span}, not {quote(value)}.")


def true_or_false(value: object, name: str) -> bool:
    """`value` as a bool. The numbers 0 and 1 do not count."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {quote(value)}.")
    return bool(value)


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
    """The column `wanted`, given as the argument `name`. `way_out` is the error's last sentence.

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
