"""The bandwidth: what a valid one is, and which to use when none is given."""

import numpy as np

from slepwidget.arrays import Floats, batches
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.spectral.basis import Basis, entries_at
from slepwidget.spectral.operators import OPERATORS

SMALLEST_AUTOMATIC = 3
# The automatic bandwidth when nothing is selected.
WITHOUT_SELECTION = 50
# The automatic W stops when trace C = Σμ reaches this. About this many vectors then concentrate.
_TARGET_TRACE = 5.0
# A symmetric graph meets the target exactly, so rounding errors must not change the result.
_TRACE_SLACK = 1e-6
# An eigenvalue counts as zero below this share of the largest degree, which bounds the norm.
_ZERO_EIGENVALUE = 1e-10
_ROWS_AT_ONCE = 2048


def checked_bandwidth(bandwidth: object, n_nodes: int) -> int:
    """`bandwidth` as an int, from 1 to the number of nodes."""
    checked = whole_number(bandwidth, "bandwidth")
    if checked > n_nodes:
        raise InputError(
            f"The bandwidth is at most {n_nodes:,}, the number of nodes. It was {checked:,}."
        )
    return checked


def positive_count(basis: Basis) -> int:
    """How many of the basis's eigenvalues are above zero by more than rounding."""
    return int(np.count_nonzero(basis.values > _ZERO_EIGENVALUE * basis.graph.degrees.max()))


def last_positive(basis: Basis) -> int:
    """The largest bandwidth in the basis that has only positive eigenvalues, or 0."""
    return int(basis.bandwidths[basis.tie_ends <= positive_count(basis)].max(initial=0))


def pick_bandwidth(basis: Basis, weights: Floats, limit: int) -> int:
    """The smallest W ≥ 3 at which trace C reaches min(5, ΣS/4), or with no selection min(50, N/4).

    It is at most `limit`, and may lie inside a tie.
    """
    if weights.any():
        wanted = columns_reaching_target(basis, weights, limit) or limit
    else:
        wanted = min(WITHOUT_SELECTION, len(weights) // 4)
    return min(max(wanted, SMALLEST_AUTOMATIC), limit)


def useful_size(basis: Basis) -> int:
    """How many vectors an automatic W may use: for modularity, those of positive eigenvalue."""
    size = positive_count(basis) if OPERATORS[basis.operator].largest_first else basis.size
    return min(max(size, SMALLEST_AUTOMATIC), basis.size)


def target_trace(weights: Floats) -> float:
    """The trace of C at which the automatic bandwidth stops."""
    return min(_TARGET_TRACE, float(weights.sum()) / 4) * (1 - _TRACE_SLACK)


def expected_bandwidth(weights: Floats) -> float:
    """A guess at the automatic W: on average, each eigenvector adds the mean weight to trace C."""
    mean = float(weights.mean())
    return target_trace(weights) / mean if mean else 0.0


def columns_reaching_target(basis: Basis, weights: Floats, limit: int) -> int | None:
    """The fewest columns, if any up to `limit`, at which trace C reaches its target."""
    nodes = np.flatnonzero(weights > 0)
    diagonal = np.zeros(min(limit, basis.size))
    for some in batches(len(nodes), _ROWS_AT_ONCE):
        entries = entries_at(basis, nodes[some], limit)
        diagonal += weights[nodes[some]] @ np.square(entries, dtype=np.float64)
    reached = np.flatnonzero(np.cumsum(diagonal) >= target_trace(weights))
    return int(reached[0]) + 1 if len(reached) else None
