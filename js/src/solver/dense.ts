/** Small dense kernels on typed arrays. Matrices are row-major. */

export function dot(
  a: Float64Array,
  aStart: number,
  b: Float64Array,
  bStart: number,
  length: number,
): number {
  // Two sums, so that each addition need not wait for the one before.
  let even = length % 2 ? a[aStart] * b[bStart] : 0;
  let odd = 0;
  for (let i = length % 2; i < length; i += 2) {
    even += a[aStart + i] * b[bStart + i];
    odd += a[aStart + i + 1] * b[bStart + i + 1];
  }
  return even + odd;
}

/** y ← y + amount·x */
export function axpy(
  amount: number,
  x: Float64Array,
  xStart: number,
  y: Float64Array,
  yStart: number,
  length: number,
): void {
  for (let i = 0; i < length; i++) y[yStart + i] += amount * x[xStart + i];
}

export function unitVector(length: number, index: number): Float64Array {
  const vector = new Float64Array(length);
  vector[index] = 1;
  return vector;
}

/** Σ amounts[k]·vectors[k] */
export function combine(vectors: Float64Array[], amounts: Float64Array): Float64Array {
  const sum = new Float64Array(vectors[0].length);
  for (let k = 0; k < vectors.length; k++) axpy(amounts[k], vectors[k], 0, sum, 0, sum.length);
  return sum;
}

/** vᵀAv for a symmetric A, of which only the lower triangle is read. */
export function quadratic(matrix: Float64Array, v: Float64Array): number {
  const n = v.length;
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum += v[i] * (2 * dot(matrix, i * n, v, 0, i) + matrix[i * n + i] * v[i]);
  }
  return sum;
}

/** A copy of the leading size × size block of a matrix with `stride` columns. */
export function leadingBlock(matrix: Float64Array, stride: number, size: number): Float64Array {
  const block = new Float64Array(size * size);
  for (let i = 0; i < size; i++)
    block.set(matrix.subarray(i * stride, i * stride + size), i * size);
  return block;
}

export function clampToUnit(value: number): number {
  return Math.min(Math.max(value, 0), 1);
}

/**
 * out[i·stride + j] += ⟨row i of a, row j of b⟩ for from ≤ i < to and j ≤ i, and for the rest
 * of each diagonal tile. Rows are `length` long; `from`, `to` and `stride` are multiples of 4.
 *
 * Each 4 × 4 tile is summed in registers, which is what makes a large selection quick.
 */
export function addProducts(
  a: Float64Array,
  b: Float64Array,
  length: number,
  from: number,
  to: number,
  out: Float64Array,
  stride: number,
): void {
  for (let i = from; i < to; i += 4) {
    for (let j = 0; j <= i; j += 4)
      addTile(a, i * length, b, j * length, length, out, i * stride + j, stride);
  }
}

// biome-ignore format: the sixteen sums read best as a square.
function addTile(
  a: Float64Array, a0: number, b: Float64Array, b0: number, length: number,
  out: Float64Array, at: number, stride: number,
): void {
  const a1 = a0 + length, a2 = a1 + length, a3 = a2 + length;
  const b1 = b0 + length, b2 = b1 + length, b3 = b2 + length;
  let s00 = 0, s01 = 0, s02 = 0, s03 = 0;
  let s10 = 0, s11 = 0, s12 = 0, s13 = 0;
  let s20 = 0, s21 = 0, s22 = 0, s23 = 0;
  let s30 = 0, s31 = 0, s32 = 0, s33 = 0;
  for (let k = 0; k < length; k++) {
    const y0 = b[b0 + k], y1 = b[b1 + k], y2 = b[b2 + k], y3 = b[b3 + k];
    let x = a[a0 + k];
    s00 += x * y0; s01 += x * y1; s02 += x * y2; s03 += x * y3;
    x = a[a1 + k];
    s10 += x * y0; s11 += x * y1; s12 += x * y2; s13 += x * y3;
    x = a[a2 + k];
    s20 += x * y0; s21 += x * y1; s22 += x * y2; s23 += x * y3;
    x = a[a3 + k];
    s30 += x * y0; s31 += x * y1; s32 += x * y2; s33 += x * y3;
  }
  out[at] += s00; out[at + 1] += s01; out[at + 2] += s02; out[at + 3] += s03;
  at += stride;
  out[at] += s10; out[at + 1] += s11; out[at + 2] += s12; out[at + 3] += s13;
  at += stride;
  out[at] += s20; out[at + 1] += s21; out[at + 2] += s22; out[at + 3] += s23;
  at += stride;
  out[at] += s30; out[at + 1] += s31; out[at + 2] += s32; out[at + 3] += s33;
}

/** `count` rounded up to whole tiles of `addProducts`. */
export function tiled(count: number): number {
  return Math.ceil(count / 4) * 4;
}
