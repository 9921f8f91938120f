/** Every task of the solver on one basis, with no worker. focused.ts adapts it to a focused one. */
import { pickBandwidth, roundUp } from "./bandwidth";
import { chanceBand } from "./chance";
import { Concentration } from "./concentration";
import { type Solution, solve } from "./criteria";
import { FrameBuilder } from "./frame";
import { Orthonormaliser } from "./orthonormal";
import { selectSimilar } from "./similar";
import type { Steps } from "./steps";
import type { Basis, ChanceBand, Frame, FrameRequest, TakeColumn } from "./types";
import { mixVectors } from "./vectors";

const COARSEST_STEP = 16;
/** Two μ above this may be a tie at 1, which rounding splits unless it is corrected. */
const NEARLY_ONE = 1 - 1e-6;

export class Engine {
  private concentration: Concentration;
  /** The correction for a rounded basis can take seconds, so it waits until a tie needs it. */
  private isUncorrected: boolean;
  private readonly frameBuilder: FrameBuilder;

  constructor(private readonly basis: Basis) {
    this.concentration = new Concentration(basis, null);
    this.isUncorrected = !!basis.isRounded;
    this.frameBuilder = new FrameBuilder(basis);
  }

  frame(request: FrameRequest): Frame {
    return this.frameBuilder.frame(request, this.solution(request));
  }

  table(request: FrameRequest, most = Infinity): Float64Array[] {
    const { concentrations, mixing } = this.solution(request);
    return mixVectors(this.basis, [...concentrations.keys()].slice(0, most).map(mixing));
  }

  *sweep(weights: Float64Array, bandwidths: number[], take: TakeColumn): Steps<void> {
    const concentration = this.concentration.copy();
    for (const bandwidth of coarseToFine(bandwidths)) {
      take(bandwidth, yield* concentration.values(weights, bandwidth));
      yield;
    }
  }

  chance(weights: Float64Array, bandwidth: number): Steps<ChanceBand> {
    return chanceBand(this.basis, roundUp(this.basis.tieEnds, bandwidth), weights);
  }

  similar(weights: Float64Array, bandwidth: number): Float64Array {
    return selectSimilar(this.basis, roundUp(this.basis.tieEnds, bandwidth), weights);
  }

  private solution(request: FrameRequest): Solution {
    const { weights, bandwidth, criterion } = request;
    const { basis } = this;
    if (weights.length !== basis.nodes) {
      throw new Error(`There are ${weights.length} weights for ${basis.nodes} nodes.`);
    }
    const size = roundUp(basis.tieEnds, bandwidth ?? pickBandwidth(basis, weights));
    const solution = solve(basis, size, criterion, this.concentration.problem(weights, size));
    if (!this.isUncorrected || solution.concentrations.filter((mu) => mu > NEARLY_ONE).length < 2)
      return solution;
    this.isUncorrected = false;
    this.concentration = new Concentration(basis, new Orthonormaliser(basis));
    return this.solution(request);
  }
}

/** Every 16th bandwidth, counted back from the last, then those halfway between, and so on. */
function coarseToFine(ends: number[]): Set<number> {
  const order = new Set<number>();
  for (let step = COARSEST_STEP; step >= 1; step /= 2) {
    for (let k = (ends.length - 1) % step; k < ends.length; k += step) order.add(ends[k]);
  }
  return order;
}
