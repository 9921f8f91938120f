import { h } from "../controls/dom";
import { css } from "../render/colors";
import { sharpContext } from "../render/painter";
import type { Picture } from "../render/picture";
import { cell, displayName, formatNumber, labelOf, shortened } from "../state/names";
import type { State } from "../state/session";
import type { Brush } from "./brush";

const HIGHLIGHTED_NEIGHBOURS = 1500;
const TOOLTIP_COLUMNS = 9;

function drawBrush(context: CanvasRenderingContext2D, brush: Brush, { theme }: Picture): void {
  context.beginPath();
  for (const [x, y] of brush.outline) context.lineTo(x, y);
  context.closePath();
  context.fillStyle = css(theme.accent, 0.1);
  context.fill();
  context.lineWidth = 1.5;
  context.strokeStyle = css(theme.accent);
  context.stroke();
}

function drawHover(context: CanvasRenderingContext2D, state: State, picture: Picture): void {
  if (!state.hover) return;
  const { screen, theme, coloring, sizing, nodeScale } = picture;
  const { node } = state.hover;
  const neighbours = state.hover.neighbours.slice(0, HIGHLIGHTED_NEIGHBOURS);
  context.lineWidth = neighbours.length > 40 ? 0.7 : 1.2;
  context.strokeStyle = css(theme.ink, neighbours.length > 40 ? 0.3 : 0.55);
  context.beginPath();
  for (const other of neighbours) {
    context.moveTo(screen.x[node], screen.y[node]);
    context.lineTo(screen.x[other], screen.y[other]);
  }
  context.stroke();
  context.strokeStyle = css(theme.ink);
  for (const marked of [...neighbours, node]) {
    const radius = Math.max(2, sizing.radii[marked] * nodeScale) + (marked === node ? 2.5 : 0);
    context.beginPath();
    context.arc(screen.x[marked], screen.y[marked], radius, 0, 2 * Math.PI);
    context.fillStyle = css(coloring.colors[marked]);
    context.fill();
    context.lineWidth = marked === node ? 2 : 0.8;
    context.stroke();
  }
}

function describe(state: State, node: number): HTMLElement[] {
  const name = displayName(state, node);
  const label = labelOf(state, node);
  const weight = state.weights[node];
  const columns = [...state.columns.values()].filter((column) => column.name !== state.label);
  const leading = (name: string) => Number(name === state.color || name === state.size);
  const rows: [string, string | null][] = [
    ["label", name === label ? null : label],
    ...columns
      .sort((a, b) => leading(b.name) - leading(a.name))
      .slice(0, TOOLTIP_COLUMNS)
      .map((column): [string, string | null] => [column.name, cell(column, node)]),
    ["neighbours", state.edgeList && formatNumber(state.hover?.neighbours.length ?? 0)],
    ["weighted degree", formatNumber(state.graph?.degrees[node] ?? 0)],
    ["selection weight", weight > 0 && weight < 1 ? formatNumber(weight, 3) : null],
  ];
  const cells = rows.flatMap(([key, value]) => {
    return value === null
      ? []
      : [h("dt", {}, shortened(key, 24)), h("dd", {}, shortened(value, 80))];
  });
  return [h("strong", {}, shortened(name, 120)), h("dl", {}, ...cells)];
}

/** What lies over a picture and changes more often: the brush, the hover and its tooltip. */
export class Overlay {
  readonly canvas = h("canvas", { class: "sw-overlay", "aria-hidden": "true", hidden: "" });
  readonly tooltip = h("div", {
    class: "sw-tooltip",
    role: "tooltip",
    "aria-live": "polite",
    hidden: "",
  });
  private described: State["hover"] = null;

  /** The tooltip shows only in the panel that is being pointed at. */
  paint(state: State, picture: Picture, brush: Brush | null, pointed: boolean): void {
    const { hover } = state;
    const { width, height } = picture.camera;
    this.canvas.hidden = !brush && !hover;
    this.tooltip.hidden = !(hover && pointed);
    if (this.canvas.hidden) return;
    const context = sharpContext(this.canvas, width, height);
    context.clearRect(0, 0, width, height);
    if (brush) drawBrush(context, brush, picture);
    drawHover(context, state, picture);
    if (!hover || !pointed) return;
    if (hover !== this.described) this.tooltip.replaceChildren(...describe(state, hover.node));
    this.described = hover;
    const [x, y] = [picture.screen.x[hover.node], picture.screen.y[hover.node]];
    const { offsetWidth, offsetHeight } = this.tooltip;
    const beside = x + 16 + offsetWidth < width ? x + 16 : x - 16 - offsetWidth;
    const below = y + 16 + offsetHeight < height ? y + 16 : y - 16 - offsetHeight;
    this.tooltip.style.translate = `${Math.round(Math.max(2, beside))}px ${Math.round(Math.max(2, below))}px`;
  }
}
