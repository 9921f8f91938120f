"""The forces of the layout. A point is the complex number x + iy."""

from functools import cache

import numpy as np
import scipy  # fft and spatial load at first use, so a graph with positions never waits for them.
from scipy import sparse

# Up to this many nodes, the repulsion is summed pair by pair.
_EXACT_NODES = 350
# With more nodes than this, single nodes cannot be made out, so overlaps do not matter.
_MOST_NODES_TO_SEPARATE = 5000
# A region is crowded if at its density all nodes would fit in this share of the picture.
_MIN_AREA_SHARE = 0.3
_GRAVITY = 0.7
_MOMENTUM = 0.6


def relax(
    weights: sparse.csr_array,
    masses: np.ndarray,
    points: np.ndarray,
    *,
    reach: float,
    evenness: float,
    steps: int,
) -> np.ndarray:
    """Move `points` towards the balance of attraction along edges, repulsion and weak gravity.

    An edge's pull grows with its length up to about `reach`, and then levels off. So the few long
    edges between communities cannot drag them together, and short edges do not crush a community.
    The picture is held at radius 1 by matching the push to the pull at each step. `evenness`
    adds push and gravity in equal parts, which spreads the mass over a disc.
    """
    springs = weights.copy()
    counts = np.diff(weights.indptr)
    masses = (masses / masses.sum()).astype(np.float32)
    points = points.astype(np.complex64)
    spacing = 2.5 / len(points) ** 0.5  # between nodes that fill the picture evenly
    even_gravity = evenness * weights.data.sum() * spacing**2 / np.hypot(spacing, reach)
    velocity = np.zeros_like(points)
    for step in range(steps):
        points -= (masses * points).sum()
        points /= np.sqrt((masses * _squared_length(points)).sum())
        # The springs change slowly, and on a large graph they are most of a step's cost.
        if step % 3 == 0:
            lengths = _squared_length(np.repeat(points, counts) - points.take(weights.indices))
            springs.data = weights.data / np.sqrt(lengths + np.float32(reach**2))
            stiffness = np.add.reduceat(springs.data, weights.indptr[:-1])
            tension = (springs.data * lengths).sum()
        pull = springs @ points.real + 1j * (springs @ points.imag) - stiffness * points
        gravity = np.float32(_GRAVITY * tension + even_gravity) * masses
        # Gravity is weaker along x, so that the picture comes out wide.
        pull -= gravity * (0.45 * points.real + 0.55j * points.imag)
        push = masses * _repulsion(points, masses, spacing / 4)
        push *= -np.vdot(points, pull).real / np.vdot(points, push).real
        # As in Newton's method, a node moves by its force over an estimate of the slope.
        slope = stiffness + (gravity + tension * masses)
        velocity = _MOMENTUM * velocity + 0.7 * (pull + push) / slope
        limit = np.float32(0.3 * (1 - step / steps) ** 2 + 0.002)  # the longest move, which shrinks
        velocity *= limit / np.maximum(np.abs(velocity), limit)
        points += velocity
    return points


def spread_crowds(points: np.ndarray) -> np.ndarray:
    """Expand the densest regions, so that the nodes of a tight cluster can be told apart."""
    if len(points) <= _EXACT_NODES:
        return points
    most_per_area = len(points) / (_MIN_AREA_SHARE * 2 * np.pi * points.var())
    for _ in range(int(np.clip(1e6 / len(points), 3, 25))):
        grid = _Grid(points)
        # The added 0.5 keeps one or two nodes in a tiny cell from counting as dense.
        crowding = grid.deposit(1.0) / np.float32(most_per_area * grid.spacing**2 + 0.5)
        expansion = 0.6 * np.log(np.maximum(crowding, 1))
        points = points + grid.field(expansion) * (grid.spacing / (2 * np.pi))
    return points


def separate(points: np.ndarray, closest: float) -> np.ndarray:
    """Push apart points nearer than `closest`, unless there are too many to tell apart."""
    if len(points) > _MOST_NODES_TO_SEPARATE:
        return points
    # Points at the same place have no direction to move apart in, so offset each slightly.
    # Steps of 2.4 radians, the golden angle, give every point another direction.
    points = points + 1e-3 * closest * np.exp(2.4j * np.arange(len(points)))
    for _ in range(60):
        tree = scipy.spatial.KDTree(np.column_stack([points.real, points.imag]))
        first, second = tree.query_pairs(0.9 * closest, output_type="ndarray").T
        if not len(first):
            break
        gaps = points[first] - points[second]
        pushes = gaps * (closest / np.abs(gaps) - 1) / 2
        moves = np.zeros_like(points)
        np.add.at(moves, first, pushes)
        np.add.at(moves, second, -pushes)
        points += moves * closest / np.maximum(np.abs(moves), closest)
    return points


def _squared_length(vectors: np.ndarray) -> np.ndarray:
    return vectors.real**2 + vectors.imag**2


def _repulsion(points: np.ndarray, masses: np.ndarray, softening: float) -> np.ndarray:
    """Each point's repulsion, a sum of mass / distance: pair by pair, or on a grid by FFT."""
    if len(points) <= _EXACT_NODES:
        gaps = points[:, None] - points
        return (gaps * (masses / (_squared_length(gaps) + np.float32(softening**2)))).sum(axis=1)
    grid = _Grid(points)
    return grid.field(grid.deposit(masses)) / grid.spacing


class _Grid:
    """Square cells over the points. Each point is shared among the four corners of its cell."""

    def __init__(self, points: np.ndarray) -> None:
        self.side = side = 64 if len(points) < 1000 else 128
        self.spacing = max(np.ptp(points.real), np.ptp(points.imag)) / np.float32(side - 1.01)
        across, column = np.modf((points.real - points.real.min()) / self.spacing)
        up, row = np.modf((points.imag - points.imag.min()) / self.spacing)
        cells = (row * side + column).astype(np.intp)
        self._corners = [
            (cells, (1 - across) * (1 - up)),
            (cells + 1, across * (1 - up)),
            (cells + side, (1 - across) * up),
            (cells + side + 1, across * up),
        ]

    def deposit(self, masses: np.ndarray | float) -> np.ndarray:
        """The points' masses, summed at each corner of the grid."""
        sums = [np.bincount(cells, masses * share, self.side**2) for cells, share in self._corners]
        return np.sum(sums, axis=0, dtype=np.float32).reshape(self.side, self.side)

    def field(self, sources: np.ndarray) -> np.ndarray:
        """The sum of source / distance at each point, with distances counted in cells."""
        side = self.side
        spectrum = scipy.fft.fft2(sources, (2 * side, 2 * side)) * _kernel(side)
        field = scipy.fft.ifft2(spectrum)[:side, :side].ravel()
        return np.sum([field.take(cells) * share for cells, share in self._corners], axis=0)


@cache
def _kernel(side: int) -> np.ndarray:
    """The Fourier transform of the repulsion from one unit of mass, on a padded grid."""
    offsets = scipy.fft.fftfreq(2 * side, 1 / (2 * side))
    gaps = offsets + 1j * offsets[:, None]
    return scipy.fft.fft2(gaps / (_squared_length(gaps) + 0.1)).astype(np.complex64)
