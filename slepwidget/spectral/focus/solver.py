"""Block Lanczos from the selection, with more steps or more nodes until it passes its check."""

import math
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.counting import Counts, EigenvalueCounter
from slepwidget.eigensolver.krylov import BlockKrylov, low_pass
from slepwidget.eigensolver.workers import Workers
from slepwidget.graph import Graph
from slepwidget.memory import require_memory
from slepwidget.spectral.bandwidth import expected_bandwidth, target_trace
from slepwidget.spectral.conventions import signs
from slepwidget.spectral.focus.cuts import MOST_COUNT_ERROR, STANDARD_ERRORS, Cuts, Energies, Probes
from slepwidget.spectral.focus.neighbourhood import Region
from slepwidget.spectral.operators import OPERATORS, Operator, null_count, operator_matrix
from slepwidget.spectral.sizes import default_size

#: A basis keeps its accurate cuts up to this multiple of its W, so that the knob can go higher.
HEADROOM = 1.5
# A cut is accurate if no μ can be further off than this. The true error is mostly far less.
_TOLERANCE = 0.07
# The cut that is solved for may be this factor from the aim. Each round that finds none multiplies
# the factor by this again, and from the third also that cut's tolerance, to bound the time.
_LENIENCE = 1.15
# After this many rounds the tolerance is near 0.3, and no focused result is worth showing.
_MOST_ROUNDS = 12
# A cut below the aim keeps this share of the trace, so a gap costs at most one vector of the five.
_LEAST_TRACE = 0.7
# The first region's least size, which suffices for most communities and for a patch of a lattice.
_FEWEST_NODES, _NODES_PER_SELECTED = 2048, 8
# A region grows by this factor, which about halves the error from cutting it out.
_GROWTH = 4
# The first space has at least this many steps, which resolve a μ to about 0.05, and this many
# vectors, which give one or two nodes some 25 cuts.
_FEWEST_STEPS, _FEWEST_VECTORS = 20, 64
# The directions in a block beyond those that can be concentrated. They speed up its convergence.
_SPARE = 5
# The probes may take this many multiplications a step in all. Past that, directions share a probe.
_PROBE_WORK = 1_500_000
# Smaller shares of the largest weight count as zero, so that a region need not hold their nodes.
_NEGLIGIBLE_WEIGHT = 1e-3
# The exact solver holds about this many vectors for each one that it returns.
_EXACT_VECTORS_HELD = 3
# Exact eigenvectors with this many entries take a few seconds.
_QUICK_ENTRIES = 5_000_000

_counters: WeakKeyDictionary[Graph, dict[Operator, tuple[EigenvalueCounter, float]]]
_counters = WeakKeyDictionary()


def counter_and_scale(graph: Graph, operator: Operator) -> tuple[EigenvalueCounter, float]:
    """A counter for `operator_matrix`, and its scale. Both are cached while the graph lives."""
    known = _counters.setdefault(graph, {})
    if operator not in known:
        matrix, scale = operator_matrix(graph, operator)
        known[operator] = EigenvalueCounter(matrix), scale
    return known[operator]


class RitzBasis(NamedTuple):
    """The fields of a `FocusedBasis` that are solved for."""

    rows: Ints
    values: Floats
    row_vectors: Floats
    tie_ends: Ints
    bandwidths: Ints
    checked_bandwidth: int


class ExactIsBetter(Exception):
    """Exact eigenvectors are the better way to this `bandwidth`."""

    def __init__(self, bandwidth: int) -> None:
        self.bandwidth = bandwidth


class FocusSolver:
    """Solves one focused basis of a selection: for the W that is `wanted`, or the automatic one."""

    def __init__(
        self,
        graph: Graph,
        operator: Operator,
        weights: Floats,
        wanted: int | None,
        workers: Workers,
        report: Callable[[float], None],
    ) -> None:
        self._graph, self._operator, self._wanted = graph, operator, wanted
        self._weights = weights * (weights >= _NEGLIGIBLE_WEIGHT * weights.max())
        self._selected = int(np.count_nonzero(self._weights))
        self._only_positive = OPERATORS[operator].largest_first and not wanted
        self._counter, self._scale = counter_and_scale(graph, operator)
        self._workers, self._report, self._done = workers, report, 0.0
        self._random = np.random.default_rng(0)
        # The latest estimate of the W to solve for, and the size of the next Krylov space.
        self._aim = wanted or math.ceil(expected_bandwidth(self._weights))
        self._size = max(_FEWEST_NODES, _NODES_PER_SELECTED * self._selected)
        self._region, self._steps = self._around(self._size), _FEWEST_STEPS

    def solve(self) -> RitzBasis:
        """The basis whose `checked_bandwidth` is that of the accurate cut nearest to the aim."""
        random = self._rest(np.empty((self._selected, 0)), 0, 4)
        rough = self._measure(Probes(self._region, random, self._workers), 0)
        counts = rough.counts
        concentrated = math.ceil(HEADROOM * rough.trace_at(self._past_tie(counts)))
        start, space = self._leading_directions(concentrated + _SPARE, counts)
        block, checked = start.shape[1], start[:, : max(concentrated, 2 * _SPARE)]
        probes, members = self._probes(start, checked.shape[1])
        true = self._measure(probes, counts.steps)
        for rounds in range(_MOST_ROUNDS):
            self._leave_if_exact_is_better(self._aim, true.counts)
            cuts = Cuts.of(true, space, checked.T @ self._inside(space), members)
            near = self._near_aim(cuts, true, _LENIENCE ** (rounds + 1))
            accurate = near[cuts.errors[near] <= _TOLERANCE * _LENIENCE ** max(rounds - 1, 0)]
            certain = near[cuts.spreads[near] <= _TOLERANCE * 2 / 3]
            # A few lucky cuts would give the knob few steps, which is worth one more round.
            if len(accurate) and (rounds or 2 * len(accurate) >= len(certain)):
                break
            if len(certain):
                self._enlarge(checked @ members, true, cuts.indices[certain], cuts.misses[certain])
                space = self._grow(start, self._steps, true.counts)
            # A spread that outlasts five times the steps comes from the count's noise.
            elif not len(near) or true.counts.steps < 5 * counts.steps:
                true = self._measure(probes, true.counts.steps + 1)
        else:
            raise ExactIsBetter(self._aim)

        bandwidth = int(cuts.bandwidths[accurate[0]])
        self._leave_if_exact_is_better(bandwidth, true.counts)
        if block < min(true.trace_at(bandwidth), self._selected):
            # The cut is past a tie that holds more concentrated vectors than the block can find.
            self._aim = self._wanted = bandwidth
            return self.solve()
        return self._basis(space, cuts, accurate[0])

    def _enlarge(self, columns: Floats, true: Energies, indices: Ints, misses: Floats) -> None:
        """Take more nodes if the region's own energies show half of the misses, or else steps."""
        local = Probes(self._region, columns, self._workers).energies(true.counts).estimates
        truncation = np.abs(local - true.estimates[: len(local)]).max(axis=0)[indices]
        nodes = len(self._region.rows)
        # A space with a quarter of the region's dimensions has little left to find there.
        is_used_up = 4 * len(columns.T) * self._steps > nodes
        if nodes < true.nodes and (truncation.mean() > misses.mean() / 2 or is_used_up):
            self._size *= _GROWTH
            self._region = self._around(self._size)
        else:
            self._steps += self._steps // 2

    def _leading_directions(self, block: int, counts: Counts) -> tuple[Floats, BlockKrylov]:
        """A block of directions, in the order in which they enter the band, and the last space.

        This is a subspace iteration: each space starts from the last one's leading directions.
        """
        leading, aim = np.empty((self._selected, 0)), self._past_tie(counts)
        # A block with every selected node needs no rough rounds, which makes up for its size.
        block = self._selected if self._selected <= 2 * block else block
        self._steps = max(self._steps, _FEWEST_VECTORS // block)
        rough_steps = [self._steps // 2] * 2 if block < self._selected else []
        for steps in [*rough_steps, self._steps]:
            space = self._grow(self._completed(leading, block), steps, counts)
            # Directions that enter only past the aim count too, since the aim is still rough.
            fading = np.exp(-np.interp(space.values, counts.levels, counts.counts) / (3 * aim))
            leading = np.linalg.svd(self._inside(space) * fading, full_matrices=False)[0]
        return self._completed(leading, block), space

    def _probes(self, start: Floats, checked: int) -> tuple[Probes, Floats]:
        """Probes of the first directions and then of the rest, and which direction is in which.

        They run two regions further out, or more for fewer directions. That stands for the graph.
        """
        size = self._size * _GROWTH**2 * max(2 * _SPARE // checked, 1)
        wider = self._around(size)
        if len(wider.rows) < size:  # Modularity also ties the selection to the other components.
            wider = self._around(len(self._graph))
        groups = min(checked, max(_PROBE_WORK // wider.matrix.entries.nnz, 2))
        members = np.eye(groups)[np.arange(checked) % groups]
        rest = self._rest(start, checked, math.ceil(groups / 4) if checked < self._selected else 0)
        columns = np.hstack([start[:, :checked] @ members, rest])
        return Probes(wider, columns, self._workers), members

    def _measure(self, probes: Probes, least_steps: int) -> Energies:
        """The probes' energies, which sum to trace C. An automatic aim moves to its target."""
        fewest = default_size(len(self._graph))
        counts = self._counter.near(max(self._aim, fewest), self._workers, least_steps)
        true = probes.energies(counts)
        if not self._wanted:
            at = np.searchsorted(true.estimates.sum(axis=0)[:-1], target_trace(self._weights))
            if self._only_positive and counts.levels[at] >= 0:
                is_resolved = counts.errors <= MOST_COUNT_ERROR * counts.counts
                at = np.flatnonzero((counts.levels < 0) & is_resolved).max(initial=0)
            self._aim = max(int(counts.counts[at]), 1)
        steps = self._counter.near(max(self._aim, fewest), self._workers, counts.steps).steps
        return true if steps == counts.steps else self._measure(probes, steps)

    def _past_tie(self, counts: Counts) -> float:
        """The aim, or about the end of the tie that it lies in."""
        at = counts.index_of(self._aim)
        return float(counts.counts[at] + 2 * counts.errors[at])

    def _near_aim(self, cuts: Cuts, true: Energies, factor: float) -> Ints:
        """The cuts that may serve for the aim, nearest first. A narrower one counts as further."""
        bandwidths = cuts.bandwidths
        least = self._wanted or max(self._aim / factor**2, null_count(self._graph, self._operator))
        may_serve = (least <= bandwidths) & (bandwidths <= factor * self._past_tie(true.counts))
        trace = min(float(true.trace_at(self._aim)), target_trace(self._weights))
        may_serve &= true.trace_at(bandwidths) >= _LEAST_TRACE * trace
        if self._only_positive:
            may_serve &= true.counts.levels[cuts.indices] < 0
        near = np.flatnonzero(may_serve)
        distances = np.log(bandwidths[near] / self._aim)
        return near[np.argsort(np.maximum(distances, -2 * distances), kind="stable")]

    def _leave_if_exact_is_better(self, bandwidth: int, counts: Counts) -> None:
        """The default basis is often at hand, and only an exact one finds where a long tie ends."""
        nodes = len(self._graph)
        if bandwidth <= default_size(nodes):
            raise ExactIsBetter(bandwidth)
        # A W that is surely not past the tie rounds up to its end, and not to the next tie's.
        fewest = int(bandwidth + STANDARD_ERRORS[0] * counts.noise[counts.index_of(bandwidth)])
        before, after = counts.counts[counts.index_of(fewest) - np.array([1, 0])]
        if after - before > bandwidth / 4 and nodes * after <= _QUICK_ENTRIES:
            raise ExactIsBetter(fewest)

    def _around(self, size: int) -> Region:
        return Region.around(self._graph, self._counter.matrix, self._weights, size)

    def _grow(self, start: Floats, steps: int, counts: Counts) -> BlockKrylov:
        """The Krylov space of the directions `start`."""
        nodes, region, workers = len(self._graph), self._region, self._workers
        entries = len(region.rows) * start.shape[1] * steps
        exact_vectors = _EXACT_VECTORS_HELD * max(self._aim, default_size(nodes))
        if entries > nodes * min(exact_vectors, nodes):
            raise ExactIsBetter(self._aim)
        task = f"A focused basis on {len(region.rows):,} nodes"
        require_memory(8 * entries, task, "Lower the bandwidth, or select fewer nodes.")
        level = counts.level_of(HEADROOM * self._past_tie(counts))
        filter_ = low_pass(region.matrix, counts.levels[0], level, counts.levels[-1], workers)
        # The number of spaces is unknown, so each takes a fifth of the remaining progress bar.
        done, share = self._done, (1 - self._done) / 5
        self._done += share

        def report(fraction: float) -> None:
            self._report(done + share * fraction)

        return BlockKrylov(filter_, region.spread(start), steps, workers, report)

    def _inside(self, space: BlockKrylov) -> Floats:
        """S^½ times the Ritz vectors."""
        return self._region.sqrt_weights[:, None] * space.entries(self._region.selected)

    def _basis(self, space: BlockKrylov, cuts: Cuts, solved_for: int) -> RitzBasis:
        """The Ritz vectors with that cut, and with the other accurate ones up to the headroom."""
        bandwidth = int(cuts.bandwidths[solved_for])
        is_offered = (cuts.errors <= _TOLERANCE) & (cuts.bandwidths <= HEADROOM * bandwidth)
        is_offered &= cuts.bandwidths >= null_count(self._graph, self._operator)
        kept = cuts.best_for_each_size(np.flatnonzero(is_offered), solved_for)
        ends, rows = cuts.sizes[kept], self._region.rows
        values = space.values[: ends[-1]] * self._scale + 0.0  # Adding zero turns −0.0 into 0.0.
        vectors = space.vectors(ends[-1])
        return RitzBasis(rows, values, vectors, ends, cuts.bandwidths[kept], bandwidth)

    def _completed(self, directions: Floats, count: int) -> Floats:
        """`count` orthonormal directions. The last two are random, to find what the rest miss."""
        known = directions[:, : count - 2 * (count < self._selected)]
        random = self._random.standard_normal((self._selected, count - known.shape[1]))
        completed = np.linalg.qr(np.hstack([known, random]))[0]
        # LAPACK's signs differ between machines, and would change the probes and so W.
        return completed * signs(completed)

    def _rest(self, directions: Floats, known: int, count: int) -> Floats:
        """Probes whose energies sum to an estimate of trace C past the first `known` directions.

        This is Hutchinson's estimator. Its signs are drawn along the directions where it can,
        which are nearly eigenvectors and so add little variance.
        """
        random = self._random.choice([-1.0, 1.0], (self._selected, count))
        along = self._random.choice([-1.0, 1.0], (directions.shape[1], count))
        along[:known] = 0
        return (random + directions @ (along - directions.T @ random)) / math.sqrt(count or 1)
