"""Checks of the numbers that methods take as arguments."""

import math
from numbers import Integral, Real
from typing import Any

from slepwidget.errors import InputError
from slepwidget.graph.wording import quote


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """`value`, which must be an integer of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {quote(value)}.")
    return int(value)


def number_above(value: Any, name: str, low: float, below: float = math.inf) -> float:
    """`value`, which must lie strictly between `low` and `below`."""
    if not isinstance(value, Real) or not low < float(value) < below:
        upper = f" and below {below:g}" if below < math.inf else ""
        raise InputError(f"{name} must be a number above {low:g}{upper}, not {quote(value)}.")
    return float(value)
