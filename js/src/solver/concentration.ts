import { Gram } from "./gram";
import type { Orthonormaliser } from "./orthonormal";
import { finish, type Steps } from "./steps";
import type { Basis } from "./types";

/** C = UᵀSU for the latest selection, or I − Uᵀ(I − S)U where that takes fewer rows. */
export class Concentration {
  private weights: Float64Array | null = null;
  private gram: Gram | null = null;
  private inverted = false;

  constructor(
    private readonly basis: Basis,
    private readonly orthonormaliser: Orthonormaliser | null,
  ) {}

  /** A copy for a job that pauses, during which this one may be given another selection. */
  copy(): Concentration {
    const { weights, gram, inverted } = this;
    const copy = new Concentration(this.basis, this.orthonormaliser);
    return Object.assign(copy, { weights, inverted, gram: gram?.copy() ?? null });
  }

  /** The lower triangle of C at this bandwidth, row-major. The caller may overwrite it. */
  matrix(weights: Float64Array, bandwidth: number): Float64Array {
    return finish(this.steps(weights, bandwidth));
  }

  *steps(weights: Float64Array, bandwidth: number): Steps<Float64Array> {
    if (weights !== this.weights || !this.gram) {
      const { side, inverted } = smallerSide(weights);
      // Python picks the same side, so a basis that is not quite orthonormal still agrees.
      if (this.gram && inverted === this.inverted) yield* this.gram.reweigh(side, bandwidth);
      else this.gram = new Gram(this.basis, side);
      this.weights = weights;
      this.inverted = inverted;
    }
    const matrix = yield* this.gram.block(bandwidth);
    // The global view is a zero matrix, and must not wait for the orthonormaliser.
    if (this.orthonormaliser && matrix.some((entry) => entry !== 0)) {
      yield* this.orthonormaliser.correct(matrix, bandwidth);
    }
    if (this.inverted) subtractFromIdentity(matrix, bandwidth);
    return matrix;
  }
}

function smallerSide(weights: Float64Array): { side: Float64Array; inverted: boolean } {
  let balance = 0;
  for (let node = 0; node < weights.length; node++) {
    if (weights[node] === 1) balance++;
    else if (weights[node] === 0) balance--;
  }
  const inverted = balance > 0;
  return { side: inverted ? weights.map((weight) => 1 - weight) : weights, inverted };
}

function subtractFromIdentity(matrix: Float64Array, n: number): void {
  for (let at = 0; at < matrix.length; at++) matrix[at] = -matrix[at];
  for (let i = 0; i < n; i++) matrix[i * n + i] += 1;
}
