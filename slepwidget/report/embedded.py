"""The explorer as one output of a notebook, which stays live in a static document."""

import base64
from collections.abc import Iterable

from slepwidget.report.markup import PackedExplorer, part_elements, view_script
from slepwidget.report.page_data import PageData
from slepwidget.scene import Scene


class EmbeddedExplorer:
    """What `Explorer.embed` displays. It carries what a page does."""

    def __init__(self, scene: Scene, columns: Iterable[str] = ()) -> None:
        self._scene = scene
        self.packed = PackedExplorer.of(PageData.of(scene, columns))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from slepwidget.raster.still_picture import still_png

        # The picture shows where scripts do not run, and in formats with no HTML.
        png = base64.b64encode(still_png(self._scene)).decode("ascii")
        picture = (
            '<img alt="A picture of the explorer" style="max-width:100%" '
            f'src="data:image/png;base64,{png}">'
        )
        html = (
            f"<div>\n{self.packed.element(fallback=picture)}\n{part_elements(self.packed.parts)}\n"
            f"<script>{view_script()}</script>\n</div>"
        )
        return {"text/html": html, "image/png": png}

    def __repr__(self) -> str:
        return repr(self._scene).replace("Scene", "Explorer", 1)
