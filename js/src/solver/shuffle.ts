/** Random selections of the same size and similar degrees, as Python's `analysis.chance` draws. */
import type { Steps } from "./steps";

const FEWEST = 8;
const EQUAL_DEGREE = 1e-9;
// A 28-bit key and a 25-bit position fill the 53 bits that a float holds exactly.
const POSITIONS = 2 ** 25;
const NODES_A_STEP = 4096;

/** The groups of similar degree that hold part of the selection, each in node order. */
export function* stratify(degrees: Float64Array, weights: Float64Array): Steps<number[][]> {
  const n = degrees.length;
  const falling = degrees.toSorted().reverse();
  yield;
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  const selected = degrees.filter((_, node) => 2 * weights[node] > heaviest);
  yield;
  selected.sort().reverse();
  const taken = (end: number) => (end === n ? selected.length : countAbove(selected, falling[end]));
  const hasRoom = (from: number, to: number) =>
    to - from >= FEWEST && 2 * n * (taken(to) - taken(from)) <= (n + selected.length) * (to - from);
  const starts = [0];
  for (let end = 1; end < n; end++) {
    const differs = falling[end] < falling[end - 1] * (1 - EQUAL_DEGREE);
    if (differs && hasRoom(starts[starts.length - 1], end)) starts.push(end);
    if (end % NODES_A_STEP === 0) yield;
  }
  while (starts.length > 1 && !hasRoom(starts[starts.length - 1], n)) starts.pop();
  const floors = Float64Array.from(starts.slice(1), (start) => falling[start - 1]);
  const strata = starts.map((): number[] => []);
  for (let node = 0; node < n; node++) {
    strata[countAbove(floors, degrees[node])].push(node);
    if (node % NODES_A_STEP === 0) yield;
  }
  return strata.filter((nodes) => nodes.some((node) => weights[node] > 0));
}

/** The weights permuted within each group. It equals Python's draw of this number with seed 0. */
export function* shuffle(
  strata: number[][],
  weights: Float64Array,
  draw: number,
): Steps<Float64Array> {
  const drawn = new Float64Array(weights.length);
  const room = new Float64Array(weights.length);
  const stream = scramble(draw + 1);
  let dealt = 0;
  for (const nodes of strata) {
    const keys = room.subarray(0, nodes.length);
    for (let k = 0; k < nodes.length; k++) {
      keys[k] = (scramble(scramble(nodes[k]) ^ stream) >>> 4) * POSITIONS + k;
    }
    keys.sort();
    for (let k = 0; k < nodes.length; k++)
      drawn[nodes[k]] = weights[nodes[keys[k] & (POSITIONS - 1)]];
    dealt += nodes.length;
    if (dealt < NODES_A_STEP) continue;
    dealt = 0;
    yield;
  }
  return drawn;
}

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
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
