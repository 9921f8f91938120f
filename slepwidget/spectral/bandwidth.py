"""The bandwidth: what a valid one is, and which to use when none is given."""

import numpy as np

from slepwidget.arrays import Floats, batches
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.spectral.basis import Basis, GrowingBasis, entries_at
from slepwidget.spectral.sizes import default_size

_SMALLEST_AUTOMATIC = 3
WITHOUT_SELECTION = 50
_TARGET_TRACE = 5.0
# A symmetric graph meets the target exactly, and rounding must not decide the matter.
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
    """How many of the eigenvalues held are above zero by more than rounding."""
    return int(np.count_nonzero(basis.values > _ZERO_EIGENVALUE * basis.graph.degrees.max()))


def last_positive(basis: Basis) -> int:
    """The largest bandwidth in the basis that has only positive eigenvalues, or 0."""
    return int(basis.bandwidths[basis.tie_ends <= positive_count(basis)].max(initial=0))


def auto_limit(basis: GrowingBasis) -> int:
    """The largest bandwidth that the automatic choice may pick, before ties round it up.

    It is the default size of a basis or, for modularity, the last positive eigenvalue. This does
    not grow the basis, so a limit beyond `basis.size` only means "not within this basis".
    """
    limit = most = default_size(len(basis.graph))
    if basis.operator == "modularity" and (positive := positive_count(basis)) < basis.size:
        limit = min(limit, positive)
    limit = min(max(limit, _SMALLEST_AUTOMATIC), len(basis.graph))
    if limit <= basis.size and basis.round_up(limit) > most:
        # This basis was grown through a very large tie, and the default one stops before it.
        limit = min(limit, basis.at_default_size().size)
    return limit


def pick_bandwidth(basis: GrowingBasis, weights: Floats) -> int:
    """The smallest W ≥ 3 at which trace C reaches min(5, ΣS/4), rounded up to the end of its tie.

    With nothing selected it is min(50, N/4). Neither passes `auto_limit`. A basis too small to
    tell is grown, so the answer is the same for every size; one from arrays stops at its end.
    """
    wanted = _within(basis, weights, auto_limit(basis))
    if wanted > basis.size:
        basis = basis.at_default_size()
        wanted = _within(basis, weights, auto_limit(basis))
    return basis.round_up(min(wanted, basis.size))


def pick_bandwidth_past_default(basis: Basis, weights: Floats) -> int:
    """The same choice within all of an exact basis, which may be larger than the default size."""
    return basis.round_up(_within(basis, weights, useful_size(basis)))


def useful_size(basis: Basis) -> int:
    """The vectors that an automatic bandwidth may use: for modularity, the positive ones."""
    size = positive_count(basis) if basis.operator == "modularity" else basis.size
    return min(max(size, _SMALLEST_AUTOMATIC), basis.size)


def target_trace(weights: Floats) -> float:
    """The trace of C at which the automatic bandwidth stops."""
    return min(_TARGET_TRACE, float(weights.sum()) / 4) * (1 - _TRACE_SLACK)


def columns_reaching_target(basis: Basis, weights: Floats, limit: int) -> int | None:
    """The fewest columns, if any up to `limit`, at which trace C reaches its target."""
    nodes = np.flatnonzero(weights > 0)
    diagonal = np.zeros(min(limit, basis.size))
    for some in batches(len(nodes), _ROWS_AT_ONCE):
        entries = entries_at(basis, nodes[some], limit)
        diagonal += weights[nodes[some]] @ np.square(entries, dtype=np.float64)
    reached = np.flatnonzero(np.cumsum(diagonal) >= target_trace(weights))
    return int(reached[0]) + 1 if len(reached) else None


def _within(basis: Basis, weights: Floats, limit: int) -> int:
    if weights.any():
        wanted = columns_reaching_target(basis, weights, limit) or limit
    else:
        wanted = min(WITHOUT_SELECTION, len(weights) // 4)
    return min(max(wanted, _SMALLEST_AUTOMATIC), limit)
