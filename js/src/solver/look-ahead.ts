/** After a single step of the knob, solves the next one that way before it is asked for. */
import type { BranchFrames } from "./branch-frames";
import type { Frame, FrameRequest } from "./types";

// A solve cannot be interrupted, so none starts while requests follow each other as in a drag.
const PAUSE_MS = 40;

function differOnlyInBandwidth(a: FrameRequest, b: FrameRequest): boolean {
  const rest = ({ weights, bandwidth, ...settings }: FrameRequest) => JSON.stringify(settings);
  // A layer's frame follows the sum's, which is not known ahead.
  return a.weights === b.weights && !a.whole && !b.whole && rest(a) === rest(b);
}

export class LookAhead {
  private last: { request: FrameRequest; cut: number } | null = null;
  private next: Frame | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly frames: BranchFrames) {}

  frame(request: FrameRequest): Frame {
    const { frames, next } = this;
    const last = this.last && differOnlyInBandwidth(this.last.request, request) && this.last;
    clearTimeout(this.timer);
    this.next = null;
    const frame = last && next?.bandwidth === request.bandwidth ? next : frames.frame(request);
    const cuts = frames.basis.focus?.bandwidths ?? frames.basis.tieEnds;
    const cut = cuts.indexOf(frame.bandwidth);
    const bandwidth = last && Math.abs(cut - last.cut) === 1 && cuts[2 * cut - last.cut];
    this.last = { request, cut };
    if (bandwidth) {
      this.timer = setTimeout(() => {
        this.next = frames.frame({ ...request, bandwidth });
      }, PAUSE_MS);
    }
    return frame;
  }
}
