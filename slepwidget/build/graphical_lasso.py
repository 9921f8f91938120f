"""The graphical lasso along a path of penalties, and the choice among them by EBIC."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from slepwidget.errors import ConvergenceError
from slepwidget.progress import progress

_N_PENALTIES = 100
SMALLEST_PENALTY_RATIO = 0.01
# EBIC counts the edges, so the solution must be close enough to tell a weak edge from none.
_TOLERANCE = 1e-7
_MAX_ITERATIONS = 20_000
_ANDERSON_DEPTH = 10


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
    penalties = highest * np.geomspace(1, SMALLEST_PENALTY_RATIO, _N_PENALTIES)
    with progress("Graphical lasso") as report, threadpool_limits(1, user_api="blas"):
        for done, precision in enumerate(lasso_path(correlations, penalties)):
            edges = np.count_nonzero(np.triu(precision, k=1))
            deviance = np.vdot(correlations, precision) - np.linalg.slogdet(precision)[1]
            ebic = n * deviance + edges * (np.log(n) + 4 * gamma * np.log(size))
            if ebic < lowest:
                lowest, best = ebic, (precision, float(penalties[done]))
            report((done + 1) / _N_PENALTIES)
    return best


def lasso_path(correlations: np.ndarray, penalties: np.ndarray) -> Iterator[np.ndarray]:
    """For each falling penalty λ, the K that minimises tr SK − log det K + λ Σᵢ≠ⱼ |Kᵢⱼ|."""
    identity = np.eye(len(correlations))
    # At the solution K⁻¹ − S is λ times a subgradient of the penalty. Both parts change smoothly
    # along the path, so the last two solutions predict the next.
    latest = earlier = np.stack([identity, identity - correlations])
    for penalty in penalties:
        # ADMM's ρ, set to the typical curvature of −log det K.
        rho = float(np.mean(np.diag(latest[0])) ** -2)
        precision, dual = 2 * latest - earlier
        state = _admm(correlations, penalty, rho, precision + dual / rho)
        precision = _soft_threshold(state, penalty / rho)
        earlier, latest = latest, np.stack([precision, rho * (state - precision)])
        yield precision


def _soft_threshold(matrix: np.ndarray, amount: float) -> np.ndarray:
    """Move each entry off the diagonal towards zero by `amount`, stopping there."""
    removed = matrix.clip(-amount, amount)
    np.fill_diagonal(removed, 0)
    return matrix - removed


def _admm(correlations: np.ndarray, penalty: float, rho: float, state: np.ndarray) -> np.ndarray:
    """The fixed point of ADMM (Boyd et al. 2011, section 6.5), with Anderson acceleration.

    `state` is the sparse iterate plus the scaled dual, so that its soft threshold is K. Anderson
    acceleration combines the last few steps in the way that would leave the least residual.
    """
    scaled_correlations = correlations / rho

    def residual_of(state: np.ndarray) -> np.ndarray:
        sparse = _soft_threshold(state, penalty / rho)
        values, vectors = np.linalg.eigh(2 * sparse - state - scaled_correlations)
        dense = (vectors * (values + np.sqrt(values**2 + 4 / rho))) @ vectors.T
        return (dense + dense.T) / 4 - sparse

    iterate_changes, residual_changes = np.empty((2, _ANDERSON_DEPTH, state.size))
    n_stored = 0
    residual = residual_of(state)
    for _ in range(_MAX_ITERATIONS):
        if np.abs(residual).max() < _TOLERANCE:
            return state
        step = residual
        if used := min(n_stored, _ANDERSON_DEPTH):
            gram = residual_changes[:used] @ residual_changes[:used].T
            gram += 1e-10 * np.diag(np.diag(gram) + np.vdot(residual, residual))
            coefficients = np.linalg.solve(gram, residual_changes[:used] @ residual.ravel())
            step = residual - (coefficients @ iterate_changes[:used]).reshape(state.shape)
        next_residual = residual_of(state + step)
        if used and np.vdot(next_residual, next_residual) > np.vdot(residual, residual):
            n_stored = 0  # start again with a plain ADMM step, which never raises the residual
            continue
        residual_changes[n_stored % _ANDERSON_DEPTH] = (next_residual - residual).ravel()
        iterate_changes[n_stored % _ANDERSON_DEPTH] = (step + next_residual - residual).ravel()
        n_stored += 1
        state, residual = state + step, next_residual
    raise ConvergenceError(
        f"The graphical lasso did not converge at the penalty {penalty:.4g}. Some columns are "
        "probably near copies or sums of others: leave those out."
    )
