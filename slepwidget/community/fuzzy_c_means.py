"""Fuzzy c-means, with notes for when its clusters coincide or its memberships are all equal."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import scipy
from numpy.linalg import matrix_power, norm

from slepwidget.build.measurements import ColumnNames
from slepwidget.build.missing_codes import Missing
from slepwidget.checks import real_number
from slepwidget.community.k_means import STARTS, best_assignment, size_notes
from slepwidget.community.partition import Partition, number_by_first_node
from slepwidget.community.points import Points, PointsLike
from slepwidget.progress import progress

_TOLERANCE = 1e-7
_MAX_ITERATIONS = 5000
# Two steps go in one direction if their cosine is above this. On four data sets, 99.7% of runs
# then end in the same groups as with no leaps.
_STRAIGHT = 0.99
# Two clusters coincide if no point's memberships differ by more than this times 1/k.
_COINCIDENT = 0.02
# The values of m to try, in turn. Sparse data with many dimensions need one near 1.
_FUZZIFIERS = (2.0, 1.5, 1.25, 1.15, 1.1, 1.05, 1.02, 1.01, 1.005, 1.002, 1.001)
# An m is accepted if the mean largest membership is at least this share of the way from 1/k to 1.
_SHARPNESS = 1 / 3
# A split of the k-means start is needless if it lowers the WSS by under this share of what its
# splits do on average. A fifth group among four real ones gains 0.2, and a real one about 1.
_NEEDLESS_GAIN = 0.5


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
    found = fuzzy_from_groups(points, best_assignment(points, k, starts, seed), m)
    return replace(found, repeat=partial(fuzzy_cmeans, k=k, m=found.m, starts=starts, seed=seed))


def fuzzy_from_groups(points: Points, codes: np.ndarray, m: float | None) -> Partition:
    """Fuzzy c-means from the hard groups `codes`. With no `m`, the first that keeps them apart."""
    k = int(codes.max()) + 1
    start = points.squared_distances(points.centres(codes))
    for fuzzifier in _FUZZIFIERS if m is None else [m]:
        memberships, objective, converged = _iterate(points, points.centres(codes), fuzzifier)
        coincident = _coincident_clusters(memberships)
        # If a point's top cluster coincides with others, the nearest k-means centre decides.
        is_candidate = coincident == coincident[memberships.argmax(axis=1)][:, None]
        chosen = np.where(is_candidate, start, np.inf).argmin(axis=1)
        n_groups = len(np.unique(chosen))
        is_sharp = memberships.max(axis=1).mean() - 1 / k >= _SHARPNESS * (1 - 1 / k)
        # One coincident pair is accepted: it suggests that k is too high, and a note says so.
        if is_sharp and n_groups == k and len(np.unique(coincident)) >= k - 1:
            break

    # A cluster in which no point has its largest membership comes last.
    order = pd.unique(np.concatenate([chosen, np.arange(k)]))
    groups = number_by_first_node(chosen)
    is_needless = partial(_is_needless_split, points, np.argsort(order)[codes])
    notes = [*points.notes, *_coincidence_notes(coincident[order], fuzzifier, is_needless)]
    notes += size_notes(points, groups)
    if n_groups < k:
        notes.append(f"Only {n_groups} of the {k} groups are some node's first choice.")
    if not converged:
        notes.append(f"The memberships were still moving after {_MAX_ITERATIONS:,} iterations.")
    if m is None and fuzzifier != _FUZZIFIERS[0]:
        notes.append(
            f"The fuzzifier is m = {fuzzifier:g}, because the usual 2 blurs these groups together."
        )
    return Partition(
        "fuzzy_cmeans",
        points.index,
        groups,
        points.graph,
        objective=objective,
        notes=tuple(notes),
        _memberships=memberships[:, order],
        m=fuzzifier,
    )


def _iterate(points: Points, centres: np.ndarray, m: float) -> tuple[np.ndarray, float, bool]:
    """The memberships, their fuzzy WSS, and whether they have stopped changing.

    Near an m at which two clusters merge, the centres creep along a line for thousands of steps.
    So two steps in one direction are extrapolated (SQUAREM; Varadhan and Roland 2008), if that
    lowers the fuzzy WSS.
    """

    def step(centres: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
        """The memberships and the fuzzy WSS at these centres, and the next centres."""
        distances = points.squared_distances(centres)
        memberships = _memberships(distances, m)
        largest = memberships.max(axis=0)
        # Scaled first, since uᵐ underflows for a large m.
        moved = points.means((memberships / largest) ** m)
        if not largest.all():
            moved[largest == 0] = centres[largest == 0]
        return memberships, float(np.vdot(memberships**m, distances)), moved

    with progress("Fuzzy c-means") as report, np.errstate(invalid="ignore", divide="ignore"):
        for _ in range(_MAX_ITERATIONS // 2):
            previous, _, middle = step(centres)
            memberships, objective, end = step(middle)
            change = np.abs(memberships - previous).max()
            if change < _TOLERANCE:
                break
            report(math.log(change, _TOLERANCE))
            first, second = middle - centres, end - middle
            bend = second - first
            is_straight = np.vdot(first, second) > _STRAIGHT * norm(first) * norm(second)
            if is_straight and (leap := abs(np.vdot(first, bend)) / np.vdot(bend, bend)) > 1:
                _, reached, beyond = step(centres + 2 * leap * first + leap**2 * bend)
                end = beyond if reached < objective else end
            centres = end
    return memberships, objective, bool(change < _TOLERANCE)


def _memberships(distances: np.ndarray, m: float) -> np.ndarray:
    """Memberships from squared distances. Ratios to the nearest centre cannot overflow."""
    nearest = distances.min(axis=1, keepdims=True)
    shares = np.fmin(nearest / distances, 1) ** (1 / (m - 1))  # On a centre, 0/0 counts as 1.
    return shares / shares.sum(axis=1, keepdims=True)


def _coincident_clusters(memberships: np.ndarray) -> np.ndarray:
    """A number for each cluster, equal for clusters that coincide."""
    gaps = scipy.spatial.distance.cdist(memberships.T, memberships.T, "chebyshev")
    close = gaps < _COINCIDENT / memberships.shape[1]
    # The first cluster that each is joined to, directly or through others.
    return matrix_power(close, len(close)).argmax(axis=1)


def _is_needless_split(points: Points, codes: np.ndarray, clusters: np.ndarray) -> bool:
    """Whether the hard groups `codes` would be about as tight with these `clusters` merged."""
    merged = number_by_first_node(np.where(np.isin(codes, clusters), -1, codes)) - 1
    wss = points.wss(codes)
    mean_gain = (points.wss(np.zeros_like(codes)) - wss) / codes.max()
    return (points.wss(merged) - wss) / (len(clusters) - 1) < _NEEDLESS_GAIN * mean_gain


def _coincidence_notes(
    coincident: np.ndarray, m: float, is_needless: Callable[[np.ndarray], bool]
) -> Iterator[str]:
    """Clusters coincide because k is too high, or because m blurs groups that do differ."""
    k = len(coincident)
    sets = [np.flatnonzero(coincident == code) for code in pd.unique(coincident)]
    sets = [clusters for clusters in sets if len(clusters) > 1]
    if not sets:
        return
    if len(sets[0]) == k:
        yield (
            f"All memberships collapsed to 1/{k}: m = {m:g} is too fuzzy for these data. "
            "The groups are those of the k-means start. Choose an m nearer to 1."
        )
        return
    first, *more = (f"{', '.join(map(str, each[:-1] + 1))} and {each[-1] + 1}" for each in sets)
    which = f"Groups {first} coincide" + "".join(f", as do {each}" for each in more)
    start = "Only the k-means start divides their members."
    if all(map(is_needless, sets)):
        yield f"{which}, a sign that {k} groups are too many at m = {m:g}. {start}"
    else:
        yield f"{which}: m = {m:g} blurs them together. {start} Choose an m nearer to 1."
