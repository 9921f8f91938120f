"""The warnings about a bandwidth, which `Slepians.advice` and the view give."""

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.spectral.bandwidth import positive_count
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.criteria import CONCENTRATED
from slepwidget.spectral.operators import OPERATORS, null_count

UNCONCENTRATED = (
    "Nothing is concentrated (no μ above ½), so the view shows what the selection is tied to: "
    "raise the bandwidth, or select more nodes."
)
ONE_NODE = (
    "The lens is on one node, so s₁ shows who comes into focus with it: the farther along s₁, "
    "the closer the tie."
)
LIGHT_WEIGHTS = (
    "Nothing is concentrated, because no μ can exceed the largest weight in the "
    "selection: scale the weights so that the largest is 1."
)
PAST_POSITIVE_FOCUSED = (
    "At this bandwidth the modularity eigenvalues are no longer positive, so the added "
    "vectors no longer describe communities: lower the bandwidth, or try a Laplacian."
)
FAR_DOWN = (
    "This operator reaches these nodes only with most of its eigenvectors, as the Laplacian does "
    "hubs, and in so wide a band any selection is concentrated: try another operator."
)


def only_components(components: int) -> str:
    """For a Laplacian's band that holds nothing but its zero eigenvalues."""
    return (
        f"The graph has {components:,} components with the eigenvalue 0, so W is at least "
        f"{components:,} and these vectors only tell the components apart: take "
        "graph.largest_component(), raise the bandwidth, or use modularity."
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


def advise(basis: Basis, bandwidth: int, weights: Floats, concentrations: Floats) -> str | None:
    """What the result means and what to do, if the band is too wide or too narrow."""
    size = len(concentrations)
    if OPERATORS[basis.operator].largest_first:
        if size > (positive := positive_count(basis)):
            return past_positive(positive) if basis.exact else PAST_POSITIVE_FOCUSED
    elif (components := null_count(basis.graph, basis.operator)) > 1 and bandwidth <= components:
        return only_components(components)
    # The band is over half of the spectrum, and yet has under half of the selection's share.
    nodes = len(weights)
    if 2 * bandwidth > nodes and 2 * concentrations.sum() < bandwidth * weights.sum() / nodes:
        return FAR_DOWN
    heaviest = weights.max()
    if heaviest == 0 or concentrations.max() > CONCENTRATED:
        return None
    if np.count_nonzero(weights) == 1:
        return ONE_NODE
    return LIGHT_WEIGHTS if heaviest <= CONCENTRATED else UNCONCENTRATED
