"""Set a graph's components side by side, the largest first, in a rectangle of about 5:4."""

import numpy as np

_ASPECT = 1.25


def pack(points: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Shift the components, which are consecutive runs of `points`, so that none overlap."""
    starts = np.cumsum(sizes) - sizes
    xy = np.column_stack([points.real, points.imag])
    low, high = np.minimum.reduceat(xy, starts), np.maximum.reduceat(xy, starts)
    extents = high - low
    # Each component gets a box with a margin. Its sides are integers, and equal for a small
    # component, so that many boxes are the same and line up.
    boxes = np.ceil(extents + 0.9 + 0.08 * extents.max(axis=1, keepdims=True))
    minor = sizes < sizes.max() / 4
    boxes[minor] = boxes[minor].max(axis=1, keepdims=True)
    order = np.lexsort((-sizes, -boxes[:, 1], -boxes[:, 0]))
    boxes = boxes[order]
    # Each run of equal boxes is one kind: a width, a height and a count.
    firsts = np.flatnonzero(np.diff(boxes, axis=0, prepend=0).any(axis=1))
    kinds = list(zip(*boxes[firsts].T, np.diff(firsts, append=len(boxes)), strict=True))

    def total_size(height: float) -> float:
        right, bottom = (_fill(kinds, height) + boxes).max(axis=0)
        return max(right / _ASPECT, bottom)

    # Try heights from the least that could hold the boxes, and keep the most compact.
    least = max(boxes[:, 1].max(), np.sqrt(boxes.prod(axis=1).sum() / _ASPECT))
    height = min(np.unique(np.ceil(least * np.linspace(1, 1.6, 13))), key=total_size)
    centres = np.empty(len(sizes), dtype=complex)
    centres[order] = (_fill(kinds, height) + boxes / 2) @ [1, -1j]
    return points + np.repeat(centres - (low + high) / 2 @ [1, 1j], sizes)


def _fill(kinds: list[tuple[float, float, int]], total_height: float) -> np.ndarray:
    """Top left corners for `count` boxes of each (width, height, count), in columns."""
    spaces = [(0.0, 0.0, np.inf, total_height)]  # free rectangles: left, top, width and height
    corners = []
    for width, height, count in kinds:
        while count:
            leftmost = min(s for s in spaces if s[2] >= width and s[3] >= height)
            spaces.remove(leftmost)
            left, top, room_across, room_down = leftmost
            rows = int(min(room_down // height, count))
            columns = int(min(room_across / width, count // rows))
            column, row = np.divmod(np.arange(rows * columns), rows)
            corners.append(np.column_stack([left + column * width, top + row * height]))
            count -= rows * columns
            across, down = columns * width, rows * height
            beneath = (left, top + down, across, room_down - down)
            beside = (left + across, top, room_across - across, room_down)
            spaces += [s for s in (beneath, beside) if s[2] and s[3]]
    return np.concatenate(corners)
