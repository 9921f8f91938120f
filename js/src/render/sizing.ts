// Each node's radius, before it is scaled for the view's size and zoom.
import { LIMITS, RADIUS, TEXT_LENGTHS } from "../shared";
import { eachRow, type Points } from "../state/alignment";
import { shortened } from "../state/names";
import { farthest } from "./projection";

export interface Sizing {
  radii: Float32Array;
  /** The order to draw in, small first. Null where there are too many nodes for it to matter. */
  order: Int32Array | null;
  /** The one radius of all nodes that a focused basis does not cover, if they share one. */
  ofUncovered?: number;
  /** The legend's text, or "" if the sizes mean nothing. */
  title: string;
}

/** The more nodes a graph has, the smaller they are. */
export function baseRadius(nodes: number): number {
  const radius = RADIUS.one_node * nodes ** RADIUS.power;
  return Math.min(RADIUS.max_base, Math.max(RADIUS.min_base, radius));
}

function withOrder(radii: Float32Array, title: string): Sizing {
  if (radii.length > LIMITS.medium_graph) return { radii, order: null, title };
  return { radii, order: Int32Array.from(radii.keys()).sort((a, b) => radii[a] - radii[b]), title };
}

/** Area grows with the value, counted from the smallest if some are negative. */
export function sizeByValue(values: Float64Array, name: string): Sizing {
  let [least, largest, sum, count] = [0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > largest) largest = values[i];
  }
  // Dividing by the largest value keeps the sum from overflowing.
  const unit = Math.max(largest, -least) || 1;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    sum += values[i] / unit;
    count++;
  }
  const low = least / unit;
  const mean = sum / count - low;
  const base = baseRadius(values.length);
  const radii = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const ratio = (values[i] / unit - low) / mean || 0;
    const factor = RADIUS.value_min + (1 - RADIUS.value_min) * Math.sqrt(ratio);
    radii[i] = Math.min(base * Math.min(factor, RADIUS.value_max), RADIUS.max);
  }
  return withOrder(radii, `Size: ${shortened(name, TEXT_LENGTHS.size_title)}`);
}

export function sizeByDistance(points: Points): Sizing {
  const { x, y } = points;
  const base = baseRadius(x.length);
  const least = RADIUS.distance_min * base;
  const growth = Math.min(RADIUS.distance_growth * base, RADIUS.max_growth) / farthest(points);
  const radii = new Float32Array(x.length).fill(least);
  eachRow(points, (i) => {
    radii[i] = least + growth * Math.sqrt(x[i] * x[i] + y[i] * y[i]);
  });
  return { ...withOrder(radii, "Size: distance from the centre"), ofUncovered: least };
}

export function equalSizes(nodes: number): Sizing {
  return { radii: new Float32Array(nodes).fill(baseRadius(nodes)), order: null, title: "" };
}
