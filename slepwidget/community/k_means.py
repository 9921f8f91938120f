"""k-means: the best of many starts, or one start an iteration at a time."""

from dataclasses import replace
from functools import partial

import numpy as np

from slepwidget.build.measurements import ColumnNames
from slepwidget.build.missing_codes import Missing
from slepwidget.checks import whole_number
from slepwidget.community.k_means_search import search
from slepwidget.community.partition import Partition, number_by_first_node
from slepwidget.community.points import Points, PointsLike
from slepwidget.progress import progress
from slepwidget.threads import one_thread

STARTS = 30
# `k_means_search` holds an N × N matrix, so more points than this go to scikit-learn.
_THOROUGH_POINTS = 500
_STARTS_PER_REPORT = 10
_MAX_ITERATIONS = 1000
_MAX_SINGLE_MOVES = 50
# A group with this share of a graph's nodes gets a note.
_DOMINANT_SHARE = 0.8


def kmeans(
    data: PointsLike,
    k: int,
    *,
    starts: int = STARTS,
    seed: int = 0,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> Partition:
    """The `k` groups with the least within-cluster sum of squares, WSS = Σⱼ Σᵢ∈ⱼ ‖xᵢ − x̄ⱼ‖².

    `data` is a Graph, whose points are the rows of its adjacency matrix, or a table with a point
    in each row. Up to 500 points, at least `starts` runs move single points, as Hartigan and Wong
    (1979) and R's `kmeans` do, and the best are perturbed and run again. With more
    points, Lloyd's iteration (1982) runs from k-means++ starts, and the best run then moves
    single points. A table, `missing` and `measurements` are read as by `sw.build.neighbors`.

    >>> import slepwidget as sw
    >>> sw.community.kmeans(sw.datasets.depression(), 4)
    <Partition by kmeans: 4 groups of 8, 8, 8, 8; Q = 0.594; WSS = 364.75>
    """
    points = Points.of(data, missing, measurements)
    codes = best_assignment(points, k, starts, seed)
    found = _partition(points, codes, codes + 1)
    notes = (*found.notes, *size_notes(points, codes + 1))
    return replace(found, notes=notes, repeat=partial(kmeans, k=k, starts=starts, seed=seed))


def size_notes(points: Points, groups: np.ndarray) -> tuple[str, ...]:
    """A note if one of these groups, numbered from 1, holds most nodes, or some hold only one."""
    sizes, is_graph = np.bincount(groups)[1:], points.graph is not None
    share, alone = sizes.max() / len(groups), np.flatnonzero(sizes == 1) + 1
    signs = []
    if is_graph and len(sizes) > 2 and share >= _DOMINANT_SHARE:
        signs.append(f"One group holds {share:.0%} of the nodes.")
    # With under two points for each group, some have to be alone.
    if len(alone) and len(groups) >= 2 * len(sizes):
        holds = f"Group {alone[0]} holds" if len(alone) == 1 else f"{len(alone)} groups each hold"
        signs.append(f"{holds} a single {'node' if is_graph else 'point'}.")
    cause = (
        "Comparing rows of the matrix tends to set the hubs apart, and to leave the rest "
        "together. Leiden and WalkTrap follow the edges."
        if is_graph
        else "A point that is far from all others gets a centre to itself."
    )
    return (" ".join([*signs, cause]),) if signs else ()


def kmeans_steps(
    data: PointsLike,
    k: int,
    *,
    seed: int = 0,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> tuple[Partition, ...]:
    """One run of k-means, to watch: a random assignment to `k` groups, then each iteration.

    An iteration finds each group's mean and moves every point to the nearest. The last partition
    is where no point moves, which may be a local optimum. Groups keep their number along the way,
    so only the last partition is sure to be numbered in order of first node.

    >>> import slepwidget as sw
    >>> steps = sw.community.kmeans_steps(sw.datasets.depression(), 4)
    >>> steps[0].wss > steps[1].wss >= steps[-1].wss
    True
    """
    points = Points.of(data, missing, measurements)
    k = points.check_k(k)
    generator = np.random.default_rng(whole_number(seed, "seed", 0))
    history = [generator.permutation(len(points)) % k]
    for _ in range(_MAX_ITERATIONS):
        codes = _lloyd_step(points, history[-1])
        if np.array_equal(codes, history[-1]):
            break
        history.append(codes)
    numbers = np.empty(k, dtype=np.intp)
    numbers[history[-1]] = number_by_first_node(history[-1])
    *earlier, last = (_partition(points, codes, numbers[codes]) for codes in history)
    notes = (*last.notes, *size_notes(points, numbers[history[-1]]))
    return (*earlier, replace(last, notes=notes))


def _partition(points: Points, codes: np.ndarray, groups: np.ndarray) -> Partition:
    wss = points.wss(codes)
    return Partition("kmeans", points.index, groups, points.graph, wss, notes=points.notes)


def best_assignment(
    points: Points, k: int, starts: int, seed: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """The best k-means groups, as codes from 0 in order of first point."""
    k, starts = points.check_k(k), whole_number(starts, "starts")
    seed = whole_number(seed, "seed", 0)
    if k == 1:
        return np.zeros(len(points), dtype=np.intp)
    if weights is None and len(points) <= _THOROUGH_POINTS:
        with one_thread(), progress("k-means") as report:
            codes = search(points.products, k, starts, np.random.default_rng(seed), report)
    else:
        codes = _best_of_lloyd(points, k, starts, seed, weights)
    if weights is None:
        codes = _move_single_points(points, number_by_first_node(codes) - 1)
    return number_by_first_node(codes) - 1


def _best_of_lloyd(
    points: Points, k: int, starts: int, seed: int, weights: np.ndarray | None
) -> np.ndarray:
    from sklearn.cluster import KMeans

    generator = np.random.RandomState(seed)
    rows = points.rows.copy()  # scikit-learn needs a writable array
    least, codes = np.inf, np.empty(0)
    with one_thread(), progress("k-means") as report:
        for done in range(0, starts, _STARTS_PER_REPORT):
            batch = min(_STARTS_PER_REPORT, starts - done)
            fit = KMeans(k, n_init=batch, max_iter=_MAX_ITERATIONS, tol=0, random_state=generator)
            fit.fit(rows, sample_weight=weights)
            if fit.inertia_ < least * (1 - 1e-12):
                least, codes = fit.inertia_, fit.labels_
            report((done + batch) / starts)
    return codes


def _move_single_points(points: Points, codes: np.ndarray) -> np.ndarray:
    """Hartigan's step: move one point if that lowers the sum once both centres have shifted."""
    each = np.arange(len(points))
    for _ in range(_MAX_SINGLE_MOVES):
        sizes = np.bincount(codes)
        distances = points.squared_distances(points.centres(codes))
        own = sizes[codes]  # a point that is alone in its group must not leave it
        saved = np.where(own > 1, distances[each, codes] * own / np.maximum(own - 1, 1), 0)
        gains = saved[:, None] - distances * sizes / (sizes + 1)
        gains[each, codes] = 0
        point, group = np.unravel_index(gains.argmax(), gains.shape)
        if gains[point, group] <= 1e-10 * saved.sum():
            break
        codes[point] = group
    return codes


def _lloyd_step(points: Points, codes: np.ndarray) -> np.ndarray:
    """Move every point to its nearest centre, unless its own is as near."""
    each = np.arange(len(points))
    distances = points.squared_distances(points.centres(codes))
    stays = distances[each, codes] <= distances.min(axis=1) * (1 + 1e-12)
    moved = np.where(stays, codes, distances.argmin(axis=1))
    # An emptied group takes the point farthest from its centre, among groups of two or more.
    for group in np.setdiff1d(codes, moved):
        spare = np.bincount(moved)[moved] > 1
        moved[np.where(spare, distances[each, moved], -1).argmax()] = group
    return moved
