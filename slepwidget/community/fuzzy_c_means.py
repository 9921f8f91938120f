"""Fuzzy c-means, with notes for when its clusters coincide or its memberships are all equal."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from slepwidget.build.measurements import ColumnNames
from slepwidget.build.missing_codes import Missing
from slepwidget.checks import real_number
from slepwidget.community.k_means import STARTS, best_assignment
from slepwidget.community.partition import Partition, number_by_first_node
from slepwidget.community.points import Points, PointsLike
from slepwidget.progress import progress

_TOLERANCE = 1e-7
_MAX_ITERATIONS = 5000
# Two clusters coincide if no point's memberships differ by more than this times 1/k.
_COINCIDENT = 0.02
# The fuzzifiers to try, in turn. The longer and sparser the rows, the nearer to 1 it has to be.
_FUZZIFIERS = (2.0, 1.5, 1.25, 1.15, 1.1, 1.05, 1.02, 1.01, 1.005, 1.002, 1.001)
# On average the largest membership must be this share of the way from 1/k to 1.
_CLEAR = 1 / 3


def fuzzy_cmeans(
    data: PointsLike,
    k: int,
    m: float | None = None,
    *,
    starts: int = STARTS,
    seed: int = 0,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> Partition:
    """Degrees of membership u in `k` clusters that minimise the fuzzy WSS, Σ uᵢⱼᵐ ‖xᵢ − cⱼ‖².

    Bezdek's iteration (1981) starts from the centres of `kmeans`, takes the same `data`, and
    alternates uᵢⱼ = 1 / Σₗ (‖xᵢ − cⱼ‖ / ‖xᵢ − cₗ‖)^(2/(m−1)) with centres weighted by uᵐ.
    The fuzzifier `m` gives hard groups near 1, and ever more even memberships as it grows.
    By default it is 2, or lower if that would blur the clusters; the result's `m` says which.

    Each point is labelled by its largest membership. Between clusters that coincide the k-means
    start decides, and `notes` says so.

    >>> import slepwidget as sw
    >>> fuzzy = sw.community.fuzzy_cmeans(sw.datasets.depression(), 4)
    >>> fuzzy.memberships.loc[1].round(2).tolist()
    [0.74, 0.08, 0.08, 0.1]
    """
    m = None if m is None else real_number(m, "The fuzzifier m", above=1)
    points = Points.of(data, missing, measurements)
    found = soften(points, best_assignment(points, k, starts, seed), m)
    return replace(found, repeat=partial(fuzzy_cmeans, k=k, m=found.m, starts=starts, seed=seed))


def soften(points: Points, codes: np.ndarray, m: float | None) -> Partition:
    """Fuzzy c-means from the centres of hard groups, at `m` or else at the first that is clear."""
    if m is not None:
        return _at_fuzzifier(points, codes, m)
    for m in _FUZZIFIERS:
        if _is_clear(found := _at_fuzzifier(points, codes, m)):
            break
    if m == _FUZZIFIERS[0]:
        return found
    note = f"The fuzzifier is m = {m:g}, because the usual 2 blurs these groups together."
    return replace(found, notes=(*found.notes, note))


def _is_clear(found: Partition) -> bool:
    """One pair of clusters may coincide: that is a finding about k, and is noted as one."""
    memberships = np.asarray(found.memberships)
    k = memberships.shape[1]
    distinct = _coincident_clusters(memberships).max() + 1
    excess = memberships.max(axis=1).mean() - 1 / k
    return bool(found.k == k and distinct >= k - 1 and excess >= _CLEAR * (1 - 1 / k))


def _at_fuzzifier(points: Points, codes: np.ndarray, m: float) -> Partition:
    centres = points.centres(codes)
    start = points.squared_distances(centres)
    memberships, objective, converged = _iterate(points, centres, m)

    coincident = _coincident_clusters(memberships)
    candidates = coincident == coincident[memberships.argmax(axis=1)][:, None]
    codes = np.where(candidates, start, np.inf).argmin(axis=1)
    # A cluster in which no point has its largest membership comes last.
    order = pd.unique(np.concatenate([codes, np.arange(len(centres))]))
    groups = number_by_first_node(codes)
    notes = _notes(coincident[order], int(groups.max()), m, converged)
    return points.partition(
        "fuzzy_cmeans", groups, notes, objective=objective, m=m, _memberships=memberships[:, order]
    )


def _iterate(points: Points, centres: np.ndarray, m: float) -> tuple[np.ndarray, float, bool]:
    distances = points.squared_distances(centres)
    memberships = _memberships(distances, m)
    with progress("Fuzzy c-means") as report:
        for _ in range(_MAX_ITERATIONS):
            largest = memberships.max(axis=0)
            nonempty = largest > 0
            # Scaled first, since uᵐ underflows for a large m.
            centres[nonempty] = points.means((memberships[:, nonempty] / largest[nonempty]) ** m)
            distances = points.squared_distances(centres)
            previous, memberships = memberships, _memberships(distances, m)
            change = np.abs(memberships - previous).max()
            if change < _TOLERANCE:
                break
            report(np.log(change) / np.log(_TOLERANCE))
    return memberships, float((memberships**m * distances).sum()), bool(change < _TOLERANCE)


def _memberships(distances: np.ndarray, m: float) -> np.ndarray:
    """Memberships from squared distances. Ratios to the nearest centre cannot overflow."""
    nearest = distances.min(axis=1, keepdims=True)
    ratios = np.divide(nearest, distances, out=np.ones_like(distances), where=distances > 0)
    shares = ratios ** (1 / (m - 1))
    return shares / shares.sum(axis=1, keepdims=True)


def _coincident_clusters(memberships: np.ndarray) -> np.ndarray:
    """A code per cluster, shared by clusters that coincide."""
    close = squareform(pdist(memberships.T, "chebyshev")) < _COINCIDENT / memberships.shape[1]
    return connected_components(close, directed=False)[1]


def _notes(coincident: np.ndarray, n_groups: int, m: float, converged: bool) -> tuple[str, ...]:
    k = len(coincident)
    notes = []
    if k > 1 and coincident.max() == 0:
        notes.append(
            f"All memberships collapsed to 1/{k}: m = {m:g} is too fuzzy for these data. "
            "The groups are those of the k-means start. Choose an m nearer to 1."
        )
    else:
        for code in pd.unique(coincident):
            numbers = np.flatnonzero(coincident == code) + 1
            if len(numbers) > 1:
                notes.append(
                    f"Groups {', '.join(map(str, numbers[:-1]))} and {numbers[-1]} coincide, "
                    f"a sign that {k} groups are too many at m = {m:g}. "
                    "Only the k-means start divides their members."
                )
    if n_groups < k:
        notes.append(f"Only {n_groups} of the {k} groups are some node's first choice.")
    if not converged:
        notes.append(f"The memberships were still moving after {_MAX_ITERATIONS:,} iterations.")
    return tuple(notes)
