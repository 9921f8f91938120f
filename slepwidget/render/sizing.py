"""Each node's radius, before it is scaled for the view's size and zoom."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slepwidget.render.picture_text import shortened
from slepwidget.scene.shared import RADIUS, TEXT_LENGTHS


class Sizing(NamedTuple):
    """`radii` gives the radii of the nodes asked for. `title` is the legend's text, if any."""

    radii: Callable[[np.ndarray], np.ndarray]
    title: str = ""


def base_radius(nodes: int) -> float:
    """The more nodes a graph has, the smaller they are."""
    radius = RADIUS["one_node"] * nodes ** RADIUS["power"]
    return min(RADIUS["max_base"], max(RADIUS["min_base"], radius))


def size_by_value(values: np.ndarray, name: str) -> Sizing:
    """Area grows with the value, counted from the smallest if some are negative."""
    known, base = values[~np.isnan(values)], base_radius(len(values))
    # Dividing by the largest value keeps the sum from overflowing.
    unit = np.abs(known).max(initial=0) or 1.0
    low = known.min(initial=0) / unit
    mean = (known / unit).mean() - low if len(known) else 0.0

    def radii(nodes: np.ndarray) -> np.ndarray:
        ratios = np.nan_to_num(values[nodes] / unit - low) / (mean if mean > 0 else 1)
        factors = RADIUS["value_min"] + (1 - RADIUS["value_min"]) * np.sqrt(ratios)
        return np.minimum(base * np.minimum(factors, RADIUS["value_max"]), RADIUS["max"])

    return Sizing(radii, f"Size: {shortened(name, TEXT_LENGTHS['size_title'])}")


def size_by_distance(distances: np.ndarray) -> Sizing:
    base = base_radius(len(distances))
    growth = min(RADIUS["distance_growth"] * base, RADIUS["max_growth"])
    return Sizing(
        lambda nodes: RADIUS["distance_min"] * base + growth * distances[nodes],
        "Size: distance from the centre",
    )


def equal_sizes(count: int) -> Sizing:
    return Sizing(lambda nodes: np.full(len(nodes), base_radius(count)))
