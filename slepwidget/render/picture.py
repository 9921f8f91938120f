"""What one of the two views has to draw."""

from dataclasses import dataclass
from typing import Self

from slepwidget.render.camera import Camera
from slepwidget.render.node_style import NodeStyle
from slepwidget.render.projection import (
    Projection,
    around_branches,
    around_origin,
    project_positions,
)
from slepwidget.scene import Scene
from slepwidget.scene.shared import LIMITS
from slepwidget.scene.view import Zoom


@dataclass(frozen=True, eq=False)
class Picture:
    """The network view or the Slepian view, in data coordinates."""

    style: NodeStyle
    projection: Projection
    zoom: Zoom
    is_slepian: bool

    @classmethod
    def of_network(cls, style: NodeStyle) -> Self:
        view = style.scene.view
        return cls(
            style, project_positions(style.scene.positions, view.rotation), view.network_zoom, False
        )

    @classmethod
    def of_slepians(cls, style: NodeStyle) -> Self:
        frame, points = style.scene.frame, style.points
        # A plane that holds the sum too keeps nearly the same scale from layer to layer.
        others = (style.placed(other) for other in (frame.whole, frame.before) if other)
        projection = around_branches(points) if frame.is_radial else around_origin(points, *others)
        return cls(style, projection, style.scene.view.slepian_zoom, True)

    @property
    def scene(self) -> Scene:
        return self.style.scene

    @property
    def is_map(self) -> bool:
        return not self.is_slepian and self.scene.positions.kind == "map"

    @property
    def has_edges(self) -> bool:
        """The Slepian view leaves the edges out when they are too many to tell apart."""
        too_many = self.is_slepian and self.scene.graph_on_show.n_edges > LIMITS["stroked_edges"]
        return self.scene.view.edges and not too_many

    def camera(self, width: float, height: float) -> Camera:
        return Camera.fitting(self.projection, self.zoom, width, height)
