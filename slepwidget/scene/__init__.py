"""What a view shows, apart from any widget: the graph, its basis and the view's state."""

from slepwidget.scene.scene import Scene
from slepwidget.scene.view import Stop, View

__all__ = ["Scene", "Stop", "View"]
