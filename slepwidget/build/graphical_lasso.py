"""The graphical lasso at many penalties at once, and the choice among them by extended BIC (EBIC).

For correlations S and a penalty λ, it solves the dual problem (Banerjee, El Ghaoui and d'Aspremont
2008): maximise log det(S + Z) over Z with |Zᵢⱼ| ≤ λ and a zero diagonal. The precision matrix is
K = (S + Z)⁻¹, and Kᵢⱼ is zero unless |Zᵢⱼ| = λ. Each array is a stack of matrices, one for each
penalty, because a call of NumPy costs more than the arithmetic on one small matrix.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from slepwidget.arrays import Floats, batches
from slepwidget.errors import ConvergenceError
from slepwidget.progress import progress

_N_PENALTIES = 100
SMALLEST_PENALTY_RATIO = 0.01
# Every 11th penalty is solved; then every 3rd, then each one, where the best EBIC could still lie.
_STRIDES = (11, 3, 1)
# How many penalties the progress bar expects to be solved.
_USUALLY_SOLVED = 40
# Larger stacks fall out of the processor's cache.
_ENTRIES_AT_ONCE = 20_000
# EBIC counts the edges, so the solution must be close enough to tell a weak edge from none.
_TOLERANCE = 1e-7
_MAX_NEWTON_STEPS = 2000
# The line search halves Newton's step a few times, and after that a step along the gradient.
_HALVINGS_OF_NEWTON_STEP, _MAX_HALVINGS = 8, 40
_MAX_CONJUGATE_GRADIENT_STEPS = 200
# Added to a divisor that may be 0.
_TINY = 1e-300


class Fit(NamedTuple):
    """For each penalty: the dual Z, the precision K, and the deviance tr SK − log det K."""

    duals: Floats
    precisions: Floats
    deviances: Floats


def best_precision(correlations: Floats, n: int, gamma: float) -> tuple[Floats, float]:
    """The precision matrix K with the lowest EBIC, and its penalty.

    EBIC = n (tr SK − log det K) + E log n + 4γE log p, for E edges among p variables.
    Between two solved penalties, a fit has at least the smaller one's deviance, and is assumed to
    keep the edges that both have. That bounds its EBIC, and it is skipped if it cannot be the best.
    """
    size = len(correlations)
    highest = float(np.abs(correlations - np.eye(size)).max())
    if highest < _TOLERANCE:
        return np.eye(size), highest
    penalties = highest * np.geomspace(1, SMALLEST_PENALTY_RATIO, _N_PENALTIES)
    edge_cost = np.log(n) + 4 * gamma * np.log(size)
    solved: dict[int, Fit] = {}  # by the penalty's rank, from the highest down
    ebics = np.full(_N_PENALTIES, np.inf)

    def least_ebic(first: Fit, last: Fit) -> float:
        """A lower bound on the EBIC between two fits. Given one fit twice, it is its EBIC."""
        n_edges = (np.count_nonzero(first.precisions * last.precisions > 0) - size) / 2
        return float(n * last.deviances + edge_cost * n_edges)

    def solve(ranks: list[int], starts: Floats | None = None) -> None:
        for some in batches(len(ranks), _ENTRIES_AT_ONCE // size**2):
            own_starts = None if starts is None else starts[some]
            fits = lasso(correlations, penalties[ranks[some]], own_starts)
            for rank, *parts in zip(ranks[some], *fits, strict=True):
                solved[rank] = fit = Fit(*parts)
                ebics[rank] = least_ebic(fit, fit)
            report(len(solved) / _USUALLY_SOLVED)

    def start_between(first: int, rank: int, last: int) -> Floats:
        """Interpolated duals, which are feasible because both solutions are."""
        high, middle, low = penalties[[first, rank, last]]
        share = (middle - low) / (high - low)
        return share * solved[first].duals + (1 - share) * solved[last].duals

    with progress("Graphical lasso") as report:
        solve(list(range(0, _N_PENALTIES, _STRIDES[0])))
        for stride in _STRIDES[1:]:
            starts = {
                rank: start_between(first, rank, last)
                for first, last in pairwise(sorted(solved))
                if last > first + 1 and least_ebic(solved[first], solved[last]) <= ebics.min()
                for rank in range(first + stride, last, stride)
            }
            solve(list(starts), np.array(list(starts.values())))
    best = int(ebics.argmin())
    return solved[best].precisions, float(penalties[best])


def _cold_starts(correlations: Floats, penalties: Floats) -> Floats:
    """Duals that soft-threshold S or shrink it towards I, whichever gives the higher log det."""
    off_diagonal, bounds = correlations - np.eye(len(correlations)), penalties[:, None, None]
    mixed = -off_diagonal * np.minimum(bounds / np.abs(off_diagonal).max(), 1)
    thresholded = -off_diagonal.clip(-bounds, bounds)
    is_better = _factor(correlations + thresholded)[1] > _factor(correlations + mixed)[1]
    return np.where(is_better[:, None, None], thresholded, mixed)


def lasso(correlations: Floats, penalties: Floats, starts: Floats | None = None) -> Fit:
    """For each penalty λ, the K that minimises tr SK − log det K + λ Σᵢ≠ⱼ |Kᵢⱼ|.

    It is Bertsekas' projected Newton method, from the duals `starts`.
    """
    size = len(correlations)
    duals = _cold_starts(correlations, penalties) if starts is None else starts
    fit = Fit(np.empty_like(duals), np.empty_like(duals), np.empty(len(duals)))
    bounds = penalties[:, None, None] * (1 - np.eye(size))
    factors, log_dets = _factor(correlations + duals)
    waiting = np.arange(len(duals))  # the penalties that have not converged
    for _ in range(_MAX_NEWTON_STEPS):
        precisions = _inverse(factors)
        diagonals = np.diagonal(precisions, axis1=1, axis2=2)
        curvature = diagonals[:, :, None] * diagonals[:, None, :]
        # K is the gradient. Divided by the Hessian's diagonal, it is a direction of ascent.
        target = duals + precisions / curvature
        is_free = np.abs(target) < bounds
        ascent = _clip(target, bounds) - duals
        errors = (np.square(ascent) * curvature).max(axis=(1, 2)) ** 0.5
        if (done := errors < _TOLERANCE).any():
            at, found = waiting[done], precisions[done]
            is_zero = is_free[done] | (np.square(found) < _TOLERANCE**2 * curvature[done])
            fit.duals[at], fit.precisions[at] = duals[done], np.where(is_zero, 0, found)
            fit.deviances[at] = (correlations * found).sum(axis=(1, 2)) + log_dets[done]
            if done.all():
                return fit
            # Drop the converged penalties from every array.
            state = waiting, duals, bounds, log_dets, precisions, curvature, is_free, ascent
            waiting, duals, bounds, log_dets, precisions, curvature, is_free, ascent = (
                array[~done] for array in state
            )
        step = _newton_step(precisions, is_free / curvature, ascent * ~is_free, errors[~done])
        duals, factors, log_dets = _line_search(correlations, duals, log_dets, step, ascent, bounds)
    raise ConvergenceError(
        f"The graphical lasso did not converge at the penalty {penalties[waiting[0]]:.4g}. Some "
        "columns are probably near copies or sums of others: leave those out."
    )


def _newton_step(precisions: Floats, scaling: Floats, step: Floats, errors: Floats) -> Floats:
    """Solve KDK = K for the free entries of the step D, by conjugate gradients."""
    # `scaling` is the preconditioner. It is 0 at entries on a bound, which `step` already holds.
    residual = precisions - precisions @ step @ precisions
    direction = scaled = scaling * residual
    norm = _dots(residual, scaled)
    # Far from the solution a rough step is as good as an exact one.
    enough = np.maximum(norm * np.clip(errors, 1e-4, 3e-2), (_TOLERANCE / 2) ** 2)
    for _ in range(_MAX_CONJUGATE_GRADIENT_STEPS):
        if (norm <= enough).all():
            break
        product = precisions @ direction @ precisions
        length = (norm / (_dots(direction, product) + _TINY))[:, None, None]
        step += length * direction
        residual -= length * product
        scaled = scaling * residual
        norm, previous = _dots(residual, scaled), norm
        direction = scaled + (norm / (previous + _TINY))[:, None, None] * direction
    return (step + step.transpose(0, 2, 1)) / 2


def _line_search(
    correlations: Floats,
    duals: Floats,
    log_dets: Floats,
    step: Floats,
    ascent: Floats,
    bounds: Floats,
) -> tuple[Floats, Floats, Floats]:
    """Halve each step until log det does not fall. Returns the duals, and `_factor` of them."""
    moved = _clip(duals + step, bounds)
    factors, reached = _factor(correlations + moved)
    for halvings in range(1, _MAX_HALVINGS):
        rounding = 1e-13 * (1 + np.abs(log_dets))
        if not (fell := reached < log_dets - rounding).any():
            break
        if halvings < _HALVINGS_OF_NEWTON_STEP:
            shorter = step[fell] / 2**halvings
        else:  # clipping can turn Newton's step downhill
            shorter = ascent[fell] / 2 ** (halvings - _HALVINGS_OF_NEWTON_STEP)
        moved[fell] = _clip(duals[fell] + shorter, bounds[fell])
        factors[fell], reached[fell] = _factor(correlations + moved[fell])
    return moved, factors, reached


def _clip(values: Floats, bounds: Floats) -> Floats:
    return np.minimum(np.maximum(values, -bounds), bounds)  # quicker than np.clip


def _factor(matrices: Floats) -> tuple[Floats, Floats]:
    """Lower Cholesky factors in place of the matrices, and log det or −∞ if there is none."""
    matrices = np.ascontiguousarray(matrices)  # LAPACK would otherwise work on a copy
    failed = np.array([dpotrf(matrix.T, overwrite_a=1)[1] != 0 for matrix in matrices])
    diagonals = np.where(failed[:, None], 1, np.diagonal(matrices, axis1=1, axis2=2))
    return matrices, np.where(failed, -np.inf, 2 * np.log(diagonals).sum(axis=1))


def _inverse(factors: Floats) -> Floats:
    """The inverses of the matrices that have these Cholesky factors, which are overwritten."""
    for factor in factors:
        dtrtri(factor.T, overwrite_c=1)
    return factors.transpose(0, 2, 1) @ factors


def _dots(first: Floats, second: Floats) -> Floats:
    """The Frobenius inner product of each pair of matrices."""
    return np.vecdot(first.reshape(len(first), -1), second.reshape(len(first), -1))
