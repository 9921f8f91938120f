"""A quick estimate of where a matrix's eigenvalues lie, by stochastic Lanczos quadrature."""

import numpy as np
from scipy.linalg import eigh_tridiagonal

from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.operators import Matrix

_FIRST_STEPS = 40
_MOST_STEPS = 3000
# A node that stands for more than this share of the count so far is too coarse to place it.
_COARSE = 0.4
_EXACT = 1e-11
_NEGLIGIBLE_COUNT = 1e-3


class Survey:
    """Gauss nodes of the spectrum, each with the number of eigenvalues that it stands for.

    Nothing here decides a result. A poor estimate only makes the solve slower.
    """

    lowest: float
    highest: float
    nodes: Floats
    counts: Floats

    def __init__(self, matrix: Matrix) -> None:
        random = np.random.default_rng(1)
        self._matrix = matrix
        self._current = random.choice([-1.0, 1.0], len(matrix)) / np.sqrt(len(matrix))
        self._previous = np.zeros(len(matrix))
        self._alphas: list[float] = []
        self._betas: list[float] = []
        self._advance(_FIRST_STEPS)

    def resolve(self, count: float, most_steps: float) -> bool:
        """Go on until the place of the `count`-th eigenvalue is known, or give up with False."""
        while self._betas[-1] > _EXACT:
            node = self._node_of(count)
            if self.counts[node] <= _COARSE * count or self._errors[node] < _EXACT:
                break
            if len(self._alphas) >= min(most_steps, _MOST_STEPS):
                return False
            self._advance(len(self._alphas) // 3)
        return True

    def place(self, count: float, lean: float) -> float:
        """A value with about `count` eigenvalues below it.

        If the count ends inside a tie, the value lies a fraction `lean` of the way to the next.
        """
        node = self._node_of(count)
        if self.counts[node] <= _COARSE * count:
            return float(np.interp(count, np.cumsum(self.counts) - self.counts / 2, self.nodes))
        following = self.nodes[node + 1] if node + 1 < len(self.nodes) else self.highest
        return float(self.nodes[node] + lean * (following - self.nodes[node]))

    def _node_of(self, count: float) -> int:
        return min(int(np.searchsorted(np.cumsum(self.counts), count)), len(self.nodes) - 1)

    def _advance(self, steps: int) -> None:
        for _ in range(steps):
            following = self._matrix @ self._current
            following -= (self._betas[-1] if self._betas else 0.0) * self._previous
            self._alphas.append(float(following @ self._current))
            following -= self._alphas[-1] * self._current
            self._betas.append(float(np.linalg.norm(following)))
            if self._betas[-1] <= _EXACT:
                break
            self._previous, self._current = self._current, following / self._betas[-1]
        self._read_nodes()

    def _read_nodes(self) -> None:
        nodes, vectors = eigh_tridiagonal(np.array(self._alphas), np.array(self._betas[:-1]))
        errors = self._betas[-1] * np.abs(vectors[-1])
        counts = len(self._matrix) * vectors[0] ** 2
        self.lowest = float(nodes[0])
        self.highest = float(nodes[-1] + errors[-1] + 0.005 * (nodes[-1] - nodes[0]))

        # Without re-orthogonalisation a converged node comes back as copies that share its count.
        firsts = np.flatnonzero(np.diff(nodes, prepend=-np.inf) > _EXACT)
        counts = np.add.reduceat(counts, firsts)
        real = counts > _NEGLIGIBLE_COUNT
        self.nodes, self.counts = nodes[firsts][real], counts[real]
        self._errors = np.minimum.reduceat(errors, firsts)[real]
