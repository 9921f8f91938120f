"""Records docs/images/lens.gif from the real widget in JupyterLab. It needs the airports."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import slepwidget as sw
from tests.browser import harness
from tests.browser.explorer_view import ExplorerView
from tests.browser.world_map import AFRICA, miller

TARGET = Path(__file__).parents[1] / "docs" / "images" / "lens.gif"
CELL = (
    'import slepwidget as sw\nsw.explore(sw.datasets.airports(), bandwidth=20, color="continent")'
)
ARROW = np.array([(0, 0), (0, 16), (4, 12), (7, 19), (10, 18), (7, 11), (12, 11)])


class Film:
    """Frames with a pointer drawn in, because a screenshot has none."""

    def __init__(self, view: ExplorerView) -> None:
        self.view = view
        self.frames: list[tuple[Image.Image, int]] = []

    def shoot(self, pointer: tuple[float, float], milliseconds: int) -> None:
        self.view.page.mouse.move(*pointer)
        self.view.picture(self.view.slepian)
        self.view.picture(self.view.root.locator(".sw-track canvas"))
        box = self.view.root.bounding_box()
        image = Image.open(io.BytesIO(self.view.page.screenshot(clip=box))).convert("RGB")
        outline = ARROW + np.subtract(pointer, [box["x"], box["y"]])
        ImageDraw.Draw(image).polygon(outline.ravel().tolist(), fill="black", outline="white")
        self.frames.append((image, milliseconds))

    def write(self, path: Path) -> None:
        # The last frame leads, so that a reader who sees only one sees the result.
        images, durations = zip(self.frames[-1], *self.frames[:-1], strict=True)
        samples = Image.fromarray(np.vstack(images[:: len(images) // 4]))
        palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (im.quantize(palette=palette, dither=Image.Dither.NONE) for im in images)
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def record(view: ExplorerView) -> Film:
    film, mouse = Film(view), view.page.mouse
    everywhere = miller(sw.datasets.airports().nodes[["longitude", "latitude"]])
    corners = np.array(view.pixels_of(miller(AFRICA), everywhere))
    film.shoot(corners[0], 1200)
    mouse.down()
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        steps = int(np.hypot(*(end - start)) // 22) + 1
        for point in np.linspace(start, end, steps + 1)[1:]:
            film.shoot(point, 110)
    mouse.up()
    view.page.wait_for_timeout(2000)
    film.shoot(view.knob_at(20), 1300)
    mouse.down()
    for bandwidth in range(22, 81, 2):
        film.shoot(view.knob_at(bandwidth), 110)
    mouse.up()
    film.shoot(view.knob_at(80), 2500)
    return film


def main() -> None:
    with (
        harness.chromium() as browser,
        harness.jupyterlab() as lab,
        harness.open_page(browser, size=(1180, 1000), reduced_motion=True) as page,
        lab.notebook(page) as notebook,
    ):
        film = record(ExplorerView(notebook.open([CELL]).run(0)).ready())
    film.write(TARGET)
    print(f"Wrote {TARGET}: {len(film.frames)} frames, {TARGET.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
