"""Equal eigenvalues: where their ties end, and how far a basis may grow to hold one whole."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slepwidget.spectral.conventions import Floats

Ints = NDArray[np.int64]

# Of a matrix whose norm is 1.
ROUNDING = 100 * float(np.finfo(float).eps)

_MOST_EXTRA_VECTORS = 4000
_MOST_EXTRA_ENTRIES = 50_000_000
_EXTRA_VECTORS_ALWAYS_HELD = 100


@dataclass(frozen=True)
class LargeTie:
    """A tie that was measured and not computed. Its size is exact if `at_least` equals `about`."""

    value: float
    at_least: int
    about: int


def tie_ends(values: Floats, residuals: Floats) -> Ints:
    """The counts of the rising `values` that cut no tie. The last is all of them."""
    apart = np.diff(values) > residuals[:-1] + residuals[1:] + ROUNDING
    return np.flatnonzero(np.append(apart, True)[: len(values)]).astype(np.int64) + 1


def tie_spans(ends: Ints) -> list[slice]:
    """The columns of each tie, single eigenvalues included."""
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def most_extra_vectors(nodes: int) -> int:
    """How many vectors more than were asked for a basis may take, to reach the end of a tie.

    It depends on the graph alone, so that every machine makes the same choice.
    """
    return min(_MOST_EXTRA_VECTORS, max(_EXTRA_VECTORS_ALWAYS_HELD, _MOST_EXTRA_ENTRIES // nodes))
