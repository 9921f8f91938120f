import { WorkerSolver } from "../solver/client";
import { hasFewRows } from "../solver/concentration";
import type { FrameRequest, Solver } from "../solver/types";
import type { BasisPart, Edges, GraphPart } from "../wire/parts";
import { bandwidthsOf, forSolver } from "./bases";
import { KernelSolver } from "./kernel-solver";
import type { Choice } from "./layers";
import { tally } from "./selection";
import type { Kernel } from "./session";

/** The worker's own bundle, which the build inserts as text. */
declare const WORKER_SOURCE: string;

/** A solve grows as its order cubed. Past this, LAPACK in the kernel is worth the round trip. */
const QUICK_ORDER = 500;

/** The worker and the kernel's solver of one basis. For a layer, each W is the sum's. */
export class Solvers {
  private readonly worker: Solver | null;
  private readonly isPrecise: boolean;
  private readonly nodes: number;
  private readonly remote: Solver | null;

  constructor(
    readonly basis: BasisPart,
    graph: GraphPart,
    edges: Edges,
    kernel: Kernel | null,
    private readonly layer?: { layers: Choice; widening: number },
  ) {
    const own = { ...forSolver(basis, graph, edges), widening: layer?.widening };
    this.nodes = graph.nodes;
    this.isPrecise = own.vectors instanceof Float64Array;
    this.worker = basis.values.length > 0 ? new WorkerSolver(own, WORKER_SOURCE) : null;
    // Python fits a layer to the sum, whose basis need not be of the same kind as the layer's.
    const fixed = layer ? { layers: layer.layers } : { layers: null, exact: !basis.focus };
    this.remote = kernel && new KernelSolver(kernel, { ...fixed, operator: basis.operator });
  }

  /** The widest W for which the worker has the vectors. */
  get widest(): number {
    const last = bandwidthsOf(this.basis).at(-1) ?? 0;
    return last === this.nodes ? last : last - (this.layer?.widening ?? 0);
  }

  /** The worker if it has the vectors for this bandwidth, and else the kernel. */
  at(bandwidth: number): Solver | null {
    return bandwidth <= this.widest ? this.worker : (this.remote ?? this.worker);
  }

  /** The solver for a frame. `reach` is the bandwidth, or the highest eigenvector that is drawn. */
  forFrame({ bandwidth, weights, criterion }: FrameRequest, reach: number): Solver | null {
    const [size, { count }] = [bandwidth ?? 0, tally(weights)];
    const isLowRank = this.isPrecise && criterion !== "distance" && hasFewRows(count, size);
    const isSlow = !this.basis.focus && (isLowRank ? count : size) > QUICK_ORDER;
    return (isSlow ? this.remote : null) ?? this.at(reach);
  }

  /** For work on other selections, such as random ones. A focused basis needs the kernel for it. */
  forOtherWeights(bandwidth: number): Solver | null {
    return (this.basis.focus && this.remote) ?? this.at(bandwidth);
  }

  close(): void {
    this.worker?.close();
    this.remote?.close();
  }
}
