"""A thorough k-means for a few hundred points: many runs side by side, on their inner products.

Lloyd's iteration sticks early when rows are long, because a point is part of its own centre.
Hartigan's rule allows for that, so every run uses it. The best runs are then shaken and run again.
"""

from collections.abc import Callable

import numpy as np

from slepwidget.arrays import Floats, Ints

_ROUNDING = 1e-13
_MAX_SWEEPS = 100
# A run with few groups is cheap, and there are many ways to bundle the real ones, so more are made.
_FEW_GROUPS, _MORE_RUNS = 8, 3
_RUNS_PER_SURVIVOR = 6
# The search ends when this many shakes in a row have found nothing better.
_PATIENCE = 3
# Among many points a shake costs more and there is always a little to gain, so fewer are made.
_MAX_SHAKES, _POINTS_OVER_ALL_SHAKES = 12, 1400


def search(
    products: Floats,
    k: int,
    starts: int,
    generator: np.random.Generator,
    report: Callable[[float], None],
) -> Ints:
    """The codes of the best `k` groups found. `products` is N × N, of the centred points."""
    lengths = products.diagonal()
    distances = np.maximum(lengths[:, None] + lengths - 2 * products, 0)
    starts *= _MORE_RUNS if k <= _FEW_GROUPS else 1
    survivors = max(starts // _RUNS_PER_SURVIVOR, 1)
    slack = _ROUNDING * lengths.sum()
    runs = _Runs(products, _first_groups(distances, k, starts, generator), k)
    codes, sums = runs.settle(slack)
    failures, shakes = 0, min(_MAX_SHAKES, _POINTS_OVER_ALL_SHAKES // len(products))
    for shake in range(shakes):
        report((shake + 1) / (shakes + 1))
        best = np.unique(np.round(sums / (1000 * slack)), return_index=True)[1][:survivors]
        codes, sums = codes[best], sums[best]
        parents = _Runs(products, codes[np.arange(starts) % len(codes)], k)
        new_codes, new_sums = _Runs(products, parents.shaken(distances, generator), k).settle(slack)
        failures = 0 if new_sums.min() < sums[0] - slack else failures + 1
        codes, sums = np.vstack([codes, new_codes]), np.concatenate([sums, new_sums])
        if failures == _PATIENCE:
            break
    return codes[np.argmax(sums <= sums.min() + slack)]


def _first_groups(distances: Floats, k: int, starts: int, generator: np.random.Generator) -> Ints:
    """Groups around k points. Half the starts favour far points (k-means++), and half do not."""
    n, each = len(distances), np.arange(starts)
    seeds = [generator.integers(n, size=starts)]
    nearest, codes = distances[seeds[0]], np.zeros((starts, n), dtype=np.intp)
    for group in range(1, k):
        odds = np.where(each[:, None] % 2, nearest > 0, nearest) + np.finfo(float).tiny
        odds[each, np.array(seeds)] = 0
        seeds.append(_draw(odds, generator))
        codes[distances[seeds[-1]] < nearest] = group
        nearest = np.minimum(nearest, distances[seeds[-1]])
    codes[each, np.array(seeds)] = np.arange(k)[:, None]
    return codes


def _draw(odds: Floats, generator: np.random.Generator) -> Ints:
    """One column for each row, in proportion to the odds."""
    totals = odds.cumsum(axis=1)
    return (totals > generator.random((len(odds), 1)) * totals[:, -1:]).argmax(axis=1)


class _Runs:
    """Several groupings of the same points. Arrays are indexed by run, then group, then point."""

    def __init__(self, products: Floats, codes: Ints, k: int) -> None:
        self._products, self._lengths, self._codes = products, products.diagonal(), codes
        members = (codes[:, None] == np.arange(k)[:, None]).astype(float)
        self._sizes = members.sum(axis=2)
        # Each group's sum of points: its product with every point, and with itself.
        self._dots = (members.reshape(-1, len(products)) @ products).reshape(members.shape)
        self._squares = np.einsum("rgp,rgp->rg", members, self._dots)

    def settle(self, slack: float) -> tuple[Ints, Floats]:
        """Move single points until no move lowers the WSS. Returns each run's codes and WSS."""
        runs = np.arange(len(self._codes))
        for _ in range(_MAX_SWEEPS):
            gains = self._gains(runs)
            counts = (gains > slack).sum(axis=1)
            queues = np.argsort(-gains, axis=1, kind="stable")
            for place in range(counts.max()):
                waiting = counts > place
                self._move_if_better(runs[waiting], queues[waiting, place], slack / 2)
            if not len(runs := runs[counts > 0]):
                break
        return self._codes, self._lengths.sum() - (self._squares / self._sizes).sum(axis=1)

    def shaken(self, distances: Floats, generator: np.random.Generator) -> Ints:
        """Each run with many points moved at once, which single moves could not do."""
        runs, k = np.arange(len(self._codes)), self._sizes.shape[1]
        codes = np.where(
            generator.random((len(runs), 1)) < 0.5,
            self._with_centre_moved(distances, generator),
            self._with_patches_moved(distances, generator),
        )
        complete = (codes[:, None] == np.arange(k)[:, None]).any(axis=2).all(axis=1)
        return np.where(complete[:, None], codes, self._codes)

    def _with_centre_moved(self, distances: Floats, generator: np.random.Generator) -> Ints:
        """One centre jumps to a point, and every point goes to its nearest centre."""
        runs = np.arange(len(self._codes))
        groups = generator.integers(self._sizes.shape[1], size=len(runs))
        points = generator.integers(len(distances), size=len(runs))
        to_centres = self._squared_distances(runs)
        # In long rows, two points of a group are twice as far apart as each is from the centre.
        to_centres[runs, groups] = generator.uniform(0.5, 1, (len(runs), 1)) * distances[points]
        return to_centres.argmin(axis=1)

    def _with_patches_moved(self, distances: Floats, generator: np.random.Generator) -> Ints:
        """Two points swap groups, and each takes some of its nearest fellow members along."""
        runs, codes = np.arange(len(self._codes)), self._codes.copy()
        pairs = generator.integers(len(distances), size=(2, len(runs)))
        groups = self._codes[runs, pairs]
        for points, old, new in zip(pairs, groups, groups[::-1], strict=True):
            fellows = np.where(self._codes == old[:, None], distances[points], np.inf)
            ranks = fellows.argsort(axis=1, kind="stable").argsort(axis=1)
            counts = generator.uniform(0, 0.6, len(runs)) * self._sizes[runs, old]
            codes = np.where(ranks < counts[:, None], new[:, None], codes)
        return codes

    def _squared_distances(self, runs: Ints) -> Floats:
        sizes = self._sizes[runs, :, None]
        distances = self._dots[runs]
        distances *= -2 / sizes
        distances += self._squares[runs, :, None] / sizes**2
        distances += self._lengths
        return distances

    def _gains(self, runs: Ints) -> Floats:
        """For each run and point, by how much the point's best move would lower the WSS."""
        costs, sizes, codes = self._squared_distances(runs), self._sizes[runs], self._codes[runs]
        each = np.arange(len(runs))[:, None]
        own = (each, codes, np.arange(codes.shape[1]))
        saved = costs[own] * _leaving(sizes)[each, codes]
        costs *= (sizes / (sizes + 1))[:, :, None]
        costs[own] = np.inf
        return saved - costs.min(axis=1)

    def _move_if_better(self, runs: Ints, points: Ints, slack: float) -> None:
        each, sizes, old = np.arange(len(runs)), self._sizes[runs], self._codes[runs, points]
        dots, lengths = self._dots[runs, :, points], self._lengths[points]
        costs = lengths[:, None] + (self._squares[runs] / sizes - 2 * dots) / sizes
        saved = costs[each, old] * _leaving(sizes[each, old])
        costs *= sizes / (sizes + 1)
        costs[each, old] = np.inf
        new = costs.argmin(axis=1)
        each = each[saved - costs[each, new] > slack]
        runs, points, rows = runs[each], points[each], self._products[points[each]]
        for groups, sign in ((old[each], -1), (new[each], 1)):
            self._squares[runs, groups] += 2 * sign * dots[each, groups] + lengths[each]
            self._dots[runs, groups] += sign * rows
            self._sizes[runs, groups] += sign
        self._codes[runs, points] = new[each]


def _leaving(sizes: Floats) -> Floats:
    """The WSS that a point takes out of its group, per squared distance. A last point stays."""
    return (sizes > 1) * sizes / np.maximum(sizes - 1, 1)
