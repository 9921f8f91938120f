/** The concentration matrix, as in slepwidget/spectral/concentration.py. */
import { Gram } from "./gram";
import type { Orthonormaliser } from "./orthonormal";
import { finish, type Steps } from "./steps";
import type { Basis } from "./types";

/** C = UᵀSU, for the basis U and the latest weights S. It is I − Uᵀ(I − S)U if that is cheaper. */
export class Concentration {
  private weights: Float64Array | null = null;
  private gram: Gram | null = null;
  private isComplement = false;

  constructor(
    private readonly basis: Basis,
    private readonly orthonormaliser: Orthonormaliser | null,
  ) {}

  /** A copy for a job that pauses, during which this one may be given another selection. */
  copy(): Concentration {
    const { weights, gram, isComplement } = this;
    const copy = new Concentration(this.basis, this.orthonormaliser);
    return Object.assign(copy, { weights, isComplement, gram: gram?.copy() ?? null });
  }

  /** The lower triangle of C at this bandwidth, row-major. The caller may overwrite it. */
  matrix(weights: Float64Array, bandwidth: number): Float64Array {
    return finish(this.steps(weights, bandwidth));
  }

  *steps(weights: Float64Array, bandwidth: number): Steps<Float64Array> {
    if (weights !== this.weights || !this.gram) {
      const { side, isComplement } = smallerSide(weights);
      // Python takes the complement in the same cases, so both agree even if UᵀU is not quite I.
      if (this.gram && isComplement === this.isComplement)
        yield* this.gram.reweigh(side, bandwidth);
      else this.gram = new Gram(this.basis, side);
      this.weights = weights;
      this.isComplement = isComplement;
    }
    const matrix = yield* this.gram.block(bandwidth);
    // With nothing selected the matrix is zero, which needs no correction.
    if (this.orthonormaliser && matrix.some((entry) => entry !== 0)) {
      yield* this.orthonormaliser.correct(matrix, bandwidth);
    }
    if (this.isComplement) subtractFromIdentity(matrix, bandwidth);
    return matrix;
  }
}

/** The weights, or their complement if that has fewer rows that are not zero. */
function smallerSide(weights: Float64Array): { side: Float64Array; isComplement: boolean } {
  let onesOverZeros = 0;
  for (let node = 0; node < weights.length; node++) {
    if (weights[node] === 1) onesOverZeros++;
    else if (weights[node] === 0) onesOverZeros--;
  }
  const isComplement = onesOverZeros > 0;
  return { side: isComplement ? weights.map((weight) => 1 - weight) : weights, isComplement };
}

function subtractFromIdentity(matrix: Float64Array, n: number): void {
  for (let at = 0; at < matrix.length; at++) matrix[at] = -matrix[at];
  for (let i = 0; i < n; i++) matrix[i * n + i] += 1;
}
