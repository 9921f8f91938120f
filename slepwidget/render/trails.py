"""The trail of each node that changed branch between two choices of layers."""

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.edge_lines import Lines
from slepwidget.render.picture import Picture
from slepwidget.scene.shared import TRAILS


def trail_lines(picture: Picture, camera: Camera) -> Lines | None:
    """For each, a line from where it was, with an arrowhead that stops just short of the node."""
    style = picture.style
    if not picture.is_slepian or not (before := style.scene.frame.before):
        return None
    nodes = style.scene.frame.movers(style.scene.lens.weights)
    start, node = (points[nodes] @ [1, 1j] for points in (style.placed(before), style.points))
    back = np.exp(1j * np.angle(start - node)) / camera.scale
    tip = node + TRAILS["gap"] * back
    barbs = [
        tip + TRAILS["head"] * back * np.exp(side * TRAILS["head_angle"]) for side in (1j, -1j)
    ]
    ends = np.column_stack([np.concatenate([start, *barbs]), np.tile(tip, 3)])
    colors = np.insert(style.coloring.colors(np.tile(nodes, 3)), 3, TRAILS["opacity"], axis=1)
    widths = np.full(len(ends), TRAILS["width"])
    return Lines(np.stack([ends.real, ends.imag], axis=2), widths, colors, widths < 0)
