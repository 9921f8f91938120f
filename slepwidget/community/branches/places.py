"""Where each node goes in the branch view: out by its reach, and aside by its lean."""

import numpy as np

from slepwidget.arrays import Floats, Ints, batches
from slepwidget.community.branches.groups import (
    ZERO_LENGTH,
    Selected,
    first_best,
    row_lengths,
    share,
    unit,
)
from slepwidget.spectral.basis import Basis

# The selected nodes start at this radius, since nearer the centre the branches would overlap.
_INNER_RADIUS = 0.2
# A node turns by at most this share of the gap, which leaves a lane between branches.
_WIDEST_TURN = 0.42
# An unselected hub can reach farther than the tip. It is drawn no farther out than this.
_OUTER_RADIUS = 1.1
# For a selected node, what a ray's pull counts beside the share of its edges that go to the branch.
_RAY_PULL = 0.5
_ROWS_AT_ONCE = 4096


def place(
    selected: Selected, groups: Ints, basis: Basis, gains: Floats
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats]:
    """The arrays of `Branches`, in its order. `gains` scales the band's columns."""
    count, size = int(groups.max()) + 1, len(basis.graph)
    rays = unit(selected.sums(groups, selected.rows))
    along = np.einsum("ij,ij->i", selected.rows, rays[groups])
    tips = np.zeros(count)
    np.maximum.at(tips, groups, np.where(along > ZERO_LENGTH, along, 0))

    # Rows of different components can be alike, though no path joins them. A branch pulls only
    # the nodes of the components that it is in.
    components = basis.graph.components
    is_in_component = np.zeros((count, components.max() + 1), bool)
    is_in_component[groups, components[selected.nodes]] = True

    # Single precision is enough for the places of the unselected nodes, and quicker.
    nodes, rays = np.arange(size)[basis.rows], rays.astype(np.float32)
    branch, second = np.full((2, size), -1)
    lean, reach, x, y = np.zeros((4, size))

    def put(some: Ints, own: Ints, pulls: Floats, reaches: Floats, radius: Floats) -> None:
        other, leans, turn = _leaning(pulls, own)
        # Two branches fan out no wider than three, or they would read as one arc.
        angle = 2 * np.pi * (own / count + _WIDEST_TURN * turn / max(count, 3))
        angle = angle.astype(pulls.dtype)
        x[some], y[some] = radius * np.cos(angle), radius * np.sin(angle)
        # An unselected node reaches in if it lies at least as far out as the selected ones start.
        is_in = radius >= _INNER_RADIUS
        branch[some], second[some] = np.where(is_in, [own, other], -1)
        lean[some], reach[some] = np.where(is_in, [leans, reaches], 0)

    for batch in batches(len(nodes), _ROWS_AT_ONCE):
        rows = np.multiply(basis.row_vectors[batch, : len(gains)], gains, dtype=np.float32)
        lengths = row_lengths(rows)
        # Stored by ray, because NumPy is slow along a short axis.
        cosines = share(rays @ rows.T, np.where(lengths > ZERO_LENGTH, lengths, 0))
        cosines = np.where(is_in_component[:, components[nodes[batch]]], cosines, -1).T
        own = first_best(cosines)
        cosine = cosines[np.arange(len(own)), own].clip(0)
        reaches = share(cosine * lengths, tips[own])
        # A long row that points elsewhere has some reach by accident. The cosine draws it in.
        radius = np.minimum(np.sqrt(reaches), _OUTER_RADIUS) * cosine
        put(nodes[batch], own, _pull(cosines), reaches, radius)

    pulls = share(selected.links(groups).clip(0), selected.degrees[:, None])
    pulls += _RAY_PULL * _pull(selected.cosines(groups))
    pulls *= is_in_component[:, components[selected.nodes]].T
    reaches = share(along, tips[groups]).clip(0)
    radius = _INNER_RADIUS + (1 - _INNER_RADIUS) * np.sqrt(reaches)
    put(selected.nodes, groups, pulls, reaches, radius)
    return branch, second, lean, reach, x, y


def _pull(cosines: Floats) -> Floats:
    """1 along the ray, and 1/16 at a right angle."""
    return np.square(np.square((1 + cosines) / 2))


def _leaning(pulls: Floats, branch: Ints) -> tuple[Ints, Floats, Floats]:
    """Each node's second branch, its lean, and its turn from -1 (clockwise) to 1.

    The turn weighs the strongest pull on one side against the strongest on the other.
    """
    count = pulls.shape[1]
    own_cells, others = (np.arange(len(branch)), branch), pulls.copy(order="F")
    own, others[own_cells] = pulls[own_cells], -1
    offsets = np.arange(count)[:, None] - np.arange(count)
    # Two opposite branches turn towards each other through the same half of the circle.
    is_ahead = np.where(2 * abs(offsets) == count, offsets > 0, 2 * (offsets % count) < count)
    is_ahead = is_ahead.take(branch, axis=1).T
    ahead = np.where(is_ahead, others, 0).max(axis=1, initial=0)
    behind = np.where(is_ahead, 0, others).max(axis=1, initial=0)
    other = np.maximum(ahead, behind)
    total = other + np.maximum(own, other)
    second = first_best(others) if count > 1 else np.full(len(branch), -1)
    # Small turns count up to double, or a clear branch would be a line that hides its nodes.
    turn = share(4 * (ahead - behind), total + 2 * abs(ahead - behind))
    return second, share(other, total), turn


def places_round_the_circle(selected: Selected, groups: Ints) -> Ints:
    """Each group's place. The closest pair of chains is joined end to end, until one is left."""
    between = selected.sums(groups, selected.links(groups).clip(0))
    volumes = between.sum(axis=1)
    closeness = share(between + between.T, np.sqrt(np.outer(volumes, volumes)))
    chains = [[group] for group in range(len(between))]
    while len(chains) > 1:
        ends = np.array([[chain[0], chain[-1]] for chain in chains]).ravel()
        chain_of = np.arange(len(ends)) // 2
        scores = np.where(chain_of[:, None] < chain_of, closeness[np.ix_(ends, ends)], -1)
        one, other = divmod(int(first_best(scores.ravel())), len(ends))
        tail = chains.pop(other // 2)
        head = chains[one // 2]
        chains[one // 2] = (head if one % 2 else head[::-1]) + (tail[::-1] if other % 2 else tail)
    order = np.roll(chains[0], -chains[0].index(groups[0]))
    return np.argsort(order)
