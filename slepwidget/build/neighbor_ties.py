"""Each point's choice of k neighbours, where equally near points share the last places.

A point has k places for neighbours, each an edge weight of 1. If two are left for four equally
near points, each gets ½. Points with equal coordinates form a group. The places are divided among
groups first, and then among each group's members.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.build.graph_size import require_room_for_edges
from slepwidget.build.neighbor_search import EQUAL_DISTANCE, nearest
from slepwidget.build.repeatable import row_keys
from slepwidget.wording import count

# A choice is one point giving weight to another. Sharing among all of a group takes quadratically
# many, so it is done only up to this many choices, or up to 4k for each point if that is more.
_MOST_CHOICES = 4_000_000


def choose_neighbors(
    points: np.ndarray, k: int, labels: Callable[[], pd.Index]
) -> tuple[sparse.csr_array, list[str]]:
    """A matrix whose row i holds the places that point i gives out, and notes on any ties.

    `labels` is called only if the groups are too large to share a place among all their members.
    """
    size = len(points)
    _, first, group_of, copies = np.unique(
        row_keys(points), return_index=True, return_inverse=True, return_counts=True
    )
    (sources, targets, distances), radii = nearest(points[first], copies, k)
    available = copies[targets] - (sources == targets)  # a point does not choose itself
    # The target groups that tie for the last places share what the nearer ones leave.
    is_last = distances >= radii[sources] * (1 - EQUAL_DISTANCE)
    places_left = k - np.bincount(sources, available * ~is_last)
    n_last = np.bincount(sources, available * is_last)
    # The places that each member of the source group gives to the whole target group.
    places = np.where(is_last, available * places_left[sources] / n_last[sources], available)

    notes = []
    if n_sharing := int(copies[n_last > places_left].sum()):
        notes.append(f"For {count(n_sharing, 'point')}, equally near points share the last places.")
    if n_equal := int(copies[copies > k].sum()):
        notes.append(
            f"{n_equal:,} points have {k:,} or more equal points, and so choose no others. A "
            "larger k, or sw.build.gaussian, joins them to the rest."
        )

    # `n_chosen` members of the target group divide those places. `members` is sorted by group.
    if copies[sources] @ available <= max(_MOST_CHOICES, 4 * k * size):
        n_chosen, members = available, np.argsort(group_of, kind="stable")
    else:
        # A hash keeps labels that are close, such as consecutive ids, from forming clusters.
        hashes = pd.util.hash_array(np.array(list(map(str, labels())), dtype=object))
        n_chosen, members = np.ceil(places).astype(np.intp), np.lexsort((hashes, group_of))
        notes.append("Equal points are too many to join all: their labels decide which are joined.")
    require_room_for_edges(copies[sources] @ n_chosen, "Use fewer rows.")

    # Sort the pairs, so that the order in which the search found them has no effect.
    order = np.argsort(targets * len(copies) + sources)
    order = order[n_chosen[order] > 0]
    pair, choosers, chosen = _choose_members(
        sources[order], targets[order], n_chosen[order], copies, k
    )
    weights = (places[order] / n_chosen[order])[pair]
    return sparse.csr_array((weights, (members[choosers], members[chosen])), (size, size)), notes


def _choose_members(
    sources: np.ndarray, targets: np.ndarray, n_chosen: np.ndarray, copies: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Let each member of a source group choose `n_chosen` members of the target group.

    The pairs of groups come sorted by target. For each choice, this returns its pair, the member
    who chooses and the one who is chosen. Members are numbered group by group.
    """
    n_choices = copies[sources] * n_chosen
    pair = np.repeat(np.arange(len(sources)), n_choices)
    # The members of another group are chosen in rotation, so that none becomes a hub.
    offset = np.arange(len(pair))  # within the target group, modulo its size
    # Which member of the source group chooses, and which of its choices this is.
    member, choice = np.divmod(offset - (np.cumsum(n_choices) - n_choices)[pair], n_chosen[pair])
    # In its own group, each member chooses the same k positions, counted on from itself. Random
    # ones keep the group from becoming a long ring, which would look like several communities.
    own = np.flatnonzero((sources == targets)[pair])
    n_unchosen = (copies[targets] - 1 - n_chosen)[pair[own]]
    share_skipped = np.append(0, np.sort(np.random.default_rng(0).random(k - 1)))
    n_skipped = (n_unchosen * share_skipped[np.minimum(choice[own], k - 1)]).astype(np.intp)
    offset[own] = member[own] + 1 + choice[own] + n_skipped
    first_members = np.cumsum(copies) - copies
    choosers = first_members[sources][pair] + member
    return pair, choosers, first_members[targets][pair] + offset % copies[targets][pair]
