/** The choices that make vectors repeatable, as in slepwidget/spectral/conventions.py. */
import { axpy, combine, dot } from "./dense";
import type { Basis } from "./types";

const NEGLIGIBLE_RESIDUAL = 1e-6;
const NEGLIGIBLE_CUBE_SUM = 1e-5;
const LARGE_ENTRY = 0.3;
const ROUNDING = 1e-14;

/**
 * The canonical basis of a tied subspace: Gram–Schmidt on the projections of e₁, e₂, …, skipping
 * residuals below 1e-6. `span` and the result hold mixtures: coefficients of the basis's columns.
 */
export function settleByNodeOrder(basis: Basis, span: Float64Array[]): Float64Array[] {
  const { vectors } = basis;
  const stride = basis.values.length;
  const size = span.length;
  // The loop may have to visit every node, so it reads only the few columns that the tie uses.
  const columns = Array.from(span[0].keys()).filter((j) =>
    span.some((mixture) => Math.abs(mixture[j]) > ROUNDING),
  );
  const shares = columns.map((j) => Float64Array.from(span, (mixture) => mixture[j]));
  const found: Float64Array[] = [];
  const row = new Float64Array(size);
  for (let node = 0; node < basis.nodes && found.length < size; node++) {
    row.fill(0);
    for (let k = 0; k < columns.length; k++) {
      const entry = vectors[node * stride + columns[k]];
      if (entry !== 0) axpy(entry, shares[k], 0, row, 0, size);
    }
    if (norm(row) < NEGLIGIBLE_RESIDUAL) continue;
    removeProjections(row, found);
    if (norm(row) < NEGLIGIBLE_RESIDUAL) continue;
    // Dividing by a small residual would magnify the first pass's rounding errors.
    removeProjections(row, found);
    const length = norm(row);
    found.push(row.map((entry) => entry / length));
  }
  return found.map((amounts) => combine(span, amounts));
}

/** The sign of the sum of cubed entries or, where that is nearly 0, of the first large entry. */
export function sign(vector: Float64Array): number {
  let cubes = 0;
  for (let i = 0; i < vector.length; i++) cubes += vector[i] * vector[i] * vector[i];
  if (Math.abs(cubes) > NEGLIGIBLE_CUBE_SUM) return Math.sign(cubes);
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i]));
  return (vector.find((entry) => Math.abs(entry) > LARGE_ENTRY * largest) ?? 0) < 0 ? -1 : 1;
}

function norm(vector: Float64Array): number {
  return Math.sqrt(dot(vector, 0, vector, 0, vector.length));
}

function removeProjections(row: Float64Array, units: Float64Array[]): void {
  for (const unit of units) axpy(-dot(row, 0, unit, 0, row.length), unit, 0, row, 0, row.length);
}
