"""Finding the points near each point, with distances that depend on neither threads nor row order.

With few columns a k-d tree does the search. With many, scikit-learn compares all pairs by matrix
products. Those round differently from run to run, so they only propose candidates, whose distances
are then computed directly.
"""

import math
from typing import NamedTuple

import numpy as np

from slepwidget.arrays import batches
from slepwidget.build.graph_size import require_room_for_edges
from slepwidget.progress import progress

# Distances that differ by less than this share are equal but for rounding.
EQUAL_DISTANCE = 1e-9
# Past this many dimensions a tree visits most points anyway, and matrix products are faster.
_TREE_DIMENSIONS = 12
# The number of edges is estimated from about this many points.
_SAMPLE_SIZE = 500
_ROWS_AT_ONCE = 2048
_CELLS_AT_ONCE = 500_000
# Compiled code cannot be interrupted, so one call compares at most this many coordinates.
_COORDINATES_AT_ONCE = 4e9


class Pairs(NamedTuple):
    """Pairs of points by position, and their distances."""

    rows: np.ndarray
    columns: np.ndarray
    distances: np.ndarray


def nearest(points: np.ndarray, copies: np.ndarray, k: int) -> tuple[Pairs, np.ndarray]:
    """Each point's `k` nearest and any as near as the kth; and each point's distance to its kth.

    The `points` are distinct, and `copies` says how often each occurs in the data. A point's pair
    with itself stands for its other copies. If equally near points may lie beyond a point's
    candidates, it is searched again with four times as many.
    """
    size, search = len(points), _search_for(points)
    radii, found = np.empty(size), []
    waiting, n_finished, n_pairs = np.arange(size), 0, 0
    # Comparing all pairs costs little more for more candidates, and a second pass costs double.
    n_candidates = k + 2 if isinstance(search, _TreeSearch) else 4 * k
    with progress("Nearest neighbours") as report:
        while len(waiting):
            n_candidates, unfinished = min(n_candidates, size), []
            batch_size = min(_CELLS_AT_ONCE // n_candidates, _batch_size(points))
            for some in batches(len(waiting), batch_size):
                rows = waiting[some]
                distances, columns = search.candidates(rows, n_candidates)
                n_others = np.cumsum(copies[columns] - (columns == rows[:, None]), axis=1)
                radii[rows] = distances[np.arange(len(rows)), (n_others >= k).argmax(axis=1)]
                reach = radii[rows] * (1 + EQUAL_DISTANCE)
                # No equally near point was missed if the last candidate is clearly farther away.
                limit = reach**2 * (1 + EQUAL_DISTANCE) + search.rounding[rows]
                finished = (distances[:, -1] ** 2 > limit) | (n_candidates == size)
                at, rank = np.nonzero((distances <= reach[:, None]) & finished[:, None])
                found.append((rows[at], columns[at, rank], distances[at, rank]))
                unfinished.append(rows[~finished])
                n_finished, n_pairs = n_finished + finished.sum(), n_pairs + len(at)
                if n_pairs > 4 * k * size:  # far more pairs than the caller's memory check assumed
                    require_room_for_edges(n_pairs, "Use fewer rows.")
                report(n_finished / size)
            waiting, n_candidates = np.concatenate(unfinished), 4 * n_candidates
    return Pairs(*map(np.concatenate, zip(*found, strict=True))), radii


def pairs_within(points: np.ndarray, reach: float) -> Pairs:
    """Each pair of points no further apart than `reach`, once."""
    search, step = _search_for(points), math.ceil(len(points) / _SAMPLE_SIZE)
    radius = np.sqrt((reach * (1 + EQUAL_DISTANCE)) ** 2 + search.rounding.max())
    n_edges = search.count_within(slice(None, None, step), radius) * step / 2
    require_room_for_edges(n_edges, "Pass a smaller sigma, or use sw.build.neighbors.")
    rows, columns = search.pairs_within(radius)
    distances = _distances(points, rows, columns)
    is_near = distances <= reach
    return Pairs(rows[is_near], columns[is_near], distances[is_near])


def _search_for(points: np.ndarray) -> "_TreeSearch | _ProductSearch":
    return _TreeSearch(points) if points.shape[1] <= _TREE_DIMENSIONS else _ProductSearch(points)


class _TreeSearch:
    """A k-d tree. `rounding` bounds the error in each point's squared distances."""

    def __init__(self, points: np.ndarray) -> None:
        from scipy.spatial import KDTree

        self._tree, self.rounding = KDTree(points), np.zeros(len(points))

    def candidates(self, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The rising distances and the positions of the points nearest to each of the `rows`."""
        distances, columns = self._tree.query(self._tree.data[rows], range(1, count + 1))
        return np.asarray(distances), np.asarray(columns)

    def count_within(self, rows: slice, radius: float) -> int:
        return self._tree.query_ball_point(self._tree.data[rows], radius, return_length=True).sum()

    def pairs_within(self, radius: float) -> np.ndarray:
        """The positions of each pair's two points, as a 2 × pairs array."""
        return self._tree.query_pairs(radius, output_type="ndarray").T


class _ProductSearch:
    """The same as `_TreeSearch`, by scikit-learn's comparison of all pairs."""

    def __init__(self, points: np.ndarray) -> None:
        from sklearn.neighbors import NearestNeighbors

        # Centring the points makes the rounding errors of their products smaller.
        self._points, self._centred = points, points - np.median(points, axis=0)
        self._search = NearestNeighbors(algorithm="brute").fit(self._centred)
        self.rounding = 16 * points.shape[1] * np.finfo(float).eps * (self._centred**2).sum(axis=1)

    def candidates(self, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        columns = self._search.kneighbors(self._centred[rows], count, return_distance=False)
        distances = _distances(self._points, rows.repeat(count), columns.ravel()).reshape(-1, count)
        order = distances.argsort(axis=1)
        return np.take_along_axis(distances, order, 1), np.take_along_axis(columns, order, 1)

    def count_within(self, rows: slice, radius: float) -> int:
        return self._search.radius_neighbors_graph(self._centred[rows], radius).nnz

    def pairs_within(self, radius: float) -> np.ndarray:
        pairs = []
        with progress("Near points") as report:
            for some in batches(len(self._points), _batch_size(self._points)):
                near = self._search.radius_neighbors_graph(self._centred[some], radius).tocoo()
                rows = some.start + near.row
                pairs.append(np.array([rows, near.col])[:, rows < near.col])
                report(some.stop / len(self._points))
        return np.hstack(pairs)


def _batch_size(points: np.ndarray) -> int:
    return int(np.clip(_COORDINATES_AT_ONCE / points.size, 1, _ROWS_AT_ONCE))


def _distances(points: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The distance from each point in `rows` to the corresponding one in `columns`."""
    squares = np.empty(len(rows))
    for some in batches(len(rows), _CELLS_AT_ONCE // points.shape[1]):
        differences = points.take(rows[some], axis=0) - points.take(columns[some], axis=0)
        squares[some] = (differences**2).sum(axis=1)
    return np.sqrt(squares)
