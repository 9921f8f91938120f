"""When the chance band is drawn, and what it shows. js/src/state/chance.ts has the same rule."""

import numpy as np

from slepwidget.analysis import Chance
from slepwidget.scene.shared import CHANCE
from slepwidget.spectral import Slepians


def shows_chance(setting: bool | None, slepians: Slepians) -> bool:
    """Whether the band is drawn. If `setting` is None, it is drawn where it is quick to compute."""
    weights, size = slepians.weights, slepians.size
    if weights.min() == weights.max():
        return False
    if setting is not None:
        return setting
    # The cost of one random selection: shuffle, sum over the selected rows, find the eigenvalues.
    work = CHANCE["work_per_node"] * len(weights) + np.count_nonzero(weights) * size**2 / 2
    return bool(slepians.exact and work + size**3 <= CHANCE["cheap_work"])


def is_like_chance(result: Chance) -> bool:
    """Whether μ₁ is no larger than chance gives, and the other μ do not stand out either.

    In a wide band μ₁ is close to 1 for any selection, so the sum of all μ² is compared too.
    """
    squares = np.square(result.samples).sum(axis=1)
    stands_out = np.square(result.concentrations).sum() > squares.max() + CHANCE["equal"]
    return bool(result.p_value > CHANCE["level"] and not stands_out)
