"""Lanczos iterations on a filter, in the space that the known eigenvectors leave free.

Vectors are rows here, so that each is contiguous.
"""

from collections.abc import Callable
from operator import isub

import numpy as np
from scipy import linalg

from slepwidget.errors import ConvergenceError
from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.crew import Crew
from slepwidget.spectral.filters import Filter

_EPSILON = float(np.finfo(float).eps)
_TOLERANCE = 1e-13
_MOST_RESTARTS = 20
_MOST_CHECK_STEPS = 2000
# The chance that one random vector is too nearly orthogonal to a missed eigenvector to show it.
_OVERSIGHT = 2e-4
_ENTRIES_AT_ONCE = 2**20


def capacity(count: int, block: int) -> int:
    """How many Lanczos vectors a search for `count` eigenvectors may hold."""
    return int(2.4 * count) + 40 + 8 * block + 12 * min(block, 8)


class Lanczos:
    """Block Lanczos with full re-orthogonalisation, and thick restarts when its room is full."""

    def __init__(
        self, filter_: Filter, known: Floats, block: int, crew: Crew, random: np.random.Generator
    ) -> None:
        self._filter, self._known, self._block = filter_, known, block
        self._crew, self._random = crew, random

    def converge(
        self, count: int, above: float, report: Callable[[float], None]
    ) -> tuple[Floats, Floats]:
        """The filter's `count` leading eigenvectors, or those with a gain `above` if fewer.

        A block of b vectors finds b members of a tie, perhaps no more. So each vector comes with
        its share of the random start, and the shares of a tie sum to an estimate of its size.
        """
        block, length = self._block, self._known.shape[1]
        free = length - len(self._known)
        room = min(capacity(count, block), free - block)
        self._rows = np.empty((room + block, length))
        self._projected = np.zeros((room + block, room + block))
        self._rows[:block] = self._orthonormal(self._random.standard_normal((block, length)), 0)
        start = np.eye(block, room + block)
        size = coupled = restarts = steps = 0
        next_look = min(count, 8 * block)
        while True:
            self._extend(size, coupled)
            coupled, size, steps = size, size + block, steps + block
            report(steps / np.hypot(steps, capacity(count, block) / 2))
            full = size + block > room
            if size < next_look and not full:
                continue

            gains, mixing, converged = self._ritz_pairs(size)
            shares = np.square(start[:, :size] @ mixing).mean(axis=0) * free
            wanted = min(count, int(np.count_nonzero(gains > above)))
            done = int(np.argmin(np.append(converged, False)))
            in_a_large_tie = shares[: min(done, wanted)].sum() > 3 * count + 100
            if 0 < wanted <= done or in_a_large_tie or (full and restarts == _MOST_RESTARTS):
                keep = np.flatnonzero(converged[:wanted])
                found = mixing[:, keep].T @ self._rows[:size]
                del self._rows
                return found, shares[keep]
            if full:
                keep_count = min((wanted + size) // 2, size - block)
                start[:, :keep_count] = start[:, :size] @ mixing[:, :keep_count]
                start[:, keep_count:] = 0
                self._restart(gains[:keep_count], mixing[:, :keep_count])
                coupled, size, restarts = 0, keep_count, restarts + 1
            # A look costs size³, which only matters beside the steps of a small graph.
            next_look = size + max((wanted - done) // 2, size * size // length)

    def _extend(self, size: int, coupled: int) -> None:
        """Add a block after the one at `size`, which is coupled to the rows from `coupled` on."""
        rows, projected, end = self._rows, self._projected, size + self._block
        width = self._filter.width

        def advance(first: int) -> Floats:
            some = first if width == 1 else slice(first, min(first + width, end))
            vectors = self._filter(rows[some])
            vectors -= projected[some, coupled:size] @ rows[coupled:size]
            projected[some, size:end] = vectors @ rows[size:end].T
            vectors -= projected[some, size:end] @ rows[size:end]
            return vectors

        remainder = np.vstack(self._crew.map(advance, range(size, end, width)))
        following = rows[end : end + self._block]
        following[:] = self._orthonormal(remainder.copy(), end)
        projected[end : end + self._block, size:end] = following @ remainder.T

    def _orthonormal(self, block: Floats, size: int) -> Floats:
        """Orthonormal rows that span what `block` adds to the known and the first `size` rows."""
        for _ in range(4):
            before = np.linalg.norm(block, axis=1)
            for rows in (self._known, self._rows[:size]):
                if len(rows):
                    self._remove(rows, block)
            columns, triangle = linalg.qr(
                block.T, mode="economic", overwrite_a=True, check_finite=False
            )
            block, after = columns.T, np.abs(np.diag(triangle))
            if (after > 0.3 * before).all():
                break
            spent = after <= _EPSILON * before
            block[spent] = self._random.standard_normal((spent.sum(), block.shape[1]))
        return block

    def _remove(self, rows: Floats, block: Floats) -> None:
        """Take from `block` its projection on the orthonormal `rows`, in place."""
        if len(block) < 4:
            # BLAS is slower on a few rows together than on each alone.
            self._crew.map(lambda row: isub(row, (rows @ row) @ rows), block)
            return
        halves = slice(rows.shape[1] // 2), slice(rows.shape[1] // 2, None)
        overlaps = sum(self._crew.map(lambda half: block[:, half] @ rows[:, half].T, halves))
        self._crew.map(lambda half: isub(block[:, half], overlaps @ rows[:, half]), halves)

    def _ritz_pairs(self, size: int) -> tuple[Floats, Floats, np.ndarray]:
        gains, mixing = np.linalg.eigh(self._projected[:size, :size], UPLO="L")
        gains, mixing = gains[::-1], np.ascontiguousarray(mixing[:, ::-1])
        residuals = self._projected[size : size + self._block, :size] @ mixing
        attainable = _TOLERANCE * np.maximum(gains, 1) + _EPSILON * gains[0] / 100
        return gains, mixing, np.linalg.norm(residuals, axis=0) <= attainable

    def _restart(self, gains: Floats, mixing: Floats) -> None:
        (size, keep), rows, block = mixing.shape, self._rows, self._block
        step = max(1, _ENTRIES_AT_ONCE // size)
        for first in range(0, rows.shape[1], step):
            rows[:keep, first : first + step] = mixing.T @ rows[:size, first : first + step]
        rows[keep : keep + block] = rows[size : size + block]
        coupling = self._projected[size : size + block, :size] @ mixing
        self._projected[:] = 0
        self._projected[:keep, :keep] = np.diag(gains)
        self._projected[keep : keep + block, :keep] = coupling


def nothing_missed(
    filter_: Filter, known: Floats, level: float, crew: Crew, random: np.random.Generator
) -> bool:
    """Whether the rows of `known` span every eigenvector with an eigenvalue below `level`.

    Lanczos on the deflated filter F makes unit vectors p(F) v. While no Ritz value is above
    t = f(level), each p rises beyond t, so v holds at most 1/p(t) of any eigenvector there. A
    random v holds about 1/√N. With two of them, a miss is overlooked less than once in ten million.
    """
    threshold, length = filter_.gain(level), known.shape[1]

    def deflated(vector: Floats) -> Floats:
        return vector - (known @ vector) @ known

    def clears(start: Floats) -> bool:
        current = deflated(deflated(start))
        current /= np.linalg.norm(current)
        previous, beta, height, last_height = np.zeros(length), 0.0, 1.0, 0.0
        for _ in range(_MOST_CHECK_STEPS):
            crew.checkpoint()
            following = filter_(current) - beta * previous
            alpha = float(following @ current)
            following = deflated(following - alpha * current)
            rise = (threshold - alpha) * height - beta * last_height
            beta = float(np.linalg.norm(following))
            if not rise > 0:
                return False
            if rise * _OVERSIGHT > beta * np.sqrt(length):
                return True
            previous, current = current, following / beta
            last_height, height = height, rise / beta
        raise ConvergenceError("The eigenvalues lie too close together to be told apart.")

    return all(crew.map(clears, random.standard_normal((2, length))))
