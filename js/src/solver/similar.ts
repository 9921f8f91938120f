/** Growing a selection by similarity in the band, as Python's `analysis.select_similar` does. */
import type { Basis } from "./types";

const SIMILARITY_TO_ONE_NODE = 0.5;
const LEAST_SIMILARITY = 0.1;
// A row with less energy in the band has only rounding errors there.
const OUT_OF_BAND = 1e-16;
const ROUNDING = 1e-9;

/**
 * The weights, with 1 for each other node that is as similar as the lower quartile of the selected
 * nodes. A node's similarity is the cosine of its row with the sum of the other selected rows.
 */
export function selectSimilar(basis: Basis, size: number, weights: Float64Array): Float64Array {
  const { vectors } = basis;
  const stride = basis.values.length;
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  const selected = [...weights.keys()].filter((node) => weights[node] > 0);
  const centre = new Float64Array(size);
  for (const node of selected) {
    const share = weights[node] / heaviest;
    for (let k = 0; k < size; k++) centre[k] += share * vectors[node * stride + k];
  }
  const cosineWithOthers = (node: number) => {
    const share = weights[node] / heaviest;
    let [product, own, others] = [0, 0, 0];
    for (let k = 0; k < size; k++) {
      const entry = vectors[node * stride + k];
      const rest = centre[k] - share * entry;
      product += entry * rest;
      own += entry * entry;
      others += rest * rest;
    }
    return Math.min(own, others) > OUT_OF_BAND ? product / Math.sqrt(own * others) : 0;
  };
  const quartile = Float64Array.from(selected, cosineWithOthers).sort()[(selected.length - 1) >> 2];
  const least =
    selected.length === 1 ? SIMILARITY_TO_ONE_NODE : Math.max(quartile, LEAST_SIMILARITY);
  return weights.map(
    (weight, node) => weight || Number(cosineWithOthers(node) >= least - ROUNDING),
  );
}
