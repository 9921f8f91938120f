"""Input to painted frame in JupyterLab, beside bqplot and jupyter-scatter.

`python -m benchmarks.view` measures the airports and 100,000 nodes. Other sizes are arguments,
such as `1000000`; the peers take no part above 100,000.
"""

import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from tests.browser import harness

HERE = Path(__file__).parent
STEPS, DISPLAYS = 21, 5
# The pause between inputs is uneven, so that they fall all over the screen's 16.7 ms cycle.
PAUSE_MS = 300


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


def knob_step(notebook: harness.Notebook) -> float:
    page = notebook.page
    notebook.output(1).get_by_role("slider").focus()
    times = []
    for step in range(STEPS):
        page.wait_for_timeout(PAUSE_MS + 7 * step % 17 + (times[-1] if times else 0))
        times.append(timed(page, partial(page.keyboard.press, "ArrowRight")))
    return median(times)


def lasso_move(notebook: harness.Notebook) -> float:
    """Each move sweeps another sector of a circle on the network into the selection."""
    page = notebook.page
    box = notebook.output(1).get_by_role("img", name="Network").bounding_box()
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
    notebook.page.set_default_timeout(0)
    notebook.open([opening, f"(shown := case.{contestant}())"]).run(0)
    pause = 1500 + (nodes or 0) / 100
    times = {"Display to first paint": first_paint(notebook, pause)}
    times["Knob step"] = knob_step(notebook)
    if contestant == "slepwidget":
        times["Lasso move"] = lasso_move(notebook)
    return times


def main(sizes: tuple[int | None, ...] = (None, 100_000)) -> None:
    print("| Work | Graph | slepwidget | Against | Theirs | Speed-up |\n|---|---|--:|---|--:|--:|")
    with harness.chromium(webgl=True) as browser, harness.jupyterlab() as lab:
        for nodes in sizes:
            peers = ["jupyter_scatter"] * ((nodes or 0) <= 100_000) + ["bqplot"] * (not nodes)
            times = {}
            for contestant in ["slepwidget", *peers]:
                # With reduced motion, the explorer's first frame is the final one, as theirs is.
                with (
                    harness.open_page(browser, reduced_motion=True) as page,
                    lab.notebook(page) as notebook,
                ):
                    times[contestant] = measure(notebook, nodes, contestant)
            ours, graph = times.pop("slepwidget"), f"{nodes:,} nodes" if nodes else "airports"
            times["our knob step"] = {"Lasso move": ours["Knob step"]}
            for work, time in ours.items():
                row = f"| {work} | {graph} | {time:,.0f} ms |"
                against = [
                    f"{row} {peer.replace('_', '-')} | {theirs[work]:,.0f} ms "
                    f"| {theirs[work] / time:.1f}× |"
                    for peer, theirs in times.items()
                    if work in theirs
                ]
                print("\n".join(against or [f"{row} | | |"]), flush=True)


if __name__ == "__main__":
    main(tuple(int(size) or None for size in sys.argv[1:]) or (None, 100_000))
