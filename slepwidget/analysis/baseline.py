"""A permutation test of whether a selection is more concentrated than random ones like it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.analysis.arguments import check_slepians
from slepwidget.analysis.shuffle import Shuffler
from slepwidget.arrays import Floats
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.progress import progress
from slepwidget.spectral import Slepians
from slepwidget.spectral.concentration import concentrations
from slepwidget.spectral.criteria import EQUAL_CONCENTRATION

# With fewer draws there is no 95% band.
_FEWEST_DRAWS = 39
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
        p_value: How often a random selection's μ₁ is at least as large, counting this one.
    """

    concentrations: Floats
    samples: Floats
    low: Floats
    high: Floats
    p_value: float

    def __post_init__(self) -> None:
        for array in (self.concentrations, self.samples, self.low, self.high):
            array.flags.writeable = False

    def to_frame(self) -> pd.DataFrame:
        """Each μ and its band, by rank k."""
        columns = {"concentration": self.concentrations, "low": self.low, "high": self.high}
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(self.low) + 1, name="k"))

    def __repr__(self) -> str:
        return (
            f"μ₁ = {self.concentrations[0]:.3f}, against {self.low[0]:.3f} to {self.high[0]:.3f} "
            f"in 95% of {len(self.samples):,} random selections of the same size and similar "
            f"degrees: p = {self.p_value:.3g}.\n{_CAVEAT}"
        )


def chance(slepians: Slepians, *, draws: int = 199, seed: int = 0) -> Chance:
    """Compare the concentrations with those of random selections of the same size and degrees.

    Each draw shuffles the selection's weights among nodes of similar degree. The permutation
    p-value is (1 + the draws with a μ₁ at least as large) / (1 + draws). Whatever the criterion,
    μ are the eigenvalues of C. The defaults give the band that the explorer shows.

    It holds only for a selection made without looking at this graph's edges.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), bandwidth=3)
    >>> sw.analysis.chance(slepians).p_value
    0.005
    """
    check_slepians(slepians, needs_selection=True)
    draws = whole_number(draws, "draws", least=_FEWEST_DRAWS)
    seed = whole_number(seed, "seed", least=0)
    weights = slepians.weights
    if weights.min() == weights.max():
        raise InputError("Every node is selected alike, so there is no other selection to draw.")
    vectors = slepians.basis.vectors[:, : slepians.bandwidth]
    shuffler = Shuffler(slepians.basis.graph.degrees, weights, seed)
    samples = np.empty((draws, slepians.bandwidth))
    with progress("Random selections") as report:
        for number in range(draws):
            samples[number] = concentrations(vectors, shuffler.draw(number))
            report((number + 1) / draws)
    observed = concentrations(vectors, weights)
    as_large = np.count_nonzero(samples[:, 0] >= observed[0] - EQUAL_CONCENTRATION)
    ranked, tail = np.sort(samples, axis=0), (draws + 1) // 40
    p_value = float((1 + as_large) / (1 + draws))
    return Chance(observed, samples, ranked[tail - 1], ranked[-tail], p_value)
