import { chance as CHANCE } from "../../../slepwidget/scene/shared.json";
import { pickBandwidth, roundUp } from "./bandwidth";
import { Concentration } from "./concentration";
import { EQUAL_CONCENTRATION, type Solution, solve } from "./criteria";
import { clampToUnit, dot, leadingBlock } from "./dense";
import { eigenvalues } from "./eigen";
import { FrameBuilder } from "./frame";
import { Orthonormaliser } from "./orthonormal";
import { shuffle, stratify } from "./shuffle";
import { selectSimilar } from "./similar";
import type { Steps } from "./steps";
import type { Basis, ChanceBand, Frame, FrameRequest } from "./types";
import { mixVectors } from "./vectors";

// Of 199 draws, the 5th from either end bound the middle 95%.
const DRAWS = 199;
const TAIL = 5;
const COARSEST_STEP = 16;

/** The solver's work for one basis, with no worker and no timers. */
export class Engine {
  private readonly orthonormaliser: Orthonormaliser | null;
  private readonly concentration: Concentration;
  private readonly frameBuilder: FrameBuilder;

  /** Without `corrected`, float32 vectors are taken as they are, which splits a tie at μ = 1. */
  constructor(
    private readonly basis: Basis,
    corrected = true,
  ) {
    this.orthonormaliser =
      corrected && basis.vectors instanceof Float32Array ? new Orthonormaliser(basis) : null;
    this.concentration = new Concentration(basis, this.orthonormaliser);
    this.frameBuilder = new FrameBuilder(basis);
  }

  /** Work that later frames would otherwise do when they first need it. */
  *prepare(): Steps<void> {
    if (this.orthonormaliser) yield* this.orthonormaliser.prepare();
  }

  frame(request: FrameRequest): Frame {
    return this.frameBuilder.frame(request, this.solution(request));
  }

  table(request: FrameRequest): Float64Array[] {
    const { concentrations, mixing } = this.solution(request);
    return mixVectors(this.basis, Array.from(concentrations.keys(), mixing));
  }

  *sweep(
    weights: Float64Array,
    take: (bandwidth: number, mu: Float64Array) => void,
    ends = this.basis.tieEnds,
  ): Steps<void> {
    const concentration = this.concentration.copy();
    let widest: Float64Array = new Float64Array();
    let width = 0;
    for (const bandwidth of coarseToFine(ends)) {
      if (bandwidth > width) {
        widest = yield* concentration.steps(weights, bandwidth);
        width = bandwidth;
      }
      const mu = yield* eigenvalues(leadingBlock(widest, width, bandwidth), bandwidth);
      take(bandwidth, mu.map(clampToUnit));
      yield;
    }
  }

  *chance(weights: Float64Array, bandwidth: number): Steps<ChanceBand> {
    const size = roundUp(this.basis.tieEnds, bandwidth);
    const strata = yield* stratify(this.basis.degrees, weights);
    const byRank = Array.from({ length: size }, () => new Float64Array(DRAWS));
    // The band is only drawn, so float32's error of 1e-8 needs no correction.
    const concentration = new Concentration(this.basis, null);
    function* concentrationsOf(selection: Float64Array): Steps<Float64Array> {
      const matrix = yield* concentration.steps(selection, size);
      return (yield* eigenvalues(matrix, size)).map(clampToUnit);
    }
    const squared = (mu: Float64Array) => dot(mu, 0, mu, 0, size);
    let mostSquared = 0;
    for (let draw = 0; draw < DRAWS; draw++) {
      const drawn = yield* shuffle(strata, weights, draw);
      yield;
      const mu = yield* concentrationsOf(drawn);
      for (let k = 0; k < size; k++) byRank[k][draw] = mu[k];
      mostSquared = Math.max(mostSquared, squared(mu));
    }
    const own = yield* concentrationsOf(weights);
    const asLarge = byRank[0].filter((mu) => mu >= own[0] - EQUAL_CONCENTRATION).length;
    const p = (1 + asLarge) / (1 + DRAWS);
    for (const draws of byRank) draws.sort();
    return {
      low: Float64Array.from(byRank, (draws) => draws[TAIL - 1]),
      high: Float64Array.from(byRank, (draws) => draws[DRAWS - TAIL]),
      p,
      likeChance: p > CHANCE.level && squared(own) <= mostSquared + CHANCE.equal,
    };
  }

  similar(weights: Float64Array, bandwidth: number): Float64Array {
    return selectSimilar(this.basis, roundUp(this.basis.tieEnds, bandwidth), weights);
  }

  private solution({ weights, bandwidth, criterion }: FrameRequest): Solution {
    const { basis } = this;
    if (weights.length !== basis.nodes) {
      throw new Error(`There are ${weights.length} weights for ${basis.nodes} nodes.`);
    }
    const size = roundUp(basis.tieEnds, bandwidth ?? pickBandwidth(basis, weights));
    return solve(basis, size, criterion, this.concentration.matrix(weights, size));
  }
}

/** Every 16th up to the last, then those halfway between, and so on. */
function coarseToFine(ends: number[]): Set<number> {
  const order = new Set<number>();
  for (let step = COARSEST_STEP; step >= 1; step /= 2) {
    for (let k = (ends.length - 1) % step; k < ends.length; k += step) order.add(ends[k]);
  }
  return order;
}
