"""The lab's scores, caption and panels, which all show one `Shown`."""

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import partial

import ipywidgets as widgets

from slepwidget.classroom import chart_panels
from slepwidget.classroom.matrix_panel import MatrixPanel
from slepwidget.classroom.network_layout import NetworkLayout
from slepwidget.classroom.network_panel import NetworkPanel
from slepwidget.classroom.results import Results
from slepwidget.classroom.settings import fuzzifiers_beside
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.terms import term, with_terms

# After this much work on a curve of Q, the kernel gets a moment to answer the controls.
_WORK_SECONDS, _PAUSE_SECONDS = 0.03, 0.001
# If every curve has been this quick, those for the fuzzifier's next steps are computed ahead.
_QUICK_CURVE_SECONDS = 0.5
# That waits this long, so that the browser has the processor while it draws.
_DRAWING_SECONDS = 0.1


class Board(widgets.Box):
    """The grid of panels. `on_click` gets the position of a node that is clicked."""

    def __init__(
        self, layout: NetworkLayout, results: Results, on_click: Callable[[int], None]
    ) -> None:
        n = len(results.graph)
        self.scores = widgets.HTML().add_class("lab-scores")
        self.caption = widgets.HTML().add_class("lab-caption")
        self.network = NetworkPanel(layout, on_click)
        self.matrix = MatrixPanel(results.graph)
        self.tree = chart_panels.TreePanel(n)
        self.scree = chart_panels.ScreePanel(results.scree)
        self.home_group = chart_panels.HomeGroupPanel()
        self.bars = chart_panels.BarsPanel(n)
        self.modularity = chart_panels.ModularityPanel(n)
        upper = [self.network, self.matrix, self.tree]
        super().__init__([*upper, self.scree, self.home_group, self.bars, self.modularity])
        self.add_class("lab-board")
        # A curve that `results` already holds takes no time, and says nothing of the next one.
        self._slowest_curve = 0.0

    def say(self, shown: Shown) -> None:
        """Write the scores and the caption."""
        cells = (
            f"<span>{term(name)} <b>{value}</b></span>" for name, value in shown.scores.items()
        )
        self.scores.value = f'<div role="status">{" ".join(cells)}</div>'
        kind = "lab-warning" if shown.notes else ""
        self.caption.value = f'<p class="{kind}">{with_terms(shown.caption)}</p>'

    def show(self, shown: Shown) -> None:
        """Draw the panels."""
        self._shown, headings = shown, shown.headings
        # These two share a grid cell. `visibility` keeps the hidden one's size, for bqplot.
        self.scree.layout.visibility = "hidden" if shown.walk else None
        self.home_group.layout.visibility = None if shown.walk else "hidden"
        lower = self.home_group if shown.walk else self.scree
        for panel in (self.network, self.matrix, self.bars, lower, self.tree):
            panel.set_title(*headings[panel.name])
            panel.show(shown)
        if shown.partition.method in ("fuzzy_cmeans", "spectral"):
            _later(_PAUSE_SECONDS, partial(self._resume, shown, self._draw_curve(shown)))
        else:
            self.modularity.show(shown)

    def _draw_curve(self, shown: Shown) -> Iterator[float]:
        """Run the method at each k and draw its Q. It yields the seconds to pause for."""
        started = time.perf_counter()
        yield from _runs(shown, shown.m)
        self.modularity.show(shown)
        if shown.partition.method != "fuzzy_cmeans":
            return
        self._slowest_curve = max(self._slowest_curve, time.perf_counter() - started)
        if self._slowest_curve < _QUICK_CURVE_SECONDS:
            yield _DRAWING_SECONDS
            for m in fuzzifiers_beside(shown.m):
                yield from _runs(shown, m)

    def _resume(self, shown: Shown, work: Iterator[float]) -> None:
        """Go on with the work, unless something else is shown by now."""
        if shown is self._shown and (pause := next(work, None)) is not None:
            _later(pause, partial(self._resume, shown, work))


def _runs(shown: Shown, m: float) -> Iterator[float]:
    resumed = time.perf_counter()
    for k in range(1, shown.results.last_k + 1):
        shown.results.modularity(shown.partition.method, k, m, shown.steps)
        if time.perf_counter() - resumed > _WORK_SECONDS:
            yield _PAUSE_SECONDS
            resumed = time.perf_counter()


def _later(seconds: float, work: Callable[[], None]) -> None:
    """Meanwhile the kernel sends what there is to draw, and reads the controls."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # Outside a kernel no event loop is running.
        work()
    else:
        loop.call_later(seconds, work)
