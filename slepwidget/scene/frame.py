"""What one picture needs of the Slepians. js/src/solver/frame.ts makes the same in the browser."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from slepwidget.arrays import Floats, Ints
from slepwidget.community.branches import Branches, find_branches
from slepwidget.spectral import OPERATORS, Criterion, Operator, Slepians
from slepwidget.spectral.basis import Basis, entries_at
from slepwidget.spectral.criteria import CONCENTRATED, DEFAULT_CRITERION

# A vector with less energy than this on the selection's component would draw it as one dot.
_VANISHING = 0.01
# Two concentrations that differ by less than this can change places at a small change.
_NEARLY_EQUAL = 0.02
# A selection is large if its weights sum to this much, and to this share of the nodes. It then
# has about three concentrated vectors at the automatic bandwidth.
_LARGE_TOTAL, _LARGE_SHARE = 12, 0.015

# As the vector to colour by, this leaves the choice to `_default_vectors`, which may choose none.
AUTOMATIC = "automatic"
BRANCH_VIEW = "branches"
# `BRANCH_VIEW`, two vectors, or None for the default.
Axes = str | Sequence[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class NamedVector:
    """A vector that is drawn: "s3" is the third Slepian vector, and "u3" the third eigenvector.

    `values` are all zero if the lens has no such vector.
    """

    name: str
    values: NDArray[np.float32]
    concentration: float

    def __repr__(self) -> str:
        return f"<{self.name}, μ = {self.concentration:.3f}>"


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """The axes, the colour and the concentrations of one picture.

    `unstable_axes` says that the leading concentrations are nearly equal, so that a small change
    can swap the axes. `branches` is None unless this is the branch view, or layers are compared.
    A frame of some layers has that of their sum as `whole`, and that of the layers which they are
    held against as `before`.
    """

    bandwidth: int
    exact: bool
    concentrations: Floats
    shannon_number: float
    x: NamedVector
    y: NamedVector
    color_vector: NamedVector | None
    unstable_axes: bool
    branches: Branches | None
    whole: "Frame | None" = None
    before: "Frame | None" = None

    @property
    def is_radial(self) -> bool:
        """Whether the nodes are drawn round a circle of branches, and not at `x` and `y`."""
        return self.branches is not None and not self.branches.fits_plane

    def movers(self, weights: Floats) -> Ints:
        """The selected nodes that have a branch both here and `before`, and not the same one."""
        if not (self.branches and self.before and self.before.branches):
            return np.empty(0, int)
        was, now = self.before.branches.branch, self.branches.branch
        return np.flatnonzero((weights > 0) & (was >= 0) & (now >= 0) & (was != now))

    def __repr__(self) -> str:
        return f"<Frame: W = {self.bandwidth}, x = {self.x}, y = {self.y}>"


def is_vector_name(name: object) -> bool:
    """Whether `name` is like "s3", the third Slepian vector, or "u3", the third eigenvector."""
    return isinstance(name, str) and re.fullmatch("[su][1-9][0-9]*", name) is not None


def named_axes(axes: Axes) -> Sequence[str]:
    """The two vectors, if the setting names them."""
    return () if axes is None or isinstance(axes, str) else axes


def shows_branches(axes: Axes, weights: Floats, operator: Operator, criterion: Criterion) -> bool:
    """By default it does under modularity, for a part of the graph.

    Another criterion is chosen to see its own vectors.
    """
    if axes is not None:
        return axes == BRANCH_VIEW and bool(weights.any())
    is_default = OPERATORS[operator].finds_communities and criterion == DEFAULT_CRITERION
    return is_default and bool(np.ptp(weights))


def compute_frame(
    slepians: Slepians,
    axes: Axes = None,
    color_vector: str | None = AUTOMATIC,
    compares: bool = False,
) -> Frame:
    """The frame for a setting of the axes, and for a vector to colour by, if any.

    If it `compares` layers, it has the branches even where it draws a plane.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> frame = compute_frame(slepians)
    >>> frame.x.name, frame.y.name, frame.color_vector
    ('s1', 's2', None)
    """
    x, y, colour = _default_vectors(slepians, color_vector)
    names = list(named_axes(axes)) or [f"s{x + 1}", f"s{y + 1}"]
    if color_vector == AUTOMATIC:
        color_vector = None if colour is None else f"s{colour + 1}"
    if color_vector is not None:
        names.append(color_vector)
    vectors = named_vectors(slepians, names)
    lens = slepians.weights, slepians.basis.operator, slepians.criterion
    branches = find_branches(slepians) if shows_branches(axes, *lens) else None
    if compares and not branches and slepians.weights.any():
        branches = replace(find_branches(slepians), fits_plane=True)
    return Frame(
        bandwidth=slepians.bandwidth,
        exact=slepians.exact,
        concentrations=slepians.concentrations,
        shannon_number=slepians.shannon_number,
        x=vectors[0],
        y=vectors[1],
        color_vector=vectors[2] if len(vectors) > 2 else None,
        unstable_axes=_has_unstable_axes(slepians, y),
        branches=branches,
    )


def _default_vectors(slepians: Slepians, color_vector: str | None) -> tuple[int, int, int | None]:
    """Which Slepian vectors give x, y and the colour. An index past the last is drawn as zeros."""
    columns = chain(visible_columns(slepians), count(slepians.size))
    first, second = next(columns), next(columns)
    if OPERATORS[slepians.basis.operator].finds_communities or starts_with_camps(slepians.basis):
        return first, second, None
    # With no selection, the vectors are the eigenvectors, and a Laplacian's first is constant.
    weights = slepians.weights
    if weights.min() == weights.max():
        return second, next(columns), None
    # A large selection is coloured by its first vector. The test ignores the bandwidth, so that
    # the knob never changes which vectors are drawn.
    large = weights.sum() >= max(_LARGE_TOTAL, _LARGE_SHARE * len(weights))
    first_is_colour = color_vector in (AUTOMATIC, "s1")
    return (second, next(columns), first) if large and first_is_colour else (first, second, None)


def starts_with_camps(basis: Basis) -> bool:
    """Whether the first vector parts enemies. With few of them, a signed Laplacian's is flat."""
    graph = basis.graph
    if not (graph.repels and basis.exact):
        return graph.repels
    is_main = graph.components == np.bincount(graph.components).argmax()
    for vector in basis.row_vectors.T:
        if (energy := vector[is_main] @ vector[is_main]) > _VANISHING:
            sides = (np.square(vector[is_main & side]).sum() for side in (vector > 0, vector < 0))
            return bool(min(sides) > _VANISHING * energy)
    return True


def visible_columns(slepians: Slepians) -> Iterator[int]:
    """The vectors that do not vanish on the component which holds most of the selection."""
    basis, weights, size = slepians.basis, slepians.weights, slepians.size
    main = np.bincount(basis.graph.components, weights if weights.any() else None).argmax()
    inside = basis.graph.components == main
    is_most = 2 * np.count_nonzero(inside) > len(inside)
    fewer = entries_at(basis, np.flatnonzero(inside != is_most), size)
    is_any_visible = False
    for column in range(size):
        energy = np.square(fewer @ slepians.mixing_of([column])).sum() if len(fewer) else 0
        if (1 - energy if is_most else energy) > _VANISHING:
            is_any_visible = True
            yield column
    if not is_any_visible:
        yield from range(size)


def _has_unstable_axes(slepians: Slepians, last_axis: int) -> bool:
    """Whether a small change of the selection could swap an axis with the next vector."""
    mu, weights = slepians.concentrations[last_axis : last_axis + 2], slepians.weights
    if slepians.criterion != "concentration" or len(mu) < 2:
        return False
    return bool(
        mu[1] > CONCENTRATED and mu[0] - mu[1] < _NEARLY_EQUAL and weights.min() < weights.max()
    )


def named_vectors(slepians: Slepians, names: list[str]) -> list[NamedVector]:
    columns = [int(name[1:]) - 1 for name in names if name[0] == "s"]
    columns = [column for column in columns if column < slepians.size]
    # One product for them all: on a large graph the cost is the pass over the basis.
    computed = dict(zip(columns, slepians.take(columns).T, strict=True))
    vectors = []
    for name in names:
        column = int(name[1:]) - 1
        if name[0] == "s" and column in computed:
            values, concentration = computed[column], slepians.concentrations[column]
        elif name[0] == "u" and slepians.exact and column < slepians.basis.size:
            values = slepians.basis.vectors[:, column]
            concentration = slepians.weights @ np.square(values, dtype=np.float64)
        else:
            values, concentration = np.zeros(len(slepians.weights)), 0.0
        single = values.astype(np.float32)
        single.flags.writeable = False
        vectors.append(NamedVector(name, single, float(concentration)))
    return vectors
