/** Tables with a row for each node or group, and the few things that the branches do with them. */
import { dot } from "../solver/dense";

/** Scores closer than this are equal, so that rounding the basis to float32 does not reorder them. */
export const EQUAL = 1e-5;
/** A shorter row is zero but for rounding. */
export const ZERO_LENGTH = 1e-6;

export class Rows {
  readonly data: Float64Array;

  constructor(
    readonly count: number,
    readonly width: number,
  ) {
    this.data = new Float64Array(count * width);
  }

  length(row: number): number {
    return Math.sqrt(this.dot(row, this, row));
  }

  dot(row: number, other: Rows, otherRow: number): number {
    const { width } = this;
    return dot(this.data, row * width, other.data, otherRow * width, width);
  }

  /** Writes each row, scaled to length 1 or 0, into `out`. */
  unit(out = new Rows(this.count, this.width)): Rows {
    const { data, width } = this;
    for (let row = 0; row < this.count; row++) {
      const length = this.length(row);
      const scale = length > ZERO_LENGTH ? 1 / length : 0;
      for (let at = row * width; at < (row + 1) * width; at++) out.data[at] = scale * data[at];
    }
    return out;
  }

  /** The dot product of each row with each row of `other`. */
  times(other: Rows, out = new Rows(this.count, other.count)): Rows {
    for (let row = 0; row < this.count; row += 4) {
      for (let column = 0; column < other.count; column += 2) tile(this, row, other, column, out);
    }
    return out;
  }
}

// Eight sums in registers are three times as quick as one. At an edge the last row is repeated.
// biome-ignore format: the sums read best as a table.
function tile(left: Rows, i0: number, right: Rows, j0: number, out: Rows): void {
  const { data: a, width } = left, b = right.data, last = left.count - 1;
  const i1 = Math.min(i0 + 1, last), i2 = Math.min(i0 + 2, last), i3 = Math.min(i0 + 3, last);
  const j1 = Math.min(j0 + 1, right.count - 1);
  const a0 = i0 * width, a1 = i1 * width, a2 = i2 * width, a3 = i3 * width;
  const b0 = j0 * width, b1 = j1 * width;
  let s00 = 0, s01 = 0, s10 = 0, s11 = 0, s20 = 0, s21 = 0, s30 = 0, s31 = 0;
  for (let k = 0; k < width; k++) {
    const y0 = b[(b0 + k) | 0], y1 = b[(b1 + k) | 0];
    const x0 = a[(a0 + k) | 0]; s00 += x0 * y0; s01 += x0 * y1;
    const x1 = a[(a1 + k) | 0]; s10 += x1 * y0; s11 += x1 * y1;
    const x2 = a[(a2 + k) | 0]; s20 += x2 * y0; s21 += x2 * y1;
    const x3 = a[(a3 + k) | 0]; s30 += x3 * y0; s31 += x3 * y1;
  }
  const { data, width: stride } = out;
  data[i0 * stride + j0] = s00; data[i0 * stride + j1] = s01;
  data[i1 * stride + j0] = s10; data[i1 * stride + j1] = s11;
  data[i2 * stride + j0] = s20; data[i2 * stride + j1] = s21;
  data[i3 * stride + j0] = s30; data[i3 * stride + j1] = s31;
}

/** Of the `count` scores from `start`, the first that is `EQUAL` to the highest. */
export function firstBest(scores: Float64Array, start = 0, count = scores.length): number {
  let highest = scores[start];
  for (let k = 1; k < count; k++) if (scores[start + k] > highest) highest = scores[start + k];
  let best = 0;
  while (scores[start + best] < highest - EQUAL) best++;
  return best;
}

/** `part / whole`, or 0 where the whole is 0. */
export function share(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}

export function sum(values: Float64Array): number {
  return values.reduce((a, b) => a + b, 0);
}
