// Zoomed in on a small selection of a large graph, its own nodes and edges stand out.
import { CLOSE_UP, forGraphSize } from "../shared";
import type { Points } from "../state/alignment";
import { selectedNodes, tally } from "../state/selection";
import { memoized } from "../state/store";
import type { Edges } from "../wire/parts";
import { isDense } from "./edges";
import type { Picture } from "./picture";
import { baseRadius } from "./sizing";

/** What multiplies the selected nodes' radii. They grow with the zoom until they are large enough. */
export function selectedGrowth({ weights, camera, nodeScale }: Picture): number {
  if (tally(weights).count > CLOSE_UP.nodes) return 1;
  const enough = CLOSE_UP.radius / (baseRadius(weights.length) * nodeScale);
  const growth = forGraphSize(weights.length).few_selected_growth * Math.sqrt(camera.zoom[0]);
  return Math.max(1, Math.min(growth, enough));
}

/** A stray is this many times as far from the selection's middle as nine in ten of its nodes. */
const STRAY = 3;

/** A test for the selected nodes, apart from any few that lie far from the others. */
export function withoutStrays({ x, y }: Points, weights: Float64Array): (node: number) => boolean {
  const nodes = selectedNodes(weights);
  const quantile = (value: (node: number) => number, share: number) =>
    Float64Array.from(nodes, value).sort()[Math.floor(share * nodes.length)];
  const [middleX, middleY] = [x, y].map((axis) => quantile((node) => axis[node], 0.5));
  const distance = (node: number) => Math.hypot(x[node] - middleX, y[node] - middleY);
  const limit = STRAY * quantile(distance, 0.9);
  return (node) => weights[node] > 0 && distance(node) <= limit;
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
  for (let node = 1; node < starts.length; node++) starts[node] ||= starts[node - 1];
  const targets = Int32Array.from(kept, (e) => edges.targets[e]);
  return { starts, targets, strengths: Int8Array.from(kept, (e) => edges.strengths[e]) };
});

/** The picture with only the selection's own edges, if those are stroked over the density. */
export function closeUpOfEdges(picture: Picture): Picture | null {
  const { edges, weights, camera, theme } = picture;
  const isClose = camera.zoom[0] >= CLOSE_UP.from_zoom && tally(weights).count <= CLOSE_UP.nodes;
  const own = edges && isDense(edges) && isClose && edgesWithin(edges, weights);
  return own ? { ...picture, edges: own, theme: { ...theme, edge: theme.ink } } : null;
}
