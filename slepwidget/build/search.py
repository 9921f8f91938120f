"""Finding the points near each point, with distances that depend on neither threads nor order.

With few columns a k-d tree does the search. With many, scikit-learn compares all pairs by matrix
products. Those round differently from run to run, so they only propose candidates, whose distances
are then computed directly.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.arrays import batches
from slepwidget.build.measurements import BYTES_PER_EDGE
from slepwidget.memory import require_memory
from slepwidget.progress import progress

# Distances that differ by less than this share are equal but for rounding.
TIE = 1e-9
# Past this many dimensions a tree visits most points anyway, and matrix products are faster.
_TREE_DIMENSIONS = 12
_SAMPLE = 500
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
    """Each point's `k` nearest and all that tie with the last; and the distance to that last one.

    The `points` are distinct, and each stands for its number of `copies`. Every point is also
    paired with itself, which stands for its other copies.
    """
    size = len(points)
    candidates_of, rounding = _candidate_search(points)
    radii, found = np.empty(size), []
    waiting, n_pairs = np.arange(size), 0
    # Comparing all pairs costs little more for more candidates, and a second pass costs double.
    width = k + 2 if points.shape[1] <= _TREE_DIMENSIONS else 4 * k
    with progress("Nearest neighbours") as report:
        while len(waiting):
            width, unfinished = min(width, size), []
            done = size - len(waiting)
            for some in batches(len(waiting), min(_CELLS_AT_ONCE // width, _batch_size(points))):
                rows = waiting[some]
                distances, columns = candidates_of(rows, width)
                others = np.cumsum(copies[columns] - (columns == rows[:, None]), axis=1)
                radii[rows] = distances[np.arange(len(rows)), (others >= k).argmax(axis=1)]
                reach = radii[rows] * (1 + TIE)
                # No tie was missed if the last candidate is clearly farther away.
                finished = distances[:, -1] ** 2 > reach**2 * (1 + TIE) + rounding[rows]
                finished |= width == size
                at, rank = np.nonzero((distances <= reach[:, None]) & finished[:, None])
                found.append((rows[at], columns[at, rank], distances[at, rank]))
                unfinished.append(rows[~finished])
                done, n_pairs = done + finished.sum(), n_pairs + len(at)
                if n_pairs > 4 * k * size:
                    task = f"Joining {n_pairs:,} or more pairs of equally near points"
                    require_memory(n_pairs * BYTES_PER_EDGE, task, "Use fewer rows.")
                report(done / size)
            waiting, width = np.concatenate(unfinished), 4 * width
    return Pairs(*map(np.concatenate, zip(*found, strict=True))), radii


def pairs_within(points: np.ndarray, reach: float) -> Pairs:
    """Each pair of points no further apart than `reach`, once."""
    step = -(-len(points) // _SAMPLE)

    def require_room(found_in_sample: float) -> None:
        edges = found_in_sample * step / 2
        task = f"A graph of about {edges:,.0f} edges"
        way_out = "Pass a smaller sigma, or use sw.build.neighbors."
        require_memory(edges * BYTES_PER_EDGE, task, way_out)

    wider = reach * (1 + TIE)
    if points.shape[1] > _TREE_DIMENSIONS:
        from sklearn.neighbors import NearestNeighbors

        centred, rounding = _centred(points)
        search = NearestNeighbors(radius=np.sqrt(wider**2 + rounding.max()), algorithm="brute")
        sample = search.fit(centred).radius_neighbors(centred[::step], return_distance=False)
        require_room(sum(map(len, sample)))
        parts = []
        with progress("Near points") as report:
            for some in batches(len(points), _batch_size(points)):
                parts.append(search.radius_neighbors_graph(centred[some]))
                report(some.stop / len(points))
        found = sparse.vstack(parts).tocoo()
        upper = found.row < found.col
        rows, columns = found.row[upper], found.col[upper]
    else:
        from scipy.spatial import KDTree

        tree = KDTree(points)
        require_room(tree.query_ball_point(points[::step], wider, return_length=True).sum())
        rows, columns = tree.query_pairs(wider, output_type="ndarray").T
    distances = _distances(points, rows, columns)
    near = distances <= reach
    return Pairs(rows[near], columns[near], distances[near])


def _batch_size(points: np.ndarray) -> int:
    return int(np.clip(_COORDINATES_AT_ONCE / points.size, 1, _ROWS_AT_ONCE))


def _candidate_search(
    points: np.ndarray,
) -> tuple[Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]], np.ndarray]:
    """A function that finds candidates, and for each point its error in squared distance.

    The function takes rows and a number of candidates, and gives their rising distances and their
    positions.
    """
    if points.shape[1] <= _TREE_DIMENSIONS:
        from scipy.spatial import KDTree

        tree = KDTree(points)

        def query(rows: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
            distances, found = tree.query(points[rows], range(1, width + 1))
            return np.asarray(distances), np.asarray(found)

        return query, np.zeros(len(points))
    from sklearn.neighbors import NearestNeighbors

    centred, rounding = _centred(points)
    search = NearestNeighbors(algorithm="brute").fit(centred)

    def by_products(rows: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
        columns = search.kneighbors(centred[rows], width, return_distance=False)
        distances = _distances(points, rows.repeat(width), columns.ravel()).reshape(-1, width)
        order = distances.argsort(axis=1)
        return np.take_along_axis(distances, order, 1), np.take_along_axis(columns, order, 1)

    return by_products, rounding


def _centred(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points around the origin, where products round least, and a bound on that rounding."""
    centred = points - np.median(points, axis=0)
    return centred, 16 * points.shape[1] * np.finfo(float).eps * (centred**2).sum(axis=1)


def _distances(points: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    squares = np.empty(len(rows))
    for some in batches(len(rows), _CELLS_AT_ONCE // points.shape[1]):
        gaps = points.take(rows[some], axis=0) - points.take(columns[some], axis=0)
        squares[some] = (gaps**2).sum(axis=1)
    return np.sqrt(squares)
