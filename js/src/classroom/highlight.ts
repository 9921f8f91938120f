// The node under the pointer: finding it, outlining it in every chart, and its tooltip's text.
import { h } from "../controls/dom";
import { listedShares } from "../state/memberships";
import { type Grouping, sharesOf } from "./model";

const THINNEST_OUTLINE = 3;

/** An axis of a chart that has one row, bar or leaf for each node. */
interface NodeAxis {
  panel: string;
  order: "sorted" | "leaves";
  /** Whether the nodes follow each other down the panel, or across it. */
  down: boolean;
}

/** The matrix has two such axes. The pointer picks a node by the first, its rows. */
const NODE_AXES: NodeAxis[] = [
  { panel: "matrix", order: "sorted", down: true },
  { panel: "matrix", order: "sorted", down: false },
  { panel: "bars", order: "sorted", down: false },
  { panel: "tree", order: "leaves", down: true },
];

function plotArea(lab: Element, { panel }: NodeAxis): DOMRect | undefined {
  return lab.querySelector(`.lab-${panel} .plotarea_background`)?.getBoundingClientRect();
}

/** The node whose row, bar or leaf is at a point of the window. */
export function nodeInCharts(lab: Element, grouping: Grouping, x: number, y: number) {
  for (const axis of NODE_AXES) {
    const box = plotArea(lab, axis);
    if (!box || x < box.left || x >= box.right || y < box.top || y >= box.bottom) continue;
    const share = axis.down ? (y - box.top) / box.height : (x - box.left) / box.width;
    const order = grouping[axis.order];
    return order[Math.floor(share * order.length)];
  }
  return null;
}

/** An outline for each of the node's rows, bars and leaves, placed within the lab. */
export function outlines(lab: Element, grouping: Grouping, node: number): HTMLElement[] {
  const origin = lab.getBoundingClientRect();
  return NODE_AXES.flatMap((axis) => {
    const box = plotArea(lab, axis);
    if (!box) return [];
    const order = grouping[axis.order];
    const step = (axis.down ? box.height : box.width) / order.length;
    const thickness = Math.max(step, THINNEST_OUTLINE);
    const offset = (order.indexOf(node) + 0.5) * step - thickness / 2;
    const [x, y, width, height] = axis.down
      ? [0, offset, box.width, thickness]
      : [offset, 0, thickness, box.height];
    const [left, top] = [box.left - origin.left + x, box.top - origin.top + y];
    const style = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    return h("div", { class: "lab-band", "data-panel": axis.panel, style });
  });
}

export function describeNode(name: string, grouping: Grouping, node: number): HTMLElement[] {
  const row = (swatch: string | null, text: string, value = "") => {
    const dot = swatch && h("i", { style: `background: ${swatch}` });
    return h("div", "lab-tip-row", dot, h("span", {}, text), value && " ", h("b", {}, value));
  };
  const { fills, memberships, chances } = grouping;
  const rows = listedShares(sharesOf(grouping, node)).map(({ group, count, share }) =>
    group === null
      ? row(null, `${count} more`, share)
      : row(fills[group], `Group ${group + 1}`, memberships ? share : ""),
  );
  if (chances) rows.push(row(null, "Walker is here", `${(100 * chances[node]).toFixed(1)}%`));
  return [h("strong", {}, name), ...rows];
}
