// Puts each solved frame on screen, turned so that the picture moves as little as possible.
import { arranged, arrangementOf, ownArrangement } from "../render/branch-view";
import { isRadial } from "../solver/frame";
import type { Frame } from "../solver/types";
import { alignedTurn, type Points, turned } from "./alignment";
import { BranchOrders, orderOf } from "./branch-order";
import { type Lens, lensOf } from "./lens";
import { Orientations } from "./orientation";
import { sameWeights } from "./selection";
import type { Session, Shown, Solved } from "./session";
import type { Arrangement, Settings, Turn } from "./settings";

function lensIn({ frame, request }: Solved): Lens {
  return { ...lensOf(request), bandwidth: frame.bandwidth, exact: frame.exact };
}

function placesIn(frame: Frame, arrangement: Arrangement | null): Points {
  const { branches, x, y, rows } = frame;
  return isRadial(frame) && branches && arrangement
    ? arranged(branches, arrangement.places, rows)
    : { x: x.values, y: y.values, rows };
}

function laidOut(solved: Solved, arrangement: Arrangement | null): Omit<Shown, "turn" | "points"> {
  const { request, isFinal, layers, against } = solved;
  const frame = solved.frame.whole ?? solved.frame;
  const unturned = placesIn(frame, arrangement);
  return { ...lensIn(solved), frame, request, isFinal, layers, against, arrangement, unturned };
}

/** The sum's picture decides the turn and the branches' order, so that no layer changes them. */
function withLayers(whole: Shown, frame: Frame): Shown {
  if (!frame.whole) return whole;
  const { arrangement, turn } = whole;
  const unturned = placesIn(frame, arrangement);
  const before = frame.before ? turned(placesIn(frame.before, arrangement), turn) : undefined;
  return { ...whole, frame, unturned, points: turned(unturned, turn), whole, before };
}

/** The picture at these settings, with no regard for an earlier one. */
export function shownOf(solved: Solved, { turn, branch_order }: Settings): Shown {
  const { branches } = solved.frame.whole ?? solved.frame;
  const arrangement =
    branches && (arrangementOf(branches, branch_order) ?? ownArrangement(branches));
  const placed = laidOut(solved, arrangement);
  return withLayers({ ...placed, turn, points: turned(placed.unturned, turn) }, solved.frame);
}

export class Presenter {
  /** The turn on screen. If `state.turn` differs, it was set elsewhere and is not yet drawn. */
  private appliedTurn: Turn | null = null;
  private appliedOrder: Settings["branch_order"] | null = null;
  private readonly orders = new BranchOrders();
  private reached: Lens | null = null;
  private readonly orientations = new Orientations();

  /** `isUpToDate` tells whether the frame for the current settings has arrived. */
  constructor(
    private readonly session: Session,
    signal: AbortSignal,
    private readonly isUpToDate: () => boolean,
  ) {
    // The microtask lets settings that came with the turn ask for their frame first.
    session.watch(["turn", "branch_order"], signal, () => queueMicrotask(() => this.applyTurn()));
    session.watch(["shown", "brushing"], signal, () => this.rememberTurn());
    session.watch(["shown", "brushing"], signal, () => this.trackReach());
    session.watch(["firstFrame"], signal, () => {
      const { firstFrame: frame, shown, layers, against } = session.state;
      if (frame && !shown)
        this.show({ frame, request: session.request, layers, against, isFinal: true }, true);
    });
  }

  /** A newly set turn or order applies only to a frame that was requested after it was set. */
  show(result: Solved, requestedAfterTurn: boolean): void {
    const { shown: onScreen, turn: wanted, branch_order: wantedOrder } = this.session.state;
    const last = onScreen?.whole ?? onScreen;
    const hasNewTurn = wanted !== this.appliedTurn;
    const newOrder = wantedOrder === this.appliedOrder || !requestedAfterTurn ? null : wantedOrder;
    const { branches } = result.frame.whole ?? result.frame;
    const solved = laidOut(
      result,
      branches && this.orders.arrange(lensIn(result), branches, last, newOrder),
    );
    let turn = wanted;
    if (!last || (hasNewTurn && requestedAfterTurn)) {
      this.orientations.forgetIfContradicted(solved, turn);
    } else {
      const recalled = this.orientations.recall(solved, last.turn);
      turn = recalled ?? alignedTurn(solved.unturned, last.points, last.turn);
    }
    const whole = { ...solved, turn, points: turned(solved.unturned, turn) };
    const shown = withLayers(whole, result.frame);
    if (hasNewTurn && !requestedAfterTurn) {
      this.session.set({ shown });
      return;
    }
    const order = orderOf(whole);
    const branch_order = `${order}` === `${wantedOrder}` ? wantedOrder : order;
    [this.appliedTurn, this.appliedOrder] = [turn, branch_order];
    this.session.set({ turn, branch_order, shown, litBranch: null });
    if (turn !== wanted) this.session.kernel?.report({ turn });
    if (branch_order !== wantedOrder) this.session.kernel?.report({ branch_order });
  }

  private applyTurn(): void {
    const { shown, turn, branch_order } = this.session.state;
    const isNew = turn !== this.appliedTurn || branch_order !== this.appliedOrder;
    if (shown && isNew && this.isUpToDate()) this.show(shown, true);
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
      this.orientations.remember(shown.whole ?? shown);
      this.orders.remember(shown.whole ?? shown);
    }
  }
}
