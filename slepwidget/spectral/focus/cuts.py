"""Checking each cut of the Ritz vectors against the selection's true energies at its W."""

from typing import NamedTuple

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.counting import Counts, quadrature_error
from slepwidget.eigensolver.krylov import BlockKrylov
from slepwidget.eigensolver.quadrature import LanczosQuadrature
from slepwidget.eigensolver.workers import Workers
from slepwidget.spectral.focus.neighbourhood import Region

#: The true count is taken to lie within these standard errors of its estimate. The first is wider,
#: since a W that is one too large can take in a whole tie. It fails once in 4,000 times.
STANDARD_ERRORS = -3.5, 2.5
#: A level that may be further than this share of W from the W-th eigenvalue is inside a tie.
MOST_COUNT_ERROR = 0.12
# A cut may move from its level to where the energies fit better, since a region's eigenvalues are
# a little off. This cost for each e-fold of its size keeps it there if they fit as well.
_COST_OF_MOVING = 0.2


class Energies(NamedTuple):
    """The `estimates` for each probe (rows) at each level of `counts`, and their `errors`.

    They were found on a region of so many `nodes`.
    """

    counts: Counts
    estimates: Floats
    errors: Floats
    nodes: int

    def trace_at(self, bandwidth: float | Ints) -> Floats:
        """The sum over the probes."""
        return np.asarray(self.estimates.sum(axis=0)[self.counts.index_of(bandwidth)])


class Probes:
    """Finds the energies of `columns` on a region by Lanczos quadrature, which holds no basis."""

    def __init__(self, region: Region, columns: Floats, workers: Workers) -> None:
        def times(vector: Floats) -> Floats:
            workers.raise_if_cancelled()
            return region.matrix @ vector

        starts, self._nodes = region.spread(columns), len(region.rows)
        self._totals, self._workers = np.square(starts).sum(axis=1, keepdims=True), workers
        self._runs = [LanczosQuadrature(times, start) for start in starts / np.sqrt(self._totals)]

    def energies(self, counts: Counts) -> Energies:
        levels, steps = counts.levels, counts.steps
        found = self._workers.map(lambda run: run.energy_below(levels, steps), self._runs)
        shares, doubts = np.swapaxes(found, 0, 1)
        return Energies(
            counts, self._totals * shares, self._totals * quadrature_error(doubts), self._nodes
        )


class Cuts(NamedTuple):
    """Rising `bandwidths`, each with its level's index, and the `sizes` of the cuts that fit them.

    A μ can be off by its cut's `spread`, within which the true energies are known at that W, and
    by its `miss`, by which the Ritz vectors' energies differ from them.
    """

    bandwidths: Ints
    indices: Ints
    sizes: Ints
    spreads: Floats
    misses: Floats

    @classmethod
    def of(cls, true: Energies, space: BlockKrylov, overlaps: Floats, members: Floats) -> "Cuts":
        """`overlaps` are those of some directions (rows) with the Ritz vectors.

        Each of the first probes of `true` is the sum of the directions in a column of `members`.
        """
        counts, ends = true.counts, np.append(0, space.tie_ends)
        bandwidths, indices, first, last = _bandwidths(counts)
        estimates, errors = true.estimates[: members.shape[1]], true.errors[: members.shape[1]]
        least, most = (estimates - errors)[:, first], (estimates + errors)[:, last]

        def energies_at_ends(rows: Floats) -> Floats:
            return np.cumsum(np.pad(rows**2, ((0, 0), (1, 0))), axis=1)[:, ends]

        found = energies_at_ends(members.T @ overlaps)
        misses = np.zeros((len(bandwidths), len(ends)))
        for middle, own in zip((least + most) / 2, found, strict=True):
            misses = np.maximum(misses, np.abs(middle[:, None] - own))
        at_level = np.searchsorted(space.values, counts.levels[indices])
        moved = np.abs(np.log((ends + 1) / (at_level[:, None] + 1)))
        fits = np.argmin(misses + _COST_OF_MOVING * moved, axis=1)

        # A probe's range is shared by those of its directions that are entering the band. Its ends
        # are unlikely, so the spread is a third of it and not half.
        mu = energies_at_ends(overlaps)[:, fits]
        entering = (members.T @ (4 * mu * (1 - mu))).clip(1)
        spreads = (np.abs(most - least) / 3 / entering).max(axis=0)
        return cls(bandwidths, indices, ends[fits], spreads, misses[np.arange(len(fits)), fits])

    @property
    def errors(self) -> Floats:
        """Both together, as independent errors. Infinite for a cut with no vector or over W."""
        is_valid = (self.sizes > 0) & (self.sizes <= self.bandwidths)
        return np.where(is_valid, np.hypot(self.spreads, self.misses), np.inf)

    def best_for_each_size(self, among: Ints, anchor: int) -> Ints:
        """The most accurate of these cuts with which sizes and bandwidths both rise strictly."""
        kept = np.array([anchor])
        for cut in among[np.argsort(self.errors[among], kind="stable")]:
            if ((self.sizes[kept] - self.sizes[cut]) * (kept - cut) > 0).all():
                kept = np.append(kept, cut)
        return np.sort(kept)


def _bandwidths(counts: Counts) -> tuple[Ints, Ints, Ints, Ints]:
    """Each W outside the large ties, with the index of its likely, lowest and highest level."""
    noise = np.outer(STANDARD_ERRORS, counts.noise)
    margins = (noise + np.outer([-1, 1], counts.errors)).round()
    fewest, most = np.maximum.accumulate(counts.counts + margins, axis=1)
    # Just below a tie, only `fewest` is a safe W.
    bandwidths = np.unique(np.append(counts.counts, fewest).astype(int).clip(1))
    at = counts.index_of(bandwidths)
    off = np.maximum(counts.errors[at], counts.counts[at] + noise[0, at] - bandwidths)
    bandwidths = bandwidths[off <= MOST_COUNT_ERROR * bandwidths]
    first, last = (np.searchsorted(side[:-1], bandwidths) for side in (most, fewest))
    # W = N takes every eigenvector, whatever the counts.
    first[-1] = last[-1] = len(counts.levels) - 1
    return bandwidths, counts.index_of(bandwidths), first, last
