"""The graphical lasso along a path of penalties, and the choice among them by EBIC."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from slepwidget.errors import ConvergenceError
from slepwidget.progress import progress

PENALTIES = 100
LOWEST_SHARE = 0.01
# EBIC counts the edges, so the solution must be close enough to tell a weak edge from none.
_TOLERANCE = 1e-7
_MOST_STEPS = 20_000
_MEMORY = 10


def best_precision(correlations: np.ndarray, n: int, gamma: float) -> tuple[np.ndarray, float]:
    """The precision matrix K with the lowest EBIC, and its penalty.

    EBIC = n (tr SK − log det K) + E log n + 4γE log p, for E edges among p variables.
    """
    size = len(correlations)
    highest = np.abs(correlations - np.eye(size)).max()
    best = np.eye(size), float(highest)
    lowest = np.inf
    if highest < _TOLERANCE:
        return best
    penalties = highest * np.geomspace(1, LOWEST_SHARE, PENALTIES)
    with progress("Graphical lasso") as advance, threadpool_limits(1, user_api="blas"):
        for done, precision in enumerate(lasso_path(correlations, penalties)):
            edges = np.count_nonzero(np.triu(precision, k=1))
            misfit = np.vdot(correlations, precision) - np.linalg.slogdet(precision)[1]
            ebic = n * misfit + edges * (np.log(n) + 4 * gamma * np.log(size))
            if ebic < lowest:
                lowest, best = ebic, (precision, float(penalties[done]))
            advance((done + 1) / PENALTIES)
    return best


def lasso_path(correlations: np.ndarray, penalties: np.ndarray) -> Iterator[np.ndarray]:
    """For each falling penalty λ, the K that minimises tr SK − log det K + λ Σᵢ≠ⱼ |Kᵢⱼ|."""
    identity = np.eye(len(correlations))
    # At the solution K⁻¹ − S is λ times a subgradient of the penalty. Both parts change smoothly
    # along the path, so the last two solutions predict the next.
    latest = earlier = np.stack([identity, identity - correlations])
    for penalty in penalties:
        # ADMM's ρ, set to the typical curvature of −log det K.
        stiffness = float(np.mean(np.diag(latest[0])) ** -2)
        precision, slack = 2 * latest - earlier
        state = _solve(correlations, penalty, stiffness, precision + slack / stiffness)
        precision = _shrink(state, penalty / stiffness)
        earlier, latest = latest, np.stack([precision, stiffness * (state - precision)])
        yield precision


def _shrink(matrix: np.ndarray, amount: float) -> np.ndarray:
    """Move each entry off the diagonal towards zero by `amount`, stopping there."""
    removed = matrix.clip(-amount, amount)
    np.fill_diagonal(removed, 0)
    return matrix - removed


def _solve(
    correlations: np.ndarray, penalty: float, stiffness: float, state: np.ndarray
) -> np.ndarray:
    """The fixed point of ADMM (Boyd et al. 2011, section 6.5), with Anderson acceleration.

    `state` is the sparse iterate plus the scaled dual, so that shrinking it gives K.
    """
    pull = correlations / stiffness

    def movement(state: np.ndarray) -> np.ndarray:
        sparse = _shrink(state, penalty / stiffness)
        values, vectors = np.linalg.eigh(2 * sparse - state - pull)
        dense = (vectors * (values + np.sqrt(values**2 + 4 / stiffness))) @ vectors.T
        return (dense + dense.T) / 4 - sparse

    jumps, changes = np.empty((2, _MEMORY, state.size))
    remembered = 0
    move = movement(state)
    for _ in range(_MOST_STEPS):
        if np.abs(move).max() < _TOLERANCE:
            return state
        jump = move
        if used := min(remembered, _MEMORY):
            gram = changes[:used] @ changes[:used].T
            gram += 1e-10 * np.diag(np.diag(gram) + np.vdot(move, move))
            mix = np.linalg.solve(gram, changes[:used] @ move.ravel())
            jump = move - (mix @ jumps[:used]).reshape(state.shape)
        following = movement(state + jump)
        if used and np.vdot(following, following) > np.vdot(move, move):
            remembered = 0  # the plain step, which comes next, never makes things worse
            continue
        changes[remembered % _MEMORY] = (following - move).ravel()
        jumps[remembered % _MEMORY] = (jump + following - move).ravel()
        remembered += 1
        state, move = state + jump, following
    raise ConvergenceError(
        f"The graphical lasso did not settle at the penalty {penalty:.4g}. Some columns are "
        "probably near copies or sums of others: leave those out."
    )
