"""What a view shows, apart from any widget: the graph, its basis and the view's settings."""

from slepwidget.scene.lens import Lens, NamedSelection
from slepwidget.scene.scene import Scene
from slepwidget.scene.sources import SceneSource, open_scene
from slepwidget.scene.view import View

__all__ = ["Lens", "NamedSelection", "Scene", "SceneSource", "View", "open_scene"]
