/** The solver on a focused basis, which covers only some nodes and some bandwidths. */
import { Engine } from "./engine";
import type { Steps } from "./steps";
import type {
  Basis,
  ChanceBand,
  FocusedFields,
  Frame,
  FrameRequest,
  NamedVector,
  TakeColumn,
} from "./types";

export type AnyEngine = Engine | FocusedEngine;

export function engineFor(basis: Basis): AnyEngine {
  return basis.focus ? new FocusedEngine(basis, basis.focus) : new Engine(basis);
}

/** Wraps an `Engine` on the basis's rows. It maps nodes to rows, and bandwidths to columns. */
class FocusedEngine {
  private readonly engine: Engine;
  private selection: { weights: Float64Array; onRows: Float64Array; total: number } | null = null;

  constructor(
    private readonly basis: Basis,
    private readonly focus: FocusedFields,
  ) {
    const { rows } = focus;
    const onRows = {
      ...basis,
      nodes: rows.length,
      graphNodes: basis.nodes,
      degrees: Float64Array.from(rows, (node) => basis.degrees[node]),
      components: rows.map((node) => basis.components[node]),
    };
    this.engine = new Engine(onRows);
  }

  frame(request: FrameRequest): Frame {
    const frame = this.engine.frame(this.onRows(request));
    const bandwidth = this.bandwidthOf(frame.bandwidth);
    // A focused basis holds no eigenvectors, so u₁, u₂, … are given as zeros.
    const onAllNodes = ({ name, values, concentration }: NamedVector): NamedVector => {
      const zeros = new Float32Array(this.basis.nodes);
      if (name[0] === "u") return { name, values: zeros, concentration: 0 };
      return { name, values: this.scatter(values, zeros), concentration };
    };
    return {
      ...frame,
      bandwidth,
      exact: false,
      shannonNumber: (bandwidth * this.selected(request.weights).total) / this.basis.nodes,
      x: onAllNodes(frame.x),
      y: onAllNodes(frame.y),
      colorVector: frame.colorVector && onAllNodes(frame.colorVector),
    };
  }

  table(request: FrameRequest, most = Infinity): Float64Array[] {
    const vectors = this.engine.table(this.onRows(request), most);
    return vectors.map((values) => this.scatter(values, new Float64Array(this.basis.nodes)));
  }

  sweep(weights: Float64Array, bandwidths: number[], take: TakeColumn): Steps<void> {
    const { onRows } = this.selected(weights);
    const ends = bandwidths.map((bandwidth) => this.columnsAt(bandwidth));
    return this.engine.sweep(onRows, ends, (columns, mu) => take(this.bandwidthOf(columns), mu));
  }

  chance(): Steps<ChanceBand> {
    throw new Error(
      "A focused basis favours its selection, so comparing with chance takes Python.",
    );
  }

  similar(): Float64Array {
    throw new Error("In a focused lens, finding similar nodes takes Python.");
  }

  private selected(weights: Float64Array): { onRows: Float64Array; total: number } {
    if (this.selection?.weights !== weights) {
      const onRows = Float64Array.from(this.focus.rows, (node) => weights[node]);
      this.selection = { weights, onRows, total: weights.reduce((a, b) => a + b) };
    }
    return this.selection;
  }

  private onRows(request: FrameRequest): FrameRequest {
    const bandwidth = this.columnsAt(request.bandwidth ?? Number.POSITIVE_INFINITY);
    return { ...request, weights: this.selected(request.weights).onRows, bandwidth };
  }

  /** The columns of the first cut at or above a bandwidth, or else of the last. */
  private columnsAt(bandwidth: number): number {
    return this.basis.tieEnds.at(
      this.focus.bandwidths.findIndex((at) => at >= bandwidth),
    ) as number;
  }

  private bandwidthOf(columns: number): number {
    return this.focus.bandwidths[this.basis.tieEnds.indexOf(columns)];
  }

  private scatter<T extends Float32Array | Float64Array>(values: T, zeros: T): T {
    const { rows } = this.focus;
    for (let k = 0; k < rows.length; k++) zeros[rows[k]] = values[k];
    return zeros;
  }
}
