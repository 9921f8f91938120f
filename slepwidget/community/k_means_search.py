"""A thorough k-means for a few hundred points: many runs side by side, on their inner products.

In many dimensions Lloyd's iteration gets stuck, because each point pulls its own centre towards it.
So every run uses Hartigan's rule: move one point if that lowers the within-cluster sum of squares
(WSS) once the centres have shifted. In each later round, the best runs (the parents) are perturbed
and run again.
"""

from collections.abc import Callable

import numpy as np

from slepwidget.arrays import Floats, Ints

# A gain below this share of the total sum of squares is only rounding.
_ROUNDING = 1e-13
_MAX_PASSES = 100
# A small k gets more runs: each is cheap, and the true groups can be merged in many ways.
_FEW_GROUPS, _RUNS_FACTOR = 8, 3
_RUNS_PER_PARENT = 6
# The search ends when this many rounds in a row have found nothing better.
_PATIENCE = 3
# More points get fewer rounds: each costs more, and tiny gains would keep the search going.
_MAX_ROUNDS, _POINTS_OVER_ALL_ROUNDS = 12, 1400


def search(
    products: Floats,
    k: int,
    starts: int,
    generator: np.random.Generator,
    report: Callable[[float], None],
) -> Ints:
    """The codes of the best `k` groups found. `products` is N × N, of the centred points."""
    lengths = products.diagonal()  # squared, like every length and distance in this file
    distances = np.maximum(lengths[:, None] + lengths - 2 * products, 0)
    starts *= _RUNS_FACTOR if k <= _FEW_GROUPS else 1
    n_parents = max(starts // _RUNS_PER_PARENT, 1)
    tolerance = _ROUNDING * lengths.sum()
    codes = _first_groups(distances, k, starts, generator)
    codes, sums = _Runs(products, codes, k).converge(tolerance)
    failures, rounds = 0, min(_MAX_ROUNDS, _POINTS_OVER_ALL_ROUNDS // len(products))
    for done in range(1, rounds + 1):
        report(done / (rounds + 1))
        # Runs with nearly equal WSS are taken to be the same, and only one becomes a parent.
        best = np.unique(np.round(sums / (1000 * tolerance)), return_index=True)[1][:n_parents]
        codes, sums = codes[best], sums[best]
        perturbed = _Runs(products, codes, k).perturbed(starts, distances, generator)
        new_codes, new_sums = _Runs(products, perturbed, k).converge(tolerance)
        failures = 0 if new_sums.min() < sums[0] - tolerance else failures + 1
        codes, sums = np.vstack([codes, new_codes]), np.concatenate([sums, new_sums])
        if failures == _PATIENCE:
            break
    return codes[np.argmax(sums <= sums.min() + tolerance)]


def _first_groups(distances: Floats, k: int, starts: int, generator: np.random.Generator) -> Ints:
    """Groups around k points. Half the starts favour far points (k-means++), and half do not."""
    n, each = len(distances), np.arange(starts)
    seeds = [generator.integers(n, size=starts)]
    nearest, codes = distances[seeds[0]], np.zeros((starts, n), dtype=np.intp)
    for group in range(1, k):
        odds = np.where(each[:, None] % 2, nearest > 0, nearest) + np.finfo(float).tiny
        odds[each, np.array(seeds)] = 0
        totals = odds.cumsum(axis=1)
        seeds.append((totals > generator.random((starts, 1)) * totals[:, -1:]).argmax(axis=1))
        codes[distances[seeds[-1]] < nearest] = group
        nearest = np.minimum(nearest, distances[seeds[-1]])
    codes[each, np.array(seeds)] = np.arange(k)[:, None]
    return codes


class _Runs:
    """Several groupings of the same points.

    Group g of run r is row r × k + g of the arrays, since one index is much quicker than two.
    """

    def __init__(self, products: Floats, codes: Ints, k: int) -> None:
        self._products, self._lengths, self._codes = products, products.diagonal().copy(), codes
        self._k, self._rows = k, np.arange(len(codes) * k).reshape(-1, k)
        members = (codes[:, None] == np.arange(k)[:, None]).reshape(-1, len(products)).astype(float)
        self._sizes = members.sum(axis=1).astype(np.intp)
        # For the sum of each group's points: its inner product with every point, and with itself.
        self._dots = members @ products
        self._squares = np.einsum("gp,gp->g", members, self._dots)
        # By group size: the change in WSS as a point joins or leaves, per squared distance.
        sizes = np.arange(len(products) + 1)
        self._joining = sizes / (sizes + 1)
        self._leaving = np.append([0, 0], sizes[2:] / sizes[1:-1])  # 0: never empty a group

    def converge(self, tolerance: float) -> tuple[Ints, Floats]:
        """Move single points until no move lowers the WSS. Returns each run's codes and WSS."""
        runs = np.arange(len(self._codes))
        for _ in range(_MAX_PASSES):
            gains = self._gains(runs)
            is_gain = gains > tolerance
            # Each run tries its points from the largest gain down. Zeroing the rest sorts faster.
            queues = np.argsort(-gains * is_gain, axis=1, kind="stable").T
            is_queued = np.arange(len(queues))[:, None] < is_gain.sum(axis=1)
            for points, waiting in zip(queues, is_queued[is_queued.any(axis=1)], strict=False):
                self._move_if_better(runs[waiting], points[waiting], tolerance / 2)
            if not len(runs := runs[is_queued[0]]):
                break
        explained = (self._squares / self._sizes)[self._rows].sum(axis=1)
        return self._codes, self._lengths.sum() - explained

    def perturbed(self, count: int, distances: Floats, generator: np.random.Generator) -> Ints:
        """`count` copies of the runs, each with many points moved at once."""
        runs, k = np.arange(count) % len(self._codes), self._k
        codes = np.where(
            generator.random((count, 1)) < 0.5,
            self._with_centre_moved(runs, distances, generator),
            self._with_patches_swapped(runs, distances, generator),
        )
        has_every_group = (codes[:, None] == np.arange(k)[:, None]).any(axis=2).all(axis=1)
        return np.where(has_every_group[:, None], codes, self._codes[runs])

    def _with_centre_moved(
        self, runs: Ints, distances: Floats, generator: np.random.Generator
    ) -> Ints:
        """One centre jumps to a point, and every point goes to its nearest centre."""
        groups = generator.integers(self._k, size=len(runs))
        points = generator.integers(len(distances), size=len(runs))
        to_centres = self._squared_distances(runs)
        # In many dimensions, a member's squared distance to another is twice that to their centre.
        scales = generator.uniform(0.5, 1, (len(runs), 1))
        to_centres[np.arange(len(runs)), groups] = scales * distances[points]
        return to_centres.argmin(axis=1)

    def _with_patches_swapped(
        self, runs: Ints, distances: Floats, generator: np.random.Generator
    ) -> Ints:
        """Two points swap groups, and each takes along up to 60% of its group, nearest first."""
        codes = before = self._codes[runs]
        pairs = generator.integers(len(distances), size=(2, len(runs)))
        groups = self._codes[runs, pairs]
        for points, old, new in zip(pairs, groups, groups[::-1], strict=True):
            to_members = np.where(before == old[:, None], distances[points], np.inf)
            ranks = to_members.argsort(axis=1, kind="stable").argsort(axis=1)
            counts = generator.uniform(0, 0.6, len(runs)) * self._sizes[self._rows[runs, old]]
            codes = np.where(ranks < counts[:, None], new[:, None], codes)
        return codes

    def _squared_distances(self, runs: Ints) -> Floats:
        """From each centre to each point, as runs × groups × points."""
        rows = self._rows[runs]
        sizes, distances = self._sizes[rows, None], self._dots[rows]
        distances *= -2 / sizes
        distances += self._squares[rows, None] / sizes**2
        distances += self._lengths
        return distances

    def _gains(self, runs: Ints) -> Floats:
        """For each run and point, by how much the point's best move would lower the WSS."""
        costs, sizes = self._squared_distances(runs), self._sizes[self._rows[runs]]
        n_points = len(self._products)
        groups = self._rows[: len(runs), :1] + self._codes[runs]
        own = groups * n_points + np.arange(n_points)  # flat positions in `costs`
        saved = costs.take(own) * self._leaving[sizes].take(groups)
        costs *= self._joining[sizes, None]
        costs.put(own, np.inf)
        return saved - costs.min(axis=1)

    def _move_if_better(self, runs: Ints, points: Ints, tolerance: float) -> None:
        """Move one point in each run to its best group, if that still lowers the WSS."""
        rows, lengths = self._rows.take(runs, axis=0), self._lengths[points]
        sizes, dots = self._sizes[rows], 2 * self._dots[rows, points[:, None]]
        costs = lengths[:, None] + (self._squares[rows] / sizes - dots) / sizes
        # `old` and `new` are flat positions in these small arrays.
        firsts = self._rows[: len(runs), 0]
        old = firsts + self._codes[runs, points]
        saved = costs.take(old) * self._leaving[sizes.take(old)]
        costs *= self._joining[sizes]
        costs.put(old, np.inf)
        best = costs.argmin(axis=1)
        new = firsts + best
        (moves,) = (saved - costs.take(new) > tolerance).nonzero()
        if not len(moves):
            return
        old, new, points, lengths = old[moves], new[moves], points[moves], lengths[moves]
        left, joined, products = rows.take(old), rows.take(new), self._products.take(points, axis=0)
        self._codes[runs[moves], points] = best[moves]
        self._sizes[left] -= 1
        self._sizes[joined] += 1
        self._squares[left] += lengths - dots.take(old)
        self._squares[joined] += lengths + dots.take(new)
        self._dots[left] -= products
        self._dots[joined] += products
