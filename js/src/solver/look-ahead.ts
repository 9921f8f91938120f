/** Keeps the frames one step of the knob to either side, and solves them in a pause. */
import type { Frame, FrameRequest } from "./types";

// A solve cannot be interrupted, so none starts while requests follow each other as in a drag.
const AFTER_STEP_MS = 40;
const AFTER_OTHERS_MS = 1000;
// After a slower solve than this, only a single step suggests that another is worth the risk.
const QUICK_MS = 500;

type Answer = Promise<Frame | null>;

function differOnlyInBandwidth(a: FrameRequest, b: FrameRequest): boolean {
  const rest = ({ weights, bandwidth, ...settings }: FrameRequest) => JSON.stringify(settings);
  return a.weights === b.weights && !a.whole && !b.whole && rest(a) === rest(b);
}

export class LookAhead {
  /** By bandwidth, for the other settings of `latest`. */
  private kept = new Map<number | null, Answer>();
  private latest: FrameRequest | null = null;
  private lastCut: number | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `cuts` are the usable bandwidths. `solve` gives null for a request that another replaced. */
  constructor(
    private readonly cuts: number[],
    private readonly solve: (request: FrameRequest) => Answer,
  ) {}

  async frame(request: FrameRequest): Answer {
    clearTimeout(this.timer);
    if (!this.latest || !differOnlyInBandwidth(this.latest, request))
      [this.kept, this.lastCut] = [new Map(), null];
    const asked = { ...request };
    this.latest = asked;
    const began = performance.now();
    const frame = await this.answer(asked);
    // A layer's frame follows the sum's, which is not known ahead.
    if (frame && this.latest === asked && !asked.whole)
      this.moveTo(frame, asked, performance.now() - began < QUICK_MS);
    return frame;
  }

  private answer(request: FrameRequest): Answer {
    const answer = this.kept.get(request.bandwidth) ?? this.solve(request);
    this.kept.set(request.bandwidth, answer);
    const forget = () => {
      if (this.kept.get(request.bandwidth) === answer) this.kept.delete(request.bandwidth);
    };
    answer.then((frame) => frame || forget(), forget);
    return answer;
  }

  private moveTo(frame: Frame, request: FrameRequest, wasQuick: boolean): void {
    const cut = this.cuts.indexOf(frame.bandwidth);
    const step = cut - (this.lastCut ?? cut);
    const onward = step < 0 ? -1 : 1;
    const near = [this.cuts[cut + onward], this.cuts[cut - onward]].filter(Boolean);
    this.kept = new Map([...this.kept].filter(([at]) => at && near.includes(at)));
    this.kept.set(request.bandwidth ?? frame.bandwidth, Promise.resolve(frame));
    this.lastCut = cut;
    const solveNear = async () => {
      for (const bandwidth of near) {
        // An error is reported if that frame is asked for.
        if (this.latest === request) await this.answer({ ...request, bandwidth }).catch(() => {});
      }
    };
    if (step === onward) this.timer = setTimeout(solveNear, AFTER_STEP_MS);
    else if (wasQuick) this.timer = setTimeout(solveNear, AFTER_OTHERS_MS);
  }
}
