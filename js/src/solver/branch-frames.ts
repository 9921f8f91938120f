/** Adds the branches to a frame of the branch view. */
import { findBranches, Selected } from "../branches";
import type { AnyEngine } from "./focused";
import { wantsBranches } from "./frame";
import type { Basis, Frame, FrameRequest } from "./types";

export class BranchFrames {
  /** The edges among the selected nodes are gathered once for each selection. */
  private latest: { weights: Float64Array; selected: Selected | null } | null = null;

  constructor(
    private readonly basis: Basis,
    private readonly engine: AnyEngine,
  ) {}

  frame(request: FrameRequest): Frame {
    const { basis, engine } = this;
    const { weights, axes, criterion } = request;
    const frame = engine.frame(request);
    if (!wantsBranches(axes, basis.operator, criterion)) return frame;
    if (this.latest?.weights !== weights) {
      const isUniform = weights.every((weight) => weight === weights[0]);
      this.latest = { weights, selected: isUniform ? null : new Selected(weights, basis.edges) };
    }
    const { selected } = this.latest;
    if (!selected) return frame;
    const plain = { ...request, bandwidth: frame.bandwidth, criterion: "concentration" } as const;
    const mu = (criterion === plain.criterion ? frame : engine.frame(plain)).concentrations;
    return { ...frame, branches: findBranches(basis, mu.length, mu, selected) };
  }
}
