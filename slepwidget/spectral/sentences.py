"""The sentences of advice, which the summary and the view share."""

UNCONCENTRATED = (
    "Nothing is concentrated in the selection (no μ above ½), so the view shows what it is "
    "tied to rather than its inner structure: raise the bandwidth, or select more nodes."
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
