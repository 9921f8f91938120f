"""The branches as they are drawn: their order round the circle, their colours and their names."""

from typing import NamedTuple

import numpy as np

from slepwidget.community.branches import Branches
from slepwidget.scene.view import BranchOrder


class Arrangement(NamedTuple):
    """For each branch, its place round the circle and its colour in the palette."""

    places: np.ndarray
    colors: np.ndarray


def arrangement_of(branches: Branches, order: BranchOrder) -> Arrangement:
    """What `order` says if it names one node of each branch, and else the branches' own order."""
    own = np.arange(branches.count)
    named = [branches.branch[node] if node < len(branches.branch) else -1 for node, _ in order]
    if sorted(named) != own.tolist():
        return Arrangement(own, own)
    places = np.argsort(named)
    return Arrangement(places, np.array([color for _, color in order])[places])


def arranged(branches: Branches, places: np.ndarray) -> np.ndarray:
    """N × 2 points, with each branch at its place. A node still leans towards its second branch."""
    branch, second, count = branches.branch, branches.second, branches.count
    points, gap = branches.x + 1j * branches.y, 2j * np.pi / count
    on_ray = points * np.exp(-gap * branch)
    now_ahead = _is_ahead(places[second] - places[branch], count)
    on_ray = np.where(now_ahead == _is_ahead(second - branch, count), on_ray, on_ray.conj())
    points = np.where(branch < 0, points, on_ray * np.exp(gap * places[branch]))
    return np.column_stack([points.real, points.imag])


def _is_ahead(offsets: np.ndarray, count: int) -> np.ndarray:
    """Whether a branch this many places on is nearer anticlockwise."""
    return np.where(2 * abs(offsets) == count, offsets > 0, 2 * (offsets % count) < count)
