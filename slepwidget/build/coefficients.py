"""Pearson, Spearman and polychoric correlations of answers, some of which may be missing."""

from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats
from slepwidget.build.polychoric import MOST_LEVELS, polychoric
from slepwidget.errors import Advice, InputError
from slepwidget.wording import count, quote, quote_some

Method: TypeAlias = Literal["pearson", "spearman", "polychoric"]
METHODS: tuple[Method, ...] = ("pearson", "spearman", "polychoric")

# Any two rows correlate perfectly.
FEWEST_ROWS = 3
# A variance below this share of the mean square is only rounding.
_CONSTANT = 1e-12


def correlate(answers: Floats, items: pd.Index, method: Method) -> tuple[Floats, int]:
    """The correlations, and the mean number of people who answered both items of a pair."""
    constant = ~(np.fmax.reduce(answers) > np.fmin.reduce(answers))
    if constant.any():
        raise InputError(
            "A constant or empty column has no correlations: "
            f"{quote_some(items[constant])}. Leave it out with .drop(columns=…)."
        )
    size, is_complete = len(items), not np.isnan(answers).any()
    if is_complete:
        matrix, n_both = np.atleast_2d(np.corrcoef(answers.T)), np.full((size, size), len(answers))
    else:
        matrix, n_both = _pairwise(answers, items)
    if method == "spearman":
        frame = pd.DataFrame(answers)
        # With missing answers, each pair has its own ranks.
        matrix = np.asarray(np.corrcoef(frame.rank().T) if is_complete else frame.corr("spearman"))
    elif method == "polychoric":
        _require_few_levels(answers, items)
        matrix = polychoric(answers)
    matrix = (matrix + matrix.T) / 2
    np.fill_diagonal(matrix, 1)
    return matrix, round(n_both[np.triu_indices(size, k=1)].mean())


def _pairwise(answers: Floats, items: pd.Index) -> tuple[Floats, Floats]:
    """Pearson's r of each pair, over the people who answered both, and their number."""
    is_given = ~np.isnan(answers)
    given = is_given.astype(np.float64)
    centred = np.where(is_given, answers, 0)
    centred -= centred.sum(axis=0) / given.sum(axis=0)
    centred *= given
    n_both, sums, squares = given.T @ given, centred.T @ given, np.square(centred).T @ given
    spread = n_both * squares - sums**2
    undefined = (n_both < FEWEST_ROWS) | (spread <= _CONSTANT * n_both * squares)
    np.fill_diagonal(undefined, False)
    if undefined.any():
        first, second = np.argwhere(undefined | undefined.T)[0]
        both = int(n_both[first, second])
        cause = "too few rows" if both < FEWEST_ROWS else "and one of them is constant there"
        raise InputError(
            f"The columns {quote(items[first])} and {quote(items[second])} have no correlation: "
            f"both are answered in {count(both, 'row')}, {cause}. Leave one of them out."
        )
    matrix = (n_both * (centred.T @ centred) - sums * sums.T) / np.sqrt(spread * spread.T)
    return matrix.clip(-1, 1), n_both


def _require_few_levels(answers: Floats, items: pd.Index) -> None:
    many = pd.DataFrame(answers).nunique().to_numpy() > MOST_LEVELS
    if many.any():
        raise InputError(
            f"Polychoric correlations are for ratings of up to {MOST_LEVELS} levels, and there "
            f"are more in {quote_some(items[many])}.",
            Advice("to correlate ranks", method="spearman"),
        )
