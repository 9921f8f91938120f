"""Fuzzy c-means, and the two ways in which it shows that it was asked for too much."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from slepwidget.checks import number_above
from slepwidget.community.k_means import STARTS, best_codes
from slepwidget.community.partition import Partition, number_by_first_node
from slepwidget.community.points import Points
from slepwidget.progress import progress

_TOLERANCE = 1e-7
_MAX_ITERATIONS = 5000
# Two clusters coincide if no point's memberships differ by this share of the even 1/k.
_COINCIDENT = 0.02


def fuzzy_cmeans(
    data: Any, k: int, m: float = 2.0, *, starts: int = STARTS, seed: int = 0
) -> Partition:
    """Degrees of membership u in `k` clusters that minimise J = Σⱼ Σᵢ uᵢⱼᵐ ‖xᵢ − cⱼ‖².

    Bezdek's iteration (1981) starts from the centres of `kmeans`, takes the same `data`, and
    alternates uᵢⱼ = 1 / Σₗ (‖xᵢ − cⱼ‖ / ‖xᵢ − cₗ‖)^(2/(m−1)) with centres weighted by uᵐ.
    The fuzzifier `m` gives hard groups near 1, and ever more even memberships as it grows.

    Each point is labelled by its largest membership. Between clusters that coincide the k-means
    start decides, and `notes` says so.

    >>> import slepwidget as sw
    >>> fuzzy = sw.community.fuzzy_cmeans(sw.datasets.depression(), 4)
    >>> fuzzy.memberships.loc[1].round(2).tolist()
    [0.74, 0.08, 0.08, 0.1]
    """
    m = number_above(m, "The fuzzifier m", 1)
    points = Points.of(data)
    centres = points.centres(best_codes(points, k, starts, seed))
    start = points.squared_distances(centres)
    degrees, objective, settled = _iterate(points, centres, m)

    twins = _twins(degrees)
    candidates = twins == twins[degrees.argmax(axis=1)][:, None]
    codes = np.where(candidates, start, np.inf).argmin(axis=1)
    # A cluster that is nobody's first choice comes last.
    order = pd.unique(np.concatenate([codes, np.arange(len(centres))]))
    groups = number_by_first_node(codes)
    notes = _notes(twins[order], int(groups.max()), m, settled)
    return points.partition(
        "fuzzy_cmeans", groups, objective=objective, notes=notes, _memberships=degrees[:, order]
    )


def _iterate(points: Points, centres: np.ndarray, m: float) -> tuple[np.ndarray, float, bool]:
    distances = points.squared_distances(centres)
    degrees = _memberships(distances, m)
    with progress("Fuzzy c-means") as report:
        for _ in range(_MAX_ITERATIONS):
            largest = degrees.max(axis=0)
            alive = largest > 0
            # Scaled first, since uᵐ underflows for a large m.
            centres[alive] = points.means((degrees[:, alive] / largest[alive]) ** m)
            distances = points.squared_distances(centres)
            previous, degrees = degrees, _memberships(distances, m)
            change = np.abs(degrees - previous).max()
            if change < _TOLERANCE:
                break
            report(np.log(change) / np.log(_TOLERANCE))
    return degrees, float((degrees**m * distances).sum()), bool(change < _TOLERANCE)


def _memberships(distances: np.ndarray, m: float) -> np.ndarray:
    """Ratios to the nearest centre lie in [0, 1], so no power of them can overflow."""
    nearest = distances.min(axis=1, keepdims=True)
    ratios = np.divide(nearest, distances, out=np.ones_like(distances), where=distances > 0)
    shares = ratios ** (1 / (m - 1))
    return shares / shares.sum(axis=1, keepdims=True)


def _twins(degrees: np.ndarray) -> np.ndarray:
    """A code per cluster, shared by clusters that coincide."""
    close = squareform(pdist(degrees.T, "chebyshev")) < _COINCIDENT / degrees.shape[1]
    return connected_components(close, directed=False)[1]


def _notes(twins: np.ndarray, n_groups: int, m: float, settled: bool) -> tuple[str, ...]:
    k = len(twins)
    notes = []
    if k > 1 and twins.max() == 0:
        notes.append(
            f"All memberships collapsed to 1/{k}: m = {m:g} is too fuzzy for these data. "
            f"The groups are those of the k-means start. Try m = {1 + (m - 1) / 4:g}."
        )
    else:
        for code in pd.unique(twins):
            numbers = np.flatnonzero(twins == code) + 1
            if len(numbers) > 1:
                notes.append(
                    f"Clusters {', '.join(map(str, numbers[:-1]))} and {numbers[-1]} coincide, "
                    f"a sign that {k} clusters are too many at m = {m:g}. "
                    "Only the k-means start divides their members."
                )
    if n_groups < k:
        notes.append(f"Only {n_groups} of the {k} clusters are some node's first choice.")
    if not settled:
        notes.append(f"The memberships were still moving after {_MAX_ITERATIONS:,} iterations.")
    return tuple(notes)
