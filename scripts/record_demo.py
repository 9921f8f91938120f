"""Records docs/images/lens.gif from the real widget in JupyterLab. It needs the airports."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import slepwidget as sw
from tests.browser import harness
from tests.browser.explorer_view import ExplorerView
from tests.browser.world_map import miller

TARGET = Path(__file__).parents[1] / "docs" / "images" / "lens.gif"
ZOOM = (2.8, 0.5, 0.04)
CELL = f"""import slepwidget as sw
sw.explore(sw.datasets.airports(), bandwidth=10, network_zoom={ZOOM}, edges=False)"""
# Longitude and latitude, round the continent without Russia and Turkey.
ASIA = [
    *[(68, -3), (43, 12), (34, 29), (35, 36), (49, 38), (50, 49.5), (68, 54.3), (88, 50.5)],
    *[(122, 51), (131, 42), (146, 46), (140, 15), (141, -10), (105, -11)],
]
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
    low, high = np.nanmin(everywhere, axis=0), np.nanmax(everywhere, axis=0)
    middle = (low + high) / 2
    zoomed = middle + ZOOM[0] * (miller(ASIA) - middle - np.multiply(ZOOM[1:], max(high - low) / 2))
    corners = np.array(view.pixels_of(zoomed, everywhere))
    film.shoot(corners[0], 1000)
    mouse.down()
    for corner in [*corners[1:], corners[0]]:
        film.shoot(corner, 150)
    mouse.up()
    view.page.wait_for_timeout(2000)
    mouse.move(*view.knob_at(10))
    mouse.down()
    film.shoot(view.knob_at(10), 2000)
    for bandwidth in range(15, 36, 5):
        film.shoot(view.knob_at(bandwidth), 450)
    mouse.up()
    film.shoot(view.knob_at(35), 3500)
    return film


def main() -> None:
    with (
        harness.chromium() as browser,
        harness.jupyterlab() as lab,
        harness.open_page(browser, size=(1280, 1000), reduced_motion=True) as page,
        lab.notebook(page) as notebook,
    ):
        film = record(ExplorerView(notebook.open([CELL]).run(0)).ready())
    film.write(TARGET)
    print(f"Wrote {TARGET}: {len(film.frames)} frames, {TARGET.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
