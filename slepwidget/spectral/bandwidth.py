"""The bandwidth: what a valid one is, and which to use when none is given."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from slepwidget.errors import InputError
from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.sizes import default_size

if TYPE_CHECKING:
    from slepwidget.spectral import Eigenbasis

_FEWEST = 3
_WITHOUT_SELECTION = 50
_ENOUGH_TRACE = 5.0
# A symmetric graph meets the target exactly, and rounding must not decide the matter.
_TRACE_SLACK = 1e-6
# Of the largest degree, which bounds the operator's norm. Modularity always has an eigenvalue 0.
_ZERO_EIGENVALUE = 1e-10
_ROWS_AT_ONCE = 2048


def checked_bandwidth(bandwidth: object, n_nodes: int) -> int:
    """`bandwidth` as an int, or an error that says what one is."""
    if isinstance(bandwidth, Real) and not isinstance(bandwidth, bool):
        number = float(bandwidth)
        if number.is_integer() and 1 <= number <= n_nodes:
            return int(number)
    raise InputError(
        f"The bandwidth is a number of eigenvectors: a whole number from 1 to {n_nodes:,}, "
        f"the number of nodes, or None to have one picked. It was {bandwidth!r}."
    )


def positive_count(basis: Eigenbasis) -> int:
    """How many of the eigenvalues held are above zero by more than rounding."""
    return int(np.count_nonzero(basis.values > _ZERO_EIGENVALUE * basis.graph.degrees.max()))


def auto_limit(basis: Eigenbasis) -> int:
    """The largest bandwidth that the automatic choice may pick, before ties round it up.

    It is the default size of a basis or, for modularity, the last positive eigenvalue. This does
    not grow the basis, so a limit beyond `basis.size` only means "not within this basis".
    """
    limit = most = default_size(len(basis.graph))
    if basis.operator == "modularity" and (positive := positive_count(basis)) < basis.size:
        limit = min(limit, positive)
    limit = min(max(limit, _FEWEST), len(basis.graph))
    if limit <= basis.size and basis.round_up(limit) > most:
        # The default basis stops short of a very large tie, which this one was grown through.
        limit = min(limit, basis.at_default_size().size)
    return limit


def pick_bandwidth(basis: Eigenbasis, weights: Floats) -> int:
    """The smallest W ≥ 3 at which trace C reaches min(5, ΣS/4), rounded up to the end of its tie.

    With nothing selected it is min(50, N/4). Neither passes `auto_limit`. A basis too small to
    tell is grown, so the answer is the same for every size; one from arrays stops at its end.
    """
    wanted = _wanted(basis, weights)
    if wanted > basis.size:
        basis = basis.at_default_size()
        wanted = _wanted(basis, weights)
    return int(basis.round_up(min(wanted, basis.size)))


def _wanted(basis: Eigenbasis, weights: Floats) -> int:
    limit = auto_limit(basis)
    rows = np.flatnonzero(weights > 0)
    if not len(rows):
        return min(max(min(_WITHOUT_SELECTION, len(weights) // 4), _FEWEST), limit)
    vectors = basis.vectors[:, :limit]
    diagonal = np.zeros(vectors.shape[1])
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        diagonal += weights[some] @ np.square(vectors[some], dtype=np.float64)
    target = min(_ENOUGH_TRACE, weights.sum() / 4) * (1 - _TRACE_SLACK)
    reached = np.flatnonzero(np.cumsum(diagonal) >= target)
    return min(max(int(reached[0]) + 1, _FEWEST), limit) if len(reached) else limit
