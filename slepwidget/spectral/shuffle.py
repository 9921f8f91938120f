"""Random selections of the same size and similar degrees.

js/src/solver/shuffle.ts draws the very same ones. That is why the random numbers are a hash of
the node and the draw, and do not come from NumPy.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slepwidget.arrays import Floats

_SMALLEST_STRATUM = 8
_EQUAL_DEGREE = 1e-9
# A node's sort key is its stratum, followed by this many random bits.
_KEY_BITS = 28


class Shuffler:
    """Permutes a selection's weights among nodes of similar degree."""

    def __init__(self, degrees: Floats, weights: Floats, seed: int = 0) -> None:
        strata = stratify(degrees, weights)
        nodes = np.flatnonzero(np.bincount(strata, weights)[strata] > 0)
        self._nodes = nodes[np.argsort(strata[nodes], kind="stable")]
        self._strata = strata[self._nodes] << _KEY_BITS
        self._hashes = _hash32(self._nodes)
        self._weights = weights
        self._seed = _hash32([int(seed) % 2**32])

    def draw(self, number: int) -> Floats:
        """The weights of one draw. The same number gives the same draw."""
        keys = _hash32(self._hashes ^ _hash32(self._seed + (number + 1))) >> (32 - _KEY_BITS)
        order = np.argsort(self._strata | keys, kind="stable")
        drawn = np.zeros(len(self._weights))
        drawn[self._nodes] = self._weights[self._nodes[order]]
        return drawn


def stratify(degrees: Floats, weights: Floats) -> NDArray[np.int64]:
    """Each node's stratum (range of degrees), from the highest down. Equal degrees share one.

    A stratum has at least 8 nodes, and is widened until it has enough unselected ones: otherwise
    a selection of all the hubs could only be drawn as itself. It has enough when its selected
    share is at most halfway between that of the whole graph and 1.
    """
    n = len(degrees)
    order = np.argsort(-degrees, kind="stable")
    n_selected = [0, *np.cumsum(2 * weights[order] > weights.max()).tolist()]

    def is_wide_enough(start: int, end: int) -> bool:
        size = end - start
        return (
            size >= _SMALLEST_STRATUM
            and 2 * n * (n_selected[end] - n_selected[start]) <= (n + n_selected[n]) * size
        )

    falling = degrees[order]
    starts = [0]
    for end in (np.flatnonzero(falling[1:] < falling[:-1] * (1 - _EQUAL_DEGREE)) + 1).tolist():
        if is_wide_enough(starts[-1], end):
            starts.append(end)
    while len(starts) > 1 and not is_wide_enough(starts[-1], n):
        starts.pop()
    strata = np.empty(n, dtype=np.int64)
    strata[order] = np.repeat(np.arange(len(starts)), np.diff([*starts, n]))
    return strata


def _hash32(values: ArrayLike) -> NDArray[np.uint32]:
    """MurmurHash3's finaliser: it maps each 32-bit number to an unrelated one."""
    bits = np.asarray(values).astype(np.uint32)
    bits ^= bits >> 16
    bits *= 0x85EBCA6B
    bits ^= bits >> 13
    bits *= 0xC2B2AE35
    bits ^= bits >> 16
    return bits
