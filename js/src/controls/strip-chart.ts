// What the concentration map and the bars share.
import { hiDpiContext } from "../raster/painter";
import { leadingCount } from "../render/bars";
import { css, type Theme } from "../render/colors";
import type { Line } from "../render/picture";
import { FONT } from "../render/picture-text";
import { EDGES } from "../shared";
import { tally } from "../state/selection";
import type { Session } from "../state/session";
import type { Context } from "../views/context";
import { beforePaint, h, onResize } from "./dom";

export interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  theme: Theme;
}

/** A canvas that is cleared and drawn when its size or the theme changes, and at `repaint`. */
export function chartCanvas({ style, signal }: Context, draw: (surface: Surface) => void) {
  const canvas = h("canvas", { "aria-hidden": "true" });
  let [width, height] = [0, 0];
  const repaint = beforePaint(signal, () => {
    if (!width) return;
    const pen = hiDpiContext(canvas, width, height);
    pen.clearRect(0, 0, width, height);
    pen.font = FONT;
    draw({ pen, width, height, theme: style.state.theme });
  });
  onResize(canvas, signal, (...size) => {
    [width, height] = size;
    repaint();
  });
  style.watch(["theme"], signal, repaint);
  return { canvas, repaint };
}

/** The bandwidth at the right end of the knob. */
export function widestBandwidth(session: Session): number {
  return session.bandwidths.at(-1) ?? session.bandwidth;
}

/** How many of the leading μ to show: enough for the widest band, wherever the knob is. */
export function concentrationCount({ state: { weights, sweep }, bandwidths }: Session): number {
  const widest = bandwidths.at(-1) ?? 1;
  const shannon = (widest * tally(weights).total) / weights.length;
  return Math.min(widest, 80, leadingCount(sweep.get(widest) ?? [], shannon));
}

export function strokeShannonLine({ pen, theme }: Surface, [x0, y0, x1, y1]: Line): void {
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.setLineDash([EDGES.dash, EDGES.gap]);
  pen.strokeStyle = css(theme.ink, 0.75);
  pen.stroke();
}
