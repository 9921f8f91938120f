"""A layer's frame, fitted to that of the sum. js/src/solver/layer-frame.ts makes the same."""

from dataclasses import replace

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.community.branches import Branches, follow_branches
from slepwidget.scene.frame import Frame, NamedVector, named_vectors
from slepwidget.spectral import Slepians
from slepwidget.spectral.alignment import rotated_onto
from slepwidget.spectral.repeat import absent_vectors


def layer_frame(whole: Frame, layer: Slepians | None) -> Frame:
    """The layer among the branches of `whole`, or in its plane. None is a layer with no edges.

    The bandwidth and the colours stay those of `whole`.
    """
    if layer is None:
        return _empty(whole)
    names = [whole.x.name, whole.y.name]
    x, y = named_vectors(layer, names) if whole.is_radial else _aligned_axes(whole, layer)
    return replace(
        whole,
        concentrations=layer.concentrations,
        shannon_number=layer.shannon_number,
        x=x,
        y=y,
        unstable_axes=False,
        branches=whole.branches and follow_branches(whole.branches, layer),
    )


def _aligned_axes(whole: Frame, layer: Slepians) -> list[NamedVector]:
    """The combinations of the layer's leading vectors that lie nearest to the sum's axes."""
    fitted: dict[str, Floats] = {}
    for letter in "su" if layer.exact else "s":
        targets = {
            axis.name: axis.values
            for axis in (whole.x, whole.y)
            if axis.name[0] == letter and axis.values.any()
        }
        if targets:
            vectors = _leading(layer, letter, max(int(name[1:]) for name in targets))
            rotated = rotated_onto(vectors, np.column_stack([*targets.values()]))
            fitted |= zip(targets, rotated.T, strict=True)
    is_present = layer.basis.graph.degrees > 0
    axes = [(axis.name, fitted.get(axis.name, 0) * is_present) for axis in (whole.x, whole.y)]
    return [
        NamedVector(name, values.astype(np.float32), float(layer.weights @ values**2))
        for name, values in axes
    ]


def _leading(layer: Slepians, letter: str, highest: int) -> Floats:
    """The vectors up to `highest`, and all that are as concentrated and may have swapped with them.

    Those that absent nodes use up do not count.
    """
    absent = absent_vectors(layer.basis.graph, layer.basis.operator)
    if letter == "u":
        return layer.basis.vectors[:, : highest + absent.sum()]
    count = max(highest + int(absent[layer.weights > 0].sum()), layer.n_concentrated)
    # With no selection they are eigenvectors. A whole band of them could imitate any plane.
    count = count if np.ptp(layer.weights) else highest + int(absent.sum())
    return layer.take(range(min(count, layer.size)))


def _empty(whole: Frame) -> Frame:
    """Every node is absent, and lies at the centre."""
    zeros, branches = np.zeros_like(whole.x.values), whole.branches
    if branches:
        none, centre = np.full(len(zeros), -1), np.zeros(len(zeros))
        branches = Branches(
            branches.count, none, none, centre, centre, centre, centre, branches.fits_plane
        )
    x, y = (NamedVector(axis.name, zeros, 0.0) for axis in (whole.x, whole.y))
    mu = np.zeros_like(whole.concentrations)
    return replace(whole, concentrations=mu, x=x, y=y, unstable_axes=False, branches=branches)
