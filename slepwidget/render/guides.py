"""Guides: the Slepian view's axes, and the line above the network's nodes with no position."""

from collections.abc import Callable

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import Label, axis_name
from slepwidget.scene.shared import GUIDES

TextWidth = Callable[[str], float]

_NAME_SHIFTS = (0, -1, 1, -2, 2, -3, 3)


def guide_lines(picture: Picture, camera: Camera) -> np.ndarray:
    """n × 2 × 2 ends, in data coordinates."""
    if picture.is_slepian:
        far = np.hypot(*camera.centre) + np.hypot(*camera.size) / camera.scale
        return np.stack([-far * picture.style.directions, far * picture.style.directions], axis=1)
    if picture.projection.unplaced is None:
        return np.empty((0, 2, 2))
    corner = picture.projection.unplaced[1]
    return np.array([[corner, [picture.projection.high[0], corner[1]]]])


def guide_captions(picture: Picture, camera: Camera, text_width: TextWidth) -> list[list[Label]]:
    """For each caption, the places where it can stand, the best first."""
    if picture.is_slepian:
        scene, style = picture.scene, picture.style
        names = [
            axis_name(scene, axis, style.is_compressed) for axis in (scene.frame.x, scene.frame.y)
        ]
        return [
            _axis_places(name, text_width(name), direction, camera)
            for name, direction in zip(names, style.directions * [1, -1], strict=True)
        ]
    if picture.projection.unplaced is None:
        return []
    count, corner = picture.projection.unplaced
    text, (x, y) = f"{count:,} with no position", camera.to_pixels(corner)
    label = Label(text, x, y - GUIDES["caption_offset"], text_width(text))
    inside = 0 <= x <= camera.size[0] - label.width and GUIDES["name_offset"] <= y <= camera.size[1]
    return [[label]] if inside else []


def _axis_places(text: str, width: float, direction: np.ndarray, camera: Camera) -> list[Label]:
    """The places for an axis's name: where the axis leaves the view, and to either side."""
    origin = camera.to_pixels(np.zeros(2))
    inset = np.array([width / 2 + GUIDES["inset_x"], GUIDES["inset_y"]])
    gaps = np.where(direction > 0, camera.size - inset, inset) - origin
    end = origin + direction * np.abs(gaps[direction != 0] / direction[direction != 0]).min()
    dx, dy = np.abs(direction)
    # The name is shifted across the axis. An axis at 45° counts as vertical despite rounding.
    step = [0, GUIDES["name_offset"]] if dx > dy + 1e-9 else [inset[0], 0]
    # A horizontal axis would strike through its name, so the shift 0 is left out.
    shifts = _NAME_SHIFTS[1:] if dy < GUIDES["level_slope"] else _NAME_SHIFTS
    middles = np.clip(end + np.outer(shifts, step), inset, camera.size - inset)
    return [Label(text, x - width / 2, y, width) for x, y in middles]
