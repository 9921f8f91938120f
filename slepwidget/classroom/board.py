"""The lab's scores, caption and panels, which all show one `Shown`."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

import ipywidgets as widgets

from slepwidget.classroom import chart_panels
from slepwidget.classroom.matrix_panel import MatrixPanel
from slepwidget.classroom.network_layout import NetworkLayout
from slepwidget.classroom.network_panel import NetworkPanel
from slepwidget.classroom.results import Results
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.terms import term, with_terms

# After this much work on a curve of Q, the kernel gets a moment to answer the controls.
_WORK_SECONDS = 0.03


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
            _after_messages(partial(self._draw_curve, shown, 1))
        else:
            self.modularity.show(shown)

    def _draw_curve(self, shown: Shown, first_k: int) -> None:
        """Run the method at each k and draw its Q, unless something else is shown meanwhile."""
        if shown is not self._shown:
            return
        started = time.perf_counter()
        for k in range(first_k, shown.results.last_k + 1):
            shown.results.modularity(shown.partition.method, k, shown.m, shown.steps)
            if time.perf_counter() - started > _WORK_SECONDS:
                return _after_messages(partial(self._draw_curve, shown, k + 1))
        self.modularity.show(shown)


def _after_messages(work: Callable[[], None]) -> None:
    """Do it once the kernel has sent what there is to draw, and read the controls."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # Outside a kernel no event loop is running.
        work()
    else:
        loop.call_later(0.001, work)
