"""What the lab's panels share: a heading, a bqplot figure and its marks."""

from collections.abc import Sequence
from typing import TypeVar

import bqplot as bq
import ipywidgets as widgets
import numpy as np
import traitlets

from slepwidget.classroom.terms import term, with_terms
from slepwidget.classroom.theme import INK, MUTED, PAPER

Mark = TypeVar("Mark", bound=bq.Mark)


# ipywidgets 7 refuses a CSS variable as a colour, so these marks take any text.
class _Lines(bq.Lines):
    colors = traitlets.List(traitlets.Unicode()).tag(sync=True)
    fill_colors = traitlets.List(traitlets.Unicode()).tag(sync=True)


class _Scatter(bq.Scatter):
    colors = traitlets.List(traitlets.Unicode()).tag(sync=True)
    stroke = traitlets.Unicode().tag(sync=True)


class _Label(bq.Label):
    colors = traitlets.List(traitlets.Unicode()).tag(sync=True)


class Panel(widgets.VBox):
    """A heading over a picture. `name` is its CSS class and its place in the grid."""

    def __init__(self, name: str, picture: widgets.DOMWidget) -> None:
        self.name, self._heading = name, widgets.HTML()
        super().__init__([self._heading, picture], _dom_classes=["lab-panel", f"lab-{name}"])

    def set_title(self, title: str, detail: str) -> None:
        self._heading.value = f"<b>{term(title)}</b> <small>{with_terms(detail)}</small>"


class Chart(Panel):
    """A panel whose picture is a bqplot figure."""

    def __init__(self, name: str, x: bq.Scale, y: bq.Scale, has_axes: bool = True) -> None:
        # Equal side margins line up the panels that share an axis, one above the other.
        top, bottom = (14, 46) if has_axes else (6, 6)
        margin = {"top": top, "bottom": bottom, "left": 52, "right": 12}
        x.allow_padding = y.allow_padding = False
        self.scales = {"x": x, "y": y}
        self.figure = bq.Figure(fig_margin=margin, padding_y=0, display_toolbar=False)
        super().__init__(name, self.figure)

    def add_axes(self, label: str, x_ticks: Sequence[float], **y_axis: object) -> None:
        across = bq.Axis(
            scale=self.scales["x"],
            label=label,
            label_offset="38px",
            tick_values=np.array(x_ticks, dtype=float),
            tick_format="d",
            grid_lines="none",
        )
        self.figure.axes = [across, bq.Axis(scale=self.scales["y"], side="left", **y_axis)]

    def add_lines(self, color: str = INK, width: float = 2, **style: object) -> bq.Lines:
        style = {"colors": [color], "stroke_width": width, "apply_clip": False} | style
        no_length = {"x": [1, 1], "y": [0, 0]}  # bqplot cannot draw a line with no points
        return self.add(_Lines(scales=self.scales, enable_hover=False, **(no_length | style)))

    def add_dots(self, size: int = 150, **style: object) -> bq.Scatter:
        style = {"colors": [INK], "stroke": PAPER, "apply_clip": False} | style
        return self.add(_Scatter(scales=self.scales, default_size=size, **style))

    def add_ring(self, **place: object) -> bq.Scatter:
        return self.add_dots(300, fill=False, stroke=MUTED, **place)

    def add_labels(self, **style: object) -> bq.Label:
        style = {"colors": [INK], "default_size": 13, "font_weight": "normal"} | style
        return self.add(_Label(scales=self.scales, apply_clip=False, **style))

    def add(self, mark: Mark) -> Mark:
        self.figure.marks = [*self.figure.marks, mark]
        return mark


def update(widget: widgets.Widget, **values: object) -> None:
    """Set several traits with one message, so that the browser redraws once."""
    with widget.hold_sync():
        for name, value in values.items():
            setattr(widget, name, value)


def paths(polylines: Sequence[np.ndarray]) -> np.ndarray:
    """The x or the y of a `Lines` mark. Each array is one colour, with a polyline in each row.

    A colour's polylines are joined by NaN, as one SVG path redraws far faster than many.
    """
    rows = [np.column_stack([each, np.full(len(each), np.nan)]).ravel() for each in polylines]
    joined = np.full((len(rows), max(map(len, rows)) + 2), np.nan)
    for padded, row in zip(joined, rows, strict=True):
        padded[: len(row)] = row
    joined[:, -1] = 1  # bqplot needs a row to end in a number. A lone point is not drawn.
    return joined.squeeze()
