"""Dividing the selected nodes: too many rays in the band, joined where the edges do not part them.

The band proposes groups, and a wider band proposes more. The edges among the selected nodes then
settle the nodes between two groups, and say which groups are no more than chance.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from slepwidget.arrays import Floats, Ints

#: Scores closer than this are equal, so that rounding the basis to float32 does not reorder them.
EQUAL = 1e-5
#: A shorter row is zero but for rounding.
ZERO_LENGTH = 1e-6

# A ray too many is joined to another, but a missing one loses a group. So there are spare ones:
# this many, or for a lens that holds only a few vectors, this many rays for each vector.
_SPARE_RAYS = 7
_RAYS_PER_VECTOR = 2.5
# More branches than this could not be told apart round one circle.
_MOST_RAYS = 24
# Rounds of averaging over neighbours, and of moving nodes. A third changes few nodes.
_ROUNDS = 2
# A node's own row counts this much beside its neighbours' mean. Without it two sides could swap.
_OWN_ROW = 0.5
# What the cosine to a ray counts beside the share of a node's edges. It decides where they do not.
_RAY_PULL = 0.15
# The best halving of a large, dense random graph has a `_separation` of 0.76 (Dembo, Montanari and
# Sen 2017). This leaves a margin.
_CHANCE = 0.8
# Groups that modularity would join stay apart only above this. Much higher, Iran joins the Gulf.
_CLEAR = 1.1
# A node's noise counts this much of one more edge. Without it any tree would seem to have groups.
_EXTRA_EDGE = 0.25
# In a sparse graph even a clean split scores little above noise, so its cycles are counted too.
# Splitting a random graph cuts more edges than a side has cycles, and a tree has none. Two groups
# are apart if each has this many more cycles than edges to the other: a margin for small groups.
_SPARE_CYCLES = 3
_SIGNS = np.array([1.0, -1.0])


class Selected(NamedTuple):
    """The selected nodes.

    Attributes:
        nodes: Their positions in the graph.
        weights: Their weights, of which the largest is 1.
        rows: Their rows of the band.
        ties: The strengths of the edges among them, times the weights of both ends. Those
            that repel are negative.
        degrees: The row sums of the sizes of `ties`.
        by_sign: A row of the degrees in the positive ties, and one of those in the negative.
        directions: Rows of length 1 or 0, averaged over neighbours.
    """

    nodes: Ints
    weights: Floats
    rows: Floats
    ties: sparse.csr_array
    degrees: Floats
    by_sign: Floats
    directions: Floats

    @classmethod
    def of(cls, nodes: Ints, weights: Floats, rows: Floats, ties: sparse.csr_array) -> Self:
        degrees, directions = abs(ties).sum(axis=1), unit(rows)
        by_sign = _by_sign(degrees, ties.sum(axis=1))
        for _ in range(_ROUNDS):
            # What all the nodes share tells no group from another, so it is taken out.
            shared = _chance(by_sign, by_sign @ directions, by_sign.sum(axis=1))
            pull = share(ties @ directions - shared, degrees[:, None])
            directions = unit(_OWN_ROW * directions + pull)
        return cls(nodes, weights, rows, ties, degrees, by_sign, directions)

    def sums(self, groups: Ints, rows: Floats) -> Floats:
        """The weighted sum of each group's `rows`."""
        return _membership(groups).T @ (self.weights[:, None] * rows)

    def cosines(self, groups: Ints) -> Floats:
        """Of each node with each group's ray, which is the group's mean direction."""
        return self.directions @ unit(self.sums(groups, self.directions)).T

    def links(self, groups: Ints) -> Floats:
        """The net strength of each node's edges into each group."""
        return _summed(self.ties, groups, self.ties.data)


def _by_sign(sizes: Floats, net: Floats) -> Floats:
    """The positive and the negative part of sums, from the sums of the sizes and the net sums."""
    return np.array([sizes + net, sizes - net]) / 2


def _chance(first: Floats, second: Floats, volumes: Floats) -> Floats:
    """The net strength that chance puts between two sets. Each argument has a row for each sign."""
    return (first.T * share(_SIGNS, volumes)) @ second


def ray_count(concentrations: Floats, nodes: int) -> int:
    """How many rays to start from. Σμ / μ₁ counts the vectors, even if none is concentrated."""
    vectors = concentrations.sum() / concentrations[0] if concentrations[0] > ZERO_LENGTH**2 else 0
    wanted = min(vectors + _SPARE_RAYS, vectors * _RAYS_PER_VECTOR, nodes / 2, _MOST_RAYS)
    return max(int(wanted + EQUAL), 1)


def divide(selected: Selected, rays: int, count: int | None) -> Ints:
    """Each selected node's group, from 0. There are `count` groups, if that is given."""
    groups = _nearest_seeds(selected, rays)
    for _ in range(_ROUNDS):
        groups = _joined(selected, moved(selected, groups), count)
    return groups


def with_strays_apart(groups: Ints, components: Ints) -> Ints:
    """Each group keeps its nodes in one connected component. All the others make one more group.

    A band says nothing of most small components, so their nodes fall to any ray. A single group
    stays whole, or a few isolated nodes would give any random graph a second branch.
    """
    count = int(groups.max()) + 1
    if count == 1 or not np.ptp(components):
        return groups
    homes = np.array([np.bincount(components[groups == group]).argmax() for group in range(count)])
    return np.where(components == homes[groups], groups, min(count, _MOST_RAYS - 1))


def _nearest_seeds(selected: Selected, count: int) -> Ints:
    """Each seed is the long row that points farthest from the earlier seeds."""
    directions = selected.directions
    lengths = selected.weights * row_lengths(selected.rows)
    lengths /= max(lengths.max(), ZERO_LENGTH)
    groups, nearest = np.zeros(len(lengths), np.int64), np.full(len(lengths), -1.0)
    for group in range(count):
        seed = first_best(np.where(nearest > 1 + EQUAL, -1, (1 - nearest) * lengths))
        cosines = directions @ directions[seed]
        cosines[seed] = 2  # Above any cosine, so that it stays in its group and is not taken again.
        is_nearer = cosines > nearest + EQUAL
        groups[is_nearer], nearest[is_nearer] = group, cosines[is_nearer]
    return groups


def moved(selected: Selected, groups: Ints, stay: float = 0) -> Ints:
    """Every node goes to the group that has most of its edges beyond chance, and its direction.

    Another group must beat the one that it starts in by `stay`, a share of its edges.
    """
    pull, degrees = _RAY_PULL * selected.cosines(groups), selected.degrees
    pull[np.arange(len(groups)), groups] += stay
    by_sign, volumes = selected.by_sign, selected.by_sign.sum(axis=1)
    for _ in range(_ROUNDS):
        expected = _chance(by_sign, by_sign @ _membership(groups), volumes)
        # A node is not tied to itself.
        expected[np.arange(len(groups)), groups] -= _chance(by_sign**2, np.ones(2), volumes)
        scores = pull + share(selected.links(groups) - expected, degrees[:, None])
        best = first_best(scores)
        # Each group keeps its firmest node, so that none is left empty.
        for group in range(scores.shape[1]):
            best[first_best(np.where(groups == group, scores[:, group], -np.inf))] = group
        groups = best
    return groups


def _joined(selected: Selected, groups: Ints, count: int | None) -> Ints:
    """Joins the most alike pair of groups that is not clearly apart, until there is none.

    With a `count` it stops at that many groups. To get there it may go on, with the pair that
    least lowers the sum of the nodes' cosines to their rays.
    """
    groups, size = groups.copy(), int(groups.max()) + 1
    members, ties = _membership(groups), selected.ties
    forms = ties.data, abs(ties.data), ties.data**2
    links, sizes, squares = (_summed(ties, groups, values) for values in forms)
    between, sums = members.T @ links, selected.sums(groups, selected.directions)
    by_sign = np.asarray(selected.by_sign @ members)
    edges = members.T @ _summed(ties, groups, np.heaviside(ties.data, 0))
    is_pair = np.triu(np.ones((size, size), bool), 1)
    is_apart = np.zeros((size, size), bool)
    while size > (count or 1):
        volumes, rays = by_sign.sum(axis=0), unit(sums)
        if (untested := is_pair & ~is_apart).any():
            likeness = rays @ rays.T + share(between, np.minimum.outer(volumes, volumes))
            a, b = _best_pair(likeness, untested)
            chance = _chance(by_sign[:, a], by_sign[:, b], by_sign.sum(axis=1))
            raises_q = between[a, b] > chance + EQUAL * abs(chance)
            separation = _separation(groups, (links, sizes, squares), a, b)
            if separation > (_CLEAR if raises_q else _CHANCE) or _is_bottleneck(
                groups, edges, a, b
            ):
                is_apart[a, b] = True
                continue
        elif count is None:
            break
        else:
            lengths = np.linalg.norm(sums, axis=1)
            joint = np.sqrt((np.add.outer(lengths**2, lengths**2) + 2 * sums @ sums.T).clip(0))
            a, b = _best_pair(joint - np.add.outer(lengths, lengths), is_pair)
        groups[groups == b] = a
        for table in (
            links.T,
            sizes.T,
            squares.T,
            by_sign.T,
            between,
            between.T,
            edges,
            edges.T,
            sums,
        ):
            table[a] += table[b]
            table[b] = 0
        is_pair[b] = is_pair[:, b] = is_apart[a] = is_apart[:, a] = False
        size -= 1
    return np.unique(groups, return_inverse=True)[1]


def _best_pair(scores: Floats, allowed: np.ndarray) -> tuple[int, int]:
    return divmod(int(first_best(np.where(allowed, scores, -np.inf).ravel())), len(scores))


def _separation(groups: Ints, tables: tuple[Floats, Floats, Floats], a: int, b: int) -> float:
    """In the subgraph of two groups, the modularity of their split over that of mere noise.

    A node's noise is about the length of its row of that subgraph's modularity matrix. The result
    is lowered by 1 / n, because a split of few nodes is more often good by luck. The `tables`
    sum each node's ties into each group: as they are, by size, and squared.
    """
    nodes = np.flatnonzero((groups == a) | (groups == b))
    is_second = groups[nodes] == b
    net, degrees, squared = (table[nodes, a] + table[nodes, b] for table in tables)
    first, second = degrees[~is_second].sum(), degrees[is_second].sum()
    if not (squared[is_second].any() and squared[~is_second].any()):
        return 0.0
    # No node is tied to itself, so in a small subgraph the other pairs expect this share more.
    loops = degrees @ degrees / (first + second) ** 2
    one, other = _by_sign(first, net[~is_second].sum()), _by_sign(second, net[is_second].sum())
    excess = _chance(one, other, one + other) / (1 - loops) - tables[0][nodes[is_second], a].sum()
    expected = net**2 * loops / (1 - loops)
    noise = np.sqrt((squared - expected).clip(0) + _EXTRA_EDGE * share(squared, degrees) ** 2)
    # The harmonic mean of the two sides, since with their sum a large group swallows small ones.
    inverse_noise = 1 / noise[~is_second].sum() + 1 / noise[is_second].sum()
    return float(excess / 2 * inverse_noise - 1 / len(nodes))


def _is_bottleneck(groups: Ints, edges: Floats, a: int, b: int) -> bool:
    """Whether fewer edges join two groups than each has cycles: edges beyond one a node.

    `edges` counts those between each two groups, and those inside one twice.
    """
    cycles = min(edges[each, each] / 2 - np.count_nonzero(groups == each) for each in (a, b))
    return bool(cycles >= edges[a, b] + _SPARE_CYCLES)


def _membership(groups: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))


def _summed(ties: sparse.csr_array, groups: Ints, values: np.ndarray) -> Floats:
    """For each node and group, the sum of the `values` of the node's ties into the group."""
    shape = len(groups), int(groups.max()) + 1
    return sparse.csr_array((values, groups[ties.indices], ties.indptr), shape).toarray()


def first_best(scores: Floats) -> Ints:
    """Along the last axis, the first of the scores that are `EQUAL` to the highest."""
    return np.argmax(scores >= scores.max(axis=-1, keepdims=True) - EQUAL, axis=-1)


def share(part: Floats, whole: Floats) -> Floats:
    """`part / whole`, or 0 where the whole is 0."""
    return part / np.where(whole > 0, whole, np.inf)


def row_lengths(rows: Floats) -> Floats:
    """Several times as quick as `np.linalg.norm`."""
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def unit(rows: Floats) -> Floats:
    lengths = row_lengths(rows)[:, None]
    return share(rows, np.where(lengths > ZERO_LENGTH, lengths, 0))
