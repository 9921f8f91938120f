// Narrows an empty axis of the Slepian view, and pulls in far nodes that leave a central clump.
import { COMPRESSION, LIMITS } from "../shared";
import { isRadial } from "../solver/frame";
import type { Frame, NamedVector } from "../solver/types";
import { axisDirections, movedPoints, type Points } from "../state/alignment";
import { selectedNodes } from "../state/selection";
import type { Shown } from "../state/session";
import { farthest } from "./projection";

/** The range in which the logarithm of the softening is searched for. */
const LOG_SOFTENING = [-30, 7];
const BISECTIONS = 40;

const drawnCache = new WeakMap<Points, { points: Points; isCompressed: boolean }>();

function drawn(shown: Shown, compress: boolean) {
  // Each layer would be compressed in its own way, which would look like a move.
  if (!compress || isRadial(shown.frame) || shown.whole)
    return { points: shown.points, isCompressed: false };
  let found = drawnCache.get(shown.points);
  if (!found) {
    const flat = narrowed(shown);
    const points = flat.x.length <= LIMITS.small_graph ? flat : compressed(flat, shown.weights);
    found = { points, isCompressed: points !== flat };
    drawnCache.set(shown.points, found);
  }
  return found;
}

/** The nodes in the Slepian view. */
export function drawnPoints(shown: Shown, compress: boolean): Points {
  return drawn(shown, compress).points;
}

export function isCompressed(shown: Shown, compress: boolean): boolean {
  return drawn(shown, compress).isCompressed;
}

/**
 * Whether a Slepian vector holds next to nothing of the selection, beside the one with most. Such
 * a vector is what the band has left over, so the nodes far along it mean nothing.
 */
export function isEmpty({ concentrations }: Frame, { name, concentration }: NamedVector): boolean {
  const largest = concentrations.reduce((a, b) => Math.max(a, b), 0);
  return name.startsWith("s") && concentration < COMPRESSION.empty_share * largest;
}

/** If one axis is empty, the points drawn in along it. */
function narrowed({ frame, points, turn }: Shown): Points {
  const empty = [frame.x, frame.y].map((axis) => isEmpty(frame, axis));
  if (empty[0] === empty[1]) return points;
  const [dx, dy] = axisDirections(turn)[empty.indexOf(true)];
  const { x, y } = points;
  return movedPoints(points, (node, moved) => {
    const shift = (1 - COMPRESSION.empty_scale) * (x[node] * dx + y[node] * dy);
    moved.x[node] = x[node] - shift * dx;
    moved.y[node] = y[node] - shift * dy;
  });
}

/** Each radius r becomes asinh(r / softening). The angles and the largest radius stay. */
function compressed(points: Points, weights: Float64Array): Points {
  const { x, y } = points;
  const largest = farthest(points);
  const shareOf = (node: number) => Math.sqrt(x[node] * x[node] + y[node] * y[node]) / largest;
  const bulk = bulkOf(shareOf, weights);
  if (bulk >= COMPRESSION.starts_below_bulk) return points;
  const softening = softeningFor(bulk);
  const atLargest = Math.asinh(1 / softening);
  return movedPoints(points, (node, moved) => {
    const share = shareOf(node);
    const factor = share && Math.asinh(share / softening) / (atLargest * share);
    moved.x[node] = x[node] * factor;
    moved.y[node] = y[node] * factor;
  });
}

/** The radius that holds most nodes, as a share of the largest. Those at 0 do not count. */
function bulkOf(shareOf: (node: number) => number, weights: Float64Array): number {
  const selected = selectedNodes(weights);
  const count = selected.length || weights.length;
  const shares: number[] = [];
  for (let k = 0; k < count; k += Math.ceil(count / COMPRESSION.sample)) {
    const share = shareOf(selected.length ? selected[k] : k);
    if (share > COMPRESSION.negligible) shares.push(share);
  }
  return Float64Array.from(shares).sort()[Math.floor(COMPRESSION.quantile * shares.length)] ?? 1;
}

/**
 * The softening that moves the radius `bulk` out to a target, found by bisection. Where
 * compression starts, the target equals the bulk, so nothing jumps.
 */
function softeningFor(bulk: number): number {
  const { starts_below_bulk: start, largest_target_bulk: end } = COMPRESSION;
  const target = end - ((end - start) * bulk) / start;
  let [low, high] = LOG_SOFTENING;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    const reached = Math.asinh(bulk / Math.exp(middle)) / Math.asinh(1 / Math.exp(middle));
    [low, high] = reached > target ? [middle, high] : [low, middle];
  }
  return Math.exp(low);
}
