"""Node labels as Python code, for Copy as Python."""

import math

import numpy as np


def as_literal(label: object) -> str | None:
    """The code for a text, a number or a tuple of those. Any other label has none.

    >>> [as_literal(label) for label in ("Ann", np.int64(3), (0, "a"), (1,), object())]
    ["'Ann'", '3', "(0, 'a')", '(1,)', None]
    """
    if isinstance(label, np.generic) and label.dtype.kind in "iufU":
        label = label.item()
    if isinstance(label, tuple):
        items = [code for code in map(as_literal, label) if code]
        comma = "," if len(label) == 1 else ""
        return f"({', '.join(items)}{comma})" if len(items) == len(label) else None
    # A subclass, such as an Enum, has a repr that is not code.
    is_plain = type(label) in (str, int) or (type(label) is float and math.isfinite(label))
    return repr(label) if is_plain else None
