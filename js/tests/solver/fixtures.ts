import type { Basis, FrameRequest } from "../../src/solver/types";

/** The Laplacian basis of a ring in closed form: a constant, then pairs of cosine and sine. */
export function ring(nodes: number, size: number): Basis {
  const angle = (column: number) => (2 * Math.PI * Math.ceil(column / 2)) / nodes;
  const entry = (node: number, column: number) => {
    if (column === 0) return Math.sqrt(1 / nodes);
    return Math.sqrt(2 / nodes) * (column % 2 ? Math.cos : Math.sin)(angle(column) * node);
  };
  return {
    operator: "laplacian",
    nodes,
    values: Float64Array.from({ length: size }, (_, column) => 2 - 2 * Math.cos(angle(column))),
    vectors: new Float64Array(nodes * size).map((_, at) => entry(Math.floor(at / size), at % size)),
    tieEnds: Array.from({ length: (size + 1) / 2 }, (_, k) => 2 * k + 1),
    autoLimit: size,
    degrees: new Float64Array(nodes).fill(2),
    components: new Int32Array(nodes),
    edges: {
      starts: new Int32Array(nodes + 1),
      targets: new Int32Array(),
      strengths: new Int8Array(),
    },
  };
}

export function arc(nodes: number, from: number, to: number): Float64Array {
  return new Float64Array(nodes).fill(1, from, to);
}

export function request(weights: Float64Array, bandwidth: number | null): FrameRequest {
  return { weights, bandwidth, criterion: "concentration", axes: null, colorVector: "automatic" };
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return Number.POSITIVE_INFINITY;
  return Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));
}
