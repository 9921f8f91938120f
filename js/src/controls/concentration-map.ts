import { css } from "../render/colors";
import { FONT } from "../render/labels";
import { sharpContext } from "../render/painter";
import { tally } from "../state/selection";
import type { Context } from "../views/context";
import { beforePaint, h, onResize } from "./dom";

/** How many of the leading μ are worth drawing: those around the fall at the widest band. */
export function leadingCount({ session }: Context): number {
  const { weights, sweep } = session.state;
  const widest = session.bandwidths.at(-1) ?? 1;
  const shannon = (widest * tally(weights).total) / weights.length;
  const held = sweep.get(widest)?.filter((mu) => mu > 0.25).length ?? 0;
  return Math.min(widest, 80, Math.ceil(1.3 * Math.max(shannon, held)) + 6);
}

/** μ by k (up) and W (across), with the Shannon line. The knob rides on it. */
export function concentrationMap(context: Context): HTMLCanvasElement {
  const { session, look, signal } = context;
  const canvas = h("canvas", { "aria-hidden": "true" });
  let [width, height] = [0, 0];

  const repaint = beforePaint(signal, () => {
    const { sweep, weights } = session.state;
    const { theme } = look.state;
    const widest = session.bandwidths.at(-1);
    if (!width || !widest) return;
    const pen = sharpContext(canvas, width, height);
    const across = (bandwidth: number) => (width * (bandwidth - 0.5)) / widest;
    const write = (text: string, x: number, y: number, align: CanvasTextAlign) => {
      pen.font = FONT;
      pen.textAlign = align;
      pen.fillStyle = css(theme.muted);
      pen.fillText(text, x, y);
    };
    pen.fillStyle = css(theme.concentration[0]);
    pen.fillRect(0, 0, width, height);
    const { count, total } = tally(weights);
    if (count === 0) {
      write(
        "A selection shows here which bandwidths concentrate in it",
        width / 2,
        height / 2 + 4,
        "center",
      );
      return;
    }

    const rows = leadingCount(context);
    const cells = new ImageData(widest, rows);
    const pixels = new Int32Array(cells.data.buffer);
    // A bandwidth that is not solved yet, or that cuts a tie, borrows from the next one up.
    let column: Float64Array | undefined;
    for (let bandwidth = widest; bandwidth >= 1; bandwidth--) {
      column = sweep.get(bandwidth) ?? column;
      for (let k = 0; column && k < Math.min(rows, bandwidth); k++) {
        const color = theme.concentration[Math.round(255 * column[k])];
        pixels[(rows - 1 - k) * widest + bandwidth - 1] = color | (0xff << 24);
      }
    }
    const small = h("canvas", { width: widest, height: rows });
    small.getContext("2d", { willReadFrequently: true })?.putImageData(cells, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, 0, 0, width, height);

    const positive = session.basis?.lastPositive ?? null;
    if (positive !== null) {
      const from = across(positive + 0.5);
      pen.fillStyle = css(theme.paper, 0.55);
      pen.fillRect(from, 0, width - from, height);
      if (width - from > 190) write("no community structure added", width - 6, 14, "right");
    }
    pen.beginPath();
    pen.moveTo(across(0), height);
    pen.lineTo(across(widest), height * (1 - (widest * total) / weights.length / rows));
    pen.setLineDash([4, 3]);
    pen.strokeStyle = css(theme.ink, 0.75);
    pen.stroke();
    write(`μ of vectors 1 to ${rows}`, 6, 14, "left");
  });

  onResize(canvas, signal, (...size) => {
    [width, height] = size;
    repaint();
  });
  session.watch(["sweep", "bases", "operator"], signal, repaint);
  look.watch(["theme"], signal, repaint);
  return canvas;
}
