"""A step between layers beside a knob jump, and opening ten layers beside opening their sum.

`python -m benchmarks.layers` measures both, and fails if either is past its limit.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy import sparse

import slepwidget as sw
from benchmarks.graphs import planted
from benchmarks.view import HERE, LONGEST_WAIT_MS, PAUSE_MS, STEPS, knob_step, timed
from tests.browser import harness

NODES, LAYERS, OPENINGS = 20_000, 10, 3
STEP_LIMIT, OPENING_LIMIT = 1.5, 2.0


def days(nodes: int, seed: int = 0) -> sw.Graph:
    """Ten layers, each with a random half of the edges of one planted graph."""
    graph, random = planted(nodes, seed=seed), np.random.default_rng(seed)
    upper, layers = sparse.triu(graph.adjacency).tocoo(), {}
    for day in range(LAYERS):
        kept = random.random(upper.nnz) < 0.5
        half = sparse.csr_array((upper.data[kept], (upper.row[kept], upper.col[kept])), upper.shape)
        layers[f"day {day}"] = half + half.T
    return sw.build.layers(layers, ordered=True).with_nodes(graph.nodes)


def explorer_of(graph: sw.Graph, **view: object) -> sw.Explorer:
    """Five of the planted communities, or four of the workplace's departments."""
    groups = graph.nodes.iloc[:, 0]
    chosen = groups.isin(range(5) if groups.name == "community" else ["DMI", "DSE", "DMCT", "DISQ"])
    return sw.explore(graph, chosen, **view)


def opening(notebook: harness.Notebook, seed: int, graph: str, view: str) -> float:
    """From Ctrl+Enter to the first picture, in a new kernel with nothing solved or laid out."""
    cells = [
        f"{_IMPORTS}graph = days({NODES}, {seed})\ngraph = {graph}",
        f"explorer_of(graph, {view})",
    ]
    notebook.open(cells).run(0)
    began = time.perf_counter()
    notebook.start(1)
    notebook.output(1).get_by_role("status").filter(has_text="W = ").wait_for()
    return 1000 * (time.perf_counter() - began)


def steps(notebook: harness.Notebook, graph: str) -> tuple[float, float]:
    """A knob jump on the sum, and a step to the next layer once all have been shown."""
    page = notebook.page
    notebook.open([f"{_IMPORTS}graph = {graph}", "(explorer := explorer_of(graph))"]).run(0)
    output = notebook.run(1)
    output.get_by_role("status").filter(has_text="W = ").wait_for()
    page.wait_for_timeout(3000)
    # A single step would be solved ahead, which a layer is not.
    knob = knob_step(notebook, ("PageUp", "PageDown"))
    for option in reversed(
        output.get_by_role("listbox", name="Layers").get_by_role("option").all()
    ):
        option.click()
        output.get_by_role("status").filter(has_text=f"{option.inner_text()}:").wait_for()
        page.wait_for_timeout(1000)
        output.get_by_text("Waiting for Python").wait_for(state="hidden")
    keys, times = ["ArrowRight"] * (LAYERS - 1) + ["ArrowLeft"] * (LAYERS - 1), [0.0]
    for step in range(STEPS):
        page.wait_for_timeout(PAUSE_MS + 7 * step % 17 + times[-1])
        times.append(timed(page, partial(page.keyboard.press, keys[step % len(keys)])))
    return knob, median(times[1:])


_IMPORTS = (
    f"import sys; sys.path.insert(0, {str(HERE.parent)!r})\n"
    "import slepwidget as sw\nfrom benchmarks.layers import days, explorer_of\n"
)


def main() -> bool:
    """Prints the table, and says whether every ratio is within its limit."""
    print(
        "| Work | Graph | Time | Against | Its time | Ratio | Limit |",
        "|---|---|--:|---|--:|--:|--:|",
        sep="\n",
    )
    ratios = []

    def row(work: str, graph: str, ours: float, against: str, theirs: float, limit: float) -> None:
        ratios.append(ours / theirs / limit)
        times = f"{ours:,.0f} ms | {against} | {theirs:,.0f} ms | {ours / theirs:.2f}×"
        print(f"| {work} | {graph} | {times} | {limit}× |", flush=True)

    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, SLEPWIDGET_CACHE=cache),
        harness.chromium() as browser,
        harness.jupyterlab() as lab,
    ):

        def measured(measure: Callable[..., Any], *arguments: object) -> Any:
            # A basis from an earlier case would make an opening look quick.
            shutil.rmtree(Path(cache) / "bases", ignore_errors=True)
            with (
                harness.open_page(browser, reduced_motion=True) as page,
                lab.notebook(page) as notebook,
            ):
                page.add_init_script(path=HERE / "stopwatch.js")
                page.set_default_timeout(LONGEST_WAIT_MS)
                return measure(notebook, *arguments)

        large = f"{LAYERS} layers of {NODES:,} nodes"
        for name, graph in (
            ("workplace", "sw.datasets.workplace().reweight('log')"),
            (large, f"days({NODES})"),
        ):
            knob, layer = measured(steps, graph)
            row("Step between layers", name, layer, "a knob jump", knob, STEP_LIMIT)
        cases = [("sw.Graph(graph, layers=False)", ""), ("graph", ""), ("graph", "layers='day 0'")]
        times = [[measured(opening, seed, *case) for case in cases] for seed in range(OPENINGS)]
        alone, *layered = np.median(times, axis=0)
        for work, taken in zip(("Open on all layers", "Open on one layer"), layered, strict=True):
            row(work, large, taken, "their sum alone", alone, OPENING_LIMIT)
    return max(ratios) <= 1


if __name__ == "__main__":
    sys.exit(not main())
