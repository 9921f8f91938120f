"""One explorer on a page, worked with the mouse and the keys, and found by its public names."""

import io
import re
from base64 import b64decode
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

# The controls and texts that overlap, stick out of the explorer, or have their own text cut off.
_LAYOUT_FAULTS = """(root) => {
  const sheet = root.querySelector(".sw-drop-down:not([hidden])");
  const parts = `button, select, input, .sw-title, header .sw-hint, .sw-ticks span, .sw-ranks span,
    .sw-field > span, .sw-scale, .sw-legend-title, .sw-legend-size, .sw-caption, .sw-status,
    .sw-note > span, dt, dd, p`;
  const shown = [...(sheet ?? root).querySelectorAll(parts)].filter(
    (part) => part.checkVisibility({ visibilityProperty: true }) && part.offsetWidth);
  const name = (part) => part.ariaLabel ?? part.textContent;
  const edge = root.getBoundingClientRect();
  return shown.flatMap((part, at) => {
    const a = part.getBoundingClientRect();
    const cut = !part.matches("input, select, .sw-hint") && part.scrollWidth > part.clientWidth + 1;
    const under = shown.slice(at + 1).filter((other) => {
      const b = other.getBoundingClientRect();
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      return !part.contains(other) && across > 0.5 && down > 0.5;
    });
    return [
      ...(cut || a.left < edge.left || a.right > edge.right ? [`${name(part)} is cut off`] : []),
      ...under.map((other) => `${name(part)} overlaps ${name(other)}`),
    ];
  });
}"""


class ExplorerView:
    def __init__(self, scope):
        self.root = scope.locator(".slepwidget")
        self.page = self.root.page
        self.status = self.root.get_by_role("status")
        self.network = self.root.get_by_role("img", name="Network")
        self.slepian = self.root.get_by_role("img", name="Slepian view")
        self.knob = self.root.get_by_role("slider", name="Bandwidth")
        self.find = self.root.get_by_role("textbox", name="Find nodes")
        self.legend = self.root.get_by_role("group", name="Legend")
        self.tooltip = self.root.get_by_role("tooltip")

    @classmethod
    def exported(cls, page, explorer, folder):
        """The explorer as a page with no kernel, which opens in a fraction of a second."""
        explorer.to_html(folder / "view.html", columns=list(explorer.scene.table.data))
        page.goto((folder / "view.html").as_uri())
        return cls(page).ready()

    def ready(self):
        self.says(re.compile("W [=≈] "))
        return self

    def says(self, text):
        expect(self.status).to_contain_text(text)

    def has_selected(self, count):
        self.says(re.compile(rf"^{count:,} of "))

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def picker(self, name):
        return self.root.get_by_role("combobox", name=name, exact=True)

    def search(self, text, key="Enter"):
        self.find.fill("")
        self.find.press_sequentially(text)
        self.find.press(key)

    def type_bandwidth(self, bandwidth):
        number = self.root.get_by_role("spinbutton", name="W", exact=True)
        number.fill(str(bandwidth))
        number.press("Enter")

    def downloaded(self, *buttons):
        with self.page.expect_download() as event:
            self.press(*buttons)
        return event.value.path()

    def named_in_slepian_view(self):
        """The labels that are drawn there, read from the toolbar's SVG."""
        figure = ElementTree.parse(self.downloaded("Export", "Download SVG"))
        return {text.text for text in figure.findall("./{*}g/{*}svg")[1].iterfind("{*}text")}

    def copied(self, graph):
        """The explorer that "Copy as Python" makes."""
        names = {"graph": graph, "explorer": SimpleNamespace(graph=graph)}
        exec(self.python_code(), names)
        return names["explorer"]

    def python_code(self):
        self.press("Export", "Copy as Python")
        code = self.root.get_by_role("textbox", name="Python code").input_value()
        self.page.keyboard.press("Escape")
        return code

    def knob_at(self, bandwidth):
        self.knob.scroll_into_view_if_needed()
        box, last = self.knob.bounding_box(), int(self.knob.get_attribute("max"))
        along = 2 + (box["width"] - 4) * (bandwidth - 1) / (last - 1)
        return box["x"] + along, box["y"] + box["height"] / 2

    def within(self, canvas, *shares):
        """Page pixels for shares of a canvas's width and height."""
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]

    def pixels_of(self, points, everything, canvas=None):
        """Where an unzoomed view puts `points`, when it has to fit `everything`."""
        canvas = canvas or self.network
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        size = np.array([box["width"], box["height"]])
        low, high = np.nanmin(everything, 0), np.nanmax(everything, 0)
        scale = ((size - 2 * np.minimum(30, 0.09 * size)) / (high - low)).min()
        offsets = (np.array(points) - (low + high) / 2) * scale * [1, -1]
        return (offsets + size / 2 + [box["x"], box["y"]]).tolist()

    def drag(self, path, *, release=True, holding=None, button="left"):
        if holding:
            self.page.keyboard.down(holding)
        self.page.mouse.move(*path[0])
        self.page.mouse.down(button=button)
        for point in path[1:]:
            self.page.mouse.move(*point, steps=2)
        if release:
            self.page.mouse.up(button=button)
        if holding:
            self.page.keyboard.up(holding)

    def picture(self, canvas):
        """A canvas's own pixels, once they have been still for a few frames."""
        address = canvas.evaluate(
            """async (canvas) => {
                for (let last, still = 0; ; ) {
                    await new Promise((go) => setTimeout(() => requestAnimationFrame(go), 40));
                    const now = canvas.toDataURL();
                    still = now === last ? still + 1 : 0;
                    if (still === 2) return now;
                    last = now;
                }
            }"""
        )
        return np.asarray(Image.open(io.BytesIO(b64decode(address.split(",")[1]))).convert("RGB"))

    def layout_faults(self, width):
        """What overlaps or is cut off in an explorer this wide, or in its menu if one is open."""
        self.root.evaluate("(root, width) => { root.style.width = `${width}px`; }", width)
        self.page.evaluate(
            "() => new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
        )
        return self.root.evaluate(_LAYOUT_FAULTS)

    def spread(self, canvas):
        """In how many cells of a 12 × 12 grid there is colour: few for a dot, many for a shape."""
        pixels = self.picture(canvas).astype(int)
        rows, columns = np.nonzero(np.ptp(pixels, axis=2) > 45)
        height, width, _ = pixels.shape
        return len(set(zip(rows * 12 // height, columns * 12 // width, strict=True)))


def differ(before, after):
    return before.shape != after.shape or bool((before != after).any())
