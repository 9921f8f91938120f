// The keyboard on a panel: arrows go from node to node, Space selects, and Ctrl+arrows pan.
import { combine, modeOf } from "../state/selection";
import type { ViewContext } from "./context";
import type { Viewport } from "./viewport";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOMS: Record<string, number> = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
const STEP_PIXELS = 40;

/** The nearest node on screen in a direction from another. A sideways offset counts double. */
function nextNode({ picture }: Viewport, from: number, [dx, dy]: [number, number]): number {
  if (!picture) return from;
  const { x, y } = picture.screen;
  let [best, least] = [from, Number.POSITIVE_INFINITY];
  for (let i = 0; i < x.length; i++) {
    const along = (x[i] - x[from]) * dx + (y[i] - y[from]) * dy;
    const cost = along + 2 * Math.abs((x[i] - x[from]) * dy - (y[i] - y[from]) * dx);
    const visible = picture.camera.inView(picture.screen, i);
    if (along > 0.5 && cost < least && visible) [best, least] = [i, cost];
  }
  return best;
}

export function listenToKeys(panel: Viewport, { session }: ViewContext): void {
  panel.canvas.addEventListener("keydown", (event) => {
    const { key } = event;
    const { hover, weights } = session.state;
    const command = event.ctrlKey || event.metaKey;
    // With a modifier, Enter runs a cell of the notebook.
    const plain = !(command || event.shiftKey || event.altKey);
    if (key in ARROWS && (command || session.state.tool === "move")) {
      const [dx, dy] = ARROWS[key];
      panel.drag(-dx * STEP_PIXELS, -dy * STEP_PIXELS, event.shiftKey);
    } else if (key in ARROWS) {
      panel.hover(hover ? nextNode(panel, hover.node, ARROWS[key]) : (panel.prominent[0] ?? 0));
    } else if (hover && (key === " " || (key === "Enter" && plain))) {
      session.select(combine(weights, modeOf(event), (node) => node === hover.node));
    } else if (key in ZOOMS && !command) panel.zoom(ZOOMS[key]);
    else if (key === "0" && !command) panel.reset();
    else return;
    event.preventDefault();
  });
  panel.canvas.addEventListener("blur", () => panel.hover(null));
}
