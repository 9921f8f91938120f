// Decides what to solve when a setting changes, and which answers are still worth showing.
import { AUTOMATIC, type FrameRequest } from "../solver/types";
import type { BasisPart } from "../wire/parts";
import { awaitsSelection, BASIS_KEYS, fewRows, focusedBasisOf, ownFocusedBasis } from "./bases";
import { trackChance } from "./chance";
import { LENS_KEYS, lensOf } from "./lens";
import { Presenter } from "./presenter";
import { tally } from "./selection";
import type { Session, Shown, State } from "./session";
import { Solvers } from "./solvers";
import { trackSweep } from "./sweep";

const NO_BASIS = "The basis has not arrived yet. Try again in a moment.";

/** The colour setting if it names a vector, such as "s1". A column of that name wins. */
export function colorVectorOf({ color, columns }: State): string | null {
  return color && /^[su][1-9]\d*$/.test(color) && !columns.has(color) ? color : null;
}

/** Keeps the frame, the concentration map and the chance band in step with the settings. */
export class Scheduler {
  private global: Solvers | null = null;
  private focused: Solvers | null = null;
  /** The last request, so that the same one is not made twice. */
  private requestKey = "";
  private requestWeights: Float64Array | null = null;
  /** Requests are numbered, so that a late answer never replaces a newer one. */
  private requests = 0;
  private latestShown = 0;
  private readonly presenter: Presenter;

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["graph", ...BASIS_KEYS, "exact"], signal, () => this.useBases());
    this.presenter = new Presenter(session, signal, () => this.isUpToDate);
    session.watch(
      ["graph", ...BASIS_KEYS, ...LENS_KEYS, "repick", "axes", "color", "columns"],
      signal,
      () => this.solve(),
    );
    session.watch(["brushing"], signal, () => this.solve());
    trackSweep(session, signal, () => [this.global, focusedBasisOf(session.state) && this.focused]);
    trackChance(session, signal, (bandwidth) => this.solvers?.forOtherWeights(bandwidth) ?? null);
    signal.addEventListener("abort", () => this.release());
  }

  pickBandwidth(): void {
    const { session } = this;
    session.set({ notice: null });
    const focus = focusedBasisOf(session.state)?.focus;
    if (focus) session.setBandwidth(focus.automatic);
    else this.solve(true);
  }

  /** All the Slepian vectors of the picture on screen. */
  async table(): Promise<{ shown: Shown; vectors: Float64Array[] }> {
    const { shown } = this.session.state;
    const solver = shown && this.solvers?.at(shown.bandwidth);
    const { basis } = this.session;
    if (!solver || shown.operator !== basis?.operator || shown.exact === !!basis.focus) {
      throw new Error(NO_BASIS);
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
    const grown = await this.solvers?.forOtherWeights(bandwidth)?.similar(weights, bandwidth);
    if (!grown) throw new Error(NO_BASIS);
    return grown;
  }

  /** The solvers of the basis that shows the lens. */
  private get solvers(): Solvers | null {
    const { basis } = this.session;
    return [this.global, this.focused].find((each) => each && each.basis === basis) ?? null;
  }

  /** Start solvers for the bases that the lens now uses, and stop those that they replace. */
  private useBases(): void {
    const { kernel, state } = this.session;
    const { graph } = state;
    if (!graph) return;
    const renewed = (old: Solvers | null, basis: BasisPart | undefined) => {
      if (old?.basis === basis) return old;
      old?.close();
      this.requestKey = "";
      this.latestShown = ++this.requests;
      return basis ? new Solvers(basis, graph, kernel) : null;
    };
    this.global = renewed(this.global, state.bases[state.operator]);
    // During a brush a focused basis goes in and out of use, so its worker stays until replaced.
    this.focused = renewed(this.focused, focusedBasisOf(state) ?? this.focused?.basis);
  }

  private release(): void {
    this.global?.close();
    this.focused?.close();
    this.latestShown = ++this.requests;
  }

  /** The bandwidth to solve at. Null while the kernel is growing the basis to reach it. */
  private reachable(basis: BasisPart): number | null {
    const { state, kernel } = this.session;
    const last = this.session.usableBandwidths(basis).at(-1) ?? 0;
    if (state.bandwidth <= last) return state.bandwidth;
    // A substitute for the selection's own focused basis never grows, so it shows its widest band.
    const isSubstitute = !state.exact && (basis !== ownFocusedBasis(state) || !kernel);
    return isSubstitute ? last : null;
  }

  /** Ask for the frame of the current settings. With `pick`, the solver chooses the bandwidth. */
  private solve(pick = false): void {
    const { state, kernel } = this.session;
    const { weights, criterion, axes, brushing } = state;
    const { solvers } = this;
    const reachable = solvers && this.reachable(solvers.basis);
    if (!solvers || (!pick && reachable === null)) {
      this.requestKey = "";
      if (awaitsSelection(state)) {
        // A frame that is still being solved would bring the last selection back.
        this.latestShown = ++this.requests;
        this.session.set({ shown: null });
      }
      return;
    }
    const { basis } = solvers;
    const exact = !basis.focus;
    // If a focused lens has only the global basis so far, its W does not apply, so one is picked.
    const automatic = pick || (state.repick && tally(weights).count > 0) || exact !== state.exact;
    const bandwidth = automatic ? null : reachable;
    const request: FrameRequest = {
      weights,
      bandwidth,
      criterion,
      axes,
      colorVector: state.color === null ? AUTOMATIC : colorVectorOf(state),
    };
    const requestKey = JSON.stringify([
      bandwidth,
      criterion,
      axes,
      request.colorVector,
      automatic && brushing,
      exact,
    ]);
    if (!pick && requestKey === this.requestKey && weights === this.requestWeights) return;
    this.requestKey = requestKey;
    this.requestWeights = weights;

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
        const { isUpToDate } = this;
        const requestedAfterTurn = isUpToDate || state.turn === this.session.state.turn;
        this.presenter.show(frame, { ...lensOf(state), exact }, requestedAfterTurn);
        if (isUpToDate && !brushing && (automatic || !kernel))
          this.adopt(frame.bandwidth, basis, pick);
      })
      .catch((error) => {
        if (solvers === this.solvers) this.session.fail(error);
      });
  }

  /** Make the solver's picked or rounded bandwidth the setting, unless Python will pick one. */
  private adopt(bandwidth: number, basis: BasisPart, userAsked: boolean): void {
    const { session } = this;
    const { kernel, state } = session;
    const exact = !basis.focus;
    const needsFocus = basis.canFocus && bandwidth >= basis.autoLimit;
    if (kernel && !userAsked && (needsFocus || !state.exact)) return;
    const isSame = bandwidth === state.bandwidth && exact === state.exact;
    if (isSame && !userAsked && !(state.repick && tally(state.weights).count > 0)) return;
    session.change({ bandwidth, exact, repick: false });
    kernel?.flush();
    if (needsFocus) kernel?.ask("automatic", {}).catch((error) => session.fail(error));
  }

  /** The frame for the current settings has arrived. */
  private get isUpToDate(): boolean {
    return this.latestShown === this.requests && this.requestKey !== "";
  }
}
