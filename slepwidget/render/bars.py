"""How many concentrations the charts show."""

import numpy as np

from slepwidget.scene.shared import BARS


def leading_count(concentrations: np.ndarray, shannon_number: float) -> int:
    """Enough of the leading μ to show where they drop from near 1 to near 0."""
    notable = max(
        shannon_number, float(np.count_nonzero(concentrations > BARS["least_notable_mu"]))
    )
    return int(np.ceil(BARS["headroom"] * notable) + BARS["extra"])


def slot_count(leading: int) -> int:
    """The bar chart keeps room for a few bars, so that one or two are not drawn very wide."""
    return int(max(BARS["min_slots"], leading))
