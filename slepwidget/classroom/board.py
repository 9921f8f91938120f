"""The lab's scores, caption and panels, which all show one `Shown`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import ipywidgets as widgets

from slepwidget.classroom import chart_panels
from slepwidget.classroom.matrix_panel import MatrixPanel
from slepwidget.classroom.network_layout import NetworkLayout
from slepwidget.classroom.network_panel import NetworkPanel
from slepwidget.classroom.results import Results
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.terms import term, with_terms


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
        self._drawn_curve: tuple[str, float, int] | None = None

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
        is_slow = shown.partition.method in ("fuzzy_cmeans", "spectral")
        if is_slow and _curve_settings(shown) != self._drawn_curve:
            with suppress(RuntimeError):  # Outside a kernel no event loop is running.
                self._task = asyncio.get_running_loop().create_task(self._compute_curve(shown))
                return
        self._show_curve(shown)

    def _show_curve(self, shown: Shown) -> None:
        self.modularity.show(shown)
        self._drawn_curve = _curve_settings(shown)

    async def _compute_curve(self, shown: Shown) -> None:
        """Run the method at every k, and let the kernel answer the controls between the runs."""
        for k in range(1, shown.results.last_k + 1):
            await asyncio.sleep(0.001)
            if shown is not self._shown:
                return
            shown.results.modularity(shown.partition.method, k, shown.m, shown.steps)
        self._show_curve(shown)


def _curve_settings(shown: Shown) -> tuple[str, float, int]:
    return shown.partition.method, shown.m, shown.steps
