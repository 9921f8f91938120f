"""When the chance band is drawn. js/src/state/chance.ts has the same rule."""

import numpy as np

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
    order = min(selected := int(np.count_nonzero(weights)), size)
    work = CHANCE["work_per_node"] * len(weights) + selected * size * order / 2 + order**3
    # One node has no branches for chance to explain.
    return bool(slepians.exact and selected > 1 and work <= CHANCE["cheap_work"])
