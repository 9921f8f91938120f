"""Opening a scene from whatever an explorer, a figure or the command line is given."""

from collections.abc import Mapping
from typing import Protocol, TypeAlias

import numpy as np

from slepwidget.community import Partition
from slepwidget.errors import InputError
from slepwidget.graph import GraphLike, as_graph
from slepwidget.graph.selection import selection_weights
from slepwidget.scene.lens import Lens
from slepwidget.scene.node_table import NodeTable
from slepwidget.scene.positions import Positions
from slepwidget.scene.scene import UNPICKED, Scene
from slepwidget.scene.shared import DEFAULTS
from slepwidget.scene.view import View
from slepwidget.spectral import Eigenbasis, Slepians


class HasScene(Protocol):
    """An `Explorer`, which this package cannot import."""

    @property
    def scene(self) -> Scene: ...


SceneSource: TypeAlias = "Scene | HasScene | Slepians | Eigenbasis | Partition | GraphLike"

_NO_POSITIONS = Positions("plane", np.empty((0, 2)), ())


def open_scene(
    source: SceneSource,
    settings: Mapping[str, object] | None = None,
    *,
    solve: bool = True,
    place: bool = True,
) -> Scene:
    """The scene of `source`, with `settings` as for `Scene.changed`. Every setting is checked.

    Args:
        source: A Slepians brings its lens, a basis its operator, and a Partition the colours.
        solve: If False, a graph gets no basis unless its colours or sizes come from the vectors.
        place: If False, a graph's nodes get no positions, which saves the force layout.
    """
    if isinstance(scene := getattr(source, "scene", source), Scene):
        return scene.changed(**settings) if settings else scene
    scene, implied = _unsolved(source)
    if "label" in scene.graph.nodes:
        implied["label"] = "label"
    if place:
        implied["position"] = None
    scene = scene.checked({**implied, **(settings or {})})
    return scene.solved() if solve or scene.bases or _styled_by_vectors(scene) else scene


def _unsolved(source: SceneSource) -> tuple[Scene, dict[str, object]]:
    """A scene with the default settings, and the settings that the source implies."""
    implied: dict[str, object] = {"bandwidth": None}
    if isinstance(source, Slepians):
        lens = Lens(source.weights, source.bandwidth, source.basis.operator, source.criterion)
        source, implied = source.basis, lens.settings()
    elif isinstance(source, Partition):
        if source.graph is None:
            raise InputError(
                "That partition divides a table of points, and has no graph to draw. "
                "Pass a graph, with color=partition."
            )
        source, implied["color"] = source.graph, source
    if isinstance(source, Eigenbasis):
        graph, bases = source.graph, {source.operator: source}
    else:
        graph, bases = as_graph(source), {}
    operator = next(iter(bases), DEFAULTS["operator"])
    lens = Lens(selection_weights(graph, None), UNPICKED, operator, DEFAULTS["criterion"])
    return Scene(NodeTable(graph), bases, _NO_POSITIONS, View.default(lens)), implied


def _styled_by_vectors(scene: Scene) -> bool:
    color, size = (
        None if name in scene.table.frame else name for name in (scene.view.color, scene.view.size)
    )
    return scene.color_vector is not None or color == "angle" or size == "radius"
