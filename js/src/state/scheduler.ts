// Decides what to solve when a setting changes, and which answers are still worth showing.
import type { BasisPart } from "../wire/parts";
import {
  awaitsSelection,
  BASIS_KEYS,
  fewRows,
  focusOf,
  frameRequest,
  highestEigenvector,
  isFinal,
  sourceOf,
} from "./bases";
import { trackChance } from "./chance";
import { LENS_KEYS, lensOf } from "./lens";
import { Presenter } from "./presenter";
import { tally } from "./selection";
import type { Session, Shown } from "./session";
import { Solvers } from "./solvers";
import { trackSweep } from "./sweep";

const NO_BASIS = "The basis has not arrived yet. Try again in a moment.";

/** Keeps the frame, the concentration map and the chance band in step with the settings. */
export class Scheduler {
  private readonly solversOf = new Map<BasisPart | undefined, Solvers>();
  /** During a brush a focus goes in and out of use, so its workers stay until it is replaced. */
  private rungs: BasisPart[] = [];
  /** The last request, so that the same one is not made twice. */
  private requested: unknown[] = [];
  /** Requests are numbered, so that a late answer never replaces a newer one. */
  private requests = 0;
  private latestShown = 0;
  private readonly presenter: Presenter;

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["graph", "edgeList", ...BASIS_KEYS], signal, () => this.useBases());
    this.presenter = new Presenter(session, signal, () => this.isUpToDate);
    session.watch(
      ["graph", "edgeList", ...BASIS_KEYS, ...LENS_KEYS, "axes", "color", "columns", "brushing"],
      signal,
      () => this.solve(),
    );
    trackSweep(session, signal, (basis) => this.solversOf.get(basis));
    trackChance(session, signal, (bandwidth) => this.solvers?.forOtherWeights(bandwidth) ?? null);
    signal.addEventListener("abort", () => this.keepOnly([]));
  }

  /** All the Slepian vectors of the picture on screen. */
  async table(): Promise<{ shown: Shown; vectors: Float64Array[] }> {
    const { shown } = this.session.state;
    const solver = shown && this.solvers?.at(shown.bandwidth);
    if (!solver || !this.session.isShown) throw new Error(NO_BASIS);
    const { weights, bandwidth, criterion } = shown;
    const request = { weights, bandwidth, criterion, axes: null, colorVector: null };
    return { shown, vectors: await solver.table(request) };
  }

  /** The selection, grown by the nodes that are like it at this bandwidth. */
  async similar(): Promise<Float64Array> {
    const { weights, bandwidth } = this.session.lens;
    const solver = bandwidth && this.solvers?.forOtherWeights(bandwidth);
    const grown = solver && (await solver.similar(weights, bandwidth));
    if (!grown) throw new Error(NO_BASIS);
    return grown;
  }

  /** The solvers of the basis that shows the lens. */
  private get solvers(): Solvers | undefined {
    return this.solversOf.get(this.session.basis);
  }

  /** Start solvers for the bases that the lens now uses, and stop those that they replace. */
  private useBases(): void {
    const { kernel, state } = this.session;
    const { graph, edgeList } = state;
    if (!graph || !edgeList) return;
    this.rungs = focusOf(state)?.rungs ?? this.rungs;
    const bases = [state.bases[state.operator] ?? [], this.rungs].flat();
    this.keepOnly(bases);
    for (const basis of bases) {
      if (!this.solversOf.has(basis))
        this.solversOf.set(basis, new Solvers(basis, graph, edgeList, kernel));
    }
  }

  private keepOnly(bases: BasisPart[]): void {
    for (const solvers of this.solversOf.values()) {
      if (bases.includes(solvers.basis)) continue;
      solvers.close();
      this.solversOf.delete(solvers.basis);
      this.requested = [];
      this.latestShown = ++this.requests;
    }
  }

  /** Ask for the frame of the current settings. */
  private solve(): void {
    const { state, kernel } = this.session;
    const source = sourceOf(state);
    const solvers = this.solversOf.get(source?.basis);
    const last = (source && this.session.usableBandwidths(source.basis).at(-1)) ?? 0;
    // The last picture stays while Python solves a given W. Any other wait shows the nearest here.
    const isAwaited = !source?.isOwn || (source.bandwidth ?? 0) > last;
    if (!source || !solvers || (kernel && isAwaited && state.bandwidth && !state.brushing)) {
      this.requested = [];
      if (awaitsSelection(state)) {
        // A frame that is still being solved would bring the last selection back.
        this.latestShown = ++this.requests;
        this.session.set({ shown: null });
      }
      return;
    }
    const request = frameRequest(state, source.bandwidth && Math.min(source.bandwidth, last));
    const asked = lensOf(state);
    const key = [
      solvers,
      source.isOwn,
      ...Object.values(asked),
      `${request.axes}`,
      request.colorVector,
      request.bandwidth,
    ];
    if (key.every((part, at) => part === this.requested[at])) return;
    this.requested = key;

    const number = ++this.requests;
    const widest = request.bandwidth ?? Math.min(source.basis.autoLimit, last);
    solvers
      .forFrame(request, Math.max(widest, highestEigenvector(state)))
      ?.frame(request)
      .then((frame) => {
        if (!frame || number < this.latestShown) return;
        this.latestShown = number;
        frame.rows = fewRows(source.basis, asked.weights.length);
        const requestedAfterTurn = this.isUpToDate || state.turn === this.session.state.turn;
        const final = isFinal(source, frame, tally(asked.weights).total);
        this.presenter.show({ frame, request: asked, isFinal: final }, requestedAfterTurn);
      })
      .catch((error) => {
        if (solvers === this.solvers) this.session.fail(error);
      });
  }

  /** The frame for the current settings has arrived. */
  private get isUpToDate(): boolean {
    return this.latestShown === this.requests && this.requested.length > 0;
  }
}
