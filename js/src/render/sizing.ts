import type { State } from "../state/session";
import type { Points } from "../state/steady";
import { remembered } from "../state/store";
import { farthest } from "./coloring";

export interface Sizing {
  /** In CSS pixels, for a view of ordinary size. */
  radii: Float32Array;
  /** The order to draw in, small first. Null where there are too many nodes for it to matter. */
  order: Int32Array | null;
  title: string | null;
}

const ORDERED_NODES = 20_000;

function usualRadius(nodes: number): number {
  return Math.min(8, Math.max(0.5, 19 * nodes ** -0.28));
}

function sized(radii: Float32Array, title: string | null): Sizing {
  if (radii.length > ORDERED_NODES) return { radii, order: null, title };
  return { radii, order: Int32Array.from(radii.keys()).sort((a, b) => radii[a] - radii[b]), title };
}

/** Area grows with the value, from the smallest if some are negative. */
function byValue(values: Float64Array, title: string): Sizing {
  let [low, sum, count] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    if (values[i] < low) low = values[i];
    sum += values[i];
    count++;
  }
  const mean = sum / count - low;
  const usual = usualRadius(values.length);
  const radii = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const factor = 0.5 + 0.5 * Math.sqrt((values[i] - low) / mean || 0);
    radii[i] = Math.min(usual * Math.min(factor, 3.2), 13);
  }
  return sized(radii, title);
}

function byRadius(points: Points): Sizing {
  const { x, y } = points;
  const usual = usualRadius(x.length);
  const growth = Math.min(3.8 * usual, 11) / farthest(points);
  const radii = x.map((_, i) => 0.45 * usual + growth * Math.sqrt(x[i] * x[i] + y[i] * y[i]));
  return sized(radii, "distance from the centre");
}

function equal(nodes: number): Sizing {
  return { radii: new Float32Array(nodes).fill(usualRadius(nodes)), order: null, title: null };
}

/** A function from the state to its node sizes, which does again only what has changed. */
export function sizer(): (state: State) => Sizing {
  const value = remembered(byValue);
  const radius = remembered(byRadius);
  const even = remembered(equal);
  return ({ size, color, columns, shown, graph, weights }) => {
    const numbers = size === null ? null : columns.get(size)?.numbers;
    if (size !== null && numbers) return value(numbers, size);
    const rule = size ?? (color === "angle" && !columns.has(color) ? "radius" : "degree");
    if (rule === "radius" && shown) return radius(shown.points);
    return rule === "equal" || !graph ? even(weights.length) : value(graph.degrees, "degree");
  };
}
