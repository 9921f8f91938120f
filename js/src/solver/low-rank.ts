/** A few nodes in a wide band: solving C = RᵀR without any step that grows as W³. */
import { addProducts, axpy, combine, dot, leadingBlock, tiled, unitVector } from "./dense";
import { decompose, type Eigen } from "./eigen";

// A vector that keeps less than this share of its length was already in the span.
const IN_SPAN = 1e-8;
// With the gap that `leadingBeside` leaves, each step divides the error by 2 or more.
const KRYLOV_STEPS = 32;

/** The lower triangle of RRᵀ. */
export function rowProducts(rows: Float64Array[]): Float64Array {
  const [order, length] = [tiled(rows.length), rows[0]?.length ?? 0];
  const [flat, products] = [new Float64Array(order * length), new Float64Array(order * order)];
  for (const [i, row] of rows.entries()) flat.set(row, i * length);
  addProducts(flat, flat, length, 0, order, products, order);
  return leadingBlock(products, order, rows.length);
}

/** The eigenpairs of RᵀR, from those of RRᵀ. It has no vectors for the eigenvalue 0. */
export function decomposeRows(rows: Float64Array[], size: number): Eigen {
  const small = decompose(rowProducts(rows), rows.length);
  const values = new Float64Array(size);
  values.set(small.values);
  const vectors = (from: number, to: number) => {
    const found: Float64Array[] = [];
    for (const amounts of small.vectors(from, to)) extend(found, combine(rows, amounts));
    return found;
  };
  return { values, vectors };
}

/**
 * An orthonormal basis, orthogonal to `others`, whose span holds the first `wanted` eigenvectors of
 * diag(`falling`) among all the vectors orthogonal to `others`.
 *
 * Such a vector is (Λ − θ)⁻¹ times a mix of `others`, and by interlacing θ is at least `level`. So
 * the coordinates near the top are kept whole, and those well below need only a rational Krylov
 * space of `others`.
 */
export function leadingBeside(
  others: Float64Array[],
  falling: Float64Array,
  wanted: number,
): Float64Array[] {
  const size = falling.length;
  const level = falling[Math.min(wanted + others.length, size) - 1];
  const gap = Math.min((falling[0] - level) / 4, (level - falling[size - 1]) / 8);
  const head = falling.findLastIndex((value) => value >= level - gap) + 1;
  const tails: Float64Array[] = [];
  let latest: Float64Array[] = others.map((vector) => vector.slice().fill(0, 0, head));
  for (let step = 0; step < KRYLOV_STEPS && latest.length; step++) {
    const before = tails.length;
    for (const vector of latest) extend(tails, vector);
    latest = tails
      .slice(before)
      .map((vector) => vector.map((entry, j) => (j < head ? 0 : entry / (level - falling[j]))));
  }
  const span = [...others];
  for (let j = 0; j < head; j++) extend(span, unitVector(size, j));
  for (const vector of tails) extend(span, vector);
  return span.slice(others.length);
}

/** Add the part of `vector` that is new to an orthonormal set. It overwrites `vector`. */
function extend(units: Float64Array[], vector: Float64Array): void {
  const size = vector.length;
  const norm = () => Math.sqrt(dot(vector, 0, vector, 0, size));
  const before = norm();
  // The second pass removes the rounding errors of the first.
  for (let pass = 0; pass < 2; pass++) {
    for (const unit of units) axpy(-dot(vector, 0, unit, 0, size), unit, 0, vector, 0, size);
  }
  const length = norm();
  if (length > IN_SPAN * before) units.push(vector.map((entry) => entry / length));
}
