"""Input to painted frame in JupyterLab, beside bqplot and jupyter-scatter.

`python -m benchmarks.view` measures the airports and 100,000 nodes. Other sizes are arguments,
such as `1000000`, or `0` for the airports; the peers take no part above 100,000. Each graph also
gets rows for a small selection, with nothing solved ahead; `--deep` measures only those.
"""

import math
import re
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

import slepwidget as sw
from tests.browser import harness

HERE = Path(__file__).parent
STEPS, DISPLAYS = 21, 9
# The pause between inputs is uneven, so that they fall all over the screen's 16.7 ms cycle.
PAUSE_MS = 300
# Several times the slowest step, which is making and laying out a million nodes.
LONGEST_WAIT_MS = 600_000
NAMES = {"jupyter_scatter": "jupyter-scatter", "the_plane": "our plane (s1, s2)"}
TO_AND_FRO, JUMP = "Knob step to and fro", "Knob jump of ten"


def graph_name(nodes: int | None) -> str:
    return f"{nodes:,} nodes" if nodes else "airports"


def timed(page: Page, act: Callable[[], object]) -> float:
    page.evaluate("stopwatch.arm()")
    act()
    return page.evaluate(
        "Promise.race([stopwatch.result, new Promise((_, no) => setTimeout(no, 120000))])"
    )


def first_paint(notebook: harness.Notebook, pause: float) -> float:
    """From Ctrl+Enter on the cell that makes the widget. The first run only warms up."""
    times = []
    for _ in range(DISPLAYS + 1):
        notebook.evaluate("shown and shown.close()")
        notebook.page.wait_for_timeout(pause)
        notebook.page.evaluate("stopwatch.forget()")
        times.append(timed(notebook.page, partial(notebook.start, 1)))
        notebook.wait(1)
        notebook.page.wait_for_timeout(pause)
    return median(times[1:])


def knob_step(notebook: harness.Notebook, keys: tuple[str, ...] = ("ArrowRight",)) -> float:
    page = notebook.page
    notebook.output(1).get_by_role("slider").focus()
    times = []
    for step in range(STEPS):
        page.wait_for_timeout(PAUSE_MS + 7 * step % 17 + (times[-1] if times else 0))
        times.append(timed(page, partial(page.keyboard.press, keys[step % len(keys)])))
    return median(times)


def lasso_move(page: Page, explorer: Locator) -> float:
    """Each move sweeps another sector of a circle on the network into the selection."""
    box = explorer.get_by_role("img", name="Network").bounding_box()
    x, y = box["x"] + 0.55 * box["width"], box["y"] + 0.47 * box["height"]
    angles = [2 * math.pi * step / (STEPS + 3) for step in range(STEPS + 2)]
    rim = [(x + 110 * math.cos(angle), y + 110 * math.sin(angle)) for angle in angles]
    page.mouse.move(x, y)
    page.mouse.down()
    for point in rim[:2]:
        page.mouse.move(*point)
    times = [1000.0]
    for step, point in enumerate(rim[2:]):
        page.wait_for_timeout(PAUSE_MS + 7 * step % 17 + times[-1])
        times.append(timed(page, partial(page.mouse.move, *point)))
    page.mouse.up()
    return median(times[1:])


def measure(notebook: harness.Notebook, nodes: int | None, contestant: str) -> dict[str, float]:
    notebook.page.add_init_script(path=HERE / "stopwatch.js")
    opening = f"import sys; sys.path.insert(0, {str(HERE.parent)!r})\n"
    opening += f"from benchmarks.view_contestants import Case\ncase, shown = Case({nodes}), None"
    notebook.page.set_default_timeout(LONGEST_WAIT_MS)
    notebook.open([opening, f"(shown := case.{contestant}())"]).run(0)
    pause = 1500 + (nodes or 0) / 100
    if contestant == "the_plane":
        notebook.run(1)
        notebook.page.wait_for_timeout(pause)
        times = {}
    else:
        times = {"Display to first paint": first_paint(notebook, pause)}
    times["Knob step"] = times[TO_AND_FRO] = times[JUMP] = knob_step(notebook)
    # The explorer solves a step to either side ahead, but not a jump. The peers solve each move.
    if contestant in ("slepwidget", "the_plane"):
        times[TO_AND_FRO] = knob_step(notebook, ("ArrowLeft", "ArrowRight"))
        times[JUMP] = knob_step(notebook, ("PageDown", "PageUp"))
    if contestant == "slepwidget":
        times["Lasso move"] = lasso_move(notebook.page, notebook.output(1))
    return times


def waited(notebook: harness.Notebook, cell: int, status: str) -> float:
    """From Ctrl+Enter until a frame has been painted with this text in the status line."""
    began = time.perf_counter()
    notebook.start(cell)
    notebook.output(1).get_by_role("status").filter(has_text=status).wait_for()
    notebook.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")
    return 1000 * (time.perf_counter() - began)


def measure_depth(notebook: harness.Notebook, nodes: int) -> dict[str, float]:
    """What a user waits for with nothing solved: the network, then two groups of 200 in turn."""
    page = notebook.page
    page.add_init_script(path=HERE / "stopwatch.js")
    page.set_default_timeout(LONGEST_WAIT_MS)
    opening = f"import sys; sys.path.insert(0, {str(HERE.parent)!r})\nimport slepwidget as sw\n"
    opening += f"from benchmarks.graphs import nested_groups\ngraph = nested_groups({nodes})"
    select = "explorer.selection = graph.nodes['group'].isin({})"
    cells = [opening, "(explorer := sw.explore(graph))", select.format([0]), select.format([1])]
    notebook.open([*cells, "explorer.selection = []"]).run(0)
    times = {"First picture, with the layout": waited(notebook, 1, f"0 of {nodes:,} nodes")}
    for cell, work in ((2, "First focused lens"), (3, "Another focused lens")):
        notebook.run(4)
        notebook.output(1).get_by_role("status").filter(has_text=re.compile("^0 of")).wait_for()
        page.wait_for_timeout(1500 + nodes / 100)
        times[work] = waited(notebook, cell, "W ≈")
    page.wait_for_timeout(1500 + nodes / 100)
    # A focused basis may have only a few cuts, so the knob goes to and fro.
    return times | {"Knob step at depth": knob_step(notebook, ("ArrowLeft", "ArrowRight"))}


def measure_countries(notebook: harness.Notebook) -> dict[str, float]:
    """A click in the legend. The first also solves the eigenvectors past the default 200."""
    countries = ["Iran", "Italy", "Kenya"]
    opening = "import slepwidget as sw\ngraph = sw.datasets.airports()\n"
    opening += f"color = graph.nodes['country'].astype(str).where(lambda c: c.isin({countries}))"
    explorer = notebook.open([opening, "sw.explore(graph, color=color)"]).output(1)
    notebook.run_all()
    graph, times = sw.datasets.airports(), {}
    for country in countries:
        bandwidth = sw.slepians(graph, graph.nodes["country"] == country).bandwidth
        notebook.page.wait_for_timeout(3000)
        began = time.perf_counter()
        explorer.get_by_role("button", name=country).click()
        explorer.get_by_role("status").filter(has_text=f"W = {bandwidth:,} ").wait_for()
        times[f"A click on {country}, to W = {bandwidth:,}"] = 1000 * (time.perf_counter() - began)
    return times


def depth_table(sizes: Iterable[int | None]) -> None:
    print("\n| Work | Graph | slepwidget |\n|---|---|--:|")
    with harness.chromium() as browser, harness.jupyterlab() as lab:
        for nodes in sizes:
            with (
                harness.open_page(browser, reduced_motion=True) as page,
                lab.notebook(page) as notebook,
            ):
                times = measure_depth(notebook, nodes) if nodes else measure_countries(notebook)
                for work, taken in times.items():
                    print(f"| {work} | {graph_name(nodes)} | {taken:,.0f} ms |", flush=True)


def main(sizes: tuple[int | None, ...] = (None, 100_000)) -> None:
    print("| Work | Graph | slepwidget | Against | Theirs | Speed-up |\n|---|---|--:|---|--:|--:|")
    with harness.chromium(webgl=True) as browser, harness.jupyterlab() as lab:
        for nodes in sizes:
            peers = ["jupyter_scatter"] * ((nodes or 0) <= 100_000)
            peers += ["bqplot", "the_plane"] * (not nodes)
            times = {}
            for contestant in ["slepwidget", *peers]:
                # With reduced motion, the explorer's first frame is the final one, as theirs is.
                with (
                    harness.open_page(browser, reduced_motion=True) as page,
                    lab.notebook(page) as notebook,
                ):
                    times[contestant] = measure(notebook, nodes, contestant)
            ours, graph = times.pop("slepwidget"), graph_name(nodes)
            times["our knob step"] = {"Lasso move": ours["Knob step"]}
            for work, taken in ours.items():
                row = f"| {work} | {graph} | {taken:,.0f} ms |"
                against = [
                    f"{row} {NAMES.get(peer, peer)} | {theirs[work]:,.0f} ms "
                    f"| {theirs[work] / taken:.2f}× |"
                    for peer, theirs in times.items()
                    if work in theirs
                ]
                print("\n".join(against or [f"{row} | | |"]), flush=True)


if __name__ == "__main__":
    given = tuple(int(size) or None for size in sys.argv[1:] if size != "--deep") or (None, 100_000)
    if "--deep" not in sys.argv:
        main(given)
    depth_table(given)
