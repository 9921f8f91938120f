"""The classroom lab on the depression data: from a key or a click to the last repaint.

`python -m benchmarks.classroom` prints a Markdown table. It drives JupyterLab in headless Chromium.
The yardstick is a bare slider whose observer changes one label: the kernel round trip alone.
"""

from collections.abc import Callable, Iterator
from statistics import median

from playwright.sync_api import Locator

from tests.browser.harness import Notebook, chromium, jupyterlab, open_page

YARDSTICK = """
import ipywidgets
slider, label = ipywidgets.IntSlider(), ipywidgets.Label()
slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
ipywidgets.HBox([slider, label])
"""
LAB = "import slepwidget as sw; lab = sw.lab(sw.datasets.depression(), truth='group'); lab"

# Resolves once `answer` has changed and `whole` has then been still for a while.
_WATCH = """(whole, answer) => {
    window.latency = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("The lab did not answer.")), 20000);
        let began, timer, answered = false;
        for (const type of ["keydown", "click"]) {
            addEventListener(type, (event) => { began ??= event.timeStamp; }, { capture: true });
        }
        const watcher = new MutationObserver((changes) => {
            answered ||= changes.some(({ target }) => target.closest?.(answer));
            if (!answered) return;
            requestAnimationFrame(() => setTimeout(() => {
                const painted = performance.now();
                clearTimeout(timer);
                timer = setTimeout(() => { watcher.disconnect(); resolve(painted - began); }, 400);
            }));
        });
        watcher.observe(whole, { subtree: true, childList: true, attributes: true });
    });
}"""


def milliseconds(whole: Locator, answer: str, action: Callable[[], None]) -> float:
    whole.evaluate(_WATCH, answer)
    action()
    return whole.page.evaluate("latency")


def measurements(notebook: Notebook) -> Iterator[tuple[str, list[float]]]:
    """Each move goes to a setting that the lab has not shown yet."""
    bare = notebook.run(0).locator(".widget-hbox")

    def nudge_bare() -> None:
        bare.get_by_role("slider").press("ArrowRight")

    yield "A bare slider", [milliseconds(bare, ".widget-label", nudge_bare) for _ in range(9)]

    lab = notebook.run(1).locator(".sw-lab")
    lab.locator(".lab-modularity .dot").first.wait_for()

    def times(settings: str, action: Callable[[], None], repeats: int) -> list[float]:
        notebook.evaluate(settings)
        lab.page.wait_for_timeout(1000)
        return [milliseconds(lab, ".lab-board, .lab-caption", action) for _ in range(repeats)]

    def nudge(trait: str) -> Callable[[], None]:
        return lambda: lab.locator(f".lab-{trait}").get_by_role("slider").press("ArrowRight")

    for name, method in [
        ("k-means", "kmeans"),
        ("fuzzy c-means", "fuzzy_cmeans"),
        ("spectral", "spectral"),
        ("WalkTrap", "walktrap"),
    ]:
        yield f"k, {name}", times(f"lab.k, lab.method = 1, {method!r}", nudge("k"), 7)
    yield "Walk length", times("lab.k = 6", nudge("steps"), 5)
    yield "Fuzzifier m", times("lab.k, lab.method = 4, 'fuzzy_cmeans'", nudge("m"), 7)
    # The lab prepares the fuzzifier's next step while it is idle. It cannot foresee a jump.
    jumps = iter(["1.5", "2.6", "1.7", "2.8", "1.3", "3", "1.85"])

    def jump() -> None:
        lab.locator(".lab-m").get_by_role("textbox").fill(next(jumps))
        lab.page.keyboard.press("Enter")

    yield "Fuzzifier m, a jump", times("pass", jump, 7)
    onward = lab.get_by_role("button", name="Next iteration")
    yield "Next iteration", times("lab.activity = 'iterations'", onward.click, 3)
    yield "A step of the walk", times("lab.activity = 'walk'", nudge("time"), 7)


def main() -> None:
    print("| Control | Median | Slowest | Median, in bare sliders |\n|---|--:|--:|--:|")
    with (
        chromium() as browser,
        jupyterlab() as server,
        open_page(browser) as page,
        server.notebook(page) as notebook,
    ):
        yardstick = None
        for name, times in measurements(notebook.open([YARDSTICK, LAB])):
            usual = median(times)
            yardstick = yardstick or usual
            cells = name, f"{usual:.0f} ms", f"{max(times):.0f} ms", f"{usual / yardstick:.1f}"
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
