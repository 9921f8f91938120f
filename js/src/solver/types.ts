/** What the solver takes and gives. */
import type shared from "../../../slepwidget/scene/shared.json";

export type Operator = keyof typeof shared.operators;
export type Criterion = keyof typeof shared.criteria;

/** "s3" is the third Slepian vector, "u3" the third eigenvector. */
export type VectorName = string;

/** The upper triangle of the graph's edges, in compressed rows. */
export interface Edges {
  starts: Int32Array;
  targets: Int32Array;
  /** From 1 to 127, with the edge's sign. */
  strengths: Int8Array;
  /** Whether the negative edges repel. If not, they count as positive. */
  repels?: boolean;
}

/** The arrays have an entry for each node. Branch b lies at the angle 2πb / `count`. */
export interface Branches {
  count: number;
  /** From 0. An unselected node has the branch that it reaches into, or else -1. */
  branch: Int8Array;
  /** The branch that the node leans to, or -1 if there is none. */
  second: Int8Array;
  /** From 0, on its own branch, to ½, as near to `second` as to its own. */
  lean: Float32Array;
  /** The node's reach into its branch, where the selected node at the tip has 1. */
  reach: Float32Array;
  /** The tips lie on the unit circle. */
  x: Float32Array;
  y: Float32Array;
  /** The plane (s1, s2) shows all that there is, and is drawn instead. */
  fitsPlane: boolean;
}

/** The branch view, two vectors, or null for the default. */
export type Axes = "branches" | [VectorName, VectorName] | null;

/** What a focused basis has beside its columns, as in slepwidget/spectral/focused.py. */
export interface FocusedFields {
  /** The nodes where a vector can be non-zero, rising. `vectors` has only these rows. */
  rows: Int32Array;
  /** The estimated bandwidth that each of the `tieEnds` stands for. */
  bandwidths: number[];
}

/** The leading columns of one of Python's bases. */
export interface Basis {
  operator: Operator;
  nodes: number;
  /** The graph's number of nodes, where `nodes` counts only the rows of a focused basis. */
  graphNodes?: number;
  focus?: FocusedFields | null;
  /** The eigenvalue of each column. */
  values: Float64Array;
  /** Row-major, nodes × values.length. */
  vectors: Float64Array | Float32Array;
  /** The vectors are float32, or a page's, and so not quite orthonormal. */
  isRounded?: boolean;
  /** The bandwidths that cut no tie, rising. The last is values.length. */
  tieEnds: number[];
  /** The largest bandwidth that the automatic choice may pick. */
  autoLimit: number;
  /** The first vector parts enemies, so that even a Laplacian's is worth an axis. */
  startsWithCamps?: boolean;
  /** Each node with no edge has an eigenvector to itself, as under a Laplacian. */
  absentVectors?: boolean;
  /** For a layer: how much wider its band is than the sum's, whose W each task names. */
  widening?: number;
  degrees: Float64Array;
  /** Each node's connected component, numbered in order of its first node. */
  components: Int32Array;
  edges: Edges;
}

/** As a `colorVector`: let `FrameBuilder` choose the vector to colour by, or choose none. */
export const AUTOMATIC = "automatic";

export interface FrameRequest {
  /** One for each node, in [0, 1]. The same array object means the same selection. */
  weights: Float64Array;
  /** Null picks one in a global basis. Either way it is rounded up to the end of its tie. */
  bandwidth: number | null;
  criterion: Criterion;
  axes: Axes;
  /** A vector to colour by, or `AUTOMATIC`. Null where the colours come from no vector. */
  colorVector: VectorName | null;
  /** Layers are compared, so the branches are needed even where they are not drawn. */
  compares?: boolean;
  /** For a layer: the sum's frame, which gives the branches and the plane. */
  whole?: Frame;
}

export interface NamedVector {
  name: VectorName;
  /** All zero where the vector does not exist at this bandwidth. */
  values: Float32Array;
  /** Its energy in the selection. */
  concentration: number;
}

/** What one picture needs. Python's `scene.frame.Frame` holds the same. */
export interface Frame {
  bandwidth: number;
  /** False if the basis is focused, so that the picture is approximate. */
  exact: boolean;
  concentrations: Float64Array;
  shannonNumber: number;
  x: NamedVector;
  y: NamedVector;
  colorVector: NamedVector | null;
  /** The leading concentrations are nearly equal, so a small change can swap the axes. */
  unstableAxes: boolean;
  /** Null unless this is the branch view. */
  branches: Branches | null;
  /** For a focused basis that the browser holds: the nodes where a vector can be non-zero. */
  rows?: Int32Array;
  /** For some layers: the frame of the sum of all, and that of the layers they are held against. */
  whole?: Frame | null;
  before?: Frame | null;
}

/** The range of each μ over random selections of the same size and similar degrees. */
export interface ChanceBand {
  low: Float64Array;
  high: Float64Array;
  /** How often a random selection's Σμ²/Σμ is at least as large, counting this one. */
  p: number;
}

export type TakeColumn = (bandwidth: number, mu: Float64Array) => void;

export interface Solver {
  /** One solve runs at a time. A waiting request that a newer one replaces gives null. */
  frame(request: FrameRequest): Promise<Frame | null>;
  /** Every Slepian vector, in order. */
  table(request: FrameRequest): Promise<Float64Array[]>;
  /**
   * The concentrations at some of the basis's cuts, coarse to fine, in the gaps between frames.
   * A new call, or the function returned, stops it.
   */
  sweep(weights: Float64Array, bandwidths: number[], take: TakeColumn): () => void;
  /** Worked out in the gaps between frames. A request that is replaced or stopped gives null. */
  chance(weights: Float64Array, bandwidth: number, stop?: AbortSignal): Promise<ChanceBand | null>;
  /** The selection, grown by the nodes that are like it in the band. Null once closed. */
  similar(weights: Float64Array, bandwidth: number): Promise<Float64Array | null>;
  close(): void;
}
