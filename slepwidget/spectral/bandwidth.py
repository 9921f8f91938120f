"""The bandwidth: what a valid one is, and which to use when none is given."""

import numpy as np

from slepwidget.arrays import Floats, batches
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.sizes import default_size

_SMALLEST_AUTOMATIC = 3
_WITHOUT_SELECTION = 50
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


def auto_limit(basis: Basis) -> int:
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


def pick_bandwidth(basis: Basis, weights: Floats) -> int:
    """The smallest W ≥ 3 at which trace C reaches min(5, ΣS/4), rounded up to the end of its tie.

    With nothing selected it is min(50, N/4). Neither passes `auto_limit`. A basis too small to
    tell is grown, so the answer is the same for every size; one from arrays stops at its end.
    """
    wanted = _reaching_target(basis, weights)
    if wanted > basis.size:
        basis = basis.at_default_size()
        wanted = _reaching_target(basis, weights)
    return int(basis.round_up(min(wanted, basis.size)))


def _reaching_target(basis: Basis, weights: Floats) -> int:
    limit = auto_limit(basis)
    rows = np.flatnonzero(weights > 0)
    if not len(rows):
        return min(max(min(_WITHOUT_SELECTION, len(weights) // 4), _SMALLEST_AUTOMATIC), limit)
    vectors = basis.vectors[:, :limit]
    diagonal = np.zeros(vectors.shape[1])
    for some in batches(len(rows), _ROWS_AT_ONCE):
        diagonal += weights[rows[some]] @ np.square(vectors[rows[some]], dtype=np.float64)
    target = min(_TARGET_TRACE, weights.sum() / 4) * (1 - _TRACE_SLACK)
    reached = np.flatnonzero(np.cumsum(diagonal) >= target)
    return min(max(int(reached[0]) + 1, _SMALLEST_AUTOMATIC), limit) if len(reached) else limit
