"""What the lab's charts share: a titled figure, and marks that are cheap to redraw."""

from collections.abc import Sequence
from typing import TypeVar

import bqplot as bq
import ipywidgets as widgets
import numpy as np
import traitlets

from slepwidget.classroom.terms import term, with_terms
from slepwidget.classroom.theme import INK, PAPER

# Equal margins line up the panels that share an axis, one above the other.
AXIS_MARGIN = {"top": 14, "bottom": 46, "left": 52, "right": 12}
PLAIN_MARGIN = AXIS_MARGIN | {"top": 6, "bottom": 6}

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
        self._heading = widgets.HTML()
        super().__init__([self._heading, picture], _dom_classes=["lab-panel", f"lab-{name}"])

    def title(self, title: str, detail: str) -> None:
        self.texts = title, detail
        self._heading.value = f"<b>{term(title)}</b> <small>{with_terms(detail)}</small>"


class Chart(Panel):
    """A panel whose picture is a bqplot figure."""

    def __init__(self, name: str, x: bq.Scale, y: bq.Scale, margin: dict[str, int]) -> None:
        x.allow_padding = y.allow_padding = False
        self.scales = {"x": x, "y": y}
        self.figure = bq.Figure(fig_margin=margin, padding_y=0, display_toolbar=False)
        super().__init__(name, self.figure)

    def axes(self, label: str, x_ticks: Sequence[float], **y_axis: object) -> None:
        across = bq.Axis(
            scale=self.scales["x"],
            label=label,
            label_offset="38px",
            tick_values=np.array(x_ticks, dtype=float),
            tick_format="d",
            grid_lines="none",
        )
        self.figure.axes = [across, bq.Axis(scale=self.scales["y"], side="left", **y_axis)]

    def lines(self, color: str = INK, width: float = 2, **style: object) -> bq.Lines:
        style = {"colors": [color], "stroke_width": width, "apply_clip": False} | style
        no_length = {"x": [1, 1], "y": [0, 0]}  # bqplot cannot draw a line with no points
        return self.add(_Lines(scales=self.scales, enable_hover=False, **(no_length | style)))

    def dots(self, size: int, **style: object) -> bq.Scatter:
        style = {"colors": [INK], "stroke": PAPER, "apply_clip": False} | style
        return self.add(_Scatter(scales=self.scales, default_size=size, **style))

    def labels(self, **style: object) -> bq.Label:
        style = {"colors": [INK], "default_size": 13, "font_weight": "normal"} | style
        return self.add(_Label(scales=self.scales, apply_clip=False, **style))

    def add(self, mark: Mark) -> Mark:
        self.figure.marks = [*self.figure.marks, mark]
        return mark


def update(mark: widgets.Widget, **values: object) -> None:
    """Send what changed, in one message."""
    with mark.hold_sync():
        for name, value in values.items():
            if not np.array_equal(_comparable(getattr(mark, name)), _comparable(value)):
                setattr(mark, name, value)


def paths(strokes: Sequence[np.ndarray]) -> np.ndarray:
    """One coordinate for `Lines`: each array of strokes, a stroke a row, becomes one SVG path.

    NaN separates the strokes. A path per colour redraws far faster than an element per stroke.
    """
    rows = [np.column_stack([each, np.full(len(each), np.nan)]).ravel() for each in strokes]
    joined = np.full((len(rows), max(map(len, rows)) + 2), np.nan)
    for padded, row in zip(joined, rows, strict=True):
        padded[: len(row)] = row
    joined[:, -1] = 1  # bqplot needs a last point; one point alone is not drawn
    return joined.squeeze()


def bars(places: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners' x and y, for `paths`, of bars that stand on [place, place + 1]."""
    gap = 0.07 if len(places) <= 80 else 0.0
    left, right = places + gap, places + 1 - gap
    return np.column_stack([left, left, right, right]), np.column_stack([low, high, high, low])


def _comparable(value: object) -> np.ndarray:
    array = np.asarray(value)
    return np.nan_to_num(array, nan=np.inf) if array.dtype.kind == "f" else array
