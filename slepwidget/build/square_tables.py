"""Telling a correlation or covariance matrix from a square table of answers."""

from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from slepwidget.build.measurements import numbers_of
from slepwidget.errors import Advice, InputError
from slepwidget.wording import quote

SquareLayout: TypeAlias = Literal["answers", "covariance", None]

AS_WEIGHTS = Advice("to take its cells as weights", "sw.Graph", negative="absolute")
_AS_ANSWERS = Advice("if each row is a person", layout="answers")
# Two cells are equal if they differ by less than this share of the largest cell.
_ROUNDING = 1e-6


def given_correlations(frame: pd.DataFrame, layout: SquareLayout) -> np.ndarray | None:
    """The correlations in a matrix, or in one triangle of it. None for a table of answers."""
    size, items = len(frame), frame.columns
    if size != len(items) and layout == "covariance":
        raise InputError(f"A covariance matrix is square, and this is {size:,} × {len(items):,}.")
    if size != len(items) or layout == "answers":
        return None
    same_labels = items.is_unique and set(frame.index) == set(items)
    cells = numbers_of(frame.loc[items] if same_labels else frame)
    if np.isnan(cells).all():
        return None
    whole = _mirror_triangle(cells)
    tolerance = _ROUNDING * np.nanmax(np.abs(whole))
    differs = ~np.isclose(whole, whole.T, atol=tolerance, equal_nan=True)
    if differs.any():
        same_names = same_labels and items.dtype.kind == "O"
        if not (layout or same_names or _resembles_matrix(cells, differs)):
            return None
        row, column = np.argwhere(differs)[0]
        raise InputError(
            "The table looks like a correlation or covariance matrix, but is not symmetric: "
            f"{quote(items[row])} with {quote(items[column])} is {whole[row, column]:g} above the "
            f"diagonal and {whole[column, row]:g} below it. Correct the matrix.",
            _AS_ANSWERS,
        )
    diagonal = np.diag(whole)
    if np.isnan(whole).any() or not (diagonal > 0).all():
        raise InputError(
            "The table is symmetric or triangular, but a correlation or covariance matrix has no "
            "gaps and a diagonal above zero. Complete it.",
            _AS_ANSWERS,
            AS_WEIGHTS,
        )
    not_one = np.flatnonzero(~np.isclose(diagonal, 1))
    if layout is None and 0 < len(not_one) < size / 2:
        raise InputError(
            "The diagonal is mostly 1, as in a correlation matrix, but is "
            f"{diagonal[not_one[0]]:g} for {quote(items[not_one[0]])}. Correct that cell.",
            Advice("if it is a variance", layout="covariance"),
        )
    deviations = np.sqrt(diagonal)
    return (whole + whole.T) / 2 / np.outer(deviations, deviations)


def _mirror_triangle(cells: np.ndarray) -> np.ndarray:
    """Fill empty cells, or a whole triangle of zeros, from the other side of the diagonal."""
    above = ~np.tri(len(cells), dtype=bool)
    for side in (above, above.T):
        if not np.nan_to_num(cells[side]).any() and np.nan_to_num(cells[side.T]).any():
            return np.where(side, cells.T, cells)
    return np.where(np.isnan(cells), cells.T, cells)


def _resembles_matrix(cells: np.ndarray, differs: np.ndarray) -> bool:
    """Whether a table is nearly symmetric or triangular, or has a (shuffled) diagonal of 1s."""
    above = ~np.tri(len(cells), dtype=bool)
    blank = np.nan_to_num(cells) == 0
    symmetric_share = (~differs & ~blank)[above].mean()
    triangular_share = abs(blank[above].mean() - blank[above.T].mean())
    share = max(symmetric_share, triangular_share)
    if not (cells % 1 > 0).any():  # whole numbers often agree by chance, so more of them must
        return bool(share > 0.8)
    ones = np.isclose(cells, 1)
    is_shuffled_diagonal = (ones.sum(axis=0) == 1).all() and (ones.sum(axis=1) == 1).all()
    return bool(share > 0.5 or np.diag(ones).all() or is_shuffled_diagonal)
