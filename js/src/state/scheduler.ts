import { AUTOMATIC, type Frame, type FrameRequest } from "../solver/types";
import type { BasisPart } from "../wire/parts";
import { alignedTurn, turned } from "./alignment";
import { awaitsSelection, BASIS_KEYS, fewRows, focusOf, ownFocus } from "./bases";
import { trackChance } from "./chance";
import { LENS_KEYS, type Lens, lensOf } from "./lens";
import { Orientations } from "./orientation";
import { sameWeights, tally } from "./selection";
import type { Session, Shown, State } from "./session";
import type { Turn } from "./settings";
import { Solvers } from "./solvers";

/** The vector that the colour names, unless a column has that name. */
export function colorVectorOf({ color, columns }: State): string | null {
  return color && /^[su][1-9]\d*$/.test(color) && !columns.has(color) ? color : null;
}

/** Keeps the frame, the concentration map and the chance band in step with the settings. */
export class Scheduler {
  private global: Solvers | null = null;
  private focused: Solvers | null = null;
  /** The last request, so that the same one is not made twice. */
  private asked = "";
  private askedWeights: Float64Array | null = null;
  /** Requests are numbered, so that a late answer never replaces a newer one. */
  private requests = 0;
  private latestShown = 0;
  private stopSweep = () => {};
  /** The turn on screen. If `state.turn` differs, it was set elsewhere and is not yet drawn. */
  private appliedTurn: Turn | null = null;
  private readonly orientations = new Orientations();

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["graph", ...BASIS_KEYS, "exact"], signal, () => this.useBases());
    // Settings that came with a turn ask for their frame first.
    session.watch(["turn"], signal, () => queueMicrotask(() => this.applyTurn()));
    session.watch(["shown", "brushing"], signal, () => this.rememberTurn());
    session.watch(["firstFrame"], signal, () => this.showFirstFrame());
    session.watch(
      ["graph", ...BASIS_KEYS, ...LENS_KEYS, "repick", "axes", "color", "columns"],
      signal,
      () => this.solve(),
    );
    session.watch(["brushing"], signal, () => this.solve());
    session.watch(["graph", ...BASIS_KEYS, "brushing"], signal, () => this.sweep());
    trackChance(session, signal, (bandwidth) => this.solvers?.forOtherNodes(bandwidth) ?? null);
    signal.addEventListener("abort", () => this.release());
  }

  pickBandwidth(): void {
    const { session } = this;
    session.set({ notice: null });
    const focus = focusOf(session.state)?.focus;
    if (focus) session.setBandwidth(focus.automatic);
    else this.solve(true);
  }

  async table(): Promise<{ shown: Shown; vectors: Float64Array[] }> {
    const { shown } = this.session.state;
    const solver = shown && this.solvers?.at(shown.bandwidth);
    const { basis } = this.session;
    if (!solver || shown.operator !== basis?.operator || shown.exact === !!basis.focus) {
      throw new Error("The basis has not arrived yet. Try again in a moment.");
    }
    const { weights, bandwidth, criterion } = shown;
    const vectors = await solver.table({
      weights,
      bandwidth,
      criterion,
      axes: null,
      colorVector: null,
    });
    return { shown, vectors };
  }

  /** The selection, grown by the nodes that are like it at this bandwidth. */
  async similar(): Promise<Float64Array> {
    const { weights, bandwidth } = this.session.lens;
    const grown = await this.solvers?.forOtherNodes(bandwidth)?.similar(weights, bandwidth);
    if (!grown) throw new Error("The basis has not arrived yet. Try again in a moment.");
    return grown;
  }

  /** The solvers of the basis that shows the lens. */
  private get solvers(): Solvers | null {
    const { basis } = this.session;
    return [this.global, this.focused].find((each) => each && each.basis === basis) ?? null;
  }

  private useBases(): void {
    const { kernel, state } = this.session;
    const { graph } = state;
    if (!graph) return;
    const renewed = (old: Solvers | null, basis: BasisPart | undefined) => {
      if (old?.basis === basis) return old;
      old?.close();
      this.asked = "";
      this.latestShown = ++this.requests;
      return basis ? new Solvers(basis, graph, kernel) : null;
    };
    this.global = renewed(this.global, state.bases[state.operator]);
    // A brush goes in and out of a focused basis, so its worker stays until another is needed.
    this.focused = renewed(this.focused, focusOf(state) ?? this.focused?.basis);
  }

  private release(): void {
    this.stopSweep();
    this.global?.close();
    this.focused?.close();
    this.latestShown = ++this.requests;
  }

  /** The bandwidth to solve at. Null while the kernel is growing the basis to reach it. */
  private reachable(basis: BasisPart): number | null {
    const { state, kernel } = this.session;
    const last = this.session.reachOf(basis).at(-1) ?? 0;
    const standsIn = !state.exact && (basis !== ownFocus(state) || !kernel);
    return state.bandwidth <= last ? state.bandwidth : standsIn ? last : null;
  }

  private solve(pick = false): void {
    const { state, kernel } = this.session;
    const { weights, criterion, axes, brushing } = state;
    const { solvers } = this;
    const reachable = solvers && this.reachable(solvers.basis);
    if (!solvers || (!pick && reachable === null)) {
      this.asked = "";
      if (awaitsSelection(state)) this.session.set({ shown: null });
      return;
    }
    const { basis } = solvers;
    const exact = !basis.focus;
    // A focused bandwidth means nothing in the global basis, so that picks its own.
    const automatic = pick || (state.repick && tally(weights).count > 0) || exact !== state.exact;
    const bandwidth = automatic ? null : reachable;
    const request: FrameRequest = {
      weights,
      bandwidth,
      criterion,
      axes,
      colorVector: state.color === null ? AUTOMATIC : colorVectorOf(state),
    };
    const asked = JSON.stringify([
      bandwidth,
      criterion,
      axes,
      request.colorVector,
      automatic && brushing,
      exact,
    ]);
    if (!pick && asked === this.asked && weights === this.askedWeights) return;
    this.asked = asked;
    this.askedWeights = weights;

    const eigenvectors = [...(axes ?? []), request.colorVector].filter((name) =>
      name?.startsWith("u"),
    );
    const eigenvectorNumbers = eigenvectors.map((name) => Number(name?.slice(1)));
    const number = ++this.requests;
    solvers
      .forFrame(bandwidth, Math.max(bandwidth ?? basis.autoLimit, ...eigenvectorNumbers))
      ?.frame(request)
      .then((frame) => {
        if (!frame || number < this.latestShown) return;
        this.latestShown = number;
        frame.rows = fewRows(basis, weights.length);
        const { idle } = this;
        this.show(
          frame,
          { ...lensOf(state), exact },
          idle || state.turn === this.session.state.turn,
        );
        if (idle && !brushing && (automatic || !kernel)) this.adopt(frame.bandwidth, basis, pick);
      })
      .catch((error) => {
        if (solvers === this.solvers) this.session.fail(error);
      });
  }

  /** Make a bandwidth that was picked or rounded here the lens's own, unless Python will pick. */
  private adopt(bandwidth: number, basis: BasisPart, asked: boolean): void {
    const { session } = this;
    const { kernel, state } = session;
    const exact = !basis.focus;
    const unresolved = basis.goesDeeper && bandwidth >= basis.autoLimit;
    if (kernel && !asked && (unresolved || !state.exact)) return;
    const isSame = bandwidth === state.bandwidth && exact === state.exact;
    if (isSame && !asked && !(state.repick && tally(state.weights).count > 0)) return;
    session.change({ bandwidth, exact, repick: false });
    kernel?.flush();
    if (unresolved) kernel?.ask("automatic", {}).catch((error) => session.fail(error));
  }

  /** The frame for the current settings has arrived. */
  private get idle(): boolean {
    return this.latestShown === this.requests && this.asked !== "";
  }

  /** A newly set turn applies only to a frame that was requested after it was set. */
  private show(frame: Frame, lens: Lens, requestedAfterTurn: boolean): void {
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
    const turnIsPending = hasNewTurn && !requestedAfterTurn;
    if (!turnIsPending) this.appliedTurn = turn;
    this.session.set(turnIsPending ? { shown } : { turn, shown });
    if (!turnIsPending && turn !== wanted) this.session.kernel?.report({ turn });
  }

  private showFirstFrame(): void {
    const { firstFrame, shown } = this.session.state;
    if (firstFrame && !shown) this.show(firstFrame, this.session.lens, true);
  }

  private applyTurn(): void {
    const { shown, turn } = this.session.state;
    if (shown && turn !== this.appliedTurn && this.idle)
      this.show(shown.frame, lensOf(shown), true);
  }

  /** The selections that a brush passes through are not worth remembering. */
  private rememberTurn(): void {
    const { shown, brushing, weights } = this.session.state;
    if (shown && !brushing && sameWeights(shown.weights, weights)) {
      this.orientations.remember(shown);
    }
  }

  private sweep(): void {
    const { weights, brushing } = this.session.state;
    this.stopSweep();
    this.session.set({ sweep: new Map() });
    if (brushing || tally(weights).count === 0) return;
    const found = new Map<number, Float64Array>();
    let timer = 0;
    const publish = () => {
      timer = 0;
      this.session.set({ sweep: new Map(found) });
    };
    const last = this.session.exactBandwidths.at(-1) ?? 0;
    const stops = [this.global, focusOf(this.session.state) && this.focused].map((solvers) => {
      if (!solvers) return null;
      const widest = this.session.reachOf(solvers.basis).at(-1) ?? 0;
      return solvers.at(widest)?.sweep(weights, (at, mu) => {
        if (solvers.basis.focus && at <= last) return;
        found.set(at, mu);
        timer ||= window.setTimeout(publish, 60);
      });
    });
    this.stopSweep = () => {
      for (const stop of stops) stop?.();
      clearTimeout(timer);
    };
  }
}
