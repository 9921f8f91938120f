// In 3-D a lasso also selects the nodes behind those in view. The "Front only" button drops them.
import type { Edges } from "../wire/parts";
import type { Points } from "./alignment";

/** A piece counts if it has this many nodes, and this share of the largest piece's. */
const FEWEST_NODES = 4;
const LEAST_SHARE = 0.03;

/** The selected nodes, split into the pieces that edges among them hold together. */
export function connectedPieces(weights: Float64Array, { starts, targets }: Edges): number[][] {
  const parents = Int32Array.from(weights.keys());
  const rootOf = (node: number) => {
    let at = node;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  };
  const selected: number[] = [];
  for (let node = 0; node < weights.length; node++) {
    if (weights[node] === 0) continue;
    selected.push(node);
    for (let e = starts[node]; e < starts[node + 1]; e++) {
      if (weights[targets[e]] > 0) parents[rootOf(targets[e])] = rootOf(node);
    }
  }
  const pieces = new Map<number, number[]>();
  for (const node of selected) {
    const piece = pieces.get(rootOf(node));
    if (piece) piece.push(node);
    else pieces.set(rootOf(node), [node]);
  }
  return [...pieces.values()];
}

function rangeOf(values: ArrayLike<number>, nodes: number[]) {
  let [low, high, sum] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
  for (const node of nodes) {
    low = Math.min(low, values[node]);
    high = Math.max(high, values[node]);
    sum += values[node];
  }
  return { low, high, mean: sum / nodes.length };
}

/** How many pieces lie one behind another, and the nodes of all but the front one. */
export function stackOf(
  pieces: number[][],
  points: Points,
  depthOrder: Int32Array,
): { count: number; behind: number[] } {
  const nearness = new Int32Array(depthOrder.length);
  for (let rank = 0; rank < depthOrder.length; rank++) nearness[depthOrder[rank]] = rank;
  const largest = pieces.reduce((most, nodes) => Math.max(most, nodes.length), 0);
  const placed = pieces.map((nodes) => {
    const [x, y, near] = [points.x, points.y, nearness].map((values) => rangeOf(values, nodes));
    const isLarge = nodes.length >= Math.max(FEWEST_NODES, LEAST_SHARE * largest);
    return { nodes, x, y, near, isLarge };
  });
  const large = placed.filter(({ isLarge }) => isLarge);
  const hidden = placed.filter((piece) =>
    large.some(
      (other) =>
        piece.near.mean < (piece.isLarge ? other.near.mean : other.near.low) &&
        (["x", "y"] as const).every(
          (axis) => piece[axis].low < other[axis].high && other[axis].low < piece[axis].high,
        ),
    ),
  );
  const count = 1 + hidden.filter(({ isLarge }) => isLarge).length;
  return { count, behind: hidden.flatMap(({ nodes }) => nodes) };
}
