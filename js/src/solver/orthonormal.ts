/** Correcting for the rounding of a basis that was sent as float32 or in a page. */
import { axpy, dot } from "./dense";
import { Gram } from "./gram";
import type { Steps } from "./steps";
import type { Basis } from "./types";

/**
 * Rounding leaves U orthonormal to only 1e-8 or 1e-11, which would split the tie at μ = 1.
 * With UᵀU = LLᵀ, the columns of U L⁻ᵀ are orthonormal again. L is applied to the small
 * matrices, so U is never rewritten, and only the block of L that a bandwidth needs is built.
 * The vectors drawn are not corrected, since the change would be as small as the rounding.
 */
export class Orthonormaliser {
  private readonly gram: Gram;
  private readonly stride: number;
  private readonly factor: Float64Array;
  private factored = 0;

  constructor(basis: Basis) {
    this.gram = new Gram(basis, new Float64Array(basis.nodes).fill(1));
    this.stride = basis.values.length;
    this.factor = new Float64Array(this.stride ** 2);
  }

  /** G ← L⁻¹ G L⁻ᵀ, for the lower triangle of a symmetric G. */
  *correct(matrix: Float64Array, n: number): Steps<void> {
    yield* this.extend(n);
    for (let i = 0; i < n; i++) for (let j = 0; j < i; j++) matrix[j * n + i] = matrix[i * n + j];
    for (let i = 0; i < n; i++) {
      this.forwardSubstitute(matrix, i * n, n);
      if (i % 16 === 0) yield;
    }
    for (let i = 0; i < n; i++) {
      const start = i * this.stride;
      for (let j = 0; j < i; j++) axpy(-this.factor[start + j], matrix, j * n, matrix, i * n, i);
      for (let j = 0; j < i; j++) {
        matrix[i * n + j] /= this.factor[start + i];
        matrix[j * n + i] = matrix[i * n + j];
      }
      matrix[i * n + i] -= dot(this.factor, start, matrix, i * n, i);
      matrix[i * n + i] /= this.factor[start + i];
      if (i % 16 === 0) yield;
    }
  }

  /** Go on with the Cholesky factorisation until L has `size` rows. */
  private *extend(size: number): Steps<void> {
    if (size <= this.factored) return;
    const gram = yield* this.gram.block(size);
    const { factor, stride } = this;
    for (; this.factored < size; this.factored++) {
      const i = this.factored;
      const start = i * stride;
      factor.set(gram.subarray(i * size, i * size + i), start);
      this.forwardSubstitute(factor, start, i);
      factor[start + i] = Math.sqrt(gram[i * size + i] - dot(factor, start, factor, start, i));
    }
  }

  /** x ← L⁻¹x, for the `length` entries of `x` from `start`. */
  private forwardSubstitute(x: Float64Array, start: number, length: number): void {
    const { factor, stride } = this;
    for (let i = 0; i < length; i++) {
      x[start + i] = (x[start + i] - dot(factor, i * stride, x, start, i)) / factor[i * stride + i];
    }
  }
}
