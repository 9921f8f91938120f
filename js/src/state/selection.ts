// A selection is a weight from 0 to 1 for each node. These make and measure such arrays.
import type { Column, Edges } from "../wire/parts";
import { memoizedPerObject } from "./store";

export type Mode = "replace" | "add" | "subtract";

export function modeOf(event: { shiftKey: boolean; altKey: boolean }): Mode {
  if (event.altKey) return "subtract";
  return event.shiftKey ? "add" : "replace";
}

export function combine(
  weights: Float64Array,
  mode: Mode,
  picked: (node: number) => boolean,
): Float64Array {
  const result = mode === "replace" ? new Float64Array(weights.length) : weights.slice();
  const weight = mode === "subtract" ? 0 : 1;
  for (let i = 0; i < result.length; i++) if (picked(i)) result[i] = weight;
  return result;
}

export function sameWeights(a: Float64Array, b: Float64Array): boolean {
  if (a === b) return true;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** How many nodes are selected, and the sum of their weights. */
export const tally = memoizedPerObject((weights: Float64Array) => {
  let [count, total] = [0, 0];
  for (let i = 0; i < weights.length; i++) {
    if (weights[i] === 0) continue;
    count++;
    total += weights[i];
  }
  return { count, total };
});

/** Every node has the same weight, so the vectors are the plain eigenvectors. */
export const isUniform = memoizedPerObject((weights: Float64Array) =>
  weights.every((weight) => weight === weights[0]),
);

/** The nodes that have some weight, in rising order. */
export const selectedNodes = memoizedPerObject((weights: Float64Array) => {
  const nodes = new Int32Array(tally(weights).count);
  for (let i = 0, k = 0; k < nodes.length; i++) if (weights[i] !== 0) nodes[k++] = i;
  return nodes;
});

/** A number that is the same for equal selections, and almost surely for no others. */
export const fingerprint = memoizedPerObject((weights: Float64Array) => {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) if (weights[i]) sum += weights[i] * Math.sin(i + 1);
  return sum;
});

export function invert(weights: Float64Array): Float64Array {
  return weights.map((weight) => 1 - weight);
}

/** Each node takes the largest weight among itself and its neighbours. */
export function grow(weights: Float64Array, { starts, targets }: Edges): Float64Array {
  const grown = weights.slice();
  for (let i = 0; i < weights.length; i++) {
    for (let e = starts[i]; e < starts[i + 1]; e++) {
      const j = targets[e];
      if (weights[j] > grown[i]) grown[i] = weights[j];
      if (weights[i] > grown[j]) grown[j] = weights[i];
    }
  }
  return grown;
}

/** Each edge is stored once, so the node is looked for both as a row and as a target. */
export function neighbours({ starts, targets }: Edges, node: number): number[] {
  const found = Array.from(targets.subarray(starts[node], starts[node + 1]));
  for (let e = targets.indexOf(node), row = 0; e >= 0; e = targets.indexOf(node, e + 1)) {
    while (starts[row + 1] <= e) row++;
    found.push(row);
  }
  return found;
}

/** A column of numbers in [0, 1], such as fuzzy memberships, as a weighted selection. */
export function asWeights({ numbers }: Column): Float64Array | null {
  if (!numbers || numbers.some((value) => value < 0 || value > 1)) return null;
  return numbers.map((value) => value || 0);
}
