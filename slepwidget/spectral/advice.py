"""One plain sentence for a result that is easy to misread. The view shows the same ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slepwidget.spectral.bandwidth import positive_count
from slepwidget.spectral.criteria import CONCENTRATED

if TYPE_CHECKING:
    from slepwidget.spectral.slepians import Slepians

UNCONCENTRATED = (
    "Nothing is concentrated (no μ above ½), so the view shows what the selection is tied to: "
    "raise the bandwidth, or select more nodes."
)
LIGHT_WEIGHTS = (
    "Nothing is concentrated, because no μ can exceed the largest weight in the "
    "selection: scale the weights so that the largest is 1."
)


def past_positive(positive: int) -> str:
    """For a band beyond the graph's `positive` modularity eigenvalues."""
    if positive == 0:
        return (
            "This graph has no positive modularity eigenvalue, so no split of it beats "
            "chance: try a Laplacian."
        )
    return (
        f"Past W = {positive} the modularity eigenvalues are not positive, so the added "
        "vectors no longer describe communities: lower the bandwidth, or try a Laplacian."
    )


def advise(slepians: Slepians) -> str | None:
    """What the result means and what to do, if the band is too wide or too narrow."""
    if slepians.basis.operator == "modularity":
        positive = positive_count(slepians.basis)
        if slepians.bandwidth > positive:
            return past_positive(positive)
    heaviest = slepians.weights.max()
    if heaviest == 0 or slepians.concentrations.max() > CONCENTRATED:
        return None
    return LIGHT_WEIGHTS if heaviest <= CONCENTRATED else UNCONCENTRATED
