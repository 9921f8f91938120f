"""How long the airports take to open from nothing: in a new kernel, and as an exported page."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

from playwright.sync_api import Page

from tests.browser import harness

RUNS = 5
CELL = """\
import slepwidget as sw
graph = sw.datasets.airports()
explorer = sw.explore(graph, graph.nodes["continent"] == "Africa", 80, color="continent")
explorer"""


def step_the_knob(page: Page) -> None:
    page.get_by_role("slider", name="Bandwidth").press("ArrowRight")
    page.wait_for_function("() => /W = 81/.test(document.querySelector('.sw-status').textContent)")


def one_run(page: Page, notebook: harness.Notebook, report: Path) -> tuple[float, float]:
    notebook.open([CELL])
    start = time.perf_counter()
    notebook.start(0)
    step_the_knob(page)
    in_notebook = time.perf_counter() - start
    notebook.evaluate(f"explorer.bandwidth = 80; explorer.to_html({str(report)!r})")
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(report.as_uri())
    step_the_knob(page)
    return in_notebook, time.perf_counter() - start


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, SLEPWIDGET_CACHE=folder),
        harness.chromium() as browser,
        harness.jupyterlab() as lab,
    ):
        report, times = Path(folder) / "airports.html", []
        for _ in range(RUNS):
            with harness.open_page(browser) as page, lab.notebook(page) as notebook:
                times.append(one_run(page, notebook, report))
        size = report.stat().st_size
    in_notebook, as_page = map(median, zip(*times, strict=True))
    print("| Until the first knob step is painted, from | Time |\n|---|--:|")
    print(f"| Running the cell in a new kernel, solve included | {in_notebook:.1f} s |")
    print(f"| Opening the exported page, of {size / 1e6:.1f} MB | {as_page:.1f} s |")


if __name__ == "__main__":
    main()
