"""Counts and lists as they are written in notes and errors."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

_LONGEST_QUOTE = 60


def count(number: int, noun: str) -> str:
    """`1 node` or `3,281 nodes`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(value: object) -> str:
    """A value as a user would type it, cut short if it is long."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def quote_some(values: Iterable[object], most: int = 5) -> str:
    first = [quote(value) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")
