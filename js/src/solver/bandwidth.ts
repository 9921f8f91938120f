/** The bandwidth to use when none is given, as in slepwidget/spectral/bandwidth.py. */
import type { Basis } from "./types";

const SMALLEST_AUTOMATIC = 3;
const WITHOUT_SELECTION = 50;
const TARGET_TRACE = 5;
// A symmetric graph meets the target exactly, so rounding errors must not change the result.
const TRACE_SLACK = 1e-6;
// The target is usually reached early, so the later columns are read only if they are needed.
const COLUMNS_AT_ONCE = 32;

/** The end of the tie that `bandwidth` falls in, or the last end if it is past them all. */
export function roundUp(tieEnds: readonly number[], bandwidth: number): number {
  return tieEnds.find((end) => end >= bandwidth) ?? tieEnds[tieEnds.length - 1];
}

/** The Σμ at which the automatic bandwidth stops, for weights with this sum. */
export function targetTrace(total: number): number {
  return Math.min(TARGET_TRACE, total / 4) * (1 - TRACE_SLACK);
}

/** The smallest W ≥ 3 at which Σμ reaches min(5, Σweights/4). With no selection, min(50, N/4). */
export function pickBandwidth(basis: Basis, weights: Float64Array): number {
  const limit = Math.min(basis.autoLimit, basis.values.length);
  let total = 0;
  for (let node = 0; node < weights.length; node++) total += weights[node];
  const wanted =
    total > 0
      ? columnsReaching(basis, weights, targetTrace(total), limit)
      : Math.min(WITHOUT_SELECTION, Math.floor(basis.nodes / 4));
  return roundUp(basis.tieEnds, Math.min(Math.max(wanted, SMALLEST_AUTOMATIC), limit));
}

function columnsReaching(
  basis: Basis,
  weights: Float64Array,
  target: number,
  limit: number,
): number {
  const { vectors, nodes } = basis;
  const stride = basis.values.length;
  let trace = 0;
  for (let start = 0; start < limit; start += COLUMNS_AT_ONCE) {
    const diagonal = new Float64Array(Math.min(COLUMNS_AT_ONCE, limit - start));
    for (let node = 0; node < nodes; node++) {
      const weight = weights[node];
      if (weight === 0) continue;
      for (let k = 0, at = node * stride + start; k < diagonal.length; k++, at++) {
        diagonal[k] += weight * vectors[at] * vectors[at];
      }
    }
    for (let k = 0; k < diagonal.length; k++) {
      trace += diagonal[k];
      if (trace >= target) return start + k + 1;
    }
  }
  return limit;
}
