// What lies over a picture and changes more often: the brush, the hover and its tooltip.
import { h } from "../controls/dom";
import { hiDpiContext } from "../raster/painter";
import { branchDescriptions } from "../render/branch-view";
import { css, type Rgb } from "../render/colors";
import { eachNode } from "../render/node-discs";
import type { Picture } from "../render/picture";
import { FONT, layerNames, nodeName, textWidth } from "../render/picture-text";
import { largestFirst, listedShares, type Share } from "../state/memberships";
import { cellText, displayName, formatNumber, labelOf, shortened } from "../state/names";
import type { Mark, Shown, State } from "../state/session";
import type { Column } from "../wire/parts";
import type { Brush } from "./brush";

const HIGHLIGHTED_NEIGHBOURS = 1500;
const VEIL_OPACITY = 0.78;
const TOOLTIP_COLUMNS = 9;
const TOOLTIP_GAP = 16;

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

/** Veils the picture, and draws one branch again with the nodes that reach into it, and its name. */
function lightBranch(
  context: CanvasRenderingContext2D,
  { frame }: Shown,
  lit: number,
  picture: Picture,
) {
  const { screen, theme, camera, labels } = picture;
  context.fillStyle = css(theme.paper, VEIL_OPACITY);
  context.fillRect(0, 0, camera.width, camera.height);
  const nodes: number[] = [];
  frame.branches?.branch.forEach((branch, node) => {
    if (branch === lit) nodes.push(node);
  });
  const draw = (node: number, radius: number, opacity: number, _: unknown, fill: Rgb) => {
    context.beginPath();
    context.arc(screen.x[node], screen.y[node], radius, 0, 2 * Math.PI);
    context.fillStyle = css(fill, opacity);
    context.fill();
  };
  eachNode(picture, draw, Int32Array.from(nodes));
  const name = labels.find(({ branch }) => branch === lit);
  Object.assign(context, {
    font: `600 ${FONT}`,
    textBaseline: "middle",
    fillStyle: css(theme.ink),
  });
  if (name) context.fillText(name.text, name.x, name.y);
}

function drawMark(context: CanvasRenderingContext2D, mark: Mark, picture: Picture): void {
  const { screen, theme, coloring, sizing, nodeScale } = picture;
  const { node } = mark;
  const neighbours = mark.neighbours.slice(0, HIGHLIGHTED_NEIGHBOURS);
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

/** The node that was found gets its name on a tag above it, or below it at the top of the view. */
function drawNameTag(
  context: CanvasRenderingContext2D,
  text: string,
  node: number,
  picture: Picture,
) {
  const { screen, camera, theme } = picture;
  if (!camera.inView(screen, node)) return;
  const width = textWidth(text) + 12;
  const left = Math.max(2, Math.min(camera.width - width - 2, screen.x[node] - width / 2));
  const middle = screen.y[node] + (screen.y[node] > 36 ? -22 : 22);
  context.beginPath();
  context.roundRect(left, middle - 9, width, 18, 5);
  context.fillStyle = css(theme.ink);
  context.fill();
  context.font = FONT;
  context.textBaseline = "middle";
  context.fillStyle = css(theme.paper);
  context.fillText(text, left + 6, middle);
}

/** Where a box of this length starts, if it fits on one side of a point. */
function besidePoint(point: number, length: number, room: number): number | null {
  if (point + TOOLTIP_GAP + length < room) return point + TOOLTIP_GAP;
  return point - TOOLTIP_GAP - length > 0 ? point - TOOLTIP_GAP - length : null;
}

type Row = [key: string, value: string | null];

/** A node's largest memberships in a fuzzy partition, and then the sum of the others. */
function membershipRows({ columns }: State, partition: Column, node: number): Row[] {
  const shares = [...columns.values()].flatMap(({ membership, numbers }): Share[] =>
    membership?.[0] === partition.name && numbers ? [[membership[1], numbers[node]]] : [],
  );
  return listedShares(largestFirst(shares, Number(cellText(partition, node)))).map(
    ({ group, count, share }) => [group === null ? `in ${count} more` : `in group ${group}`, share],
  );
}

function describe(state: State, node: number): HTMLElement[] {
  const name = displayName(state, node);
  const label = labelOf(state, node);
  const weight = state.weights[node];
  const [branches, branch] = [
    branchDescriptions(state),
    state.shown?.frame.branches?.branch[node] ?? -1,
  ];
  // Memberships are listed under their partition.
  const partitionOf = (name: string | null) => state.columns.get(name ?? "")?.membership?.[0];
  const columns = [...state.columns.values()].filter(
    ({ name, membership }) =>
      name !== state.label && !(membership && state.columns.has(membership[0])),
  );
  const inUse = [state.color, state.size].flatMap((name) => [name, partitionOf(name)]);
  const leading = ({ name }: Column) => Number(inUse.includes(name));
  const before = state.shown?.frame.before?.branches?.branch[node] ?? -1;
  const hasMoved = weight > 0 && before !== branch;
  const rows: Row[] = [
    ["label", name === label ? null : label],
    ["absent from", state.layers && !state.graph?.degrees[node] ? layerNames(state.layers) : null],
    [
      weight > 0 ? "branch" : "reaches into",
      branches.length > 1 ? (branches[branch]?.name ?? null) : null,
    ],
    [`in ${layerNames(state.against)}`, hasMoved ? (branches[before]?.name ?? null) : null],
    ...columns
      .sort((a, b) => leading(b) - leading(a))
      .slice(0, TOOLTIP_COLUMNS)
      .flatMap((column): Row[] => [
        [column.title, cellText(column, node)],
        ...membershipRows(state, column, node),
      ]),
    ["neighbours", state.edgeList && formatNumber(state.hover?.neighbours.length ?? 0)],
    ["weighted degree", formatNumber(state.graph?.degrees[node] ?? 0)],
    ["selection weight", weight > 0 && weight < 1 ? formatNumber(weight, 3) : null],
  ];
  const cells = rows.flatMap(([key, value]) =>
    value === null ? [] : [h("dt", {}, shortened(key, 32)), h("dd", {}, shortened(value, 80))],
  );
  return [h("strong", {}, shortened(name, 120)), h("dl", {}, ...cells)];
}

export class Overlay {
  readonly canvas = h("canvas", { class: "sw-overlay", "aria-hidden": "true", hidden: "" });
  readonly tooltip = h("div", {
    class: "sw-tooltip",
    role: "tooltip",
    "aria-live": "polite",
    hidden: "",
  });
  private described: State["hover"] = null;

  paint(state: State, picture: Picture, brush: Brush | null, underPointer: boolean): void {
    const { hover, found, litBranch } = state;
    const { width, height } = picture.camera;
    this.canvas.hidden = !brush && !hover && !found && litBranch === null;
    this.tooltip.hidden = !(hover && underPointer);
    if (this.canvas.hidden) return;
    const context = hiDpiContext(this.canvas, width, height);
    context.clearRect(0, 0, width, height);
    if (litBranch !== null && state.shown) lightBranch(context, state.shown, litBranch, picture);
    if (brush) drawBrush(context, brush, picture);
    const mark = hover ?? found;
    if (mark) drawMark(context, mark, picture);
    if (found) drawNameTag(context, nodeName(state, found.node), found.node, picture);
    if (!hover || !underPointer) return;
    if (hover !== this.described) this.tooltip.replaceChildren(...describe(state, hover.node));
    this.described = hover;
    this.placeTooltip(picture.screen.x[hover.node], picture.screen.y[hover.node], width, height);
  }

  /** Beside, above or below the node. In a small view, it loses its last rows until it fits. */
  private placeTooltip(x: number, y: number, width: number, height: number): void {
    const { offsetWidth, offsetHeight } = this.tooltip;
    const [left, top] = [besidePoint(x, offsetWidth, width), besidePoint(y, offsetHeight, height)];
    const fits = top !== null || (left !== null && offsetHeight < height);
    const lastRow = [...this.tooltip.querySelectorAll("dt, dd")].slice(-2);
    if (!fits && lastRow.length > 0) {
      for (const cell of lastRow) cell.remove();
      this.placeTooltip(x, y, width, height);
      return;
    }
    const corner = [left ?? (width - offsetWidth) / 2, top ?? (height - offsetHeight) / 2];
    this.tooltip.style.translate = corner.map((pixels) => `${Math.round(pixels)}px`).join(" ");
  }
}
