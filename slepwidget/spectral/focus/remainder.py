"""Each node's energy in the part of a band that a focused basis leaves out."""

import math

import numpy as np

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.workers import worker_pool
from slepwidget.graph import Graph
from slepwidget.spectral.focus.solver import counter_and_scale
from slepwidget.spectral.operators import Operator

# With 32 random vectors, a node's estimate has a relative error of a quarter.
_PROBE_BLOCKS = 4
_PROBES_PER_BLOCK = 8
# The polynomial that approximates the band's projector falls from 1 to 0 between these × W.
_TRANSITION = 0.8, 1.25
# Its degree is kept in this range: a lower one is no step, and a higher one takes too long.
_DEGREES = 20, 2000


def remaining_energies(
    graph: Graph, operator: Operator, bandwidth: int, rows: Ints, vectors: Floats
) -> Floats:
    """An estimate of the diagonal of P − UUᵀ, where P projects on the band.

    U holds `vectors` at `rows`. P is approximated by a Chebyshev series with Jackson damping.
    """
    counter, _ = counter_and_scale(graph, operator)
    matrix = counter.matrix
    with worker_pool(matrix.entries.nnz) as workers:
        counts = counter.near(bandwidth, workers)
    lowest, highest = counts.levels[[0, -1]]
    # The lowest Ritz value can be a little above the lowest eigenvalue.
    lowest -= 0.001 * (highest - lowest)
    middle, radius = (highest + lowest) / 2, (highest - lowest) / 2
    levels = np.array([counts.level_of(share * bandwidth) for share in (1, *_TRANSITION)])
    # Chebyshev polynomials are cosines of these angles.
    end, before, after = np.arccos(np.clip((middle - levels) / radius, -1, 1))
    degree = int(np.clip(2 * math.pi / max(after - before, 1e-9), *_DEGREES))
    coefficients = _step_coefficients(end, degree)

    def squares(seed: int) -> Floats:
        shape = len(matrix), _PROBES_PER_BLOCK
        previous = np.random.default_rng(seed).choice([-1.0, 1.0], shape)
        current = (middle * previous - matrix @ previous) / radius
        filtered = coefficients[0] * previous + coefficients[1] * current
        for coefficient in coefficients[2:]:
            workers.raise_if_cancelled()
            following = (middle * current - matrix @ current) * (2 / radius) - previous
            previous, current = current, following
            filtered += coefficient * current
        filtered[rows] -= vectors @ (vectors.T @ filtered[rows])
        return np.square(filtered).mean(axis=1)

    with worker_pool(matrix.entries.nnz) as workers:
        return np.mean(workers.map(squares, range(_PROBE_BLOCKS)), axis=0)


def _step_coefficients(end: float, degree: int) -> Floats:
    """The damped Chebyshev series of the function of cos θ that steps from 1 to 0 at θ = `end`."""
    orders, angle = np.arange(degree + 1), math.pi / (degree + 2)
    damping = (degree + 2 - orders) * np.cos(orders * angle)
    damping += np.sin(orders * angle) / math.tan(angle)
    series = np.append(end, 2 * np.sin(orders[1:] * end) / orders[1:]) / math.pi
    return series * damping / (degree + 2)
