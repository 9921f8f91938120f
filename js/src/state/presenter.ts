// Puts each solved frame on screen, turned so that the picture moves as little as possible.
import { alignedTurn, turned } from "./alignment";
import type { Lens } from "./lens";
import { Orientations } from "./orientation";
import { sameWeights } from "./selection";
import type { Session, Shown, Solved } from "./session";
import type { Turn } from "./settings";

function withLens({ frame, request, isFinal }: Solved): Solved & Lens {
  return { ...request, bandwidth: frame.bandwidth, exact: frame.exact, frame, request, isFinal };
}

export function shownOf(solved: Solved, turn: Turn): Shown {
  return { ...withLens(solved), turn, points: turned(solved.frame, turn) };
}

export class Presenter {
  /** The turn on screen. If `state.turn` differs, it was set elsewhere and is not yet drawn. */
  private appliedTurn: Turn | null = null;
  private reached: Lens | null = null;
  private readonly orientations = new Orientations();

  /** `isUpToDate` tells whether the frame for the current settings has arrived. */
  constructor(
    private readonly session: Session,
    signal: AbortSignal,
    private readonly isUpToDate: () => boolean,
  ) {
    // The microtask lets settings that came with the turn ask for their frame first.
    session.watch(["turn"], signal, () => queueMicrotask(() => this.applyTurn()));
    session.watch(["shown", "brushing"], signal, () => this.rememberTurn());
    session.watch(["shown", "brushing"], signal, () => this.trackReach());
    session.watch(["firstFrame"], signal, () => {
      const { firstFrame, shown } = session.state;
      if (firstFrame && !shown)
        this.show({ frame: firstFrame, request: session.request, isFinal: true }, true);
    });
  }

  /** A newly set turn applies only to a frame that was requested after it was set. */
  show(result: Solved, requestedAfterTurn: boolean): void {
    const { shown: last, turn: wanted } = this.session.state;
    const [{ frame }, solved] = [result, withLens(result)];
    const hasNewTurn = wanted !== this.appliedTurn;
    let turn = wanted;
    if (!last || (hasNewTurn && requestedAfterTurn)) {
      this.orientations.forgetIfContradicted(solved, turn);
    } else {
      turn =
        this.orientations.recall(solved, last.turn) ?? alignedTurn(frame, last.points, last.turn);
    }
    const shown = shownOf(result, turn);
    if (hasNewTurn && !requestedAfterTurn) {
      this.session.set({ shown });
      return;
    }
    this.appliedTurn = turn;
    this.session.set({ turn, shown });
    if (turn !== wanted) this.session.kernel?.report({ turn });
  }

  private applyTurn(): void {
    const { shown, turn } = this.session.state;
    if (shown && turn !== this.appliedTurn && this.isUpToDate()) {
      this.show(shown, true);
    }
  }

  private trackReach(): void {
    const { shown, brushing, reach } = this.session.state;
    if (!shown?.isFinal || brushing) return;
    const { reached } = this;
    const isSame =
      reached?.operator === shown.operator && sameWeights(reached.weights, shown.weights);
    this.reached = shown;
    this.session.set({ reach: Math.max(isSame ? reach : 0, shown.bandwidth) });
  }

  /** The passing selections of an unfinished brush are not remembered. */
  private rememberTurn(): void {
    const { shown, brushing, weights } = this.session.state;
    if (shown && !brushing && sameWeights(shown.weights, weights)) {
      this.orientations.remember(shown);
    }
  }
}
