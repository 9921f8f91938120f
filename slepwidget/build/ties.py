"""Each point's choice of k neighbours, where equally near points share the last places."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.build.measurements import BYTES_PER_EDGE, row_keys
from slepwidget.build.search import TIE, nearest
from slepwidget.memory import require_memory
from slepwidget.wording import count

# Sharing among all equal points is quadratic in their number. It is done up to this many choices
# in all, or up to four times as many as there would be without ties.
_MOST_CHOICES = 4_000_000


def choose_neighbors(
    points: np.ndarray, k: int, labels: Callable[[], pd.Index]
) -> tuple[sparse.csr_array, list[str]]:
    """A matrix whose row i gives out point i's `k` places, and notes on any ties.

    Equal points form a group, and the search runs on one point of each. `labels` is called only
    if the groups are too large to share a place among all their members.
    """
    size = len(points)
    _, first, group_of, copies = np.unique(
        row_keys(points), return_index=True, return_inverse=True, return_counts=True
    )
    (sources, targets, distances), radii = nearest(points[first], copies, k)
    available = copies[targets] - (sources == targets)
    tied = distances >= radii[sources] * (1 - TIE)
    places_left = k - np.bincount(sources, available * ~tied)
    n_tied = np.bincount(sources, available * tied)
    # The places that each member of the source group gives to the whole target group.
    places = np.where(tied, available * places_left[sources] / n_tied[sources], available)

    notes = []
    if sharing := int(copies[n_tied > places_left].sum()):
        notes.append(f"For {count(sharing, 'point')}, equally near points share the last places.")
    if cut_off := int(copies[copies > k].sum()):
        notes.append(
            f"{cut_off:,} points have {k:,} or more equal points, and so choose no others. A "
            "larger k, or sw.build.gaussian, joins them to the rest."
        )
    if copies[sources] @ available <= max(_MOST_CHOICES, 4 * k * size):
        n_chosen, members = available, np.argsort(group_of, kind="stable")
    else:
        # A hash keeps labels that are close, such as consecutive ids, from forming clusters.
        hashes = pd.util.hash_array(np.array(list(map(str, labels())), dtype=object))
        n_chosen, members = np.ceil(places).astype(np.intp), np.lexsort((hashes, group_of))
        notes.append("Equal points are too many to join all: their labels decide which are joined.")
    total = int(copies[sources] @ n_chosen)
    require_memory(total * BYTES_PER_EDGE, f"A graph of up to {total:,} edges", "Use fewer rows.")
    # The order in which the search returns equally near points must play no part.
    order = np.argsort(targets * len(copies) + sources)
    order = order[n_chosen[order] > 0]
    sources, targets, places, n_chosen = (a[order] for a in (sources, targets, places, n_chosen))
    pair, rows, columns = _pair_members(sources, targets, n_chosen, copies, k)
    weights = (places / n_chosen)[pair]
    return sparse.csr_array((weights, (members[rows], members[columns])), (size, size)), notes


def _pair_members(
    sources: np.ndarray, targets: np.ndarray, n_chosen: np.ndarray, copies: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Let each member of a source group choose `n_chosen` members of the target group.

    The pairs of groups come sorted by target. Returns, for each choice, its pair and the two
    members, which are numbered group by group.
    """
    choices = copies[sources] * n_chosen
    pair = np.repeat(np.arange(len(sources)), choices)
    turn = np.arange(len(pair))
    member, choice = np.divmod(turn - (np.cumsum(choices) - choices)[pair], n_chosen[pair])
    # The members of another group are chosen in turn, so that none becomes a hub.
    own = np.flatnonzero((sources == targets)[pair])
    # In its own group, each member chooses those at the same k offsets after it. Scattered offsets
    # keep the group from becoming a long ring, which would look like several communities.
    scatter = np.append(0, np.sort(np.random.default_rng(0).random(k - 1)))
    skipped = (copies[targets] - 1 - n_chosen)[pair[own]] * scatter[np.minimum(choice[own], k - 1)]
    turn[own] = member[own] + 1 + choice[own] + skipped.astype(np.intp)
    starts = np.cumsum(copies) - copies
    return (
        pair,
        starts[sources][pair] + member,
        starts[targets][pair] + turn % copies[targets][pair],
    )
