/** The criteria and their ties, as in slepwidget/spectral/criteria.py. */
import { operators as OPERATORS } from "../../../slepwidget/scene/shared.json";
import type { Problem } from "./concentration";
import { settleByNodeOrder } from "./conventions";
import { clampToUnit, combine, dot, unitVector } from "./dense";
import { decompose, type Eigen } from "./eigen";
import { leadingBeside } from "./low-rank";
import type { Basis, Criterion, Operator } from "./types";

/** A vector is concentrated above this. The margin keeps an exact ½ out. */
export const CONCENTRATED = 0.5 + 1e-6;

// Values within these of each other are tied. The second is a share of the largest eigenvalue.
export const EQUAL_CONCENTRATION = 1e-10;
const EQUAL_EIGENVALUE = 1e-9;
// Enough for two axes and a colour, after skipping the vectors of some small components.
const FEW_VECTORS = 12;
const FEWEST_MODES = 2; // A picture needs two axes.

/** The coefficients of the columns in ±sₖ (its "mixture"), for k from 0. Computed lazily. */
export type Mixing = (k: number) => Float64Array;

export interface Solution {
  concentrations: Float64Array;
  mixing: Mixing;
}

interface Definition {
  solve(band: Band, problem: Problem): Solution;
  needsLaplacian?: boolean;
}

const DEFINITIONS: Record<Criterion, Definition> = {
  concentration: { solve: byConcentration },
  local: { solve: byLocalModes },
  distance: { solve: byDistance, needsLaplacian: true },
};

export function isDefinedFor(criterion: Criterion, operator: Operator): boolean {
  return !OPERATORS[operator].largest_first || !DEFINITIONS[criterion].needsLaplacian;
}

export function solve(
  basis: Basis,
  bandwidth: number,
  criterion: Criterion,
  problem: Problem,
): Solution {
  if (!isDefinedFor(criterion, basis.operator)) {
    throw new Error(`The criterion '${criterion}' needs a Laplacian.`);
  }
  return DEFINITIONS[criterion].solve(new Band(basis, bandwidth), problem);
}

/** The default criterion: C v = μ v. */
function byConcentration(band: Band, problem: Problem): Solution {
  const eigen = problem.eigen();
  return { concentrations: eigen.values.map(clampToUnit), mixing: band.ranked(eigen) };
}

/** Diagonalises the operator on the span of the concentrated vectors. The rest are unchanged. */
function byLocalModes(band: Band, problem: Problem): Solution {
  const eigen = problem.eigen();
  const mu = eigen.values.map(clampToUnit);
  const concentrated = mu.filter((value) => value > CONCENTRATED).length;
  const fewest = Math.min(Math.max(concentrated, FEWEST_MODES), band.size);
  const [, count] = tieAround(mu, fewest - 1, EQUAL_CONCENTRATION);
  const modes = band.byOperator(count, () => eigen.vectors(0, count));
  const others = band.ranked(eigen);
  return {
    concentrations: mu.map((value, k) =>
      k < count ? clampToUnit(problem.energy(modes(k))) : value,
    ),
    mixing: (k) => (k < count ? modes(k) : others(k)),
  };
}

/** Embedded distance: Λ^½ C Λ^½ v = ξ v. */
function byDistance(band: Band, problem: Problem): Solution {
  const { size } = band;
  const matrix = problem.matrix();
  const largest = Math.max(0, ...band.values) || 1;
  const roots = band.values.map((value) => Math.sqrt(Math.max(value, 0) / largest));
  const scaled = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) scaled[i * size + j] = roots[i] * matrix[i * size + j] * roots[j];
  }
  const mixing = band.ranked(allAtOnce(decompose(scaled, size)));
  return { concentrations: roots.map((_, k) => clampToUnit(problem.energy(mixing(k)))), mixing };
}

/** The first W eigenpairs of a basis. */
class Band {
  /** The members of a tie share one value, so rounding cannot order them. */
  readonly values: Float64Array;
  private readonly falling: Float64Array;

  constructor(
    readonly basis: Basis,
    readonly size: number,
  ) {
    this.values = basis.values.slice(0, size);
    let start = 0;
    // In a focused basis, the values between two `tieEnds` need not be equal, so they are kept.
    for (const end of basis.focus ? [] : basis.tieEnds) {
      this.values.fill(basis.values[start], start, end);
      start = end;
    }
    const sign = OPERATORS[basis.operator].largest_first ? 1 : -1;
    this.falling = this.values.map((value) => sign * value);
  }

  /** The eigenvectors of a matrix between 0 and I, with its ties ordered by the operator. */
  ranked(eigen: Eigen): Mixing {
    return tieByTie(eigen.values.map(clampToUnit), EQUAL_CONCENTRATION, (from, to) => {
      const isLongLastTie = from > 0 && to === this.size && 2 * from <= to;
      if (isLongLastTie) return this.byOperatorBeside(eigen.vectors(0, from));
      if (to - from > 1 || this.size === 1)
        return this.byOperator(to - from, () => eigen.vectors(from, to));
      const [only] = eigen.vectors(from, to);
      return () => only;
    });
  }

  /** `byOperator` for all that is orthogonal to `others`. A picture needs only its first few. */
  private byOperatorBeside(others: Float64Array[]): Mixing {
    const solved = new Map<number, Mixing>();
    return (k) => {
      const wanted = k < FEW_VECTORS ? FEW_VECTORS : this.size;
      if (!solved.has(wanted)) {
        const span = leadingBeside(others, this.falling, wanted);
        solved.set(
          wanted,
          this.byOperator(span.length, () => span),
        );
      }
      return (solved.get(wanted) as Mixing)(k);
    };
  }

  /** The basis of a span that diagonalises the operator, with node order breaking ties. */
  byOperator(count: number, getSpan: () => Float64Array[]): Mixing {
    const { size, values, falling, basis } = this;
    if (count === size) return (k) => unitVector(size, k);
    const span = getSpan();
    const matrix = new Float64Array(count * count);
    const image = new Float64Array(size);
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < size; j++) image[j] = falling[j] * span[i][j];
      for (let j = 0; j <= i; j++) matrix[i * count + j] = dot(image, 0, span[j], 0, size);
    }
    const eigen = decompose(matrix, count);
    const tolerance = EQUAL_EIGENVALUE * Math.max(...values.map(Math.abs));
    return tieByTie(eigen.values, tolerance, (from, to) => {
      const tied = eigen.vectors(from, to).map((amounts) => combine(span, amounts));
      const settled = tied.length > 1 ? settleByNodeOrder(basis, tied) : tied;
      return (k) => settled[k];
    });
  }
}

/** Calls `resolve` once for each tie that is asked about. A value on its own is a tie of one. */
function tieByTie(
  values: Float64Array,
  tolerance: number,
  resolve: (from: number, to: number) => Mixing,
): Mixing {
  const resolved = new Map<number, Mixing>();
  return (k) => {
    const [from, to] = tieAround(values, k, tolerance);
    const tie = resolved.get(from) ?? resolve(from, to);
    resolved.set(from, tie);
    return tie(k - from);
  };
}

/** The start and the end of the tie that holds value k. */
function tieAround(falling: Float64Array, k: number, tolerance: number): [number, number] {
  let from = k;
  let to = k + 1;
  while (from > 0 && falling[from - 1] - falling[from] <= tolerance) from--;
  while (to < falling.length && falling[to - 1] - falling[to] <= tolerance) to++;
  return [from, to];
}

/** When every vector is needed, `Eigen.vectors` is quicker in one call than in one for each. */
function allAtOnce(eigen: Eigen): Eigen {
  const all = eigen.vectors(0, eigen.values.length);
  return { values: eigen.values, vectors: (from, to) => all.slice(from, to) };
}
