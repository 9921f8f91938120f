"""Checking that a set of eigenvectors misses no eigenvalue below a level."""

import numpy as np
from scipy import linalg

from slepwidget.arrays import Floats
from slepwidget.eigensolver.filters import Filter, ShiftInvert
from slepwidget.eigensolver.quadrature import LanczosQuadrature
from slepwidget.eigensolver.schedule import ChebyshevSchedule
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.eigensolver.workers import Workers, worker_pool
from slepwidget.errors import ConvergenceError

# Up to this order, `is_complete_below` counts the eigenvalues of the dense matrix.
LARGEST_DENSE_CHECK = 1500
_MOST_STEPS = 2000
# The chance that one random vector is too nearly orthogonal to a missed eigenvector to reveal it.
_FAILURE_CHANCE = 2e-4


def none_missing(
    filter_: Filter, locked: Floats, level: float, workers: Workers, random: np.random.Generator
) -> bool:
    """Whether the rows of `locked` span every eigenvector with an eigenvalue below `level`.

    Lanczos on the deflated filter F, from a random v, makes unit vectors p(F) v. While no Ritz
    value exceeds t = f(level), each polynomial p increases beyond t. So v's component along any
    eigenvector there is at most 1/p(t), whereas a random v has about 1/√N. With two such runs, a
    missed eigenvalue goes unnoticed less than once in ten million.
    """
    threshold, order = filter_.gain(level), locked.shape[1]

    def finds_none(start: Floats) -> bool:
        lanczos = LanczosQuadrature(filter_, start, locked)
        # p and previous_p are the last two Lanczos polynomials, evaluated at the threshold.
        p, previous_p, previous_beta = 1.0, 0.0, 0.0
        for _ in range(_MOST_STEPS):
            workers.raise_if_cancelled()
            alpha, beta = lanczos.step()
            unscaled_p = (threshold - alpha) * p - previous_beta * previous_p
            if not unscaled_p > 0:  # A Ritz value has passed the threshold.
                return False
            if unscaled_p * _FAILURE_CHANCE > beta * np.sqrt(order):
                return True
            p, previous_p, previous_beta = unscaled_p / beta, p, beta
        raise ConvergenceError("The eigenvalues lie too close together to be told apart.")

    return all(workers.map(finds_none, random.standard_normal((2, order))))


def is_complete_below(matrix: SymmetricMatrix, values: Floats, rows: Floats, level: float) -> bool:
    """`none_missing` for eigenpairs from another solver. It first chooses the filters."""
    if len(values) == len(matrix):
        return True
    if len(matrix) <= LARGEST_DENSE_CHECK:
        return bool((linalg.eigvalsh(matrix.dense()) < level).sum() <= (values < level).sum())
    random = np.random.default_rng(0)
    with worker_pool(matrix.entries.nnz) as workers:
        try:
            schedule = ChebyshevSchedule(matrix, len(values), workers)
        except ConvergenceError:
            if matrix.rank_ones:
                raise
            # No polynomial separates the eigenvalues, as on a long path. A shift as large as the
            # level keeps the inverse from magnifying the errors of the given vectors.
            return level <= 0 or none_missing(
                ShiftInvert(matrix, level), rows, level, workers, random
            )
        while True:
            filter_, checked = schedule.filter(values, rows), min(level, schedule.slice_end)
            if not none_missing(filter_, rows, checked, workers, random):
                return False
            if checked == level:
                return True
            schedule.next_slice()
