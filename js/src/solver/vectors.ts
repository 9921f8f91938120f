/** Vectors with a value for each node, from the columns of a basis. */
import { sign } from "./conventions";
import type { Basis } from "./types";

/** U·v with its canonical sign, for each mixture v of the basis's leading columns. */
export function mixVectors(basis: Basis, mixtures: Float64Array[]): Float64Array[] {
  const vectors = mixtures.map(() => new Float64Array(basis.nodes));
  // A view has two or three vectors, and they share one pass over the basis.
  for (let k = 0; k < mixtures.length; k += 3) {
    const some = mixtures.slice(k, k + 3);
    // Trailing zeros are skipped: with no selection, only the first few columns are used.
    const end = some[0].findLastIndex((_, j) => some.some((mixture) => mixture[j] !== 0)) + 1;
    const last = k + some.length - 1;
    if (some.length === 3) mixThree(basis, end, some, vectors.slice(k, k + 3));
    else mixTwo(basis, end, [mixtures[k], mixtures[last]], [vectors[k], vectors[last]]);
  }
  for (const vector of vectors) {
    if (sign(vector) < 0) for (let i = 0; i < vector.length; i++) vector[i] = -vector[i];
  }
  return vectors;
}

export function basisColumn(basis: Basis, column: number): Float64Array {
  const values = new Float64Array(basis.nodes);
  const stride = basis.values.length;
  for (let node = 0; node < basis.nodes; node++)
    values[node] = basis.vectors[node * stride + column];
  return values;
}

// `mixTwo` and `mixThree` keep their sums in registers, which one general function could not.
// biome-ignore format: the sums read best as a table, with a line for each node.
function mixTwo(basis: Basis, end: number, [a, b]: Float64Array[], [x, y]: Float64Array[]): void {
  const { vectors } = basis;
  const stride = basis.values.length;
  const last = basis.nodes - 1;
  for (let n0 = 0; n0 <= last; n0 += 4) {
    const n1 = Math.min(n0 + 1, last), n2 = Math.min(n0 + 2, last), n3 = Math.min(n0 + 3, last);
    const r0 = n0 * stride, r1 = n1 * stride, r2 = n2 * stride, r3 = n3 * stride;
    let x0 = 0, y0 = 0, x1 = 0, y1 = 0, x2 = 0, y2 = 0, x3 = 0, y3 = 0;
    for (let j = 0; j < end; j++) {
      const aj = a[j], bj = b[j];
      const u0 = vectors[(r0 + j) | 0]; x0 += u0 * aj; y0 += u0 * bj;
      const u1 = vectors[(r1 + j) | 0]; x1 += u1 * aj; y1 += u1 * bj;
      const u2 = vectors[(r2 + j) | 0]; x2 += u2 * aj; y2 += u2 * bj;
      const u3 = vectors[(r3 + j) | 0]; x3 += u3 * aj; y3 += u3 * bj;
    }
    x[n0] = x0; y[n0] = y0;
    x[n1] = x1; y[n1] = y1;
    x[n2] = x2; y[n2] = y2;
    x[n3] = x3; y[n3] = y3;
  }
}

// biome-ignore format: as above.
function mixThree(
  basis: Basis, end: number, [a, b, c]: Float64Array[], [x, y, z]: Float64Array[],
): void {
  const { vectors } = basis;
  const stride = basis.values.length;
  const last = basis.nodes - 1;
  for (let n0 = 0; n0 <= last; n0 += 2) {
    const n1 = Math.min(n0 + 1, last);
    const r0 = n0 * stride, r1 = n1 * stride;
    let x0 = 0, y0 = 0, z0 = 0, x1 = 0, y1 = 0, z1 = 0;
    for (let j = 0; j < end; j++) {
      const aj = a[j], bj = b[j], cj = c[j];
      const u0 = vectors[(r0 + j) | 0]; x0 += u0 * aj; y0 += u0 * bj; z0 += u0 * cj;
      const u1 = vectors[(r1 + j) | 0]; x1 += u1 * aj; y1 += u1 * bj; z1 += u1 * cj;
    }
    x[n0] = x0; y[n0] = y0; z[n0] = z0;
    x[n1] = x1; y[n1] = y1; z[n1] = z1;
  }
}
