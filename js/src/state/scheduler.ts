import { WorkerSolver } from "../solver/client";
import { AUTOMATIC, type Frame, type FrameRequest, type Solver } from "../solver/types";
import type { BasisPart } from "../wire/parts";
import { alignedTurn, turned } from "./alignment";
import { trackChance } from "./chance";
import { KernelSolver } from "./kernel-solver";
import { LENS_KEYS, type Lens, lensOf } from "./lens";
import { Orientations } from "./orientation";
import { sameWeights, tally } from "./selection";
import type { Session, Shown, State } from "./session";
import type { Turn } from "./settings";

/** The worker's own bundle, which the build inserts as text. */
declare const WORKER_SOURCE: string;

/** A solve grows as W³. Past this, LAPACK in the kernel is worth the round trip. */
const QUICK_BANDWIDTH = 500;

/** The vector that the colour names, unless a column has that name. */
export function colorVectorOf({ color, columns }: State): string | null {
  return color && /^[su][1-9]\d*$/.test(color) && !columns.has(color) ? color : null;
}

/** Keeps the frame, the concentration map and the chance band in step with the settings. */
export class Scheduler {
  private basis: BasisPart | undefined;
  private worker: Solver | null = null;
  private remote: Solver | null = null;
  /** The last request, so that the same one is not made twice. */
  private asked = "";
  private askedWeights: Float64Array | null = null;
  /** Requests are numbered, so that a late answer never replaces a newer one. */
  private requests = 0;
  private latestShown = 0;
  private stopSweep = () => {};
  /** The turn of the picture on screen. Any other was set on purpose, and awaits its frame. */
  private appliedTurn: Turn | null = null;
  private readonly orientations = new Orientations();

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["graph", "bases", "operator"], signal, () => this.useBasis());
    // Settings that came with a turn ask for their frame first.
    session.watch(["turn"], signal, () => queueMicrotask(() => this.applyTurn()));
    session.watch(["shown", "brushing"], signal, () => this.rememberTurn());
    session.watch(["firstFrame"], signal, () => this.showFirstFrame());
    session.watch(["graph", "bases", ...LENS_KEYS, "axes", "color", "columns"], signal, () =>
      this.solve(),
    );
    session.watch(["brushing"], signal, () => this.solve());
    session.watch(["graph", "bases", "operator", "weights", "brushing"], signal, () =>
      this.sweep(),
    );
    trackChance(session, signal, (bandwidth) => this.solverFor(bandwidth));
    signal.addEventListener("abort", () => this.release());
  }

  pickBandwidth(): void {
    this.session.set({ notice: null });
    this.solve(true);
  }

  async table(): Promise<{ shown: Shown; vectors: Float64Array[] }> {
    const { shown } = this.session.state;
    const solver = shown && this.solverFor(shown.bandwidth);
    if (!solver || shown.operator !== this.basis?.operator) {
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
    const grown = await this.solverFor(bandwidth)?.similar(weights, bandwidth);
    if (!grown) throw new Error("The basis has not arrived yet. Try again in a moment.");
    return grown;
  }

  private useBasis(): void {
    const { basis, kernel, state } = this.session;
    if (!state.graph || basis === this.basis) return;
    this.release();
    this.basis = basis;
    if (!basis) return;
    const { operator, values, tieEnds } = basis;
    const { nodes, degrees, components } = state.graph;
    if (values.length > 0) {
      const autoLimit = Math.min(basis.autoLimit, values.length);
      const vectors = basis.vectors();
      const data = { operator, nodes, values, vectors, tieEnds, autoLimit, degrees, components };
      this.worker = new WorkerSolver(data, WORKER_SOURCE);
    }
    this.remote = kernel && new KernelSolver(kernel, operator);
  }

  private release(): void {
    this.stopSweep();
    this.worker?.close();
    this.remote?.close();
    this.worker = null;
    this.remote = null;
    this.asked = "";
    this.latestShown = ++this.requests;
  }

  private solverFor(columns: number): Solver | null {
    return columns <= (this.basis?.values.length ?? 0) ? this.worker : (this.remote ?? this.worker);
  }

  private solve(pick = false): void {
    const { state, bandwidths } = this.session;
    const { weights, criterion, axes, brushing } = state;
    const { basis } = this;
    // Past the end of the basis, the kernel is growing it and will send it.
    if (!basis || (!pick && state.bandwidth > (bandwidths.at(-1) ?? 0))) {
      this.asked = "";
      return;
    }
    const automatic = pick || (state.repick && tally(weights).count > 0);
    const bandwidth = automatic ? null : state.bandwidth;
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
    ]);
    if (!pick && asked === this.asked && weights === this.askedWeights) return;
    this.asked = asked;
    this.askedWeights = weights;

    const eigenvectors = [...(axes ?? []), request.colorVector].filter((name) =>
      name?.startsWith("u"),
    );
    const columns = eigenvectors.map((name) => Number(name?.slice(1)));
    const number = ++this.requests;
    const local = this.solverFor(Math.max(bandwidth ?? basis.autoLimit, ...columns));
    ((bandwidth ?? 0) > QUICK_BANDWIDTH ? (this.remote ?? local) : local)
      ?.frame(request)
      .then((frame) => {
        if (!frame || number < this.latestShown) return;
        this.latestShown = number;
        const { idle } = this;
        this.show(frame, lensOf(state), idle || state.turn === this.session.state.turn);
        if (automatic && idle && !brushing) {
          this.session.change({ bandwidth: frame.bandwidth, repick: false });
          this.session.kernel?.flush();
        }
      })
      .catch((error) => {
        if (basis === this.basis) this.session.fail(error);
      });
  }

  /** The frame for the current settings has arrived. */
  private get idle(): boolean {
    return this.latestShown === this.requests && this.asked !== "";
  }

  /** A frame that was asked for before the turn was set is not `current`, and does not take it. */
  private show(frame: Frame, lens: Lens, current: boolean): void {
    const { shown: last, turn: wanted } = this.session.state;
    const solved = { ...lens, bandwidth: frame.bandwidth, frame };
    const wasSet = wanted !== this.appliedTurn;
    let turn = wanted;
    if (!last || (wasSet && current)) this.orientations.overrule(solved, turn);
    else {
      turn =
        this.orientations.recall(solved, last.turn) ?? alignedTurn(frame, last.points, last.turn);
    }
    const shown = { ...solved, turn, points: turned(frame, turn) };
    const waits = wasSet && !current;
    if (!waits) this.appliedTurn = turn;
    this.session.set(waits ? { shown } : { turn, shown });
    if (!waits && turn !== wanted) this.session.kernel?.report({ turn });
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
    const stop = this.solverFor(this.session.bandwidths.at(-1) ?? 0)?.sweep(weights, (at, mu) => {
      found.set(at, mu);
      timer ||= window.setTimeout(publish, 60);
    });
    this.stopSweep = () => {
      stop?.();
      clearTimeout(timer);
    };
  }
}
