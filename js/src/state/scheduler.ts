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
import { LayerSolvers } from "./layer-solvers";
import { heldFrame, keyOf, LAYER_KEYS, layered, partsOf, sidesOf } from "./layers";
import { LENS_KEYS, lensOf } from "./lens";
import { Presenter } from "./presenter";
import { tally } from "./selection";
import type { Session, Shown, Solved, State } from "./session";
import { Solvers } from "./solvers";
import { trackSweep } from "./sweep";

const NO_BASIS = "The basis has not arrived yet. Try again in a moment.";
const NO_EDGES = "These layers have no edges, and so no vectors.";

type WholeFrame = Pick<Solved, "frame" | "isFinal">;

function same(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((part, at) => part === b[at]);
}

/** Keeps the frame, the concentration map and the chance band in step with the settings. */
export class Scheduler {
  private readonly solversOf = new Map<BasisPart | undefined, Solvers>();
  /** During a brush a focus goes in and out of use, so its workers stay until it is replaced. */
  private rungs: BasisPart[] = [];
  /** The last request, so that the same one is not made twice. */
  private requested: unknown[] = [];
  private whole: { key: unknown[]; answer: Promise<WholeFrame | null> } | null = null;
  /** Requests are numbered, so that a late answer never replaces a newer one. */
  private requests = 0;
  private latestShown = 0;
  private readonly presenter: Presenter;
  private readonly layerSolvers: LayerSolvers;

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["whole", ...BASIS_KEYS], signal, () => this.useBases());
    this.layerSolvers = new LayerSolvers(session, signal);
    this.presenter = new Presenter(session, signal, () => this.isUpToDate);
    const drawn = ["axes", "color", "columns", "brushing"] as const;
    session.watch(
      ["whole", "layerParts", ...BASIS_KEYS, ...LENS_KEYS, ...LAYER_KEYS, ...drawn],
      signal,
      () => this.solve(),
    );
    trackSweep(session, signal, (basis, bandwidth) => this.onShow(basis, bandwidth));
    trackChance(session, signal, (bandwidth) => this.solvers?.forOtherWeights(bandwidth) ?? null);
    signal.addEventListener("abort", () => this.keepOnly([]));
  }

  /** All the Slepian vectors of the picture on screen. */
  async table(): Promise<{ shown: Shown; vectors: Float64Array[] }> {
    const { shown } = this.session.state;
    const solver = shown && this.solvers?.at(shown.bandwidth);
    if (this.session.state.edgeList?.targets.length === 0) throw new Error(NO_EDGES);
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
    return this.onShow(this.session.basis, this.session.bandwidth);
  }

  /** The solvers of the layers on show, where the sum has this basis and this W. */
  private onShow(basis: BasisPart | undefined, bandwidth: number): Solvers | undefined {
    if (!this.session.state.layers) return this.solversOf.get(basis);
    return this.layerSolvers.onShow({ bandwidth, exact: !basis?.focus });
  }

  /** Start solvers for the bases that the lens now uses, and stop those that they replace. */
  private useBases(): void {
    const { kernel, state } = this.session;
    const { graph, edges: edgeList } = state.whole;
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

  /** Ask for the frame of the current settings: the sum's, and then those of any layers. */
  private solve(): void {
    const { state } = this.session;
    const whole = this.wholeFrame(state);
    if (!whole) {
      this.requested = [];
      if (awaitsSelection(state)) {
        // A frame that is still being solved would bring the last selection back.
        this.latestShown = ++this.requests;
        this.session.set({ shown: null });
      }
      return;
    }
    const { layers, against } = state;
    const sides = sidesOf(state).flatMap((choice) => {
      return [keyOf(choice), choice && partsOf(state, choice), state.brushing];
    });
    const key = [whole, ...sides];
    if (same(key, this.requested)) return;
    this.requested = key;

    const number = ++this.requests;
    whole
      .then(async (sum) => {
        const isCurrent = () => number >= this.latestShown;
        const found = sum && isCurrent() && (await this.layerSolvers.frames(state, sum.frame));
        if (!found || !isCurrent()) return;
        this.latestShown = number;
        const requestedAfterTurn = this.isUpToDate || state.turn === this.session.state.turn;
        const frame = layered(sum.frame, found.sides);
        const isFinal = sum.isFinal && found.isFinal;
        const result = { frame, request: lensOf(state), layers, against, isFinal };
        this.presenter.show(result, requestedAfterTurn);
      })
      .catch((error) => {
        if (key === this.requested) this.session.fail(error);
      });
  }

  /** The frame of the sum of all layers, which a step between layers does not solve again. */
  private wholeFrame(state: State): Promise<WholeFrame | null> | null {
    const reused = (key: unknown[], solve: () => Promise<WholeFrame | null>) => {
      if (!this.whole || !same(key, this.whole.key)) this.whole = { key, answer: solve() };
      return this.whole.answer;
    };
    const held = heldFrame(state);
    if (held)
      return reused([held, ...Object.values(lensOf(state))], async () => ({
        frame: held,
        isFinal: true,
      }));
    const source = sourceOf(state);
    const solvers = this.solversOf.get(source?.basis);
    const last = (source && this.session.usableBandwidths(source.basis).at(-1)) ?? 0;
    // The last picture stays while Python solves a given W. Any other wait shows the nearest here.
    const isAwaited = !source?.isOwn || (source.bandwidth ?? 0) > last;
    const waits = this.session.kernel && isAwaited && state.bandwidth && !state.brushing;
    if (!source || !solvers || waits) {
      this.whole = null;
      return null;
    }
    const request = frameRequest(state, source.bandwidth && Math.min(source.bandwidth, last));
    const { axes, colorVector, bandwidth, compares, weights } = request;
    const asked = Object.values(lensOf(state));
    const key = [solvers, source.isOwn, ...asked, `${axes}`, colorVector, bandwidth, compares];
    return reused(key, async () => {
      const widest = bandwidth ?? Math.min(source.basis.autoLimit, last);
      const solver = solvers.forFrame(request, Math.max(widest, highestEigenvector(state)));
      const frame = await solver?.frame(request);
      if (!frame) return null;
      frame.rows = fewRows(source.basis, weights.length);
      return { frame, isFinal: isFinal(source, frame, tally(weights).total) };
    });
  }

  /** The frame for the current settings has arrived. */
  private get isUpToDate(): boolean {
    return this.latestShown === this.requests && this.requested.length > 0;
  }
}
