import { sign } from "./conventions";
import type { Basis } from "./types";

/** U·v with its agreed sign, for each mixture v of the basis's leading columns. */
export function mixVectors(basis: Basis, mixtures: Float64Array[]): Float64Array[] {
  const vectors = mixtures.map(() => new Float64Array(basis.nodes));
  // A view has three vectors at most, and reading the basis is most of their cost.
  for (let k = 0; k < mixtures.length; k += 3) {
    const three = [k, k + 1, k + 2].map((index) => Math.min(index, mixtures.length - 1));
    mixThree(
      basis,
      three.map((index) => mixtures[index]),
      three.map((index) => vectors[index]),
    );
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

function mixThree(basis: Basis, [a, b, c]: Float64Array[], [x, y, z]: Float64Array[]): void {
  const { vectors, nodes } = basis;
  const stride = basis.values.length;
  // The global view mixes only the first few columns.
  const end = a.findLastIndex((_, j) => a[j] !== 0 || b[j] !== 0 || c[j] !== 0) + 1;
  for (let node = 0; node < nodes; node += 2) {
    const other = Math.min(node + 1, nodes - 1);
    const top = node * stride;
    const low = other * stride;
    let x0 = 0;
    let y0 = 0;
    let z0 = 0;
    let x1 = 0;
    let y1 = 0;
    let z1 = 0;
    for (let j = 0; j < end; j++) {
      const u0 = vectors[top + j];
      const u1 = vectors[low + j];
      x0 += u0 * a[j];
      x1 += u1 * a[j];
      y0 += u0 * b[j];
      y1 += u1 * b[j];
      z0 += u0 * c[j];
      z1 += u1 * c[j];
    }
    x[node] = x0;
    y[node] = y0;
    z[node] = z0;
    x[other] = x1;
    y[other] = y1;
    z[other] = z1;
  }
}
