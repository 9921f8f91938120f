"""From whatever a figure is given to a scene, with no more work than that figure needs."""

from dataclasses import replace
from typing import Any

import numpy as np

from slepwidget.community import Partition
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.selection import selection_weights
from slepwidget.scene import Scene, View
from slepwidget.scene.positions import Positions
from slepwidget.scene.scene import FOCUS
from slepwidget.scene.node_table import NodeTable
from slepwidget.scene.view import checked_setting, is_vector_name
from slepwidget.spectral import Eigenbasis, Slepians

_UNPLACED = Positions("plane", np.empty((0, 2)), ())


def scene_of(source: Any, settings: dict[str, Any], *, placed: bool = False) -> Scene:
    """The source with other settings. Its nodes get positions only if `placed`."""
    if isinstance(scene := getattr(source, "scene", source), Scene):
        return scene.changed(**settings) if settings else scene
    scene, defaults = _opening(source)
    return scene.changed(**defaults | ({"position": None} if placed else {}) | settings)


def network_scene(source: Any, settings: dict[str, Any]) -> Scene:
    """As `scene_of`, but a graph is left unsolved unless its look depends on a vector."""
    if isinstance(getattr(source, "scene", source), Scene | Slepians | Eigenbasis):
        return scene_of(source, settings, placed=True)
    scene, defaults = _opening(source)
    settings = defaults | {"position": None} | settings
    table, fields = scene.table, dict[str, Any]()
    for name, value in settings.items():
        if name in ("color", "size", "label"):
            table, fields[name] = table.with_style(name, value)
        elif name == "position":
            table, fields[name] = table.with_position(value)
        elif name not in FOCUS:
            fields[name] = checked_setting(name, value)
    focus = {name: settings[name] for name in FOCUS if name in settings}
    color, size = (
        None if fields.get(n) in table.frame else fields.get(n) for n in ("color", "size")
    )
    scene = scene.with_table(table, **fields)
    if color == "angle" or is_vector_name(color) or size == "radius":
        scene = scene.changed(**focus)
    else:
        weights = selection_weights(scene.graph, focus.get("selection"))
        scene = replace(scene, view=replace(scene.view, weights=weights))
    return scene


def _opening(source: Any) -> tuple[Scene, dict[str, Any]]:
    """A scene with nothing worked out yet, and the settings that the source implies."""
    defaults: dict[str, Any] = {"bandwidth": None}
    basis: Eigenbasis | None
    if isinstance(source, Slepians):
        basis, graph, defaults = source.basis, source.basis.graph, {}
        view = View(source.weights, source.bandwidth, criterion=source.criterion)
    else:
        if isinstance(source, Partition):
            if source.graph is None:
                raise InputError(
                    "That partition divides a table of points, and has no graph to draw. "
                    "Pass a graph, with color=partition."
                )
            source, defaults["color"] = source.graph, source
        basis = source if isinstance(source, Eigenbasis) else None
        graph = basis.graph if basis else source if isinstance(source, Graph) else Graph(source)
        view = View(selection_weights(graph, None), 0)
    view = replace(view, label="label" if "label" in graph.nodes else None)
    if basis is None:
        return Scene(Table(graph), {}, _UNPLACED, view), defaults
    view = replace(view, operator=basis.operator)
    return Scene(Table(graph), {basis.operator: basis}, _UNPLACED, view), defaults
