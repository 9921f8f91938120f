"""The Slepian view's axes, and the line above the network's nodes that have no position."""

from collections.abc import Callable

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import Label, axis_name
from slepwidget.scene.shared import GUIDES

TextWidth = Callable[[str], float]


def guide_lines(picture: Picture, camera: Camera) -> np.ndarray:
    """n × 2 × 2 ends, in data coordinates."""
    if picture.is_slepian:
        far = np.hypot(*camera.centre) + np.hypot(*camera.size) / camera.scale
        return np.stack([-far * picture.style.directions, far * picture.style.directions], axis=1)
    if picture.projection.unplaced is None:
        return np.empty((0, 2, 2))
    corner = picture.projection.unplaced[1]
    return np.array([[corner, [picture.projection.high[0], corner[1]]]])


def guide_labels(picture: Picture, camera: Camera, text_width: TextWidth) -> list[Label]:
    if picture.is_slepian:
        return _axis_labels(picture, camera, text_width)
    if picture.projection.unplaced is None:
        return []
    count, corner = picture.projection.unplaced
    text, (x, y) = f"{count:,} with no position", camera.to_pixels(corner)
    label = Label(text, x, y - GUIDES["caption_lift"], text_width(text))
    inside = 0 <= x <= camera.size[0] - label.width and GUIDES["lift"] <= y <= camera.size[1]
    return [label] if inside else []


def _axis_labels(picture: Picture, camera: Camera, text_width: TextWidth) -> list[Label]:
    """Each axis is named at the end that it points to."""
    scene, origin = picture.scene, camera.to_pixels(np.zeros(2))
    directions, line = picture.style.directions * [1, -1], GUIDES["line_height"]
    labels: list[Label] = []
    for vector, direction in zip((scene.frame.x, scene.frame.y), directions, strict=True):
        text = axis_name(scene, vector, picture.style.is_compressed)
        width = text_width(text)
        inset = np.array([width / 2 + GUIDES["inset_x"], GUIDES["inset_y"]])
        gaps = np.where(direction > 0, camera.size - inset, inset) - origin
        reach = np.abs(gaps[direction != 0] / direction[direction != 0]).min()
        # The name of a level axis stands above it.
        lift = [0, GUIDES["lift"] if abs(direction[1]) < 0.2 else 0]
        x, y = np.clip(origin + reach * direction - lift, inset, camera.size - inset)
        for other in labels:
            if abs(other.y - y) < line and abs(other.x + width / 2 - x) < 2 * inset[0]:
                y = other.y + (-line if other.y > camera.size[1] / 2 else line)
        labels.append(Label(text, x - width / 2, y, width))
    return labels
