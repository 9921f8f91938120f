"""One classroom lab on a page, worked with the mouse and the keys."""

from playwright.sync_api import expect

# The texts and controls that overlap, or that stick out of the lab.
_LAYOUT_FAULTS = """(lab) => {
  const parts = `button, select, .widget-label, .widget-readout, input, .lab-scores b,
    .lab-caption p, .lab-panel .widget-html-content, .lab-drawing, .bqplot text`;
  const shown = [...lab.querySelectorAll(parts)].filter((part) => !part.closest(".slepwidget")
    && part.checkVisibility({ visibilityProperty: true }) && part.getBoundingClientRect().width);
  const edge = lab.getBoundingClientRect();
  const name = (part) => part.textContent || part.className;
  return shown.flatMap((part, at) => {
    const a = part.getBoundingClientRect();
    const cut = part.matches("button, .widget-label") && part.scrollWidth > part.clientWidth + 1;
    const under = shown.slice(at + 1).filter((other) => {
      const b = other.getBoundingClientRect();
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      return across > 0.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    });
    return [
      ...(cut || a.left < edge.left || a.right > edge.right ? [`${name(part)} is cut off`] : []),
      ...under.map((other) => `${name(part)} overlaps ${name(other)}`),
    ];
  });
}"""


class LabView:
    def __init__(self, scope):
        self.root = scope.locator(".sw-lab")
        self.page = self.root.page
        self.scores = self.root.locator(".lab-scores").get_by_role("status")
        self.nodes = self.root.locator(".lab-node")
        self.tooltip = self.root.locator(".lab-layer").get_by_role("tooltip")

    def panel(self, name):
        return self.root.locator(f".lab-{name}")

    def says(self, text):
        expect(self.panel("caption")).to_contain_text(text)

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).first.click()

    def handle(self, setting):
        return self.panel(setting).get_by_role("slider")

    def slide(self, setting, value, low, high):
        """Click a slider that runs from `low` to `high`."""
        self.handle(setting).hover()
        track, thumb = self.handle(setting).bounding_box(), 16
        along = thumb / 2 + (track["width"] - thumb) * (value - low) / (high - low)
        self.page.mouse.click(track["x"] + along, track["y"] + track["height"] / 2)
        # The thumb's width is the browser's choice, so the click can be one step off.
        readout = self.panel(setting).locator(".widget-readout")
        if (reached := float(readout.input_value())) != value:
            self.handle(setting).press("ArrowRight" if reached < value else "ArrowLeft")
        expect(readout).to_have_value(f"{value:.2f}" if setting == "m" else str(value))

    def aim_at(self, name):
        self.root.locator(".widget-dropdown", has_text="Aim at").locator("select").select_option(
            label=name
        )

    def point_in(self, panel, x, y):
        """Put the mouse at these shares of a chart's width and height."""
        area = self.panel(panel).locator(".plotarea_background")
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        self.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

    def lit_at(self, panel):
        """The middle of the panel's first outline, as shares of the chart's width and height."""
        box = self.panel(panel).locator(".plotarea_background").bounding_box()
        band = self.root.locator(f".lab-band[data-panel={panel}]").first.bounding_box()
        return tuple(
            (band[start] + band[size] / 2 - box[start]) / box[size]
            for start, size in (("x", "width"), ("y", "height"))
        )

    def layout_faults(self, width):
        """What overlaps or is cut off in a lab this wide."""
        self.root.evaluate("(lab, width) => { lab.style.width = `${width}px`; }", width)
        # bqplot lays out only the figures that are in sight.
        self.root.evaluate("(lab) => lab.scrollIntoView({ block: 'center' })")
        self.page.wait_for_function(
            """(lab) => [...lab.querySelectorAll(".bqplot:has(.plotarea_background)")].every(
                (figure) => Math.abs(figure.clientWidth - 64
                    - figure.querySelector(".plotarea_background").getAttribute("width")) < 2)""",
            arg=self.root.element_handle(),
        )
        return self.root.evaluate(_LAYOUT_FAULTS)
