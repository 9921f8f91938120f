"""Each node's disc: its order, radius, opacity and outline."""

from typing import NamedTuple

import numpy as np

from slepwidget.render.camera import Camera
from slepwidget.render.colors import mix, rgb
from slepwidget.render.picture import Picture
from slepwidget.render.sizing import base_radius
from slepwidget.scene.shared import CLOSE_UP, NODES, for_graph_size


class Discs(NamedTuple):
    """Nodes in drawing order. Colours are RGBA, and an outline that is absent has opacity 0."""

    nodes: np.ndarray
    radii: np.ndarray
    colors: np.ndarray
    outlines: np.ndarray


def node_scale(picture: Picture, camera: Camera) -> float:
    """The factor on every radius. It grows with the view's size and its zoom."""
    constants = for_graph_size(len(picture.scene.graph))
    view = np.sqrt(np.sqrt(camera.size.prod()) / NODES["reference_view"])
    zoom = min(NODES["max_zoom_scale"], picture.zoom[0] ** constants["zoom_power"])
    # Much of a map is sea, so its nodes lie closer together.
    return float(view * zoom * (constants["map_scale"] if picture.is_map else 1))


def _selected_growth(picture: Picture, camera: Camera) -> float:
    """A small selection's nodes grow with the zoom, up to the radius in CLOSE_UP."""
    weights = picture.scene.lens.weights
    if np.count_nonzero(weights) > CLOSE_UP["nodes"]:
        return 1.0
    most_growth = CLOSE_UP["radius"] / (base_radius(len(weights)) * node_scale(picture, camera))
    growth = for_graph_size(len(weights))["few_selected_growth"] * np.sqrt(picture.zoom[0])
    return max(1.0, min(float(growth), most_growth))


def node_discs(picture: Picture, camera: Camera, nodes: np.ndarray | None = None) -> Discs:
    """All nodes, or some. The selected ones come last, larger, opaque and outlined."""
    style, selection = picture.style, picture.scene.lens.weights
    nodes = np.arange(len(selection)) if nodes is None else nodes
    radii, depths = style.sizing.radii(nodes), picture.projection.depths
    # Larger nodes lie over smaller ones, or in 3-D nearer nodes over farther ones.
    present = (picture.scene.graph_on_show.degrees[nodes] > 0) | (not picture.scene.view.layers)
    rank = present * (1 + (selection[nodes] > 0))
    order = np.lexsort((radii if depths is None else -depths[nodes], rank))
    nodes, radii = nodes[order], radii[order] * node_scale(picture, camera)
    absent, ring_radii = ~present[order], radii
    weights, colors = selection[nodes], style.coloring.colors(nodes)
    constants = for_graph_size(len(selection))
    if selection.any():
        radii = radii * (NODES["unselected_scale"] + constants["selected_growth"] * weights)
        radii[weights > 0] *= _selected_growth(picture, camera)
        faint = constants["unselected_opacity"]
        opacities = faint + (constants["selected_opacity"] - faint) * weights
        outlined = (weights > 0.5) & (radii > NODES["selected_outline_from_radius"])
        outlines = mix(colors, rgb(style.theme.ink), constants["outline_ink"])
    else:
        opacities = np.full(len(nodes), constants["opacity"])
        outlined = radii > NODES["outline_from_radius"]
        outlines = np.tile(rgb(style.theme.paper), (len(nodes), 1))
    discs = Discs(
        nodes,
        np.where(absent, ring_radii, radii),
        np.column_stack([colors, np.where(outlined, 1, opacities)]).clip(0, 1),
        np.column_stack([outlines, NODES["outline_opacity"] * outlined]).clip(0, 1),
    )
    # An absent node is an empty ring, beneath all others. One too small for that is left out.
    discs.colors[absent] = *rgb(style.theme.paper), 1
    discs.outlines[absent] = *rgb(style.theme.muted), NODES["outline_opacity"]
    is_drawn = ~absent | (ring_radii > NODES["ring_from_radius"])
    return Discs(*(array[is_drawn] for array in discs))
