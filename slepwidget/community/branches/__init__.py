"""The branches of a selection, and each node's place in the branch view.

`groups.py` divides the selected nodes, and `places.py` puts the groups round a circle.
js/src/branches/ does the same, with the same numbers. docs/mathematics.md gives the method.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from slepwidget.arrays import Floats, Ints
from slepwidget.community.branches.groups import (
    Selected,
    divide,
    moved,
    ray_count,
    with_strays_apart,
)
from slepwidget.community.branches.places import place, places_round_the_circle
from slepwidget.graph.strengths import edge_strengths
from slepwidget.spectral import Slepians
from slepwidget.spectral.bandwidth import positive_count
from slepwidget.spectral.basis import entries_at
from slepwidget.spectral.concentration import concentrations
from slepwidget.spectral.criteria import DEFAULT_CRITERION
from slepwidget.spectral.operators import OPERATORS

# A third vector adds little to the plane if its μ is below this share of the first's.
_FAINT_THIRD = 0.25
# In another graph, a node leaves its branch only for one that has this much more of its edges. So
# a node with no evidence stays, and one midway between two branches does not change by chance.
_STAY = 0.1


@dataclass(frozen=True, eq=False)
class Branches:
    """The arrays have an entry for each node. Branch b lies at the angle 2πb / `count`.

    Attributes:
        count: The number of branches. It is 1 for a selection with no groups.
        branch: From 0. An unselected node has the branch that it reaches into, or else -1.
        second: The branch that the node leans to, or -1 if there is none.
        lean: From 0, on its own branch, to ½, as near to `second` as to its own.
        reach: The node's reach into its branch, where the selected node at the tip has 1.
        x, y: The place in the branch view. The tips lie on the unit circle.
        fits_plane: Whether the plane (s1, s2) shows all that there is, and is to be drawn instead.
    """

    count: int
    branch: Ints
    second: Ints
    lean: Floats
    reach: Floats
    x: Floats
    y: Floats
    fits_plane: bool


def find_branches(slepians: Slepians, count: int | None = None) -> Branches:
    """The branches of a selection that is not empty: `count` of them, or as many as it has.

    They depend on the band alone, and so neither on the criterion nor on how ties are settled.
    """
    basis, mu = slepians.basis, slepians.concentrations
    if slepians.criterion != DEFAULT_CRITERION:
        mu = concentrations(basis, slepians.weights, slepians.size)
    selected, gains = _selected_in(slepians)
    groups = divide(selected, max(ray_count(mu, len(selected.nodes)), count or 1), count)
    if count is None:
        groups = with_strays_apart(groups, basis.graph.components[selected.nodes])
    groups = places_round_the_circle(selected, groups)[groups]
    found = int(groups.max()) + 1
    fits_plane = found == 1 or len(mu) < 3 or bool(mu[2] < _FAINT_THIRD * mu[0])
    return Branches(found, *place(selected, groups, basis, gains), fits_plane)


def follow_branches(branches: Branches, other: Slepians) -> Branches:
    """The nodes of another graph, such as a layer, assigned to and placed among given branches.

    `other` has the selection that gave `branches`, which keep their number and directions. Each
    ray is where the branch's nodes point in the other band, so no rotation of that band matters. A
    node with no edge there has no branch, and lies at the centre.
    """
    absent = other.basis.graph.degrees == 0
    selected, gains = _selected_in(other, absent)
    groups = moved(selected, branches.branch[selected.nodes], _STAY)
    branch, second, lean, reach, x, y = place(selected, groups, other.basis, gains)
    branch[absent] = second[absent] = -1
    lean[absent] = reach[absent] = x[absent] = y[absent] = 0
    return Branches(branches.count, branch, second, lean, reach, x, y, branches.fits_plane)


def _selected_in(slepians: Slepians, absent: np.ndarray | None = None) -> tuple[Selected, Floats]:
    """The selected nodes, with rows of 0 for the `absent`, and the gains of the band's columns."""
    basis, nodes = slepians.basis, np.flatnonzero(slepians.weights)
    gains = np.ones(slepians.size)
    if OPERATORS[basis.operator].largest_first:
        # Later eigenvectors hold more noise, and those past the last positive one no community.
        gains = np.sqrt(basis.values[: min(slepians.size, positive_count(basis))])
        gains /= gains.max(initial=0)

    weights = slepians.weights[nodes] / slepians.weights.max()
    upper = edge_strengths(basis.graph)[nodes][:, nodes].astype(float)
    upper = upper if basis.graph.repels else abs(upper)
    ties = sparse.csr_array((upper + upper.T).multiply(weights).multiply(weights[:, None]))
    rows = entries_at(basis, nodes, len(gains)) * gains
    if absent is not None:
        rows[absent[nodes]] = 0
    return Selected.of(nodes, weights, rows, ties), gains
