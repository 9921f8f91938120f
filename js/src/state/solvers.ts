import { WorkerSolver } from "../solver/client";
import { hasFewRows } from "../solver/concentration";
import type { FrameRequest, Solver } from "../solver/types";
import type { BasisPart, Edges, GraphPart } from "../wire/parts";
import { bandwidthsOf, forSolver } from "./bases";
import { KernelSolver } from "./kernel-solver";
import { tally } from "./selection";
import type { Kernel } from "./session";

/** The worker's own bundle, which the build inserts as text. */
declare const WORKER_SOURCE: string;

/** A solve grows as its order cubed. Past this, LAPACK in the kernel is worth the round trip. */
const QUICK_ORDER = 500;

/** The worker and the kernel's solver of one basis. */
export class Solvers {
  private readonly worker: Solver | null;
  private readonly isPrecise: boolean;
  private readonly remote: Solver | null;

  constructor(
    readonly basis: BasisPart,
    graph: GraphPart,
    edges: Edges,
    kernel: Kernel | null,
  ) {
    const own = forSolver(basis, graph, edges);
    this.isPrecise = own.vectors instanceof Float64Array;
    this.worker = basis.values.length > 0 ? new WorkerSolver(own, WORKER_SOURCE) : null;
    this.remote = kernel && new KernelSolver(kernel, basis.operator, !basis.focus);
  }

  /** The worker if it has the vectors for this bandwidth, and else the kernel. */
  at(bandwidth: number): Solver | null {
    const isHere = bandwidth <= (bandwidthsOf(this.basis).at(-1) ?? 0);
    return isHere ? this.worker : (this.remote ?? this.worker);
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
