"""Narrows an empty axis of the Slepian view, and pulls in far nodes that leave a central clump."""

import math

import numpy as np

from slepwidget.scene.frame import Frame, NamedVector
from slepwidget.scene.shared import COMPRESSION, LIMITS

# The range in which the logarithm of the softening is searched for.
_LOG_SOFTENING = (-30.0, 7.0)
_BISECTIONS = 40


def is_empty(frame: Frame, axis: NamedVector) -> bool:
    """Whether a Slepian vector holds next to nothing of the selection, beside the one with most.

    Such a vector is what the band has left over, so the nodes far along it mean nothing.
    """
    least = COMPRESSION["empty_share"] * frame.concentrations.max()
    return bool(axis.name.startswith("s") and axis.concentration < least)


def narrowed(points: np.ndarray, frame: Frame, directions: np.ndarray) -> np.ndarray:
    """If one axis is empty, the points drawn in along it. Else `points` itself."""
    empty = [is_empty(frame, axis) for axis in (frame.x, frame.y)]
    if sum(empty) != 1:
        return points
    along = directions[empty.index(True)]
    return points - (1 - COMPRESSION["empty_scale"]) * np.outer(points @ along, along)


def compressed(
    points: np.ndarray, weights: np.ndarray, nodes: np.ndarray | None = None
) -> np.ndarray:
    """Each radius r becomes asinh(r / softening). With no clump, `points` itself is returned.

    The angles and the largest radius stay. Near the centre the scale is linear. If the points are
    not the nodes' own, the `nodes` set the scale.
    """
    nodes = points if nodes is None else nodes
    if len(nodes) <= LIMITS["small_graph"]:
        return points
    radii = np.hypot(*nodes.T)
    largest = radii.max() or 1
    shares = radii / largest
    bulk = _bulk(shares[weights > 0] if weights.any() else shares)
    if bulk >= COMPRESSION["starts_below_bulk"]:
        return points
    softening, shares = _softening(bulk), np.hypot(*points.T) / largest
    wanted = np.arcsinh(shares / softening) / math.asinh(1 / softening)
    return points * (wanted / np.where(shares > 0, shares, 1))[:, None]


def _bulk(shares: np.ndarray) -> float:
    """The radius that holds most nodes, as a share of the largest. Those at 0 do not count."""
    sample = shares[:: math.ceil(len(shares) / COMPRESSION["sample"])]
    sample = np.sort(sample[sample > COMPRESSION["negligible"]])
    return float(sample[int(COMPRESSION["quantile"] * len(sample))]) if len(sample) else 1.0


def _softening(bulk: float) -> float:
    """The softening that moves the radius `bulk` out to a target, found by bisection.

    Where compression starts, the target equals the bulk, so nothing jumps.
    """
    start, end = COMPRESSION["starts_below_bulk"], COMPRESSION["largest_target_bulk"]
    target = end - (end - start) * bulk / start
    low, high = _LOG_SOFTENING
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        reached = math.asinh(bulk / math.exp(middle)) / math.asinh(1 / math.exp(middle))
        low, high = (middle, high) if reached > target else (low, middle)
    return math.exp(low)
