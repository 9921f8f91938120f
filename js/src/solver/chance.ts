/** A selection's μ beside those of random selections, as Python's `analysis.chance` gives. */
import { chance as CHANCE } from "../../../slepwidget/scene/shared.json";
import { Concentration } from "./concentration";
import { EQUAL_CONCENTRATION } from "./criteria";
import { clampToUnit, dot } from "./dense";
import { eigenvalues } from "./eigen";
import { shuffle, stratify } from "./shuffle";
import type { Steps } from "./steps";
import type { Basis, ChanceBand } from "./types";

// Of 199 draws, the 5th from either end bound the middle 95%.
const DRAWS = 199;
const TAIL = 5;

export function* chanceBand(basis: Basis, size: number, weights: Float64Array): Steps<ChanceBand> {
  // The chance band is only drawn, so float32's error of 1e-8 needs no correction.
  const concentration = new Concentration(basis, null);
  function* concentrationsOf(selection: Float64Array): Steps<Float64Array> {
    const matrix = yield* concentration.steps(selection, size);
    return (yield* eigenvalues(matrix, size)).map(clampToUnit);
  }

  const strata = yield* stratify(basis.degrees, weights);
  const samples: Float64Array[] = [];
  for (let draw = 0; draw < DRAWS; draw++) {
    const drawn = yield* shuffle(strata, weights, draw);
    yield;
    samples.push(yield* concentrationsOf(drawn));
  }
  const own = yield* concentrationsOf(weights);
  const asLarge = samples.filter((mu) => mu[0] >= own[0] - EQUAL_CONCENTRATION).length;
  const p = (1 + asLarge) / (1 + DRAWS);
  const byRank = Array.from(own, (_, k) => Float64Array.from(samples, (mu) => mu[k]).sort());
  const sumOfSquares = (mu: Float64Array) => dot(mu, 0, mu, 0, size);
  const mostByChance = Math.max(...samples.map(sumOfSquares));
  return {
    low: Float64Array.from(byRank, (draws) => draws[TAIL - 1]),
    high: Float64Array.from(byRank, (draws) => draws[DRAWS - TAIL]),
    p,
    likeChance: p > CHANCE.level && sumOfSquares(own) <= mostByChance + CHANCE.equal,
  };
}
