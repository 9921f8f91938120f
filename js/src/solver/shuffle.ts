/** Random selections of the same size and similar degrees: slepwidget/analysis/shuffle.py's. */

const FEWEST = 8;
const EQUAL_DEGREE = 1e-9;
// A 28-bit key and a 25-bit position fill the 53 bits that a float holds exactly.
const POSITIONS = 2 ** 25;

/** Deals a selection's weights out again among nodes of similar degree. */
export class Shuffler {
  private readonly strata: Int32Array[];
  private readonly keys: Float64Array;

  constructor(
    degrees: Float64Array,
    private readonly weights: Float64Array,
  ) {
    this.strata = stratify(degrees, weights);
    this.keys = new Float64Array(weights.length);
  }

  /** The same weights as Python's draw of this number with seed 0. */
  draw(number: number): Float64Array {
    const drawn = new Float64Array(this.weights.length);
    const stream = scramble(number + 1);
    for (const nodes of this.strata) {
      const keys = this.keys.subarray(0, nodes.length);
      for (let k = 0; k < nodes.length; k++) {
        keys[k] = (scramble(scramble(nodes[k]) ^ stream) >>> 4) * POSITIONS + k;
      }
      keys.sort();
      for (let k = 0; k < nodes.length; k++) {
        drawn[nodes[k]] = this.weights[nodes[keys[k] % POSITIONS]];
      }
    }
    return drawn;
  }
}

/** The groups that hold part of the selection, each in node order. */
function stratify(degrees: Float64Array, weights: Float64Array): Int32Array[] {
  const n = degrees.length;
  const order = Int32Array.from(degrees.keys()).sort((a, b) => degrees[b] - degrees[a]);
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  const taken = new Int32Array(n + 1);
  for (let k = 0; k < n; k++) taken[k + 1] = taken[k] + (2 * weights[order[k]] > heaviest ? 1 : 0);
  const hasRoom = (from: number, to: number) =>
    to - from >= FEWEST && 2 * n * (taken[to] - taken[from]) <= (n + taken[n]) * (to - from);
  const starts = [0];
  for (let end = 1; end < n; end++) {
    const differs = degrees[order[end]] < degrees[order[end - 1]] * (1 - EQUAL_DEGREE);
    if (differs && hasRoom(starts[starts.length - 1], end)) starts.push(end);
  }
  while (starts.length > 1 && !hasRoom(starts[starts.length - 1], n)) starts.pop();
  return starts
    .map((start, k) => order.subarray(start, starts[k + 1] ?? n))
    .filter((nodes) => nodes.some((node) => weights[node] > 0))
    .map((nodes) => nodes.sort());
}

/** MurmurHash3's finaliser: a 32-bit number to an unrelated one. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
