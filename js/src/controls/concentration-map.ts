import { sharpContext } from "../raster/painter";
import { leadingCount } from "../render/bars";
import { css, type Theme } from "../render/colors";
import type { Line } from "../render/picture";
import { FONT, textWidth } from "../render/picture-text";
import { EDGES } from "../shared";
import { BASIS_KEYS, focusOf } from "../state/bases";
import { subscripted } from "../state/names";
import { tally } from "../state/selection";
import type { Context } from "../views/context";
import { beforePaint, h, onResize, setText } from "./dom";

/** A focused basis reaches bandwidths in the thousands, which share the map's columns. */
const MOST_COLUMNS = 2000;

/** How many of the leading μ the map shows. The widest band needs the most. */
export function rowCount({ session }: Context): number {
  const { weights, sweep } = session.state;
  const widest = session.bandwidths.at(-1) ?? 1;
  const shannon = (widest * tally(weights).total) / weights.length;
  return Math.min(widest, 80, leadingCount(sweep.get(widest) ?? [], shannon));
}

/** The same dashes mark the Shannon number on the map and on the bars. */
export function strokeShannonLine(pen: CanvasRenderingContext2D, theme: Theme, line: Line): void {
  pen.beginPath();
  pen.moveTo(line[0], line[1]);
  pen.lineTo(line[2], line[3]);
  pen.setLineDash([EDGES.dash, EDGES.gap]);
  pen.strokeStyle = css(theme.ink, 0.75);
  pen.stroke();
}

/** μ by k (up) and W (across), with the Shannon line. The knob rides on it. */
export function concentrationMap(context: Context): {
  canvas: HTMLCanvasElement;
  ranks: HTMLElement;
} {
  const { session, style, signal } = context;
  const canvas = h("canvas", { "aria-hidden": "true" });
  const [top, bottom] = [h("span"), h("span")];
  let [width, height] = [0, 0];
  let worded = false;

  const repaint = beforePaint(signal, () => {
    const { sweep, weights } = session.state;
    const { theme } = style.state;
    const widest = session.bandwidths.at(-1) ?? session.state.bandwidth;
    if (!width) return;
    worded = false;
    const pen = sharpContext(canvas, width, height);
    const across = (bandwidth: number) => (width * (bandwidth - 0.5)) / widest;
    // Words go on the side of the knob that has room for them.
    const write = (text: string, from: number, y: number) => {
      worded = true;
      const knob = across(session.state.bandwidth);
      const sides = [
        [from, knob],
        [Math.max(from, knob), width],
      ];
      const [left, right] = sides[Number(width - sides[1][0] > knob - from)];
      if (right - left < textWidth(text) + 24) return;
      pen.font = FONT;
      pen.textAlign = "center";
      pen.fillStyle = css(theme.muted);
      pen.fillText(text, (left + right) / 2, y);
    };
    pen.fillStyle = css(theme.concentration[0]);
    pen.fillRect(0, 0, width, height);
    const { count, total } = tally(weights);
    const rows = rowCount(context);
    setText(top, count ? `μ${subscripted(String(rows))}` : "");
    setText(bottom, count ? "μ₁" : "");
    if (count === 0) return write("Select nodes to map their concentrations", 0, height / 2 + 4);

    const columns = Math.min(widest, MOST_COLUMNS);
    const cells = new ImageData(columns, rows);
    const pixels = new Int32Array(cells.data.buffer);
    // A bandwidth that is not solved yet, or that cuts a tie, borrows from the next one up.
    const solved = [...sweep.keys()].sort((a, b) => a - b);
    for (let at = 0, next = 0; at < columns; at++) {
      const bandwidth = Math.round(((at + 1) * widest) / columns);
      while (solved[next] < bandwidth) next++;
      const column = sweep.get(solved[next]) ?? [];
      for (let k = 0; k < Math.min(rows, bandwidth, column.length); k++) {
        const color = theme.concentration[Math.round(255 * column[k])];
        pixels[(rows - 1 - k) * columns + at] = color | (0xff << 24);
      }
    }
    const small = h("canvas", { width: columns, height: rows });
    small.getContext("2d", { willReadFrequently: true })?.putImageData(cells, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, 0, 0, width, height);

    const positive = (focusOf(session.state) ?? session.basis)?.lastPositive ?? null;
    if (positive !== null) {
      const from = across(positive + 0.5);
      pen.fillStyle = css(theme.paper, 0.55);
      pen.fillRect(from, 0, width - from, height);
      write("past the last positive eigenvalue", from, 14);
    }
    const end = height * (1 - (widest * total) / weights.length / rows);
    strokeShannonLine(pen, theme, [across(0), height, across(widest), end]);
  });

  onResize(canvas, signal, (...size) => {
    [width, height] = size;
    repaint();
  });
  session.watch(["sweep", ...BASIS_KEYS], signal, repaint);
  session.watch(["bandwidth"], signal, () => worded && repaint());
  style.watch(["theme"], signal, repaint);
  return { canvas, ranks: h("div", { class: "sw-ranks", "aria-hidden": "true" }, top, bottom) };
}
