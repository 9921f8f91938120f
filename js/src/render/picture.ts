import { tally } from "../state/selection";
import type { Points } from "../state/steady";
import type { Edges } from "../wire/parts";
import type { Camera } from "./camera";
import { mix, type Rgb, type Theme } from "./colors";
import type { Sizing } from "./sizing";

export const FONT_FAMILY =
  'system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';
export const FONT_SIZE = 11;

/** Text by the middle of its left side. */
export interface Text {
  text: string;
  x: number;
  y: number;
  width: number;
  strong: boolean;
}

export type Line = [x0: number, y0: number, x1: number, y1: number];

/** One view as it is drawn, in CSS pixels. The canvas and the SVG export both draw this. */
export interface Picture {
  camera: Camera;
  theme: Theme;
  screen: Points;
  colors: Int32Array;
  sizing: Sizing;
  /** Multiplies every radius. */
  magnify: number;
  /** Back to front, where depth decides it. */
  depthOrder: Int32Array | null;
  weights: Float64Array;
  edges: Edges | null;
  /** Closed rings in the camera's units. A map's edges go round the back of the world. */
  land: Float32Array[];
  guides: Line[];
  texts: Text[];
}

export type DrawNode = (node: number, radius: number, alpha: number, outline: Rgb | null) => void;

/** Visit the nodes in drawing order: the selected ones last, larger, solid and outlined. */
export function eachNode(picture: Picture, draw: DrawNode): void {
  const { weights, sizing, magnify, theme, colors } = picture;
  const { radii } = sizing;
  const order = picture.depthOrder ?? sizing.order;
  const nodes = weights.length;
  const few = nodes <= 400;
  const solid = few ? 1 : nodes > 20_000 ? 0.6 : 0.85;
  const selecting = tally(weights).count > 0;
  const faint = selecting ? (few ? 0.5 : 0.42 * solid) : solid;
  const shrink = selecting ? 0.8 : 1;
  for (let k = 0; k < nodes; k++) {
    const i = order ? order[k] : k;
    if (weights[i] > 0) continue;
    const radius = radii[i] * magnify * shrink;
    draw(i, radius, faint, !selecting && radius > 3 ? theme.paper : null);
  }
  for (let k = 0; selecting && k < nodes; k++) {
    const i = order ? order[k] : k;
    const weight = weights[i];
    if (weight === 0) continue;
    const radius = radii[i] * magnify * (shrink + (few ? 0.3 : 0.4) * weight);
    const outline = weight > 0.5 && radius > 2 ? mix(colors[i], theme.ink, few ? 200 : 120) : null;
    draw(i, radius, faint + (Math.max(solid, 0.9) - faint) * weight, outline);
  }
}

/** Visit every `stride`-th edge as one or two lines on screen. */
export function eachEdge(
  { edges, screen, land, camera }: Picture,
  stride: number,
  draw: (x0: number, y0: number, x1: number, y1: number, strength: number) => void,
): void {
  if (!edges) return;
  const { starts, targets, strengths } = edges;
  const { x, y } = screen;
  const around = land.length ? 2 * Math.PI * camera.scale : Number.POSITIVE_INFINITY;
  for (let at = 0, i = 0; at < targets.length; at += stride) {
    const e = Math.floor(at);
    while (starts[i + 1] <= e) i++;
    const j = targets[e];
    const across = x[j] - x[i];
    if (Math.abs(across) <= around / 2) {
      draw(x[i], y[i], x[j], y[j], strengths[e]);
    } else {
      const shift = Math.sign(across) * around;
      draw(x[i], y[i], x[j] - shift, y[j], strengths[e]);
      draw(x[i] + shift, y[i], x[j], y[j], strengths[e]);
    }
  }
}

/** How an edge is stroked when edges are drawn one by one. */
export function edgeStroke(strength: number, edges: number): { width: number; alpha: number } {
  const share = Math.abs(strength) / 127;
  const room = Math.min(1, Math.sqrt(160 / edges));
  return { width: 0.5 + 2 * share * share * room, alpha: (0.12 + 0.42 * share) * room ** 0.55 };
}
