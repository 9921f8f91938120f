"""Polychoric correlations, by Olsson's (1979) two steps: thresholds, then each pair's ρ."""

import numpy as np

from slepwidget.arrays import Floats, batches
from slepwidget.progress import progress

MOST_LEVELS = 12
_LARGEST_RHO = 0.999
# The normal distribution has no mass beyond this, to double precision.
_INFINITY = 9.0
_LEAST_PROBABILITY = 1e-14
_TOLERANCE = 1e-8
_MAX_STEPS = 100
_PAIRS_AT_ONCE = 2000
_ROWS_AT_ONCE = 8192


def polychoric(answers: Floats) -> Floats:
    """The correlations of normal variables that, cut at thresholds, would give these answers.

    A missing answer is NaN. Thresholds use all of an item's answers, and each pair uses the people
    who answered both.
    """
    from scipy.special import ndtri

    tables = _cross_tables(answers)
    size, margins = len(tables), np.einsum("iiaa->ia", tables)  # each item's count of each level
    totals = margins.cumsum(axis=1)
    shares_below = np.pad(totals / totals[:, -1:], ((0, 0), (1, 0)))
    thresholds = ndtri(shares_below).clip(-_INFINITY, _INFINITY)
    thresholds[thresholds == 0] = 1e-12  # `_cell_probabilities` divides by the thresholds
    is_binary = np.count_nonzero(margins, axis=1) == 2
    matrix, (rows, columns) = np.eye(size), np.triu_indices(size, k=1)
    with progress("Polychoric correlations") as report:
        for some in batches(len(rows), _PAIRS_AT_ONCE):
            i, j = rows[some], columns[some]
            counts = tables[i, j]
            _fill_empty_cell(counts, is_binary[i] & is_binary[j])
            matrix[i, j] = matrix[j, i] = _most_likely_rho(counts, thresholds[i], thresholds[j])
            report(some.stop / len(rows))
    return matrix


def _cross_tables(answers: Floats) -> Floats:
    """Entry i, j, a, b counts the people with item i's level a and item j's level b."""
    levels = [np.unique(column[~np.isnan(column)]) for column in answers.T]
    size, width = len(levels), max(map(len, levels))
    padded = np.array([np.append(own, [np.nan] * (width - len(own))) for own in levels])
    counts = np.zeros((size * width, size * width))
    for some in batches(len(answers), _ROWS_AT_ONCE):
        one_hot = (answers[some, :, None] == padded).reshape(-1, size * width).astype(np.float32)
        counts += one_hot.T @ one_hot
    return counts.reshape(size, width, size, width).transpose(0, 2, 1, 3)


def _fill_empty_cell(counts: Floats, is_two_by_two: np.ndarray) -> None:
    """One empty cell of four would give ρ = ±1. As in R's lavaan it gets ½, keeping the margins."""
    corner = counts[:, :2, :2]
    signs = np.array([[1, -1], [-1, 1]])
    has_one = is_two_by_two & ((corner == 0).sum(axis=(1, 2)) == 1)
    sign_of_empty = ((corner == 0) * signs).sum(axis=(1, 2))
    corner += (has_one * sign_of_empty)[:, None, None] * signs / 2


def _most_likely_rho(counts: Floats, first: Floats, second: Floats) -> Floats:
    """The ρ of each cross table, given the thresholds of its `first` and `second` item.

    It is Fisher scoring, with bisection wherever a step would leave the bracket or gain little.
    """
    rho, last_steps = np.zeros(len(counts)), np.full(len(counts), 2.0)
    low, high = rho - _LARGEST_RHO, rho + _LARGEST_RHO
    at = np.arange(len(counts))  # the tables whose ρ still moves
    for _ in range(_MAX_STEPS):
        h, k = first[at, :, None], second[at, None, :]
        cells, slopes = _cell_probabilities(h, k, rho[at, None, None])
        score = (counts[at] * slopes / cells).sum(axis=(1, 2))
        # If a cell holds answers but has no probability at this ρ, then |ρ| is too large.
        overshot = ((cells <= _LEAST_PROBABILITY) & (counts[at] > 0)).any(axis=(1, 2))
        rising = np.where(overshot, rho[at] < 0, score > 0)
        low[at], high[at] = np.where(rising, rho[at], low[at]), np.where(rising, high[at], rho[at])
        information = counts[at].sum(axis=(1, 2)) * (slopes**2 / cells).sum(axis=(1, 2))
        step = score / (information + 1e-300)  # never 0 / 0
        is_good = (low[at] <= rho[at] + step) & (rho[at] + step <= high[at]) & ~overshot
        is_good &= np.abs(step) <= last_steps[at] / 2
        step = np.where(is_good, step, (low[at] + high[at]) / 2 - rho[at])
        rho[at] += step
        last_steps[at] = np.abs(step)
        if not len(at := at[np.abs(step) > _TOLERANCE]):
            break
    return rho


def _cell_probabilities(h: Floats, k: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """Each cell's probability between the thresholds h and k, and its derivative in ρ."""
    from scipy.special import ndtr, owens_t

    root = np.sqrt(1 - rho**2)
    # The bivariate normal distribution function, by Owen's (1956) T function.
    below = (ndtr(h) + ndtr(k) - (h * k < 0)) / 2
    below = below - owens_t(h, (k - rho * h) / (h * root)) - owens_t(k, (h - rho * k) / (k * root))
    density = np.exp((2 * rho * h * k - h**2 - k**2) / (2 * root**2)) / (2 * np.pi * root)
    cells, slopes = (np.diff(np.diff(corners, axis=1), axis=2) for corners in (below, density))
    return np.maximum(cells, _LEAST_PROBABILITY), slopes
