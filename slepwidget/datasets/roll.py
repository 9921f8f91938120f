"""The Swiss roll: points on a rolled-up sheet, whose layers lie close together in space."""

import numpy as np
import pandas as pd

from slepwidget.checks import whole_number
from slepwidget.graph import Graph, Origin

# The number of points, and the kernel's s, in the paper that `_ORIGIN` credits.
_PAPER_SIZE = 4400
_PAPER_SCALE = 0.005
_PATCH_RADIUS = 0.8
_ORIGIN = Origin(
    name="Swiss roll",
    credit=(
        'Generated after the example in "Steering Macro-Scale Network Community Structure by '
        'Micro-Scale Features"'
    ),
    weight="Gaussian kernel",
    public=True,  # so an exported page may show its card
)


def swiss_roll(n: int = _PAPER_SIZE, seed: int = 0) -> Graph:
    """`n` random points on a rolled sheet, joined by a Gaussian kernel.

    With u, v uniform on [0, 1] and t = π√(15u + 1), the points are (t cos t, 21v, t sin t),
    centred and divided by their largest coordinate. The weights are exp(−d²/s) with
    s = 0.005 · 4400/n, and zero below 0.01. The columns are `x`, `y`, `z` and `patch`, which marks
    the points within 0.8 of one on the outer layer, and so reaches the next layer too.

    >>> list(swiss_roll(500).nodes.columns)
    ['x', 'y', 'z', 'patch']
    """
    from slepwidget.build import gaussian

    n = whole_number(n, "n", least=10)
    u, v = np.random.default_rng(seed).random((2, n))
    t = np.pi * np.sqrt(15 * u + 1)
    points = np.column_stack([t * np.cos(t), 21 * v, t * np.sin(t)])
    points -= points.mean(axis=0)
    points /= np.abs(points).max()

    off_middle = np.abs(points[:, 1])
    middle = points[(off_middle < 0.05) | (off_middle == off_middle.min())]
    centre = middle[middle[:, 0].argmax()]
    nodes = pd.DataFrame(points, columns=["x", "y", "z"])
    nodes["patch"] = np.linalg.norm(points - centre, axis=1) < _PATCH_RADIUS
    kernel = gaussian(points, sigma=np.sqrt(_PAPER_SCALE * _PAPER_SIZE / n / 2), cutoff=0.01)
    return Graph.from_parts(kernel.adjacency, nodes, origin=_ORIGIN)
