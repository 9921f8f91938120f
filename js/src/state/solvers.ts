import { WorkerSolver } from "../solver/client";
import type { Solver } from "../solver/types";
import type { BasisPart, GraphPart } from "../wire/parts";
import { bandwidthsOf, forSolver } from "./bases";
import { KernelSolver } from "./kernel-solver";
import type { Kernel } from "./session";

/** The worker's own bundle, which the build inserts as text. */
declare const WORKER_SOURCE: string;

/** A solve grows as W³. Past this, LAPACK in the kernel is worth the round trip. */
const QUICK_BANDWIDTH = 500;

/** The worker and the kernel's solver of one basis. */
export class Solvers {
  private readonly worker: Solver | null;
  private readonly remote: Solver | null;

  constructor(
    readonly basis: BasisPart,
    graph: GraphPart,
    kernel: Kernel | null,
  ) {
    const hasVectors = basis.values.length > 0;
    this.worker = hasVectors ? new WorkerSolver(forSolver(basis, graph), WORKER_SOURCE) : null;
    this.remote = kernel && new KernelSolver(kernel, basis.operator, !basis.focus);
  }

  /** The worker if it has the vectors for this bandwidth, and else the kernel. */
  at(bandwidth: number): Solver | null {
    const isHere = bandwidth <= (bandwidthsOf(this.basis).at(-1) ?? 0);
    return isHere ? this.worker : (this.remote ?? this.worker);
  }

  /** The solver for a frame. `reach` is the bandwidth, or the highest eigenvector that is drawn. */
  forFrame(bandwidth: number | null, reach: number): Solver | null {
    const isSlow = !this.basis.focus && (bandwidth ?? 0) > QUICK_BANDWIDTH;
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
