/** Random selections of the same size and similar degrees, as in slepwidget/spectral/shuffle.py. */
import type { Steps } from "./steps";

const SMALLEST_STRATUM = 8;
const EQUAL_DEGREE = 1e-9;
// Nodes are sorted by a 28-bit hash and a 25-bit position, packed into a float's 53 exact bits.
const POSITIONS = 2 ** 25;
const NODES_BETWEEN_PAUSES = 4096;

/** The groups of similar degree that hold part of the selection, each in node order. */
export function* stratify(degrees: Float64Array, weights: Float64Array): Steps<number[][]> {
  const n = degrees.length;
  const falling = degrees.toSorted().reverse();
  yield;
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  const selected = degrees.filter((_, node) => 2 * weights[node] > heaviest);
  yield;
  selected.sort().reverse();
  const nSelected = (end: number) =>
    end === n ? selected.length : countAbove(selected, falling[end]);
  // A group needs unselected nodes: its selected share is at most halfway from the graph's to 1.
  const isWideEnough = (from: number, to: number) =>
    to - from >= SMALLEST_STRATUM &&
    2 * n * (nSelected(to) - nSelected(from)) <= (n + selected.length) * (to - from);
  const starts = [0];
  for (let end = 1; end < n; end++) {
    const differs = falling[end] < falling[end - 1] * (1 - EQUAL_DEGREE);
    if (differs && isWideEnough(starts[starts.length - 1], end)) starts.push(end);
    if (end % NODES_BETWEEN_PAUSES === 0) yield;
  }
  while (starts.length > 1 && !isWideEnough(starts[starts.length - 1], n)) starts.pop();
  const lowestDegrees = Float64Array.from(starts.slice(1), (start) => falling[start - 1]);
  const strata = starts.map((): number[] => []);
  for (let node = 0; node < n; node++) {
    strata[countAbove(lowestDegrees, degrees[node])].push(node);
    if (node % NODES_BETWEEN_PAUSES === 0) yield;
  }
  return strata.filter((nodes) => nodes.some((node) => weights[node] > 0));
}

/** The weights permuted within each group. It equals Python's `Shuffler.draw` with seed 0. */
export function* shuffle(
  strata: number[][],
  weights: Float64Array,
  draw: number,
): Steps<Float64Array> {
  const drawn = new Float64Array(weights.length);
  const buffer = new Float64Array(weights.length);
  const stream = hash32(draw + 1);
  let sincePause = 0;
  for (const nodes of strata) {
    const keys = buffer.subarray(0, nodes.length);
    for (let k = 0; k < nodes.length; k++) {
      keys[k] = (hash32(hash32(nodes[k]) ^ stream) >>> 4) * POSITIONS + k;
    }
    keys.sort();
    for (let k = 0; k < nodes.length; k++)
      drawn[nodes[k]] = weights[nodes[keys[k] & (POSITIONS - 1)]];
    sincePause += nodes.length;
    if (sincePause < NODES_BETWEEN_PAUSES) continue;
    sincePause = 0;
    yield;
  }
  return drawn;
}

/** How many of the sorted numbers exceed `value`, by bisection. */
function countAbove(falling: Float64Array, value: number): number {
  let low = 0;
  let high = falling.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (falling[middle] > value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** MurmurHash3's finaliser: a 32-bit number to an unrelated one. */
function hash32(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
