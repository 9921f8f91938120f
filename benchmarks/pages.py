"""Exported pages of real graphs: their size, and how soon they open and answer the lasso."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

import slepwidget as sw
from benchmarks.view import HERE, lasso_move
from tests.browser import harness

OPENINGS = 3


def explorers() -> Iterator[tuple[str, sw.Explorer]]:
    airports = sw.datasets.airports()
    africa = airports.nodes["continent"] == "Africa"
    yield "Airports, Africa", sw.explore(airports, africa, 80, color="continent")
    yield "Airports, Iran", sw.explore(airports, airports.nodes["country"] == "Iran")
    networks = Path(os.environ["SLEPWIDGET_DATA"]) / "networks"
    for name, file, sizes in [
        ("Facebook", "musae-facebook-edges.csv.gz", (100, 300, 1000, 3000)),
        ("Power grid", "power.gml.zip", (100,)),
    ]:
        graph = sw.read(networks / file)
        labels = sw.community.leiden(graph).labels
        for size in sizes:
            members = labels == (labels.value_counts() - size).abs().idxmin()
            yield f"{name}, a community of {members.sum():,}", sw.explore(graph, members)


def opening(page: Page, path: Path) -> float:
    """Until a first step of the knob is shown, which needs the basis and the worker."""
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(path.as_uri())
    status = "document.querySelector('.sw-status').textContent.match(/W . [0-9,]+/)?.[0]"
    first = page.wait_for_function(status).json_value()
    page.get_by_role("slider", name="Bandwidth").press("ArrowLeft")
    page.wait_for_function(f"(first) => {status} !== first", arg=first)
    return time.perf_counter() - began


def main() -> None:
    print("| Page | W | Size | To a first knob step | Lasso move |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, harness.chromium() as browser:
        path = Path(folder) / "page.html"
        for name, explorer in explorers():
            explorer.to_html(path)
            with harness.open_page(browser, reduced_motion=True) as page:
                page.add_init_script(path=HERE / "stopwatch.js")
                opened = median(opening(page, path) for _ in range(OPENINGS))
                lasso = lasso_move(page, page.locator("main"))
            size = path.stat().st_size / 1e6
            row = f"| {name} | {explorer.bandwidth:,} | {size:.1f} MB | {opened:.1f} s"
            print(f"{row} | {lasso:,.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
