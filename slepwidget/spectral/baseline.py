"""A permutation test of whether a selection is more concentrated than random ones like it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats, Ints
from slepwidget.checks import whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.progress import progress
from slepwidget.spectral.criteria import EQUAL_CONCENTRATION
from slepwidget.spectral.repeat import concentrations_like
from slepwidget.spectral.shuffle import Shuffler
from slepwidget.spectral.slepians import Slepians, check_slepians, solve_weighted

# A 95% chance band needs (draws + 1) × 2.5% to be at least 1.
_FEWEST_DRAWS = 39
_DRAWS = 199
_CAVEAT = (
    "This holds only for a selection made without looking at this graph's edges: "
    "a detected community always beats chance."
)


@dataclass(frozen=True, eq=False, repr=False)
class Chance:
    """A selection's concentrations beside those of random selections. `chance` makes it.

    Attributes:
        concentrations: The selection's μ, largest first.
        samples: The μ of each random selection, draws × W.
        low, high: For each μ, the bounds of the middle 95% of the random selections.
        p_value: How often a random selection's Σμ²/Σμ is at least as large, counting this one.
        null: What the random selections were, in words.
    """

    concentrations: Floats
    samples: Floats
    low: Floats
    high: Floats
    p_value: float
    null: str

    def __post_init__(self) -> None:
        for array in (self.concentrations, self.samples, self.low, self.high):
            array.flags.writeable = False

    def to_frame(self) -> pd.DataFrame:
        """Each μ and its chance band, by rank k."""
        columns = {"concentration": self.concentrations, "low": self.low, "high": self.high}
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(self.low) + 1, name="k"))

    def __repr__(self) -> str:
        return (
            f"Σμ²/Σμ = {_mean_concentration(self.concentrations):.3f}, against a median of "
            f"{np.median(_mean_concentration(self.samples)):.3f} "
            f"in {len(self.samples):,} {self.null}: "
            f"p = {self.p_value:.3g}.\n{_CAVEAT}"
        )


def chance(
    slepians: Slepians,
    *,
    draws: int | None = None,
    seed: int = 0,
    permutations: ArrayLike | None = None,
) -> Chance:
    """Compare the concentrations with those of random selections of the same size and degrees.

    Each draw shuffles the selection's weights among nodes of similar degree. The statistic is
    Σμ²/Σμ, which is near 1 if each vector lies either inside the selection or outside it. Unlike
    μ₁, it is not near 1 for every selection in a wide band. The p-value is (1 + the draws in which
    it is at least as large) / (1 + draws). The μ are always those of the concentration criterion.

    The test holds only for a selection made without looking at this graph's edges. With a focused
    basis it is slow: it solves the exact basis if that is small enough, or else one for each draw.

    Args:
        slepians: The result to test, from `sw.slepians` or `explorer.slepians`.
        draws: How many random selections, from 39. The default of 199 gives the explorer's band.
        seed: Fixes the draws.
        permutations: Your own null model in place of the shuffle, such as the spin test of brain
            maps. It holds node positions from 0, with one permutation in each row or in each
            column. Under a permutation p, node i gets the weight of node p[i]. They may repeat.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), bandwidth=3)
    >>> sw.analysis.chance(slepians).p_value
    0.005
    """
    check_slepians(slepians, needs_selection=True)
    seed = whole_number(seed, "seed", least=0)
    weights = slepians.weights
    if weights.min() == weights.max():
        raise InputError("Every node is selected alike, so there is no other selection to draw.")
    draw: Callable[[int], Floats]
    if permutations is None:
        draws = whole_number(_DRAWS if draws is None else draws, "draws", least=_FEWEST_DRAWS)
        draw = Shuffler(slepians.basis.graph.degrees, weights, seed).draw
        null = "random selections of the same size and similar degrees"
    elif draws is not None:
        raise InputError("Each permutation is one draw.", Advice("to use them all", draws=None))
    else:
        orders = _checked_permutations(permutations, len(weights))
        draws, draw = len(orders), lambda number: weights[orders[number]]
        null = "given permutations of the selection"
    concentrations = concentrations_like(slepians)
    samples = np.empty((draws, slepians.size))
    with progress("Random selections") as report:
        for number in range(draws):
            samples[number] = concentrations(draw(number))
            report((number + 1) / draws)
    # For the test, the selection is solved as the draws are, so that they are exchangeable.
    least = _mean_concentration(concentrations(weights)) - EQUAL_CONCENTRATION
    as_large = np.count_nonzero(_mean_concentration(samples) >= least)
    own = solve_weighted(slepians.basis, weights, slepians.bandwidth).concentrations
    ranked, tail = np.sort(samples, axis=0), (draws + 1) // 40  # 2.5% at each end
    p_value = float((1 + as_large) / (1 + draws))
    return Chance(own, samples, ranked[tail - 1], ranked[-tail], p_value, null)


def _mean_concentration(mu: Floats) -> Floats:
    """Σμ²/Σμ: the μ of the vector that holds a typical part of the selection's energy."""
    return np.square(mu).sum(axis=-1) / np.maximum(mu.sum(axis=-1), EQUAL_CONCENTRATION)


def _checked_permutations(permutations: ArrayLike, n_nodes: int) -> Ints:
    """One permutation in each row."""
    try:
        table = np.asarray(permutations, dtype=np.float64)
    except (TypeError, ValueError):
        table = np.empty(0)
    if table.ndim != 2 or n_nodes not in table.shape:
        raise InputError(
            f"permutations= is a table of node positions, with {n_nodes:,} in each row or column."
        )
    if not np.isin(table, np.arange(n_nodes)).all():
        raise InputError(
            f"permutations= holds node positions, which are whole numbers from 0 to "
            f"{n_nodes - 1:,}. If yours count from 1, as in R and MATLAB, subtract 1."
        )
    orientations = [rows for rows in (table, table.T) if rows.shape[1] == n_nodes]
    # In a square table, the permutations run the way in which fewer positions repeat.
    n_distinct = [np.count_nonzero(np.diff(np.sort(rows))) for rows in orientations]
    if len(orientations) == 2 and min(n_distinct) > 0.95 * max(n_distinct):
        raise InputError(
            "permutations= is square, and either its rows or its columns could be the "
            "permutations. Leave one of them out, so that the shape tells."
        )
    orders = orientations[int(np.argmax(n_distinct))]
    if len(orders) < _FEWEST_DRAWS:
        raise InputError(f"A 95% band needs {_FEWEST_DRAWS} permutations, not {len(orders)}.")
    return orders.astype(np.int64)
