/** A selection's μ beside those of random selections, as Python's `analysis.chance` gives. */
import { Concentration } from "./concentration";
import { EQUAL_CONCENTRATION } from "./criteria";
import { dot } from "./dense";
import { shuffle, stratify } from "./shuffle";
import type { Steps } from "./steps";
import type { Basis, ChanceBand } from "./types";

// Of 199 draws, the 5th from either end bound the middle 95%.
const DRAWS = 199;
const TAIL = 5;

export function* chanceBand(basis: Basis, size: number, weights: Float64Array): Steps<ChanceBand> {
  // The chance band is only drawn, so float32's error of 1e-8 needs no correction.
  const concentration = new Concentration(basis, null);
  const strata = yield* stratify(basis.degrees, weights);
  const samples: Float64Array[] = [];
  for (let draw = 0; draw < DRAWS; draw++) {
    const drawn = yield* shuffle(strata, weights, draw);
    yield;
    samples.push(yield* concentration.values(drawn, size));
  }
  const least = meanConcentration(yield* concentration.values(weights, size)) - EQUAL_CONCENTRATION;
  const asLarge = samples.filter((mu) => meanConcentration(mu) >= least).length;
  const byRank = Array.from(samples[0], (_, k) => Float64Array.from(samples, (mu) => mu[k]).sort());
  return {
    low: Float64Array.from(byRank, (draws) => draws[TAIL - 1]),
    high: Float64Array.from(byRank, (draws) => draws[DRAWS - TAIL]),
    p: (1 + asLarge) / (1 + DRAWS),
  };
}

/** Σμ²/Σμ */
function meanConcentration(mu: Float64Array): number {
  const trace = mu.reduce((a, b) => a + b);
  return dot(mu, 0, mu, 0, mu.length) / Math.max(trace, EQUAL_CONCENTRATION);
}
