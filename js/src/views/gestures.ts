// Mouse, pen and touch on a panel: brush, click, hover, pan, turn, pinch and wheel.
import { combine, type Mode, modeOf } from "../state/selection";
import { descend } from "../state/trail";
import { Brush, type Pixel } from "./brush";
import type { ViewContext } from "./context";
import type { Viewport } from "./viewport";

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
/** How many pixels outside a node still count as on it. */
const SLACK = { mouse: 3, touch: 12 };

interface Drag {
  start: Pixel;
  /** It pans or rotates the view, and does not select. */
  moves: boolean;
  /** The pointer has gone too far for a click. */
  begun: boolean;
  mode: Mode;
  before: Float64Array;
  /** The press closed a menu, so it does not also select. */
  closedMenu: boolean;
}

export function listenToPointers(panel: Viewport, { session }: ViewContext): void {
  const { canvas } = panel;
  const pointers = new Map<number, Pixel>();
  let drag: Drag | null = null;

  const pixelOf = ({ clientX, clientY }: MouseEvent): Pixel => {
    const box = canvas.getBoundingClientRect();
    // Slide shows scale their pages with a transform.
    const scale = canvas.clientWidth / box.width;
    return [(clientX - box.left) * scale, (clientY - box.top) * scale];
  };

  const cancel = () => {
    if (panel.brush) session.cancelPreview();
    panel.setBrush(null);
    drag = null;
  };

  const pinch = (from: Pixel, to: Pixel, other: Pixel) => {
    const span = ([x, y]: Pixel) => Math.hypot(x - other[0], y - other[1]) || 1;
    const middle: Pixel = [(from[0] + other[0]) / 2, (from[1] + other[1]) / 2];
    panel.zoom(span(to) / span(from), middle, (to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  };

  const brushed = ({ before, mode }: Drag, brush: Brush) => combine(before, mode, brush.inside());

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    cancel();
    if (pointers.size > 1) return;
    const { tool, weights } = session.state;
    const moves = tool === "move" || event.button !== 0;
    const closedMenu = !!canvas
      .closest(".slepwidget")
      ?.querySelector(".sw-drop-down:not([hidden])");
    const [start, mode] = [pixelOf(event), modeOf(event)];
    drag = { start, moves, begun: false, mode, before: weights, closedMenu };
  });

  canvas.addEventListener("pointermove", (event) => {
    const at = pixelOf(event);
    const last = pointers.get(event.pointerId);
    const litBranch = last ? null : panel.branchAt(at);
    session.set({ litBranch });
    if (!last) return panel.hover(litBranch === null ? panel.nodeAt(at, SLACK.mouse) : null);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) pinch(last, at, other);
    if (drag && !drag.begun) {
      if (Math.hypot(at[0] - drag.start[0], at[1] - drag.start[1]) < CLICK_PIXELS) return;
      drag.begun = true;
      panel.hover(null);
      const shape = session.state.tool === "box" ? "box" : "lasso";
      const screen = panel.picture?.screen;
      if (!drag.moves && screen) panel.setBrush(new Brush(shape, screen, drag.start));
    }
    pointers.set(event.pointerId, at);
    if (drag?.moves) panel.drag(at[0] - last[0], at[1] - last[1], event.shiftKey);
    else if (drag && panel.brush) {
      panel.brush.extend(at);
      panel.setBrush(panel.brush);
      session.preview(brushed(drag, panel.brush));
    }
  });

  canvas.addEventListener("pointerup", (event) => {
    pointers.delete(event.pointerId);
    if (drag && panel.brush) session.select(brushed(drag, panel.brush));
    else if (drag && !drag.begun && !drag.closedMenu && event.button === 0) {
      const touch = event.pointerType === "touch";
      const node = panel.nodeAt(drag.start, touch ? SLACK.touch : SLACK.mouse);
      const branch = panel.branchAt(drag.start);
      if (touch) panel.hover(branch === null ? node : null);
      if (branch !== null) descend(session, branch);
      // With the move tool, a click on no node keeps the selection.
      else if (node !== null || !drag.moves) {
        session.select(combine(drag.before, drag.mode, (other) => other === node));
      }
    }
    panel.setBrush(null);
    drag = null;
  });

  canvas.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    cancel();
  });

  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") panel.hover(null);
    session.set({ litBranch: null });
  });

  canvas.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !panel.brush) return;
    event.stopPropagation();
    cancel();
  });

  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });

  // A plain wheel is left to scroll the notebook. A trackpad's pinch arrives with Ctrl.
  const wheel = (event: WheelEvent) => {
    if (!(event.ctrlKey || event.metaKey || canvas.closest(":fullscreen"))) return;
    event.preventDefault();
    // A delta may be in lines, of about 30 pixels. The limit evens out wheels and trackpads.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    panel.zoom(2 ** (-Math.max(-40, Math.min(40, pixels)) / 90), pixelOf(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}
