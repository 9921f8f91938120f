// Puts each solved frame on screen, turned so that the picture moves as little as possible.
import type { Frame } from "../solver/types";
import { alignedTurn, turned } from "./alignment";
import { type Lens, lensOf } from "./lens";
import { Orientations } from "./orientation";
import { sameWeights } from "./selection";
import type { Session } from "./session";
import type { Turn } from "./settings";

export class Presenter {
  /** The turn on screen. If `state.turn` differs, it was set elsewhere and is not yet drawn. */
  private appliedTurn: Turn | null = null;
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
    session.watch(["firstFrame"], signal, () => {
      const { firstFrame, shown } = session.state;
      if (firstFrame && !shown) this.show(firstFrame, session.lens, true);
    });
  }

  /** A newly set turn applies only to a frame that was requested after it was set. */
  show(frame: Frame, lens: Lens, requestedAfterTurn: boolean): void {
    const { shown: last, turn: wanted } = this.session.state;
    const solved = { ...lens, bandwidth: frame.bandwidth, frame };
    const hasNewTurn = wanted !== this.appliedTurn;
    let turn = wanted;
    if (!last || (hasNewTurn && requestedAfterTurn)) {
      this.orientations.forgetIfContradicted(solved, turn);
    } else {
      turn =
        this.orientations.recall(solved, last.turn) ?? alignedTurn(frame, last.points, last.turn);
    }
    const shown = { ...solved, turn, points: turned(frame, turn) };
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
      this.show(shown.frame, lensOf(shown), true);
    }
  }

  /** The passing selections of an unfinished brush are not remembered. */
  private rememberTurn(): void {
    const { shown, brushing, weights } = this.session.state;
    if (shown && !brushing && sameWeights(shown.weights, weights)) {
      this.orientations.remember(shown);
    }
  }
}
