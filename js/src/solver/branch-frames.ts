/** Adds the branches to a frame, and fits a layer's frame to that of the sum. */
import { findBranches, followBranches, Selected } from "../branches";
import type { AnyEngine } from "./focused";
import { isRadial, wantsBranches } from "./frame";
import { alignedAxes } from "./layer-frame";
import type { Basis, Frame, FrameRequest } from "./types";

export class BranchFrames {
  /** The edges among the selected nodes are gathered once for each selection. */
  private latest: { weights: Float64Array; selected: Selected } | null = null;

  constructor(
    readonly basis: Basis,
    readonly engine: AnyEngine,
  ) {}

  frame(request: FrameRequest): Frame {
    if (request.whole) return this.following(request.whole, request);
    const { basis, engine } = this;
    const { weights, axes, criterion, compares } = request;
    const frame = engine.frame(request);
    const isDrawn = wantsBranches(axes, weights, basis.operator, criterion);
    if (!isDrawn && !(compares && weights.some(Boolean))) return frame;
    const plain = { ...request, bandwidth: frame.bandwidth, criterion: "concentration" } as const;
    const mu = (criterion === plain.criterion ? frame : engine.frame(plain)).concentrations;
    const found = findBranches(basis, mu.length, mu, this.selected(weights));
    return { ...frame, branches: { ...found, fitsPlane: found.fitsPlane || !isDrawn } };
  }

  private following(whole: Frame, { weights, bandwidth, criterion }: FrameRequest): Frame {
    const axes: FrameRequest["axes"] = [whole.x.name, whole.y.name];
    const request = { weights, bandwidth, criterion, axes, colorVector: null };
    const own = this.engine.frame(request);
    const columns = own.concentrations.length;
    return {
      ...own,
      ...(!isRadial(whole) && alignedAxes(whole, own, request, this)),
      unstableAxes: false,
      branches:
        whole.branches &&
        followBranches(whole.branches, this.basis, columns, this.selected(weights)),
    };
  }

  private selected(weights: Float64Array): Selected {
    if (this.latest?.weights !== weights)
      this.latest = { weights, selected: new Selected(weights, this.basis.edges) };
    return this.latest.selected;
  }
}
