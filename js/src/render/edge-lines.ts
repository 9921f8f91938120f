// Each edge's line: its ends, width, colour and opacity.
import { CLOSE_UP, EDGES, LIMITS } from "../shared";
import { selectedNodes, tally } from "../state/selection";
import { memoized } from "../state/store";
import type { Edges } from "../wire/parts";
import type { Rgb } from "./colors";
import type { Picture } from "./picture";

/** Whether the edges are too many to draw one by one. The network then shows their density. */
export function isDense(edges: Edges | null): boolean {
  return (edges?.targets.length ?? 0) > LIMITS.stroked_edges;
}

/** Visit every `stride`-th edge. One that crosses a map's date line becomes two lines. */
export function eachEdge(
  { edges, screen, land, camera }: Picture,
  stride: number,
  draw: (x0: number, y0: number, x1: number, y1: number, strength: number) => void,
): void {
  if (!edges) return;
  const { starts, targets, strengths } = edges;
  const { x, y } = screen;
  const worldWidth = land.length ? 2 * Math.PI * camera.scale : Number.POSITIVE_INFINITY;
  for (let at = 0, i = 0; at < targets.length; at += stride) {
    const e = Math.floor(at);
    while (starts[i + 1] <= e) i++;
    const j = targets[e];
    const across = x[j] - x[i];
    if (Math.abs(across) <= worldWidth / 2) {
      draw(x[i], y[i], x[j], y[j], strengths[e]);
    } else {
      const shift = Math.sign(across) * worldWidth;
      draw(x[i], y[i], x[j] - shift, y[j], strengths[e]);
      draw(x[i] + shift, y[i], x[j], y[j], strengths[e]);
    }
  }
}

interface Stroke {
  width: number;
  color: Rgb;
  opacity: number;
  dashes: number[];
}

/** The more edges there are, the thinner and fainter each is. */
export function edgeStroke({ edges, theme }: Picture, strength: number): Stroke {
  const share = Math.abs(strength) / EDGES.max_strength;
  const room = Math.min(1, Math.sqrt(EDGES.uncrowded / (edges?.targets.length ?? 0)));
  const negative = strength < 0;
  const opacity = EDGES.min_opacity + EDGES.opacity_growth * share;
  return {
    width: EDGES.min_width + EDGES.width_growth * share * share * room,
    color: negative ? theme.negative : theme.edge,
    opacity: (opacity + (negative ? EDGES.negative_opacity : 0)) * room ** EDGES.crowding_power,
    dashes: negative ? [EDGES.dash, EDGES.gap] : [],
  };
}

const edgesWithin = memoized((edges: Edges, weights: Float64Array): Edges | null => {
  const kept: number[] = [];
  const starts = new Int32Array(edges.starts.length);
  for (const node of selectedNodes(weights)) {
    for (let e = edges.starts[node]; e < edges.starts[node + 1]; e++) {
      if (weights[edges.targets[e]] > 0) starts[node + 1] = kept.push(e);
    }
  }
  if (kept.length === 0 || kept.length > CLOSE_UP.edges) return null;
  // These are CSR offsets, so a node with no edges repeats the offset before it.
  for (let node = 1; node < starts.length; node++) starts[node] ||= starts[node - 1];
  const targets = Int32Array.from(kept, (e) => edges.targets[e]);
  return { starts, targets, strengths: Int8Array.from(kept, (e) => edges.strengths[e]) };
});

/** The edges within a small selection, if the view is zoomed in on a network of many edges. */
export function closeUpEdges({ edges, weights, camera }: Picture): Edges | null {
  const isClose = camera.zoom[0] >= CLOSE_UP.from_zoom && tally(weights).count <= CLOSE_UP.nodes;
  return edges && isDense(edges) && isClose ? edgesWithin(edges, weights) : null;
}

/** The picture with only the edges that are drawn as lines. Any `closeUpEdges` are darker. */
export function withLinesOnly(picture: Picture): Picture {
  const { edges, theme } = picture;
  if (!isDense(edges)) return picture;
  return { ...picture, edges: closeUpEdges(picture), theme: { ...theme, edge: theme.ink } };
}
