// Decides what to solve when a setting changes, and which answers are still worth showing.
import { AUTOMATIC, type FrameRequest } from "../solver/types";
import type { BasisPart } from "../wire/parts";
import { awaitsSelection, BASIS_KEYS, fewRows, focusOf, ownFocus } from "./bases";
import { trackChance } from "./chance";
import { LENS_KEYS, lensOf } from "./lens";
import { Presenter } from "./presenter";
import { tally } from "./selection";
import type { Session, Shown, State } from "./session";
import { Solvers } from "./solvers";
import { trackSweep } from "./sweep";

const NO_BASIS = "The basis has not arrived yet. Try again in a moment.";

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
  private readonly presenter: Presenter;

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["graph", ...BASIS_KEYS, "exact"], signal, () => this.useBases());
    this.presenter = new Presenter(session, signal, () => this.idle);
    session.watch(
      ["graph", ...BASIS_KEYS, ...LENS_KEYS, "repick", "axes", "color", "columns"],
      signal,
      () => this.solve(),
    );
    session.watch(["brushing"], signal, () => this.solve());
    trackSweep(session, signal, () => [this.global, focusOf(session.state) && this.focused]);
    trackChance(session, signal, (bandwidth) => this.solvers?.forOtherNodes(bandwidth) ?? null);
    signal.addEventListener("abort", () => this.release());
  }

  /** Go to the automatic bandwidth of the selection. */
  pickBandwidth(): void {
    const { session } = this;
    session.set({ notice: null });
    const focus = focusOf(session.state)?.focus;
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
    const grown = await this.solvers?.forOtherNodes(bandwidth)?.similar(weights, bandwidth);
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
      this.asked = "";
      this.latestShown = ++this.requests;
      return basis ? new Solvers(basis, graph, kernel) : null;
    };
    this.global = renewed(this.global, state.bases[state.operator]);
    // A brush goes in and out of a focused basis, so its worker stays until another is needed.
    this.focused = renewed(this.focused, focusOf(state) ?? this.focused?.basis);
  }

  private release(): void {
    this.global?.close();
    this.focused?.close();
    this.latestShown = ++this.requests;
  }

  /** The bandwidth to solve at. Null while the kernel is growing the basis to reach it. */
  private reachable(basis: BasisPart): number | null {
    const { state, kernel } = this.session;
    const last = this.session.reachOf(basis).at(-1) ?? 0;
    if (state.bandwidth <= last) return state.bandwidth;
    // A substitute for the selection's own focused basis never grows, so it shows its widest band.
    const isSubstitute = !state.exact && (basis !== ownFocus(state) || !kernel);
    return isSubstitute ? last : null;
  }

  /** Ask for the frame of the current settings. With `pick`, the solver chooses the bandwidth. */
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
        const requestedAfterTurn = idle || state.turn === this.session.state.turn;
        this.presenter.show(frame, { ...lensOf(state), exact }, requestedAfterTurn);
        if (idle && !brushing && (automatic || !kernel)) this.adopt(frame.bandwidth, basis, pick);
      })
      .catch((error) => {
        if (solvers === this.solvers) this.session.fail(error);
      });
  }

  /** Put a bandwidth that the solver picked or rounded into the lens, unless Python will pick one. */
  private adopt(bandwidth: number, basis: BasisPart, userAsked: boolean): void {
    const { session } = this;
    const { kernel, state } = session;
    const exact = !basis.focus;
    const needsFocus = basis.goesDeeper && bandwidth >= basis.autoLimit;
    if (kernel && !userAsked && (needsFocus || !state.exact)) return;
    const isSame = bandwidth === state.bandwidth && exact === state.exact;
    if (isSame && !userAsked && !(state.repick && tally(state.weights).count > 0)) return;
    session.change({ bandwidth, exact, repick: false });
    kernel?.flush();
    if (needsFocus) kernel?.ask("automatic", {}).catch((error) => session.fail(error));
  }

  /** The frame for the current settings has arrived. */
  private get idle(): boolean {
    return this.latestShown === this.requests && this.asked !== "";
  }
}
