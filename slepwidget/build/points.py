"""Graphs that join points which lie near each other."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.build.inputs import (
    BYTES_PER_EDGE,
    as_frame,
    labels_of,
    numbers_of,
    with_labels,
)
from slepwidget.checks import number_above, whole_number
from slepwidget.errors import InputError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.edges import graph_from_edges
from slepwidget.memory import require_memory
from slepwidget.wording import count, quote

# Past this many dimensions a tree visits most points anyway, and blocks of products are faster.
_TREE_DIMENSIONS = 12
_SAMPLE = 500
_NEIGHBORS = 10


def neighbors(points: Any, k: int = _NEIGHBORS, *, nodes: Any = None) -> Graph:
    """Join each point to the `k` nearest to it, by Euclidean distance.

    `points` has one row a point; a DataFrame's index gives the labels.
    An edge weighs 2 where each point is among the other's neighbours, and 1 where only one is.
    Columns are used in their own units, so standardise them first if the units differ.
    See von Luxburg, "A Tutorial on Spectral Clustering" (2007), section 2.2.

    >>> neighbors([[0, 0], [1, 0], [3, 0]], k=1).adjacency.toarray()
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    frame, coordinates = _read(points)
    size = len(coordinates)
    if (k := whole_number(k, "k")) >= size:
        raise InputError(
            f"k={k} needs more than {count(size, 'point')}. Pass k={size - 1} or less."
        )
    require_memory(size * k * BYTES_PER_EDGE, f"Joining {k:,} neighbours", "Pass a smaller k.")
    _, nearest = _nearest(coordinates, k)
    note = (
        f"Joined each point to its {count(k, 'nearest neighbour')}: weight 2 where that is mutual, "
        "else 1."
    )
    starts = np.arange(0, size * k + 1, k)
    chosen = sparse.csr_array((np.ones(size * k), nearest.ravel(), starts), shape=(size, size))
    pairs = sparse.triu(chosen + chosen.T)
    return _graph(frame, coordinates, pairs.row, pairs.col, pairs.data, nodes, note, "neighbours")


def gaussian(
    points: Any, sigma: float | None = None, *, cutoff: float = 0.01, nodes: Any = None
) -> Graph:
    """Join points at distance d with the weight exp(−d²/2σ²), and not at all below `cutoff`.

    By default σ is just wide enough that nine points in ten reach their ten nearest neighbours.
    See von Luxburg, "A Tutorial on Spectral Clustering" (2007).

    >>> gaussian([[0, 0], [1, 0], [9, 0]], sigma=1).adjacency.toarray().round(3)
    array([[0.   , 0.607, 0.   ],
           [0.607, 0.   , 0.   ],
           [0.   , 0.   , 0.   ]])
    """
    frame, coordinates = _read(points)
    sigmas_in_reach = np.sqrt(-2 * np.log(number_above(cutoff, "cutoff", 0, below=1)))
    if sigma is None:
        sigma = _usual_reach(coordinates) / sigmas_in_reach
    sigma = number_above(sigma, "sigma", 0)
    rows, columns, distances = _pairs_within(coordinates, sigma * sigmas_in_reach)
    if not len(rows):
        raise InputError(
            f"With sigma={sigma:g} no two points are near enough to be joined. Pass a larger "
            "sigma, or leave it out."
        )
    weights = np.exp(-0.5 * (distances / sigma) ** 2)
    note = f"Gaussian kernel with σ = {sigma:.4g}; weights below {cutoff:g} are no edge."
    return _graph(frame, coordinates, rows, columns, weights, nodes, note, "Gaussian kernel")


def _read(points: Any) -> tuple[pd.DataFrame, np.ndarray]:
    frame = with_labels(as_frame(points, "one row for each point"))
    coordinates = numbers_of(frame)
    if len(frame) < 2:
        raise InputError("A graph needs at least 2 points, one in each row.")
    if np.isnan(coordinates).any():
        row, column = np.argwhere(np.isnan(coordinates))[0]
        raise InputError(
            f"Point {quote(frame.index[row])} has no value in column "
            f"{quote(frame.columns[column])}. Fill it in, or drop such rows with .dropna()."
        )
    return frame, coordinates


def _search(coordinates: np.ndarray) -> tuple[Any, np.ndarray]:
    """A brute-force search, and the points moved to the origin, where its products are exact."""
    from sklearn.neighbors import NearestNeighbors

    centred = coordinates - np.median(coordinates, axis=0)
    return NearestNeighbors(algorithm="brute").fit(centred), centred


def _nearest(coordinates: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances to, and rows of, each point's `k` nearest other points."""
    if coordinates.shape[1] > _TREE_DIMENSIONS:
        return _search(coordinates)[0].kneighbors(n_neighbors=k)
    from scipy.spatial import KDTree

    distances, nearest = KDTree(coordinates).query(coordinates, k + 1)
    # Among equal points, a point need not come first in its own list, or come at all.
    itself = nearest == np.arange(len(nearest))[:, None]
    itself[~itself.any(axis=1), -1] = True
    return distances[~itself].reshape(-1, k), nearest[~itself].reshape(-1, k)


def _usual_reach(coordinates: np.ndarray) -> float:
    distinct = np.unique(coordinates, axis=0)
    if len(distinct) < 2:
        raise InputError("All the points are the same, so there is no distance to go by.")
    distances, _ = _nearest(distinct, min(_NEIGHBORS, len(distinct) - 1))
    return 1.001 * float(np.quantile(distances[:, -1], 0.9))


def _pairs_within(coordinates: np.ndarray, reach: float) -> tuple[np.ndarray, ...]:
    """Each pair of points no further apart than `reach`, once, with its distance."""
    size = len(coordinates)
    step = -(-size // _SAMPLE)

    def require_room(found_in_sample: float) -> None:
        edges = found_in_sample * step / 2
        task = f"A graph of about {edges:,.0f} edges"
        way_out = "Pass a smaller sigma, or use sw.build.neighbors."
        require_memory(edges * BYTES_PER_EDGE, task, way_out)

    if coordinates.shape[1] > _TREE_DIMENSIONS:
        search, centred = _search(coordinates)
        sample = search.radius_neighbors(centred[::step], reach, return_distance=False)
        require_room(sum(map(len, sample)))
        found = search.radius_neighbors_graph(radius=reach, mode="distance").tocoo()
        upper = found.row < found.col
        return found.row[upper], found.col[upper], found.data[upper]
    from scipy.spatial import KDTree

    tree = KDTree(coordinates)
    require_room(tree.query_ball_point(coordinates[::step], reach, return_length=True).sum())
    rows, columns = tree.query_pairs(reach, output_type="ndarray").T
    return rows, columns, np.sqrt(sum((axis[rows] - axis[columns]) ** 2 for axis in coordinates.T))


def _graph(
    frame: pd.DataFrame,
    coordinates: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    nodes: Any,
    note: str,
    weight_name: str,
) -> Graph:
    """The graph, with points in a plane or in space kept as the nodes' positions."""
    labels = labels_of(frame.index, "The table of points")
    names = [str(name).casefold() for name in frame.columns]
    positions = None
    if len(names) in (2, 3):
        axes = list("xyz"[: len(names)])
        named = sorted(names) in (axes, ["latitude", "longitude"])
        positions = pd.DataFrame(coordinates, columns=names if named else axes)
    return graph_from_edges(
        labels,
        rows,
        columns,
        weights,
        directed=False,
        attributes=positions,
        nodes=nodes,
        notes=[note],
        origin=Origin(weight=weight_name),
    )
