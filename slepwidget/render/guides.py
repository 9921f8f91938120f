"""Guides: the Slepian view's axes or branches, and the line above the nodes with no position."""

import re
from collections.abc import Callable

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.picture import Picture
from slepwidget.render.picture_text import Label, axis_name, shortened
from slepwidget.scene.shared import BRANCHES, GUIDES, LABELS

TextWidth = Callable[[str], float]

_NAME_SHIFTS = (0, -1, 1, -2, 2, -3, 3)


def guide_lines(picture: Picture, camera: Camera) -> np.ndarray:
    """n × 2 × 2 ends, in data coordinates."""
    if picture.is_slepian and picture.scene.frame.is_radial:
        rays = _branch_ends(picture)
        return np.stack([BRANCHES["spoke_from"] * rays, rays], axis=1)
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
        axes = [
            _axis_places(name, text_width(name), direction, camera)
            for name, direction in zip(names, style.directions * [1, -1], strict=True)
        ]
        return ([] if scene.frame.is_radial else axes) + _branch_names(picture, camera, text_width)
    if picture.projection.unplaced is None:
        return []
    count, corner = picture.projection.unplaced
    text, (x, y) = f"{count:,} with no position", camera.to_pixels(corner)
    label = Label(text, x, y - GUIDES["caption_offset"], text_width(text))
    inside = 0 <= x <= camera.size[0] - label.width and GUIDES["name_offset"] <= y <= camera.size[1]
    return [[label]] if inside else []


def _branch_ends(picture: Picture) -> np.ndarray:
    """For each branch, the end of its ray or, in the plane, the node at its tip."""
    style = picture.style
    assert style.arrangement
    if not picture.scene.frame.is_radial:
        labels = picture.scene.graph.labels
        return style.whole_points[
            np.array([labels.get_loc(at[0]) for at in style.branch_list["tips"]])
        ]
    angles = 2 * np.pi * style.arrangement.places / len(style.arrangement.places)
    return np.column_stack([np.cos(angles), np.sin(angles)]) @ style.directions


def _branch_names(picture: Picture, camera: Camera, text_width: TextWidth) -> list[list[Label]]:
    """The places for each branch's name: just past its end, and a line or two up or down."""
    branches = picture.scene.frame.branches
    if not branches or branches.count == 1:
        return []
    ends, captions = _branch_ends(picture), []
    for branch in np.flatnonzero(camera.in_view(ends)).tolist():
        outward = ends[branch] * [1, -1] / (np.hypot(*ends[branch]) or 1)
        # A level branch leaves little room beside it, and a long name would cover the others.
        letters = BRANCHES["level_letters_per_pixel"] * camera.size[0] * (1 + abs(outward[1]))
        name = picture.style.branch_list["name"].iloc[branch]
        text = _cut_at_a_word(name, int(min(letters + 0.5, BRANCHES["name_letters"])))
        width = BRANCHES["bold_width"] * text_width(text)
        half = np.array([width / 2, LABELS["font_size"] / 2])
        middle = camera.to_pixels(ends[branch]) + outward * (BRANCHES["name_gap"] + half)
        inset = np.array([width / 2 + GUIDES["inset_x"], GUIDES["inset_y"]])
        shifted = middle + np.outer(_NAME_SHIFTS[:5], [0, GUIDES["name_offset"]])
        middles = np.clip(shifted, inset, camera.size - inset)
        captions.append([Label(text, x - width / 2, y, width, True, branch) for x, y in middles])
    return captions


def _cut_at_a_word(name: str, length: int) -> str:
    """The word "Around" goes first, since it tells no branch from another."""
    name = name if len(name) <= length else name.removeprefix("Around ")
    text = shortened(name, length)
    return text if len(name) <= length else re.sub(r"( and)? [^ ]*$", "…", text)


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
