"""Block Lanczos from the selection, with more steps or more nodes until it passes its checks."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.eigensolver.workers import Workers
from slepwidget.errors import ConvergenceError
from slepwidget.graph import Graph
from slepwidget.spectral.bandwidth import expected_bandwidth, target_trace
from slepwidget.spectral.focus.cuts import BandEnd, counter_and_scale, cuts_around
from slepwidget.spectral.focus.leakage import any_leaks
from slepwidget.spectral.focus.neighbourhood import neighbourhoods
from slepwidget.spectral.focus.space import KrylovSpace, Region
from slepwidget.spectral.focus.trace import trace_function
from slepwidget.spectral.operators import Operator

# A concentrated vector may have 3% of its energy past 1.25 W. The check is made at 1.18 W, because
# W is an estimate.
_MOST_LEAKAGE = 0.03
_LEAKAGE_PAST = 1.18
# The basis keeps cuts up to the first of these multiples of W at which the leakage is below 10%.
_HEADROOMS = (2.0, 1.4)
_MOST_LEAKAGE_IN_HEADROOM = 0.1
# The starting block must hold this share of each concentrated vector's part in the selection.
_LEAST_OVERLAP = 0.85
_FIRST_STEPS = 10
# If a band has no Ritz value after this many steps, its eigenvectors vanish on the selection.
_STEPS_TO_BE_SURE = 40
_MOST_ROUNDS = 40
_MOST_RESTARTS = 3
# An automatic bandwidth is multiplied by this, if the leakage check then passes in this region.
_NARROWER = 0.85
# A band grows by this factor where neither more steps nor more nodes can help.
_WIDER = 1.05
# An estimated W is multiplied by this, so that trace C ends just past its target and not short.
_BANDWIDTH_MARGIN = 1.03
# A modularity eigenvalue is positive if its level is below this.
_POSITIVE_LEVEL = -1e-10
# Block sizes within this factor of each other count as about the same.
_BLOCK_TOLERANCE = 1.25

_Remedy = Literal["more steps", "more nodes", "wider band"]


class TooManyEntries(Exception):
    """The Krylov space would be larger than the caller allows."""


class FocusSolver:
    """Solves the focused basis of one selection, which must not be empty.

    Each Krylov space starts from the last one's leading Slepian vectors on the selection. That is
    a subspace iteration, and it begins with random vectors.
    """

    def __init__(
        self,
        graph: Graph,
        operator: Operator,
        weights: Floats,
        workers: Workers,
        report: Callable[[float], None],
    ) -> None:
        self.graph, self.operator, self.weights = graph, operator, weights
        self._counter, self.scale = counter_and_scale(graph, operator)
        self._matrix, self._workers, self._report = self._counter.matrix, workers, report
        self._random, self._done = np.random.default_rng(0), 0.0
        self._neighbourhoods = neighbourhoods(graph, weights)
        # The latest Slepian vectors' parts in the selection, as columns.
        self._leading = np.empty((0, 0))
        self._take_more_nodes()

    def automatic_bandwidth(self) -> int:
        """The estimated W at which trace C reaches its target."""
        target = target_trace(self.weights)
        band = self.band(math.ceil(expected_bandwidth(self.weights)))
        band = self.band(self._bandwidth_at_trace(target, self._region, band))
        # Two rough solves give leading vectors, with which the second estimate is far better.
        for _ in range(2):
            space = self._new_space(band, self._block_size(target))
            self._grow(space, band, _FIRST_STEPS)
        rows = self._region.rows[self._region.selected]
        whole = Region(np.arange(len(self._matrix)), self._matrix, rows, self._region.sqrt_weights)
        return self.band(self._bandwidth_at_trace(target, whole, band)).bandwidth

    def band(self, bandwidth: int) -> BandEnd:
        """Where the band ends: at `bandwidth`, or at the end of the large tie that it lies in."""
        # Each component gives a Laplacian the eigenvalue 0, and a band holds all of those.
        least = 1 if self.operator == "modularity" else self.graph.n_components
        bandwidth = min(max(bandwidth, least), len(self._matrix))
        return BandEnd.at(bandwidth, self._counter.near(bandwidth, self._workers))

    def solve(
        self, bandwidth: int, may_narrow: bool, most_entries: float
    ) -> tuple[KrylovSpace, BandEnd]:
        """A Krylov space of at most `most_entries` entries, and the band at which it does not leak.

        With `may_narrow`, that band can be a little narrower than `bandwidth`.
        """
        band = self.band(bandwidth)
        block = self._block_size(band.bandwidth * float(self.weights.mean()))
        space, steps, restarts = None, _FIRST_STEPS, 0
        for _ in range(_MOST_ROUNDS):
            if len(self._region.rows) * block * steps > most_entries:
                raise TooManyEntries
            space = space or self._new_space(band, block)
            self._grow(space, band, steps)
            needed = self._needed_block(space, band)
            is_too_small = needed > _BLOCK_TOLERANCE * block
            if is_too_small or (restarts < _MOST_RESTARTS and _needs_restart(space, band)):
                space, block, restarts = None, max(block, needed), restarts + 1
                continue

            remedy = self._remedy(space, band)
            if remedy is None:
                return space, band
            if may_narrow and not self._is_whole_graph:
                narrower = BandEnd.at(round(_NARROWER * band.bandwidth), band.counting)
                if self._remedy(space, narrower) is None:
                    return space, narrower
            if remedy == "more steps":
                steps += steps // 2
            elif remedy == "more nodes":
                self._take_more_nodes()
                space, restarts = None, 0
            else:
                band, space = self._wider_band(space, band), None
        raise ConvergenceError(
            "The focused basis did not converge. Very uneven weights can cause this: "
            "try graph.binary(), or another operator."
        )

    def usable_cuts(self, space: KrylovSpace, band: BandEnd) -> dict[int, int]:
        """The cuts up to `band`, and those past it that leak little, so the knob can go higher."""
        cuts = cuts_around(band, space.values, _HEADROOMS[0] * band.bandwidth)
        for headroom in (*_HEADROOMS, 1):
            cuts = {w: size for w, size in cuts.items() if w <= headroom * band.bandwidth}
            if (widest := max(cuts)) == band.bandwidth:
                break
            last = BandEnd(widest, space.values[cuts[widest] - 1], band.counting)
            slepians = space.slepians(last.level)
            weakest = space.vectors(slepians.mixing[:, [slepians.n_checked - 1]])
            if not self._leaks(space, weakest, last, _MOST_LEAKAGE_IN_HEADROOM):
                break
        return cuts

    def _remedy(self, space: KrylovSpace, band: BandEnd) -> _Remedy | None:
        """What the space needs before its Slepian vectors are band-limited, if anything."""
        slepians = space.slepians(band.level)
        if not len(slepians.concentrations):
            # The selection has next to no energy in the band.
            if not self._is_whole_graph:
                return "more nodes"
            is_certain = space.is_invariant or space.steps > _STEPS_TO_BE_SURE
            return "wider band" if is_certain else "more steps"
        # The least concentrated vectors usually leak most, so they are checked first.
        vectors = space.vectors(slepians.mixing[:, : slepians.n_checked])[::-1]
        if self._leaks(space, vectors, band, _MOST_LEAKAGE, locally=True):
            return "wider band" if space.is_invariant else "more steps"
        if not self._is_whole_graph and self._leaks(space, vectors, band, _MOST_LEAKAGE):
            return "more nodes"
        return None

    def _leaks(
        self,
        space: KrylovSpace,
        vectors: Floats,
        band: BandEnd,
        allowed: float,
        locally: bool = False,
    ) -> bool:
        """Whether any vector leaks more than `allowed` in the graph, or `locally` in the region."""
        if _LEAKAGE_PAST * band.bandwidth >= len(self._matrix):
            return False
        matrix, rows = space.region.matrix, vectors
        if not locally:
            matrix, rows = self._matrix, np.zeros((len(vectors), len(self._matrix)))
            rows[:, space.region.rows] = vectors
        # Quadrature must resolve finer detail than the polynomial that made the vectors.
        steps = 2 * space.steps * space.degree + 20
        return any_leaks(matrix, rows, band.level_at(_LEAKAGE_PAST), allowed, steps, self._workers)

    @property
    def _is_whole_graph(self) -> bool:
        return len(self._region.rows) == len(self._matrix)

    def _take_more_nodes(self) -> None:
        """Move on to the next, larger neighbourhood of the selection."""
        self._region = Region.of(self._matrix, next(self._neighbourhoods), self.weights)
        if len(self._leading) != len(self._region.selected):
            self._leading = np.empty((len(self._region.selected), 0))

    def _wider_band(self, space: KrylovSpace, band: BandEnd) -> BandEnd:
        """A band a little wider than this one, and wide enough for the first Ritz value."""
        first = space.values.min(initial=space.cutoff)
        least = max(band.counting.count_below(first), band.bandwidth)
        return self.band(math.ceil(_WIDER * least))

    def _bandwidth_at_trace(self, trace: float, region: Region, near: BandEnd) -> int:
        """The W at which trace C reaches `trace`, or the last positive modularity eigenvalue."""
        counting, leading = near.counting, self._leading[:, : self._block_size(trace)]
        traces = trace_function(region, leading, counting.steps, self._workers)
        count = _BANDWIDTH_MARGIN * counting.count_below(traces.level_of(trace))
        if self.operator == "modularity":
            last_positive = counting.outside_ties(_POSITIVE_LEVEL, direction=-1)
            count = min(count, counting.count_below(last_positive))
        return int(count)

    def _block_size(self, trace: float) -> int:
        """A margin above the `trace` or so concentrated vectors; at most one per selected node."""
        wanted, selected = math.ceil(1.5 * trace) + 5, len(self._region.selected)
        return selected if selected <= _BLOCK_TOLERANCE * wanted else wanted

    def _needed_block(self, space: KrylovSpace, band: BandEnd) -> int:
        """The block size that the Slepian vectors found so far call for."""
        slepians, (selected, block) = space.slepians(band.level), space.start.shape
        mu = np.append(slepians.concentrations, np.zeros(block))
        # Subspace iteration is slow if the block's last μ are near those that are wanted. That
        # happens in a small scattered selection, so there the block gets a vector for each node.
        is_slow = mu[max(block - 3, 0)] > mu[slepians.n_checked - 1] / 2
        return selected if is_slow and selected <= 4 * block else self._block_size(mu.sum())

    def _new_space(self, band: BandEnd, block: int) -> KrylovSpace:
        """At least two starting vectors are random, to find what the leading ones miss."""
        leading = self._leading[:, : max(block - 2, 0)]
        random = self._random.standard_normal((len(leading), block - leading.shape[1]))
        start = np.linalg.qr(np.hstack([leading, random]))[0]
        return KrylovSpace(self._region, start, band, self._workers)

    def _grow(self, space: KrylovSpace, band: BandEnd, steps: int) -> None:
        # The number of rounds is unknown, so each takes a fifth of the remaining progress bar.
        done, share = self._done, (1 - self._done) / 5
        space.grow_to(steps, lambda fraction: self._report(done + share * fraction))
        self._done += share
        # The next space starts from the Slepian vectors of a slightly wider band, so that it is
        # also accurate for bandwidths above this one.
        self._leading = space.slepians(band.level_at(_LEAKAGE_PAST)).directions


def _needs_restart(space: KrylovSpace, band: BandEnd) -> bool:
    """Whether the Slepian vectors' parts in the selection are still far from the starting block."""
    slepians = space.slepians(band.level)
    overlaps = space.start.T @ slepians.directions[:, : slepians.n_checked]
    return bool((np.square(overlaps).sum(axis=0) < _LEAST_OVERLAP).any())
