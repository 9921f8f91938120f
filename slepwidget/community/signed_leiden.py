"""Leiden's three steps for signed modularity: move nodes, refine the groups, and merge them.

igraph's Leiden has one term of chance, and signed modularity has one for each sign.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.arrays import Floats, Ints
from slepwidget.graph import Graph
from slepwidget.spectral.operators import degrees_by_sign

# A move must gain more than this share of the mean weight, or rounding could undo it for ever.
_LEAST_GAIN = 1e-9
# A node can gain by joining strangers whose enemies are many. It tries this many such groups.
_MOST_OPPOSED = 8


class Level(NamedTuple):
    """Nodes, or merged nodes. Putting i with j gains `weights`ᵢⱼ − pᵢpⱼ + nᵢnⱼ.

    p and n, the rows of `chance`, are the positive and negative degrees d times √(γ / Σd).
    """

    weights: sparse.csr_array
    chance: Floats

    @classmethod
    def of(cls, graph: Graph, resolution: float) -> "Level":
        unit, chance = graph.adjacency.data.mean(), np.zeros((2, len(graph)))
        for sign, degrees in degrees_by_sign(graph):
            scaled = degrees / unit
            chance[int(sign < 0)] = scaled * np.sqrt(resolution / scaled.sum())
        return cls(sparse.csr_array(graph.attraction / unit), chance)

    def merged(self, parts: Ints) -> "Level":
        members = sparse.csr_array((np.ones(len(parts)), parts, np.arange(len(parts) + 1)))
        weights = sparse.triu(members.T @ self.weights @ members, 1)
        return Level(sparse.csr_array(weights + weights.T), np.asarray(self.chance @ members))


def improved(level: Level, groups: Ints, random: np.random.Generator) -> Ints:
    """One round from `groups`, after which the signed modularity is at least as high."""
    merged_into = np.arange(len(groups))
    while True:
        groups = _moved(level, groups, random)
        parts = _moved(level, np.arange(len(groups)), random, inside=groups)
        if parts.max() + 1 == len(parts):
            return groups[merged_into]
        level, merged_into = level.merged(parts), parts[merged_into]
        groups = groups[np.unique(parts, return_index=True)[1]]


def _moved(
    level: Level, start: Ints, random: np.random.Generator, inside: Ints | None = None
) -> Ints:
    """Each node goes to the group, perhaps a new one, where it gains most.

    To refine the groups `inside`, only a node that is still alone moves, and only within its group.
    """
    weights, size = level.weights, len(start)
    if inside is not None:
        rows, columns = weights.tocoo().coords
        is_inside = inside[rows] == inside[columns]
        kept = weights.data[is_inside], (rows[is_inside], columns[is_inside])
        weights = sparse.csr_array(kept, shape=weights.shape)
    start = np.unique(start, return_inverse=True)[1]
    # Python's lists are several times quicker than arrays for one entry at a time.
    groups, ends = start.tolist(), weights.indptr.tolist()
    positive, negative = level.chance.tolist()
    positives, negatives = (np.bincount(start, row, size).tolist() for row in level.chance)
    members = np.bincount(start, minlength=size).tolist()
    unused = list(range(start.max() + 1, size))
    opposed = (
        np.argsort(negatives, kind="stable")[-_MOST_OPPOSED:].tolist() if inside is None else []
    )
    waiting, is_waiting = deque(random.permutation(size).tolist()), [True] * size
    while waiting:
        node = waiting.popleft()
        own, p, n, is_waiting[node] = groups[node], positive[node], negative[node], False
        if inside is not None and members[own] > 1:
            continue
        edges = slice(ends[node], ends[node + 1])
        neighbours, links = weights.indices[edges].tolist(), {own: 0.0}
        for other, weight in zip(neighbours, weights.data[edges].tolist(), strict=True):
            links[groups[other]] = links.get(groups[other], 0.0) + weight
        for group in opposed:
            if members[group]:
                links.setdefault(group, 0.0)
        if members[own] > 1:
            links[unused[-1]] = 0.0
        positives[own] -= p
        negatives[own] -= n
        best, highest = own, -np.inf
        for group, link in links.items():  # its own group comes first, and so wins a draw
            if (gain := link - p * positives[group] + n * negatives[group]) > highest + _LEAST_GAIN:
                best, highest = group, gain
        positives[best] += p
        negatives[best] += n
        if best == own:
            continue
        if not members[best]:
            unused.pop()
        groups[node] = best
        members[best] += 1
        members[own] -= 1
        if not members[own]:
            unused.append(own)
        if inside is None:
            for other in neighbours:
                if not is_waiting[other]:
                    is_waiting[other] = True
                    waiting.append(other)
    return np.unique(groups, return_inverse=True)[1]
