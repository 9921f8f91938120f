/** What one picture needs of a solution, as in slepwidget/scene/frame.py. */
import { operators as OPERATORS } from "../../../slepwidget/scene/shared.json";
import { CONCENTRATED, type Solution } from "./criteria";
import { dot } from "./dense";
import {
  AUTOMATIC,
  type Axes,
  type Basis,
  type Criterion,
  type Frame,
  type FrameRequest,
  type NamedVector,
  type Operator,
  type VectorName,
} from "./types";
import { basisColumn, mixVectors } from "./vectors";

// With less of its energy on `Selection.main`, a vector would draw that component as a dot.
const LEAST_VISIBLE_ENERGY = 0.01;
// Two μ that differ by less than this can swap when the selection or W changes a little.
const NEARLY_EQUAL = 0.02;
// Weights that sum to 12, and to 1.5% of the nodes, give about three concentrated vectors.
const LARGE_TOTAL = 12;
const LARGE_SHARE = 0.015;

interface Selection {
  weights: Float64Array;
  total: number;
  /** Every node has the same weight, so the vectors are the plain eigenvectors. */
  isUniform: boolean;
  /** The connected component with most of the selection or, if that is empty, the largest. */
  main: number;
}

/** The two vectors, if the setting names them. */
export function namedAxes(axes: Axes): VectorName[] | null {
  return Array.isArray(axes) ? axes : null;
}

/** Whether a selection gets the branch view. Another criterion is chosen to see its own vectors. */
export function wantsBranches(
  axes: Axes,
  weights: Float64Array,
  operator: Operator,
  criterion: Criterion,
): boolean {
  if (axes !== null) return axes === "branches" && weights.some(Boolean);
  const isDefault = OPERATORS[operator].finds_communities && criterion === "concentration";
  return isDefault && weights.some((weight) => weight !== weights[0]);
}

/** Whether the nodes are drawn round a circle of branches, and not at `x` and `y`. */
export function isRadial({ branches }: Frame): boolean {
  return !!branches && !branches.fitsPlane;
}

export class FrameBuilder {
  private readonly componentSizes: Float64Array;
  private selection: Selection | null = null;
  /** The nodes of a component or, if those are most of the nodes, the others. */
  private side: { component: number; isOutside: boolean; nodes: number[] } | null = null;

  constructor(private readonly basis: Basis) {
    const { components } = basis;
    this.componentSizes = new Float64Array(components.reduce((a, b) => Math.max(a, b), 0) + 1);
    for (let node = 0; node < basis.nodes; node++) this.componentSizes[components[node]]++;
  }

  frame(request: FrameRequest, solution: Solution): Frame {
    if (this.selection?.weights !== request.weights)
      this.selection = this.describe(request.weights);
    const { selection } = this;
    const mu = solution.concentrations;
    const [x, y, colour] = this.defaultView(selection, solution, request.colorVector);
    const axes = namedAxes(request.axes) ?? [`s${x + 1}`, `s${y + 1}`];
    const byDefault = colour === null ? null : `s${colour + 1}`;
    const colorVector = request.colorVector === AUTOMATIC ? byDefault : request.colorVector;
    const vectors = this.named(
      colorVector === null ? axes : [...axes, colorVector],
      selection,
      solution,
    );
    return {
      bandwidth: mu.length,
      exact: true,
      branches: null,
      concentrations: mu,
      shannonNumber: (mu.length * selection.total) / this.basis.nodes,
      x: vectors[0],
      y: vectors[1],
      colorVector: vectors[2] ?? null,
      unstableAxes:
        request.criterion === "concentration" &&
        !selection.isUniform &&
        mu[y + 1] > CONCENTRATED &&
        mu[y] - mu[y + 1] < NEARLY_EQUAL,
    };
  }

  private describe(weights: Float64Array): Selection {
    const { components } = this.basis;
    const shares = new Float64Array(this.componentSizes.length);
    const { nodes, graphNodes = nodes } = this.basis;
    let isUniform = nodes === graphNodes;
    for (let node = 0; node < weights.length; node++) {
      shares[components[node]] += weights[node];
      if (weights[node] !== weights[0]) isUniform = false;
    }
    const total = shares.reduce((a, b) => a + b);
    const amounts = total > 0 ? shares : this.componentSizes;
    const main = amounts.indexOf(amounts.reduce((a, b) => Math.max(a, b)));
    return { weights, total, isUniform, main };
  }

  /** The columns for x, y and the colour. A column past the bandwidth is drawn as zeros. */
  private defaultView(
    selection: Selection,
    solution: Solution,
    colorVector: VectorName | null,
  ): [number, number, number | null] {
    const mu = solution.concentrations;
    const { operator, startsWithCamps } = this.basis;
    const findsCommunities = OPERATORS[operator].finds_communities || startsWithCamps;
    const wanted = findsCommunities ? 2 : 3;
    let isVisible = this.visibility(selection.main, solution);
    if (!firstFew(1, mu.length, isVisible).length) isVisible = () => true;
    const visible = firstFew(wanted, mu.length, isVisible);
    const [first, second, third] = [...visible, mu.length, mu.length + 1];
    if (findsCommunities) return [first, second, null];
    // A Laplacian's first eigenvector shows no structure, so the axes start from its second.
    if (selection.isUniform) return [second, third, null];
    // Nothing here depends on the bandwidth, so the knob never changes what is drawn.
    const { nodes, graphNodes = nodes } = this.basis;
    const large = selection.total >= Math.max(LARGE_TOTAL, LARGE_SHARE * graphNodes);
    const firstIsColour = colorVector === AUTOMATIC || colorVector === "s1";
    return large && firstIsColour ? [second, third, first] : [first, second, null];
  }

  /** A test of whether vector k has enough of its energy on the component to be drawn. */
  private visibility(component: number, solution: Solution): (k: number) => boolean {
    if (this.componentSizes.length === 1) return () => true;
    const { components, vectors, values } = this.basis;
    if (this.side?.component !== component) {
      const isOutside = 2 * this.componentSizes[component] > components.length;
      const nodes = [...components.keys()].filter(
        (i) => (components[i] !== component) === isOutside,
      );
      this.side = { component, isOutside, nodes };
    }
    const { isOutside, nodes } = this.side;
    return (k) => {
      const mixture = solution.mixing(k);
      let energy = 0;
      for (const node of nodes) {
        let entry = 0;
        for (let j = 0; j < mixture.length; j++)
          entry += vectors[node * values.length + j] * mixture[j];
        energy += entry * entry;
      }
      return (isOutside ? 1 - energy : energy) > LEAST_VISIBLE_ENERGY;
    };
  }

  private named(names: VectorName[], selection: Selection, solution: Solution): NamedVector[] {
    const { basis } = this;
    const mu = solution.concentrations;
    const slepians = names.filter((name) => name[0] === "s" && columnOf(name) < mu.length);
    const mixed = mixVectors(basis, slepians.map(columnOf).map(solution.mixing));
    return names.map((name) => {
      const column = columnOf(name);
      if (slepians.includes(name)) {
        const values = new Float32Array(mixed[slepians.indexOf(name)]);
        return { name, values, concentration: mu[column] };
      }
      if (name[0] === "u" && column < basis.values.length) {
        const values = basisColumn(basis, column);
        const squares = values.map((value) => value * value);
        const concentration = dot(squares, 0, selection.weights, 0, basis.nodes);
        return { name, values: new Float32Array(values), concentration };
      }
      return { name, values: new Float32Array(basis.nodes), concentration: 0 };
    });
  }
}

function columnOf(name: VectorName): number {
  if (!/^[su][1-9]\d*$/.test(name)) throw new Error(`"${name}" names no vector.`);
  return Number(name.slice(1)) - 1;
}

/** The first `most` numbers below `end` that pass the test. Later ones are not tested. */
function firstFew(most: number, end: number, passes: (k: number) => boolean): number[] {
  const found: number[] = [];
  for (let k = 0; k < end && found.length < most; k++) if (passes(k)) found.push(k);
  return found;
}
