// The map under the knob: μ by rank (up) and bandwidth (across), with the Shannon number.
import { css, type Theme } from "../render/colors";
import { textWidth } from "../render/picture-text";
import { partsOf } from "../state/layers";
import { subscripted } from "../state/names";
import { tally } from "../state/selection";
import { KNOB_KEYS, type State } from "../state/session";
import type { Context } from "../views/context";
import { h, setText } from "./dom";
import { chartCanvas, concentrationCount, strokeShannonLine, widestBandwidth } from "./strip-chart";

/** A focused basis can reach bandwidths past this. Several then share one column of the map. */
const MOST_COLUMNS = 2000;

/** An image with a pixel for each cell of the map. */
function cellImage({ sweep }: State, widest: number, rows: number, theme: Theme) {
  const columns = Math.min(widest, MOST_COLUMNS);
  const cells = new ImageData(columns, rows);
  const pixels = new Int32Array(cells.data.buffer);
  // A bandwidth that is not solved yet, or that splits a tie, shows the next solved one.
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
  const image = h("canvas", { width: columns, height: rows });
  image.getContext("2d", { willReadFrequently: true })?.putImageData(cells, 0, 0);
  return image;
}

/** `ranks` names the map's top and bottom rows. */
export function concentrationMap(context: Context): { canvas: HTMLElement; ranks: HTMLElement } {
  const { session, signal } = context;
  const [top, bottom] = [h("span"), h("span")];
  let hasText = false;

  const { canvas, repaint } = chartCanvas(context, (surface) => {
    const { pen, width, height, theme } = surface;
    const { state } = session;
    const [widest, rows] = [widestBandwidth(session), concentrationCount(session)];
    const across = (bandwidth: number) => (width * (bandwidth - 0.5)) / widest;
    // Text goes on the side of the knob that has more room.
    const write = (text: string, from: number, y: number) => {
      hasText = true;
      const knob = Math.max(from, across(session.bandwidth));
      const [left, right] = width - knob > knob - from ? [knob, width] : [from, knob];
      pen.textAlign = "center";
      pen.fillStyle = css(theme.muted);
      if (right - left >= textWidth(text) + 24) pen.fillText(text, (left + right) / 2, y);
    };
    hasText = false;
    pen.fillStyle = css(theme.concentration[0]);
    pen.fillRect(0, 0, width, height);
    const { count, total } = tally(state.weights);
    setText(top, count && rows > 1 ? `μ${subscripted(String(rows))}` : "");
    setText(bottom, count ? "μ₁" : "");
    if (count === 0) return write("Select nodes to map their concentrations", 0, height / 2 + 4);

    pen.imageSmoothingEnabled = false;
    pen.drawImage(cellImage(state, widest, rows, theme), 0, 0, width, height);
    const basis = state.layers
      ? partsOf(state, state.layers)?.bases[state.operator]
      : session.knobCuts.at(-1)?.basis;
    const lastPositive = basis?.lastPositive ?? widest;
    if (lastPositive < widest) {
      const from = across(lastPositive + 0.5);
      pen.fillStyle = css(theme.paper, 0.55);
      pen.fillRect(from, 0, width - from, height);
      write("past the last positive eigenvalue", from, 14);
    }
    const shannon = (widest * total) / state.weights.length;
    strokeShannonLine(surface, [across(0), height, across(widest), height * (1 - shannon / rows)]);
  });

  session.watch(["sweep", ...KNOB_KEYS], signal, repaint);
  session.watch(["bandwidth", "shown"], signal, () => hasText && repaint());
  return { canvas, ranks: h("div", { class: "sw-ranks", "aria-hidden": "true" }, top, bottom) };
}
