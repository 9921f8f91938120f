"""Opening a scene from whatever an explorer, a figure or the command line is given."""

from collections.abc import Mapping
from numbers import Integral
from typing import Protocol, TypeAlias

import numpy as np

from slepwidget.community import Partition
from slepwidget.errors import InputError
from slepwidget.graph import GraphLike, as_graph
from slepwidget.graph.selection import selection_weights
from slepwidget.scene.positions import Positions
from slepwidget.scene.scene import Scene
from slepwidget.scene.shared import DEFAULTS
from slepwidget.scene.view import View
from slepwidget.scene.view_table import ViewTable
from slepwidget.spectral import Eigenbasis, Slepians
from slepwidget.spectral.choose_basis import Focus, FocusedSlepians, LensRequest
from slepwidget.spectral.focused import FocusedBasis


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
    solve: bool | None = True,
    place: bool = True,
) -> Scene:
    """The scene of `source`, with `settings` as for `Scene.changed`. Every setting is checked.

    Args:
        source: A Slepians brings its lens, a basis its operator, and a Partition the colours.
        solve: If False, a graph gets no basis unless its colours or sizes come from the vectors.
            If None, it gets none at all. An explorer solves its scene itself.
        place: If False, a graph's nodes get no positions, which saves the force layout.
    """
    if isinstance(scene := getattr(source, "scene", source), Scene):
        scene = scene.changed(**settings) if settings else scene
        return scene.solved() if solve and not scene.is_solved else scene
    scene, implied = _unsolved(source)
    if "label" in scene.graph.nodes:
        implied["label"] = "label"
    bandwidth = (settings or {}).get("bandwidth")
    if isinstance(source, Eigenbasis) and isinstance(bandwidth, Integral):
        # Whoever gives eigenvectors, and a bandwidth within them, means those.
        implied["exact"] = int(bandwidth) <= source.size
    if place:
        implied["position"] = None
    scene = scene.checked({**implied, **(settings or {})})
    if solve is None:
        return scene
    has_basis = scene.bases or scene.focused
    return scene.solved() if solve or has_basis or scene.is_styled_by_vectors else scene


def _unsolved(source: SceneSource) -> tuple[Scene, dict[str, object]]:
    """A scene with the default settings, and the settings that the source implies."""
    implied: dict[str, object] = {}
    if isinstance(source, Slepians):
        return _of_slepians(source), implied
    if isinstance(source, Partition):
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
    request = LensRequest(selection_weights(graph, None), None, operator, DEFAULTS["criterion"])
    return Scene(ViewTable(graph), bases, _NO_POSITIONS, View.default(request)), implied


def _of_slepians(result: Slepians) -> Scene:
    basis, weights = result.basis, result.weights
    request = LensRequest(weights, result.bandwidth, basis.operator, result.criterion, result.exact)
    bases = {basis.operator: basis} if isinstance(basis, Eigenbasis) else {}
    focus = result.focus if isinstance(result, FocusedSlepians) else None
    if isinstance(basis, FocusedBasis):
        focus = focus or Focus.given(basis, weights)
    focused = (focus,) if focus else ()
    return Scene(ViewTable(basis.graph), bases, _NO_POSITIONS, View.default(request), focused)
