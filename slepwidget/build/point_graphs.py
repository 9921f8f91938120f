"""Graphs that join points which lie near each other."""

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.build.graph_size import require_room_for_edges
from slepwidget.build.measurements import ColumnNames, TableLike, as_frame, labels_of, read_points
from slepwidget.build.missing_codes import Missing
from slepwidget.build.neighbor_search import nearest, pairs_within
from slepwidget.build.neighbor_ties import choose_neighbors
from slepwidget.build.repeatable import order_by_name, row_keys
from slepwidget.checks import real_number, whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, NodeData, Origin, graph_from_edges
from slepwidget.tables.names import plain_name
from slepwidget.wording import count

_NEIGHBORS = 10
_LONG_NAMES = {"lat": "latitude", "lon": "longitude", "lng": "longitude", "long": "longitude"}


def neighbors(
    points: TableLike,
    k: int = _NEIGHBORS,
    *,
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> Graph:
    """Join each point to the `k` nearest to it, by Euclidean distance.

    `points` has one row a point; a DataFrame's index gives the labels.
    An edge weighs 2 where each point is among the other's neighbours, and 1 where only one is.
    Points that tie for the last places share them equally, which gives fractional weights.
    Columns are used in their own units, so standardise them first if the units differ.
    See von Luxburg, "A Tutorial on Spectral Clustering" (2007), section 2.2.

    `missing` names codes such as 99 that stand for a missing answer, and rows that have one are
    left out. `measurements` names columns to use although they look like times or identifiers.

    >>> neighbors([[0, 0], [1, 0], [3, 0]], k=1).adjacency.toarray()
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    table = _PointTable(points, nodes, missing, measurements)
    size = len(table.coordinates)
    if (k := whole_number(k, "k")) >= size:
        raise InputError(
            f"k={k} needs more than {count(size, 'point')}.", Advice("or less", k=size - 1)
        )
    require_room_for_edges(size * k, "Pass a smaller k.")
    chosen, tie_notes = choose_neighbors(table.coordinates, k, table.node_labels)
    note = (
        f"Joined each point to its {count(k, 'nearest neighbour')}: weight 2 where that is mutual, "
        "else 1."
    )
    edges = sparse.triu(chosen + chosen.T)
    return table.graph(edges.row, edges.col, edges.data, "neighbours", note, *tie_notes)


def gaussian(
    points: TableLike,
    sigma: float | None = None,
    *,
    cutoff: float = 0.01,
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> Graph:
    """Join points at distance d with the weight exp(−d²/2σ²), and not at all below `cutoff`.

    By default σ is just wide enough that nine points in ten reach their ten nearest neighbours.
    The table is read as by `neighbors`. See von Luxburg, "A Tutorial on Spectral Clustering"
    (2007).

    >>> gaussian([[0, 0], [1, 0], [9, 0]], sigma=1).adjacency.toarray().round(3)
    array([[0.   , 0.607, 0.   ],
           [0.607, 0.   , 0.   ],
           [0.   , 0.   , 0.   ]])
    """
    table = _PointTable(points, nodes, missing, measurements)
    sigmas_in_reach = np.sqrt(-2 * np.log(real_number(cutoff, "cutoff", above=0, below=1)))
    if sigma is None:
        sigma = _default_reach(table.coordinates) / sigmas_in_reach
    sigma = real_number(sigma, "sigma", above=0)
    rows, columns, distances = pairs_within(table.coordinates, sigma * sigmas_in_reach)
    if not len(rows):
        raise InputError(
            f"With sigma={sigma:g} no two points are near enough to be joined. They need a larger "
            "sigma.",
            Advice("to have one chosen", sigma=None),
        )
    weights = np.exp(-0.5 * (distances / sigma) ** 2)
    note = f"Gaussian kernel with σ = {sigma:.4g}; weights below {cutoff:g} are no edge."
    return table.graph(rows, columns, weights, "Gaussian kernel", note)


class _PointTable:
    """A user's table of points. `coordinates` has the rows without a missing-answer code."""

    def __init__(
        self, points: TableLike, nodes: NodeData | None, missing: Missing, measurements: ColumnNames
    ) -> None:
        table = read_points(as_frame(points, "one row for each point"), measurements, missing)
        self._nodes, self._notes, self._is_kept = nodes, table.notes, ~table.has_missing_code
        if self._is_kept.sum() < 2:
            raise InputError("A graph needs at least 2 points, one in each row.")
        self._labels = labels_of(table.rows, "The table of points")
        names, order = _axis_names(table.columns), order_by_name(table.columns)
        self.coordinates = table.values[np.ix_(self._is_kept, order)]
        if (on_globe := _on_globe(self.coordinates, [names[at] for at in order])) is not None:
            self.coordinates = on_globe
            self._notes.append("Measured distances on the globe, in degrees of the equator.")
        self._positions = None
        if len(names) in (2, 3):
            axes = list("xyz"[: len(names)])
            is_map = on_globe is not None and sorted(names) == ["latitude", "longitude"]
            keeps_names = is_map or sorted(names) == axes
            self._positions = pd.DataFrame(table.values, columns=names if keeps_names else axes)

    def graph(
        self,
        rows: np.ndarray,
        columns: np.ndarray,
        weights: np.ndarray,
        weight_name: str,
        *notes: str,
    ) -> Graph:
        """The graph with these edges, whose ends are positions in `coordinates`."""
        # Rows are left out last, so that a node table in row order still fits.
        kept = np.flatnonzero(self._is_kept)
        graph = graph_from_edges(
            self._labels,
            kept[rows],
            kept[columns],
            weights,
            directed=False,
            attributes=self._positions,
            nodes=self._nodes,
            notes=[*self._notes, *notes],
            origin=Origin(weight=weight_name),
        )
        if self._is_kept.all():
            return graph
        part = graph.subgraph(self._is_kept)
        return Graph.from_parts(part.adjacency, part.nodes, notes=graph.notes, origin=graph.origin)

    def node_labels(self) -> pd.Index:
        """The labels that the graph will have, read from a dummy graph with one edge."""
        return self.graph(np.array([0]), np.array([1]), np.ones(1), "").labels


def _axis_names(columns: pd.Index) -> list[str]:
    """The columns' names in lower case, with a pair such as `Lat` and `Lon` written out."""
    names = [plain_name(name) for name in columns]
    long_names = [_LONG_NAMES.get(name, name) for name in names]
    # Alone, a short name such as "long" may mean something else.
    is_pair = long_names.count("latitude") == long_names.count("longitude") == 1
    return long_names if is_pair else names


def _on_globe(coordinates: np.ndarray, names: list[str]) -> np.ndarray | None:
    """The coordinates with longitude and latitude as a place on a sphere; None without them."""
    from scipy.special import cosdg, sindg

    if "longitude" not in names:
        return None
    longitude = coordinates[:, names.index("longitude")]
    latitude = coordinates[:, names.index("latitude")] if "latitude" in names else 0 * longitude
    if np.abs(longitude).max() > 360 or np.abs(latitude).max() > 90:
        return None  # these are projected coordinates, such as metres
    longitude = longitude % 360
    place = [
        cosdg(latitude) * cosdg(longitude),
        cosdg(latitude) * sindg(longitude),
        sindg(latitude),
    ]
    others = coordinates[:, ~np.isin(names, ["longitude", "latitude"])]
    # With a radius of 180/π, a short distance is in degrees.
    return np.column_stack([*np.degrees(place), others])


def _default_reach(coordinates: np.ndarray) -> float:
    """Just over the distance within which nine distinct points in ten have ten others."""
    distinct = coordinates[np.unique(row_keys(coordinates), return_index=True)[1]]
    if len(distinct) < 2:
        raise InputError("All the points are the same, so there is no distance to go by.")
    copies = np.ones(len(distinct), dtype=np.intp)
    _, radii = nearest(distinct, copies, min(_NEIGHBORS, len(distinct) - 1))
    return 1.001 * float(np.quantile(radii, 0.9))
