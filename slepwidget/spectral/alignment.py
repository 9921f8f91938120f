"""Rotating the Slepian vectors of another graph onto given ones, so that nodes can be compared."""

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.spectral.slepians import Slepians


def aligned(other: Slepians, points: Floats, fewest: int) -> Floats:
    """The leading vectors of `other`, fitted to `points` by an orthogonal Procrustes rotation.

    Vectors with a high μ can swap and mix, so all the concentrated ones take part, or the `fewest`.
    """
    vectors = other.take(range(min(max(fewest, other.n_concentrated), other.size)))
    return rotated_onto(vectors, points)


def rotated_onto(vectors: Floats, points: Floats) -> Floats:
    """The orthonormal combinations of the columns of `vectors` that lie nearest to `points`."""
    left, _, right = np.linalg.svd(vectors.T @ points, full_matrices=False)
    return vectors @ (left @ right)
