import { WorkerSolver } from "../solver/client";
import type { Frame, FrameRequest, Solver } from "../solver/types";
import type { BasisPart } from "../wire/parts";
import { alignedTurn, turned } from "./alignment";
import { KernelSolver } from "./kernel-solver";
import { LENS_KEYS, type Lens, lensOf } from "./lens";
import { tally } from "./selection";
import type { Session, Shown, State } from "./session";
import type { Turn } from "./settings";

/** The worker's own bundle, which the build inserts as text. */
declare const WORKER_SOURCE: string;

/** The chance band is slow, so it waits until the knob has been still for this long. */
const BAND_DELAY_MS = 120;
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
  private bandTimer = 0;
  /** The turn as alignment left it. Any other was set on purpose, and is kept until solving ends. */
  private automaticTurn: Turn | null = null;

  constructor(
    private readonly session: Session,
    signal: AbortSignal,
  ) {
    session.set({ shown: null });
    session.watch(["graph", "bases", "operator"], signal, () => this.useBasis());
    session.watch(["turn"], signal, () => this.applyTurn());
    session.watch(["firstFrame"], signal, () => this.showFirstFrame());
    session.watch(["graph", "bases", ...LENS_KEYS, "axes", "color", "columns"], signal, () =>
      this.solve(),
    );
    session.watch(["brushing"], signal, () => this.solve());
    session.watch(["graph", "bases", "operator", "weights", "brushing"], signal, () =>
      this.sweep(),
    );
    session.watch(["chance", "shown", "brushing"], signal, () => this.solveBand());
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
    clearTimeout(this.bandTimer);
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
    if (!basis || (!pick && state.bandwidth > (bandwidths.at(-1) ?? 0))) return;
    const automatic = pick || (state.repick && tally(weights).count > 0);
    const bandwidth = automatic ? null : state.bandwidth;
    const request: FrameRequest = {
      weights,
      bandwidth,
      criterion,
      axes,
      colorVector: colorVectorOf(state),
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
        const idle = number === this.requests;
        this.show(frame, lensOf(state), idle);
        if (automatic && idle && !brushing) {
          this.session.change({ bandwidth: frame.bandwidth, repick: false });
          this.session.kernel?.flush();
        }
      })
      .catch((error) => {
        if (basis === this.basis) this.session.fail(error);
      });
  }

  private show(frame: Frame, lens: Lens, idle: boolean): void {
    const { shown, turn: last } = this.session.state;
    const aligned = shown && last === this.automaticTurn;
    const turn = aligned ? alignedTurn(frame, shown.points, last) : last;
    if (aligned || idle) this.automaticTurn = turn;
    const points = turned(frame, turn);
    this.session.set({ turn, shown: { ...lens, bandwidth: frame.bandwidth, frame, points } });
    if (turn !== last) this.session.kernel?.report({ turn });
  }

  private showFirstFrame(): void {
    const { firstFrame, shown } = this.session.state;
    if (firstFrame && !shown) this.show(firstFrame, this.session.lens, false);
  }

  private applyTurn(): void {
    const { shown, turn } = this.session.state;
    if (!shown || turn === this.automaticTurn) return;
    // Settings that came with the turn ask for their frame after this, in the same task.
    queueMicrotask(() => {
      if (this.latestShown === this.requests && this.asked) this.automaticTurn = turn;
    });
    this.session.set({ shown: { ...shown, points: turned(shown.frame, turn) } });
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

  private solveBand(): void {
    const { chance, shown, brushing } = this.session.state;
    clearTimeout(this.bandTimer);
    this.session.set({ band: null });
    if (!chance || !shown || brushing || tally(shown.weights).count === 0) return;
    const { bandwidth } = shown.frame;
    this.bandTimer = window.setTimeout(() => {
      this.solverFor(bandwidth)
        ?.chance(shown.weights, bandwidth)
        .then((band) => {
          if (band && this.session.state.shown === shown) this.session.set({ band });
        })
        .catch((error) => this.session.fail(error));
    }, BAND_DELAY_MS);
  }
}
