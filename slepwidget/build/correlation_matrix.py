"""Pearson, Spearman and polychoric correlations of answers, some of which may be missing."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats
from slepwidget.build.measurements import ColumnNames, read_measurements
from slepwidget.build.missing_codes import Missing
from slepwidget.build.polychoric import MOST_LEVELS, polychoric
from slepwidget.build.repeatable import order_by_name, row_keys
from slepwidget.errors import Advice, InputError
from slepwidget.threads import one_thread
from slepwidget.wording import count, quote, quote_some

Method: TypeAlias = Literal["pearson", "spearman", "polychoric"]

# With only two rows, every correlation is ±1.
FEWEST_ROWS = 3
# A variance below this share of the mean square is only rounding.
_NO_VARIANCE = 1e-12


class Answers(NamedTuple):
    """A row for each person and a column for each item, with NaN for a missing answer."""

    values: Floats
    items: pd.Index
    notes: list[str]


class Correlations(NamedTuple):
    """A correlation matrix, and what is known of the answers behind it."""

    matrix: Floats  # in `order_by_name(items)`, so that the table's order cannot affect rounding
    items: pd.Index
    notes: list[str]
    n_people: int | None = None  # the mean number who answered a pair; None if given as a matrix
    n_missing: int = 0
    is_resample: bool = False  # the rows were drawn by `bootstrap`


def read_answers(frame: pd.DataFrame, missing: Missing, measurements: ColumnNames) -> Answers:
    """The rows with any answer, sorted so that the table's row order cannot affect any result."""
    table = read_measurements(frame, measurements, missing)
    values = table.values[~np.isnan(table.values).all(axis=1)]
    if len(values) < FEWEST_ROWS:
        raise InputError(
            f"Too few rows: {len(values)} with answers. A correlation needs at least "
            f"{FEWEST_ROWS} people, one in each row."
        )
    keys = row_keys(values[:, order_by_name(table.columns)])
    return Answers(values[np.argsort(keys)], table.columns, table.notes)


def correlate(answers: Answers, method: Method) -> Correlations:
    """The correlation of each pair of items, over the people who answered both."""
    order = order_by_name(answers.items)
    values, items = answers.values[:, order], answers.items[order]
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    if not varies.all():
        raise InputError(
            "A constant or empty column has no correlations: "
            f"{quote_some(items[~varies])}. Leave it out with .drop(columns=…)."
        )
    n_missing = int(np.isnan(values).sum())
    note = f"{method.capitalize()} correlations of {len(values):,} rows"
    with one_thread():
        if n_missing:
            matrix, n_people = _pairwise_pearson(values, items)
            note += f", pair by pair because of {count(n_missing, 'missing answer')}"
        else:
            matrix, n_people = np.asarray(np.corrcoef(values.T)), len(values)
        if method == "spearman":
            frame = pd.DataFrame(values)
            # With missing answers, each pair has its own ranks.
            matrix = np.asarray(frame.corr(method) if n_missing else np.corrcoef(frame.rank().T))
        elif method == "polychoric":
            _require_few_levels(values, items)
            matrix = polychoric(values)
    matrix = (matrix + matrix.T) / 2
    np.fill_diagonal(matrix, 1)
    return Correlations(matrix, answers.items, [*answers.notes, f"{note}."], n_people, n_missing)


def _pairwise_pearson(values: Floats, items: pd.Index) -> tuple[Floats, int]:
    """Pearson's r of each pair, and the mean number of people who answered both of a pair."""
    is_given = ~np.isnan(values)
    given = is_given.astype(np.float64)
    centred = np.where(is_given, values, 0)
    centred -= centred.sum(axis=0) / given.sum(axis=0)
    centred *= given
    # Entry i, j of each is about item i, among the people who also answered item j.
    n_both, sums, squares = given.T @ given, centred.T @ given, np.square(centred).T @ given
    scatter = n_both * squares - sums**2  # the variance, times n_both²
    undefined = (n_both < FEWEST_ROWS) | (scatter <= _NO_VARIANCE * n_both * squares)
    np.fill_diagonal(undefined, False)
    if undefined.any():
        first, second = np.argwhere(undefined | undefined.T)[0]
        both = int(n_both[first, second])
        cause = "too few rows" if both < FEWEST_ROWS else "and one of them is constant there"
        raise InputError(
            f"The columns {quote(items[first])} and {quote(items[second])} have no correlation: "
            f"both are answered in {count(both, 'row')}, {cause}. Leave one of them out."
        )
    matrix = (n_both * (centred.T @ centred) - sums * sums.T) / np.sqrt(scatter * scatter.T)
    return matrix.clip(-1, 1), round(n_both[np.triu_indices(len(items), k=1)].mean())


def _require_few_levels(values: Floats, items: pd.Index) -> None:
    has_many = pd.DataFrame(values).nunique().to_numpy() > MOST_LEVELS
    if has_many.any():
        raise InputError(
            f"Polychoric correlations are for ratings of up to {MOST_LEVELS} levels, and there "
            f"are more in {quote_some(items[has_many])}.",
            Advice("to correlate ranks", method="spearman"),
        )
