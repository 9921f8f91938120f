/** The concentration matrix, as in slepwidget/spectral/concentration.py. */
import { clampToUnit, dot, quadratic } from "./dense";
import { decompose, type Eigen, eigenvalues } from "./eigen";
import { Gram } from "./gram";
import { decomposeRows, rowProducts } from "./low-rank";
import type { Orthonormaliser } from "./orthonormal";
import { finish, type Steps } from "./steps";
import type { Basis } from "./types";

/** One selection's C at one bandwidth. */
export interface Problem {
  /** Its lower triangle, row-major. The caller may overwrite it. */
  matrix(): Float64Array;
  eigen(): Eigen;
  /** vᵀCv */
  energy(mixture: Float64Array): number;
}

/** Whether the problem is solved on the selected rows. Python's `few_rows` has the same limit. */
export function hasFewRows(selected: number, size: number): boolean {
  return 2 * selected <= size;
}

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

  problem(weights: Float64Array, size: number): Problem {
    const matrix = () => finish(this.matrix(weights, size));
    const rows = this.fewRows(weights, size);
    if (rows) {
      const energy = (v: Float64Array) =>
        rows.reduce((sum, row) => sum + dot(row, 0, v, 0, size) ** 2, 0);
      return { matrix, eigen: () => decomposeRows(rows, size), energy };
    }
    let kept: Float64Array | undefined;
    const energy = (v: Float64Array) => {
      kept ??= matrix();
      return quadratic(kept, v);
    };
    return { matrix, eigen: () => decompose(matrix(), size), energy };
  }

  /** The concentrations alone, largest first. */
  *values(weights: Float64Array, size: number): Steps<Float64Array> {
    const rows = this.fewRows(weights, size);
    const matrix = rows ? rowProducts(rows) : yield* this.matrix(weights, size);
    const mu = new Float64Array(size);
    mu.set(yield* eigenvalues(matrix, rows?.length ?? size));
    return mu.map(clampToUnit);
  }

  /** The selected rows R of S^½U, if `hasFewRows`. C = RᵀR then has the eigenvalues of RRᵀ. */
  private fewRows(weights: Float64Array, size: number): Float64Array[] | null {
    // The correction for rounding is made on C.
    if (this.orthonormaliser) return null;
    const selected: number[] = [];
    for (let node = 0; node < weights.length; node++) {
      if (weights[node] !== 0 && !hasFewRows(selected.push(node), size)) return null;
    }
    const { vectors, values } = this.basis;
    return selected.map((node) => {
      const row = new Float64Array(
        vectors.subarray(node * values.length, node * values.length + size),
      );
      const root = Math.sqrt(weights[node]);
      return root === 1 ? row : row.map((entry) => entry * root);
    });
  }

  /** The lower triangle of C at this bandwidth, row-major. The caller may overwrite it. */
  private *matrix(weights: Float64Array, bandwidth: number): Steps<Float64Array> {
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
