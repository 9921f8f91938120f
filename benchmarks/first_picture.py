"""The first cell of a new kernel: the airports' first picture, against the imports that it needs.

`python -m benchmarks.first_picture` prints a Markdown table. It drives JupyterLab in headless
Chromium. Both times run from Ctrl+Enter to a painted result.
"""

import tempfile
from functools import partial
from statistics import median

from playwright.sync_api import Browser

from benchmarks.view import HERE, timed
from tests.browser import harness

RUNS = 7
IMPORTS = "import anywidget, pandas, scipy.linalg, scipy.sparse\n'imported'"
CELL = """\
import slepwidget as sw
graph = sw.datasets.airports()
explorer = sw.explore(graph, graph.nodes["continent"] == "Africa", 80, color="continent")
explorer"""
# The page and the kernel go on working for a moment after they report that they are ready.
SETTLING_MS = 1000


def milliseconds(browser: Browser, lab: harness.JupyterLab, cell: str, cache: str) -> float:
    with harness.open_page(browser, reduced_motion=True) as page, lab.notebook(page) as notebook:
        page.add_init_script(path=HERE / "stopwatch.js")
        notebook.open([cell]).evaluate(f"import os; os.environ['SLEPWIDGET_CACHE'] = {cache!r}")
        page.wait_for_timeout(SETTLING_MS)
        return timed(page, partial(notebook.start, 0))


def main() -> None:
    runs = []
    with harness.chromium() as browser, harness.jupyterlab() as lab:
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as cache:
                cells = IMPORTS, CELL, CELL
                runs.append([milliseconds(browser, lab, cell, cache) for cell in cells])
    imports, *ours = map(median, zip(*runs, strict=True))
    print("| The airports' first picture | Time | The imports alone | Ratio |\n|---|--:|--:|--:|")
    for case, taken in zip(("With an empty disk cache", "In a later kernel"), ours, strict=True):
        print(f"| {case} | {taken:,.0f} ms | {imports:,.0f} ms | {taken / imports:.1f}× |")


if __name__ == "__main__":
    main()
