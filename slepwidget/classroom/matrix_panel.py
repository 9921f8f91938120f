"""The adjacency matrix, sorted by group."""

from io import BytesIO

import bqplot as bq
import ipywidgets as widgets
import numpy as np
import traitlets
from PIL import Image

from slepwidget.classroom.panel import Chart, update
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.theme import RULE, group_variables
from slepwidget.graph import Graph
from slepwidget.render.groups import matrix_image
from slepwidget.scene.shared import DARK, LIGHT

_THEMES = (LIGHT, DARK)


class MatrixPanel(Chart):
    # A trait, because some hosts know only the widgets that a displayed one refers to.
    _pictures = traitlets.List(traitlets.Instance(widgets.Image)).tag(
        sync=True, **widgets.widget_serialization
    )

    def __init__(self, graph: Graph) -> None:
        n = len(graph)
        x, y = bq.LinearScale(min=0, max=n), bq.LinearScale(min=0, max=n)
        super().__init__("matrix", x, y, has_axes=False)
        self._graph, self._groups = graph, np.empty(0)
        # An image cannot follow CSS variables, so there is one per theme, and CSS shows one.
        self._images = [
            self.add(bq.Image(image=widgets.Image(), x=(0, n), y=(0, n), scales=self.scales))
            for _ in _THEMES
        ]
        self._spares = [widgets.Image() for _ in _THEMES]
        self._pictures = [*self._spares, *(mark.image for mark in self._images)]
        self.add_lines(RULE, 1, x=[0, n, n, 0, 0], y=[0, 0, n, n, 0])
        self._blocks = self.add_lines(width=1.5)

    def show(self, shown: Shown) -> None:
        partition = shown.partition
        groups, sizes = partition.labels.to_numpy(), partition.sizes.to_numpy()
        if np.array_equal(groups, self._groups):
            return
        self._groups = groups
        # bqplot redraws only when given another Image widget, so two are used in turn.
        spares, self._spares = self._spares, [mark.image for mark in self._images]
        for mark, spare, colors in zip(self._images, spares, _THEMES, strict=True):
            file = BytesIO()
            cells = Image.fromarray(matrix_image(self._graph, groups, colors))
            cells.save(file, "PNG", compress_level=1)
            spare.value = file.getvalue()
            mark.image = spare
        starts, ends = sizes.cumsum() - sizes, sizes.cumsum()
        update(
            self._blocks,
            x=np.column_stack([starts, ends, ends, starts, starts]).squeeze(),
            y=len(groups) - np.column_stack([starts, starts, ends, ends, starts]).squeeze(),
            colors=group_variables(partition)[: partition.k],
        )
