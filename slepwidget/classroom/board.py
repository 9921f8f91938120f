"""The lab's scores, caption and panels, which all show one `Shown`."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

import ipywidgets as widgets

from slepwidget.classroom import chart_panels
from slepwidget.classroom.matrix_panel import MatrixPanel
from slepwidget.classroom.network_layout import NetworkLayout
from slepwidget.classroom.network_panel import NetworkPanel
from slepwidget.classroom.results import Results
from slepwidget.classroom.settings import fuzzifiers_beside
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.terms import term, with_terms

# A slower curve is not computed ahead, because one of its runs would hold up the next click.
_QUICK_CURVE_SECONDS = 0.5
# Work ahead waits this long, so that the browser has the processor while it draws.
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
        # The curves of Q that `results` holds, with the seconds that each took.
        self._known_curves: dict[tuple[str, float, int], float] = {}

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
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # Outside a kernel no event loop is running.
            self.modularity.show(shown)
            return
        is_slow = shown.partition.method in ("fuzzy_cmeans", "spectral")
        is_ready = not is_slow or _curve_settings(shown) in self._known_curves
        if is_ready:
            self.modularity.show(shown)
        if is_slow:
            self._task = loop.create_task(self._prepare_curves(shown, is_ready))

    async def _prepare_curves(self, shown: Shown, is_drawn: bool) -> None:
        """Draw the curve of Q. If that was quick, get it ready for the fuzzifier's next step."""
        if not await self._compute_curve(shown, shown):
            return
        if not is_drawn:
            self.modularity.show(shown)
        is_quick = self._known_curves[_curve_settings(shown)] < _QUICK_CURVE_SECONDS
        if is_quick and shown.partition.method == "fuzzy_cmeans":
            await asyncio.sleep(_DRAWING_SECONDS)
            for m in fuzzifiers_beside(shown.m):
                await self._compute_curve(replace(shown, m=m), shown)

    async def _compute_curve(self, wanted: Shown, on_screen: Shown) -> bool:
        """Run the method at every k, and let the kernel answer the controls between the runs.

        It gives up, and returns False, once something else than `on_screen` is shown.
        """
        settings, started = _curve_settings(wanted), time.process_time()
        if settings not in self._known_curves:
            for k in range(1, wanted.results.last_k + 1):
                await asyncio.sleep(0.001)
                if on_screen is not self._shown:
                    return False
                wanted.results.modularity(wanted.partition.method, k, wanted.m, wanted.steps)
            self._known_curves[settings] = time.process_time() - started
        return on_screen is self._shown


def _curve_settings(shown: Shown) -> tuple[str, float, int]:
    return shown.partition.method, shown.m, shown.steps
