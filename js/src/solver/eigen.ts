/**
 * The symmetric eigenproblem, by Householder reduction and implicit QL.
 *
 * A frame needs every eigenvalue but only two or three eigenvectors. So the reflections and
 * rotations are recorded, and replayed on just the vectors that are asked for.
 */
import { axpy, dot } from "./dense";
import { finish, type Steps } from "./steps";

const MOST_QL_STEPS = 60;

export interface Eigen {
  /** Largest first. */
  values: Float64Array;
  /** The orthonormal eigenvectors of `values[from]` up to, but without, `values[to]`. */
  vectors(from: number, to: number): Float64Array[];
}

/** `matrix` is row-major, n × n. Only its lower triangle is read, and it is overwritten. */
export function decompose(matrix: Float64Array, n: number): Eigen {
  const { diagonal, offDiagonal, scales, divisor } = finish(tridiagonalise(matrix, n));
  const rotations = new Rotations(n);
  diagonalise(diagonal, offDiagonal, rotations);
  const order = Array.from(diagonal.keys()).sort((a, b) => diagonal[b] - diagonal[a]);
  return {
    values: Float64Array.from(order, (index) => diagonal[index] * divisor),
    vectors: (from, to) =>
      rotations.replay(order.slice(from, to)).map((vector) => {
        for (let row = 2; row < n; row++) {
          if (scales[row] === 0) continue;
          const amount = scales[row] * dot(matrix, row * n, vector, 0, row);
          axpy(-amount, matrix, row * n, vector, 0, row);
        }
        return vector;
      }),
  };
}

/** The eigenvalues alone, largest first. `matrix` is treated as by `decompose`. */
export function* eigenvalues(matrix: Float64Array, n: number): Steps<Float64Array> {
  const { diagonal, offDiagonal, divisor } = yield* tridiagonalise(matrix, n);
  diagonalise(diagonal, offDiagonal, null);
  return diagonal
    .map((value) => value * divisor)
    .sort()
    .reverse();
}

interface Tridiagonal {
  diagonal: Float64Array;
  /** Entry i joins rows i and i + 1. */
  offDiagonal: Float64Array;
  /** Row i's reflection is I − scale·vvᵀ, with v left in that row of the matrix. */
  scales: Float64Array;
  /** What `normalise` divided the matrix by. */
  divisor: number;
}

function* tridiagonalise(matrix: Float64Array, n: number): Steps<Tridiagonal> {
  const [diagonal, offDiagonal, scales, v, p] = Array.from(
    { length: 5 },
    () => new Float64Array(n),
  );
  const divisor = normalise(matrix, n);
  for (let row = n - 1; row > 0; row--) {
    const start = row * n;
    const last = matrix[start + row - 1];
    const rest = dot(matrix, start, matrix, start, row - 1);
    diagonal[row] = matrix[start + row];
    offDiagonal[row - 1] = last;
    // A small selection gives a matrix of low rank, whose remaining rows are rounding errors.
    if (Math.sqrt(rest) <= Number.EPSILON) continue;
    const image = (last > 0 ? -1 : 1) * Math.sqrt(rest + last * last);
    offDiagonal[row - 1] = image;
    matrix[start + row - 1] = last - image;
    scales[row] = 1 / (image * (image - last));
    v.set(matrix.subarray(start, start + row));
    reflect(matrix, n, row, scales[row], v, p);
    if (row % 8 === 0) yield;
  }
  diagonal[0] = matrix[0];
  return { diagonal, offDiagonal, scales, divisor };
}

/** Divides by a power of two, which is exact, so that no square overflows or underflows. */
function normalise(matrix: Float64Array, n: number): number {
  let largest = 0;
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) largest = Math.max(largest, Math.abs(matrix[i * n + j]));
  }
  const divisor = 2 ** Math.floor(Math.log2(largest)) || 1;
  for (let i = 0; i < n; i++) for (let j = 0; j <= i; j++) matrix[i * n + j] /= divisor;
  return divisor;
}

/** A ← HAH on the leading block, for H = I − scale·vvᵀ. Two rows at a time read less memory. */
function reflect(
  a: Float64Array,
  n: number,
  size: number,
  scale: number,
  v: Float64Array,
  p: Float64Array,
): void {
  const odd = size % 2;
  if (odd) p[0] = a[0] * v[0];
  for (let i = odd; i < size; i += 2) {
    const top = i * n;
    const low = top + n;
    const v0 = v[i];
    const v1 = v[i + 1];
    let sum0 = a[top + i] * v0 + a[low + i] * v1;
    let sum1 = a[low + i] * v0 + a[low + i + 1] * v1;
    for (let j = 0; j < i; j++) {
      const a0 = a[top + j];
      const a1 = a[low + j];
      const vj = v[j];
      sum0 += a0 * vj;
      sum1 += a1 * vj;
      p[j] += a0 * v0 + a1 * v1;
    }
    p[i] = sum0;
    p[i + 1] = sum1;
  }
  const half = (scale * scale * dot(p, 0, v, 0, size)) / 2;
  for (let i = 0; i < size; i++) p[i] = scale * p[i] - half * v[i];
  if (odd) a[0] -= 2 * v[0] * p[0];
  for (let i = odd; i < size; i += 2) {
    const top = i * n;
    const low = top + n;
    const v0 = v[i];
    const v1 = v[i + 1];
    const p0 = p[i];
    const p1 = p[i + 1];
    for (let j = 0; j <= i; j++) {
      const vj = v[j];
      const pj = p[j];
      a[top + j] -= v0 * pj + p0 * vj;
      a[low + j] -= v1 * pj + p1 * vj;
    }
    a[low + i + 1] -= 2 * v1 * p1;
  }
}

/** Implicit QL on the diagonal `d` and off-diagonal `e`. It leaves the eigenvalues in `d`. */
function diagonalise(d: Float64Array, e: Float64Array, rotations: Rotations | null): void {
  const n = d.length;
  let norm = 0;
  for (let i = 0; i < n; i++) norm = Math.max(norm, Math.abs(d[i]) + Math.abs(e[i]));
  for (let first = 0; first < n; first++) {
    for (let steps = 0; ; steps++) {
      let last = first;
      while (last < n - 1 && !(Math.abs(e[last]) <= Number.EPSILON * norm)) last++;
      if (last === first) break;
      if (steps === MOST_QL_STEPS) throw new Error("The Slepian eigenproblem did not converge.");
      qlStep(d, e, first, last, rotations);
    }
  }
}

/** One step with Wilkinson's shift on rows `first` to `last`: Givens rotations from the bottom up. */
function qlStep(
  d: Float64Array,
  e: Float64Array,
  first: number,
  last: number,
  rotations: Rotations | null,
): void {
  const slope = (d[first + 1] - d[first]) / (2 * e[first]);
  const root = (slope < 0 ? -1 : 1) * Math.sqrt(slope * slope + 1);
  let g = d[last] - d[first] + e[first] / (slope + root);
  let sin = 1;
  let cos = 1;
  let carried = 0;
  for (let i = last - 1; i >= first; i--) {
    const f = sin * e[i];
    const b = cos * e[i];
    const length = Math.sqrt(f * f + g * g);
    e[i + 1] = length;
    if (length === 0) {
      d[i + 1] -= carried;
      e[last] = 0;
      return;
    }
    sin = f / length;
    cos = g / length;
    g = d[i + 1] - carried;
    const r = (d[i] - g) * sin + 2 * cos * b;
    carried = sin * r;
    d[i + 1] = g + carried;
    g = cos * r - b;
    rotations?.add(i, cos, sin);
  }
  d[first] -= carried;
  e[first] = g;
  e[last] = 0;
}

/** Plane rotations of neighbouring rows, as (row, cos, sin) in the order they were made. */
class Rotations {
  private log: Float64Array;
  private used = 0;

  constructor(private readonly n: number) {
    this.log = new Float64Array(3 * n * n);
  }

  add(row: number, cos: number, sin: number): void {
    if (this.used === this.log.length) {
      const longer = new Float64Array(2 * this.used);
      longer.set(this.log);
      this.log = longer;
    }
    this.log[this.used++] = row;
    this.log[this.used++] = cos;
    this.log[this.used++] = sin;
  }

  /** These columns of the product of all the rotations. */
  replay(columns: number[]): Float64Array[] {
    const { n, log } = this;
    const width = columns.length;
    const block = new Float64Array(n * width);
    for (let k = 0; k < width; k++) block[columns[k] * width + k] = 1;
    for (let at = this.used - 3; at >= 0; at -= 3) {
      const start = (log[at] | 0) * width;
      const cos = log[at + 1];
      const sin = log[at + 2];
      for (let k = start; k < start + width; k++) {
        const upper = block[k];
        const lower = block[k + width];
        block[k] = cos * upper + sin * lower;
        block[k + width] = cos * lower - sin * upper;
      }
    }
    return columns.map((_, k) => {
      const vector = new Float64Array(n);
      for (let i = 0; i < n; i++) vector[i] = block[i * width + k];
      return vector;
    });
  }
}
